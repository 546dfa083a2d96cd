#include "simulator/checkers/absent_values.h"

#include "simulator/machine/lanewise.h"
#include "simulator/machine/provenance.h"

namespace tutor::simulator {
namespace {

using LaneMarks = Lanes<std::uint8_t>;

LaneMarks marks_of(std::map<Slot, LaneMarks>& registers, std::span<const Slot> slots) {
    LaneMarks all{};
    for (const Slot slot : slots) {
        const auto found = registers.find(slot);
        if (found == registers.end()) continue;
        for (int lane = 0; lane < warp_size; ++lane) all[lane] = std::max(all[lane], found->second[lane]);
    }
    return all;
}

void assign(LaneMarks& to, const LaneMarks& from, Mask lanes) {
    for (const int lane : LanesOf(lanes)) to[lane] = from[lane];
}

/// `selp d, a, b, p` takes only one of its values. Either may be a number, which is not among the inputs.
LaneMarks marks_selected(const Warp& warp, std::map<Slot, LaneMarks>& registers, const ptx::Statement& select,
                         std::span<const Slot> inputs) {
    const Mask first_chosen = true_lanes(warp.at(inputs.back()));
    const std::span<const Slot> values = inputs.first(inputs.size() - 1);
    const std::size_t firsts = std::min<std::size_t>(select.operands[1].name.empty() ? 0 : 1, values.size());
    LaneMarks marks = marks_of(registers, values.subspan(firsts));
    assign(marks, marks_of(registers, values.first(firsts)), first_chosen);
    return marks;
}

}  // namespace

const CodeMap& AbsentValues::map_of(const Warp& warp) {
    const auto [entry, is_new] = maps_.try_emplace(warp.frame->code);
    if (is_new) entry->second = map_code(warp.grid->provenance->linker(), *warp.frame->code->function);
    return entry->second;
}

const MappedStatement* AbsentValues::statement_at(const Warp& warp, const Instruction& instruction) {
    const CodeMap& map = map_of(warp);
    const auto index = static_cast<std::size_t>(&instruction - warp.frame->code->instructions.data());
    const auto statement = index < map.statement_of.size() ? map.statement_of[index] : std::nullopt;
    return statement ? &map.statements[*statement] : nullptr;
}

void AbsentValues::shuffled_from_absent(Warp& warp, const Instruction& instruction, int lane, int from,
                                        Mask present) {
    const WarpEvent event = event_at(warp, instruction, lane_bit(lane));
    if (!followed_.emplace(event.where, present).second && !blocks_.contains(event.block)) return;
    auto known = std::ranges::find_if(origins_, [&](const Origin& each) {
        const WarpFact& shuffle = each.shuffle;
        return !each.is_read && !shuffle.only_added && shuffle.where == event.where &&
               (shuffle.mask & present) == present && (shuffle.lanes & present) == 0;
    });
    if (known == origins_.end()) {
        if (origins_.size() == UINT8_MAX) return;
        known = origins_.insert(known, {{WarpFact::Kind::absent_value_used, event.where, event.thread(lane),
                                         warp.members[lane]}});
    }
    known->shuffle.lanes |= lane_bit(from);
    start_following(warp).warps[warp.index].frames[warp.frame][instruction.slots[0]][lane] =
        known - origins_.begin() + 1;
}

AbsentValues::BlockState& AbsentValues::start_following(const Warp& warp) {
    const auto [block, is_new] = blocks_.try_emplace(warp.block->index);
    if (is_new) {
        warp.block->followers.push_back(this);
        // The warp looks for followers only when it chooses a path.
        warp.block->warps[warp.index].stop = nullptr;
    }
    return block->second;
}

void AbsentValues::read_unwritten(const AccessPiece& piece) {
    constexpr std::size_t most_blocks_followed = 8;
    const Access& access = piece.access;
    auto known = std::ranges::find_if(
        origins_, [&](const Origin& each) { return each.is_read && each.shuffle.where == access.where; });
    if (known == origins_.end()) {
        if (origins_.size() == UINT8_MAX) return;
        known = origins_.insert(known, {{.where = access.where}, true, access.kind == AccessKind::atomic});
    }
    std::set<std::uint64_t>& followed = blocks_followed_for_reads_[access.where];
    if (known->is_used || (followed.size() == most_blocks_followed && !followed.contains(access.block)))
        return;
    followed.insert(access.block);
    const Warp& warp = *access.running;
    const MappedStatement* const load = statement_at(warp, *static_cast<const Instruction*>(access.site));
    known->is_used = load == nullptr;
    Marks marks;
    marks.fill(known - origins_.begin() + 1);
    for (const Slot result : load != nullptr ? load->results : std::vector<Slot>())
        assign(start_following(warp).warps[warp.index].frames[warp.frame][result], marks, piece.unwritten);
}

void AbsentValues::mark_as_sums(Marks& marks) {
    for (std::uint8_t& mark : marks) {
        if (mark == 0 || origins_[mark - 1].is_read || origins_[mark - 1].shuffle.only_added) continue;
        if (origins_[mark - 1].mark_of_sum == 0) {
            if (origins_.size() == UINT8_MAX) continue;
            origins_.push_back({origins_[mark - 1].shuffle});
            origins_.back().shuffle.only_added = true;
            origins_[mark - 1].mark_of_sum = origins_.size();
        }
        const Origin& origin = origins_[mark - 1];
        mark = origin.mark_of_sum;
        origins_[mark - 1].shuffle.lanes |= origin.shuffle.lanes;
    }
}

void AbsentValues::note_use(const Marks& marks, Mask lanes) {
    for (const int lane : LanesOf(lanes)) {
        if (marks[lane] != 0) origins_[marks[lane] - 1].is_used = true;
    }
}

void AbsentValues::instruction_reached(const Warp& warp, const Instruction& instruction) {
    WarpState& state = blocks_[warp.block->index].warps[warp.index];
    const MappedStatement* const statement = statement_at(warp, instruction);
    const bool continues = &instruction != warp.frame->code->instructions.data() &&
                           statement_at(warp, *(&instruction - 1)) == statement;
    state.frame = warp.frame;
    state.statement = statement;
    if (statement == nullptr || continues) return;
    Mask lanes = warp.active;
    if (statement->guard)
        lanes &= true_lanes(warp.at(*statement->guard)) ^ (statement->guard_negated ? all_lanes : 0);
    Registers& registers = state.frames[warp.frame];
    if (statement->guard) note_use(registers[*statement->guard], warp.active);
    using enum MappedStatement::Kind;
    if (statement->kind == leave && warp.frame->caller != nullptr) {
        const SlotRange result = warp.frame->caller->code->calls[warp.frame->call->immediate].result;
        for (Slot row = 0; row < result.bytes; row += sizeof(Row))
            assign(state.frames[warp.frame->caller][result.begin + row], registers[row], lanes);
    }
    const std::span<const Slot> inputs = statement->inputs;
    if (statement->kind == copy && inputs.size() == statement->results.size()) {
        for (std::size_t part = 0; part < inputs.size(); ++part)
            assign(registers[statement->results[part]], registers[inputs[part]], lanes);
        return;
    }
    const CodeMap& map = map_of(warp);
    const ptx::Statement& text = map.body.statements[statement - map.statements.data()];
    Marks marks = text.opcode.starts_with("selp") && !inputs.empty()
                      ? marks_selected(warp, registers, text, inputs)
                      : marks_of(registers, inputs);
    if (text.opcode.starts_with("add.")) mark_as_sums(marks);
    // A comparison may decide anything, and a value of 64 bits that is made from it may be an address.
    if (text.opcode.starts_with("set") || text.opcode.starts_with("mul.wide") ||
        text.opcode.starts_with("cvt.s64") || text.opcode.starts_with("cvt.u64"))
        note_use(marks, lanes);
    if (statement->kind != compute) assign(state.offered, marks, lanes);
    // What a load or a shuffle gives is known only once it has run.
    const bool gives_inputs = statement->kind == compute || statement->kind == copy;
    for (const Slot result : statement->results)
        assign(registers[result], gives_inputs ? marks : Marks{}, lanes);
}

void AbsentValues::frame_pushed(const Warp& warp, const Frame& frame) {
    WarpState& state = blocks_[warp.block->index].warps[warp.index];
    Registers& callee = state.frames[&frame] = {};
    if (frame.caller == nullptr) return;
    Slot parameter = frame.code->result_bytes;
    for (const SlotRange argument : frame.caller->code->calls[frame.call->immediate].arguments) {
        for (Slot row = 0; row < argument.bytes; row += sizeof(Row), parameter += sizeof(Row))
            callee[parameter] = state.frames[frame.caller][argument.begin + row];
    }
}

void AbsentValues::shuffled(const Warp& warp, const Instruction& instruction, int lane, int from) {
    WarpState& state = blocks_[warp.block->index].warps[warp.index];
    state.frames[warp.frame][instruction.slots[0]][lane] = state.offered[from];
}

void AbsentValues::follow(const Access& access) {
    const auto block = blocks_.find(access.block);
    if (block == blocks_.end()) return;
    WarpState& state = block->second.warps[access.warp];
    if (state.statement == nullptr) return;
    for (const int lane : LanesOf(access.lanes)) {
        const std::uint8_t stored = access.kind != AccessKind::read ? state.offered[lane] : 0;
        if (access.space == MemorySpace::global && stored != 0) {
            origins_[stored - 1].is_used = true;
            WarpFact fact = origins_[stored - 1].shuffle;
            fact.stored_at = access.where;
            if (!origins_[stored - 1].is_read &&
                std::ranges::count(facts_, fact.where, &WarpFact::where) == 0)
                facts_.push_back(fact);
        }
        if (access.space != MemorySpace::local && access.space != MemorySpace::shared) continue;
        std::uint8_t loaded = 0;
        const Address address = access.addresses[lane];
        const auto update = [&](auto& bytes, const auto& mark_of) {
            for (Address byte = address; stored != 0 && byte < address + access.size; ++byte) bytes[byte];
            for (auto byte = bytes.lower_bound(address);
                 byte != bytes.end() && byte->first < address + access.size; ++byte) {
                std::uint8_t& held = mark_of(byte->second);
                loaded = std::max(loaded, held);
                held = access.kind == AccessKind::write ? stored : std::max(held, stored);
            }
        };
        if (access.space == MemorySpace::local) {
            update(state.local, [lane](Marks& marks) -> std::uint8_t& { return marks[lane]; });
        } else {
            update(block->second.shared, std::identity());
        }
        if (access.kind == AccessKind::write) continue;
        for (const Slot result : state.statement->results) state.frames[state.frame][result][lane] = loaded;
    }
}

void AbsentValues::block_ended(std::uint64_t block) {
    blocks_.erase(block);
}

void AbsentValues::launch_ended(KernelReport& report) {
    // What printf is given is not followed, and a fault may come before the use.
    const bool may_be_used_unseen =
        report.printed || !report.facts.empty() ||
        std::ranges::any_of(log_.entries(), [](const auto& entry) { return entry->fact.fatal; });
    for (const auto& entry : log_.entries()) {
        const auto is_unused = [&](const Origin& each) {
            return each.is_read && !each.is_used && each.shuffle.where == entry->key.where;
        };
        const KernelSpace space = entry->fact.target.space;
        const bool reads_shared = entry->key.kind == KernelFact::Kind::unwritten_read &&
                                  (space == KernelSpace::shared || space == KernelSpace::dynamic_shared);
        if (reads_shared && !may_be_used_unseen && std::ranges::any_of(origins_, is_unused))
            entry->withdrawn = true;
    }
    report.warp_facts.insert(report.warp_facts.end(), facts_.begin(), facts_.end());
}

}  // namespace tutor::simulator
