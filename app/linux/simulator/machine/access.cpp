#include "simulator/machine/access.h"

#include <algorithm>

#include "simulator/machine/provenance.h"

namespace tutor::simulator {
namespace {

constexpr std::size_t cached_ranges = 24;
/// A thread's stack goes on beyond its variables, so a small overrun goes unnoticed.
constexpr std::uint64_t local_slack = 1024;

bool holds(const MemoryRange& range, Address address, std::uint64_t size) {
    return address - range.begin < range.size && address - range.begin + size <= range.size;
}

/// Narrowed to one allocation, so that a store to one does not force reads of its neighbours into journals.
MemoryRange look_up_global(const Grid& grid, Address address, std::uint32_t size) {
    const std::optional<Mapping> mapping = grid.memory.mapping_at(address);
    if (!mapping) return {};
    MemoryRange range{mapping->begin, mapping->size, mapping->bytes, mapping->written};
    const bool narrows = grid.launch.grid.count() > 1 && grid.stored_ranges.size() < cached_ranges;
    if (const auto allocation = narrows ? grid.memory.allocation_at(address) : std::nullopt) {
        const Target& target = allocation->target;
        if (holds({target.base, target.size}, address, size) && holds(range, target.base, target.size)) {
            const std::uint64_t skipped = target.base - range.begin;
            range = {target.base, target.size, range.bytes + skipped,
                     range.written != nullptr ? range.written + skipped : nullptr};
        }
    }
    for (const auto& [begin, end] : grid.stored_ranges) {
        range.stored |= begin <= range.begin && range.begin + range.size <= end;
        range.may_change |= begin < range.begin + range.size && range.begin < end;
    }
    return range;
}

MemoryRange global_range(Warp& warp, Address address, std::uint32_t size) {
    std::vector<MemoryRange>& ranges = warp.worker->ranges;
    for (const MemoryRange& range : ranges) {
        if (holds(range, address, size)) return range;
    }
    const MemoryRange range = look_up_global(*warp.grid, address, size);
    if (ranges.size() == cached_ranges) ranges.clear();
    if (range.size != 0) ranges.push_back(range);
    return range;
}

MemoryRange local_memory(Warp& warp, Address address) {
    const std::uint64_t offset = address - local_window;
    if (offset >= warp.local.size() / warp_size && offset < warp.local_end + local_slack) {
        warp.local.resize(round_up(offset + 1, 16) * warp_size);
        if (warp.grid->provenance != nullptr) warp.spilled.resize(warp.local.size() / 8);
    }
    return {local_window, warp.local.size() / warp_size, warp.local.data()};
}

std::uint8_t* host_byte(const MemoryRange& range, Address address, int lane) {
    const std::uint64_t offset = address - range.begin;
    return range.bytes + (range.begin == local_window ? local_index(offset, lane) : offset);
}

std::uint8_t* written_byte(const MemoryRange& range, Address address) {
    return range.written != nullptr ? range.written + (address - range.begin) : nullptr;
}

/// On a GPU all warps of a block read a counter before any of them has stored to it. So a warp lets the
/// others catch up before it stores to a single address, and `*hits += 1` loses updates as it does there.
bool holds_store_back(Warp& warp, AccessKind kind, const LaneAddresses& resolved) {
    if (kind != AccessKind::write || !resolved.uniform ||
        space_of(resolved.addresses[0]) == MemorySpace::local)
        return false;
    warp.held_store = !warp.held_store && warp.block->warps.size() > 1;
    if (warp.held_store) {
        warp.yielding = true;
        warp.stop = nullptr;
    }
    return warp.held_store;
}

Access describe_access(const Warp& warp, const Instruction& instruction, const LaneAddresses& resolved,
                       Mask lanes) {
    const auto options = options_of<AccessOptions>(instruction);
    Access access;
    static_cast<WarpEvent&>(access) = event_at(warp, instruction, lanes);
    access.kind = options.kind;
    access.space = space_of(resolved.addresses[first_lane(lanes)]);
    access.size = options.size;
    access.is_volatile = options.is_volatile;
    access.site = &instruction;
    access.running = &warp;
    access.floating = options.floating;
    access.only_copied = options.only_copied;
    access.addresses = resolved.addresses.data();
    access.tags = reinterpret_cast<const Tag*>(warp.at(tags_of(instruction.slots[address_slot])));
    access.bytes = resolved.bytes.data();
    access.element_size = options.size >> std::countr_zero(options.elements);
    const int first_operand = options.kind == AccessKind::atomic ? 1 : 0;
    for (int element = 0; element < options.elements; ++element) {
        access.stored_registers[element] = warp.at(instruction.slots[first_operand + element]);
    }
    return access;
}

/// Calls `handler` once for each space that `lanes` touch.
void notify_of_access(Warp& warp, const Instruction& instruction, const LaneAddresses& resolved, Mask lanes,
                      void (Observer::*handler)(const Access&)) {
    while (!warp.grid->observers.empty() && lanes != 0) {
        const MemorySpace space = space_of(resolved.addresses[first_lane(lanes)]);
        Mask same = 0;
        for (const int lane : LanesOf(lanes))
            same |= space_of(resolved.addresses[lane]) == space ? lane_bit(lane) : 0;
        lanes &= ~same;
        Access access = describe_access(warp, instruction, resolved, same);
        if (handler == &Observer::access_faulted) access.bytes = nullptr;
        if (space == MemorySpace::parameter) continue;
        for (Observer* observer : warp.grid->observers) (observer->*handler)(access);
    }
}

void fault_on_access(Warp& warp, const Instruction& instruction, const LaneAddresses& resolved, Mask lanes,
                     Fault fault) {
    const auto options = options_of<AccessOptions>(instruction);
    KernelFact fact;
    fact.kind = fault == Fault::misaligned_address ? KernelFact::Kind::misaligned_address
                                                   : KernelFact::Kind::illegal_address;
    fact.write = options.kind != AccessKind::read;
    fact.size = options.size;
    fact.address = fact.lowest = fact.highest = resolved.addresses[first_lane(lanes)];
    for (const int lane : LanesOf(lanes)) {
        fact.lowest = std::min(fact.lowest, resolved.addresses[lane]);
        fact.highest = std::max(fact.highest, resolved.addresses[lane]);
    }
    if (Provenance* provenance = warp.grid->provenance) {
        const Tag tag = lane_value<Tag>(warp.at(tags_of(instruction.slots[address_slot])), first_lane(lanes));
        fact.origin = provenance->pointer(tag).origin;
        fact.target = provenance->pointer(tag).target;
        if (fact.target.space == KernelSpace::nowhere) fact.target = provenance->target_at(fact.address);
    }
    notify_of_access(warp, instruction, resolved, lanes, &Observer::access_faulted);
    raise_fault(warp, instruction, lanes, fault, std::move(fact));
}

/// False if the access cannot be made speculatively.
bool record_in_journal(Journal& journal, AccessOptions options, LaneAddresses& resolved,
                       const MemoryRange& range, Mask lanes) {
    if (options.kind == AccessKind::read) {
        if (!range.may_change) return true;
        if (resolved.consecutive || resolved.uniform) {
            const std::size_t step = resolved.uniform ? 0 : options.size;
            std::uint8_t* const first = journal.note_read(
                resolved.bytes[0], resolved.uniform ? options.size : options.size * warp_size);
            if (first == resolved.bytes[0]) return true;
            for (int lane = 0; lane < warp_size; ++lane) resolved.bytes[lane] = first + lane * step;
        } else {
            for (const int lane : LanesOf(lanes))
                resolved.bytes[lane] = journal.note_read(resolved.bytes[lane], options.size);
        }
        return true;
    }
    if (!range.stored || (options.kind == AccessKind::atomic && !options.result_unused)) return false;
    resolved.journaled |= lanes;
    if (resolved.consecutive && options.kind == AccessKind::write) {
        // A consecutive store uses only the first lane's pointer.
        resolved.bytes[0] = journal.note_write(resolved.bytes[0], written_byte(range, resolved.addresses[0]),
                                               options.size * warp_size);
        return true;
    }
    for (const int lane : LanesOf(lanes)) {
        std::uint8_t*& bytes = resolved.bytes[lane];
        std::uint8_t* written = written_byte(range, resolved.addresses[lane]);
        bytes = options.kind == AccessKind::write
                    ? journal.note_write(bytes, written, options.size)
                    : journal.note_update(bytes, written, options.size, atomic_update(options.update));
    }
    return true;
}

void mark_written(const MemoryRange& range, const LaneAddresses& resolved, Mask lanes, std::uint32_t size) {
    if (range.written == nullptr) return;
    if (resolved.consecutive) {
        std::memset(written_byte(range, resolved.addresses[0]), 1, size * warp_size);
        return;
    }
    for (const int lane : LanesOf(lanes)) {
        std::uint8_t* written = written_byte(range, resolved.addresses[lane]);
        if (size == 4) {  // A constant size becomes one store, not a call.
            std::memset(written, 1, 4);
        } else {
            std::memset(written, 1, size);
        }
    }
}

/// The bookkeeping for lanes in one range of global memory. False if the warp was halted.
bool record_global_access(Warp& warp, AccessOptions options, LaneAddresses& resolved,
                          const MemoryRange& range, Mask lanes) {
    if (Journal* journal = warp.worker->journal) {
        return record_in_journal(*journal, options, resolved, range, lanes) || !abandon_if_speculative(warp);
    }
    if (resolved.addresses[1] - resolved.addresses[0] > options.size) ++warp.grid->result.scattered_accesses;
    if (options.kind == AccessKind::read) return true;
    mark_written(range, resolved, lanes, options.size);
    if (!range.stored) {
        Address& end = warp.grid->stored_ranges[range.begin];
        end = std::max(end, range.begin + range.size);
        warp.worker->ranges.clear();
    }
    return true;
}

/// What every access does once its addresses are known to be good. False if it is not to happen now.
bool admit_access(Warp& warp, AccessOptions options, const LaneAddresses& resolved) {
    if (holds_store_back(warp, options.kind, resolved)) return false;
    if (warp.worker->journal != nullptr && !warp.worker->journal->reserve())
        return !abandon_if_speculative(warp);
    if (options.kind == AccessKind::write && space_of(resolved.addresses[0]) != MemorySpace::local) {
        warp.block->idle_spins = 0;
    }
    if (options.kind == AccessKind::read && options.is_volatile) note_poll(warp, 1);
    return true;
}

bool may_access(MemorySpace space, AccessKind kind) {
    return kind == AccessKind::read || space != MemorySpace::parameter;
}

}  // namespace

MemoryRange range_at(Warp& warp, Address address, std::uint32_t size) {
    switch (space_of(address)) {
        case MemorySpace::global: return global_range(warp, address, size);
        case MemorySpace::shared: return warp.block->shared_memory;
        case MemorySpace::local: return local_memory(warp, address);
        case MemorySpace::parameter: break;
    }
    return {parameter_window, warp.grid->parameters.size(), warp.grid->parameters.data()};
}

bool resolve_in_range(Warp& warp, const Instruction& instruction, LaneAddresses& resolved,
                      const MemoryRange& range) {
    const auto options = options_of<AccessOptions>(instruction);
    const MemorySpace space = space_of(range.begin);
    if (!may_access(space, options.kind)) return resolve_each_lane(warp, instruction, resolved);
    if (!admit_access(warp, options, resolved)) return false;
    if (space == MemorySpace::local) {
        resolved.consecutive = false;
        TUTOR_INDEPENDENT_LANES
        for (int lane = 0; lane < warp_size; ++lane) {
            resolved.bytes[lane] = range.bytes + local_index(resolved.addresses[lane] - local_window, lane);
        }
    }
    if (!warp.grid->observers.empty() && space != MemorySpace::parameter) {
        Access access = describe_access(warp, instruction, resolved, warp.active);
        access.may_change = range.may_change;
        for (Observer* observer : warp.grid->observers) observer->accessed(access);
    }
    return space != MemorySpace::global || record_global_access(warp, options, resolved, range, warp.active);
}

bool resolve_each_lane(Warp& warp, const Instruction& instruction, LaneAddresses& resolved) {
    alignas(16) static constexpr std::array<std::uint8_t, 16> zeros{};
    const auto options = options_of<AccessOptions>(instruction);
    resolved.consecutive = false;
    // First, since local memory moves when it grows.
    for (const Address address : resolved.addresses) range_at(warp, address, options.size);

    Lanes<MemoryRange> ranges;
    Mask misaligned = 0;
    Mask unmapped = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
        const Address address = resolved.addresses[lane];
        ranges[lane] = range_at(warp, address, options.size);
        const bool mapped =
            holds(ranges[lane], address, options.size) && may_access(space_of(address), options.kind);
        resolved.bytes[lane] =
            mapped ? host_byte(ranges[lane], address, lane) : const_cast<std::uint8_t*>(zeros.data());
        if (address % options.size != 0) misaligned |= lane_bit(lane) & warp.active;
        if (!mapped) unmapped |= lane_bit(lane) & warp.active;
    }
    if (misaligned != 0 || (unmapped != 0 && !options.never_faults)) {
        fault_on_access(warp, instruction, resolved, misaligned != 0 ? misaligned : unmapped,
                        misaligned != 0 ? Fault::misaligned_address : Fault::illegal_address);
        return false;
    }
    if (!admit_access(warp, options, resolved)) return false;
    notify_of_access(warp, instruction, resolved, warp.active, &Observer::accessed);
    for (const int lane : LanesOf(warp.active & ~unmapped)) {
        if (space_of(resolved.addresses[lane]) != MemorySpace::global) continue;
        if (!record_global_access(warp, options, resolved, ranges[lane], lane_bit(lane))) return false;
    }
    return true;
}

std::optional<std::uint8_t> peek_byte(Warp& warp, int lane, Address address) {
    const MemoryRange range = range_at(warp, address, 1);
    if (!holds(range, address, 1)) return std::nullopt;
    if (range.may_change && abandon_if_speculative(warp)) return std::nullopt;
    return *host_byte(range, address, lane);
}

void Access::copy_stored(int lane, std::uint8_t* out) const {
    const std::size_t cell = std::max<std::size_t>(element_size, 4);
    for (std::uint32_t element = 0; element * element_size < size; ++element) {
        std::memcpy(out + element * element_size, stored_registers[element] + lane * cell, element_size);
    }
}

}  // namespace tutor::simulator
