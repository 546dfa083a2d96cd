// The pool that cudaMallocAsync draws on. Nothing is kept in it here, so its threshold changes nothing.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.h"

using namespace tutor::simulator;

namespace {

void require_pool(const Gpu& gpu, cudaMemPool_t pool) {
    require(address_of(pool) - first_memory_pool < static_cast<Handle>(gpu.setup.device.count));
}

std::uint64_t& attribute_of_pool(Gpu& gpu, cudaMemPool_t pool, cudaMemPoolAttr attribute) {
    require_pool(gpu, pool);
    if (attribute != cudaMemPoolAttrReleaseThreshold)
        refuse_to_simulate(gpu, "attributes of a memory pool other than its release threshold");
    return gpu.release_thresholds[address_of(pool)];
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return runtime_call([&](Gpu& gpu) {
        require(device >= 0 && device < gpu.setup.device.count, cudaErrorInvalidDevice);
        result_in(pool) = pointer_to<cudaMemPool_t>(first_memory_pool + device);
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return runtime_call([&](Gpu& gpu) {
        attribute_of_pool(gpu, pool, attribute) = result_in(static_cast<std::uint64_t*>(value));
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return runtime_call([&](Gpu& gpu) {
        result_in(static_cast<std::uint64_t*>(value)) = attribute_of_pool(gpu, pool, attribute);
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
    return runtime_call([&](Gpu& gpu) { require_pool(gpu, pool); });
}

}  // extern "C"
