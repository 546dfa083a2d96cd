// A field for one line of text, which has the editor's own keys and clipboard.
#pragma once

#include "gui/basics/canvas.h"
#include "gui/basics/input.h"
#include "workbench/editing/text_buffer.h"

namespace tutor::gui {

/// Holds the text, all of it selected.
workbench::TextBuffer selected_line(const std::string& text);

/// As apply_input, and a pasted line end is dropped.
bool apply_line_input(workbench::TextBuffer& line, const Input& input);

void draw_line_field(const Canvas& canvas, const Rect& rect, const workbench::TextBuffer& line,
                     std::string_view placeholder, bool has_keyboard = true);

}  // namespace tutor::gui
