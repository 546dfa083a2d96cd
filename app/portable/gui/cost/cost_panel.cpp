#include "gui/cost/cost_panel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"
#include "gui/cost/warp_access_view.h"
#include "views/cost/access_map.h"
#include "views/kernel/coordinates.h"

namespace tutor::gui {
namespace {

constexpr float cost_heading_height = 38;
constexpr float example_title_height = 26;
constexpr float least_example_height = 190;
constexpr float most_example_height = 290;

const Launch* launch_to_count(const workbench::Workbench& bench) {
    const Step* step = step_of(*bench.result()->trace, bench.position());
    return step && step->launch && step->launch->report ? &*step->launch : nullptr;
}

std::string block_text(std::uint64_t block, const Dim3& grid) {
    const kernel::Coordinates at = kernel::coordinates_of(block, grid);
    const int dimensions = grid.z > 1 ? 3 : grid.y > 1 ? 2 : 1;
    return fmt::format(fmt::runtime(dimensions > 1 ? "({})" : "{}"),
                       fmt::join(at.begin(), at.begin() + dimensions, ", "));
}

std::string_view verb_for(WarpAccess::Kind kind) {
    return kind == WarpAccess::Kind::load    ? "loads from"
           : kind == WarpAccess::Kind::store ? "stores to"
                                             : "updates";
}

}  // namespace

bool CostPanel::applies(const workbench::Workbench& bench) {
    // The counts may be the answer to the lesson's question, which is asked in another panel.
    const workbench::Navigation& navigation = bench.navigation();
    return launch_to_count(bench) != nullptr && !(navigation.is_asking() && !navigation.question()->revealed);
}

void CostPanel::take_letter(char letter, const workbench::Workbench& bench) {
    const bool is_counted = shown_ && shown_->is({bench.result()->trace, bench.position().step});
    if (letter == 'z' && (is_counted || kept_)) keep_or_let_go();
    if (letter != 'm' || !is_counted || rows_.empty()) return;
    if (!at_stop_.empty()) {
        drawn_at_stop_ = (drawn_at_stop_ + 1) % at_stop_.size();
        return;
    }
    std::size_t next = selected_.value_or(rows_.size() - 1);
    for (std::size_t tried = 0; tried < rows_.size(); ++tried) {
        next = (next + 1) % rows_.size();
        if (rows_[next].example) return select(next);
    }
}

bool CostPanel::take_key(const KeyEvent& event, const workbench::Workbench& bench) {
    const Launch* launch = launch_to_count(bench);
    const bool is_asked = launch && !launch->report->cost && !bench.runs().may_replay();
    if (!is_asked || event.key != Key::enter) return false;
    trusts_by_key_ = true;
    return true;
}

void CostPanel::select(std::size_t row) {
    selected_ = row;
    picked_by_hand_ = has_moved_ = true;
    at_stop_.clear();
}

/// It opens at the most wasteful row. Another run of the kernel keeps a row that was picked by hand, so that
/// a slider can be watched.
void CostPanel::follow(const workbench::Workbench& bench, const LaunchCost& cost) {
    CountedStep now{bench.result()->trace, bench.position().step};
    if (shown_ && shown_->is(now)) return;
    if (bench.lesson()) now.parameters = bench.lesson()->parameters;
    now.values = bench.result()->values;
    now.counts = counts_of(cost);
    std::vector<cost::CostRow> rows = cost::rows_of(*now.trace, now.launch(), cost);
    auto chosen = rows.end();
    if (picked_by_hand_ && selected_ && shown_ && shown_->launch().kernel == now.launch().kernel) {
        const cost::CostRow& picked = rows_[*selected_];
        chosen = std::ranges::find_if(rows, [&](const cost::CostRow& row) {
            return row.where == picked.where && row.access == picked.access;
        });
    }
    picked_by_hand_ = chosen != rows.end();
    if (!picked_by_hand_) {
        chosen = std::ranges::max_element(rows, {}, [](const cost::CostRow& row) {
            return std::pair(row.example.has_value(), row.wasted);
        });
    }
    selected_ = chosen != rows.end() ? std::optional<std::size_t>(chosen - rows.begin()) : std::nullopt;
    rows_ = std::move(rows);
    shown_ = std::move(now);
    has_moved_ = true;
    stop_.reset();
    at_stop_.clear();
}

void CostPanel::follow_stop(const workbench::Workbench& bench) {
    const workbench::KernelState* inside = bench.navigation().kernel();
    const auto at = inside ? inside->debugger().thread_at_stop() : std::nullopt;
    const std::optional<KernelPosition> stop = at ? bench.position().inside : std::nullopt;
    if (std::exchange(stop_, stop) == stop) return;
    at_stop_.clear();
    drawn_at_stop_ = 0;
    if (!at) return;
    for (const BlockEvent* event : at->line_events()) {
        if (auto access = cost::warp_access_of(at->log, *event)) at_stop_.push_back(std::move(*access));
    }
    const Location line = inside->debugger().scene()->line;
    // Of the line's accesses, the most wasteful is drawn first.
    selected_.reset();
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        if (rows_[index].where == line && (!selected_ || rows_[index].wasted > rows_[*selected_].wasted))
            selected_ = index;
    }
    if (selected_ && rows_[*selected_].example) {
        const auto alike = std::ranges::find(at_stop_, rows_[*selected_].example->kind, &WarpAccess::kind);
        if (alike != at_stop_.end()) drawn_at_stop_ = alike - at_stop_.begin();
    }
    picked_by_hand_ = false;
    has_moved_ = true;
}

