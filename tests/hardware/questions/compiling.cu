// nvcc: -lnvrtc
// Questions about kernels that a program compiles as it runs.
#include <cuda.h>
#include <nvrtc.h>

#include <vector>

inline const char* name_of(nvrtcResult result) { return nvrtcGetErrorString(result); }
inline const char* name_of(CUresult result) { const char* name; cuGetErrorName(result, &name); return name; }

#include "ask.h"

nvrtcProgram compile(const char* source, const char* expression) {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    cudaFree(nullptr);
    std::string architecture = "-arch=sm_" + std::to_string(10 * device.major + device.minor);
    const char* options[] = {architecture.c_str()};
    nvrtcProgram program;
    SHOW(nvrtcCreateProgram(&program, source, "kernel.cu", 0, nullptr, nullptr));
    SHOW(nvrtcAddNameExpression(program, expression));
    SHOW(nvrtcCompileProgram(program, 1, options));
    return program;
}

CUfunction load_scale(bool as_cubin) {
    nvrtcProgram program = compile("template <int by> __global__ void scale(int* p) { p[threadIdx.x] *= by; }", "scale<3>");
    size_t size;
    SHOW(as_cubin ? nvrtcGetCUBINSize(program, &size) : nvrtcGetPTXSize(program, &size));
    std::vector<char> image(size);
    SHOW(as_cubin ? nvrtcGetCUBIN(program, image.data()) : nvrtcGetPTX(program, image.data()));
    const char* name;
    SHOW(nvrtcGetLoweredName(program, "scale<3>", &name));
    CUmodule module;
    CUfunction function;
    SHOW(cuModuleLoadData(&module, image.data()));
    SHOW(cuModuleGetFunction(&function, module, name));
    SHOW(nvrtcDestroyProgram(&program));
    return function;
}

void run_scale(bool as_cubin) {
    CUfunction function = load_scale(as_cubin);
    int* values;
    cudaMallocManaged(&values, 8);
    values[0] = 5, values[1] = 7;
    void* arguments[] = {&values};
    SHOW(cuLaunchKernel(function, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr));
    WAIT;
    VALUE(values[0]);
    VALUE(values[1]);
}

// Only what does not depend on the size of a multiprocessor.
void choose_block_size() {
    CUfunction function = load_scale(true);
    for (int limit : {0, 256, 100, -1}) {
        int blocks = 0, threads = 0;
        SHOW(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, nullptr, 0, limit));
        VALUE(threads);
    }
}

int main(int argc, char** argv) {
    return ask({
        ASK("as_cubin", run_scale(true)),
        ASK("as_ptx", run_scale(false)),
        ASK("best_block_size", choose_block_size()),
        ASK("mistake", compile("__global__ void broken() { missing = 1; }", "broken")),
    }, argc, argv);
}
