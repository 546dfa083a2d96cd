// Puts the probe between the program and the functions that it imports.
#pragma once

#include <functional>

#include "runner/probe/probe.h"

namespace tutor::runner {

/// Points the imports of the library that holds `code` at the probe. Each CUDA call is then watched and
/// passed on, and a function that this runtime lacks is refused when it is called.
void bind_imports(const void* code, Probe& probe);

/// Whether the library that was last bound could time something, on the host or by events.
bool imports_a_clock();

/// Closes that library. If it really goes, `destructors_ran` is called before its device code is unloaded,
/// which takes the driver a while.
void unload(void* library, std::function<void()> destructors_ran);

}  // namespace tutor::runner
