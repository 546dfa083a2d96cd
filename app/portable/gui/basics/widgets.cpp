#include "gui/basics/widgets.h"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "gui/basics/imgui_versions.h"
#include "gui/basics/prose.h"

namespace tutor::gui {
namespace {

/// Clockwise from `from` to `to`, both in turns from three o'clock.
std::vector<Point> arc(float radius, float from, float to) {
    constexpr int pieces = 14;
    std::vector<Point> points;
    for (int piece = 0; piece <= pieces; ++piece) {
        const float angle =
            (from + (to - from) * static_cast<float>(piece) / pieces) * 2 * std::numbers::pi_v<float>;
        points.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    }
    return points;
}

/// Draws a button's face, and returns whether it was clicked and the colour for what is on it.
std::pair<bool, Colour> button_face(const Canvas& canvas, const Rect& rect, std::string_view id,
                                    const ButtonLook& look) {
    const Theme& theme = canvas.theme();
    const Touch touch = canvas.touch(id, rect);
    if (touch.hovered && !touch.held && !look.tip.empty()) show_tooltip(canvas, look.tip);
    const bool lit = touch.hovered && look.enabled;
    if (look.primary && look.enabled) {
        canvas.fill(rect, theme.accent.ink.faded(lit ? 0.85F : 1), 6);
        return {touch.clicked, theme.on_ink};
    }
    canvas.fill(rect, lit ? theme.accent.wash : theme.raised, 6);
    canvas.outline(rect, lit ? theme.accent.ink : theme.border, 6);
    return {touch.clicked && look.enabled, look.enabled ? theme.text : theme.muted.faded(0.45F)};
}

float segment_width(const Canvas& canvas, const Segment& segment) {
    return canvas.width_of(segment.text, {Face::sans_bold, small_text}) + 20;
}

/// Draws one of ImGui's own controls so that it fills `rect`, and returns what that returns.
bool imgui_control(const Canvas& canvas, const Rect& rect, const Pen& pen, const auto& control) {
    const SizedFont font = canvas.font(pen);
    const Rect pixels = canvas.to_pixels(rect);
    ImGui::SetCursorScreenPos({pixels.x, pixels.y});
    ImGui::SetNextItemWidth(pixels.width);
    push_font(font.font);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {6 * canvas.scale(), (pixels.height - font.line_height) / 2});
    const bool changed = control();
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return changed;
}

}  // namespace

void draw_icon(const Canvas& canvas, Icon icon, Point centre, Colour colour) {
    const Canvas at = canvas.moved(centre);
    const auto path = [&](const std::vector<Point>& points) { at.stroke(points, colour, 2); };
    switch (icon) {
        case Icon::left: return path({{2.5, -6}, {-3.5, 0}, {2.5, 6}});
        case Icon::right: return path({{-2.5, -6}, {3.5, 0}, {-2.5, 6}});
        case Icon::down: return path({{-4.5, -2}, {0, 2.5}, {4.5, -2}});
        case Icon::tick: return path({{-5, 0}, {-1.5, 3.5}, {5, -4}});
        case Icon::cross: path({{-4, -4}, {4, 4}}); return path({{-4, 4}, {4, -4}});
        case Icon::plus: path({{0, -6}, {0, 6}}); [[fallthrough]];
        case Icon::minus: return path({{-6, 0}, {6, 0}});
        case Icon::menu:
            for (const float y : {-5.F, 0.F, 5.F}) path({{-7, y}, {7, y}});
            return;
        case Icon::warning:
            at.triangle({0, -7.5}, {8, 6.5}, {-8, 6.5}, colour);
            at.line({0, -3}, {0, 2}, canvas.theme().on_ink, 2);
            return at.line({0, 3}, {0, 5}, canvas.theme().on_ink, 2);
        case Icon::info:
            at.ring({}, 7, colour, 1.5);
            path({{0, -4}, {0, -2}});
            return path({{0, -1}, {0, 4}});
        case Icon::contrast:
            at.ring({}, 7.5, colour, 1.6F);
            return at.stroke(arc(3.5, -0.25, 0.25), colour, 7);
        case Icon::question: return at.letters({-4.5, 0}, "?", {Face::sans_bold, large_text, colour});
        case Icon::again:
            path(arc(6, 0.05F, 0.85F));
            return at.triangle({7.5, -8}, {7.5, -1}, {0.5, -1.5}, colour);
    }
}

