// Launches that leave part of their output untouched, or part of their input unread.
#include <fmt/format.h>

#include "findings/axes.h"
#include "findings/families.h"

namespace tutor::findings {
namespace {

using Coordinates = std::array<std::uint64_t, 3>;

/// The elements that a launch touched, where they fill a box in an array of one, two or three dimensions.
struct Box {
    Coordinates sizes;
    Coordinates first;
    Coordinates last;

    std::uint64_t length(std::size_t axis) const { return last[axis] - first[axis] + 1; }
    int dimensions() const { return sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1; }
    /// As a stencil leaves, or the halo around a simulation's grid.
    bool has_border() const {
        return std::ranges::any_of(std::array{0, 1, 2},
                                   [&](int axis) { return first[axis] > 0 && last[axis] + 1 < sizes[axis]; });
    }
};

std::string missed_text(const Box& box) {
    constexpr std::array nouns{"column", "row", "layer"};
    std::vector<std::string> parts;
    for (std::size_t axis = 0; axis < nouns.size(); ++axis) {
        const char* const noun = box.dimensions() == 1 ? "element" : nouns[axis];
        for (const auto& [begin, end] :
             {std::pair{std::uint64_t{0}, box.first[axis]}, std::pair{box.last[axis] + 1, box.sizes[axis]}}) {
            if (begin < end)
                parts.push_back(begin + 1 == end ? fmt::format("{} {}", noun, begin)
                                                 : fmt::format("{}s {} to {}", noun, begin, end - 1));
        }
    }
    return fmt::to_string(fmt::join(parts, " and "));
}

/// One launch's use of one buffer, in elements.
class BufferUse {
public:
    BufferUse(const History& history, StepIndex step, const Footprint& footprint)
        : history_(history), step_(step), footprint_(footprint), id_(footprint.target.region.value_or(0)) {}

    std::uint64_t elements() const { return history_.region(id_).size / element_; }
    std::uint64_t done() const { return footprint_.bytes / element_; }
    double share_missed() const { return 1 - static_cast<double>(done()) / static_cast<double>(elements()); }

    Cause left_out() const {
        if (done() == 0 || done() >= elements() || footprint_.runs.empty() ||
            history_.region(id_).pitch != 0 || history_.region(id_).type == 0 ||
            footprint_.runs[0].size % element_ != 0 || std::ranges::count(counts_, done()) > 0)
            return std::nullopt;
        if (auto cause = chunk_left_out()) return cause;
        const bool is_given_a_part = footprint_.origin.kind == PointerOrigin::Kind::argument &&
                                     footprint_.origin.value != footprint_.target.base;
        if (is_given_a_part || others_touch_more()) return std::nullopt;
        const bool is_told = history_.is_given_count(step_, elements());
        if (auto cause = is_told ? stencil_cut_short() : std::nullopt) return cause;
        const std::optional<Box> box = find_box();
        const bool overlaps = threads_overlap();
        if (!overlaps && box && (box->has_border() || is_part_of_padded_array(*box))) return std::nullopt;
        const auto suspect =
            suspect_index(history_, step_, footprint_.where, overlaps ? Symptom::overlap : Symptom::gap);
        if (!is_told && !(suspect && footprint_.write && is_copied_back_whole(history_, id_, step_) &&
                          !history_.is_given_count(step_, done())))
            return std::nullopt;
        const char short_axis = box ? axis_with_too_few_threads(*box) : '\0';
        const bool is_wrong = overlaps
                                  ? is_overlap_wrong(suspect.has_value())
                                  : (suspect && !reads_neighbours(history_, footprint_.where)) ||
                                        (footprint_.write && !footprint_.only_atomic &&
                                         is_gap_in_output_wrong(box, suspect.has_value() || short_axis != 0));
        if (!is_wrong) return std::nullopt;
        return describe(box, overlaps, suspect ? '\0' : short_axis, suspect);
    }

private:
    const Launch& launch() const { return *history_.step(step_).launch; }

    std::vector<BufferUse> others(bool write) const {
        std::vector<BufferUse> found;
        for (const Footprint& each : launch().report->footprints) {
            if (each.write != write || !each.target.region || each.target.space != KernelSpace::global)
                continue;
            if (const BufferUse use(history_, step_, each); use.elements() > 1) found.push_back(use);
        }
        return found;
    }

