#include "gui/editor/find_bar.h"

#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "gui/basics/widgets.h"
#include "gui/editor/caret.h"
#include "gui/editor/line_field.h"
#include "workbench/editing/edits.h"

namespace tutor::gui {
namespace {

using workbench::Document;
using workbench::TextBuffer;

constexpr float find_row_height = 30;

Rect cut_button(Rect& row, float width) {
    const Rect place = row.cut_right(width);
    row.cut_right(4);
    return place;
}

}  // namespace

void FindBar::open(Mode mode, const Document& document) {
    mode_ = mode;
    keyboard_ = mode == Mode::go_to_line ? Field::line : Field::query;
    line_ = TextBuffer();
    const std::string selected(document.buffer().selected());
    query_ = selected_line(selected.empty() || contains(selected, "\n") ? query_.text() : selected);
}

std::span<const workbench::TextSelection> FindBar::matches() const {
    return std::span(matches_).first(mode_ == Mode::find || mode_ == Mode::replace ? matches_.size() : 0);
}

void FindBar::select_next(Document& document, bool backwards) const {
    document.edit([&](TextBuffer& buffer) {
        select_match(buffer, search(), backwards ? buffer.selection().begin() : buffer.selection().end(),
                     backwards);
    });
}

void FindBar::replace_one(Document& document) const {
    document.edit([&](TextBuffer& buffer) { replace_match(buffer, search(), replacement_.text()); });
}

void FindBar::accept(Document& document, bool backwards) {
    if (keyboard_ == Field::query) return select_next(document, backwards);
    if (keyboard_ == Field::replacement) return replace_one(document);
    const std::optional<int> line = parse_number<int>(trim(line_.text()));
    if (!line) return;
    document.edit([&](TextBuffer& buffer) { go_to_line(buffer, *line); });
    close();
}

bool FindBar::take(const Input& input, Document& document) {
    const KeyEvent* event = pressed_key(input);
    const auto is_plain = [&](Key key) { return event && event->key == key && !event->ctrl; };
    if (!is_open()) return false;
    if (is_plain(Key::escape)) {
        close();
        return true;
    }
    if (keyboard_ == Field::none) return false;
    if (is_plain(Key::enter)) accept(document, event->shift);
    if (is_plain(Key::tab) && mode_ == Mode::replace)
        keyboard_ = keyboard_ == Field::query ? Field::replacement : Field::query;
    if (is_plain(Key::up) || is_plain(Key::down)) select_next(document, event->key == Key::up);
    if (is_plain(Key::enter) || is_plain(Key::tab) || is_plain(Key::up) || is_plain(Key::down)) return true;
    // Undo is for the program, which a replacement has changed.
    if (event && event->ctrl && (event->key == Key::z || event->key == Key::y)) return false;
    const std::uint64_t before = query_.revision();
    const bool taken = apply_line_input(keyboard_ == Field::query  ? query_
                                        : keyboard_ == Field::line ? line_
                                                                   : replacement_,
                                        input);
    if (query_.revision() != before)
        document.edit(
            [&](TextBuffer& buffer) { select_match(buffer, search(), buffer.selection().begin()); });
    return taken;
}

void FindBar::draw_field(const Canvas& canvas, const Rect& rect, Field field, const TextBuffer& text,
                         std::string_view placeholder) {
    if (canvas.touch(placeholder, rect).held) keyboard_ = field;
    draw_line_field(canvas, rect, text, placeholder, keyboard_ == field);
}

bool FindBar::draw_find_row(const Canvas& canvas, Rect row, Document& document) {
    const bool next =
        icon_button(canvas, cut_button(row, 26), Icon::right, "next match", {.tip = "Next (Enter)"});
    const bool previous = icon_button(canvas, cut_button(row, 26), Icon::left, "previous match",
                                      {.tip = "Previous (Shift+Enter)"});
    if (next || previous) select_next(document, previous);
    if (text_button(canvas, cut_button(row, 52), "Word",
                    {.primary = whole_words_, .tip = "Only whole words"}))
        whole_words_ = !whole_words_;
    if (text_button(canvas, cut_button(row, 34), "Aa", {.primary = matches_case_, .tip = "Match capitals"}))
        matches_case_ = !matches_case_;
    const std::tuple now(&std::as_const(document), document.buffer().revision(), search());
    if (std::exchange(matched_, now) != now) matches_ = find_all(document.text(), search());
    const std::size_t index = std::ranges::find(matches_, document.buffer().selection()) - matches_.begin();
    canvas.text(cut_button(row, 84),
                query_.text().empty()     ? ""
                : matches_.empty()        ? "No match"
                : index < matches_.size() ? fmt::format("{} of {}", index + 1, matches_.size())
                                          : fmt::format("{} found", matches_.size()),
                {Face::sans, small_text, matches_.empty() ? canvas.theme().bad.ink : canvas.theme().muted},
                Align::centre);
    draw_field(canvas, row, Field::query, query_, "Find");
    return next || previous;
}

bool FindBar::draw_replace_row(const Canvas& canvas, Rect row, Document& document) {
    const bool all = text_button(canvas, cut_button(row, 92), "Replace all", {.enabled = !matches_.empty()});
    const bool one = text_button(canvas, cut_button(row, 72), "Replace", {.enabled = !matches_.empty()});
    if (all)
        document.edit([&](TextBuffer& buffer) { replace_matches(buffer, search(), replacement_.text()); });
    if (one) replace_one(document);
    draw_field(canvas, row, Field::replacement, replacement_, "Replace with");
    return all || one;
}

bool FindBar::draw(const Canvas& window, Rect& body, Document& document) {
    if (!is_open()) return false;
    const Canvas canvas = window.named("find");
    Rect bar = body.cut_top(find_row_height * (mode_ == Mode::replace ? 2.F : 1.F)).inset(5, 0);
    if (ImGui::IsMouseClicked(0) && !bar.contains(canvas.pointer())) keyboard_ = Field::none;
    Rect row = bar.cut_top(find_row_height).inset(0, 2);
    const bool closes =
        icon_button(canvas, cut_button(row, 26), Icon::cross, "close", {.tip = "Close (Esc)"});
    bool has_moved = false;
    if (mode_ == Mode::go_to_line) {
        draw_field(canvas, row, Field::line, line_, "Go to line: type its number, then Enter");
    } else {
        has_moved = draw_find_row(canvas, row, document);
    }
    if (mode_ == Mode::replace) has_moved = draw_replace_row(canvas, bar.inset(0, 2), document) || has_moved;
    if (closes) close();
    return has_moved;
}

}  // namespace tutor::gui
