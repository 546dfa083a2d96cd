#include "gui/panels/values.h"

#include <algorithm>
#include <cmath>

#include "base/utf8.h"
#include "gui/basics/areas.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

using picture::ComparedCell;

constexpr float index_row = 18;
constexpr float value_row = 27;

void draw_column(const Canvas& canvas, Rect column, const ComparedCell& cell, float size) {
    const Theme& theme = canvas.theme();
    canvas.text(column.cut_top(index_row), cell.index, {Face::mono, small_text, theme.muted}, Align::centre);
    column.width += 1;
    const Rect before = column.cut_top(value_row).inset(0, 1);
    const Rect after = column.cut_top(value_row).inset(0, 1);
    canvas.fill(before, theme.raised);
    canvas.outline(before, theme.border);
    canvas.text(before, cell.before, {Face::mono, size, theme.muted}, Align::centre);
    canvas.fill(after, cell.changed ? theme.changed.wash : theme.raised);
    canvas.outline(after, cell.changed ? theme.changed.ink : theme.border);
    if (cell.changed)
        canvas.triangle({after.x, after.y}, {after.x + 7, after.y}, {after.x, after.y + 7},
                        theme.changed.ink);
    canvas.text(after, cell.after, {cell.changed ? Face::mono_bold : Face::mono, size, theme.text},
                Align::centre);
}

}  // namespace

void draw_values(const Canvas& window, const Rect& rect, const std::string& name,
                 const picture::Comparison& comparison, bool whole_run, bool is_pending, bool is_new) {
    const Canvas canvas = window.named("values");
    const Theme& theme = canvas.theme();
    const auto& cells = comparison.cells;
    Rect body = rect.inset(panel_padding, 0);
    const Pen name_pen{Face::mono_bold, small_text, theme.text};
    Rect names = body.cut_left(std::clamp(canvas.width_of(name, name_pen), 50.F, 150.F) + 10);
    canvas.text(names.cut_top(index_row), name, name_pen);
    const Pen pen{Face::sans, normal_text, theme.muted};
    canvas.text(names.cut_top(value_row), whole_run ? "first" : "before", pen);
    canvas.text(names.cut_top(value_row), whole_run ? "last" : is_pending ? "will be" : "after", pen);

    // Numbers share one width. A longer text, such as a GPU's name, gets its own.
    const auto letters_of = [](const ComparedCell& cell) {
        return std::max({letter_count(cell.before), letter_count(cell.after), cell.index.size()});
    };
    std::size_t letters = 2;
    for (const ComparedCell& cell : cells) letters = std::max(letters, cell.is_text ? 0 : letters_of(cell));
    const auto edges_for = [&](float size, float padding) {
        std::vector<float> edges{0};
        for (const ComparedCell& cell : cells)
            edges.push_back(
                edges.back() +
                std::round(static_cast<float>(std::max(letters, letters_of(cell))) * size * 0.6F + padding));
        return edges;
    };
    float size = large_text;
    std::vector<float> edges = edges_for(size, 14);
    // Smaller digits are worth it only if every cell then fits.
    if (edges.back() > body.width) {
        if (std::vector<float> tight = edges_for(small_text, 6); tight.back() <= body.width) {
            size = small_text;
            edges = std::move(tight);
        }
    }
    const auto x_of = [&](std::size_t index) { return edges[std::min(index, cells.size())]; };
    body.height = std::min(body.height, values_height);
    ScrollArea area(canvas, "values", body, ScrollArea::Direction::across);
    const Rect rest{x_of(cells.size()) + 10, index_row, 340, 2 * value_row};
    area.set_length(comparison.cut_short ? rest.right() : rest.x - 8);
    if (comparison.cut_short) area.canvas().text(rest, "The rest was not recorded. V fetches it.", pen);
    if (is_new) {
        const std::size_t first = std::ranges::find(cells, true, &ComparedCell::changed) - cells.begin();
        if (first < cells.size()) area.reveal(x_of(first), x_of(first + 3));
    }
    for (std::size_t at =
             std::max<std::ptrdiff_t>(1, std::ranges::upper_bound(edges, area.view_start()) - edges.begin()) -
             1;
         at < cells.size() && x_of(at) < area.view_end(); ++at) {
        // Half a number would read as another number.
        if (x_of(at + 1) > area.view_end() + 2 && !cells[at].is_text && x_of(at) > area.view_start()) break;
        draw_column(area.canvas(), {x_of(at), 0, x_of(at + 1) - x_of(at), body.height}, cells[at], size);
    }
}

}  // namespace tutor::gui
