#include "gui/kernel/explanations.h"

#include <fmt/core.h>

#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

/// Where the row is short, the type shrinks, and then the first stages go: the source shows those.
void draw_explanation(const Canvas& canvas, Rect line, const kernel::Explanation& explanation) {
    const Theme& theme = canvas.theme();
    const std::string outcome = kernel::outcome_text(explanation);
    const Colour ink = !explanation.trouble.empty() || explanation.reads == "?" ? theme.bad.ink
                       : explanation.writes                                     ? theme.changed.ink
                                                                                : theme.accent.ink;
    const Pen outcome_pen{Face::sans_bold, normal_text, ink};
    const float room = line.width - (outcome.empty() ? 0 : canvas.width_of(outcome, outcome_pen) + 12);
    Pen pen{Face::mono, normal_text, theme.text};
    std::size_t first = 0;
    const auto fits = [&] { return canvas.width_of(kernel::stages_text(explanation, first), pen) <= room; };
    if (!fits()) pen.size = small_text;
    while (!fits() && first + 1 < explanation.stages.size()) ++first;
    if (first > 0 && canvas.is_hovered(line)) show_tooltip(canvas, kernel::stages_text(explanation));
    line.cut_left(
        canvas.text({line.x, line.y, room, line.height}, kernel::stages_text(explanation, first), pen) + 12);
    canvas.text(line, outcome, outcome_pen);
}

}  // namespace

void draw_explanations(const Canvas& canvas, Rect rect, std::span<const kernel::Explanation> explanations) {
    for (; !explanations.empty() && (explanations.size() == 1 || rect.height >= 2 * explanation_height);
         explanations = explanations.subspan(1))
        draw_explanation(canvas, rect.cut_top(explanation_height), explanations.front());
    const Pen pen{Face::mono, small_text, canvas.theme().text};
    std::string brief;
    std::size_t left_out = 0;
    std::string whole;
    for (const kernel::Explanation& explanation : explanations) {
        const std::string longer = fmt::format("{}{}{} {}", brief, brief.empty() ? "" : " · ",
                                               explanation.stages.back(), kernel::outcome_text(explanation));
        const bool is_last = &explanation == &explanations.back();
        if (brief.empty() ||
            (left_out == 0 && canvas.width_of(longer + (is_last ? "" : " · 0 more"), pen) <= rect.width)) {
            brief = longer;
        } else {
            ++left_out;
        }
        whole += fmt::format("{}{}  {}", whole.empty() ? "" : "\n", kernel::stages_text(explanation),
                             kernel::outcome_text(explanation));
    }
    if (brief.empty()) return;
    const Rect line = rect.cut_top(explanation_height);
    canvas.text(line, left_out == 0 ? brief : fmt::format("{} · {} more", brief, left_out), pen);
    if (canvas.is_hovered(line)) show_tooltip(canvas, whole);
}

}  // namespace tutor::gui