    /// The launch is given a part of the buffer and that part's length, and no kernel gets to the part's end.
    Cause chunk_left_out() const {
        const std::uint64_t start = footprint_.origin.value - footprint_.target.base;
        if (!footprint_.write || counts_.size() != 1 ||
            footprint_.origin.kind != PointerOrigin::Kind::argument || footprint_.begin != start ||
            footprint_.bytes != footprint_.end - start || counts_[0] <= done() || counts_[0] >= elements() ||
            counts_[0] > elements() - start / element_)
            return std::nullopt;
        const Span gap{id_, static_cast<std::int64_t>(footprint_.end), (counts_[0] - done()) * element_};
        if (std::ranges::any_of(history_.uses(id_), [&](const Use& use) {
                return use.footprint != nullptr && use.write && overlap(use.span, gap);
            }))
            return std::nullopt;
        auto suspect = threads_along(launch(), 'x') == done()
                           ? suspect_grid(history_, step_)
                           : suspect_index(history_, step_, footprint_.where, Symptom::gap);
        if (!suspect || !suspect->edit || reads_neighbours(history_, footprint_.where)) return std::nullopt;
        return blame(
            at_step(history_, step_, Kind::elements_left_out,
                    fmt::format("{} is given {} elements of {}, and never writes the last {}, from {} on.",
                                launch().kernel, counts_[0], region_name(history_, id_), counts_[0] - done(),
                                cell_name(history_, gap)),
                    "", {gap}),
            suspect);
    }

    /// A stencil leaves like borders at both ends. This one stops sooner, where a rounded-down grid ends.
    Cause stencil_cut_short() const {
        const std::uint64_t threads = threads_along(launch(), 'x');
        const std::uint64_t border = footprint_.begin / element_;
        if (!footprint_.write || border == 0 || threads != launch().grid.count() * launch().block.count() ||
            footprint_.end != threads * element_ || border + done() != threads ||
            threads + border >= elements() || elements() - threads >= launch().block.x)
            return std::nullopt;
        const auto suspect = suspect_grid(history_, step_);
        if (!suspect || !suspect->edit) return std::nullopt;
        const Span gap{id_, static_cast<std::int64_t>(footprint_.end), (elements() - threads) * element_};
        return blame(
            at_step(history_, step_, Kind::elements_left_out,
                    fmt::format("This launch has {} for {} elements, so {} writes nothing from {} on.",
                                counted(threads, "thread"), elements(), launch().kernel,
                                cell_name(history_, gap)),
                    "", {gap}),
            suspect);
    }

    bool others_touch_more() const {
        return std::ranges::any_of(history_.uses(id_), [&](const Use& use) {
            const Footprint* const other = use.footprint;
            // An earlier kernel may have only cleared it, and so may a later one.
            const bool is_own_kernel =
                other != nullptr && history_.step(use.step).launch->kernel == launch().kernel;
            const bool fills_rest =
                other != nullptr && other->write && footprint_.write && other->bytes < other->target.size;
            const bool reads_rest =
                other != nullptr && !other->write && !footprint_.write && use.step > step_;
            return ((is_own_kernel && other->write == footprint_.write) || fills_rest || reads_rest) &&
                   other->runs != footprint_.runs;
        });
    }

    bool threads_overlap() const {
        return footprint_.write && std::ranges::any_of(launch().report->facts, [&](const KernelFact& fact) {
                   return fact.kind == KernelFact::Kind::race && fact.target.region == id_ &&
                          fact.writes_collide;
               });
    }

    std::optional<Box> box_for(std::uint64_t width, std::uint64_t height) const {
        if (width < 2 || height == 0 || elements() % width != 0 || elements() / width % height != 0)
            return std::nullopt;
        const auto at = [&](std::uint64_t index) {
            return Coordinates{index % width, index / width % height, index / width / height};
        };
        const Box box{{width, height, elements() / width / height},
                      at(footprint_.begin / element_),
                      at((footprint_.end - 1) / element_)};
        const std::uint64_t run = footprint_.runs[0].size / element_;
        const bool is_box = std::ranges::equal(box.first, box.last, std::less_equal()) &&
                            box.length(0) * box.length(1) * box.length(2) == done() &&
                            (run == box.length(0) || box.length(0) == width);
        return is_box ? std::optional(box) : std::nullopt;
    }