Icon icon_for(Severity severity) {
    return severity == Severity::error     ? Icon::cross
           : severity == Severity::warning ? Icon::warning
                                           : Icon::info;
}

Tone tone_for(Severity severity, const Theme& theme) {
    return severity == Severity::error     ? theme.bad
           : severity == Severity::warning ? theme.warning
                                           : theme.accent;
}

void draw_card(const Canvas& canvas, const Rect& rect) {
    canvas.fill(rect, canvas.theme().panel, corner_radius);
    canvas.outline(rect, canvas.theme().border, corner_radius);
}

void draw_placeholder(const Canvas& canvas, const Rect& rect, std::string_view text) {
    canvas.text(rect.inset(panel_padding, 0), text, {Face::sans, normal_text, canvas.theme().muted},
                Align::centre);
}

IdScope::IdScope(const std::string& name) {
    ImGui::PushID(name.c_str());
}

IdScope::~IdScope() {
    ImGui::PopID();
}

void show_tooltip(const Canvas& canvas, std::string_view text, std::optional<Point> foot) {
    const Canvas tip = canvas.named("tooltip");
    const Pen pen{Face::sans, normal_text, canvas.theme().text};
    const float width = std::min(tip.width_of(text, pen) + 4, 440.F);
    const Rect size = tip.to_pixels(Rect{0, 0, width + 20, wrapped_height(tip, width, text, pen) + 14});
    ImGui::SetNextWindowSize({size.width, size.height});
    if (foot) ImGui::SetNextWindowPos({tip.to_pixels(*foot).x, tip.to_pixels(*foot).y - size.height});
    // A window for each kind, so that what a button reports shows while its own tip does.
    ImGui::Begin(foot ? "##message" : "##tip", nullptr,
                 ImGuiWindowFlags_Tooltip | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings);
    const Point corner = tip.from_pixels({ImGui::GetWindowPos().x, ImGui::GetWindowPos().y});
    draw_wrapped(tip, {corner.x + 10, corner.y + 7}, width, text, pen);
    ImGui::End();
}

bool text_button(const Canvas& canvas, const Rect& rect, std::string_view text, const ButtonLook& look) {
    const auto [clicked, ink] = button_face(canvas, rect, text, look);
    canvas.text(rect, text, {Face::sans_bold, small_text, ink}, Align::centre);
    return clicked;
}

bool icon_button(const Canvas& canvas, const Rect& rect, Icon icon, std::string_view name,
                 const ButtonLook& look) {
    const auto [clicked, ink] = button_face(canvas, rect, name, look);
    draw_icon(canvas, icon, rect.centre(), ink);
    canvas.describe(rect, name);
    return clicked;
}

float tag_width(const Canvas& canvas, std::string_view text) {
    return canvas.width_of(text, {Face::sans_bold, small_text}) + 14;
}

void draw_tag(const Canvas& canvas, Rect& line, std::string_view text, Colour ink) {
    const Rect tag = line.cut_right(tag_width(canvas, text)).inset(0, (line.height - 18) / 2);
    canvas.fill(tag, ink, 9);
    canvas.text(tag, text, {Face::sans_bold, small_text, canvas.theme().on_ink}, Align::centre);
    line.cut_right(4);
}

float segments_width(const Canvas& canvas, const std::vector<Segment>& segments) {
    float width = 4;
    for (const Segment& segment : segments) width += segment_width(canvas, segment);
    return width;
}

std::optional<std::size_t> segmented(const Canvas& canvas, const Rect& rect,
                                     const std::vector<Segment>& segments,
                                     std::optional<std::size_t> current) {
    const Theme& theme = canvas.theme();
    canvas.fill(rect, theme.raised, 6);
    canvas.outline(rect, theme.border, 6);
    const float stretch = (rect.width - 4) / (segments_width(canvas, segments) - 4);
    Rect rest = rect.inset(2, 2);
    std::optional<std::size_t> clicked;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        const Segment& segment = segments[index];
        const Rect part = rest.cut_left(segment_width(canvas, segment) * stretch);
        const Touch touch = canvas.touch(segment.text, part);
        Colour ink = segment.enabled ? theme.text : theme.muted.faded(0.55F);
        if (index == current) {
            canvas.fill(part, theme.accent.ink, 5);
            ink = theme.on_ink;
        } else if (touch.hovered && segment.enabled) {
            canvas.fill(part, theme.accent.wash, 5);
        }
        canvas.text(part, segment.text, {Face::sans_bold, small_text, ink}, Align::centre);
        if (touch.hovered && !segment.tip.empty()) show_tooltip(canvas, segment.tip);
        if (touch.clicked && segment.enabled) clicked = index;
    }
    return clicked;
}

