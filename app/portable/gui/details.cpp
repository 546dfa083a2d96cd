#include "gui/details.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gui/basics/widgets.h"
#include "gui/panels/question.h"
#include "gui/panels/values.h"
#include "trace/verdict.h"
#include "views/picture/pending_copies.h"
#include "views/picture/step_memory.h"
#include "views/picture/wording.h"

namespace tutor::gui {
namespace {

constexpr float tabs_height = 36;
constexpr float details_foot = 4;
constexpr float next_question_width = 112;
constexpr float ask_again_width = 84;
constexpr float most_kept_for_answer = 166;
/// A presenter's question is enlarged only as far as it leaves the rest of the column to the picture.
constexpr float enlarged_question_share = 0.35F;

/// The 2 spare pixels keep rounding from adding a scrollbar.
float height_with_tabs(float body) {
    return tabs_height + std::max(values_height, body + 2) + details_foot;
}

Details::Tab suggested_tab(const workbench::Workbench& bench, const Trace& trace) {
    if (bench.navigation().is_asking()) return Details::Tab::question;
    const bool page_asks = bench.lesson() && bench.lesson_state()->current_page().shows_compiler_messages;
    if (page_asks || trace.ending.kind == Ending::Kind::not_compiled) return Details::Tab::compiler;
    if (bench.navigation().selected_finding()) return Details::Tab::findings;
    const bool printed = !trace.output.empty() || !trace.error_output.empty();
    const Step* step = step_of(trace, bench.position());
    // A kernel's printf shows during the call that waits for it.
    const bool prints_now = step && step->output_end > step->output_begin;
    return prints_now || (printed && bench.position() == end_of(trace)) ? Details::Tab::output
                                                                        : Details::Tab::values;
}

/// The same variable or block in another run of the program.
std::optional<RegionId> find_again(const Trace& trace, const Region& region) {
    const auto alike = [&](const Region& other) {
        return other.space == region.space && other.name == region.name && other.origin == region.origin;
    };
    auto found = std::ranges::find(trace.regions, region);
    if (found == trace.regions.end()) found = std::ranges::find_if(trace.regions, alike);
    if (found == trace.regions.end()) return std::nullopt;
    return static_cast<RegionId>(found - trace.regions.begin());
}

/// The rows of the findings' tab, or of nvcc's.
std::vector<DiagnosticRow> diagnostics_in(Details::Tab tab, const workbench::Workbench& bench) {
    const Program& program = bench.result()->trace->program;
    if (tab == Details::Tab::compiler) return rows_of(program);
    return rows_of(FindingsView{bench.navigation().findings(), bench.navigation().selected_finding(), program,
                                bench.can_apply_edits()});
}

std::string counted(std::string_view name, std::size_t count) {
    return count == 0 ? std::string(name) : fmt::format("{} ({})", name, count);
}

}  // namespace

PanelRequest draw_question_tab(const Canvas& canvas, Rect line, const Rect& body,
                               const workbench::QuestionState& asked, float zoom) {
    PanelRequest request{.choice = draw_question(canvas.moved({body.x, body.y}, zoom),
                                                 {0, 0, body.width / zoom, body.height / zoom}, asked)};
    const bool spelt_out =
        asked.revealed && asked.has_next && line.width >= next_question_width + 4 + ask_again_width;
    const char* onward = !asked.revealed  ? "Reveal"
                         : spelt_out      ? "Next question"
                         : asked.has_next ? "Next"
                                          : "Go on";
    request.advance = text_button(canvas, line.cut_right(spelt_out ? next_question_width : 72), onward,
                                  {.primary = asked.revealed, .tip = "PageDown"});
    line.cut_right(4);
    if (asked.revealed && line.width >= ask_again_width)
        request.ask_again = text_button(canvas, line.cut_right(ask_again_width), "Ask again");
    return request;
}

void Details::next_tab(const workbench::Workbench& bench) {
    tab_ = static_cast<Tab>((static_cast<int>(tab_) + 1) % (bench.navigation().question() ? 5 : 4));
    is_asked_for_ = true;
}

void Details::follow(const Canvas& window, const Rect& column, const PanelInput& input) {
    const workbench::Workbench& bench = input.bench;
    const workbench::QuestionState* asked = bench.navigation().question();
    const Rect room{0, 0, column.width - 2,
                    column.height * enlarged_question_share - tabs_height - details_foot};
    question_zoom_ = input.presenting && asked ? presenters_question_zoom(window, room, *asked) : 1;
    const Trace& trace = *bench.result()->trace;
    if (std::exchange(page_, bench.navigation().pages_opened()) != bench.navigation().pages_opened())
        is_asked_for_ = false;
    const Tab suggested = suggested_tab(bench, trace);
    // While a run is unfinished, keep the tab that the user chose.
    const bool settled = trace.ending.kind != Ending::Kind::running && !bench.runs().is_busy();
    if (settled && std::exchange(suggested_, suggested) != suggested) tab_ = suggested;
    if (tab_ == Tab::question && !bench.navigation().question()) tab_ = suggested;
    const std::pair now(bench.result()->serial, bench.position());
    if (std::exchange(shown_, now) == now) return;
    output_.show(trace, bench.position());
    compared_ = false;
}

void Details::compare(const Trace& trace, RegionId id) {
    picked_ = trace.regions[id];
    is_asked_for_ = true;
    tab_ = Tab::values;
    compared_ = false;
}

void Details::compare_next(const Trace& trace, const std::vector<RegionId>& regions) {
    if (regions.empty()) return;
    const auto shown = std::ranges::find(regions, picked_ ? find_again(trace, *picked_).value_or(-1) : -1);
    const RegionId next = regions.end() - shown > 1 ? shown[1] : regions.front();
    if (next < std::ssize(trace.regions)) compare(trace, next);
}

void Details::flip_whole_run() {
    whole_run_ = !whole_run_;
    is_asked_for_ = true;
    tab_ = Tab::values;
    compared_ = false;
}

float Details::zoomed_question_height(const Canvas& window, float width,
                                      const workbench::QuestionState& asked) const {
    return question_zoom_ *
           question_height(window.moved({}, question_zoom_), (width - 2) / question_zoom_, asked);
}

float Details::least_height(const Canvas& window, float width, const workbench::Workbench& bench) const {
    if (tab_ != Tab::question) return height_with_tabs(0);
    workbench::QuestionState answered = *bench.navigation().question();
    answered.revealed = true;
    answered.picked = answered.posed.right;
    return std::min(height_with_tabs(zoomed_question_height(window, width, answered)), most_kept_for_answer);
}

float Details::height_to_spare() const {
    return tab_ == Tab::values && !is_asked_for_ ? values_height + details_foot : 0;
}

float Details::wanted_height(const Canvas& window, float width, const workbench::Workbench& bench,
                             bool tight) const {
    float body = 0;
    if (tab_ == Tab::question) body = zoomed_question_height(window, width, *bench.navigation().question());
    if (tab_ == Tab::output) body = output_.height(width - 2, tight);
    if (tab_ == Tab::findings || tab_ == Tab::compiler)
        body = diagnostics_height(window, width - 2, diagnostics_in(tab_, bench),
                                  tight ? small_text : normal_text);
    return height_with_tabs(body);
}

void Details::draw_tabs(const Canvas& canvas, Rect& line, const workbench::Workbench& bench, bool is_shut) {
    const Program& program = bench.result()->trace->program;
    std::vector<Segment> tabs{{"Before and after"},
                              {counted("Output", output_.line_count())},
                              {counted("Findings", bench.navigation().findings().size())},
                              {counted("nvcc", program.messages.size())}};
    if (bench.navigation().question()) {
        tabs.push_back({"Question"});
        // The question's buttons need the room more than the other tabs need their long names.
        const auto is_tight = [&] {
            return segments_width(canvas, tabs) + next_question_width + ask_again_width + 12 > line.width;
        };
        if (is_tight()) tabs.front().text = "Values";
        for (Segment& tab : tabs) {
            if (is_tight()) tab.text = tab.text.substr(0, tab.text.find(" ("));
        }
    }
    const Rect room = line.cut_left(std::min(line.width, segments_width(canvas, tabs)));
    if (const auto clicked =
            segmented(canvas, room, tabs, is_shut ? tabs.size() : static_cast<std::size_t>(tab_))) {
        tab_ = static_cast<Tab>(*clicked);
        is_asked_for_ = true;
    }
    line.cut_left(8);
    if (tab_ == Tab::compiler && !program.toolkit_version.empty())
        canvas.text(line, "as nvcc " + program.toolkit_version + " wrote it",
                    {Face::sans, small_text, canvas.theme().muted}, Align::right);
}

void Details::draw_values_tab(const Canvas& canvas, Rect line, const Rect& body,
                              const workbench::Workbench& bench) {
    const Trace& trace = *bench.result()->trace;
    const std::vector<Segment> spans{{"This call"}, {"Whole run"}};
    if (const auto clicked = segmented(
            canvas, line.cut_right(std::min(line.width, segments_width(canvas, spans))), spans, whole_run_)) {
        whole_run_ = *clicked == 1;
        compared_ = false;
    }
    const bool fresh = !std::exchange(compared_, true);
    if (fresh) {
        auto id = picked_ ? find_again(trace, *picked_) : std::nullopt;
        if (!id) id = picture::region_to_compare(trace, bench.position());
        compared_name_ =
            id ? picture::region_title_at(trace, *id, picture::step_memory(trace, bench.position()).now) : "";
        if (id)
            comparison_ = whole_run_ ? picture::compare_run(trace, *id)
                                     : picture::compare_step(trace, *id, bench.position());
    }
    if (compared_name_.empty())
        return draw_placeholder(canvas, body, "Click a box in the picture to see its values.");
    const Step* step = step_of(trace, bench.position());
    draw_values(canvas, body, compared_name_, comparison_, whole_run_,
                step != nullptr && picture::is_asynchronous_copy(trace, *step), fresh);
}

PanelRequest Details::draw(const Canvas& window, const Rect& rect, const workbench::Workbench& bench) {
    const Canvas canvas = window.named("details");
    draw_card(canvas, rect);
    Rect body = rect.inset(1, 0);
    Rect line = body.cut_top(tabs_height).inset(6, 5);
    body.cut_bottom(details_foot);
    const bool is_shut = rect.height <= tabs_height + 1;
    draw_tabs(canvas, line, bench, is_shut);
    if (is_shut) return {};
    if (tab_ == Tab::question)
        return draw_question_tab(canvas, line, body, *bench.navigation().question(), question_zoom_);
    if (tab_ == Tab::values) draw_values_tab(canvas, line, body, bench);
    if (tab_ == Tab::output) output_.draw(canvas, body);
    if (tab_ != Tab::findings && tab_ != Tab::compiler) return {};
    const std::vector<DiagnosticRow> rows = diagnostics_in(tab_, bench);
    if (rows.empty()) {
        const bool has_more =
            bench.navigation().hides_what_follows() || !bench.result()->trace->findings.empty();
        const Trace& trace = *bench.result()->trace;
        if (tab_ == Tab::findings && !has_more && trace.ending.kind == Ending::Kind::exited &&
            !bench.runs().is_busy()) {
            const std::array verdict{
                DiagnosticRow{.kind = DiagnosticRow::Kind::consequence, .text = clean_verdict(trace)},
                DiagnosticRow{.kind = DiagnosticRow::Kind::consequence, .text = checks_made(trace)}};
            draw_diagnostics(canvas, "findings", body, verdict);
            return {};
        }
        const char* no_findings =
            has_more ? "Findings appear as the run reaches them, and in an exercise with the last hint."
                     : "No findings so far.";
        draw_placeholder(canvas, body,
                         tab_ == Tab::compiler ? "nvcc gave no errors or warnings." : no_findings);
    }
    const auto row = draw_diagnostics(canvas, tab_ == Tab::compiler ? "nvcc" : "findings", body, rows);
    if (row && row->kind == DiagnosticRow::Kind::apply)
        return {.edit = bench.navigation().findings()[row->finding.value_or(0)].edit};
    return row ? PanelRequest{.finding = row->finding, .remark = row->remark, .line = row->where}
               : PanelRequest{};
}

}  // namespace tutor::gui
