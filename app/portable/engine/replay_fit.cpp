#include "engine/replay_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "trace/cells.h"
#include "trace/json.h"
#include "trace/replay.h"
#include "trace/validate_block_log.h"
#include "trace/write_query.h"

namespace tutor::engine {
namespace {

using RegionPairs = std::vector<std::optional<RegionId>>;

/// A trace leaves out the calls of a long loop, but keeps the calls before them.
StepIndex steps_up_to(const Trace& trace, std::uint64_t launch) {
    StepIndex count = 0;
    for (StepIndex index = 0; index < std::ssize(trace.steps); ++index) {
        const std::optional<Launch>& made = trace.steps[index].launch;
        if (made && made->report && made->report->launch_number <= launch) count = index + 1;
    }
    return count;
}

std::string other_call(const Trace& trace, const Trace& replay, StepIndex steps) {
    for (StepIndex index = 0; index < steps; ++index) {
        const Step& step = trace.steps[index];
        const Step* again = index < std::ssize(replay.steps) ? &replay.steps[index] : nullptr;
        if (again == nullptr || again->call != step.call || again->where != step.where)
            return fmt::format("it did not come to the {} on line {}", step.call, step.where.line);
        if (step.launch && again->launch &&
            (step.launch->grid != again->launch->grid || step.launch->block != again->launch->block))
            return fmt::format("the launch on line {} had another shape", step.where.line);
    }
    return "";
}

/// Addresses and handles differ from run to run, so only numbers count.
std::optional<Cell> first_other_cell(const Trace& trace, RegionId id, const Contents& first,
                                     const Contents& again, std::uint64_t begin, std::uint64_t end) {
    if (first.bytes == again.bytes || first.bytes.size() != again.bytes.size()) return std::nullopt;
    for (const Cell& cell : cells_of(trace.types, trace.regions[id])) {
        const TypeKind kind = trace.types[cell.type].kind;
        if (kind == TypeKind::pointer || kind == TypeKind::opaque) continue;
        if (cell.offset < begin || cell.offset >= end) continue;
        const auto before = bits_of(trace.types, first, cell);
        const auto now = bits_of(trace.types, again, cell);
        if (before && now && before != now) return cell;
    }
    return std::nullopt;
}

/// Compares a launch's arguments, and what the trace holds of the memory that the launch read.
std::string other_input(const Trace& trace, const Trace& replay, StepIndex index) {
    const std::optional<Launch>& launch = trace.steps[index].launch;
    if (!launch || !launch->report) return "";
    const RegionPairs pairs = regions_in_trace(trace, replay);
    const auto compare = [&](RegionId id, const MemoryState& first, const MemoryState& again,
                             std::uint64_t begin, std::uint64_t end) -> std::string {
        const auto twin = std::ranges::find(pairs, id);
        if (twin == pairs.end()) return "";
        const Contents& now = again[twin - pairs.begin()];
        const std::optional<Cell> cell = first_other_cell(trace, id, first[id], now, begin, end);
        if (!cell) return "";
        return fmt::format("the launch on line {} got {} for {}{}, not {}", trace.steps[index].where.line,
                           cell_text(trace.types, now, *cell), trace.regions[id].name, cell->path,
                           cell_text(trace.types, first[id], *cell));
    };
    MemoryState first = memory_before(trace, index);
    MemoryState again = memory_before(replay, index);
    for (const Footprint& read : launch->report->footprints) {
        if (read.write || !read.target.region) continue;
        std::string other = compare(*read.target.region, first, again, read.begin, read.end);
        if (!other.empty()) return other;
    }
    apply(trace, trace.steps[index].effect, first);
    apply(replay, replay.steps[index].effect, again);
    for (const RegionId id : launch->arguments) {
        if (std::string other = compare(id, first, again, 0, preview_bytes); !other.empty()) return other;
    }
    return "";
}

void name_arrays(BlockLog& log, const Trace& trace, const Trace& replay, std::uint64_t launch) {
    const RegionPairs pairs = regions_in_trace(trace, replay);
    // The replay stops inside the launch, so the launch may be a step of it without a report.
    const std::optional<StepIndex> step = step_of_launch(trace, launch);
    const MemoryState memory = memory_before(replay, step.value_or(std::ssize(replay.steps)));
    for (KernelArray& array : log.arrays) {
        Target& target = array.target;
        target.region.reset();
        if (target.space != KernelSpace::global && target.space != KernelSpace::constant) continue;
        const std::optional<Span> span = resolve_pointer(replay, memory, target.base);
        if (!span || span->offset != 0) continue;
        target.region = pairs[span->region];
        if (target.region && !trace.regions[*target.region].name.empty())
            target.name = trace.regions[*target.region].name;
    }
}

}  // namespace

Job job_of(const Trace& trace) {
    Job job{
        .build = {trace.program.sources, trace.inputs.defines, trace.program.optimized, trace.inputs.build},
        .arguments = trace.arguments,
        .input = trace.inputs.input,
        .start_time = trace.inputs.start_time,
        .device = trace.inputs.device};
    for (SourceFile& source : job.build.sources) source.debug_path.clear();
    return job;
}

std::optional<StepIndex> step_of_launch(const Trace& trace, std::uint64_t launch) {
    const auto found = std::ranges::find_if(trace.steps, [&](const Step& step) {
        return step.launch && step.launch->report && step.launch->report->launch_number == launch;
    });
    if (found == trace.steps.end()) return std::nullopt;
    return static_cast<StepIndex>(found - trace.steps.begin());
}

RegionPairs regions_in_trace(const Trace& trace, const Trace& replay) {
    // A block may get its name later than the replay goes, and a GPU chooses its own pitch.
    const auto key_of = [](const Region& region) {
        const bool is_named = region.space == Space::device_symbol || region.space == Space::constant_symbol;
        return std::tuple(region.space, region.origin, is_named ? region.name : "",
                          region.pitch != 0 ? 0 : region.size);
    };
    std::multimap<decltype(key_of({})), RegionId> unpaired;
    for (RegionId id = 0; id < std::ssize(trace.regions); ++id) {
        if (kernel_can_reach(trace.regions[id].space)) unpaired.emplace(key_of(trace.regions[id]), id);
    }
    RegionPairs pairs;
    for (const Region& region : replay.regions) {
        const auto [first, last] = unpaired.equal_range(key_of(region));
        pairs.push_back(first != last ? std::optional(unpaired.extract(first).mapped()) : std::nullopt);
    }
    return pairs;
}

std::string departure(const Trace& trace, const Trace& replay, const ReplayQuestion& question) {
    const std::uint64_t launch = question.launch;
    const StepIndex steps =
        question.host_writes ? std::min<StepIndex>(question.host_writes->last_step, std::ssize(trace.steps))
                             : steps_up_to(trace, launch);
    std::string other = other_call(trace, replay, steps);
    // What a GPU's kernels computed may differ from the simulator's in its last bits. What the host gave the
    // first of them may not.
    const std::optional<StepIndex> step =
        step_of_launch(trace, trace.ran_on.kind == Runtime::gpu ? 0 : launch);
    if (other.empty() && step && *step < steps) other = other_input(trace, replay, *step);
    if (other.empty()) return "";
    return fmt::format(
        "The program did something else when it ran again: {}. To look inside a kernel, its input must be "
        "the same in every run, so give random numbers a fixed seed or one from time().",
        other);
}

std::string departure(const Trace& trace, const Trace& replay, const std::vector<MemoryQuery>& queries,
                      const std::vector<StoredBytes>& answers) {
    const StepIndex steps = std::min<StepIndex>(std::ranges::max(queries, {}, &MemoryQuery::step).step + 1,
                                                std::ssize(trace.steps));
    const auto first_launch = static_cast<StepIndex>(
        std::ranges::find(trace.steps, Action::launch, &Step::action) - trace.steps.begin());
    std::string other = other_call(trace, replay, steps);
    if (other.empty() && first_launch < steps && first_launch < std::ssize(replay.steps))
        other = other_input(trace, replay, first_launch);
    for (std::size_t index = 0; other.empty() && index < std::min(queries.size(), answers.size()); ++index) {
        const MemoryQuery& query = queries[index];
        // What a GPU's kernels computed may differ from the simulator's.
        if (query.every != 1 || (trace.ran_on.kind == Runtime::gpu && query.step >= first_launch)) continue;
        const Contents first =
            (query.after ? memory_after(trace, query.step) : memory_before(trace, query.step))[query.region];
        const StoredBytes& again = answers[index];
        for (std::size_t at = 0; at < std::min<std::uint64_t>({first.bytes.size(), again.bytes.size(),
                                                               query.columns * query.cell_bytes});
             ++at) {
            if (first.states[at] == ByteState::known && again.is_written(at) &&
                first.bytes[at] != again.bytes[at])
                other = trace.regions[query.region].name + " held other values";
        }
    }
    return other.empty()
               ? ""
               : fmt::format("When the program ran again, {}. Its input must be the same in every run.",
                             other);
}

void name_regions(std::vector<MemoryQuery>& queries, const Trace& trace) {
    for (MemoryQuery& query : queries) {
        query.declared = trace.regions.at(query.region);
        query.nth =
            std::count_if(trace.regions.begin(), trace.regions.begin() + query.region,
                          [&](const Region& other) { return is_same_declaration(other, query.declared); });
    }
}

void fit_to_trace(ReplayAnswer& answer, const Trace& trace, const Trace& replay, std::uint64_t launch) {
    for (const HostWrite& write : answer.host_writes) {
        if (static_cast<std::size_t>(write.where.file) >= trace.program.sources.size())
            throw FormatError("a write names a file that the program lacks");
    }
    if (answer.block) {
        validate(*answer.block, trace.program.sources.size());
        name_arrays(*answer.block, trace, replay, launch);
    }
    for (const CountedLaunch& counted : answer.costs) validate(counted.cost, trace);
    for (const Step& step : replay.steps) {
        if (step.launch && step.launch->report && step.launch->report->cost)
            answer.costs.push_back({step.launch->report->launch_number, *step.launch->report->cost});
    }
}

}  // namespace tutor::engine
