#pragma once

#include <optional>
#include <vector>

#include <map>

#include "findings/source_code.h"
#include "trace/cells.h"
#include "trace/steps.h"
#include "trace/trace.h"

namespace tutor::findings {

/// A point in a run: just before a step's call, or just after it.
using TimePoint = int;
constexpr TimePoint before(StepIndex step) {
    return 2 * step;
}
constexpr TimePoint after(StepIndex step) {
    return 2 * step + 1;
}

/// One read or write of a region by a successful copy, set or launch.
struct Use {
    StepIndex step = 0;
    bool write = false;
    Span span;
    const Footprint* footprint = nullptr;  ///< Set for a kernel's.
};

/// A trace indexed by region, to answer where a byte or a pointer came from.
class History {
public:
    explicit History(const Trace& trace);

    const Trace& trace() const { return trace_; }
    const Step& step(StepIndex index) const { return trace_.steps[index]; }
    StepIndex step_count() const { return static_cast<StepIndex>(trace_.steps.size()); }
    const Region& region(RegionId id) const { return trace_.regions[id]; }
    RegionId region_count() const { return static_cast<RegionId>(trace_.regions.size()); }
    const Type& type(TypeId id) const { return trace_.types[id]; }

    /// The file that holds this line. It is read when first asked for.
    const SourceCode& source(Location where) const;

    /// Whether every call has a known action and is a step or repeats one, and every launch has a report, so
    /// that a finding may say "never".
    bool is_complete() const { return complete_; }

    bool is_alive(RegionId id, TimePoint time) const {
        return lives_[id].begin <= time && time < lives_[id].end;
    }
    std::optional<StepIndex> allocated_by(RegionId id) const { return step_of(lives_[id].begin); }
    /// The call that freed it before this time.
    std::optional<StepIndex> freed_by(RegionId id, TimePoint time) const;
    /// The living region that holds the address, else the one that last did.
    std::optional<Span> locate(Address address, TimePoint time) const;

    Contents contents(RegionId id, TimePoint time) const;
    /// The known value of the cell that holds this byte.
    std::optional<std::uint64_t> value(const Span& at, TimePoint time) const;
    /// The living regions that hold this address among their bytes.
    std::vector<RegionId> holders_of(Address address, TimePoint time) const;
    /// The living variable of this name in a host function.
    std::optional<RegionId> local_named(std::string_view name, std::string_view function,
                                        TimePoint time) const;
    const Type& type_at(const Span& at) const;

    /// In order of steps.
    const std::vector<Use>& uses(RegionId id) const { return uses_[id]; }
    /// The last copy, set or launch up to this step that stored the span's first byte.
    std::optional<Use> last_write(const Span& at, StepIndex until) const;

    /// What an array or a block is made of; the type itself for anything else.
    const Type& element_type(RegionId id) const;
    /// Never 0.
    std::uint64_t element_bytes(RegionId id) const;

    /// The launch's integer arguments.
    std::vector<std::uint64_t> counts_given_to(StepIndex launch) const;
    /// Whether one of them is this count, or two or three of them multiply to it, as a width and a height do.
    bool is_given_count(StepIndex launch, std::uint64_t count) const;
    /// What the launch's pointer arguments lead to.
    std::vector<Span> targets_given_to(StepIndex launch) const;

private:
    struct Lifetime {
        TimePoint begin;
        TimePoint end;
    };

    void index(const Delta& delta, TimePoint time);
    void index_uses(StepIndex index);
    std::optional<StepIndex> step_of(TimePoint time) const;
    std::vector<std::uint64_t> values_given_to(StepIndex launch, bool pointers) const;

    const Trace& trace_;
    std::vector<Lifetime> lives_;
    std::vector<std::vector<std::pair<TimePoint, const Change*>>> changes_;
    std::vector<std::vector<Use>> uses_;
    bool complete_ = true;
    mutable std::map<int, SourceCode> sources_;
};

constexpr bool is_shared(KernelSpace space) {
    return space == KernelSpace::shared || space == KernelSpace::dynamic_shared;
}
bool overlap(const Span& a, const Span& b);

/// A blank one if a damaged trace gives the call none.
const Argument& first_argument(const Step& step);

constexpr std::uint64_t end_of(const Span& span) {
    return span.offset + span.size;
}

}  // namespace tutor::findings
