// nvcc: -lnvrtc
// Questions about kernels that a program compiles as it runs, and what it gives them through the driver API.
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

void sample_by_driver(unsigned flags) {
    nvrtcProgram program = compile(R"(extern "C" __global__ void sample(cudaTextureObject_t texture, bool whole) {
        if (whole) printf("  %d %d\n", tex2D<uchar2>(texture, 1.5f, 1.5f).x, tex2D<uchar2>(texture, 9.f, 0.f).y);
        else printf("  %.4f %.4f\n", tex2D<float2>(texture, 0.75f, 0.75f).x, tex2D<float2>(texture, 1.25f, 0.f).y);
    })", "sample");
    size_t size;
    nvrtcGetPTXSize(program, &size);
    std::vector<char> ptx(size);
    nvrtcGetPTX(program, ptx.data());
    CUmodule module;
    CUfunction function;
    cuModuleLoadData(&module, ptx.data());
    cuModuleGetFunction(&function, module, "sample");

    unsigned char texels[] = {10, 20, 30, 40, 50, 60, 70, 80};
    CUDA_ARRAY_DESCRIPTOR shape{2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 3};
    CUarray array;
    SHOW(cuArrayCreate(&array, &shape));
    shape.NumChannels = 2;
    SHOW(cuArrayCreate(&array, &shape));
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels, copy.srcPitch = copy.WidthInBytes = 4;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = array, copy.Height = 2;
    SHOW(cuMemcpy2D(&copy));
    CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = array;
    CUDA_TEXTURE_DESC settings{};
    settings.flags = flags;
    CUtexObject texture;
    SHOW(cuTexObjectCreate(&texture, &resource, &settings, nullptr));
    bool whole = flags == CU_TRSF_READ_AS_INTEGER;
    void* arguments[] = {&texture, &whole};
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    WAIT;
    SHOW(cuTexObjectDestroy(texture));
    SHOW(cuArrayDestroy(array));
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
        ASK("texture_of_integers", sample_by_driver(CU_TRSF_READ_AS_INTEGER)),
        ASK("texture_of_shares", sample_by_driver(CU_TRSF_NORMALIZED_COORDINATES)),
        ASK("mistake", compile("__global__ void broken() { missing = 1; }", "broken")),
    }, argc, argv);
}
