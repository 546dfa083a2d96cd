#include "gui/editor/line_field.h"

#include "base/text.h"
#include "gui/editor/caret.h"
#include "workbench/editing/letters.h"

namespace tutor::gui {

workbench::TextBuffer selected_line(const std::string& text) {
    workbench::TextBuffer line(text);
    line.select({0, text.size()});
    return line;
}

bool apply_line_input(workbench::TextBuffer& line, const Input& input) {
    const bool taken = apply_input(line, input);
    if (contains(line.text(), "\n")) line.replace_text(replace_all(line.text(), "\n", ""));
    return taken;
}

void draw_line_field(const Canvas& canvas, const Rect& rect, const workbench::TextBuffer& line,
                     std::string_view placeholder, bool has_keyboard) {
    const Theme& theme = canvas.theme();
    canvas.fill(rect, theme.raised, 5);
    canvas.outline(rect, has_keyboard ? theme.accent.ink : theme.border, 5);
    const Rect inner = rect.inset(8, (rect.height - 20) / 2);
    const Pen pen{Face::mono, normal_text, theme.text};
    const std::string_view text = line.text();
    if (text.empty()) canvas.text(inner.inset(3, 0), placeholder, {Face::sans, normal_text, theme.muted});
    const workbench::TextSelection selection = line.selection();
    std::size_t start = 0;
    const auto x_of = [&](std::size_t at) {
        return inner.x +
               std::min(inner.width, canvas.width_of(text.substr(start, std::max(at, start) - start), pen));
    };
    while (start < selection.caret && x_of(selection.caret) > inner.right() - 20)
        start = workbench::next_letter(text, start);
    if (has_keyboard) {
        canvas.fill(
            {x_of(selection.begin()), inner.y, x_of(selection.end()) - x_of(selection.begin()), inner.height},
            theme.accent.ink.faded(0.3F));
        canvas.fill({x_of(selection.caret) - 1, inner.y, 2, inner.height}, theme.text);
    }
    canvas.text(inner, text.substr(start), pen);
}

}  // namespace tutor::gui
