// CUDA arrays, and texture and surface objects.
#include <algorithm>
#include <bit>

#include "simulator/api/allocation.h"
#include "simulator/api/arrays.h"
#include "simulator/api/entry.h"

namespace tutor::simulator {
namespace {

TexelArray texels_of(const Gpu& gpu, const cudaChannelFormatDesc& format,
                     std::array<std::uint64_t, 3> extent) {
    if (format.f > cudaChannelFormatKindNone) refuse_to_simulate(gpu, "this format of texels");
    const std::array widths{format.x, format.y, format.z, format.w};
    const auto channels = static_cast<int>(std::ranges::find(widths, 0) - widths.begin());
    require(
        format.f != cudaChannelFormatKindNone && std::ranges::count(widths, format.x) == channels &&
            channels != 3 &&
            (format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat)),
        cudaErrorInvalidChannelDescriptor);
    TexelArray texels{0, extent, 0, channels, format.x / 8, static_cast<TexelArray::Number>(format.f)};
    texels.pitch = extent[0] * texels.texel_bytes();
    return texels;
}

TexelArray texels_in_memory(Gpu& gpu, const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) return gpu.arrays.at(address_of(resource.res.array.array));
    if (resource.resType == cudaResourceTypeMipmappedArray) refuse_to_simulate(gpu, "mipmapped textures");
    TexelArray texels;
    if (const auto& linear = resource.res.linear; resource.resType == cudaResourceTypeLinear) {
        texels = texels_of(gpu, linear.desc, {1, 1, 1});
        texels.extent[0] = linear.sizeInBytes / texels.texel_bytes();
        texels.address = address_of(linear.devPtr);
    } else {
        const auto& pitched = resource.res.pitch2D;
        texels = texels_of(gpu, pitched.desc, {pitched.width, pitched.height, 1});
        constexpr std::uint64_t pitch_alignment = 32;
        require(pitched.height != 0 && pitched.pitchInBytes >= texels.pitch &&
                pitched.pitchInBytes % pitch_alignment == 0);
        texels.pitch = pitched.pitchInBytes;
        texels.address = address_of(pitched.devPtr);
    }
    require(texels.extent[0] != 0 && texels.address % DeviceMemory::granule == 0 &&
            gpu.memory.block_at(texels.address) != nullptr);
    return texels;
}

cudaError_t copy_with_array(const void* array, bool to_array, cudaPos at, TransferEnd other,
                            TransferShape shape, cudaMemcpyKind kind, AsyncIn stream) {
    return runtime_call([&](Gpu& gpu) {
        require(shape.width <= other.pitch, cudaErrorInvalidPitchValue);
        const TransferEnd own = end_in_array(gpu, array, at, shape);
        copy_memory(gpu, to_array ? own : other, to_array ? other : own, shape, kind, stream);
    });
}

}  // namespace

TransferEnd end_in_array(Gpu& gpu, const void* array, const cudaPos& at, const TransferShape& shape) {
    const TexelArray& texels = gpu.arrays.at(address_of(array));
    require(at.x + shape.width <= texels.pitch && at.y + shape.height <= texels.extent[1] &&
            at.z + shape.depth <= texels.extent[2]);
    return {texels.address + (at.z * texels.extent[1] + at.y) * texels.pitch + at.x, texels.pitch,
            texels.pitch * texels.extent[1]};
}

}  // namespace tutor::simulator

using namespace tutor::simulator;

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return runtime_call([&](Gpu& gpu) {
        if ((flags & cudaArrayCubemap) != 0) {
            if ((flags & cudaArrayLayered) != 0) refuse_to_simulate(gpu, "layered cubemaps");
            require(extent.width == extent.height && extent.depth == 6);
        }
        constexpr std::size_t longest_side = 131072;
        require(array != nullptr && extent.width != 0 &&
                std::max({extent.width, extent.height, extent.depth}) <= longest_side);
        TexelArray texels = texels_of(
            gpu, result_in(format),
            {extent.width, std::max<std::size_t>(extent.height, 1), std::max<std::size_t>(extent.depth, 1)});
        texels.address = allocate_block(gpu, BlockKind::device, texels.bytes());
        *array = pointer_to<cudaArray_t>(gpu.arrays.add(texels));
    });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
    return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return runtime_call([&](Gpu& gpu) {
        if (array == nullptr) return;
        free_on_device(gpu, gpu.arrays.at(address_of(array)).address);
        gpu.arrays.remove(address_of(array));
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
        Texture texture{texels_in_memory(gpu, *resource)};
        const bool holds_floats = texture.texels.number == TexelArray::Number::floating;
        texture.reads_unit_floats = settings->readMode == cudaReadModeNormalizedFloat;
        require(!texture.reads_unit_floats || (!holds_floats && texture.texels.channel_bytes < 4),
                cudaErrorInvalidNormSetting);
        const bool is_linear = resource->resType == cudaResourceTypeLinear;
        texture.interpolates = settings->filterMode == cudaFilterModeLinear && !is_linear;
        require(!texture.interpolates || holds_floats || texture.reads_unit_floats,
                cudaErrorInvalidFilterSetting);
        texture.has_unit_coordinates = settings->normalizedCoords != 0;
        for (int axis = 0; axis < 3; ++axis)
            texture.edges[axis] = static_cast<Texture::Edge>(settings->addressMode[axis] & 3);
        if (!is_linear) texture.border = std::bit_cast<Texel>(settings->borderColor);
        *object = ++gpu.textures_made;
        gpu.textures[*object] = texture;
    });
}

// Queued kernels may still use it.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
    return runtime_call(
        [&](Gpu& gpu) { gpu.queue.after_newest([&gpu, object] { gpu.textures.erase(object); }); });
}

// A surface is kept as a texture of which only the texels count.
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
    return runtime_call([&](Gpu& gpu) {
        require(object != nullptr && result_in(resource).resType == cudaResourceTypeArray);
        const Texture surface{texels_in_memory(gpu, *resource)};
        *object = ++gpu.textures_made;
        gpu.textures[*object] = surface;
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
    return cudaDestroyTextureObject(object);
}

}  // extern "C"
