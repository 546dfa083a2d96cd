#include "views/picture/comparison.h"

#include <algorithm>

#include "views/picture/pending_copies.h"
#include "views/picture/step_memory.h"
#include "views/picture/wording.h"

namespace tutor::picture {
namespace {

std::string compared_text(const Trace& trace, const Contents& contents, const Cell& cell) {
    if (contents.life == Life::not_yet) return "–";
    return trace.types[cell.type].kind == TypeKind::pointer ? short_cell_text(trace.types, contents, cell)
                                                            : cell_text(trace.types, contents, cell);
}

Comparison compare(const Trace& trace, RegionId id, const Contents& before, const Contents& after) {
    const Region& region = trace.regions[id];
    Comparison comparison{.cut_short = region.size > preview_bytes};
    for (const Cell& cell : shown_cells(trace.types, region)) {
        comparison.cells.push_back(
            {index_text(cell.path), compared_text(trace, before, cell), compared_text(trace, after, cell),
             has_changed(trace.types, before, after, cell), is_text(trace.types, cell.type)});
    }
    return comparison;
}

/// As in the picture, an asynchronous copy's values arrive at the step that first waits for it.
void mark_arrivals(const Trace& trace, RegionId id, StepIndex step, Comparison& comparison) {
    for (const AsynchronousCopy& copy : asynchronous_copies_at(trace, step)) {
        if (copy.pending || copy.target.region != id) continue;
        const std::vector<Cell> cells = shown_cells(trace.types, trace.regions[id]);
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (!touches({&copy.target, 1}, id, static_cast<std::int64_t>(cells[at].offset), 1)) continue;
            comparison.cells[at].before = "…";
            comparison.cells[at].changed = true;
        }
    }
}

std::optional<RegionId> largest_buffer(const Trace& trace, const Step& step) {
    std::optional<RegionId> best;
    const auto consider = [&](RegionId id) {
        const Region& region = trace.regions[id];
        const bool lone_pointer =
            trace.types[region.type].kind == TypeKind::pointer && !is_block(trace.types, region);
        if (region.space == Space::argument || lone_pointer) return;
        if (!best || region.size > trace.regions[*best].size) best = id;
    };
    if (step.transfer && step.transfer->to) consider(step.transfer->to->region);
    for (const Change& change : step.effect.changes) {
        if (change.state == ByteState::known) consider(change.region);
    }
    return best;
}

/// A lone value or struct, such as a cudaDeviceProp, is of interest only at the call that fills it.
bool is_worth_keeping_in_view(const Trace& trace, const Region& region) {
    const bool is_array = is_block(trace.types, region) || trace.types[region.type].kind == TypeKind::array;
    return is_array && cells_of(trace.types, region, 2).size() > 1;
}

}  // namespace

Comparison compare_step(const Trace& trace, RegionId id, const Position& position) {
    const StepMemory memory = step_memory(trace, position);
    const bool by_call =
        memory.step && std::ranges::count(memory.step->effect.changes, id, &Change::region) > 0;
    const Contents before = by_call ? memory_before(trace, position.step)[id] : memory.earlier[id];
    Contents after = memory.before_fault ? memory_after(trace, position.step)[id] : memory.now[id];
    if (memory.step && after.life == Life::ended) after.life = Life::not_yet;  // It has no values either way.
    Comparison comparison = compare(trace, id, before, after);
    mark_arrivals(trace, id, position.step, comparison);
    return comparison;
}

Comparison compare_run(const Trace& trace, RegionId id) {
    MemoryState memory(trace.regions.size());
    Contents first;
    const auto advance = [&](const Delta& delta) {
        apply(trace, delta, memory);
        if (std::ranges::find(first.states, ByteState::known) == first.states.end()) first = memory[id];
    };
    for (const Step& step : trace.steps) {
        advance(step.lead_up);
        advance(step.effect);
    }
    advance(trace.ending.lead_up);
    return compare(trace, id, first, memory[id]);
}

std::optional<RegionId> region_to_compare(const Trace& trace, const Position& position) {
    const auto count = static_cast<StepIndex>(trace.steps.size());
    for (StepIndex at = std::min(position.step, count - 1); at >= 0; --at) {
        const auto id = largest_buffer(trace, trace.steps[at]);
        if (id && (at == position.step || is_worth_keeping_in_view(trace, trace.regions[*id]))) return id;
        // A pointer counts only while it is itself being copied.
        const auto& copy = trace.steps[at].transfer;
        if (at == position.step && copy && copy->to) return copy->to->region;
    }
    const MemoryState memory = step_memory(trace, position).now;
    std::optional<RegionId> largest;
    for (const Step& step : trace.steps) {
        if (!step.transfer || !step.transfer->from) continue;
        const RegionId id = step.transfer->from->region;
        if (memory[id].life == Life::not_yet) continue;
        if (!largest || trace.regions[id].size > trace.regions[*largest].size) largest = id;
    }
    return largest;
}

}  // namespace tutor::picture
