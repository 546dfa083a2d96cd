#pragma once

#include <dlfcn.h>

#include <map>
#include <string>

namespace tutor::runner {

/// cudaErrorNotSupported, and the driver's code for the same.
constexpr int not_supported = 801;

/// Null if no library has it yet. A CUDA library is never unloaded, so what is found is kept.
inline void* loaded_function(const char* name) {
    // Never destroyed, as the program's destructors may make calls after the runner's have run.
    thread_local auto& found = *new std::map<std::string, void*, std::less<>>;
    if (const auto known = found.find(name); known != found.end()) return known->second;
    void* const function = dlsym(RTLD_DEFAULT, name);
    if (function != nullptr) found.emplace(name, function);
    return function;
}

/// Calls a function of whichever CUDA libraries are loaded. The runner links none of them, so that it starts
/// anywhere and serves every toolkit.
template <typename... Arguments>
int call_cuda(const char* name, Arguments... arguments) {
    void* function = loaded_function(name);
    return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                               : not_supported;
}

enum class Api { runtime, driver };

/// An error code in the loaded library's own words. `part` is "Name" or "String".
inline std::string error_text(Api api, const std::string& part, int code) {
    const char* text = nullptr;
    if (api == Api::driver) {
        call_cuda(("cuGetError" + part).c_str(), code, &text);
    } else if (void* function = loaded_function(("cudaGetError" + part).c_str())) {
        text = reinterpret_cast<const char* (*)(int)>(function)(code);
    }
    return text != nullptr ? text : "error " + std::to_string(code);
}

}  // namespace tutor::runner
