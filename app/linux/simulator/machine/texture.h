// A texture object, and what a fetch from it gives.
#pragma once

#include <array>
#include <map>

#include "trace/memory.h"

namespace tutor::simulator {

/// Texels in global memory, row after row and slice after slice.
struct TexelArray {
    enum class Number { signed_integer, unsigned_integer, floating };
    Address address = 0;
    std::array<std::uint64_t, 3> extent{1, 1, 1};  ///< The last may count layers.
    std::uint64_t pitch = 0;
    int channels = 1;
    int channel_bytes = 4;
    Number number = Number::floating;

    std::uint64_t texel_bytes() const { return static_cast<std::uint64_t>(channels) * channel_bytes; }
    std::uint64_t bytes() const { return pitch * (extent[1] * extent[2] - 1) + extent[0] * texel_bytes(); }
};

struct Texture {
    /// In the order of cudaTextureAddressMode.
    enum class Edge { wrap, clamp, mirror, border };
    TexelArray texels;
    std::array<Edge, 3> edges{};
    std::array<std::uint32_t, 4> border{};
    bool interpolates = false;
    bool has_unit_coordinates = false;  ///< They run from 0 to 1.
    bool reads_unit_floats = false;     ///< An integer is read as a share of its range.
};

using Textures = std::map<std::uint64_t, Texture>;

/// The bits of four channels.
using Texel = std::array<std::uint32_t, 4>;

/// `bytes` is where the texture's memory lies on the host.
Texel fetch_texel(const Texture& texture, const std::uint8_t* bytes, std::array<std::int64_t, 3> at);
/// Only the first `dimensions` coordinates count. `layer` is the slice of a layered texture.
Texel sample_texture(const Texture& texture, const std::uint8_t* bytes, std::array<float, 3> at,
                     int dimensions, std::int64_t layer);
/// The six layers are the faces of a cube, and the direction points at one from its middle.
Texel sample_cubemap(Texture texture, const std::uint8_t* bytes, std::array<float, 3> direction);

}  // namespace tutor::simulator
