#include "gui/panels/exercise.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

using engine::Verdict;

constexpr float exercise_title_height = 42;
constexpr float inputs_height = 30;

int hints_shown(const workbench::ExerciseState& state) {
    return std::clamp(state.progress().hints_shown, 0, static_cast<int>(state.exercise()->hints.size()));
}

/// The newest hint comes first, so that it is in view.
std::vector<course::MarkdownBlock> task_and_hints(const workbench::ExerciseState& state) {
    std::string markdown;
    for (int hint = hints_shown(state); hint > 0; --hint)
        markdown += fmt::format("**Hint {}.** {}\n\n", hint, state.exercise()->hints[hint - 1]);
    return course::parse_markdown(markdown + task_with_requirements(*state.exercise()));
}

/// With spaces alone, "8 320" would read as one number.
std::string input_text(const std::vector<std::string>& arguments) {
    return fmt::to_string(fmt::join(arguments, ", "));
}

std::string verdict_text(const workbench::ExerciseState& state) {
    if (state.is_judging()) return "Trying it on several inputs…";
    const auto& verdict = state.verdict();
    if (!verdict) return "";
    if (verdict->kind == Verdict::Kind::solved)
        return fmt::format("Solved: it is right on all {} inputs.", verdict->inputs_passed);
    if (verdict->kind == Verdict::Kind::not_judged) return "It could not be judged. " + verdict->reason;
    const std::string input = input_text(verdict->arguments);
    const course::MarkedPart total = total_of(verdict->parts);
    const std::string marks = state.exercise()->marks && total.out_of > 0
                                  ? fmt::format(": {} of {} marks", course::marks_text(total.marks),
                                                course::marks_text(total.out_of))
                                  : "";
    return fmt::format("Not yet{}. {}{}", marks, verdict->reason, input.empty() ? "" : " Input: " + input);
}

float verdict_height(const Canvas& canvas, float width, const std::string& text) {
    return text.empty() ? 0 : wrapped_height(canvas, width - 2 * panel_padding, text, {}) + 10;
}

std::optional<std::size_t> draw_inputs(const Canvas& canvas, Rect line,
                                       const workbench::ExerciseState& state) {
    std::vector<Segment> inputs;
    for (const auto& arguments : state.inputs())
        inputs.push_back({.text = input_text(arguments), .tip = "The program's arguments (- and +)"});
    line.cut_left(canvas.text(line, "Run it with", {Face::sans, normal_text, canvas.theme().text}) + 8);
    return segmented(canvas, line.cut_left(std::min(line.width, segments_width(canvas, inputs))), inputs,
                     state.input());
}

}  // namespace

float exercise_height(const Canvas& window, float width, const workbench::ExerciseState& state) {
    const float verdict = verdict_height(window, width, verdict_text(state));
    return exercise_title_height + inputs_height + (verdict > 0 ? verdict + 6 : 0) +
           blocks_height(window, width - 2 * panel_padding, task_and_hints(state), large_text) + 8;
}

ExerciseRequest draw_exercise(const Canvas& window, const Rect& rect, const workbench::ExerciseState& state) {
    const Canvas canvas = window.named("exercise");
    const Theme& theme = canvas.theme();
    draw_card(canvas, rect);
    Rect body = rect.inset(1, 0);
    Rect title = body.cut_top(exercise_title_height).inset(panel_padding - 1, 8);
    const int left = static_cast<int>(state.exercise()->hints.size()) - hints_shown(state);
    ExerciseRequest request;
    request.check = text_button(canvas, title.cut_right(112), "Check my fix",
                                {!state.is_judging(), true, "Run it on several inputs (K)"});
    title.cut_right(6);
    request.hint = text_button(canvas, title.cut_right(100), fmt::format("Hint ({} left)", left),
                               {.enabled = left > 0, .tip = "One hint at a time (H)"});
    canvas.text(title, state.progress().solved ? "Exercise: solved" : "Exercise",
                {Face::sans_bold, large_text, theme.accent.ink});

    body.cut_bottom(6);
    request.input = draw_inputs(canvas, body.cut_bottom(inputs_height).inset(panel_padding - 1, 2), state);
    ScrollArea area(canvas, "exercise", body);
    const std::string verdict = verdict_text(state);
    float y = verdict_height(canvas, rect.width, verdict);
    if (y > 0) {
        const auto kind = state.verdict().value_or(Verdict{Verdict::Kind::not_judged}).kind;
        const Tone tone = kind == Verdict::Kind::solved       ? theme.good
                          : kind == Verdict::Kind::not_solved ? theme.bad
                                                              : theme.accent;
        area.canvas().fill({0, 0, body.width, y}, tone.wash);
        draw_wrapped(area.canvas(), {panel_padding - 1, 5}, rect.width - 2 * panel_padding, verdict,
                     {Face::sans, normal_text, theme.text});
        y += 6;
    }
    const std::vector<course::MarkdownBlock> text = task_and_hints(state);
    const float width = rect.width - 2 * panel_padding;
    const float size =
        y + blocks_height(canvas, width, text, large_text) <= body.height ? large_text : normal_text;
    area.set_length(y + draw_blocks(area.canvas(), {panel_padding - 1, y}, width, text, size));
    return request;
}

}  // namespace tutor::gui
