// A buffer's values before and after a call, or the whole run.
#pragma once

#include "gui/basics/canvas.h"
#include "views/picture/comparison.h"

namespace tutor::gui {

constexpr float values_height = 84;

/// `is_new`: it shows something else than in the last frame.
void draw_values(const Canvas& window, const Rect& rect, const std::string& name,
                 const picture::Comparison& comparison, bool whole_run, bool is_pending, bool is_new);

}  // namespace tutor::gui
