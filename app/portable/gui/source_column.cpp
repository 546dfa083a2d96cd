#include "gui/source_column.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "course/page_text.h"
#include "gui/basics/widgets.h"
#include "gui/kernel/source_marks.h"
#include "gui/panels/exercise.h"
#include "gui/panels/page.h"

namespace tutor::gui {
namespace {

constexpr float page_while_editing = 72;
constexpr float least_source_height = 150;
// A presenter's window is 9/8 of the normal size, and these make the source 21/16 and the page 3/2 of it.
constexpr float presenters_source_zoom = 7.F / 6;
/// A long page takes the first of these at which it leaves room for the source.
constexpr std::array presenters_page_zooms{12.F / 9, 11.F / 9, 10.F / 9, 1.F};
constexpr float presenters_page_share = 0.6F;

/// The kernel of this step's launch, or else of the next, or of the last. If the page talks about launches,
/// the others count only at their own step. None for a run that ended with no launch.
std::optional<std::string> kernel_near(const Trace& trace, const Position& position,
                                       const std::vector<int>& spoken_of) {
    const auto is_spoken_of = [&](const Step& step) {
        return step.launch && step.where.file == 0 && std::ranges::count(spoken_of, step.where.line) > 0;
    };
    const bool speaks_of_any = std::ranges::any_of(trace.steps, is_spoken_of);
    std::string kernel;
    for (StepIndex at = 0; at < std::ssize(trace.steps); ++at) {
        if (!trace.steps[at].launch ||
            (speaks_of_any && at != position.step && !is_spoken_of(trace.steps[at])))
            continue;
        kernel = trace.steps[at].launch->kernel;
        if (at >= position.step) break;
    }
    if (kernel.empty() && trace.ending.kind == Ending::Kind::exited) return std::nullopt;
    return kernel.substr(0, kernel.find_first_of("(<"));
}

Location current_line(const Trace& trace, const Position& position) {
    if (const Step* step = step_of(trace, position)) return step->where;
    return position.step < 0 ? Location{} : trace.ending.where;
}

/// What the source scrolls to when no line is current.
Location nearest_line(const Trace& trace, const Position& position) {
    // Before the first call the class is asked about the ones that follow, so those should be in view.
    const std::size_t count = trace.steps.size();
    if (count > 0)
        return trace.steps[position.step < 0 ? std::min<std::size_t>(count / 2, 3) : count - 1].where;
    const auto error = std::ranges::find(trace.program.messages, Severity::error, &CompilerMessage::severity);
    return error == trace.program.messages.end() ? Location{} : error->where;
}

}  // namespace

bool SourceColumn::take_letter(char letter) {
    const workbench::LessonState* state = bench_.lesson_state();
    auto setting =
        state ? parameters_.take_letter(letter, state->lesson.parameters, state->values) : std::nullopt;
    if (setting) bench_.set_value(setting->name, std::move(setting->value));
    return setting.has_value();
}

void SourceColumn::draw_parameters(const Canvas& canvas, Rect& column, bool presenting, bool is_short) {
    const workbench::LessonState* state = bench_.lesson_state();
    if (!state) return;
    const auto height_of = [&](const std::vector<course::Parameter>& some) {
        return ParametersPanel::height(canvas, column.width, some);
    };
    const std::vector<course::Parameter> named = parameters_named(state->lesson, state->current_page());
    const auto is_needed = [&](const course::Parameter& each) {
        return parameters_.is_chosen(each) ||
               std::ranges::count(named, each.name, &course::Parameter::name) > 0;
    };
    std::vector<course::Parameter> shown = state->lesson.parameters;
    const bool is_crowded =
        is_short || (bench_.navigation().kernel() &&
                     column.height - height_of(shown) - page_height_ < least_source_height);
    if (presenting || is_crowded) {
        std::vector<course::Parameter> needed = shown;
        std::erase_if(needed, std::not_fn(is_needed));
        const bool wants_more = !is_crowded && !shown.empty();
        const float most = std::max(height_of(needed), wants_more ? height_of({shown[0]}) : 0);
        // Switches and choices outlast sliders, and earlier ones later ones.
        for (const bool few_settings : {false, true}) {
            for (std::size_t at = shown.size(); at-- > 0 && height_of(shown) > most;) {
                if (!is_needed(shown[at]) && has_few_settings(shown[at]) == few_settings)
                    shown.erase(shown.begin() + static_cast<std::ptrdiff_t>(at));
            }
        }
    }
    const float height = height_of(shown);
    if (height == 0) return;
    if (auto setting = parameters_.draw(canvas, column.cut_bottom(height), shown, state->values))
        bench_.set_value(setting->name, std::move(setting->value));
    column.cut_bottom(panel_gap);
}

void SourceColumn::draw_task(const Canvas& canvas, Rect& column) {
    const float most = column.height * (editor_.wants_room() ? 0.3F : 0.55F);
    const float height = std::min(exercise_height(canvas, column.width, exercise_), most);
    const ExerciseRequest request = draw_exercise(canvas, column.cut_top(height), exercise_);
    column.cut_top(panel_gap);
    if (request.hint) exercise_.show_hint();
    if (request.check) exercise_.check();
    if (request.input) exercise_.choose_input(*request.input);
}

void SourceColumn::draw_lesson_page(const Canvas& canvas, Rect& column, const workbench::LessonState& state,
                                    bool presenting) {
    const course::Lesson& lesson = state.lesson;
    const workbench::Result* result = bench_.result();
    const std::pair wanted(result ? result->serial : 0, state.page);
    if (std::exchange(page_shown_, wanted) != wanted || !result) {
        page_text_ = result ? course::page_text(lesson, state.current_page(), result->values, *result->trace)
                            : course::page_text(lesson, state.current_page(), state.values, {});
    }
    const PageView view{lesson, state.page, page_text_, course_.next_lesson(), !presenting};
    float zoom = 1;
    for (const float larger : presenters_page_zooms) {
        zoom = presenting ? larger : 1;
        page_height_ = zoom * page_height(canvas.moved({}, zoom), column.width / zoom, view);
        if (!presenting || page_height_ <= column.height * presenters_page_share) break;
    }
    editor_.draw_caveat(canvas, column);
    const float most = editor_.wants_room()
                           ? page_while_editing
                           : std::max(column.height * (presenting ? presenters_page_share : 0.5F),
                                      column.height - least_source_height - panel_gap);
    const Rect rect = page_rect_ = column.cut_top(std::min(page_height_, most));
    if (const auto page = draw_page(canvas.moved({rect.x, rect.y}, zoom),
                                    {0, 0, rect.width / zoom, rect.height / zoom}, view))
        *page < std::ssize(lesson.pages) ? bench_.navigation().open_page(*page)
                                         : course_.open_lesson(*view.next);
    column.cut_top(panel_gap);
}

/// To the next call made from that line, or inside a kernel to the next time that it runs.
void SourceColumn::go_to_line(Location where) {
    if (bench_.navigation().kernel())
        return void(bench_.navigation().move_in_kernel(kernel::RunToLine{where}));
    const auto& steps = bench_.result()->trace->steps;
    const auto count = static_cast<StepIndex>(steps.size());
    for (StepIndex distance = 1; distance <= count; ++distance) {
        const StepIndex at = (std::min(bench_.position().step, count - 1) + distance) % count;
        if (steps[at].where == where || std::ranges::count(steps[at].stack, where, &Frame::where) > 0)
            return bench_.navigation().go_to(at);
    }
}

void SourceColumn::show_page_in_source(const Theme& theme, bool presenting, SourceView& view) const {
    const workbench::LessonState* state = bench_.lesson_state();
    if (!state || view.sources.empty()) return;
    view.folding = state->lesson.folding;
    view.is_excerpt = presenting;
    view.speaks_of_warnings = state->current_page().shows_compiler_messages;
    view.spoken_of = course::lines_holding(view.sources[0].text, state->current_page().lines);
    view.kernel = kernel_near(*bench_.result()->trace, bench_.position(), view.spoken_of);
    for (const int line : view.spoken_of) view.marks.push_back({{0, line}, "", theme.constant, ""});
    // Until the reader moves, what the page talks about comes before where the run stands.
    const bool has_run = bench_.result()->trace->ending.kind != Ending::Kind::not_compiled;
    if (!view.spoken_of.empty() && !pointed_at_ && !view.is_stepping && has_run &&
        (presenting ? view.current.line == 0 : !bench_.navigation().own_bookmark()))
        view.focus = {0, view.spoken_of.front()};
}

void SourceColumn::draw_source(const Canvas& canvas, const Rect& rect, bool presenting) {
    const workbench::Result& result = *bench_.result();
    const Trace& trace = *result.trace;
    SourceView view{.sources = trace.program.sources,
                    .current = current_line(trace, bench_.position()),
                    .changed_lines = result.changed_lines,
                    .compared_with = result.compared_with};
    if (pointed_at_ && pointed_at_->second != bench_.position()) pointed_at_.reset();
    view.focus = pointed_at_             ? pointed_at_->first
                 : view.current.line > 0 ? view.current
                                         : nearest_line(trace, bench_.position());
    if (const auto selected = bench_.navigation().selected_finding())
        view.marks = marks_of(trace.findings[*selected], canvas.theme());
    if (pointed_at_ && !pointed_tag_.empty())
        view.marks.push_back({pointed_at_->first, pointed_tag_, canvas.theme().changed, ""});
    if (const workbench::KernelState* state = bench_.navigation().kernel())
        show_kernel_in_source(*state, canvas.theme(), view);
    show_page_in_source(canvas.theme(), presenting, view);
    const float zoom = presenting && !view.is_stepping ? presenters_source_zoom : 1;
    const Rect whole{0, 0, rect.width / zoom, rect.height / zoom};
    if (const auto clicked = editor_.draw(canvas.moved({rect.x, rect.y}, zoom), whole, view))
        go_to_line(*clicked);
}

void SourceColumn::draw(const Canvas& canvas, Rect column, bool presenting, bool is_short) {
    draw_parameters(canvas, column, presenting, is_short);
    if (const workbench::LessonState* state = bench_.lesson_state())
        draw_lesson_page(canvas, column, *state, presenting);
    if (exercise_.exercise()) draw_task(canvas, column);
    source_rect_ = column;
    bench_.result() ? draw_source(canvas, column, presenting) : void(editor_.draw(canvas, column, {}));
}

}  // namespace tutor::gui