std::optional<float> slider(const Canvas& canvas, std::string_view id, const Rect& rect, float fraction) {
    const Theme& theme = canvas.theme();
    const Rect track = rect.inset(8, (rect.height - 4) / 2);
    canvas.fill(track, theme.border, 2);
    canvas.fill({track.x, track.y, track.width * fraction, track.height}, theme.accent.ink, 2);
    canvas.describe(rect, fmt::format("slider {}", id));
    imgui_control(canvas, rect.inset(0, (rect.height - 20) / 2), {Face::sans, small_text}, [&] {
        return ImGui::SliderFloat(fmt::format("##slider {}", id).c_str(), &fraction, 0, 1, "",
                                  ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    });
    return ImGui::IsItemActive() ? std::optional(fraction) : std::nullopt;
}

bool toggle(const Canvas& canvas, const Rect& rect, std::string_view label, bool on) {
    const Theme& theme = canvas.theme();
    Rect rest = rect;
    const Rect track = rest.cut_left(36).inset(0, (rect.height - 20) / 2);
    canvas.fill(track, on ? theme.accent.ink : theme.strong_border, 10);
    canvas.disc({on ? track.right() - 10 : track.x + 10, track.centre().y}, 7.5, theme.panel);
    canvas.describe(track, on ? "switch on" : "switch off");
    rest.cut_left(8);
    canvas.text(rest, label, {Face::sans_bold, normal_text, theme.text});
    return canvas.touch(label, rect).clicked;
}

bool check_box(const Canvas& canvas, const Rect& rect, std::string_view label, bool on) {
    const Rect line = rect.inset(0, (rect.height - 16) / 2);
    canvas.outline({line.x, line.y, line.height, line.height}, canvas.theme().strong_border, 3);
    canvas.describe(line, label);
    return imgui_control(canvas, line, {Face::sans, small_text},
                         [&] { return ImGui::Checkbox(std::string(label).c_str(), &on); });
}

FieldState text_field(const Canvas& canvas, const std::string& id, const Rect& rect, std::string& text,
                      bool wrong) {
    const Theme& theme = canvas.theme();
    canvas.fill(rect, wrong ? theme.bad.wash : theme.raised, 5);
    const bool edited = imgui_control(canvas, rect, {Face::mono, normal_text}, [&] {
        return ImGui::InputText(("##" + id).c_str(), &text, ImGuiInputTextFlags_AutoSelectAll);
    });
    const bool active = ImGui::IsItemActive();
    canvas.outline(rect, wrong ? theme.bad.ink : active ? theme.accent.ink : theme.border, 5);
    canvas.describe(rect, fmt::format("{} = {}", id, text));
    return {edited, active};
}

FieldState text_area(const Canvas& canvas, const std::string& id, const Rect& rect, std::string& text) {
    const Theme& theme = canvas.theme();
    const Rect pixels = canvas.to_pixels(rect);
    canvas.fill(rect, theme.raised, 5);
    const bool edited = imgui_control(canvas, Rect(rect).cut_top(30), {Face::mono, normal_text}, [&] {
        return ImGui::InputTextMultiline(("##" + id).c_str(), &text, {pixels.width, pixels.height});
    });
    const bool active = ImGui::IsItemActive();
    canvas.outline(rect, active ? theme.accent.ink : theme.border, 5);
    canvas.describe(rect, fmt::format("{} = {}", id, text.substr(0, text.find('\n'))));
    return {edited, active};
}

std::optional<Point> splitter(const Canvas& canvas, std::string_view id, const Rect& rect) {
    const Touch touch = canvas.touch(id, rect);
    if (touch.hovered || touch.held) canvas.fill(rect.inset(2, 2), canvas.theme().accent.ink.faded(0.6F), 2);
    return touch.held ? std::optional(canvas.pointer()) : std::nullopt;
}

}  // namespace tutor::gui
