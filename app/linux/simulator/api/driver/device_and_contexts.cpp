// The driver API: errors, the device and contexts.
#include <algorithm>

#include "simulator/api/contexts.h"
#include "simulator/api/entry.h"
#include "simulator/api/error_text.h"
#include "simulator/api/properties.h"
#include "simulator/api/streams.h"
#include "simulator/api/toolkit.h"

using namespace tutor::simulator;

namespace {

CUresult give_error_text(const char** result, const ErrorText& text, const char* words) {
    if (result == nullptr) return CUDA_ERROR_INVALID_VALUE;
    *result = text.driver_name != nullptr ? words : nullptr;
    return *result != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult device_query(CUdevice device, CallBody body) {
    return driver_query([&](Gpu& gpu) {
        require_device(gpu, device);
        body(gpu);
    });
}

void push_context(const Gpu& gpu, CUcontext context) {
    require(context != nullptr);
    require(address_of(context) == primary_context || context_exists(gpu, address_of(context)),
            cudaErrorDeviceUninitialized);
    host_thread().contexts.push_back(address_of(context));
}

}  // namespace

extern "C" {

CUresult cuGetErrorName(CUresult error, const char** name) {
    const ErrorText text = text_of_error(error);
    return give_error_text(name, text, text.driver_name);
}

CUresult cuGetErrorString(CUresult error, const char** meaning) {
    const ErrorText text = text_of_error(error);
    return give_error_text(meaning, text, text.meaning);
}

CUresult cuInit(unsigned flags) {
    return static_cast<CUresult>(with_gpu([&](Gpu& gpu) {
        require(flags == 0);
        gpu.initialised = true;
    }));
}

CUresult cuDriverGetVersion(int* version) {
    return static_cast<CUresult>(with_gpu([&](Gpu& gpu) { result_in(version) = toolkit_of(gpu); }));
}

CUresult cuDeviceGetCount(int* count) {
    return driver_query([&](Gpu& gpu) { result_in(count) = gpu.setup.device.count; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    return device_query(ordinal, [&](Gpu&) { result_in(device) = ordinal; });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
    return device_query(device, [&](Gpu& gpu) {
        require(name != nullptr && size > 0);
        name[device_name(gpu).copy(name, size - 1)] = '\0';
    });
}

CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
    return device_query(device, [&](Gpu&) { result_in(bytes) = DeviceMemory::capacity; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    return device_query(device, [&](Gpu& gpu) { result_in(value) = answer_about_device(gpu, attribute); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
    return device_query(device, [&](Gpu& gpu) {
        result_in(major) = device_attribute(gpu, cudaDevAttrComputeCapabilityMajor);
        result_in(minor) = device_attribute(gpu, cudaDevAttrComputeCapabilityMinor);
    });
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
    return device_query(device, [&](Gpu& gpu) {
        require(context != nullptr);
        require_context_flags(flags);
        require_healthy_gpu(gpu);
        *context = pointer_to<CUcontext>(gpu.contexts.add(flags));
        push_context(gpu, *context);
    });
}

// What CUDA 13 calls cuCtxCreate. Older headers lack its parameter's type, so the name is given by hand.
struct ContextParameters {
    const void* affinities;
    int affinity_count;
    const void* graphics;
};
CUresult create_context(CUcontext*, const ContextParameters*, unsigned, CUdevice) asm("cuCtxCreate_v4");
CUresult create_context(CUcontext* context, const ContextParameters* parameters, unsigned flags,
                        CUdevice device) {
    if (parameters != nullptr && (parameters->affinity_count != 0 || parameters->graphics != nullptr)) {
        with_gpu(
            [](Gpu& gpu) { refuse_to_simulate(gpu, "contexts with an execution affinity or graphics"); });
    }
    return cuCtxCreate_v2(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
    return driver_query([&](Gpu& gpu) {
        require(context != nullptr);
        require(!host_thread().in_callback, cudaErrorNotPermitted);
        gpu.contexts.at(address_of(context), cudaErrorDeviceUninitialized);
        clear_context(gpu, address_of(context));
        if (current_context() == address_of(context)) host_thread().contexts.pop_back();
    });
}

CUresult cuCtxDetach(CUcontext context) {
    return cuCtxDestroy_v2(context);
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    return driver_query([&](Gpu& gpu) { push_context(gpu, context); });
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
    return driver_query([&](Gpu&) {
        require(current_context() != 0, cudaErrorDeviceUninitialized);
        if (context != nullptr) *context = pointer_to<CUcontext>(current_context());
        host_thread().contexts.pop_back();
    });
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return driver_query([&](Gpu& gpu) {
        if (current_context() != 0) host_thread().contexts.pop_back();
        if (context != nullptr) push_context(gpu, context);
    });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
    return driver_query([&](Gpu&) { result_in(context) = pointer_to<CUcontext>(current_context()); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
    return driver_call([&](Gpu&) { result_in(device) = 0; });
}

CUresult cuCtxSynchronize() {
    return driver_call([](Gpu& gpu) { wait_for_device(gpu); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
    return driver_call([&](Gpu& gpu) { result_in(value) = get_limit(gpu, limit); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return driver_call([&](Gpu& gpu) { set_limit(gpu, limit, value); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    return device_query(device, [&](Gpu& gpu) {
        result_in(context) = pointer_to<CUcontext>(primary_context);
        gpu.primary_active = true;
        ++gpu.primary_users;
    });
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    return device_query(device, [](Gpu& gpu) {
        require(gpu.primary_users > 0, cudaErrorDeviceUninitialized);
        if (--gpu.primary_users == 0) clear_context(gpu, primary_context);
    });
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
    return device_query(device, [](Gpu& gpu) { clear_context(gpu, primary_context); });
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
    return device_query(device, [&](Gpu& gpu) {
        require_context_flags(flags);
        gpu.settings.flags = flags;
    });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
    return device_query(device, [&](Gpu& gpu) {
        result_in(flags) = gpu.settings.flags;
        result_in(active) = gpu.primary_active ? 1 : 0;
    });
}

}  // extern "C"
