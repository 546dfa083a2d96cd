// CUDA's opaque pointers are plain numbers here, so that a stale or wild one is an error and not a crash.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>

#include "trace/memory.h"

namespace tutor::simulator {

/// Ends a call early with an error code. The runtime and the driver number their codes alike.
struct CallFailure {
    cudaError_t code;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
    if (!condition) throw CallFailure{otherwise};
}

/// The variable through which a call returns a result.
template <class Value>
Value& result_in(Value* pointer) {
    if (pointer == nullptr) throw CallFailure{cudaErrorInvalidValue};
    return *pointer;
}

using Handle = std::uintptr_t;

inline Address address_of(const void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

template <class Pointer = void*>
Pointer pointer_to(Address address) {
    return reinterpret_cast<Pointer>(address);
}

/// Numbers objects from `first` on. No number is used twice.
template <class Object>
class HandleTable {
public:
    explicit HandleTable(Handle first) : next_(first) {}

    Handle add(Object object) {
        objects.emplace(next_, std::move(object));
        return next_++;
    }

    Object& at(Handle handle, cudaError_t otherwise = cudaErrorInvalidResourceHandle) {
        const auto found = objects.find(handle);
        require(found != objects.end(), otherwise);
        return found->second;
    }

    void remove(Handle handle) { require(objects.erase(handle) == 1, cudaErrorInvalidResourceHandle); }

    std::map<Handle, Object> objects;

private:
    Handle next_;
};

constexpr Handle first_context = 0x1000'0000;
constexpr Handle first_module = 0x2000'0000;
constexpr Handle first_function = 0x3000'0000;
constexpr Handle first_stream = 0x4000'0000;
constexpr Handle first_event = 0x5000'0000;
constexpr Handle first_graph = 0x6000'0000;
constexpr Handle first_array = 0x7000'0000;
constexpr Handle first_blas_handle = 0x8000'0000;
constexpr Handle first_memory_pool = 0x9000'0000;

}  // namespace tutor::simulator
