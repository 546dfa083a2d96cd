// The families of PTX instructions. Each file here has the decoder of one, beside what it runs.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "simulator/machine/emitter.h"

namespace tutor::simulator {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S16 = std::int16_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

/// Decodes the emitter's current instruction, or throws Unsupported.
void decode_instruction(Emitter& emitter);

// Each returns false if the instruction is not of its family.
bool decode_move(Emitter& emitter);
bool decode_memory(Emitter& emitter);
bool decode_atomic(Emitter& emitter);
bool decode_comparison(Emitter& emitter);
bool decode_conversion(Emitter& emitter);
bool decode_control(Emitter& emitter);
bool decode_collective(Emitter& emitter);
bool decode_floating(Emitter& emitter);
bool decode_integer(Emitter& emitter);
bool decode_bits(Emitter& emitter);
bool decode_texture_fetch(Emitter& emitter);
bool decode_surface_access(Emitter& emitter);
bool decode_tensor_cores(Emitter& emitter);

template <class To, class From>
To converted(From value) {
    return static_cast<To>(value);
}

/// One of the standard library's operators, such as std::plus, as a plain function.
template <template <class> class Operator, class T>
auto binary(T a, T b) {
    return Operator<T>()(a, b);
}

/// `choose` is a template lambda, called with the C++ type for a PTX integer type of 16 bits or more.
template <class Choose>
Operation by_integer_type(ptx::Type type, Choose choose) {
    require_supported(type.is_integer() && type.size >= 2);
    if (type.size == 2) return type.is_signed() ? choose(S16()) : choose(U16());  // NOLINT(*-branch-clone)
    if (type.size == 4) return type.is_signed() ? choose(S32()) : choose(U32());  // NOLINT(*-branch-clone)
    return type.is_signed() ? choose(S64()) : choose(U64());                      // NOLINT(*-branch-clone)
}

/// The same, for an operation whose low bits depend on neither the sign nor the bits above them.
template <class Choose>
Operation by_width(ptx::Type type, Choose choose) {
    return type.is_wide() ? choose(U64()) : choose(U32());  // NOLINT(*-branch-clone)
}

// From move.cpp.
Operation copy_register(bool wide);
Operation widen_to_64(bool is_signed);
Operation low_32_bits();
/// A special register, or the address of a variable or a function.
void emit_named_value(Emitter& emitter, Slot to, const ptx::Operand& operand, ptx::Type type);
/// Takes the opcode's state space, if it has one.
std::optional<ptx::StateSpace> take_space(Opcode& opcode);
/// What turns an address in that space into a generic one.
Address window_of(ptx::StateSpace space);
Slot emit_high_half(Emitter& emitter, Slot pair);
Slot emit_pair_of_halves(Emitter& emitter, Slot low, Slot high);

// From integer.cpp.
/// The result of an instruction with two 64-bit inputs keeps the tag of the one that is a pointer.
void tag_as_sum(Emitter& emitter, Slot result, Slot a, Slot b);
/// Sets `to` to `from` plus a constant, with the same tags.
void emit_offset(Emitter& emitter, Slot to, Slot from, std::uint64_t offset);

// From memory.cpp.
struct GenericAddress {
    Slot base = 0;
    std::uint64_t offset = 0;
};
GenericAddress emit_address(Emitter& emitter, const ptx::Operand& operand,
                            std::optional<ptx::StateSpace> space);
void emit_scalar_access(Emitter& emitter, ptx::Type type, Slot value, GenericAddress address, bool loads);
/// Copies a function's parameter to local memory, so that it can have an address. Returns its offset there.
std::uint64_t emit_parameter_copy(Emitter& emitter, Storage& parameter);
/// Sets the immediate's offset in local memory as the address in slot 0.
Operation local_address();
/// Tags slot 0 as the local variable at the immediate's offset, or as the whole frame.
Operation local_tags(bool whole_frame);

// From parameters.cpp: `ld.param` and `st.param` of a name. False if the operand is not one.
bool decode_parameter_load(Emitter& emitter, ptx::Type type, const std::vector<Slot>& results);
bool decode_parameter_store(Emitter& emitter, ptx::Type type, const std::vector<Slot>& values);

// From compare.cpp.
Slot emit_equals(Emitter& emitter, Slot value, std::uint64_t constant);

// From control.cpp. A jump's immediate is its distance in instructions, which the caller fills in.
void emit_jump(Emitter& emitter);
void emit_branch(Emitter& emitter, Slot predicate, bool when);
void emit_fence(Emitter& emitter);
void emit_return(Emitter& emitter);
void emit_refusal(Emitter& emitter, std::string what);
Code refusing_function(std::string what);

// From collective.cpp: opens whatever was waiting only for lanes that have now exited.
void release_waiting(Warp& warp);
/// As __syncwarp().
void emit_warp_sync(Emitter& emitter);

// From builtins.cpp: a call of a function that the driver supplies.
void emit_builtin_call(Emitter& emitter, std::string_view name, const CallSite& site);

// From device_runtime.cpp. `name` is the runtime's, without "cuda".
void emit_device_runtime_call(Emitter& emitter, std::string_view name, const CallSite& site);

}  // namespace tutor::simulator
