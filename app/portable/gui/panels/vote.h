// A lecturer's view of the class's vote: where to vote and how many have, and then the bars.
#pragma once

#include "gui/basics/canvas.h"
#include "workbench/class_link.h"

namespace tutor::gui {

constexpr float vote_height = 142;

struct VoteRequest {
    bool reveal = false;
    bool again = false;
    bool save = false;
    bool enlarge = false;
};

/// `right` is the right choice, once the question's answer is on show.
VoteRequest draw_vote(const Canvas& window, const Rect& rect, const workbench::ClassLink& link,
                      std::optional<std::size_t> right);

/// Over everything else, for the back row.
void draw_large_qr_code(const Canvas& window, const Rect& room, const remote::ClassState& state);

}  // namespace tutor::gui
