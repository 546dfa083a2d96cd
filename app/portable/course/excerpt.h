// The few lines of a program that matter now, for a view with little room.
#pragma once

#include <optional>

#include "course/outline.h"

namespace tutor::course {

struct ExcerptWish {
    int focus = 0;           ///< The line that the run is at.
    std::vector<int> lines;  ///< Others that must be seen, the most needed first.
    /// Shown whole if there is room, unless one of `lines` lies in another. An empty name means the first.
    std::optional<std::string> kernel = "";
    /// How many rows each line takes, from line 0; and how many there are.
    std::vector<int> heights;
    int rows = 0;
};

/// The folds that leave, as far as there is room: the focus, the wished lines and any function that one of
/// them begins, the kernel, the device's variables, and then the neighbours of the focus
/// and of the wished lines.
std::vector<Fold> excerpt_folds(std::string_view source, const Outline& outline, const ExcerptWish& wish);

}  // namespace tutor::course
