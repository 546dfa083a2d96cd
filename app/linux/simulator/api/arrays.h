// CUDA arrays, which hold a texture's texels, and the textures over them. Both APIs share these.
#pragma once

#include <texture_types.h>

#include "simulator/api/gpu.h"
#include "simulator/api/transfers.h"

namespace tutor::simulator {

Handle create_array(Gpu& gpu, const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags);
void destroy_array(Gpu& gpu, const void* array);
std::uint64_t create_texture(Gpu& gpu, const cudaResourceDesc& resource, const cudaTextureDesc& settings);
void destroy_texture(Gpu& gpu, std::uint64_t texture);

/// An array as the end of a copy of this shape. `at.x` is in bytes.
TransferEnd end_in_array(Gpu& gpu, const void* array, const cudaPos& at, const TransferShape& shape);

inline std::uint64_t texel_bytes_of(Gpu& gpu, const void* array) {
    return gpu.arrays.at(address_of(array)).texel_bytes();
}

}  // namespace tutor::simulator
