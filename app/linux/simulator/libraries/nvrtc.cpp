// Compiling at run time. NVIDIA's own NVRTC does it, and the simulator keeps the PTX behind each cubin.
#include "simulator/libraries/nvidia_library.h"

namespace tutor::simulator {
namespace {

int call_nvrtc(const char* name, auto... arguments) {
    return call_nvidia("libnvrtc", name, arguments...);
}

std::string output_of(Handle program, const std::string& getter) {
    std::size_t size = 0;
    call_nvrtc((getter + "Size").c_str(), program, &size);
    std::string output(size, '\0');
    if (size != 0) call_nvrtc(getter.c_str(), program, output.data());
    return output;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int nvrtcGetCUBIN(Handle program, char* cubin) {
    const std::string made = output_of(program, __func__);
    const std::string ptx = output_of(program, "nvrtcGetPTX");
    if (!made.empty()) with_gpu([&](Gpu& gpu) { gpu.ptx_of_cubins[made] = ptx; });
    return call_nvrtc(__func__, program, cubin);
}

const char* nvrtcGetErrorString(int result) {
    return call_nvidia<const char*>("libnvrtc", __func__, result);
}
int nvrtcVersion(int* major, int* minor) {
    return call_nvrtc(__func__, major, minor);
}
int nvrtcCreateProgram(Handle* program, const char* source, const char* name, int count,
                       const char* const* headers, const char* const* header_names) {
    return call_nvrtc(__func__, program, source, name, count, headers, header_names);
}
int nvrtcDestroyProgram(Handle* program) {
    return call_nvrtc(__func__, program);
}
int nvrtcAddNameExpression(Handle program, const char* expression) {
    return call_nvrtc(__func__, program, expression);
}
int nvrtcCompileProgram(Handle program, int count, const char* const* options) {
    return call_nvrtc(__func__, program, count, options);
}
int nvrtcGetLoweredName(Handle program, const char* expression, const char** name) {
    return call_nvrtc(__func__, program, expression, name);
}
int nvrtcGetProgramLogSize(Handle program, std::size_t* size) {
    return call_nvrtc(__func__, program, size);
}
int nvrtcGetProgramLog(Handle program, char* log) {
    return call_nvrtc(__func__, program, log);
}
int nvrtcGetPTXSize(Handle program, std::size_t* size) {
    return call_nvrtc(__func__, program, size);
}
int nvrtcGetPTX(Handle program, char* ptx) {
    return call_nvrtc(__func__, program, ptx);
}
int nvrtcGetCUBINSize(Handle program, std::size_t* size) {
    return call_nvrtc(__func__, program, size);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace tutor::simulator
