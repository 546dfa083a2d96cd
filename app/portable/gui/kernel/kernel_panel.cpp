#include "gui/kernel/kernel_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"
#include "gui/details.h"
#include "gui/kernel/explanations.h"
#include "gui/kernel/finding_tab.h"
#include "gui/kernel/grid_tab.h"
#include "gui/panels/question.h"

namespace tutor::gui {
namespace {

constexpr std::size_t least_explanation_rows = 2;
constexpr std::size_t most_explanation_rows = 4;

void draw_trouble(const Canvas& canvas, Rect& body, const std::string& text, Severity severity) {
    const Tone tone = tone_for(severity, canvas.theme());
    const Pen pen{Face::sans, normal_text, canvas.theme().text};
    const Rect strip = body.cut_top(wrapped_height(canvas, body.width - 34, text, pen) + 6);
    canvas.fill(strip, tone.wash, 4);
    draw_icon(canvas, icon_for(severity), {strip.x + 14, strip.y + 3 + line_spacing(pen.size) / 2}, tone.ink);
    draw_wrapped(canvas, {strip.x + 28, strip.y + 3}, strip.width - 34, text, pen);
    body.cut_top(4);
}

}  // namespace

bool draw_replay_question(const Canvas& canvas, Rect& body) {
    draw_trouble(
        canvas, body,
        "This is a saved trace. To look inside it, its program must be compiled and run on this computer, "
        "where it can do whatever you can.",
        Severity::warning);
    const bool agrees =
        text_button(canvas, body.cut_top(28).cut_left(170), "Trust and run (Enter)", {.primary = true});
    body.cut_top(4);
    return agrees;
}

std::vector<KernelPanel::Tab> KernelPanel::tabs_for(const workbench::Navigation& navigation) {
    std::vector<Tab> tabs{Tab::arrays, Tab::grid, Tab::accesses};
    if (navigation.kernel()->finding()) tabs.push_back(Tab::finding);
    if (navigation.question()) tabs.push_back(Tab::question);
    return tabs;
}

void KernelPanel::take_letter(char letter, const workbench::Workbench& bench) {
    const std::vector<Tab> tabs = tabs_for(bench.navigation());
    if (letter == 'd') tab_ = tabs[(std::ranges::find(tabs, tab_) - tabs.begin() + 1) % tabs.size()];
    if (letter != 'a') return;
    if (std::exchange(tab_, Tab::arrays) == Tab::arrays) arrays_.enlarge_next();
}

void KernelPanel::suggest_tab(const workbench::Navigation& navigation) {
    const std::optional<std::size_t> finding = navigation.kernel()->finding();
    const std::pair suggested(navigation.is_asking() ? Tab::question
                              : finding              ? Tab::finding
                                                     : Tab::arrays,
                              finding);
    if (std::exchange(suggested_, suggested) != suggested ||
        std::ranges::count(tabs_for(navigation), tab_) == 0)
        tab_ = suggested.first;
}

void KernelPanel::draw_tabs(const Canvas& canvas, Rect& line, const workbench::Navigation& navigation) {
    constexpr std::array names{"Arrays", "Grid", "Accesses", "Finding", "Question"};
    constexpr std::array tips{"Shared and global memory at this moment (D)", "Pick a block and a thread (D)",
                              "Every read and write of this thread (D)", "", ""};
    const std::vector<Tab> tabs = tabs_for(navigation);
    std::vector<Segment> segments;
    segments.reserve(tabs.size());
    for (const Tab tab : tabs)
        segments.push_back({names.at(static_cast<std::size_t>(tab)), true,
                            tab == tab_ ? "" : tips.at(static_cast<std::size_t>(tab))});
    const Rect room = line.cut_left(std::min(line.width, segments_width(canvas, segments)));
    if (const auto clicked = segmented(canvas, room, segments, std::ranges::find(tabs, tab_) - tabs.begin()))
        tab_ = tabs[*clicked];
    line.cut_left(10);
}

void KernelPanel::draw_status(const Canvas& canvas, Rect& body, const kernel::Debugger& debugger) {
    const kernel::Stepper& stepper = debugger.stepper();
    const kernel::Scene* scene = debugger.scene().get();
    const std::string block = coordinates_text(stepper.thread().block, stepper.launch().grid);
    if (!scene) {
        if (!stepper.is_waiting())
            return draw_trouble(canvas, body,
                                fmt::format("Block {} cannot be stepped. {}", block, stepper.trouble()),
                                Severity::warning);
        return draw_trouble(
            canvas, body,
            fmt::format("Running the program again on the simulator, to record block {}…", block),
            Severity::note);
    }
    const Theme& theme = canvas.theme();
    const Rect first = body.cut_top(24);
    Rect line = first;
    const bool is_stuck = !stepper.trouble().empty();
    if (is_stuck) draw_icon(canvas, Icon::warning, line.cut_left(20).inset(2, 0).centre(), theme.warning.ink);
    const std::string text = stepper.is_waiting() ? "Recording another part of this block…"
                             : is_stuck           ? stepper.trouble()
                                                  : scene->status;
    Pen pen{Face::sans_bold, normal_text, is_stuck ? theme.warning.ink : theme.text};
    if (canvas.width_of(text, pen) > line.width) pen.size = small_text;
    line.cut_left(canvas.text(line, text, pen) + 12);
    const Pen aside{Face::sans, small_text, theme.muted};
    std::string where = fmt::format("block {}, in {}", block, scene->call_stack);
    if (stepper.launch().grid.count() == 1 || canvas.width_of(where, aside) > line.width)
        where = "in " + scene->call_stack;
    if (line.width > 40) canvas.text(line, where, aside, Align::right);
    if (canvas.is_hovered(first)) show_tooltip(canvas, fmt::format("{}\nIn {}.", text, scene->call_stack));
    if (tab_ == Tab::finding || tab_ == Tab::grid) return;

    if (std::exchange(page_, debugger.page()) != debugger.page()) explanation_rows_ = least_explanation_rows;
    explanation_rows_ = std::clamp(scene->explanations.size(), explanation_rows_, most_explanation_rows);
    Rect rows = body.cut_top(explanation_height * static_cast<float>(explanation_rows_));
    draw_explanations(canvas.named("line"), rows, scene->explanations);
    if (scene->table.active != 0 &&
        !kernel::has_lane(scene->table.active, kernel::lane_of(stepper.thread().thread)))
        canvas.text(rows.cut_top(explanation_height), "Click an active lane below to see what it does here.",
                    {Face::sans, normal_text, theme.muted});
    canvas.fill(body.cut_top(6).inset(0, 2.5), theme.border);
}

PanelRequest KernelPanel::draw(const Canvas& window, const Rect& rect, const PanelInput& input) {
    const workbench::Navigation& navigation = input.bench.navigation();
    const workbench::KernelState& state = *navigation.kernel();
    const Canvas canvas = window.named("kernel");
    suggest_tab(navigation);
    draw_card(canvas, rect);
    Rect body = rect.inset(panel_padding - 2, 5);
    Rect line = body.cut_top(28).inset(0, 1);
    line.cut_right(input.corner_width);
    draw_tabs(canvas.named("kernel tabs"), line, navigation);
    if (tab_ == Tab::question)
        return draw_question_tab(
            canvas, line, body.inset(1 - panel_padding, 0), *navigation.question(),
            input.presenting ? presenters_question_zoom(canvas, body, *navigation.question()) : 1);

    PanelRequest request;
    if (tab_ == Tab::accesses && accesses_.has_cell()) {
        request.open_why = text_button(canvas, line.cut_left(std::min(line.width, 120.F)), "Why this value?",
                                       {.tip = "Back through what it was computed from (Y)"});
    }
    const bool ran_on_gpu = state.stepper().trace().ran_on.kind == Runtime::gpu;
    canvas.text(line, ran_on_gpu ? "Simulated: a GPU may differ" : "Simulated",
                {Face::sans, small_text, canvas.theme().muted}, Align::right);
    const bool may_replay = input.bench.runs().may_replay();
    if (may_replay) {
        draw_status(canvas.named("status"), body, state.debugger());
    } else {
        request.allow_replay = draw_replay_question(canvas.named("status"), body);
    }
    if (tab_ == Tab::accesses) {
        request.kernel_move = accesses_.draw(canvas, body, state);
    } else if (tab_ == Tab::finding) {
        request.kernel_move = draw_finding_tab(canvas, body, state);
    } else if (tab_ == Tab::grid || !may_replay ||
               (!state.debugger().scene() && !state.stepper().is_waiting())) {
        if (const auto thread = draw_grid_tab(canvas, body, state))
            request.kernel_move = kernel::PickThread{*thread};
    } else if (auto cell = arrays_.draw(canvas, body, state.debugger(), input.bench.matrices().shapes())) {
        request.why_in_kernel = cell->cell;
        accesses_.show(std::move(cell));
        tab_ = Tab::accesses;
    }
    return request;
}

}  // namespace tutor::gui
