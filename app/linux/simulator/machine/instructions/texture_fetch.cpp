// tex, on texture objects. No observer hears of what it reads.
#include "simulator/machine/access.h"
#include "simulator/machine/instructions/instructions.h"

namespace tutor::simulator {
namespace {

struct FetchOptions {
    std::uint8_t dimensions = 1;
    bool layered = false;
    bool has_integer_coordinates = false;
    bool is_cubemap = false;
};

/// Its operands are four results, the texture, the layer if it has one, and the coordinates.
const Instruction* fetch_from_texture(Warp& warp, const Instruction* instruction) {
    const auto options = options_of<FetchOptions>(*instruction);
    const std::vector<Slot>& operands = warp.frame->code->operand_lists[instruction->immediate];
    const Textures& textures = *warp.grid->launch.textures;
    auto found = textures.end();
    MemoryRange range;
    for (const int lane : LanesOf(warp.active)) {
        if (const U64 object = lane_value<U64>(warp.at(operands[4]), lane);
            found == textures.end() || found->first != object) {
            found = textures.find(object);
            range = found != textures.end() ? range_at(warp, found->second.texels.address, 1) : MemoryRange{};
        }
        if (range.size == 0 ||
            found->second.texels.address + found->second.texels.bytes() > range.begin + range.size) {
            raise_fault(warp, *instruction, lane_bit(lane), Fault::illegal_address,
                        {.kind = KernelFact::Kind::trap,
                         .text = "a fetch from a texture that does not exist, or whose memory was freed"});
            return instruction;
        }
        if (range.may_change && abandon_if_speculative(warp)) return instruction;
        const Texture& texture = found->second;
        const std::uint8_t* bytes = range.bytes + (texture.texels.address - range.begin);
        std::array<std::int64_t, 3> indices{};
        std::array<float, 3> position{};
        for (int axis = 0; axis < options.dimensions; ++axis) {
            const std::uint8_t* coordinates = warp.at(operands[(options.layered ? 6 : 5) + axis]);
            indices[axis] = lane_value<S32>(coordinates, lane);
            position[axis] = lane_value<float>(coordinates, lane);
        }
        const std::int64_t layer = options.layered ? lane_value<S32>(warp.at(operands[5]), lane) : 0;
        const Texel texel = options.has_integer_coordinates ? fetch_texel(texture, bytes, indices)
                            : options.is_cubemap
                                ? sample_cubemap(texture, bytes, position)
                                : sample_texture(texture, bytes, position, options.dimensions, layer);
        for (int channel = 0; channel < 4; ++channel)
            set_lane(warp.at(operands[channel]), lane, texel[channel]);
    }
    return instruction + 1;
}

}  // namespace

bool decode_texture_fetch(Emitter& emitter) {
    Opcode& opcode = emitter.opcode();
    if (opcode.name() != "tex") return false;
    const int geometry = opcode.take_one_of({"1d", "2d", "3d", "a1d", "a2d", "cube"});
    const bool is_cubemap = geometry == 5;
    const ptx::Operand& results = emitter.operand(0);
    const ptx::Operand& place = emitter.operand(1);
    require_supported(geometry >= 0 && opcode.take("v4") && opcode.type(0).size == 4 &&
                      emitter.operand_count() == 2);
    const FetchOptions options{static_cast<std::uint8_t>(geometry % 3 + 1), geometry >= 3 && !is_cubemap,
                               opcode.type(1).is_integer(), is_cubemap};
    require_supported(results.kind == ptx::Operand::Kind::vector && results.items.size() == 4 &&
                      place.items.size() >= options.dimensions + (options.layered ? 1U : 0U));
    std::vector<Slot> operands;
    operands.reserve(5 + place.items.size());
    for (const ptx::Operand& result : results.items) operands.push_back(emitter.result(result, ptx::b32));
    operands.push_back(emitter.source({.name = place.name}, ptx::b64));
    for (const ptx::Operand& coordinate : place.items)
        operands.push_back(emitter.source(coordinate, ptx::f32));
    emitter.emit(fetch_from_texture, {}, emitter.code().operand_lists.size(), options);
    emitter.code().operand_lists.push_back(std::move(operands));
    return true;
}

}  // namespace tutor::simulator
