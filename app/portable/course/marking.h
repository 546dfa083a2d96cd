// What an attempt's runs earn in an exercise.
#pragma once

#include "course/exercise.h"

namespace tutor::course {

/// The output on one input, or one requirement over all of them.
struct MarkedPart {
    std::string name;
    double marks = 0;
    double out_of = 0;
    std::string reason;  ///< Why it falls short; empty if it does not.

    bool operator==(const MarkedPart&) const = default;
};

/// The marks of all the parts together.
MarkedPart total_of(const std::vector<MarkedPart>& parts);
/// "7.5", with two decimals at most.
std::string marks_text(double marks);

/// An exercise that states no marks gives one for each input.
class Marking {
public:
    /// Until a run is added for it, each input has earned nothing. Refers to the exercise.
    Marking(const Exercise& exercise, const std::vector<std::vector<std::string>>& inputs);

    /// Marks the run on the input of this index. Returns its first shortfall in a sentence, or nothing.
    std::string add(std::size_t input, const Trace& attempt, const RightResult& right);

    /// The inputs, then the requirements that have marks.
    std::vector<MarkedPart> parts() const;

private:
    const Exercise& exercise_;
    std::vector<MarkedPart> inputs_;
    std::vector<std::size_t> times_met_;  ///< For each requirement, in runs that were right.
};

}  // namespace tutor::course
