// The driver API: allocation, copies and sets.
#include "simulator/api/allocation.h"
#include "simulator/api/arrays.h"
#include "simulator/api/contexts.h"
#include "simulator/api/entry.h"
#include "simulator/api/transfers.h"

using namespace tutor::simulator;

namespace {

CUresult driver_copy(CUdeviceptr to, CUdeviceptr from, size_t size, cudaMemcpyKind kind,
                     AsyncIn stream = {}) {
    return driver_call([&](Gpu& gpu) { copy_memory(gpu, {to}, {from}, {size}, kind, stream); });
}

template <class Value>
CUresult driver_set(CUdeviceptr to, Value value, size_t count, AsyncIn stream = {}) {
    return driver_call([&](Gpu& gpu) {
        require(count <= SIZE_MAX / sizeof value);
        set_memory(gpu, {to}, {count * sizeof value}, value, sizeof value, stream);
    });
}

CUresult driver_copy_2d(const CUDA_MEMCPY2D* copy, AsyncIn stream) {
    return driver_call([&](Gpu& gpu) {
        const TransferShape shape{result_in(copy).WidthInBytes, result_in(copy).Height};
        const auto end = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array,
                             size_t pitch, size_t x, size_t y) {
            if (type == CU_MEMORYTYPE_ARRAY) return end_in_array(gpu, array, {x, y, 0}, shape);
            require(shape.height <= 1 || x + shape.width <= pitch);
            return TransferEnd{(type == CU_MEMORYTYPE_HOST ? address_of(host) : device) + y * pitch + x,
                               pitch};
        };
        copy_memory(gpu,
                    end(copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstArray, copy->dstPitch,
                        copy->dstXInBytes, copy->dstY),
                    end(copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcArray, copy->srcPitch,
                        copy->srcXInBytes, copy->srcY),
                    shape, cudaMemcpyDefault, stream);
    });
}

}  // namespace

extern "C" {

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
    return driver_call([&](Gpu& gpu) {
        require(address != nullptr && size != 0);
        *address = allocate_block(gpu, BlockKind::device, size);
    });
}

CUresult cuMemAllocPitch_v2(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                            unsigned element_size) {
    return driver_call([&](Gpu& gpu) {
        require(address != nullptr && pitch != nullptr && width != 0 && height != 0);
        require(element_size == 4 || element_size == 8 || element_size == 16);
        const PitchedBlock block = allocate_pitched(gpu, width, height);
        *address = block.address;
        *pitch = block.pitch;
    });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
    return driver_call([&](Gpu& gpu) {
        require(address != nullptr && size != 0);
        *address = allocate_managed(gpu, size, flags);
    });
}

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
    return driver_call([&](Gpu& gpu) { result_in(pointer) = pointer_to(allocate_pinned(gpu, size, flags)); });
}

CUresult cuMemAllocHost_v2(void** pointer, size_t size) {
    return cuMemHostAlloc(pointer, size, 0);
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr* address, void* pointer, unsigned flags) {
    return driver_call([&](Gpu& gpu) {
        pinned_block_at(gpu, address_of(pointer));
        require(flags == 0);
        result_in(address) = address_of(pointer);
    });
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    // The block's own context is used, so none need be current.
    return driver_query([&](Gpu& gpu) {
        require_healthy_gpu(gpu);
        free_on_device(gpu, address);
    });
}

CUresult cuMemFreeHost(void* pointer) {
    return driver_call([&](Gpu& gpu) { free_pinned(gpu, address_of(pointer)); });
}

CUresult cuMemGetInfo_v2(size_t* free, size_t* total) {
    return driver_call([&](Gpu& gpu) { report_memory_use(gpu, free, total); });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
    return driver_call([&](Gpu& gpu) {
        const MemoryBlock* const block = gpu.memory.block_at(address);
        if (block == nullptr) throw CallFailure{cudaErrorSymbolNotFound};
        if (base != nullptr) *base = block->base;
        if (size != nullptr) *size = block->size;
    });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
    return driver_copy(to, from, size, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    return driver_copy(to, from, size, cudaMemcpyDefault, address_of(stream));
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void* from, size_t size) {
    return driver_copy(to, address_of(from), size, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
    return driver_copy(to, address_of(from), size, cudaMemcpyHostToDevice, address_of(stream));
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t size) {
    return driver_copy(address_of(to), from, size, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t size, CUstream stream) {
    return driver_copy(address_of(to), from, size, cudaMemcpyDeviceToHost, address_of(stream));
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t size) {
    return driver_copy(to, from, size, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    return driver_copy(to, from, size, cudaMemcpyDeviceToDevice, address_of(stream));
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D* copy) {
    return driver_copy_2d(copy, {});
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* copy, CUstream stream) {
    return driver_copy_2d(copy, address_of(stream));
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t count) {
    return driver_set(to, value, count);
}

CUresult cuMemsetD16_v2(CUdeviceptr to, unsigned short value, size_t count) {
    return driver_set(to, value, count);
}

CUresult cuMemsetD32_v2(CUdeviceptr to, unsigned value, size_t count) {
    return driver_set(to, value, count);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    return driver_set(to, value, count, address_of(stream));
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    return driver_set(to, value, count, address_of(stream));
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    return driver_set(to, value, count, address_of(stream));
}

}  // extern "C"
