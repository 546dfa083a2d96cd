#include "gui/run_column.h"

#include <algorithm>

#include "gui/basics/widgets.h"
#include "gui/matrix/matrix_panel.h"
#include "gui/why_panel.h"

namespace tutor::gui {
namespace {

constexpr float switch_height = 26;
constexpr float corner_switch_width = 176;
constexpr std::size_t debugger_panel = 1;

std::size_t panel_with(char key) {
    return std::ranges::find(run_panel_kinds(), key, &RunPanelKind::key) - run_panel_kinds().begin();
}

/// The one that the lesson's page asks for, or 0. A question needs the panel that it is asked in.
std::size_t panel_of_page(const workbench::Workbench& bench) {
    if (!bench.lesson_state() || bench.navigation().is_asking()) return 0;
    switch (bench.lesson_state()->current_page().panel) {
        case course::Page::Panel::cost: return panel_with(cost_panel_key);
        case course::Page::Panel::streams: return panel_with(streams_panel_key);
        default: return 0;
    }
}

void carry_out(const PanelRequest& request, workbench::Workbench& bench) {
    workbench::Navigation& navigation = bench.navigation();
    if (request.cost_of) bench.costs().request(*request.cost_of);
    if (request.choice) navigation.answer(request.choice);
    if (request.advance) navigation.advance();
    if (request.ask_again) navigation.ask_again();
    if (request.finding) navigation.select_finding(*request.finding, request.remark);
    bench.matrices().take(request.matrices);
    if (request.position) navigation.go_to(*request.position);
    if (request.allow_replay) bench.runs().allow_replay();
    if (request.kernel_move) navigation.move_in_kernel(*request.kernel_move);
    if (request.edit) bench.apply(*request.edit);
}

}  // namespace

RunColumn::RunColumn(workbench::Workbench& bench) : bench_(bench) {
    for (const RunPanelKind& kind : run_panel_kinds()) panels_.push_back(kind.make());
}

std::size_t RunColumn::shown() const {
    const std::size_t wanted =
        chosen_at_ == bench_.navigation().pages_opened() ? chosen_ : panel_of_page(bench_);
    if (wanted > 0 && bench_.result() && run_panel_kinds()[wanted].applies(bench_)) return wanted;
    return bench_.navigation().kernel() ? debugger_panel : 0;
}

void RunColumn::choose(std::size_t index) {
    chosen_ = index == debugger_panel ? 0 : index;
    chosen_at_ = bench_.navigation().pages_opened();
    if (index == debugger_panel) bench_.navigation().enter_kernel();
    if (index == 0 && bench_.navigation().kernel()) bench_.navigation().leave_kernel();
}

void RunColumn::hide() {
    for (const auto& panel : panels_) panel->hide();
}

bool RunColumn::take_key(const KeyEvent& event) {
    if (!bench_.result()) return false;
    if (panels_[shown()]->take_key(event, bench_)) return true;
    if (event.key != Key::escape || shown() <= debugger_panel) return false;
    chosen_ = 0;
    chosen_at_ = bench_.navigation().pages_opened();
    return true;
}

void RunColumn::take_letter(char letter) {
    for (std::size_t index = 0; index < panels_.size(); ++index) {
        const RunPanelKind& kind = run_panel_kinds()[index];
        if (kind.key != letter || !kind.applies(bench_)) continue;
        const bool goes_back_to_debugger = index != debugger_panel && bench_.navigation().kernel();
        choose(shown() != index ? index : goes_back_to_debugger ? debugger_panel : 0);
    }
    panels_[shown()]->take_letter(letter, bench_);
}

PanelRequest RunColumn::draw(const Canvas& window, Rect rect, bool presenting) {
    const std::size_t current = shown();
    std::vector<std::size_t> offered;
    std::vector<Segment> segments;
    std::size_t selected = 0;
    for (std::size_t index = 0; index < panels_.size(); ++index) {
        const RunPanelKind& kind = run_panel_kinds()[index];
        if (index != current) panels_[index]->hide();
        if (!kind.applies(bench_) || (index != current && !panels_[index]->is_offered())) continue;
        if (index == current) selected = offered.size();
        offered.push_back(index);
        segments.push_back({kind.title, true, index == current ? "" : kind.tip});
    }
    // Two choices fit in the panel's corner. More get a row of their own.
    Rect bar{rect.right() - corner_switch_width, rect.y + 6, corner_switch_width - 8, switch_height};
    if (offered.size() > 2) {
        bar = rect.cut_top(switch_height);
        rect.cut_top(4);
    }
    PanelRequest request = panels_[current]->draw(
        window, rect, {bench_, presenting, offered.size() == 2 ? corner_switch_width : 0});
    if (offered.size() > 1) {
        if (const auto clicked = segmented(window.named("view"), bar, segments, selected))
            choose(offered[*clicked]);
    }
    carry_out(request, bench_);
    if (request.open_matrix) choose(panel_with(matrix_panel_key));
    if (request.open_why) choose(panel_with(why_panel_key));
    auto& why = static_cast<WhyPanel&>(*panels_[panel_with(why_panel_key)]);
    if (const auto& cell = request.why_in_kernel) why.open({{.base = cell->base}, cell->offset, 4}, bench_);
    if (const auto& cell = request.why) {
        why.open({{.region = cell->region}, cell->offset, cell->size}, bench_);
        choose(panel_with(why_panel_key));
    }
    if (shown() == panel_with(why_panel_key)) why.poll(bench_.runs());
    return request;
}

}  // namespace tutor::gui
