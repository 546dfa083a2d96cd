// What each key of a code editor does to a buffer.
#pragma once

#include "workbench/editing/text_buffer.h"

namespace tutor::workbench {

enum class Motion { left, right, word_left, word_right, line_start, line_end, text_start, text_end };

/// `extend` keeps the selection's anchor.
void move_caret(TextBuffer& buffer, Motion motion, bool extend);
void place_caret(TextBuffer& buffer, std::size_t at, bool extend);

/// A closing brace alone on its line goes under its partner's line.
void type_letter(TextBuffer& buffer, char32_t letter);
/// Takes any line ends and encoding; what is not text is ignored.
void paste(TextBuffer& buffer, std::string_view bytes);
/// The new line is indented like the old, and further after an opening brace.
void break_line(TextBuffer& buffer);
/// The selection, or else as far as the motion goes. Backwards in an indentation, one level of it.
void erase(TextBuffer& buffer, Motion motion);

/// Tab: indents the lines of a selection that crosses a line end, and otherwise inserts one level.
void indent(TextBuffer& buffer);
void outdent(TextBuffer& buffer);

/// Puts `//` before each line that the selection touches, or takes it away if all have one.
void toggle_comment(TextBuffer& buffer);

/// To the start of its code. Lines count from 1, and one past the end is the last.
void go_to_line(TextBuffer& buffer, int line);

/// One level of indentation, as this text writes it.
std::string indent_unit(std::string_view text);

}  // namespace tutor::workbench
