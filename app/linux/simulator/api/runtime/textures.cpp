// The runtime API: CUDA arrays, and texture and surface objects.
#include "simulator/api/arrays.h"
#include "simulator/api/entry.h"

namespace tutor::simulator {
namespace {

cudaError_t copy_with_array(const void* array, bool to_array, cudaPos at, TransferEnd other,
                            TransferShape shape, cudaMemcpyKind kind, AsyncIn stream) {
    return runtime_call([&](Gpu& gpu) {
        require(shape.width <= other.pitch, cudaErrorInvalidPitchValue);
        const TransferEnd own = end_in_array(gpu, array, at, shape);
        copy_memory(gpu, to_array ? own : other, to_array ? other : own, shape, kind, stream);
    });
}

}  // namespace

}  // namespace tutor::simulator

using namespace tutor::simulator;

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return runtime_call([&](Gpu& gpu) {
        require(array != nullptr);
        *array = pointer_to<cudaArray_t>(create_array(gpu, result_in(format), extent, flags));
    });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
    return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return runtime_call([&](Gpu& gpu) {
        if (array != nullptr) destroy_array(gpu, array);
    });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size,
                              cudaMemcpyKind kind) {
    return runtime_call([&](Gpu& gpu) {
        copy_memory(gpu, end_in_array(gpu, to, {x, y, 0}, {}), {address_of(from)}, {size}, kind, {});
    });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_with_array(to, true, {x, y, 0}, {address_of(from), pitch}, {width, height}, kind, {});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_with_array(to, true, {x, y, 0}, {address_of(from), pitch}, {width, height}, kind,
                           address_of(stream));
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_with_array(from, false, {x, y, 0}, {address_of(to), pitch}, {width, height}, kind, {});
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* settings, const cudaResourceViewDesc* view) {
    return runtime_call([&](Gpu& gpu) {
        require(object != nullptr && resource != nullptr && settings != nullptr);
        if (view != nullptr || settings->sRGB != 0)
            refuse_to_simulate(gpu, "a texture with a resource view or sRGB");
        if (settings->seamlessCubemap != 0) refuse_to_simulate(gpu, "seamless cubemaps");
        *object = create_texture(gpu, *resource, *settings);
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
    return runtime_call([&](Gpu& gpu) { destroy_texture(gpu, object); });
}

// A surface is kept as a texture of which only the texels count.
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
    return runtime_call([&](Gpu& gpu) {
        require(object != nullptr && result_in(resource).resType == cudaResourceTypeArray);
        *object = create_texture(gpu, *resource, {});
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
    return cudaDestroyTextureObject(object);
}

}  // extern "C"