ComparedLaunch CostPanel::describe(const CountedStep& step, const CountedStep& other) {
    std::vector<std::string> parts{fmt::format("launch {}", step.launch().report->launch_number + 1)};
    const auto file_of = [](const Trace& trace) {
        return trace.program.sources.empty() ? "" : trace.program.sources.front().name;
    };
    if (file_of(*step.trace) != file_of(*other.trace)) parts.push_back(file_of(*step.trace));
    if (step.trace->program.optimized != other.trace->program.optimized)
        parts.emplace_back(step.trace->program.optimized ? "optimised" : "not optimised");
    for (const course::Parameter& parameter : step.parameters) {
        const auto theirs = other.values.find(parameter.name);
        if (theirs != other.values.end() && theirs->second == step.values.at(parameter.name)) continue;
        parts.push_back(
            fmt::format("{}: {}", parameter.label, value_text(parameter, step.values.at(parameter.name))));
    }
    return {step.launch().kernel, fmt::to_string(fmt::join(parts, " · ")), step.counts};
}

void CostPanel::draw_heading(const Canvas& canvas, Rect line, const Launch& launch, bool is_counted) {
    const Theme& theme = canvas.theme();
    const ButtonLook look{
        .enabled = is_counted || kept_,
        .primary = kept_.has_value(),
        .tip = kept_ ? "Let go of the kept counts (Z)"
                     : "Keep these counts, then go to another launch, setting or program (Z)"};
    if (text_button(canvas, line.cut_right(132).inset(0, 6), kept_ ? "Stop comparing" : "Keep to compare",
                    look))
        keep_or_let_go();
    line.cut_right(8);
    const Pen note{Face::sans, small_text, theme.muted};
    const std::string origin = fmt::format("launch {} · simulated counts", launch.report->launch_number + 1);
    Rect name = line;
    name.cut_right(canvas.width_of(origin, note) + 12);
    line.cut_left(canvas.text(name, launch.kernel, {Face::mono_bold, large_text, theme.text}) + 10);
    canvas.text(line, origin, note);
}

void CostPanel::draw_example(const Canvas& canvas, Rect rect, const CountedStep& shown) const {
    const Theme& theme = canvas.theme();
    canvas.line({rect.x, rect.y}, {rect.right(), rect.y}, theme.border);
    const cost::CostRow* row = selected_ ? &rows_[*selected_] : nullptr;
    const WarpAccess* access = !at_stop_.empty() ? &at_stop_[drawn_at_stop_]
                               : row && row->example && (picked_by_hand_ || !stop_) ? &*row->example
                                                                                    : nullptr;
    if (access == nullptr) {
        return draw_placeholder(canvas, rect,
                                stop_ && !picked_by_hand_
                                    ? "The warp reaches no global or shared memory at this stop."
                                    : "Pick a load, a store or an atomic to see it drawn (M).");
    }
    Rect title = rect.cut_top(example_title_height);
    const std::string which = at_stop_.empty()      ? "its worst request · M: next"
                              : at_stop_.size() > 1 ? fmt::format("at this stop, {} of {} · M: next",
                                                                  drawn_at_stop_ + 1, at_stop_.size())
                                                    : "at this stop";
    title.cut_right(canvas.text(title, which, {Face::sans, small_text, theme.muted}, Align::right) + 8);
    canvas.text(
        title,
        fmt::format("Warp {} of block {} {} {}", access->warp, block_text(access->block, shown.launch().grid),
                    verb_for(access->kind), access->array),
        {Face::sans_bold, normal_text, theme.text});
    rect.cut_top(2);
    draw_warp_access(canvas, rect, *access);
}

