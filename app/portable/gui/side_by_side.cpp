#include "gui/side_by_side.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/text.h"
#include "course/line_diff.h"
#include "gui/basics/widgets.h"
#include "gui/panels/header.h"

namespace tutor::gui {
namespace {

constexpr float half_title_height = 28;
constexpr float half_output_height = 50;
constexpr float half_source_share = 0.24F;

/// The parameters in which `result` differs from `other`.
std::string difference_text(const course::Lesson* lesson, const workbench::Result& result,
                            const workbench::Result& other) {
    std::string text;
    for (const course::Parameter& parameter :
         lesson ? lesson->parameters : std::vector<course::Parameter>{}) {
        const auto own = result.values.find(parameter.name);
        const auto theirs = other.values.find(parameter.name);
        if (own == result.values.end() || (theirs != other.values.end() && own->second == theirs->second))
            continue;
        text += fmt::format(" · {}: {}", parameter.label, course::value_text(parameter, own->second));
    }
    return text;
}

}  // namespace

/// The current line, the lines that the other half lacks, and as much more as fits.
void SideBySide::draw_source(const Canvas& canvas, const Rect& rect, Half& half, const PictureInput& view,
                             const workbench::Result& other) {
    const Trace& trace = *view.result.trace;
    const std::vector<SourceFile>& theirs = other.trace->program.sources;
    draw_card(canvas, rect);
    if (trace.program.sources.empty()) return;
    const std::pair serials(view.result.serial, other.serial);
    if (std::exchange(half.compared, serials) != serials)
        half.differing_lines =
            course::changed_lines(theirs.empty() ? "" : theirs[0].text, trace.program.sources[0].text);
    const std::vector<std::string_view> lines = split_lines(trace.program.sources[0].text);
    const Step* step = step_of(trace, view.position);
    SourceView source{.sources = std::span(trace.program.sources).first(1),
                      .current = step && step->where.file == 0 ? step->where : Location{},
                      .changed_lines = half.differing_lines,
                      .folding = {true, true},
                      .is_excerpt = true};
    source.focus = source.current;
    source.spoken_of = half.differing_lines;
    std::erase_if(source.spoken_of, [&](int line) { return trim(lines[line - 1]).starts_with("//"); });
    if (source.focus.line == 0 && !half.differing_lines.empty())
        source.focus.line = half.differing_lines.front();
    half.source.draw_body(canvas, rect.inset(1, 4), source);
}

void SideBySide::draw_half(const Canvas& canvas, Rect rect, Half& half, const std::string& title,
                           const PictureInput& view, const workbench::Result& other) {
    const IdScope scope(title.substr(0, 3));
    const Theme& theme = canvas.theme();
    Rect line = rect.cut_top(half_title_height).inset(4, 0);
    line.cut_left(canvas.text(line, title, {Face::sans_bold, large_text, theme.accent.ink}) + 12);
    canvas.text(line, badge_text(&view.result, false), {Face::sans, small_text, theme.muted}, Align::right);
    const std::pair now(view.result.serial, view.position);
    if (std::exchange(half.shown, now) != now) half.output.show(*view.result.trace, view.position);
    const float rows = std::floor(rect.height * half_source_share / code_row_height);
    draw_source(canvas, rect.cut_top(rows * code_row_height + 9), half, view, other);
    rect.cut_top(panel_gap);
    const Rect output = rect.cut_bottom(half_output_height);
    rect.cut_bottom(panel_gap);
    draw_card(canvas, output);
    half.output.draw(canvas, output.inset(1, 5));
    half.memory.prepare(canvas, rect.width, rect.height, view);
    half.memory.draw(canvas, rect, view);
}

void SideBySide::draw(const Canvas& window, Rect rect, const workbench::Workbench& bench) {
    const Canvas canvas = window.named("side by side");
    const workbench::Result& pinned = *bench.runs().pinned();
    const workbench::Result& present = *bench.result();
    const Position position = course::matching_position(*present.trace, bench.position(), *pinned.trace);
    const Rect left = rect.cut_left((rect.width - panel_gap) / 2);
    rect.cut_left(panel_gap);
    draw_half(canvas, left, pinned_, "Pinned" + difference_text(bench.lesson(), pinned, present),
              {pinned, position}, present);
    draw_half(canvas, rect, present_, "Now" + difference_text(bench.lesson(), present, pinned),
              {.result = present, .position = bench.position(), .matrices = &bench.matrices()}, pinned);
}

}  // namespace tutor::gui
