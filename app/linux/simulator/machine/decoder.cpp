// Cuts a function into basic blocks, lays them out, and hands each instruction to the decoder of its family.
#include <fmt/core.h>

#include <algorithm>

#include "simulator/machine/block_order.h"
#include "simulator/machine/code_map.h"
#include "simulator/machine/control_flow.h"
#include "simulator/machine/emitter.h"
#include "simulator/machine/instructions/instructions.h"
#include "simulator/machine/linker.h"
#include "simulator/machine/simplifier.h"
#include "simulator/ptx/parser.h"

namespace tutor::simulator {
namespace {

std::string describe_unsupported(const ptx::Statement& statement) {
    static constexpr std::pair<std::string_view, std::string_view> features[] = {
        {"tex", "this fetch from textures"},
        {"tld4", "textures"},
        {"txq", "textures"},
        {"suld", "this use of surfaces"},
        {"sust", "this use of surfaces"},
        {"sured", "this use of surfaces"},
        {"suq", "this use of surfaces"},
        {"wmma", "this use of tensor cores"},
        {"mma", "tensor cores"},
        {"wgmma", "tensor cores"},
        {"ldmatrix", "tensor cores"},
        {"cp", "asynchronous copies in a kernel"},
        {"mbarrier", "asynchronous barriers"},
    };
    for (const auto& [name, feature] : features) {
        if (name == base_name(statement)) return fmt::format("{} ({})", feature, statement.opcode);
    }
    return fmt::format("the PTX instruction {}", statement.opcode);
}

/// For each `.loc`, the nearest line of the user's own.
std::vector<Location> user_lines(const Linker& linker, const ptx::Body& body) {
    std::vector<Location> lines;
    for (const ptx::Position& position : body.positions) {
        const std::optional<int> source = linker.find_file(position.file);
        if (source && position.line > 0) {
            lines.push_back({*source, position.line});
        } else if (position.inlined_at >= 0) {
            lines.push_back(Location(lines[position.inlined_at]));
        } else {
            // Line 0 is code that belongs to no line in particular.
            lines.push_back(source && !lines.empty() ? Location(lines.back()) : Location());
        }
    }
    return lines;
}

class FunctionDecoder {
public:
    FunctionDecoder(Linker& linker, const ptx::Function& function, const ptx::Body& body,
                    DecodeOptions decoding, Code& code)
        : body_(body),
          code_(code),
          emitter_(linker, function, body, decoding, code),
          lines_(user_lines(linker, body)) {}

    void decode() {
        const std::vector<PlacedBlock> order = order_blocks(flow_.successors());
        block_addresses_.resize(flow_.block_count());
        loop_ends_.resize(flow_.block_count());
        code_.instructions.reserve(body_.statements.size() + 8);
        zero_unwritten_registers();
        for (std::size_t index = 0; index < order.size(); ++index) {
            following_ = index + 1 < order.size() ? order[index + 1] : PlacedBlock{-1};
            emit_block(order[index]);
        }
        for (const auto& [from, block] : jumps_) {
            const std::optional<std::size_t> loop_end = loop_ends_[block];
            const bool by_loop_end = loop_end && block_addresses_[block] <= from && from < *loop_end;
            code_.instructions[from].immediate = (by_loop_end ? *loop_end : block_addresses_[block]) - from;
        }
    }

    /// After decode(). `map.body` is the body that was decoded.
    void fill(CodeMap& map) {
        map.statements.resize(body_.statements.size());
        map.statement_of.resize(code_.instructions.size());
        for (const auto& [statement, begin, end] : emitted_) {
            for (std::size_t index = begin; index < end; ++index) map.statement_of[index] = statement;
        }
        for (std::size_t index = 0; index < body_.statements.size(); ++index) {
            const ptx::Statement& statement = body_.statements[index];
            if (statement.position >= 0) map.statements[index].where = lines_[statement.position];
            if (is_jump(statement)) map.statements[index].targets = flow_.jump_targets(statement);
        }
        map_registers(emitter_.names(), map);
    }

private:
    /// That is how nvcc writes a variable that was never given a value. Runs must be repeatable even so.
    void zero_unwritten_registers() {
        for (const auto& [key, reg] : emitter_.names().registers()) {
            if (reg.writes == 0) emitter_.copy(reg.slot, emitter_.constant(0, reg.type), reg.type);
        }
    }

