#include "simulator/machine/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "simulator/machine/instructions/float_formats.h"

namespace tutor::simulator {
namespace {

std::uint32_t read_channel(const Texture& texture, const std::uint8_t* bytes) {
    const int size = texture.texels.channel_bytes;
    std::uint32_t bits = 0;
    if (size == sizeof bits) {
        std::memcpy(&bits, bytes, sizeof bits);
        return bits;
    }
    bits = size == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
    if (texture.texels.number == TexelArray::Number::floating)
        return std::bit_cast<std::uint32_t>(static_cast<float>(from_16_bits(bits, ptx::f16)));
    const bool is_signed = texture.texels.number == TexelArray::Number::signed_integer;
    const int unused = 32 - 8 * size;
    if (is_signed) bits = static_cast<std::int32_t>(bits << unused) >> unused;
    if (!texture.reads_unit_floats) return bits;
    const auto greatest = static_cast<float>(UINT32_MAX >> (unused + (is_signed ? 1 : 0)));
    return std::bit_cast<std::uint32_t>(
        std::max(-1.F, static_cast<float>(static_cast<std::int32_t>(bits)) / greatest));
}

/// An index outside the texture is left for `fetch_texel` to answer with the border.
std::int64_t index_within(const Texture& texture, int axis, std::int64_t index) {
    const auto size = static_cast<std::int64_t>(texture.texels.extent[axis]);
    const Texture::Edge edge = texture.edges[axis];
    if (edge == Texture::Edge::border) return index;
    if (edge == Texture::Edge::clamp || !texture.has_unit_coordinates)
        return std::clamp<std::int64_t>(index, 0, size - 1);
    const std::int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
    return edge == Texture::Edge::wrap || folded < size ? folded % size : 2 * size - 1 - folded;
}

/// std::floor is a call into the C library on the oldest x86-64.
std::int64_t rounded_down(double value) {
    const auto whole = static_cast<std::int64_t>(value);
    return static_cast<double>(whole) > value ? whole - 1 : whole;
}

}  // namespace

Texel fetch_texel(const Texture& texture, const std::uint8_t* bytes, std::array<std::int64_t, 3> at) {
    const TexelArray& texels = texture.texels;
    for (int axis = 0; axis < 3; ++axis) {
        if (static_cast<std::uint64_t>(at[axis]) >= texels.extent[axis]) return texture.border;
    }
    bytes += (at[2] * texels.extent[1] + at[1]) * texels.pitch + at[0] * texels.texel_bytes();
    Texel texel{};
    for (int channel = 0; channel < texels.channels; ++channel, bytes += texels.channel_bytes)
        texel[channel] = read_channel(texture, bytes);
    return texel;
}

Texel sample_texture(const Texture& texture, const std::uint8_t* bytes, std::array<float, 3> at,
                     int dimensions, std::int64_t layer) {
    // The hardware keeps eight bits of a position between two texels.
    constexpr int step_bits = 8;
    constexpr std::int64_t steps = 1 << step_bits;
    constexpr double farthest = 1e12;
    std::array<std::int64_t, 3> corner{
        0, 0, std::clamp<std::int64_t>(layer, 0, static_cast<std::int64_t>(texture.texels.extent[2]) - 1)};
    std::array<double, 3> shares{};
    int axes_blended = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
        const double scale =
            texture.has_unit_coordinates ? static_cast<double>(texture.texels.extent[axis]) : 1;
        const double position = std::isnan(at[axis]) ? 0 : std::clamp(at[axis] * scale, -farthest, farthest);
        const std::int64_t first = texture.interpolates ? rounded_down((position - 0.5) * steps + 0.5)
                                                        : rounded_down(position) * steps;
        corner[axis] = first >> step_bits;
        shares[axis] = static_cast<double>(first & (steps - 1)) / steps;
        if (shares[axis] != 0) axes_blended |= 1 << axis;
    }
    std::array<double, 4> sums{};
    for (int neighbour = 0; neighbour <= axes_blended; ++neighbour) {
        if ((neighbour & ~axes_blended) != 0) continue;
        std::array<std::int64_t, 3> place = corner;
        double weight = 1;
        for (int axis = 0; axis < dimensions; ++axis) {
            const int step = neighbour >> axis & 1;
            place[axis] = index_within(texture, axis, corner[axis] + step);
            weight *= step != 0 ? shares[axis] : 1 - shares[axis];
        }
        const Texel texel = fetch_texel(texture, bytes, place);
        if (axes_blended == 0) return texel;
        for (int channel = 0; channel < 4; ++channel)
            sums[channel] += weight * std::bit_cast<float>(texel[channel]);
    }
    Texel blend{};
    std::ranges::transform(sums, blend.begin(),
                           [](double sum) { return std::bit_cast<std::uint32_t>(static_cast<float>(sum)); });
    return blend;
}

Texel sample_cubemap(Texture texture, const std::uint8_t* bytes, std::array<float, 3> direction) {
    const auto [x, y, z] = direction;
    const int axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                     : std::abs(y) >= std::abs(x)                      ? 1
                                                                       : 0;
    const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    const std::array<std::array<float, 2>, 6> on_face{
        {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
    const auto unit = [&](float value) { return (value / std::abs(direction[axis]) + 1) / 2; };
    texture.has_unit_coordinates = true;
    return sample_texture(texture, bytes, {unit(on_face[face][0]), unit(on_face[face][1])}, 2, face);
}

}  // namespace tutor::simulator
