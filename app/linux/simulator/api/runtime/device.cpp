// Errors, the device, its limits and its reset.
#include <cuda_runtime_api.h>

#include <utility>

#include "simulator/api/contexts.h"
#include "simulator/api/entry.h"
#include "simulator/api/error_text.h"
#include "simulator/api/properties.h"
#include "simulator/api/streams.h"
#include "simulator/api/toolkit.h"

using namespace tutor::simulator;

namespace {
constexpr const char* unrecognized_code = "unrecognized error code";
}

extern "C" {

cudaError_t cudaGetLastError() {
    return std::exchange(host_thread().last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
    return host_thread().last_error;
}

const char* cudaGetErrorName(cudaError_t error) {
    const ErrorText text = text_of_error(error);
    return text.runtime_name != nullptr ? text.runtime_name : unrecognized_code;
}

const char* cudaGetErrorString(cudaError_t error) {
    const ErrorText text = text_of_error(error);
    return text.runtime_name != nullptr ? text.meaning : unrecognized_code;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return runtime_query([&](Gpu& gpu) { result_in(version) = toolkit_of(gpu); });
}

cudaError_t cudaDriverGetVersion(int* version) {
    return cudaRuntimeGetVersion(version);
}

cudaError_t cudaGetDeviceCount(int* count) {
    return runtime_query([&](Gpu& gpu) { result_in(count) = gpu.setup.device.count; });
}

cudaError_t cudaGetDevice(int* device) {
    return runtime_query([&](Gpu&) { result_in(device) = host_thread().device; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
    return cudaGetDevice(wanted != nullptr ? device : nullptr);
}

cudaError_t cudaSetDevice(int device) {
    return runtime_query([&](Gpu& gpu) {
        require_device(gpu, device);
        host_thread().device = device;
        if (device != 0)
            give_notice(gpu,
                        "The simulated GPUs share their memory and streams, so using one's on another goes "
                        "unnoticed.");
        if (current_context() != 0) host_thread().contexts.back() = primary_context;
        use_primary_context_by_default(gpu);
    });
}

// CUDA 12's header renames the function, so both names are spelled out.
cudaError_t get_properties(void* properties, int device) asm("cudaGetDeviceProperties");
cudaError_t get_properties(void* properties, int device) {
    return runtime_query([&](Gpu& gpu) {
        require_device(gpu, device);
        write_properties(gpu, properties);
        gpu.properties_were_read = true;
    });
}

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
    return get_properties(properties, device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return runtime_query([&](Gpu& gpu) {
        require_device(gpu, device);
        result_in(value) = answer_about_device(gpu, attribute);
    });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return runtime_query([&](Gpu& gpu) {
        require_device(gpu, device);
        require_device(gpu, peer);
        result_in(can) = device != peer ? 1 : 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
    return runtime_call([&](Gpu& gpu) {
        require_device(gpu, peer);
        require(peer != host_thread().device, cudaErrorPeerAccessUnsupported);
        require(gpu.peers.emplace(host_thread().device, peer).second, cudaErrorPeerAccessAlreadyEnabled);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return runtime_call([&](Gpu& gpu) {
        require_device(gpu, peer);
        require(gpu.peers.erase({host_thread().device, peer}) == 1, cudaErrorPeerAccessNotEnabled);
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return runtime_call([&](Gpu& gpu) {
        require_context_flags(flags);
        gpu.settings.flags = flags;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return runtime_query([&](Gpu& gpu) { result_in(flags) = gpu.settings.flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSynchronize() {
    return runtime_call([](Gpu& gpu) { wait_for_device(gpu); });
}

cudaError_t cudaDeviceReset() {
    return runtime_query([](Gpu& gpu) {
        require(!host_thread().in_callback, cudaErrorNotPermitted);
        if (gpu.memory.has_block_off(host_thread().device))
            refuse_to_simulate(gpu, "resetting one GPU while another holds memory");
        clear_context(gpu, primary_context);
    });
}

// CUDA 12's older names for the two above.
cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return runtime_call([&](Gpu& gpu) { result_in(value) = get_limit(gpu, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return runtime_call([&](Gpu& gpu) { set_limit(gpu, limit, value); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
    return runtime_call(
        [&](Gpu& gpu) { result_in(config) = static_cast<cudaFuncCache>(gpu.settings.cache_config); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
    return runtime_call([&](Gpu& gpu) {
        require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual);
        gpu.settings.cache_config = config;
    });
}

// Only Kepler ever had banks of another size.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
    return runtime_call([&](Gpu&) { result_in(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
    return runtime_call(
        [&](Gpu&) { require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte); });
}

// With no profiler attached, these do nothing on a GPU either.
cudaError_t cudaProfilerStart() {
    return runtime_call([](Gpu&) {});
}

cudaError_t cudaProfilerStop() {
    return cudaProfilerStart();
}

}  // extern "C"
