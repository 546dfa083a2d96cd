// A question, its choices, and once it is revealed the reason.
#pragma once

#include "gui/basics/canvas.h"
#include "workbench/lesson_state.h"

namespace tutor::gui {

float question_height(const Canvas& window, float width, const workbench::QuestionState& asked);

/// How much larger a presenter's question can be drawn than its panel, and still fit in `room` once answered.
float presenters_question_zoom(const Canvas& window, const Rect& room, workbench::QuestionState asked);

/// Returns the choice that was clicked.
std::optional<std::size_t> draw_question(const Canvas& window, const Rect& rect,
                                         const workbench::QuestionState& asked);

}  // namespace tutor::gui
