#include "gui/editor/caret.h"

#include <imgui.h>

#include <utility>

#include "workbench/editing/edits.h"
#include "workbench/editing/letters.h"

namespace tutor::gui {
namespace {

using workbench::Motion;

std::optional<Motion> motion_of(const KeyEvent& event) {
    switch (event.key) {
        case Key::left:
        case Key::backspace: return event.ctrl ? Motion::word_left : Motion::left;
        case Key::right:
        case Key::erase: return event.ctrl ? Motion::word_right : Motion::right;
        case Key::home: return event.ctrl ? Motion::text_start : Motion::line_start;
        case Key::end: return event.ctrl ? Motion::text_end : Motion::line_end;
        default: return std::nullopt;
    }
}

bool apply_clipboard_key(workbench::TextBuffer& buffer, const KeyEvent& event) {
    const bool cut = (event.ctrl && event.key == Key::x) || (event.shift && event.key == Key::erase);
    if (cut || (event.ctrl && (event.key == Key::c || event.key == Key::insert))) {
        if (!buffer.selection().empty()) ImGui::SetClipboardText(std::string(buffer.selected()).c_str());
        if (cut) buffer.replace(buffer.selection(), "");
        return true;
    }
    if (!(event.ctrl && event.key == Key::v) && !(event.shift && event.key == Key::insert)) return false;
    if (const char* text = ImGui::GetClipboardText()) paste(buffer, text);
    return true;
}

/// ImGui scrolls no further than the content reached in the frame before.
constexpr int reveal_frames = 2;

}  // namespace

const KeyEvent* pressed_key(const Input& input) {
    const auto* event = std::get_if<KeyEvent>(&input);
    return event && event->down ? event : nullptr;
}

bool apply_history_key(workbench::TextBuffer& buffer, const KeyEvent& event) {
    if (!event.ctrl || (event.key != Key::z && event.key != Key::y)) return false;
    event.key == Key::y || event.shift ? buffer.redo() : buffer.undo();
    return true;
}

bool apply_input(workbench::TextBuffer& buffer, const Input& input) {
    if (const auto* typed = std::get_if<Typed>(&input)) {
        type_letter(buffer, typed->character);
        return true;
    }
    const KeyEvent* event = pressed_key(input);
    if (!event) return false;
    if (apply_history_key(buffer, *event) || apply_clipboard_key(buffer, *event)) return true;
    if (const auto motion = motion_of(*event)) {
        const bool erases = event->key == Key::backspace || event->key == Key::erase;
        erases ? erase(buffer, *motion) : move_caret(buffer, *motion, event->shift);
        return true;
    }
    if (event->ctrl && event->key == Key::a) {
        buffer.select({0, buffer.text().size()});
        return true;
    }
    return event->key == Key::space;
}

void Caret::start() {
    just_started_ = !std::exchange(active_, true);
}

void Caret::show() {
    active_ = true;
    frames_to_reveal_ = reveal_frames + 1;
}

bool Caret::apply_line_key(workbench::TextBuffer& buffer, const KeyEvent& event, int columns,
                           std::optional<int> goal) {
    if (event.ctrl && event.key == Key::slash) toggle_comment(buffer);
    if (event.ctrl) return event.key == Key::slash;
    switch (event.key) {
        case Key::enter: break_line(buffer); return true;
        case Key::tab: event.shift ? outdent(buffer) : indent(buffer); return true;
        case Key::up:
        case Key::down: break;
        default: return false;
    }
    const std::string& text = buffer.text();
    const auto rows = workbench::wrap_text(text, columns);
    const std::size_t from = row_of(rows, buffer.selection().caret);
    const int column = goal.value_or(column_of(text, rows[from], buffer.selection().caret));
    goal_column_ = column;
    const std::size_t to = event.key == Key::up ? from - 1 : from + 1;
    const std::size_t beyond = event.key == Key::up ? 0 : text.size();
    place_caret(buffer, to < rows.size() ? place_in_row(text, rows[to], static_cast<float>(column)) : beyond,
                event.shift);
    return true;
}

bool Caret::take(const Input& input, workbench::Document& document, int columns) {
    const KeyEvent* event = pressed_key(input);
    if (!event && !std::holds_alternative<Typed>(input)) return false;
    const auto goal = std::exchange(goal_column_, std::nullopt);
    bool taken = false;
    document.edit([&](workbench::TextBuffer& buffer) {
        taken = apply_input(buffer, input) || (event && apply_line_key(buffer, *event, columns, goal));
    });
    if (taken) frames_to_reveal_ = reveal_frames + 1;
    return taken;
}

void Caret::follow_pointer(const ScrollArea& area, const Rect& text, const CodeView& code_view,
                           workbench::Document& document, bool is_held) {
    const Touch touch = area.canvas().touch("text", text);
    const bool first = !std::exchange(pressed_, touch.held) && touch.held;
    const Point pointer = area.canvas().pointer();
    document.edit([&](workbench::TextBuffer& buffer) {
        const float y = code_view.caret_at(buffer.selection().caret).y;
        if (std::exchange(just_started_, false) &&
            (y < area.view_start() || y + code_row_height > area.view_end()))
            place_caret(buffer, code_view.place_at({0, (area.view_start() + area.view_end()) / 2}), false);
        if (first) dragging_ = !ImGui::IsMouseDoubleClicked(0);
        if (first && !dragging_) {
            const auto [begin, end] = workbench::word_around(buffer.text(), code_view.place_at(pointer));
            buffer.select({begin, end});
        }
        if (touch.held && dragging_)
            place_caret(buffer, code_view.place_at(pointer), !first || ImGui::GetIO().KeyShift);
    });
    if (first) {
        active_ = true;
        goal_column_.reset();
    }
    // A drag past an edge scrolls a few pixels a frame.
    if (touch.held) {
        const float y = std::clamp(pointer.y, area.view_start() - 6, area.view_end() + 6);
        area.reveal(y, y);
    }
    if (frames_to_reveal_ == 0) return;
    --frames_to_reveal_;
    const Rect caret = code_view.caret_at(document.buffer().selection().caret);
    if (!is_held) area.reveal(caret.y - code_row_height, caret.bottom() + code_row_height);
}

}  // namespace tutor::gui
