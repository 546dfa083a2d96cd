#include "gui/memory_panel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "export/svg.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

/// The steps that the lesson's page goes through, or the one that its answer shows. A reader who steps
/// elsewhere gets none, and so one scale for the whole run.
std::optional<std::pair<StepIndex, StepIndex>> page_steps(const workbench::Workbench& bench) {
    if (!bench.lesson_state()) return std::nullopt;
    const course::Page& page = bench.lesson_state()->current_page();
    const Trace& trace = *bench.result()->trace;
    const StepIndex first = course::position_of({page.at}, trace).step;
    const StepIndex last = course::position_of({page.through.value_or(page.at)}, trace).step;
    const StepIndex now = bench.position().step;
    if (now >= first && now <= last) return std::pair(first, last);
    return bench.navigation().own_bookmark() ? std::nullopt : std::optional(std::pair(now, now));
}

}  // namespace

void MemoryPanel::take_letter(char letter, const workbench::Workbench& bench) {
    switch (letter) {
        case 'a': return view_.flip_all_variables();
        case 'd': return details_.next_tab(bench);
        case 'b': return details_.compare_next(*bench.result()->trace, view_.regions_shown());
        case 'r': return details_.flip_whole_run();
        case 's': saves_picture_ = true; return;
        default: return;
    }
}

PanelRequest MemoryPanel::draw(const Canvas& window, const Rect& rect, const PanelInput& input) {
    const workbench::Workbench& bench = input.bench;
    const Trace& trace = *bench.result()->trace;
    details_.follow(window, rect, input);
    const auto selected = bench.navigation().selected_finding();
    const PictureInput view{*bench.result(),
                            bench.position(),
                            selected ? &trace.findings[*selected] : nullptr,
                            bench.navigation().hides_what_follows(),
                            input.corner_width > 0 ? input.corner_width - panel_padding : 0,
                            &bench.matrices(),
                            page_steps(bench),
                            input.presenting && !details_height_ ? details_.height_to_spare() : 0};

    // The tabs get the height that the picture does not need, or up to 30% if they need more. A tab that
    // explains the picture may take half, and the picture is scaled down to stay whole.
    const float room = rect.height - panel_gap;
    const Details::Tab tab = details_.tab();
    const float least = details_height_.value_or(details_.least_height(window, rect.width, bench));
    const bool explaining = tab != Details::Tab::values && tab != Details::Tab::output && !details_height_;
    const float asked = details_.wanted_height(window, rect.width, bench, false);
    const float due =
        std::min(details_.wanted_height(window, rect.width, bench, true), room * (explaining ? 0.5F : 0.3F));
    const float most_for_picture = room - (explaining ? std::max(least, due) : least);
    const float spare = room - view_.prepare(window, rect.width, most_for_picture, view);
    const float wanted =
        view_.takes_reserve() ? least - view.reserve : std::max(least, std::min(asked, std::max(spare, due)));

    Rect top = rect;
    const Rect details = top.cut_bottom(details_height_.value_or(wanted));
    if (const auto dragged = splitter(window, "details", top.cut_bottom(panel_gap)))
        details_height_ = std::round(
            std::clamp(rect.bottom() - dragged->y - panel_gap / 2, 40.F, std::max(40.F, room - 160)));
    const picture::Box* clicked = view_.draw(window, top, view);
    if (clicked && clicked->region) details_.compare(trace, *clicked->region);
    PanelRequest request = details_.draw(window, details, bench);
    request.why = view_.take_clicked_cell();
    if (clicked && !request.why && (clicked->is_matrix || clicked->shared)) {
        request.matrices.pick = workbench::MatrixId{clicked->shared.value_or(clicked->region.value_or(0)),
                                                    clicked->shared.has_value()};
        request.open_matrix = true;
    }
    if (std::exchange(saves_picture_, false))
        request.picture = {exporting::step_svg(trace, bench.position(), view_.picture(), window.theme()),
                           window.to_pixels(top)};
    return request;
}

}  // namespace tutor::gui