    /// A row's length is one of the sizes that the kernel is given, or the distance between the runs it
    /// touched.
    std::optional<Box> find_box() const {
        std::vector<std::uint64_t> widths = counts_;
        if (threads_along(launch(), 'y') > 1)
            widths.insert(widths.begin(), footprint_.runs[0].stride / element_);
        if (footprint_.indexing) widths.insert(widths.begin(), footprint_.indexing->row_bytes / element_);
        for (const std::uint64_t width : widths) {
            for (const std::uint64_t height :
                 threads_along(launch(), 'z') > 1 ? counts_ : std::vector<std::uint64_t>()) {
                if (auto box = box_for(width, height)) return box;
            }
            if (auto box = width != 0 ? box_for(width, elements() / width) : std::nullopt) return box;
        }
        return box_for(elements(), 1);
    }

    /// The kernel is given the box's width, its height, and apart from those the length of a row.
    bool is_part_of_padded_array(const Box& box) const {
        std::vector<std::uint64_t> wanted{box.length(0), box.length(1), box.sizes[0]};
        std::vector<std::uint64_t> given = counts_;
        std::ranges::sort(wanted);
        std::ranges::sort(given);
        return box.dimensions() > 1 && std::ranges::includes(given, wanted);
    }

    char axis_with_too_few_threads(const Box& box) const {
        for (std::size_t axis = 0; axis < box.sizes.size(); ++axis) {
            const auto name = static_cast<char>('x' + axis);
            if (box.first[axis] == 0 && box.length(axis) < box.sizes[axis] &&
                box.length(axis) == threads_along(launch(), name) && box.length(axis) > 1)
                return name;
        }
        return 0;
    }

    /// A histogram, or a result for each block, has many threads for few elements on purpose.
    bool is_overlap_wrong(bool has_suspect) const {
        std::uint64_t most_read = 0;
        for (const BufferUse& input : others(false)) most_read = std::max(most_read, input.done());
        return has_suspect || most_read <= done();
    }

    /// A stencil or a difference reads the places that it does not write. A launch that has missed them reads
    /// them no more than it writes them.
    bool is_gap_in_output_wrong(const std::optional<Box>& box, bool has_suspect) const {
        if (!box && !has_suspect) return false;
        const std::vector<BufferUse> inputs = others(false);
        const auto is_missed_too = [&](const BufferUse& input) {
            return input.share_missed() > share_missed() / 2 &&
                   (input.footprint_.begin == 0) == (footprint_.begin == 0);
        };
        if (std::ranges::any_of(inputs, is_missed_too)) return has_suspect || !is_part_given(*box);
        const bool is_filled_before = std::ranges::any_of(
            history_.uses(id_), [&](const Use& use) { return use.write && use.step < step_; });
        const bool is_mostly_missed = share_missed() >= 0.25;
        return has_suspect && (inputs.empty() ? !is_filled_before || is_mostly_missed
                                              : is_mostly_missed && !is_filled_before);
    }

    bool is_part_given(const Box& box) const {
        const bool is_one_line = box.dimensions() > 1 && (box.length(0) == 1 || box.length(1) == 1);
        return is_one_line || history_.is_given_count(step_, done()) ||
               std::ranges::count(counts_, elements() - done()) > 0 ||
               (box.dimensions() == 1 && share_missed() == 0.5);
    }

    std::vector<Span> gaps() const {
        constexpr std::size_t most_marks = 64;
        std::vector<Span> marks;
        std::uint64_t reached = 0;
        const auto skip_to = [&](std::uint64_t offset) {
            if (offset > reached && marks.size() < most_marks)
                marks.push_back({id_, static_cast<std::int64_t>(reached), offset - reached});
        };
        for (const ByteRuns& runs : footprint_.runs) {
            for (std::uint64_t index = 0; index < std::min<std::uint64_t>(runs.count, most_marks + 1);
                 ++index) {
                skip_to(runs.begin + index * runs.stride);
                reached = runs.begin + index * runs.stride + runs.size;
            }
        }
        if (reached == footprint_.end) skip_to(history_.region(id_).size);
        return marks;
    }

