#include "gui/panels/source.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "course/excerpt.h"
#include "gui/basics/widgets.h"
#include "workbench/nvcc_advice.h"

namespace tutor::gui {
namespace {

/// Later messages mostly follow from the first. They get only a tag, and a row in nvcc's tab.
constexpr std::size_t most_open_messages = 12;

bool is_open(const CompilerMessage& message, const SourceView& view) {
    return message.severity == Severity::error ||
           (message.severity == Severity::warning && view.warnings == SourceView::Warnings::open);
}

/// Those of the messages that stand in full under their lines.
std::vector<CompilerMessage> open_messages(const SourceView& view, int file) {
    std::vector<CompilerMessage> messages;
    for (const CompilerMessage& message : view.messages) {
        const bool has_room = messages.size() < most_open_messages || message.severity == Severity::error;
        if (message.where.file == file && is_open(message, view) && has_room &&
            messages.size() < 2 * most_open_messages)
            messages.push_back(message);
    }
    return messages;
}

std::vector<LineMark> marks_in_file(const SourceView& view, int file, const Theme& theme) {
    std::vector<LineMark> marks = view.marks;
    for (const CompilerMessage& message : view.messages) {
        const bool error = message.severity == Severity::error;
        if (message.severity == Severity::note || (!error && view.warnings == SourceView::Warnings::hidden))
            continue;
        const std::string tag(name_of(message.severity));
        const auto repeats = [&](const LineMark& mark) {
            return mark.where == message.where && mark.tag == tag;
        };
        const auto outranks = [&](const CompilerMessage& other) {
            return !error && other.severity == Severity::error && other.where == message.where;
        };
        if (std::ranges::none_of(marks, repeats) && std::ranges::none_of(view.messages, outranks))
            marks.push_back({message.where, tag, tone_for(message.severity, theme),
                             fmt::format("nvcc: {}\n{}", message.text, workbench::advice_for(message)),
                             error});
    }
    std::erase_if(marks, [&](const LineMark& mark) { return mark.where.file != file; });
    return marks;
}

/// A message that stands in full under its line can do without its tag.
std::vector<LineMark> needing_tags(std::vector<LineMark> marks, const std::vector<CompilerMessage>& open) {
    std::erase_if(marks, [&](const LineMark& mark) {
        return std::ranges::any_of(open, [&](const CompilerMessage& message) {
            return message.where == mark.where && name_of(message.severity) == mark.tag;
        });
    });
    return marks;
}

/// Folding must hide no message. Only an excerpt makes room for them, and not under a blank line.
bool allows_folding(const std::vector<CompilerMessage>& messages, const SourceView& view,
                    std::string_view text) {
    if (messages.empty()) return true;
    const auto lines = split_lines(text);
    return view.is_excerpt && !view.is_stepping &&
           std::ranges::all_of(messages, [&](const CompilerMessage& message) {
               const int line = message.where.line;
               return line < 1 || (line <= std::ssize(lines) && !trim(lines[line - 1]).empty());
           });
}

const char* tag_of(Remark::Role role, FindingKind kind) {
    const bool is_race =
        kind == FindingKind::race_in_shared_memory || kind == FindingKind::race_in_global_memory;
    switch (role) {
        case Remark::Role::cause: return "cause";
        case Remark::Role::fault: return is_race ? "race" : "fault";
        case Remark::Role::report: return "reported";
        default: return nullptr;
    }
}

}  // namespace

std::vector<LineMark> marks_of(const Finding& finding, const Theme& theme) {
    const Tone tone = tone_for(finding.severity, theme);
    std::vector<LineMark> marks{{finding.where, "cause", tone, finding.message}};
    for (const Remark& remark : finding.consequences) {
        const char* tag = tag_of(remark.role, finding.kind);
        const auto repeats = [&](const LineMark& mark) {
            return mark.where == remark.where && mark.tag == tag;
        };
        if (tag && std::ranges::none_of(marks, repeats))
            marks.push_back({remark.where, tag, remark.role == Remark::Role::cause ? tone : theme.warning,
                             remark.message});
    }
    return marks;
}

void SourcePanel::draw_name(const Canvas& window, Rect line, const SourceView& view) const {
    const Canvas canvas = window.named("source");
    const Theme& theme = canvas.theme();
    const bool edited = view.document && view.document->is_edited();
    if (view.sources.empty() && !view.document) return;
    const std::string name =
        view.document ? view.document->file().filename().string() : view.sources.front().name;
    const Pen state{Face::sans, small_text, theme.good.ink};
    const std::string legend = edited                       ? "edited"
                               : view.changed_lines.empty() ? ""
                                                            : "differs from " + view.compared_with;
    Rect room = line;
    if (edited) room.cut_right(canvas.width_of(legend, state) + 20);
    line.cut_left(canvas.text(room, name, {Face::sans_bold, small_text, theme.muted}) + 10);
    if (legend.empty() || line.width < 40) return;
    canvas.fill(line.cut_left(9).inset(0, 6).cut_left(4), theme.good.ink);
    canvas.text(line, legend, state);
}

void SourcePanel::draw_files(const Canvas& canvas, Rect line, const SourceView& view) {
    const auto count = static_cast<int>(view.sources.size());
    std::vector<Segment> files;
    for (const SourceFile& source : view.sources) files.push_back({source.name});
    if (const float width = segments_width(canvas, files); width <= line.width) {
        if (const auto clicked = segmented(canvas, line.cut_left(width), files, file_))
            file_ = static_cast<int>(*clicked);
        return;
    }
    if (icon_button(canvas, line.cut_left(26), Icon::left, "previous file"))
        file_ = (file_ + count - 1) % count;
    line.cut_left(4);
    if (icon_button(canvas, line.cut_left(26), Icon::right, "next file")) file_ = (file_ + 1) % count;
    canvas.text(line.inset(8, 0), fmt::format("{} ({} of {})", files[file_].text, file_ + 1, count),
                {Face::sans_bold, small_text, canvas.theme().text});
}

void SourcePanel::start_editing() {
    caret_.start();
}

/// Shows the file of a new focus. True if the view should then scroll to it.
bool SourcePanel::follow_focus(const SourceView& view) {
    if (file_ >= std::ssize(view.sources)) file_ = 0;
    const bool is_other_file = std::exchange(document_, view.document) != view.document;
    if (is_other_file) {
        caret_ = {};
        view_height_ = 0;
    }
    const bool has_new_text = !view.sources.empty() && ran_text_ != view.sources[file_].text;
    const bool new_run = has_new_text && (!is_other_file || file_ == 0) && file_ == ran_file_;
    if (has_new_text) ran_text_ = view.sources[file_].text;
    ran_file_ = file_;
    const bool failed = std::ranges::count(view.messages, Severity::error, &CompilerMessage::severity) > 0;
    const bool is_other_page = std::exchange(spoken_of_, view.spoken_of) != view.spoken_of && !is_editing();
    const bool moved = std::exchange(focus_, view.focus) != view.focus || is_other_page;
    // A run does not take the view from someone who is typing, unless it has an error to show.
    const bool follows = new_run ? failed || !is_editing() : moved;
    if (follows && focus_.file < std::ssize(view.sources)) file_ = focus_.file;
    if (file_ != view.document_file) caret_.stop();
    return follows;
}

void SourcePanel::reveal_focus(const ScrollArea& area, float height) const {
    const auto extent = focus_.file == file_ ? code_view_.extent_of(focus_.line) : std::nullopt;
    if (!extent) return;
    auto [top, bottom] = *extent;
    // The page's lines come too, as many as fit.
    for (const int line : spoken_of_) {
        const auto other = file_ == 0 ? code_view_.extent_of(line) : std::nullopt;
        if (!other || std::max(bottom, other->second) - std::min(top, other->first) > height) continue;
        top = std::min(top, other->first);
        bottom = std::max(bottom, other->second);
    }
    const float spare_rows = std::max(0.F, (height - (bottom - top)) / code_row_height);
    const float margin = std::floor(spare_rows / 2.5F) * code_row_height;
    area.reveal(top - margin, bottom + margin);
}

std::vector<course::Fold> SourcePanel::folds_for(const SourceView& view, const CodeMarks& marks,
                                                 float height) {
    const std::string& text = view.sources[file_].text;
    if (outlined_.first != text || outlined_.second != view.folding) {
        outline_ = course::outline_of(text, view.folding);
        outlined_ = {text, view.folding};
    }
    course::ExcerptWish wish{.focus = view.focus.file == file_ ? view.focus.line : 0,
                             .lines = view.spoken_of,
                             .kernel = view.kernel,
                             .heights = code_view_.line_heights(),
                             .rows = static_cast<int>(height / code_row_height)};
    // A message about no line stands above the first.
    wish.rows = std::max(1, wish.rows - wish.heights[0]);
    // A line that is too tall is still shown, and scrolls.
    for (int& rows : wish.heights) rows = std::min(rows, wish.rows);
    for (const LineMark& mark : marks.marks) {
        const bool is_aside =
            view.is_excerpt && mark.tag == name_of(Severity::warning) && !view.speaks_of_warnings;
        if (!is_aside) wish.lines.push_back(mark.where.line);
    }
    // Inside a kernel the lines must stay put from step to step, so there the view only scrolls.
    if (view.is_excerpt && !view.is_stepping) return excerpt_folds(text, outline_, wish);
    wish.lines.push_back(marks.current);
    return folds_sparing(outline_.folds, wish.lines);
}

void SourcePanel::draw_tip(const Canvas& canvas, const SourceView& view) const {
    const auto under = view.explain ? code_view_.ran_byte_at(canvas.pointer()) : std::nullopt;
    const std::optional<SourceTip> tip =
        under ? view.explain({file_, under->first}, under->second) : std::nullopt;
    if (!tip) return;
    code_view_.underline(canvas, under->first, tip->begin, tip->end);
    show_tooltip(canvas, tip->text, Point{canvas.pointer().x - 20, canvas.pointer().y - code_row_height});
}

std::optional<Location> SourcePanel::draw_body(const Canvas& window, Rect body, const SourceView& view) {
    const Canvas canvas = window.named("source");
    if (view.sources.empty() && !view.document) return std::nullopt;
    const bool follows = follow_focus(view);
    if (view.sources.size() > 1 && (!view.is_excerpt || file_ != 0))
        draw_files(canvas, body.cut_top(28).inset(panel_padding - 1, 2), view);
    workbench::Document* document = file_ == view.document_file ? view.document : nullptr;
    const std::string_view ran = view.sources.empty() ? std::string_view() : view.sources[file_].text;
    const float width = body.width - scrollbar_width;
    CodeMarks marks{view.current.file == file_ ? view.current.line : 0,
                    marks_in_file(view, file_, canvas.theme())};
    const std::vector<CompilerMessage> messages = open_messages(view, file_);
    code_view_.set(canvas, width,
                   document ? CodeTexts{document->text(), ran, document->saved_text(), view.shows_diff}
                            : CodeTexts{ran, ran, ran},
                   messages, needing_tags(marks.marks, messages));
    // The page's other lines, with their neighbours, matter more than a message's explanation.
    const bool has_other_lines =
        std::ranges::any_of(view.spoken_of, [&](int line) { return line != view.focus.line; });
    if (view.is_excerpt && !messages.empty())
        code_view_.shorten_messages(canvas, body.height * (has_other_lines ? 0.6F : 1));
    // Not while a button is down: the click that starts an edit must end on the line where it began.
    const bool was_folded = is_folded_;
    is_folded_ = (view.is_excerpt || view.folding != course::Folding{}) && file_ == 0 && !ran.empty() &&
                 allows_folding(messages, view, ran) &&
                 !(document && (document->is_edited() || document->text() != ran)) &&
                 (!is_editing() || (was_folded && ImGui::IsMouseDown(0)));
    if (is_folded_) code_view_.fold(canvas, folds_for(view, marks, body.height));
    if (was_folded && !is_folded_ && is_editing()) caret_.show();

    // Whole rows, so that scrolling to a line cuts none in half.
    body.height = std::max(1.F, std::floor(body.height / code_row_height)) * code_row_height;
    ScrollArea area(canvas, fmt::format("source {}", file_).c_str(), body);
    area.set_length(code_view_.height());
    // ImGui scrolls no further than the content reached in the frame before.
    const bool again = std::exchange(has_just_followed_, follows);
    const bool resized = std::exchange(view_height_, body.height) != body.height || was_folded != is_folded_;
    if (follows || again || (resized && !is_editing())) reveal_focus(area, body.height);
    Rect text{0, 0, width, std::max(code_view_.height(), body.height) - 2};
    const bool clicks_edit = document && (!view.is_stepping || is_editing());
    const Touch touch = area.canvas().touch("lines", clicks_edit ? text.cut_left(gutter_width - 4) : text);
    if (clicks_edit) caret_.follow_pointer(area, text, code_view_, *document, follows || again);

    if (file_ == 0 && !(document && document->is_edited())) marks.changed_lines = view.changed_lines;
    if (document && is_editing()) marks.selection = document->buffer().selection();
    if (document) marks.matches = view.matches;
    code_view_.draw(area.canvas(), area.view_start(), area.view_end(), marks);
    if (touch.hovered) draw_tip(area.canvas(), view);
    const int line = touch.clicked ? code_view_.ran_line_at(area.canvas().pointer().y) : 0;
    return line > 0 ? std::optional(Location{file_, line}) : std::nullopt;
}

}  // namespace tutor::gui
