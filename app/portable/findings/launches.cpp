// Launches whose shape is impossible or does not fit their data, or whose arguments are out of order.
#include <algorithm>

#include "findings/families.h"

namespace tutor::findings {
namespace {

constexpr std::uint64_t most_threads = 1024;
constexpr std::uint32_t deepest_block = 64;
constexpr std::uint32_t tallest_grid = 65535;
constexpr std::uint64_t most_shared_bytes = 48 << 10;

/// What is wrong with the shape, and the fix.
std::optional<std::pair<std::string, std::string>> shape_problem(const Launch& launch) {
    const std::string round_up = "Round the division up: (n + threads - 1) / threads blocks.";
    if (launch.grid.count() == 0) return {{"asks for 0 blocks", round_up}};
    if (launch.block.count() == 0)
        return {{"asks for 0 threads in a block", "Give each block at least one thread."}};
    if (launch.block.count() > most_threads) {
        return {{fmt::format("asks for {} threads in one block, and the limit is {}", launch.block.count(),
                             most_threads),
                 "Use several blocks of at most 1024 threads. The order is <<<blocks, threads>>>."}};
    }
    if (launch.block.z > deepest_block)
        return {{fmt::format("asks for a block {} deep, and the limit is {}", launch.block.z, deepest_block),
                 "Put the longest side in x."}};
    if (std::max(launch.grid.y, launch.grid.z) > tallest_grid) {
        return {{fmt::format("asks for more than {} blocks in y or z", tallest_grid),
                 "Put the longest side in x."}};
    }
    if (launch.shared_bytes > most_shared_bytes) {
        return {{fmt::format("asks for {} bytes of shared memory a block, and the limit is {}",
                             launch.shared_bytes, most_shared_bytes),
                 "Use smaller blocks, or keep the data in global memory."}};
    }
    return std::nullopt;
}

Cause pitch_ignored(const History& history, StepIndex step, const Footprint& footprint) {
    const RegionId id = *footprint.target.region;
    const Region& region = history.region(id);
    if (region.pitch <= region.row_bytes || footprint.bytes != footprint.end - footprint.begin)
        return std::nullopt;
    if (footprint.end <= region.row_bytes || footprint.end > region.size / region.pitch * region.row_bytes ||
        footprint.begin >= region.row_bytes)
        return std::nullopt;
    return at_line(
        footprint.where, step, Kind::pitch_ignored,
        fmt::format("The rows of {} lie {} bytes apart, but {} steps from row to row by their width, {}.",
                    region_name(history, id), region.pitch, history.step(step).launch->kernel,
                    region.row_bytes),
        "Pass the pitch, and find a row at (char*)base + row * pitch.", {{id, 0, footprint.end}});
}

/// How much of a buffer one launch read or wrote, in elements.
struct Coverage {
    RegionId id;
    std::uint64_t element_bytes;
    std::uint64_t elements;
    std::uint64_t done;
};

std::uint64_t thread_count(const Launch& launch) {
    return launch.grid.count() * launch.block.count();
}

bool is_flat(const Launch& launch) {
    return launch.grid.count() == launch.grid.x && launch.block.count() == launch.block.x;
}

/// The most elements that the launch read from any one buffer.
std::uint64_t most_elements_read(const History& history, const Launch& launch) {
    std::uint64_t most = 0;
    for (const Footprint& footprint : launch.report->footprints) {
        if (footprint.write || !footprint.target.region) continue;
        most = std::max(most, footprint.bytes / history.element_bytes(*footprint.target.region));
    }
    return most;
}

/// Whether the run shows that the launch was meant for the whole buffer.
bool is_meant_for_all(const History& history, StepIndex step, const Coverage& covered) {
    const Launch& launch = *history.step(step).launch;
    // A difference or a stencil has a few results fewer than it has inputs.
    constexpr std::uint64_t widest_border = 2;
    if (covered.elements - covered.done <= widest_border &&
        most_elements_read(history, launch) == covered.elements)
        return false;
    const auto counts = history.counts_given_to(step);
    if (std::ranges::find(counts, covered.elements) != counts.end()) return true;
    const bool copied_back = is_copied_back_whole(history, covered.id, step);
    if (!history.is_given_count(step, covered.elements))
        return copied_back && !history.is_given_count(step, covered.done) && thread_count(launch) > 1;
    // Given only a side's length, it may be meant for one row of a matrix that already holds values.
    const Span rest{covered.id, static_cast<std::int64_t>(covered.done * covered.element_bytes)};
    return std::ranges::find(counts, covered.done) == counts.end() || !history.last_write(rest, step);
}

/// Each thread handles one element, there are too few threads, and no other kernel handles the rest.
Cause too_few_threads(const History& history, StepIndex step, const Footprint& footprint,
                      const Coverage& covered) {
    const Launch& launch = *history.step(step).launch;
    const auto threads = thread_count(launch);
    const auto done_bytes = covered.done * covered.element_bytes;
    if (is_flat(launch) ? covered.done != threads || footprint.end > done_bytes
                        : covered.done > threads || threads >= covered.elements)
        return std::nullopt;
    const auto left_out = covered.elements - covered.done;
    const bool is_rounded_down =
        launch.grid.x > 1 && left_out < launch.block.x && history.is_given_count(step, covered.elements);
    if (!footprint.write && !is_rounded_down) return std::nullopt;
    const auto covers_more = [&](const Use& use) {
        return use.footprint != nullptr &&
               (!is_rounded_down || use.step == step || (use.step > step && use.write == footprint.write)) &&
               (use.footprint->bytes > done_bytes ||
                use.footprint->end > std::max(footprint.end, done_bytes));
    };
    if (std::ranges::any_of(history.uses(covered.id), covers_more) ||
        !is_meant_for_all(history, step, covered))
        return std::nullopt;
    const auto last = static_cast<std::int64_t>(is_flat(launch) ? done_bytes : 0);
    return blame(
        at_step(history, step, Kind::elements_left_out,
                fmt::format("This launch has {}, so {} of the {} elements of {} {} left out.",
                            counted(threads, "thread"), left_out, covered.elements,
                            region_name(history, covered.id), left_out == 1 ? "is" : "are"),
                "Round the number of blocks up, (n + threads - 1) / threads, or use a grid-stride loop.",
                {{covered.id, last, history.region(covered.id).size - last}}),
        suspect_grid(history, step));
}

/// There is a thread for each element, but the index tells apart only the blocks, or only a block's threads.
Cause threads_share_elements(const History& history, StepIndex step, const Footprint& footprint,
                             const Coverage& covered) {
    const Launch& launch = *history.step(step).launch;
    const bool collide = std::ranges::any_of(launch.report->facts, [&](const KernelFact& fact) {
        return fact.kind == KernelFact::Kind::race && fact.target.region == covered.id;
    });
    const bool ignores_block = covered.done == launch.block.x && launch.grid.x > 1;
    const bool ignores_thread = covered.done == launch.grid.x && launch.block.x > 1;
    const auto threads = thread_count(launch);
    if (!footprint.write || !collide || (!ignores_block && !ignores_thread) || threads < covered.elements ||
        threads - covered.elements >= launch.block.x || most_elements_read(history, launch) > covered.done ||
        !(is_copied_back_whole(history, covered.id, step) || history.is_given_count(step, covered.elements)))
        return std::nullopt;
    return blame(
        at_line(footprint.where, step, Kind::elements_left_out,
                fmt::format("All {} threads write to the same {} of {}, so the other {} are left out.",
                            threads, counted(covered.done, "element"), region_name(history, covered.id),
                            covered.elements - covered.done),
                "Give each thread its own index: blockIdx.x * blockDim.x + threadIdx.x.",
                {whole(history, covered.id)}),
        suspect_index(history, step, footprint.where, Symptom::overlap));
}

Cause elements_left_out(const History& history, StepIndex step, const Footprint& footprint) {
    const RegionId id = *footprint.target.region;
    const auto element = history.element_bytes(id);
    // A kernel may touch only some members of each struct.
    const bool by_members =
        history.element_type(id).kind == TypeKind::record && is_flat(*history.step(step).launch);
    const Coverage covered{id, element, history.region(id).size / element,
                           by_members ? (footprint.end + element - 1) / element : footprint.bytes / element};
    if (footprint.begin >= element || covered.done >= covered.elements || history.region(id).pitch != 0)
        return std::nullopt;
    auto cause = too_few_threads(history, step, footprint, covered);
    return cause ? cause : threads_share_elements(history, step, footprint, covered);
}

Cause impossible_launch(const History& history, StepIndex step) {
    const auto& launch = history.step(step).launch;
    const auto problem = launch ? shape_problem(*launch) : std::nullopt;
    if (!problem) return std::nullopt;
    return blame(at_step(history, step, Kind::impossible_launch,
                         fmt::format("This launch {}, so {} never ran.", problem->first, launch->kernel),
                         problem->second),
                 launch->grid.count() == 0 ? suspect_grid(history, step) : std::nullopt);
}

Cause arguments_swapped(const History& history, StepIndex step) {
    const auto suspect = suspect_crossed_types(history, step);
    if (!suspect) return std::nullopt;
    return blame(at_step(history, step, Kind::arguments_swapped,
                         fmt::format("Two arguments of {} seem to have changed places.",
                                     history.step(step).launch->kernel),
                         "", history.targets_given_to(step)),
                 suspect);
}

Cause wrong_coverage(const History& history, StepIndex step) {
    for (const Footprint& footprint : history.step(step).launch->report->footprints) {
        if (!footprint.target.region) continue;
        if (auto cause = pitch_ignored(history, step, footprint)) return cause;
        if (auto cause = history.is_complete() ? elements_left_out(history, step, footprint) : std::nullopt) {
            Cause in_shape =
                is_flat(*history.step(step).launch) ? std::nullopt : part_left_out(history, step);
            return in_shape ? in_shape : cause;
        }
    }
    return part_left_out(history, step);
}

}  // namespace

bool is_copied_back_whole(const History& history, RegionId id, StepIndex launch) {
    return std::ranges::any_of(history.uses(id), [&](const Use& use) {
        return use.footprint == nullptr && !use.write && use.step > launch &&
               use.span.size == history.region(id).size;
    });
}

const Family launch_checks{.failed_call = {impossible_launch},
                           .checked_launch = {arguments_swapped, wrong_coverage}};

}  // namespace tutor::findings
