// Warp primitives whose masks do not fit their lanes.
#include <fmt/format.h>

#include <bit>

#include "findings/families.h"

namespace tutor::findings {
namespace {

/// "lane 20", "lanes 0 to 3 and 8".
std::string lanes_text(std::uint64_t lanes) {
    const char* const noun = std::has_single_bit(lanes) ? "lane" : "lanes";
    std::vector<std::string> runs;
    while (lanes != 0) {
        const int first = std::countr_zero(lanes);
        const int end = first + std::countr_one(lanes >> first);
        runs.push_back(first + 1 == end ? std::to_string(first) : fmt::format("{} to {}", first, end - 1));
        lanes = lanes >> end << end;
    }
    return runs.empty() ? "no lane" : fmt::format("{} {}", noun, fmt::join(runs, ", "));
}

}  // namespace

Finding explain_warp(const History& history, StepIndex step, const WarpFact& fact) {
    const std::string who = thread_name(*history.step(step).launch, fact.first);
    constexpr std::string_view make_mask =
        "Before the branch, make the mask with __ballot_sync(0xffffffff, condition), from the branch's own "
        "condition.";
    switch (fact.kind) {
        case WarpFact::Kind::lane_outside_mask:
            return at_line(fact.where, step, Kind::warp_mask_mismatch,
                           fmt::format("This is called by {}, but its mask {:#010x} names only {} ({}). What "
                                       "a GPU then does is undefined.",
                                       lanes_text(fact.lanes), fact.mask, lanes_text(fact.mask), who),
                           fmt::format("The mask must name every lane that makes the call. {}", make_mask));
        case WarpFact::Kind::lanes_never_arrive:
            return at_line(
                fact.where, step, Kind::warp_mask_mismatch,
                fmt::format("The mask {:#010x} makes this wait for {}, which a branch has sent to other work "
                            "({}). A GPU may hang.",
                            fact.mask, lanes_text(fact.lanes), who),
                fmt::format("Move the call out of the branch, or name only the lanes that make it. {}",
                            make_mask));
        case WarpFact::Kind::absent_value_used: break;
    }
    Finding finding = at_line(
        fact.where, step, Kind::absent_lane_value,
        fmt::format(
            "This shuffle reads from {}, which took no part in it, whatever its mask {:#010x} says ({}). "
            "That value is undefined, and the result depends on it.",
            lanes_text(fact.lanes), fact.mask, who),
        "Let all 32 lanes run the shuffle, the spare ones with a neutral value such as 0. Or use the value "
        "only "
        "if its lane took part.");
    // Some programs count on getting 0 from such a lane, and work. NVIDIA's own sums do, with an exact mask.
    const bool adds_zeros = fact.only_added && (fact.lanes & fact.mask) == 0;
    finding.severity = adds_zeros ? Severity::note : Severity::warning;
    if (adds_zeros) finding.message += " GPUs have been seen to give 0, which leaves a sum right.";
    if (fact.stored_at != fact.where)
        finding.consequences = {
            {Remark::Role::consequence, fact.stored_at, "A value worked out from it is stored here.", step}};
    return finding;
}

}  // namespace tutor::findings
