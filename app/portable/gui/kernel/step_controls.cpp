#include "gui/kernel/step_controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/basics/widgets.h"
#include "views/kernel/grid.h"

namespace tutor::gui {
namespace {

using kernel::StepKind;
using kernel::TakeStep;

constexpr std::chrono::milliseconds time_per_step{600};
constexpr auto backwards = kernel::Direction::backwards;

struct StepButton {
    StepKind kind;
    const char* name;
    const char* tip;
    const char* back_tip;
};

constexpr std::array step_buttons{
    StepButton{StepKind::over, "Over", "Next line, without going into a function (Shift and Right)",
               "Previous line, without going into a function (Shift and Left)"},
    StepButton{StepKind::out, "Out", "To the end of this function (U)",
               "Back to the call of this function (Shift and U)"},
    StepButton{StepKind::barrier, "Barrier", "To the next __syncthreads (B)",
               "To the previous __syncthreads (Shift and B)"},
};

std::optional<kernel::Move> draw_step_buttons(const Canvas& canvas, Rect& row) {
    std::optional<kernel::Move> move;
    for (const StepButton& button : step_buttons) {
        if (icon_button(canvas, row.cut_left(26).inset(0, 6), Icon::left, fmt::format("back {}", button.name),
                        {.tip = button.back_tip}))
            move = TakeStep{button.kind, backwards};
        row.cut_left(1);
        const float width = canvas.width_of(button.name, {Face::sans_bold, small_text}) + 18;
        if (text_button(canvas, row.cut_left(width).inset(0, 6), button.name, {.tip = button.tip}))
            move = TakeStep{button.kind};
        row.cut_left(8);
    }
    return move;
}

std::optional<kernel::Move> draw_follow_switch(const Canvas& canvas, Rect& row, kernel::Follow follow) {
    const std::vector<Segment> choices{
        {"Thread", true, "Stop at the lines that this thread runs (V)"},
        {"Warp", true, "Stop at the lines that any of its 32 lanes run (V)"},
        {"Block", true, "Stop at the lines of every warp, in the simulator's order (V)"}};
    const auto clicked = segmented(canvas, row.cut_right(segments_width(canvas, choices)).inset(0, 7),
                                   choices, static_cast<std::size_t>(follow));
    canvas.text(row.cut_right(58).inset(6, 0), "Follow", {Face::sans, small_text, canvas.theme().muted},
                Align::right);
    return clicked ? std::optional<kernel::Move>(static_cast<kernel::Follow>(*clicked)) : std::nullopt;
}

}  // namespace

void StepControls::play_or_pause() {
    playing_ = !playing_;
    next_step_ = Clock::now();
}

void StepControls::list_stops(const kernel::Debugger& debugger) {
    if (std::exchange(listed_for_, debugger.scene()) == debugger.scene()) return;
    const kernel::Stepper& stepper = debugger.stepper();
    stops_ = stepper.cursor()
                 ? kernel::stops_followed(*stepper.cursor(), stepper.thread().thread, stepper.follow())
                 : std::vector<StopNumber>();
}

std::optional<kernel::Move> StepControls::draw_progress(const Canvas& canvas, Rect rect,
                                                        const kernel::Stepper& stepper) const {
    if (stops_.empty()) return std::nullopt;
    const kernel::BlockCursor& cursor = *stepper.cursor();
    const std::size_t done =
        std::max<std::size_t>(1, std::ranges::upper_bound(stops_, cursor.number()) - stops_.begin());
    const bool is_whole = cursor.log().first_stop == 0 && cursor.log().last_page;
    canvas.text(rect.cut_top(20).inset(8, 0),
                fmt::format("Step {} of {}{}", kernel::count_text(done), kernel::count_text(stops_.size()),
                            is_whole ? "" : " in this part of a long block"),
                {Face::sans, small_text, canvas.theme().text});
    const auto last = static_cast<float>(std::max<std::size_t>(1, stops_.size() - 1));
    const Rect track = rect.inset(8, 4);
    float marked = 0;
    for (std::size_t index = 0; index < stops_.size(); ++index) {
        const float x = track.x + track.width * static_cast<float>(index) / last;
        if (cursor.stop_at(stops_[index]).kind != BlockStop::Kind::barrier_opened || x < marked + 3) continue;
        canvas.fill({x - 1, track.y, 2, track.height}, canvas.theme().warning.ink);
        marked = x;
    }
    const auto dragged = slider(canvas, "step", rect, static_cast<float>(done - 1) / last);
    if (!dragged) return std::nullopt;
    const StopNumber stop = stops_[std::min<std::size_t>(std::lround(*dragged * last), stops_.size() - 1)];
    return stop == cursor.number() ? std::nullopt
                                   : std::optional<kernel::Move>(kernel::GoToStop{stepper.thread(), stop});
}

StepRequest StepControls::draw(const Canvas& window, Rect row, const kernel::Debugger& debugger, bool leads) {
    const Canvas canvas = window.named("steps");
    const kernel::Stepper& stepper = debugger.stepper();
    list_stops(debugger);
    const kernel::BlockCursor* cursor = stepper.cursor();
    const bool has_next = !stops_.empty() && (cursor->number() < stops_.back() || !cursor->log().last_page);
    const bool has_previous =
        !stops_.empty() && (cursor->number() > stops_.front() || cursor->log().first_stop > 0);

    StepRequest request;
    if (icon_button(canvas, row.cut_left(44), Icon::left, "step back",
                    {.enabled = has_previous, .tip = "Previous line (Left)"}))
        request.move = TakeStep{.direction = backwards};
    row.cut_left(4);
    if (icon_button(canvas, row.cut_left(52), Icon::right, "step forward",
                    {has_next, leads, "Next line (Right)"}))
        request.move = TakeStep{};
    row.cut_left(12);
    if (auto move = draw_step_buttons(canvas, row)) request.move = move;
    if (text_button(canvas, row.cut_left(56).inset(0, 6), playing_ ? "Pause" : "Play",
                    {.enabled = has_next, .tip = "Step on and on (Space)"}))
        play_or_pause();
    row.cut_left(6);
    request.leave = text_button(canvas, row.cut_right(106).inset(0, 6), "Leave kernel",
                                {.tip = "Back to the host's calls (G or Esc)"});
    row.cut_right(12);
    if (auto move = draw_follow_switch(canvas, row, stepper.follow())) request.move = move;
    if (auto move = draw_progress(canvas, row, stepper)) request.move = move;

    playing_ = playing_ && !request.move && (has_next || stepper.is_waiting());
    if (playing_ && Clock::now() >= next_step_) {
        next_step_ = Clock::now() + time_per_step;
        request.move = TakeStep{};
    }
    return request;
}

}  // namespace tutor::gui
