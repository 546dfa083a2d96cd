#include "gui/panels/tour.h"

#include <algorithm>

#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

constexpr float callout_width = 400;
constexpr float callout_heading_height = 30;

float callout_height(const Canvas& canvas, float width, std::string_view text) {
    return callout_heading_height + wrapped_height(canvas, width - 32, text, {Face::sans, large_text}) + 24;
}

void draw_callout(const Canvas& canvas, const Rect& card, std::string_view heading, std::string_view text,
                  bool is_main) {
    const Theme& theme = canvas.theme();
    canvas.fill(card, is_main ? theme.accent.ink : theme.panel, corner_radius);
    canvas.outline(card, theme.accent.ink, corner_radius, 2);
    Rect body = card.inset(16, 10);
    canvas.text(body.cut_top(callout_heading_height), heading,
                {Face::sans_bold, title_text, is_main ? theme.on_ink : theme.accent.ink});
    draw_wrapped(canvas, {body.x, body.y}, body.width, text,
                 {Face::sans, large_text, is_main ? theme.on_ink : theme.text});
}

void name_panel(const Canvas& canvas, const Rect& panel, std::string_view heading, std::string_view text) {
    canvas.outline(panel, canvas.theme().accent.ink, corner_radius, 2);
    const float width = std::min(callout_width, panel.width - 16);
    const float height = callout_height(canvas, width, text);
    draw_callout(canvas, {panel.centre().x - width / 2, panel.centre().y - height / 2, width, height},
                 heading, text, false);
}

}  // namespace

void draw_tour(const Canvas& window, const Rect& whole, const TourPlaces& places) {
    const Overlay overlay("tour");
    const Canvas canvas = window.named("tour");
    canvas.fill(Rect(whole).cut_top(places.next.y - 4), canvas.theme().backdrop.faded(0.7F));
    name_panel(canvas, places.page, "1. The lesson", "Read this first. Each page has one idea.");
    name_panel(
        canvas, places.source, "2. The program",
        "A real CUDA program, which runs as you watch. Move the controls under it, or click in it to edit.");
    name_panel(
        canvas, places.run, "3. What it did",
        "The computer's memory on the left, and the GPU's on the right. Questions and output appear below.");
    constexpr std::string_view onward =
        "Or click Next. That one key takes you through every page, question and lesson.";
    const float height = callout_height(canvas, callout_width, onward);
    const Rect card{places.next.right() - callout_width, places.next.y - 16 - height, callout_width, height};
    draw_callout(canvas, card, "Press Page Down to go on", onward, true);
    const float tip = places.next.centre().x;
    canvas.triangle({tip - 12, card.bottom() - 1}, {tip + 12, card.bottom() - 1}, {tip, places.next.y - 2},
                    canvas.theme().accent.ink);
}

}  // namespace tutor::gui
