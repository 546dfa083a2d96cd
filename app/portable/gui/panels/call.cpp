#include "gui/panels/call.h"

#include <fmt/core.h>

#include <algorithm>

#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"
#include "trace/steps.h"

namespace tutor::gui {
namespace {

std::string call_number_text(const Trace& trace, const Step& step, StepIndex index) {
    std::string text;
    if (step.calls_skipped > 0) text = fmt::format("after {} calls not recorded · ", step.calls_skipped);
    if (step.stack.size() > 1) text += fmt::format("in {} · ", step.stack.front().function);
    return text + fmt::format("call {} of {}", index + 1, trace.steps.size());
}

void draw_outcome(const Canvas& canvas, Rect& line, std::string_view text, bool trouble) {
    const Colour ink = trouble ? canvas.theme().bad.ink : canvas.theme().good.ink;
    draw_icon(canvas, trouble ? Icon::cross : Icon::tick, line.cut_left(14).centre(), ink);
    line.cut_left(5);
    line.cut_left(canvas.text(line, text, {Face::sans_bold, normal_text, ink}) + 10);
}

constexpr float least_call_height = 54;
constexpr float call_line_height = 24;
constexpr Pen small_call_pen{Face::mono_bold, small_text};
constexpr Pen small_meaning_pen{Face::sans, small_text};
constexpr std::size_t most_calls_measured = 100;

/// What a long call, and a long meaning of its result, add by wrapping onto one more line each.
std::pair<float, float> extra_heights(const Canvas& canvas, float width, const Trace& trace,
                                      const Step& step) {
    const float outcome = canvas.width_of(result_text(step), {Face::sans_bold, normal_text}) + 29;
    const bool call_wraps = canvas.width_of(picture::call_text(trace, step), small_call_pen) > width;
    const bool meaning_wraps =
        outcome + canvas.width_of(picture::meaning_text(step), small_meaning_pen) > width;
    return {call_wraps ? 14.F : 0.F, meaning_wraps ? 16.F : 0.F};
}

struct Notice {
    std::string text;
    Severity severity;
};

constexpr float notice_indent = 34;
constexpr float most_notices_height = 92;

std::vector<Notice> notices_of(const Trace& trace, bool with_ending) {
    std::vector<Notice> notices;
    const Ending::Kind kind = trace.ending.kind;
    if (with_ending && kind != Ending::Kind::exited && kind != Ending::Kind::running)
        notices.push_back({ending_text(trace).sentence, Severity::error});
    for (const std::string& notice : trace.notices) notices.push_back({notice, Severity::note});
    for (const std::string& sentence : trace.unchecked) notices.push_back({sentence, Severity::note});
    return notices;
}

Pen notice_pen(const Notice& notice, const Theme& theme) {
    return {Face::sans, notice.severity == Severity::error ? normal_text : small_text, theme.text};
}

}  // namespace

bool nothing_ran(const Trace& trace) {
    const Ending::Kind kind = trace.ending.kind;
    return kind == Ending::Kind::not_compiled || (kind == Ending::Kind::unavailable && trace.steps.empty());
}

float call_height(const Canvas& window, float width, const Trace& trace) {
    float extra = 0;
    for (const Step& step : std::span(trace.steps).first(std::min(trace.steps.size(), most_calls_measured))) {
        const auto [call, meaning] = extra_heights(window, width - 2 * panel_padding, trace, step);
        extra = std::max(extra, call + meaning);
    }
    return least_call_height + extra;
}

void draw_call(const Canvas& window, const Rect& rect, const Trace& trace, const Position& position) {
    const Canvas canvas = window.named("call");
    const Theme& theme = canvas.theme();
    const Pen plain{Face::sans, normal_text, theme.muted};
    Rect second = rect.inset(panel_padding, 4);
    const Rect first = second.cut_top(call_line_height);
    second.height = least_call_height - call_line_height - 8;
    if (position.step < 0) {
        canvas.text(first, "Before the first CUDA call", {Face::sans_bold, large_text, theme.text});
        canvas.text(second, "Step forward to make it.", plain);
    } else if (position.step >= std::ssize(trace.steps)) {
        const EndingText ending = ending_text(trace);
        const bool over = trace.ending.kind != Ending::Kind::running;
        canvas.text(first,
                    !over                ? "The run so far"
                    : nothing_ran(trace) ? "The program did not run"
                                         : "The end of the run",
                    {Face::sans_bold, large_text, theme.text});
        if (over) draw_outcome(canvas, second, ending.word, ending.trouble);
        if (!over || trace.ending.kind == Ending::Kind::exited) canvas.text(second, ending.sentence, plain);
    } else {
        const Step& step = trace.steps[position.step];
        const std::string call = picture::call_text(trace, step);
        Pen pen{Face::mono_bold, large_text, theme.text};
        if (canvas.width_of(call, pen) > first.width) pen.size = small_text;
        const auto [call_extra, meaning_extra] = extra_heights(canvas, first.width, trace, step);
        const bool has_room = least_call_height + call_extra + meaning_extra <= rect.height;
        if (has_room && call_extra > 0 &&
            wrapped_height(canvas, first.width, call, pen) <= 2 * line_spacing(pen.size)) {
            draw_wrapped(canvas, {first.x, first.y + 1}, first.width, call, pen);
            second.y += call_extra;
        } else {
            canvas.text(first, call, pen);
            if (call_extra > 0 && canvas.is_hovered(first)) show_tooltip(canvas, call);
        }
        draw_outcome(canvas, second, result_text(step), has_failed(step));
        const Pen small{Face::sans, small_text, theme.muted};
        const std::string meaning = picture::meaning_text(step);
        if (has_room && meaning_extra > 0)
            second = {first.x, second.y + meaning_extra + 2, first.width, second.height};
        const Pen& fitting = canvas.width_of(meaning, plain) <= second.width ? plain : small;
        if (canvas.width_of(meaning, fitting) > second.width && canvas.is_hovered(second))
            show_tooltip(canvas, meaning);
        second.cut_left(canvas.text(second, meaning, fitting) + 12);
        const std::string place = call_number_text(trace, step, position.step);
        if (canvas.width_of(place, small) <= second.width) canvas.text(second, place, small, Align::right);
    }
}

float notices_height(const Canvas& window, float width, const Trace& trace, bool with_ending) {
    float height = 0;
    for (const Notice& notice : notices_of(trace, with_ending))
        height += wrapped_height(window, width - notice_indent - panel_padding, notice.text,
                                 notice_pen(notice, window.theme())) +
                  8;
    return std::min(height, most_notices_height);
}

void draw_notices(const Canvas& window, const Rect& rect, const Trace& trace, bool with_ending) {
    ScrollArea area(window.named("notices"), "notices", rect);
    const Canvas& canvas = area.canvas();
    const float width = rect.width - notice_indent - panel_padding;
    float y = 0;
    for (const Notice& notice : notices_of(trace, with_ending)) {
        const Tone tone = tone_for(notice.severity, canvas.theme());
        const Pen pen = notice_pen(notice, canvas.theme());
        const float height = wrapped_height(canvas, width, notice.text, pen) + 8;
        canvas.fill({0, y, rect.width, height}, tone.wash);
        draw_icon(canvas, icon_for(notice.severity), {18, y + 4 + line_spacing(pen.size) / 2}, tone.ink);
        draw_wrapped(canvas, {notice_indent, y + 4}, width, notice.text, pen);
        y += height;
    }
    area.set_length(y);
}

}  // namespace tutor::gui
