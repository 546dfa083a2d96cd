// The driver API: modules, their variables and their kernels.
#include <fstream>
#include <sstream>

#include "simulator/api/device_code.h"
#include "simulator/api/entry.h"
#include "simulator/api/launches.h"
#include "simulator/api/properties.h"
#include "simulator/api/streams.h"

using namespace tutor::simulator;

namespace {

/// Reads cuLaunchKernel's `extra`: pairs of a key and a value.
std::span<const std::uint8_t> packed_arguments_in(void** extra) {
    const std::uint8_t* buffer = nullptr;
    const size_t* size = nullptr;
    for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        require(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER || extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<const std::uint8_t*>(extra[1]);
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = static_cast<const size_t*>(extra[1]);
    }
    if (buffer == nullptr || size == nullptr) return {};
    return {buffer, *size};
}

int one_attribute_of(const cudaFuncAttributes& all, CUfunction_attribute attribute) {
    switch (attribute) {
        case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return all.maxThreadsPerBlock;
        case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return static_cast<int>(all.sharedSizeBytes);
        case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return static_cast<int>(all.constSizeBytes);
        case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return static_cast<int>(all.localSizeBytes);
        case CU_FUNC_ATTRIBUTE_NUM_REGS: return all.numRegs;
        case CU_FUNC_ATTRIBUTE_PTX_VERSION: return all.ptxVersion;
        case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return all.binaryVersion;
        case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return all.maxDynamicSharedSizeBytes;
        case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return all.preferredShmemCarveout;
        default: require(static_cast<unsigned>(attribute) < CU_FUNC_ATTRIBUTE_MAX); return 0;
    }
}

/// Of JIT options, only the logs are results. Nothing is compiled here, so they are empty.
void empty_jit_logs(unsigned count, const CUjit_option* options, void** values) {
    for (unsigned index = 0; index < count; ++index) {
        if (options[index] == CU_JIT_INFO_LOG_BUFFER || options[index] == CU_JIT_ERROR_LOG_BUFFER) {
            if (values[index] != nullptr) *static_cast<char*>(values[index]) = '\0';
        } else if (options[index] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
                   options[index] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES ||
                   options[index] == CU_JIT_WALL_TIME) {
            values[index] = nullptr;
        }
    }
}

}  // namespace

extern "C" {

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options,
                            void** values) {
    return driver_call([&](Gpu& gpu) {
        require(module != nullptr && (count == 0 || (options != nullptr && values != nullptr)));
        empty_jit_logs(count, options, values);
        *module = pointer_to<CUmodule>(load_image(gpu, image));
    });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
    return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
    return driver_call([&](Gpu& gpu) {
        require(module != nullptr && path != nullptr);
        const std::ifstream file(path, std::ios::binary);
        require(file.good(), cudaErrorFileNotFound);
        std::ostringstream image;
        image << file.rdbuf();
        *module = pointer_to<CUmodule>(load_image(gpu, image.str().c_str()));
    });
}

CUresult cuModuleUnload(CUmodule module) {
    return driver_call([&](Gpu& gpu) {
        wait_for_device(gpu);
        unload_code(gpu, address_of(module));
    });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
    return driver_call([&](Gpu& gpu) {
        require(name != nullptr && (address != nullptr || size != nullptr));
        const CodeName named{address_of(module), name};
        const MemoryBlock& variable = variable_named(gpu, named);
        if (address != nullptr) *address = variable.base;
        if (size != nullptr) *size = variable.size;
    });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    return driver_call([&](Gpu& gpu) {
        require(name != nullptr);
        result_in(function) = pointer_to<CUfunction>(function_named(gpu, {address_of(module), name}));
    });
}

// The runtime's way to a driver handle for one of the program's own kernels.
cudaError_t cudaGetFuncBySymbol(CUfunction* function, const void* stub) {
    return runtime_call(
        [&](Gpu& gpu) { result_in(function) = pointer_to<CUfunction>(function_behind(gpu, stub)); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
    return driver_call([&](Gpu& gpu) {
        result_in(module) = pointer_to<CUmodule>(gpu.functions.at(address_of(function)).named.code);
    });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return driver_call([&](Gpu& gpu) {
        result_in(value) = one_attribute_of(attributes_of_function(gpu, address_of(function)), attribute);
    });
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* size) {
    return driver_query([&](Gpu& gpu) {
        const KernelParameter parameter = parameter_of_function(gpu, address_of(function), index);
        result_in(offset) = parameter.offset;
        if (size != nullptr) *size = parameter.size;
    });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return driver_call(
        [&](Gpu& gpu) { set_function_attribute(gpu, address_of(function), attribute, value); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int block_threads,
                                                     size_t shared_bytes) {
    return driver_call([&](Gpu& gpu) {
        result_in(blocks) = resident_blocks(gpu, address_of(function), block_threads, shared_bytes);
    });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* least_blocks, int* block_threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int most_threads) {
    return driver_call([&](Gpu& gpu) {
        require(most_threads >= 0);
        const int bound = attributes_of_function(gpu, address_of(function)).maxThreadsPerBlock;
        const int largest = most_threads == 0 ? bound : std::min(most_threads, bound);
        int best_blocks = 0;
        int best_threads = 0;
        // Of the sizes that keep the most threads resident, the largest.
        for (int threads = largest; threads > 0; threads = (threads - 1) / warp_size * warp_size) {
            const int blocks =
                resident_blocks(gpu, address_of(function), threads,
                                shared_bytes_for != nullptr ? shared_bytes_for(threads) : shared_bytes);
            if (blocks * threads <= best_blocks * best_threads) continue;
            best_blocks = blocks;
            best_threads = threads;
        }
        result_in(least_blocks) = best_blocks * device_attribute(gpu, cudaDevAttrMultiProcessorCount);
        result_in(block_threads) = best_threads;
    });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
    return driver_call([&](Gpu& gpu) {
        require(arguments == nullptr || extra == nullptr);
        launch_kernel(
            gpu, address_of(function),
            {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, address_of(stream)},
            {arguments, packed_arguments_in(extra)}, cudaErrorInvalidValue);
    });
}

}  // extern "C"
