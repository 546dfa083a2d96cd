#include "gui/panels/header.h"

#include <fmt/core.h>

#include "gui/basics/widgets.h"
#include "gui/panels/call.h"

namespace tutor::gui {
namespace {

using engine::Where;
using workbench::Result;
using LinkState = LinkStatus::State;

void draw_badge(const Canvas& canvas, Rect& bar, const workbench::Workbench& bench) {
    const Theme& theme = canvas.theme();
    const Result* result = bench.result();
    const bool ran = result && !nothing_ran(*result->trace);
    const bool live =
        ran && result->status != Result::Status::recording && result->trace->ran_on.kind == Runtime::gpu;
    const Tone tone = live ? theme.good : ran ? theme.constant : theme.warning;
    const Pen pen{Face::sans_bold, normal_text, tone.ink};
    const std::string text = badge_text(result, bench.runs().is_busy());
    Rect badge = bar.cut_right(std::min(canvas.width_of(text, pen) + 40, bar.width * 0.6F));
    canvas.fill(badge, tone.wash, badge.height / 2);
    canvas.outline(badge, tone.ink.faded(0.5F), badge.height / 2);
    const Point dot{badge.cut_left(27).x + 16, badge.centre().y};
    live ? canvas.disc(dot, 5, tone.ink) : canvas.ring(dot, 4.5, tone.ink, 2);
    canvas.named("badge").text(badge, text, pen);
    bar.cut_right(10);
    if (bench.runs().is_busy() && result)
        canvas.text(bar.cut_right(70), "running…", {Face::sans, small_text, theme.muted}, Align::right);
}

std::optional<Where> draw_runtime_switch(const Canvas& canvas, Rect& bar, const workbench::Workbench& bench) {
    const auto status = bench.runs().gpu_status();
    const bool remote = status && status->link;
    const bool no_gpu = status && !status->gpu && !remote;
    const std::vector<Segment> segments{
        remote ? Segment{"Server", true, "Run on the other machine"}
               : Segment{"GPU", !no_gpu, no_gpu ? status->reason : "Run on the GPU"},
        {"Simulator", true, "Run in the simulator"}};
    std::optional<std::size_t> current;
    if (bench.where() != Where::automatic) {
        current = bench.where() == Where::gpu ? 0 : 1;
    } else if (status) {
        current = no_gpu ? 1 : 0;
    }
    const auto clicked =
        segmented(canvas, bar.cut_right(segments_width(canvas, segments)), segments, current);
    bar.cut_right(10);
    return clicked ? std::optional(*clicked == 0 ? Where::gpu : Where::simulator) : std::nullopt;
}

/// While the other machine is wanted and not to be had. Returns where its button asks to run.
std::optional<Where> draw_link_trouble(const Canvas& window, Rect& bar, const workbench::Workbench& bench) {
    const auto link = bench.runs().gpu_status().value_or(engine::GpuStatus{}).link;
    if (!link || link->state == LinkState::up || link->brief.empty() || bench.where() == Where::simulator)
        return std::nullopt;
    const Canvas canvas = window.named("link");
    const bool trying = link->state != LinkState::failed && link->state != LinkState::closed;
    const Tone tone = link->state == LinkState::failed ? canvas.theme().bad : canvas.theme().warning;
    const Pen pen{Face::sans_bold, small_text, tone.ink};
    constexpr float button_width = 66;
    Rect chip = bar.cut_right(std::min(canvas.width_of(link->brief, pen) + button_width + 22, bar.width));
    bar.cut_right(10);
    canvas.fill(chip, tone.wash, corner_radius);
    const bool clicked = text_button(canvas, chip.cut_right(button_width), trying ? "Cancel" : "Retry",
                                     {.tip = trying ? "Stay in the simulator (W)" : "Connect again (W)"});
    if (canvas.is_hovered(chip)) show_tooltip(canvas, link->detail);
    canvas.text(chip.inset(10, 0), link->brief, pen);
    if (!clicked) return std::nullopt;
    return trying ? Where::simulator : Where::gpu;
}

/// It takes the badge's place, since nothing on screen is live meanwhile.
bool draw_server_trouble(const Canvas& window, Rect& bar, const workbench::Workbench& bench) {
    const auto server = bench.runs().gpu_status().value_or(engine::GpuStatus{}).server;
    if (!server) return false;
    const Canvas canvas = window.named("server");
    const Tone tone = server->state == LinkState::queued ? canvas.theme().warning : canvas.theme().bad;
    const Pen pen{Face::sans_bold, normal_text, tone.ink};
    const Rect chip = bar.cut_right(std::min(canvas.width_of(server->brief, pen) + 22, bar.width));
    bar.cut_right(10);
    canvas.fill(chip, tone.wash, corner_radius);
    canvas.outline(chip, tone.ink, corner_radius);
    if (canvas.is_hovered(chip)) show_tooltip(canvas, server->detail);
    canvas.text(chip.inset(10, 0), server->brief, pen);
    return true;
}

/// A lecturer's switch for voting, or a student's for following.
bool draw_class_button(const Canvas& canvas, Rect& bar, const HeaderView& view) {
    const workbench::ClassLink& link = view.class_link;
    if (!link.is_offered() || (link.is_lecturer() && !link.is_on() && !view.presenting)) return false;
    const bool clicked = text_button(
        canvas, bar.cut_right(link.is_lecturer() ? 48 : 60), link.is_lecturer() ? "Vote" : "Follow",
        {.primary = link.is_on(),
         .tip = link.is_lecturer() ? "The class answers each question on their phones, over the network"
                                   : "Go wherever the lecturer goes"});
    bar.cut_right(4);
    return clicked;
}

bool draw_lessons_button(const Canvas& canvas, Rect& bar) {
    Rect button = bar.cut_left(100);
    const bool clicked = text_button(canvas, button, " ", {.tip = "Lessons and exercises (L)"});
    draw_icon(canvas, Icon::menu, {button.cut_left(34).x + 19, button.centre().y}, canvas.theme().text);
    canvas.text(button, "Lessons", {Face::sans_bold, small_text, canvas.theme().text});
    bar.cut_left(14);
    return clicked;
}

}  // namespace

std::string badge_text(const Result* result, bool busy) {
    if (!result) return busy ? "Running…" : "Nothing is open";
    const Trace& trace = *result->trace;
    if (nothing_ran(trace)) return "Not run";
    const bool gpu = trace.ran_on.kind == Runtime::gpu;
    std::string where = gpu ? trace.ran_on.name : "the simulator";
    if (!trace.ran_on.host.empty()) where += " at " + trace.ran_on.host;
    if (result->status == Result::Status::recording) return "Recording from " + where;
    if (result->status == Result::Status::early) return "Early result from " + where;
    return fmt::format("Live on {}", where);
}

HeaderRequest draw_header(const Canvas& window, const Rect& rect, const workbench::Workbench& bench,
                          const HeaderView& view) {
    const bool presenting = view.presenting;
    const Canvas canvas = window.named("header");
    HeaderRequest request;
    Rect bar = rect.inset(0, (rect.height - 30) / 2);
    request.list_lessons = draw_lessons_button(canvas, bar);
    const auto button = [&](Icon icon, const char* name, const char* tip) {
        const bool clicked = icon_button(canvas, bar.cut_right(30), icon, name, {.tip = tip});
        bar.cut_right(4);
        return clicked;
    };
    request.list_keys = button(Icon::question, "keys", "List the keys (?)");
    if (!presenting) {
        request.flip_theme = button(Icon::contrast, "theme", "Light or dark (T)");
        if (button(Icon::plus, "zoom in", "Zoom in (Ctrl and +)")) request.zoom = 1;
        if (button(Icon::minus, "zoom out", "Zoom out (Ctrl and -)")) request.zoom = -1;
    }
    request.present = text_button(canvas, bar.cut_right(68), presenting ? "Leave" : "Present",
                                  {.tip = "Full screen and large type, or back (P)"});
    bar.cut_right(4);
    request.flip_class = draw_class_button(canvas, bar, view);
    if (view.has_address && !presenting) {
        request.copy_link = text_button(canvas, bar.cut_right(46), "Link",
                                        {.tip = "Copy a link to this place. It carries your program too."});
        bar.cut_right(4);
    }
    if (!bench.runs().is_recording()) {
        request.compare = text_button(canvas, bar.cut_right(78), "Compare",
                                      {bench.result() != nullptr, bench.runs().pinned() != nullptr,
                                       "Keep this run beside the next, or let it go (C)"});
        bar.cut_right(12);
        if (!presenting) request.run_again = button(Icon::again, "run again", "Run again (F5)");
        request.where = draw_runtime_switch(canvas, bar, bench);
    }
    if (!draw_server_trouble(canvas, bar, bench)) draw_badge(canvas, bar, bench);
    if (const auto where = draw_link_trouble(canvas, bar, bench)) request.where = where;
    Pen pen{Face::sans_bold, title_text, canvas.theme().text};
    if (canvas.width_of(view.title, pen) > bar.width) pen.size = normal_text;
    canvas.text(bar, view.title, pen);
    return request;
}

}  // namespace tutor::gui
