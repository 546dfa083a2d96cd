#include "workbench/editing/edits.h"

#include <array>
#include <functional>

#include "base/text.h"
#include "workbench/editing/letters.h"

namespace tutor::workbench {
namespace {

using EditKind = TextBuffer::EditKind;

std::size_t destination(std::string_view text, std::size_t from, Motion motion) {
    switch (motion) {
        case Motion::left: return previous_letter(text, from);
        case Motion::right: return next_letter(text, from);
        case Motion::word_left: return previous_word(text, from);
        case Motion::word_right: return next_word(text, from);
        case Motion::line_end: return line_end(text, from);
        case Motion::text_start: return 0;
        case Motion::text_end: return text.size();
        case Motion::line_start: break;
    }
    const std::size_t code = line_start(text, from) + indentation(text, from).size();
    return from == code ? line_start(text, from) : code;
}

std::string_view line_before(std::string_view text, std::size_t at) {
    const std::size_t start = line_start(text, at);
    return text.substr(start, at - start);
}

std::optional<std::size_t> open_brace_before(std::string_view text, std::size_t at) {
    for (int depth = 0; at-- > 0;) {
        if (text[at] == '}') ++depth;
        if (text[at] == '{' && depth-- == 0) return at;
    }
    return std::nullopt;
}

/// From the start of the first line that the selection touches to the end of the last.
TextSelection selected_lines(const TextBuffer& buffer) {
    const TextSelection selection = buffer.selection();
    return {line_start(buffer.text(), selection.begin()),
            line_end(buffer.text(), selection.end() - (selection.empty() ? 0 : 1))};
}

struct LineChange {
    std::size_t at = 0;  ///< In the line.
    std::size_t removed = 0;
    std::string_view added;
};

/// Rewrites each of those lines, as one change. The selection keeps to its text.
void change_lines(TextBuffer& buffer, const std::function<LineChange(std::string_view line)>& change_for) {
    const std::string_view text = buffer.text();
    const TextSelection old = buffer.selection();
    const TextSelection range = selected_lines(buffer);
    TextSelection moved = old;
    std::string lines;
    for (std::size_t start = range.begin(), end = 0; start <= range.end(); start = end + 1) {
        end = line_end(text, start);
        const std::string_view line = text.substr(start, end - start);
        const auto [at, removed, added] = change_for(line);
        for (const auto place : {&TextSelection::anchor, &TextSelection::caret}) {
            if (old.*place > start + at)
                moved.*place += added.size() - std::min(removed, old.*place - start - at);
        }
        lines.append(line.substr(0, at)).append(added).append(line.substr(at + removed));
        if (end < range.end()) lines += '\n';
    }
    buffer.replace(range, lines, EditKind::single, moved);
}

void shift_lines(TextBuffer& buffer, bool inwards) {
    const std::string unit = indent_unit(buffer.text());
    change_lines(buffer, [&](std::string_view line) -> LineChange {
        if (inwards) return {.added = line.empty() ? std::string_view() : unit};
        const std::string_view blanks = indentation(line, 0);
        const std::size_t level = unit == "\t" ? tab_width : unit.size();
        return {.removed =
                    blanks.starts_with('\t') ? 1 : std::min({blanks.find('\t'), blanks.size(), level})};
    });
}

}  // namespace

std::string indent_unit(std::string_view text) {
    std::array<int, 9> steps{};
    int tabs = 0;
    std::size_t above = 0;
    for (const std::string_view line : split_lines(text)) {
        const std::size_t spaces = line.find_first_not_of(' ');
        if (spaces == std::string_view::npos) continue;
        if (line.front() == '\t') ++tabs;
        if (spaces > above + 1 && spaces - above < steps.size()) ++steps.at(spaces - above);
        above = spaces;
    }
    const auto commonest = std::ranges::max_element(steps);
    if (tabs > *commonest) return "\t";
    std::string spaces(*commonest > 0 ? commonest - steps.begin() : tab_width, ' ');
    return spaces;
}

void place_caret(TextBuffer& buffer, std::size_t at, bool extend) {
    buffer.select({extend ? buffer.selection().anchor : at, at});
}

void move_caret(TextBuffer& buffer, Motion motion, bool extend) {
    const TextSelection old = buffer.selection();
    if (!extend && !old.empty() && (motion == Motion::left || motion == Motion::right))
        return place_caret(buffer, motion == Motion::left ? old.begin() : old.end(), false);
    place_caret(buffer, destination(buffer.text(), old.caret, motion), extend);
}

void type_letter(TextBuffer& buffer, char32_t letter) {
    const std::string bytes = utf8_of(letter);
    if (bytes.empty()) return;
    const std::string_view text = buffer.text();
    const TextSelection old = buffer.selection();
    if (letter == '}' && trim(line_before(text, old.begin())).empty()) {
        if (const auto partner = open_brace_before(text, old.begin()))
            return buffer.replace({line_start(text, old.begin()), old.end()},
                                  std::string(indentation(text, *partner)) + bytes);
    }
    buffer.replace(old, bytes, EditKind::typing);
}

void paste(TextBuffer& buffer, std::string_view bytes) {
    const auto text = normalize_text(bytes);
    if (text && !text->empty()) buffer.replace(buffer.selection(), *text);
}

void break_line(TextBuffer& buffer) {
    const std::string_view text = buffer.text();
    const TextSelection old = buffer.selection();
    const std::string_view before = line_before(text, old.begin());
    const std::string outer = "\n" + std::string(indentation(text, old.begin()).substr(0, before.size()));
    const bool opens = trim(before).ends_with('{');
    std::string inserted = outer + (opens ? indent_unit(text) : "");
    // A line that would be left with only blanks is left empty.
    const std::size_t from = old.begin() - (trim(before).empty() ? before.size() : 0);
    const std::size_t caret = from + inserted.size();
    if (opens && text.substr(old.end()).starts_with('}')) inserted += outer;
    buffer.replace({from, old.end()}, inserted, EditKind::single, TextSelection{caret, caret});
}

void erase(TextBuffer& buffer, Motion motion) {
    const TextSelection old = buffer.selection();
    if (!old.empty()) return buffer.replace(old, "");
    std::size_t to = destination(buffer.text(), old.caret, motion);
    const std::string_view before = line_before(buffer.text(), old.caret);
    if (motion == Motion::left && !before.empty() && before.find_first_not_of(' ') == std::string_view::npos)
        to -= (before.size() - 1) % indent_unit(buffer.text()).size();
    buffer.replace({old.caret, to}, "", EditKind::erasing);
}

void indent(TextBuffer& buffer) {
    if (contains(buffer.selected(), "\n")) return shift_lines(buffer, true);
    const std::string unit = indent_unit(buffer.text());
    const std::size_t column = line_before(buffer.text(), buffer.selection().begin()).size();
    buffer.replace(buffer.selection(), unit.substr(column % unit.size()), EditKind::typing);
}

void toggle_comment(TextBuffer& buffer) {
    const TextSelection range = selected_lines(buffer);
    bool all_are_comments = true;
    std::size_t margin = std::string_view::npos;
    for (const std::string_view line :
         split_lines(std::string_view(buffer.text()).substr(range.begin(), range.end() - range.begin()))) {
        if (trim(line).empty()) continue;
        margin = std::min(margin, indentation(line, 0).size());
        all_are_comments = all_are_comments && line.substr(indentation(line, 0).size()).starts_with("//");
    }
    change_lines(buffer, [&](std::string_view line) -> LineChange {
        if (trim(line).empty()) return {};
        if (!all_are_comments) return {.at = margin, .added = "// "};
        const std::size_t at = indentation(line, 0).size();
        return {at, line.substr(at).starts_with("// ") ? 3U : 2U};
    });
}

void go_to_line(TextBuffer& buffer, int line) {
    const std::string_view text = buffer.text();
    std::size_t start = 0;
    for (; line > 1 && line_end(text, start) < text.size(); --line) start = line_end(text, start) + 1;
    place_caret(buffer, start + indentation(text, start).size(), false);
}

void outdent(TextBuffer& buffer) {
    shift_lines(buffer, false);
}

}  // namespace tutor::workbench
