#include "gui/editor/code_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"
#include "course/line_diff.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"
#include "workbench/editing/letters.h"
#include "workbench/nvcc_advice.h"

namespace tutor::gui {
namespace {

using workbench::TextRow;

constexpr Pen code_pen{Face::mono, code_text};

bool update_text(std::string& kept, std::string_view text) {
    if (kept == text) return false;
    kept = text;
    return true;
}

void draw_line_number(const Canvas& canvas, const Rect& gutter, int line, bool current) {
    const Theme& theme = canvas.theme();
    const float middle = gutter.centre().y;
    if (current) {
        canvas.fill(gutter, theme.accent.ink);
        canvas.triangle({gutter.right(), gutter.y}, {gutter.right() + 8, middle},
                        {gutter.right(), gutter.bottom()}, theme.accent.ink);
        canvas.describe(gutter, fmt::format("current line {}", line));
    }
    const Pen pen{Face::mono, small_text, current ? theme.on_ink : theme.muted};
    const std::string number = std::to_string(line);
    canvas.letters({gutter.right() - 1 - canvas.width_of(number, pen), middle}, number, pen);
}

/// `rest` is what the code leaves of its row. A tag never hides code.
void draw_mark_tag(const Canvas& canvas, Rect& rest, const LineMark& mark, int line) {
    if (mark.tag.empty()) return;
    const float right = rest.right();
    const std::string& text =
        tag_width(canvas, mark.tag) <= rest.width || mark.short_tag.empty() ? mark.tag : mark.short_tag;
    if (tag_width(canvas, text) <= rest.width) draw_tag(canvas, rest, text, mark.tone.ink);
    const Rect tag = right > rest.right() ? Rect{rest.right(), rest.y, right - rest.right(), rest.height}
                                          : Rect{0, rest.y, gutter_width, rest.height};
    canvas.describe(tag, fmt::format("line {}: {}", line, mark.tag));
    if (canvas.is_hovered(tag)) show_tooltip(canvas, mark.tip);
}

void draw_removed_line(const Canvas& canvas, Rect rect, const std::string& text) {
    const Tone tone{canvas.theme().muted, canvas.theme().raised};  // Red is for errors.
    canvas.fill(rect, tone.wash);
    canvas.text(rect.cut_left(gutter_width).inset(10, 0), "-", {Face::mono, small_text, tone.ink},
                Align::right);
    const float width = canvas.named("removed").text(rect, text, {Face::mono, code_text, tone.ink});
    const float blanks = canvas.width_of(workbench::indentation(text, 0), code_pen);
    canvas.line({rect.x + blanks, rect.centre().y}, {rect.x + width, rect.centre().y}, tone.ink.faded(0.5F));
}

/// One with no summary takes no row: it is a dashed line between its neighbours.
void draw_fold(const Canvas& window, Rect rect, const course::Fold& fold, std::string_view indent) {
    const Canvas canvas = window.named("folds");
    const Colour ink = canvas.theme().muted;
    if (fold.summary.empty()) {
        const float end = fold.last > fold.first ? rect.right() : gutter_width - 9;
        return canvas.dashes(std::array{Point{8, rect.y}, Point{end, rect.y}}, ink.faded(0.45F), 1, 3);
    }
    rect.cut_left(gutter_width + canvas.width_of(indent, code_pen));
    const Pen pen{Face::sans_italic, small_text, ink};
    rect.width = std::min(rect.width, canvas.width_of(fold.summary, pen) + 14);
    canvas.fill(rect.inset(0, 1), canvas.theme().raised, 4);
    canvas.text(rect.inset(6, 0), fold.summary, pen);
}

constexpr float note_indent = 28;
constexpr float note_margin = 7;

/// One of nvcc's messages, then what it means. Returns their height, and draws them only if `paint`.
float set_note(const Canvas& canvas, const Rect& rect, const CompilerMessage& message,
               std::string_view advice, bool paint) {
    const float width = rect.width - note_indent - note_margin;
    float y = rect.y + note_margin;
    const auto add = [&](std::string_view text, const Pen& pen) {
        y += paint ? draw_wrapped(canvas, {rect.x + note_indent, y}, width, text, pen)
                   : wrapped_height(canvas, width, text, pen);
    };
    add(fmt::format("{}: {}", name_of(message.severity), message.text),
        {Face::mono, small_text, tone_for(message.severity, canvas.theme()).ink});
    add(advice, {Face::sans, normal_text, canvas.theme().text});
    return y + note_margin - rect.y;
}

void draw_message_note(const Canvas& window, const Rect& rect, const CompilerMessage& message,
                       std::string_view advice) {
    const Canvas canvas = window.named("messages");
    const Tone tone = tone_for(message.severity, canvas.theme());
    canvas.fill(rect.inset(0, 2), tone.wash, 5);
    canvas.outline(rect.inset(0, 2), tone.ink.faded(0.5F), 5);
    draw_icon(canvas, icon_for(message.severity),
              {rect.x + 15, rect.y + note_margin + line_spacing(small_text) / 2}, tone.ink);
    set_note(canvas, rect, message, advice, true);
}

}  // namespace

void CodeView::set(const Canvas& canvas, float width, const CodeTexts& texts,
                   std::vector<CompilerMessage> messages, std::span<const LineMark> spelt_out) {
    width_ = width;
    column_width_ = canvas.width_of("0", code_pen);
    const int columns = std::max(8, static_cast<int>((width - gutter_width - 2) / column_width_));
    const bool new_text = update_text(text_, texts.shown) || rows_.empty();
    const bool new_run = update_text(ran_, texts.ran);
    // A space for each tab keeps the tokens' offsets those of the text.
    if (new_text) lines_ = highlight(replace_all(text_, "\t", " ") + "\n");
    if (std::exchange(columns_, columns) != columns || new_text) rows_ = workbench::wrap_text(text_, columns);
    if (new_run || new_text) shown_lines_ = workbench::follow_lines(ran_, text_);
    if (update_text(saved_, texts.saved) || new_text) compare_with_saved();

    inserts_.clear();
    folds_.clear();
    place_tags(canvas, spelt_out);
    place_messages(std::move(messages));
    if (texts.with_removed_lines) {
        for (const auto& [line, text] : removed_) inserts_.push_back({first_row_of(line), {}, text});
    }
    std::ranges::stable_sort(inserts_, {}, &Insert::row);
    stack(canvas);
}

void CodeView::fold(const Canvas& canvas, std::vector<course::Fold> folds) {
    folds_ = std::move(folds);
    stack(canvas);
}

void CodeView::shorten_messages(const Canvas& canvas, float most_height) {
    const std::vector<int> heights = line_heights();
    for (Insert& insert : inserts_) {
        if (insert.message &&
            static_cast<float>(heights[insert.message_line]) * code_row_height > most_height)
            insert.text.clear();
    }
    stack(canvas);
}

std::vector<int> CodeView::line_heights() const {
    std::vector<int> heights(rows_.back().line + 1);
    for (const TextRow& row : rows_) ++heights[row.line];
    for (const Insert& insert : inserts_) {
        if (insert.tagged_line > 0) ++heights[insert.tagged_line];
        if (insert.message)
            heights[insert.message_line] += static_cast<int>(std::ceil(insert.height / code_row_height));
    }
    return heights;
}

const course::Fold* CodeView::fold_over(int line) const {
    const auto fold = std::ranges::lower_bound(folds_, line, {}, &course::Fold::last);
    return fold != folds_.end() && fold->first <= line ? &*fold : nullptr;
}

void CodeView::compare_with_saved() {
    edited_lines_.clear();
    removed_.clear();
    int next_line = 1;
    for (const course::DiffLine& line : course::diff_lines(saved_, text_)) {
        if (line.new_line == 0) removed_.emplace_back(next_line, replace_all(line.text, "\t", "    "));
        if (line.old_line == 0) edited_lines_.push_back(line.new_line);
        if (line.new_line > 0) next_line = line.new_line + 1;
    }
}

void CodeView::place_messages(std::vector<CompilerMessage> messages) {
    for (CompilerMessage& message : messages) {
        const int line = shown_line(message.where.line);
        if (line == 0 && message.where.line > 0) continue;
        std::string advice = workbench::advice_for(message);
        if (std::ranges::count(inserts_, advice, &Insert::text) > 0) advice.clear();
        inserts_.push_back({first_row_of(line + 1), std::move(message), std::move(advice), 0,
                            std::min(line, rows_.back().line)});
    }
}

void CodeView::place_tags(const Canvas& canvas, std::span<const LineMark> marks) {
    std::map<int, float> widths;
    for (const LineMark& mark : marks) {
        if (const int line = shown_line(mark.where.line);
            line > 0 && mark.short_tag.empty() && !mark.tag.empty())
            widths[line] += tag_width(canvas, mark.tag) + 4;
    }
    for (const auto& [line, width] : widths) {
        const std::size_t next = first_row_of(line + 1);
        const TextRow& last = rows_[next - 1];
        if (x_of(last, last.end) + width > width_) inserts_.push_back({.row = next, .tagged_line = line});
    }
}

void CodeView::stack(const Canvas& canvas) {
    tops_.clear();
    float y = 0;
    auto insert = inserts_.begin();
    for (std::size_t row = 0; row <= rows_.size(); ++row) {
        for (; insert != inserts_.end() && insert->row == row; ++insert) {
            insert->top = y;
            insert->height = insert->message ? set_note(canvas, {0, 0, width_ - gutter_width, 0},
                                                        *insert->message, insert->text, false)
                                             : code_row_height;
            if (fold_over(insert->message ? insert->message_line : insert->tagged_line) != nullptr)
                insert->height = 0;
            y += insert->height;
        }
        tops_.push_back(y);
        const course::Fold* fold = row < rows_.size() ? fold_over(rows_[row].line) : nullptr;
        if (fold == nullptr || (!fold->summary.empty() && row == first_row_of(fold->first)))
            y += code_row_height;
    }
}

/// nvcc reports a missing closing brace on a line past the last.
int CodeView::shown_line(int ran_line) const {
    return shown_lines_[std::clamp<std::ptrdiff_t>(ran_line, 0, std::ssize(shown_lines_) - 1)];
}

std::size_t CodeView::first_row_of(int line) const {
    return std::ranges::lower_bound(rows_, line, {}, &TextRow::line) - rows_.begin();
}

std::size_t CodeView::row_at(float y) const {
    const auto below = std::ranges::upper_bound(tops_, y) - tops_.begin();
    return std::clamp<std::ptrdiff_t>(below - 1, 0, std::ssize(rows_) - 1);
}

float CodeView::x_of(const TextRow& row, std::size_t place) const {
    return gutter_width + static_cast<float>(column_of(text_, row, place)) * column_width_;
}

std::optional<std::pair<float, float>> CodeView::extent_of(int ran_line) const {
    const int line = shown_line(ran_line);
    if (line == 0 && ran_line > 0) return std::nullopt;
    return std::pair(line == 0 ? 0 : tops_[first_row_of(line)], tops_[first_row_of(line + 1)]);
}

int CodeView::ran_line_at(float y) const {
    const auto found = std::ranges::find(shown_lines_, rows_[row_at(y)].line);
    return found == shown_lines_.end() || y > height() ? 0 : static_cast<int>(found - shown_lines_.begin());
}

std::optional<std::pair<int, std::size_t>> CodeView::ran_byte_at(Point point) const {
    const TextRow& row = rows_[row_at(point.y)];
    const int line = ran_line_at(point.y);
    const bool is_on_code = point.x >= x_of(row, row.begin) && point.x < x_of(row, row.end) &&
                            point.y < tops_[row_at(point.y)] + code_row_height;
    if (line == 0 || !is_on_code || fold_over(row.line) != nullptr) return std::nullopt;
    if (text_ != ran_ && split_lines(text_).at(row.line - 1) != split_lines(ran_).at(line - 1))
        return std::nullopt;
    return std::pair(line,
                     place_at({point.x - column_width_ / 2, point.y}) - rows_[first_row_of(row.line)].begin);
}

void CodeView::underline(const Canvas& canvas, int ran_line, std::size_t begin, std::size_t end) const {
    const std::size_t first = first_row_of(shown_line(ran_line));
    for (std::size_t index = first; index < first_row_of(shown_line(ran_line) + 1); ++index) {
        const float left = x_of(rows_[index], rows_[first].begin + begin);
        canvas.fill({left, tops_[index] + code_row_height - 2,
                     x_of(rows_[index], rows_[first].begin + end) - left, 2},
                    canvas.theme().accent.ink);
    }
}

Rect CodeView::caret_at(std::size_t place) const {
    const std::size_t row = row_of(rows_, place);
    return {x_of(rows_[row], place) - 1, tops_[row], 2, code_row_height};
}

std::size_t CodeView::place_at(Point point) const {
    if (point.y > height()) return text_.size();
    return place_in_row(text_, rows_[row_at(point.y)], (point.x - gutter_width) / column_width_);
}

void CodeView::draw_code(const Canvas& canvas, const Rect& rect, const TextRow& row) const {
    const std::string_view text = text_;
    const std::size_t start = rows_[first_row_of(row.line)].begin;
    for (const CodeSpan& token : lines_[row.line - 1].tokens) {
        const std::size_t end = std::min(start + token.end, row.end);
        const Pen pen{Face::mono, code_text, colour_of(token.kind, canvas.theme())};
        for (std::size_t at = std::max(start + token.begin, row.begin); at < end;) {
            std::string_view part = text.substr(at, end - at);
            part = part.substr(0, part.find('\t'));
            canvas.letters({x_of(row, at), rect.centre().y}, part, pen);
            at += part.size() + 1;
        }
    }
    canvas.describe(rect, replace_all(text_.substr(row.begin, row.end - row.begin), "\t", " "));
}

void CodeView::draw_row(const Canvas& canvas, std::size_t index, const CodeMarks& marks) const {
    const Theme& theme = canvas.theme();
    const TextRow& row = rows_[index];
    const auto is_here = [&](int ran_line) { return shown_line(ran_line) == row.line; };
    const bool current = is_here(marks.current);
    const bool edited = std::ranges::binary_search(edited_lines_, row.line);
    const bool changed = edited || std::ranges::any_of(marks.changed_lines, is_here);
    const auto tint = std::ranges::find_if(
        marks.marks, [&](const LineMark& mark) { return mark.tinted && is_here(mark.where.line); });
    Rect rect{0, tops_[index], width_, code_row_height};
    const bool tags_below = row.ends_line && std::ranges::count(inserts_, row.line, &Insert::tagged_line) > 0;
    if (current || tint != marks.marks.end() || changed || tags_below)
        canvas.fill({0, rect.y, width_, code_row_height * (tags_below ? 2.F : 1.F)},
                    current                     ? theme.accent.wash
                    : tint != marks.marks.end() ? tint->tone.wash
                    : changed                   ? theme.good.wash
                                                : theme.raised);

    Rect gutter = rect.cut_left(gutter_width);
    if (changed) canvas.fill({gutter.right() - 6, gutter.y, 4, gutter.height}, theme.good.ink);
    gutter.cut_right(9);
    if (row.indent == 0) draw_line_number(canvas, gutter, row.line, current);
    for (const LineMark& mark : marks.marks) {
        if (row.indent == 0 && !current && !mark.short_tag.empty() && is_here(mark.where.line))
            canvas.outline({1, gutter.y, gutter.width + 1, gutter.height}, mark.tone.ink, 3);
    }
    if (row.indent == 0 && changed)
        canvas.describe(gutter, fmt::format("line {} {}", row.line, edited ? "edited" : "differs"));

    for (auto match = std::ranges::upper_bound(marks.matches, row.begin, {}, &workbench::TextSelection::end);
         match != marks.matches.end() && match->begin() < row.end; ++match) {
        const float left = x_of(row, match->begin());
        canvas.outline({left - 1, rect.y, x_of(row, match->end()) - left + 2, rect.height}, theme.changed.ink,
                       2);
    }
    if (const auto& chosen = marks.selection;
        chosen && chosen->begin() <= row.end && chosen->end() > row.begin) {
        const float left = x_of(row, chosen->begin());
        const float newline = row.ends_line && chosen->end() > row.end ? column_width_ / 2 : 0;
        canvas.fill({left, rect.y, x_of(row, chosen->end()) - left + newline, rect.height},
                    theme.accent.ink.faded(0.3F));
    }
    draw_code(canvas, rect, row);
    if (!row.ends_line) return;
    if (tags_below) {
        rect.y += code_row_height;
    } else {
        rect.cut_left(x_of(row, row.end) - gutter_width);
    }
    draw_tags(canvas, rect, row.line, marks);
}

void CodeView::draw_tags(const Canvas& canvas, Rect rest, int line, const CodeMarks& marks) const {
    for (const LineMark& mark : marks.marks) {
        if (shown_line(mark.where.line) == line) draw_mark_tag(canvas, rest, mark, line);
    }
}

void CodeView::draw(const Canvas& canvas, float from, float to, const CodeMarks& marks) const {
    // Scrolling is by whole pixels, which can leave a sliver of the next row in view.
    constexpr float sliver = 3;
    for (std::size_t row = row_at(from + sliver); row <= row_at(to - sliver); ++row) {
        if (fold_over(rows_[row].line) == nullptr) draw_row(canvas, row, marks);
    }
    for (const course::Fold& fold : folds_) {
        const std::size_t row = first_row_of(fold.first);
        // Nothing marks what is left out at either end, or a blank line.
        const bool is_blank =
            fold.first == fold.last && row < rows_.size() && rows_[row].begin == rows_[row].end;
        if (row < rows_.size() &&
            (!fold.summary.empty() || (row > 0 && fold.last < rows_.back().line && !is_blank)))
            draw_fold(canvas, {0, tops_[row], width_, code_row_height}, fold,
                      workbench::indentation(text_, rows_[row].begin));
    }
    for (const Insert& insert : inserts_) {
        Rect rect{0, insert.top, width_, insert.height};
        if (insert.tagged_line > 0 || insert.height == 0 || !canvas.is_visible(rect)) continue;
        if (!insert.message) {
            draw_removed_line(canvas, rect, insert.text);
            continue;
        }
        rect.cut_left(gutter_width);
        draw_message_note(canvas, rect, *insert.message, insert.text);
    }
    if (marks.selection) canvas.fill(caret_at(marks.selection->caret), canvas.theme().text);
}

}  // namespace tutor::gui