    void emit_block(PlacedBlock placed) {
        const int block = placed.block;
        if (placed.is_loop_end) {
            loop_ends_[block] = code_.instructions.size();
            return jump(block);
        }
        block_addresses_[block] = code_.instructions.size();
        if (flow_.begin_of(block) == body_.statements.size()) return emit_return(emitter_);
        for (std::size_t index = flow_.begin_of(block); index < flow_.end_of(block); ++index) {
            const std::size_t begin = code_.instructions.size();
            emit_statement(body_.statements[index], block);
            emitted_.push_back({index, begin, code_.instructions.size()});
        }
        const ptx::Statement& last = body_.statements[flow_.end_of(block) - 1];
        if (!ends_block(last) || last.guard) jump(block + 1);
    }

    void jump(int block) {
        if (following_.block == block) return;
        emit_jump(emitter_);
        jumps_.emplace_back(code_.instructions.size() - 1, block);
    }

    void jump_if(Slot predicate, bool when, int block) {
        emit_branch(emitter_, predicate, when);
        jumps_.emplace_back(code_.instructions.size() - 1, block);
    }

    Slot guard_of(const ptx::Statement& statement) {
        const Register* guard = emitter_.find_register(*statement.guard);
        require_supported(guard != nullptr && guard->type == ptx::pred);
        return guard->slot;
    }

    void emit_jumps(const ptx::Statement& statement) {
        const std::vector<std::size_t> targets = flow_.jump_targets(statement);
        if (statement.guard) {
            require_supported(targets.size() == 1);
            return jump_if(guard_of(statement), !statement.guard->negated, flow_.block_at(targets[0]));
        }
        for (std::size_t index = 0; index + 1 < targets.size(); ++index) {
            jump_if(emit_equals(emitter_, emitter_.source(0, ptx::b32), index), true,
                    flow_.block_at(targets[index]));
        }
        jump(flow_.block_at(targets.back()));
    }

    void emit_statement(const ptx::Statement& statement, int block) {
        emitter_.begin(statement, statement.position >= 0 ? lines_[statement.position] : Location(), block);
        std::optional<std::size_t> skip;
        std::size_t begin = code_.instructions.size();
        try {
            if (is_jump(statement)) return emit_jumps(statement);
            if (statement.guard) {
                emit_branch(emitter_, guard_of(statement), statement.guard->negated);
                skip = begin++;
            }
            decode_instruction(emitter_);
            emitter_.finish();
        } catch (const Unsupported& unsupported) {
            code_.instructions.resize(begin);
            std::erase_if(jumps_, [&](const auto& jump) { return jump.first >= begin; });
            emit_refusal(emitter_,
                         unsupported.what.empty() ? describe_unsupported(statement) : unsupported.what);
        }
        if (skip) code_.instructions[*skip].immediate = code_.instructions.size() - *skip;
    }

    const ptx::Body& body_;
    Code& code_;
    Emitter emitter_;
    std::vector<Location> lines_;
    const ControlFlow flow_{body_, emitter_.names()};
    std::vector<std::size_t> block_addresses_;
    std::vector<std::optional<std::size_t>> loop_ends_;  // By the loop's head.
    std::vector<std::pair<std::size_t, int>> jumps_;     // An instruction, and the block that it jumps to.
    std::vector<std::array<std::size_t, 3>> emitted_;    // A statement, and the ends of its instructions.
    PlacedBlock following_;
};

}  // namespace

void decode_instruction(Emitter& emitter) {
    require_supported(decode_texture_fetch(emitter) || decode_surface_access(emitter) ||
                      decode_tensor_cores(emitter) || decode_move(emitter) || decode_memory(emitter) ||
                      decode_comparison(emitter) || decode_conversion(emitter) || decode_control(emitter) ||
                      decode_collective(emitter) || decode_atomic(emitter) || decode_floating(emitter) ||
                      decode_integer(emitter) || decode_bits(emitter));
}

Code decode(Linker& linker, const ptx::Function& function, DecodeOptions decoding) {
    Code code;
    code.is_optimized = !linker.syntax().debug;
    try {
        ptx::Body body = ptx::parse_body(linker.syntax(), function);
        if (decoding.simplified) body = simplify(function, body);
        FunctionDecoder(linker, function, body, decoding, code).decode();
        return code;
    } catch (const ptx::SyntaxError& error) {
        return refusing_function(fmt::format("the code of {} ({})", function.name, error.what()));
    } catch (const Unsupported& unsupported) {
        Code refusing = refusing_function(unsupported.what);
        refusing.local_bytes = code.local_bytes;
        return refusing;
    }
}

CodeMap map_code(Linker& linker, const ptx::Function& function) try {
    CodeMap map{ptx::parse_body(linker.syntax(), function)};
    Code code;
    FunctionDecoder decoder(linker, function, map.body, {.tracks_pointers = true}, code);
    decoder.decode();
    decoder.fill(map);
    return map;
} catch (const ptx::SyntaxError&) {
    return {};
} catch (const Unsupported&) {
    return {};
}

}  // namespace tutor::simulator
