// For the libraries of NVIDIA's that can do their work on the host.
#pragma once

#include <dlfcn.h>

#include "simulator/api/entry.h"

namespace tutor::simulator {

/// Calls a function of the real library that the program was built against, such as "libcurand".
template <class Result = int>
Result call_nvidia(const std::string& library_name, const char* name, auto... arguments) {
    void* function = nullptr;
    with_gpu([&](Gpu& gpu) {
        for (const std::string& path : gpu.setup.gpu_libraries) {
            // Its calls to itself must not come back here.
            void* const library = path.find(library_name + ".") != std::string::npos
                                      ? dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND)
                                      : nullptr;
            if (library != nullptr) function = dlsym(library, name);
        }
        if (function == nullptr) refuse_to_simulate(gpu, name + (" without NVIDIA's " + library_name));
    });
    return reinterpret_cast<Result (*)(decltype(arguments)...)>(function)(arguments...);
}

}  // namespace tutor::simulator
