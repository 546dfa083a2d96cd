#include "simulator/api/arrays.h"

#include <algorithm>
#include <bit>

#include "simulator/api/allocation.h"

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

}  // namespace

Handle create_array(Gpu& gpu, const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags) {
    if ((flags & cudaArrayCubemap) != 0) {
        if ((flags & cudaArrayLayered) != 0) refuse_to_simulate(gpu, "layered cubemaps");
        require(extent.width == extent.height && extent.depth == 6);
    }
    constexpr std::size_t longest_side = 131072;
    require(extent.width != 0 && std::max({extent.width, extent.height, extent.depth}) <= longest_side);
    TexelArray texels = texels_of(
        gpu, format,
        {extent.width, std::max<std::size_t>(extent.height, 1), std::max<std::size_t>(extent.depth, 1)});
    texels.address = allocate_block(gpu, BlockKind::device, texels.bytes());
    return gpu.arrays.add(texels);
}

void destroy_array(Gpu& gpu, const void* array) {
    free_on_device(gpu, gpu.arrays.at(address_of(array)).address);
    gpu.arrays.remove(address_of(array));
}

TransferEnd end_in_array(Gpu& gpu, const void* array, const cudaPos& at, const TransferShape& shape) {
    const TexelArray& texels = gpu.arrays.at(address_of(array));
    require(at.x + shape.width <= texels.pitch && at.y + shape.height <= texels.extent[1] &&
            at.z + shape.depth <= texels.extent[2]);
    return {texels.address + (at.z * texels.extent[1] + at.y) * texels.pitch + at.x, texels.pitch,
            texels.pitch * texels.extent[1]};
}

std::uint64_t create_texture(Gpu& gpu, const cudaResourceDesc& resource, const cudaTextureDesc& settings) {
    Texture texture{texels_in_memory(gpu, resource)};
    const bool holds_floats = texture.texels.number == TexelArray::Number::floating;
    texture.reads_unit_floats = settings.readMode == cudaReadModeNormalizedFloat;
    require(!texture.reads_unit_floats || (!holds_floats && texture.texels.channel_bytes < 4),
            cudaErrorInvalidNormSetting);
    const bool is_linear = resource.resType == cudaResourceTypeLinear;
    texture.interpolates = settings.filterMode == cudaFilterModeLinear && !is_linear;
    require(!texture.interpolates || holds_floats || texture.reads_unit_floats,
            cudaErrorInvalidFilterSetting);
    texture.has_unit_coordinates = settings.normalizedCoords != 0;
    for (int axis = 0; axis < 3; ++axis)
        texture.edges[axis] = static_cast<Texture::Edge>(settings.addressMode[axis] & 3);
    if (!is_linear) texture.border = std::bit_cast<Texel>(settings.borderColor);
    gpu.textures[++gpu.textures_made] = texture;
    return gpu.textures_made;
}

void destroy_texture(Gpu& gpu, std::uint64_t texture) {
    // Queued kernels may still use it.
    gpu.queue.after_newest([&gpu, texture] { gpu.textures.erase(texture); });
}

}  // namespace tutor::simulator
