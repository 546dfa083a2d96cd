// The host's counting loops over an array, with the numbers that their bounds had in this run.
#pragma once

#include "findings/bounds.h"
#include "findings/history.h"

namespace tutor::findings {

/// `for (int i = FIRST; i < LIMIT; i++)`, whose every pass uses `array[i]`.
struct ArrayLoop {
    Bound bound;
    Tokens assigned;  ///< What it stores there. Empty if it reads.
    std::int64_t first = 0;
    std::int64_t end = 0;  ///< One past the last index.

    /// Whether the body also indexes something by more than the counter, as in `sums[i - 1]`.
    bool uses_other_indices() const;
};

/// Where a host function was when a step was made, by itself or by a function that it called.
struct CallSite {
    StepIndex step = 0;
    Frame frame;
    const Token* call = nullptr;
    Tokens before;  ///< The function's code up to that statement,
    Tokens after;   ///< and from its end.
};

/// In the innermost function that has this array, or a pointer to it, as a variable.
std::optional<CallSite> site_of(const History& history, StepIndex step, std::string_view array);

/// Each mention of the array that may use its elements: all but those that measure or release it.
std::vector<const Token*> mentions_of(Tokens code, std::string_view array);

/// The loop around this mention. Nothing unless it runs whenever the step does, and its bounds are sure.
std::optional<ArrayLoop> loop_around(const History& history, const CallSite& site, const Token& mention);

}  // namespace tutor::findings