    Finding describe(const std::optional<Box>& box, bool overlaps, char short_axis,
                     const std::optional<Suspect>& suspect) const {
        const std::vector<Span> marks = gaps();
        const std::string missed =
            box ? missed_text(*box)
                : fmt::format("the first is {}", marks.empty() ? "" : cell_name(history_, marks[0]));
        const std::string what = fmt::format("{} never {} {} of the {} elements of {}: {}.", launch().kernel,
                                             footprint_.write ? "writes" : "reads", elements() - done(),
                                             elements(), region_name(history_, id_), missed);
        if (short_axis != 0) {
            return blame(
                at_step(history_, step_, Kind::elements_left_out,
                        fmt::format("The launch has only {} along {}, so {}",
                                    counted(threads_along(launch(), short_axis), "thread"), short_axis, what),
                        "Give each axis enough blocks for its own side, rounded up: x for the columns, and y "
                        "for the rows.",
                        marks),
                suspect_grid(history_, step_));
        }
        return blame(
            at_line(footprint_.where, step_, Kind::elements_left_out,
                    overlaps ? what + " Several threads write the same elements instead." : what,
                    "Check this index, and the bounds around it, for the elements that are missed.", marks),
            suspect);
    }

    const History& history_;
    StepIndex step_;
    const Footprint& footprint_;
    RegionId id_;
    std::uint64_t element_ = history_.element_bytes(id_);
    std::vector<std::uint64_t> counts_ = history_.counts_given_to(step_);
};

/// A block loads a tile, and a loop or a bound that stops short never reads some of it.
Cause tile_left_unread(const History& history, StepIndex step, const SharedArray& array) {
    for (const Location read : array.unread_bytes != 0 ? array.read_at : std::vector<Location>()) {
        const auto suspect = suspect_index(history, step, read, Symptom::gap);
        if (!suspect || reads_neighbours(history, read)) continue;
        return blame(
            at_line(read, step, Kind::elements_left_out,
                    fmt::format("Block 0 of {} writes {} of {} that it never reads.",
                                history.step(step).launch->kernel, counted(array.unread_bytes, "byte"),
                                array.target.name.empty() ? "shared memory" : array.target.name),
                    ""),
            suspect);
    }
    return std::nullopt;
}

}  // namespace

bool reads_neighbours(const History& history, Location where) {
    const SourceCode& code = history.source(where);
    const Tokens line = code.line(where.line);
    const auto steps_aside = [](Tokens tokens) {
        return std::ranges::any_of(tokens, [](const Token& token) {
            return token.is("-") || (token.is("+") && (&token + 1)->is("1"));
        });
    };
    for (const Token& open : line.empty() ? Tokens() : SourceCode::function_around(line.back())) {
        const bool is_declaration = find_token(code.line(open.line), "__shared__") != nullptr;
        if (!open.is("[") || is_declaration) continue;
        const auto definitions = code.definitions_behind(inside(open));
        if (steps_aside(inside(open)) || std::ranges::any_of(definitions, steps_aside, &Definition::value))
            return true;
    }
    return false;
}

Cause part_left_out(const History& history, StepIndex step) {
    const Launch& launch = *history.step(step).launch;
    // An index that leaves its buffer says more than the gap that comes with it.
    const bool strays =
        std::ranges::count(launch.report->facts, KernelFact::Kind::out_of_bounds, &KernelFact::kind) > 0;
    if (!history.is_complete() || strays || launch.grid.count() * launch.block.count() == 1 ||
        !history.step(step).library_call.empty())
        return std::nullopt;
    for (const bool write : {true, false}) {
        for (const Footprint& footprint : launch.report->footprints) {
            if (footprint.write != write || !footprint.target.region ||
                footprint.bytes >= footprint.target.size)
                continue;
            if (auto cause = BufferUse(history, step, footprint).left_out()) return cause;
        }
    }
    for (const SharedArray& array : launch.report->shared) {
        if (auto cause = tile_left_unread(history, step, array)) return cause;
    }
    return std::nullopt;
}

}  // namespace tutor::findings
