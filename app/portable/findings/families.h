// The checks, in families of one file each. Every family is asked about every symptom.
#pragma once

#include "findings/suspects.h"
#include "trace/call_table.h"

namespace tutor::findings {

using Cause = std::optional<Finding>;

/// Something that threads did, and the launch that they did it in.
struct LaunchFact {
    StepIndex step = 0;
    const Launch& launch;
    const KernelFact& fact;
    std::optional<Span> holder;  ///< Where the pointer that they followed was kept.

    /// Whether that pointer led to nothing that a kernel can reach.
    bool followed_bad_pointer() const {
        return fact.fatal && fact.target.space == KernelSpace::nowhere &&
               fact.origin.kind != PointerOrigin::Kind::unknown;
    }
};

/// A finding on the fact's own line, which marks the cells that its threads touched.
inline Finding at_fact(const LaunchFact& seen, Kind kind, std::string message, std::string fix) {
    return at_line(seen.fact.where, seen.step, kind, std::move(message), std::move(fix), marks_of(seen.fact));
}

template <typename Symptom>
using Checks = std::vector<Cause (*)(const History&, Symptom)>;

/// One file's checks, by the symptom that they look at. A check returns the cause, if it knows one. Where
/// several do, the kind that comes first in trace/finding_kinds.h wins, so their order here does not matter.
struct Family {
    Checks<StepIndex> failed_call;
    Checks<StepIndex> failed_transfer;  ///< A transfer is a copy or a set.
    Checks<StepIndex> successful_call;
    Checks<StepIndex> successful_transfer;
    Checks<StepIndex> checked_launch;  ///< A launch that has a report from the simulator.
    Checks<const LaunchFact&> in_kernel;
    Checks<const HostFact&> on_host;
};

#define TUTOR_DECLARE_FAMILY(kind, name, family, ...) extern const Family family##_checks;
TUTOR_FINDING_KINDS(TUTOR_DECLARE_FAMILY)

/// What the probe leaves in a pointer variable that the program has not assigned.
constexpr Address unassigned_pointer = 0xfefe'fefe'fefe'fefe;

bool is_copied_back_whole(const History& history, RegionId id, StepIndex launch);
/// Whether the function around this line indexes a neighbour, as a stencil, a difference or a shift does.
bool reads_neighbours(const History& history, Location where);
Cause part_left_out(const History& history, StepIndex step);

// Each of these facts has one explanation.
Finding explain_order(const History& history, const OrderFact& fact);
Finding explain_heap(const History& history, const HeapFact& fact);
Finding explain_warp(const History& history, StepIndex step, const WarpFact& fact);
Finding explain_crash(const History& history);

/// A note for each line whose allocation is never freed.
std::vector<Finding> leaks(const History& history);

}  // namespace tutor::findings
