// suld and sust, on surface objects. Each is an address and then plain accesses, which the observers see.
#include <algorithm>

#include "simulator/machine/access.h"
#include "simulator/machine/instructions/instructions.h"

namespace tutor::simulator {
namespace {

struct SurfaceOptions {
    std::uint8_t size = 4;
    bool clamps = false;
};

/// Its slots are the result, the surface, x in bytes, the row, and the slice or layer.
const Instruction* address_in_surface(Warp& warp, const Instruction* instruction) {
    const auto options = options_of<SurfaceOptions>(*instruction);
    const Textures& surfaces = *warp.grid->launch.textures;
    for (const int lane : LanesOf(warp.active)) {
        const auto fault = [&](const char* text) {
            raise_fault(warp, *instruction, lane_bit(lane), Fault::illegal_address,
                        {.kind = KernelFact::Kind::trap, .text = text});
            return instruction;
        };
        const auto found = surfaces.find(lane_value<U64>(warp.at(instruction->slots[1]), lane));
        if (found == surfaces.end()) return fault("an access to a surface that does not exist");
        const TexelArray& texels = found->second.texels;
        const std::array last{texels.pitch - std::min<U64>(options.size, texels.pitch), texels.extent[1] - 1,
                              texels.extent[2] - 1};
        std::array<U64, 3> at{};
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t asked = lane_value<S32>(warp.at(instruction->slots[2 + axis]), lane);
            at[axis] = std::min<U64>(std::max<std::int64_t>(asked, 0), last[axis]);
            if (!options.clamps && at[axis] != static_cast<U64>(asked))
                return fault("an access outside a surface, whose x counts bytes");
        }
        set_lane<U64>(warp.at(instruction->slots[0]), lane,
                      texels.address + (at[2] * texels.extent[1] + at[1]) * texels.pitch + at[0]);
    }
    return instruction + 1;
}

}  // namespace

bool decode_surface_access(Emitter& emitter) {
    Opcode& opcode = emitter.opcode();
    const bool loads = opcode.name() == "suld";
    if (!loads && opcode.name() != "sust") return false;
    const int geometry = opcode.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
    const int mode = opcode.take_one_of({"trap", "clamp"});
    const std::size_t count = std::size_t{1} << (opcode.take_one_of({"v2", "v4"}) + 1);
    const ptx::Operand& data = emitter.operand(loads ? 0 : 1);
    const ptx::Operand& place = emitter.operand(loads ? 1 : 0);
    const std::size_t layers = geometry >= 3 ? 1 : 0;
    const std::size_t dimensions = geometry % 3 + 1;
    require_supported(opcode.take("b") && geometry >= 0 && mode >= 0 && data.items.size() == count &&
                      place.items.size() >= layers + dimensions);
    opcode.drop_hints();

    const Slot zero = emitter.constant(0, ptx::b32);
    std::array at{zero, zero, layers != 0 ? emitter.source(place.items[0], ptx::b32) : zero};
    for (std::size_t axis = 0; axis < dimensions; ++axis)
        at[axis] = emitter.source(place.items[layers + axis], ptx::b32);
    const ptx::Type type = opcode.type();
    const Slot surface = emitter.source({.name = place.name}, ptx::b64);
    const Slot address = emitter.temporary(ptx::b64);
    emitter.emit(address_in_surface, {address, surface, at[0], at[1], at[2]}, 0,
                 SurfaceOptions{static_cast<std::uint8_t>(count * type.size), mode == 1});
    emitter.set_tags(address, copy_register(false), {zero});
    for (std::size_t index = 0; index < count; ++index) {
        const ptx::Operand& item = data.items[index];
        emit_scalar_access(emitter, type, loads ? emitter.result(item, type) : emitter.source(item, type),
                           {address, index * type.size}, loads);
    }
    return true;
}

}  // namespace tutor::simulator