void CostPanel::draw_lines(const Canvas& canvas, Rect body, const CountedStep& shown, PanelRequest& request) {
    const Theme& theme = canvas.theme();
    std::vector<std::string> sentences = cost::summary_of(shown.counts);
    if (std::ranges::any_of(shown.launch().report->facts, &KernelFact::fatal))
        sentences.insert(sentences.begin(), "An error ended this kernel, so the counts stop there.");
    if (kept_) sentences = {"Kept. Now go to another launch, change a setting, or edit the program."};
    // The totals give way to the table where there is little room.
    const float wanted = line_table_height(std::min<std::size_t>(rows_.size(), 4)) + least_example_height;
    for (const std::string& sentence : sentences) {
        if (body.height - wanted < 20 && !kept_) break;
        Pen pen{Face::sans, normal_text, kept_ ? theme.accent.ink : theme.text};
        if (canvas.width_of(sentence, pen) > body.width) pen.size = small_text;
        canvas.text(body.cut_top(20), sentence, pen);
    }
    if (rows_.empty()) return;
    body.cut_top(2);
    const float example = std::clamp(body.height - line_table_height(rows_.size()) - 4, least_example_height,
                                     most_example_height);
    const float table =
        std::min(line_table_height(rows_.size()), std::max(body.height - example - 4, line_table_height(2)));
    const bool has_moved = std::exchange(has_moved_, false);
    if (has_moved && selected_ && (picked_by_hand_ || !stop_)) request.line = rows_[*selected_].where;
    if (const auto clicked = draw_line_table(canvas, body.cut_top(table), {rows_, selected_, has_moved}))
        select(*clicked);
    body.cut_top(4);
    body.height = std::min(body.height, most_example_height);
    draw_example(canvas, body, shown);
}

PanelRequest CostPanel::draw_uncounted(const Canvas& canvas, Rect body, const workbench::Workbench& bench,
                                       const KernelReport& report) {
    const auto say = [&](const std::string& text) {
        body.cut_top(8);
        body.cut_top(draw_wrapped(canvas, {body.x, body.y}, body.width, text,
                                  {Face::sans, normal_text, canvas.theme().text}) +
                     8);
    };
    if (!bench.runs().may_replay()) {
        say("This is a saved trace. To count its launches, its program must be compiled and run on this "
            "computer, where it can do whatever you can.");
        const bool clicked =
            text_button(canvas, body.cut_top(28).cut_left(170), "Trust and run (Enter)", {.primary = true});
        return {.allow_replay = std::exchange(trusts_by_key_, false) || clicked};
    }
    if (const std::string failure = bench.costs().failure(report); !failure.empty()) {
        say("This launch could not be counted. " + failure);
    } else {
        draw_placeholder(canvas, body, "Counting in the simulator…");
    }
    return {.cost_of = &report};
}

PanelRequest CostPanel::draw(const Canvas& window, const Rect& rect, const PanelInput& input) {
    const Canvas canvas = window.named("cost");
    const Launch& launch = *launch_to_count(input.bench);
    const LaunchCost* cost = input.bench.costs().find(*launch.report);
    draw_card(canvas, rect);
    Rect body = rect.inset(panel_padding, 0);
    body.cut_bottom(8);
    Rect heading = body.cut_top(cost_heading_height);
    heading.cut_right(input.corner_width);
    if (cost != nullptr) follow(input.bench, *cost);
    draw_heading(canvas, heading, launch, cost != nullptr);

    if (cost == nullptr) return draw_uncounted(canvas, body, input.bench, *launch.report);
    PanelRequest request;
    if (kept_ && !kept_->is(*shown_)) {
        draw_comparison(canvas, body, describe(*kept_, *shown_), describe(*shown_, *kept_));
    } else {
        follow_stop(input.bench);
        draw_lines(canvas, body, *shown_, request);
    }
    return request;
}

}  // namespace tutor::gui
