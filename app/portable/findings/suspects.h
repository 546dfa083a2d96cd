// Follows a symptom back through the source to the slip behind it. These are asked only once a run has shown
// that something is wrong, so unusual code alone never makes a finding.
#pragma once

#include "findings/bounds.h"
#include "findings/words.h"

namespace tutor::findings {

struct Suspect {
    Location where;
    std::string why;  ///< A sentence about that line.
    std::string fix;
    std::optional<Edit> edit;
};

/// Moves the finding to the suspect's line, if there is a suspect.
Finding blame(Finding finding, const std::optional<Suspect>& suspect);

enum class Symptom {
    past_the_end,
    before_the_start,
    overlap,    ///< Two threads use one element.
    gap,        ///< No thread uses some elements.
    unwritten,  ///< A thread reads an element that none wrote.
};

// The three ways in which a bound is off by one, each with its fix.
Suspect as_inclusive(const SourceCode& code, const Bound& bound);
Suspect as_one_short(const SourceCode& code, const Bound& bound);
Suspect as_starting_at_one(const SourceCode& code, const Bound& bound);

/// What in the kernel, or in its launch's arguments, gives the access on this line a wrong index.
std::optional<Suspect> suspect_index(const History& history, StepIndex launch, Location access,
                                     Symptom symptom);
/// A loop around host code that starts at 1 or includes its bound.
std::optional<Suspect> suspect_host_loop(const History& history, Location access, Symptom symptom);
/// A launch whose two values, or two of whose arguments, have changed places.
std::optional<Suspect> suspect_swap(const History& history, StepIndex launch, bool pointers_too);
/// Two numbers of a launch that are each converted to the other's type, one of them with the name of the
/// other's parameter.
std::optional<Suspect> suspect_crossed_types(const History& history, StepIndex launch);
/// Where the number of blocks is worked out.
std::optional<Suspect> suspect_grid(const History& history, StepIndex launch);
/// The size in bytes that this line gives to an allocation, a copy or a set. Empty if it is not found.
Tokens size_argument(const History& history, Location call);
/// Where that size is worked out without `sizeof`. `element` is the type's name.
std::optional<Suspect> suspect_size(const History& history, Location call, std::string_view element);

}  // namespace tutor::findings
