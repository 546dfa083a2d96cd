#include "gui/streams_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gui/basics/areas.h"
#include "gui/basics/canvas_surface.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"
#include "gui/panels/call.h"
#include "views/streams/paint.h"
#include "views/streams/sentences.h"

namespace tutor::gui {
namespace {

constexpr float key_line_height = 26;
constexpr float least_sentences_height = 124;

void draw_sentences(const Canvas& window, const Rect& rect, const std::vector<std::string>& sentences) {
    ScrollArea area(window, "stream sentences", rect);
    const Pen pen{Face::sans, normal_text, window.theme().text};
    float y = 6;
    for (const std::string& sentence : sentences)
        y += draw_wrapped(area.canvas(), {panel_padding, y}, rect.width - 2 * panel_padding, sentence, pen) +
             3;
    area.set_length(y);
}

}  // namespace

bool StreamsPanel::applies(const workbench::Workbench& bench) {
    // The question is in the memory panel, and the lanes would give its answer away.
    return !bench.navigation().is_asking() && !bench.navigation().kernel() &&
           streams::uses_streams(*bench.result()->trace);
}

void StreamsPanel::take_letter(char letter, const workbench::Workbench& bench) {
    const auto& bars = timeline_.bars;
    const auto earlier = std::ranges::lower_bound(bars, bench.position().step, {}, &streams::Bar::step);
    const auto later = std::ranges::upper_bound(bars, bench.position().step, {}, &streams::Bar::step);
    if (letter == ',' && earlier != bars.begin()) asked_ = (earlier - 1)->step;
    if (letter == '.' && later != bars.end()) asked_ = later->step;
}

std::optional<StepIndex> StreamsPanel::draw_lanes(const Canvas& window, const Rect& rect,
                                                  const workbench::Workbench& bench) {
    const Trace& trace = *bench.result()->trace;
    const StepIndex step = bench.position().step;
    const float height = timeline_.height + scrollbar_width + 2;
    ScrollArea rows(window, "stream lanes", rect);
    rows.set_length(height);
    const Rect focus = streams::focus_at(timeline_, step).value_or(Rect{});
    if (frames_to_scroll_ > 0) rows.reveal(focus.y - 8, focus.bottom() + 8 + scrollbar_width);
    CanvasSurface names(rows.canvas());
    streams::paint_lane_names(names, timeline_);

    const float width =
        rect.width - streams::lane_names_width - (height > rect.height + 1 ? scrollbar_width : 0);
    ScrollArea columns(rows.canvas(), "stream bars", {streams::lane_names_width, 0, width, height},
                       ScrollArea::Direction::across);
    columns.set_length(timeline_.width);
    if (frames_to_scroll_ > 0) columns.reveal(focus.x - width / 3, focus.right() + 24);
    const Canvas& canvas = columns.canvas();
    CanvasSurface surface(canvas);
    streams::paint_lanes(surface, timeline_, width);
    for (const streams::Dependency& dependency : timeline_.dependencies) {
        const float left = dependency.points.front().x;
        if (left < columns.view_end() && dependency.points.back().x > columns.view_start())
            streams::paint_dependency(surface, timeline_, dependency, step);
    }
    std::optional<StepIndex> clicked;
    for (const streams::Bar& bar : timeline_.bars) {
        if (!canvas.is_visible(bar.rect) || (bar.step > step && bench.navigation().hides_what_follows()))
            continue;
        const bool is_call = bar.kind != streams::Bar::Kind::left_out;
        streams::paint_bar(surface, trace, bar, streams::state_of(timeline_, bar, step), step);
        const Touch touch = canvas.touch(std::to_string(&bar - timeline_.bars.data()), bar.rect);
        if (touch.hovered && is_call)
            show_tooltip(canvas, fmt::format("Line {}: {}", bar.line,
                                             picture::call_text(trace, trace.steps[bar.step])));
        if (touch.clicked) clicked = bar.step;
    }
    return clicked;
}

PanelRequest StreamsPanel::draw(const Canvas& window, const Rect& rect, const PanelInput& input) {
    const Canvas canvas = window.named("streams");
    const workbench::Workbench& bench = input.bench;
    const Trace& trace = *bench.result()->trace;
    draw_card(canvas, rect);
    Rect body = rect.inset(1, 0);
    Rect call = body.cut_top(call_height(canvas, body.width - input.corner_width, trace));
    call.cut_right(input.corner_width);
    draw_call(canvas, call, trace, bench.position());
    body.cut_bottom(4);

    const float most_height = body.height - key_line_height - least_sentences_height;
    const std::pair key(bench.result()->serial,
                        Point{body.width - streams::lane_names_width, most_height - scrollbar_width - 2});
    if (std::exchange(laid_out_for_, key) != key) {
        timeline_ = streams::lay_out_timeline(trace, key.second);
        shown_step_.reset();
    }
    frames_to_scroll_ = std::max(frames_to_scroll_ - 1, 0);
    if (std::exchange(shown_step_, bench.position().step) != bench.position().step) {
        sentences_ = streams::sentences_at(trace, timeline_.order, bench.position().step);
        frames_to_scroll_ = 3;
    }

    const Rect lanes = body.cut_top(std::min(most_height, timeline_.height + scrollbar_width + 2));
    if (const auto clicked = draw_lanes(canvas, lanes, bench)) asked_ = clicked;
    canvas.text(body.cut_top(key_line_height - 6).inset(panel_padding, 0), streams::timeline_key,
                {Face::sans, small_text, canvas.theme().muted});
    body.cut_top(6);
    canvas.line({body.x, body.y}, {body.right(), body.y}, canvas.theme().border);
    draw_sentences(canvas, body, sentences_);
    PanelRequest request;
    request.position = std::exchange(asked_, std::nullopt);
    return request;
}

}  // namespace tutor::gui
