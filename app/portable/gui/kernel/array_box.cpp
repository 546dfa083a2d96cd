#include "gui/kernel/array_box.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "gui/basics/widgets.h"
#include "gui/kernel/array_matrix.h"
#include "trace/coordinates.h"

namespace tutor::gui {
namespace {

constexpr float index_text_size = 11;

/// A read is a ring and a write is a frame, so that colour is not needed. The picked thread's are solid.
void draw_cell_mark(const Canvas& canvas, const Rect& cell, const kernel::CellMark& mark, int lane) {
    const Theme& theme = canvas.theme();
    const bool is_own = kernel::has_lane(mark.readers | mark.writers, lane);
    const Colour ink = mark.writers != 0 ? theme.changed.ink : theme.accent.ink;
    const float radius = mark.writers != 0 ? 0 : cell.height / 2;
    if (is_own) return canvas.fill(cell.height < 8 ? cell.inset(-1.5, -1.5) : cell, ink, radius);
    if (cell.height < 6) return canvas.fill(cell, ink.faded(0.55F));
    if ((mark.readers | mark.writers) != 0) canvas.outline(cell, ink, radius, cell.height < 12 ? 1 : 2);
}

/// Larger is brighter in both themes, as in an image. The range is narrow, so that marks show on all of it.
Colour shade_colour(const Theme& theme, float fraction) {
    const bool has_dark_text = theme.text.rgb < theme.panel.rgb;
    return theme.text.faded(0.07F + 0.42F * (has_dark_text ? 1 - fraction : fraction));
}

void draw_changed_corner(const Canvas& canvas, const Rect& cell) {
    const float side = std::min(6.F, cell.height / 2);
    canvas.triangle({cell.x, cell.y}, {cell.x + side, cell.y}, {cell.x, cell.y + side},
                    canvas.theme().changed.ink);
}

void draw_changed(const Canvas& canvas, const Rect& cell) {
    canvas.fill(cell, canvas.theme().changed.wash);
    draw_changed_corner(canvas, cell);
}

class ArrayPainter {
public:
    ArrayPainter(const Canvas& canvas, float zoom, const ArrayView& view, const kernel::Debugger& debugger)
        : canvas_(canvas),
          zoom_(zoom),
          theme_(canvas.theme()),
          view_(view),
          box_(view.box),
          debugger_(debugger),
          array_(debugger.page()->arrays[view.array]),
          marks_(debugger.scene()->marks[view.array]),
          cells_(box_.rect) {
        cells_.cut_top(kernel::array_title_height);
        if (has_indices()) cells_.cut_top(kernel::array_index_height);
        if (has_indices()) cells_.cut_left(view.needs.label_width);
        cells_.width = box_.cell_width * static_cast<float>(box_.columns);
    }

    ArrayTouch draw() const {
        ArrayTouch result;
        draw_title(result);
        if (has_indices()) draw_indices();
        shows_image() ? draw_image() : draw_values();
        if (shows_image()) draw_block_outline(theme_.panel, 4);
        draw_block_outline(theme_.device.ink, 2);
        shows_image() ? draw_pixel_marks() : draw_marks();
        const Touch touch = canvas_.touch("cells", cells_);
        const auto along = [](float distance, float size, std::int64_t count) {
            return std::clamp<std::int64_t>(static_cast<std::int64_t>(distance / size), 0, count - 1);
        };
        result.hovered = touch.hovered;
        if (!touch.hovered) return result;
        const std::int64_t cell =
            cell_at(along(canvas_.pointer().y - cells_.y, box_.cell_height, box_.rows),
                    along(canvas_.pointer().x - cells_.x, box_.cell_width, box_.columns));
        if (cell >= view_.needs.cells) return result;
        result.tip = cell_words(cell);
        if (touch.clicked) result.cell_clicked = cell;
        return result;
    }

private:
    bool has_indices() const { return box_.shows_numbers && view_.needs.cells > 1; }
    bool shows_image() const { return view_.is_image && !box_.shows_numbers; }
    std::int64_t cell_at(std::int64_t row, std::int64_t column) const {
        return (view_.first_row + row) * box_.row_length + view_.first_column + column;
    }
    Rect rect_at(std::int64_t row, std::int64_t column) const {
        return {cells_.x + box_.cell_width * static_cast<float>(column),
                cells_.y + box_.cell_height * static_cast<float>(row), box_.cell_width, box_.cell_height};
    }

    /// What follows the name `out`: "is d_out: 8 elements in global memory"
    std::string spelt_out(const std::string& size) const {
        const bool is_shared = kernel::is_shared(array_.target);
        if (array_.cells() == 1 || (!is_shared && array_.target.space != KernelSpace::global))
            return array_.caption + (array_.cells() == 1 ? "" : ", " + size);
        return fmt::format(
            "{}{} in {} memory{}", array_.host_name.empty() ? "" : "is " + array_.host_name + ": ", size,
            is_shared ? "shared" : "global", box_.shows_banks ? ", a column for each bank" : "");
    }

    void draw_title(ArrayTouch& result) const {
        Rect line = box_.rect;
        line.height = kernel::array_title_height;
        const Touch touch = canvas_.touch("title", line);
        const bool is_shared = kernel::is_shared(array_.target);
        line.cut_left(canvas_.text(line, array_.name,
                                   {Face::mono_bold, normal_text,
                                    is_shared ? theme_.constant.ink : theme_.device.ink}) +
                      6);
        const std::int64_t rows = (array_.cells() + box_.row_length - 1) / box_.row_length;
        const bool is_cut = box_.rows < rows || box_.columns < box_.row_length;
        const bool has_rows = view_.needs.columns > 0 && (view_.is_image || array_.element_cells.size() == 1);
        const std::string shape = has_rows
                                      ? fmt::format("{} × {}", rows, box_.row_length / view_.needs.channels)
                                      : std::to_string(array_.target.size / array_.element_size);
        const std::string size = (is_cut ? "part of " : "") + shape;
        const std::string caption =
            array_.cells() == 1 ? array_.caption : fmt::format("{}, {}", array_.caption, size);
        // The caption is not enlarged with the numbers.
        const Pen pen{Face::sans, small_text * std::min(1.F, 1.25F / zoom_), theme_.muted};
        for (const std::string& words : {spelt_out(size + (view_.is_image ? " pixels"
                                                           : has_rows     ? ""
                                                                          : " elements")),
                                         caption, is_cut ? size : caption.substr(0, caption.find(',')),
                                         view_.needs.is_cropped ? array_.caption
                                         : is_cut               ? "part"
                                                                : std::string()}) {
            if (canvas_.width_of(words, pen) > line.width) continue;
            canvas_.text(line, words, pen);
            break;
        }
        if (touch.hovered)
            result.tip =
                fmt::format("{}: {}. Click to see it alone, or with the others (A).", array_.name, caption);
        result.title_clicked = touch.clicked;
    }

    void draw_indices() const {
        const Canvas canvas = canvas_.named("indices");
        const Pen pen{Face::mono, index_text_size, theme_.muted};
        const bool is_matrix = view_.needs.columns > 0;
        const bool has_fields = std::ssize(array_.element_cells) == box_.row_length && box_.row_length > 1;
        const bool is_plain = is_matrix || box_.shows_banks || view_.needs.cells <= box_.row_length;
        const auto label_of = [&](std::int64_t index) {
            return has_fields ? array_.element_cells[index].path
                              : fmt::format("{}{}", is_plain ? "" : "+", index);
        };
        const bool is_crowded =
            !has_fields &&
            canvas.width_of(label_of(view_.first_column + box_.columns - 1), pen) > box_.cell_width - 3;
        for (std::int64_t column = 0; column < box_.columns; ++column) {
            const Rect cell = rect_at(0, column);
            const std::int64_t index = view_.first_column + column;
            if (index % 2 != 0 && is_crowded) continue;
            const std::string text = label_of(index);
            canvas.text(
                {cell.x - 1, cell.y - kernel::array_index_height, cell.width + 2, kernel::array_index_height},
                text, pen, Align::centre);
        }
        for (std::int64_t row = 0; row < box_.rows && (is_matrix || view_.needs.cells > box_.row_length);
             ++row)
            canvas.text({box_.rect.x, rect_at(row, 0).y, view_.needs.label_width - 3, box_.cell_height},
                        std::to_string(is_matrix ? view_.first_row + row : cell_at(row, 0)), pen,
                        Align::right);
    }

    void draw_values() const {
        double least = std::numeric_limits<double>::max();
        double most = std::numeric_limits<double>::lowest();
        for (const kernel::CellValue& value : view_.values) {
            if (value.number && std::isfinite(*value.number))
                std::tie(least, most) =
                    std::pair(std::min(least, *value.number), std::max(most, *value.number));
        }
        const float gap = box_.cell_height >= 6 ? 0.5F : 0;
        for (std::int64_t index = 0; index < std::ssize(view_.values); ++index) {
            const kernel::CellValue& value = view_.values[index];
            if (cell_at(index / box_.columns, index % box_.columns) >= array_.cells()) break;
            const Rect rect = rect_at(index / box_.columns, index % box_.columns).inset(gap, gap);
            if (value.state == ByteState::unwritten && !box_.shows_numbers)
                canvas_.fill({rect.centre().x - 0.5F, rect.centre().y - 0.5F, 1, 1}, theme_.muted);
            if (value.state != ByteState::known) continue;
            const double shade = value.number && most > least && std::isfinite(*value.number)
                                     ? (*value.number - least) / (most - least)
                                     : 0;
            canvas_.fill(
                rect, box_.shows_numbers ? theme_.raised : shade_colour(theme_, static_cast<float>(shade)));
        }
        canvas_.outline(cells_.inset(-1, -1), theme_.border);
    }

    void draw_image() const {
        const int channels = view_.needs.channels;
        const picture::CellRange range{view_.first_row, view_.first_column / channels, box_.rows,
                                       box_.columns / channels};
        const Rect rect{cells_.x, cells_.y, box_.cell_height * static_cast<float>(range.columns),
                        box_.cell_height * static_cast<float>(range.rows)};
        canvas_.image(rect, raster_of(matrix_at_stop(view_, debugger_), range, kernel::most_shaded,
                                      kernel::most_shaded));
        canvas_.outline(rect.inset(-1, -1), theme_.border);
        canvas_.describe(rect, fmt::format("{}: {} image", array_.name, channels > 1 ? "colour" : "grey"));
    }

    /// Each has a pale edge, so that it shows on any colour. This thread's comes last, and so lies on top.
    void draw_pixel_marks() const {
        const int lane = kernel::lane_of(debugger_.stepper().thread().thread);
        const int channels = view_.needs.channels;
        for (const bool own : {false, true}) {
            for (const auto& [cell, mark] : marks_) {
                const std::int64_t row = cell / box_.row_length - view_.first_row;
                const std::int64_t column = cell % box_.row_length / channels * channels - view_.first_column;
                if (cell < 0 || row < 0 || row >= box_.rows || column < 0 || column >= box_.columns ||
                    kernel::has_lane(mark.readers | mark.writers, lane) != own)
                    continue;
                Rect rect = rect_at(row, column);
                rect.width = rect.height;
                if (cell >= array_.cells()) canvas_.fill(rect, theme_.bad.wash);
                if (mark.changed) draw_changed_corner(canvas_, rect);
                if ((mark.readers | mark.writers) == 0) continue;
                const Rect edge = own ? rect.inset(-2, -2) : rect;
                canvas_.outline(edge, theme_.panel, mark.writers != 0 ? 0 : edge.height / 2, 2);
                draw_cell_mark(canvas_, rect, mark, lane);
            }
        }
    }

    /// Around the cells that the block touches at any time.
    void draw_block_outline(Colour ink, float thickness) const {
        const float half = thickness / 2;
        const std::vector<std::int64_t>& touched = debugger_.page()->cells_touched[view_.array];
        if (debugger_.stepper().launch().grid.count() == 1) return;
        const auto is_touched = [&](std::int64_t cell) { return std::ranges::binary_search(touched, cell); };
        for (std::int64_t row = 0; row < box_.rows; ++row) {
            for (auto cell = std::ranges::lower_bound(touched, cell_at(row, 0));
                 cell != touched.end() && *cell < cell_at(row, box_.columns); ++cell) {
                const std::int64_t column = *cell - cell_at(row, 0);
                const Rect at = rect_at(row, column);
                if (!is_touched(*cell - box_.row_length))
                    canvas_.fill({at.x, at.y - half, at.width, thickness}, ink);
                if (!is_touched(*cell + box_.row_length))
                    canvas_.fill({at.x, at.bottom() - half, at.width, thickness}, ink);
                if (view_.first_column + column == 0 || !is_touched(*cell - 1))
                    canvas_.fill({at.x - half, at.y, thickness, at.height}, ink);
                if (view_.first_column + column + 1 == box_.row_length || !is_touched(*cell + 1))
                    canvas_.fill({at.right() - half, at.y, thickness, at.height}, ink);
            }
        }
    }

    void draw_marks() const {
        const int lane = kernel::lane_of(debugger_.stepper().thread().thread);
        for (std::int64_t index = 0; index < std::ssize(view_.values); ++index) {
            const std::int64_t cell = cell_at(index / box_.columns, index % box_.columns);
            const auto found = marks_.find(cell);
            const bool is_outside = cell >= array_.cells();
            if (found == marks_.end() && (!box_.shows_numbers || cell >= view_.needs.cells)) continue;
            const kernel::CellMark mark = found == marks_.end() ? kernel::CellMark{} : found->second;
            const Rect rect = rect_at(index / box_.columns, index % box_.columns).inset(0.5, 0.5);
            if (is_outside) canvas_.fill(rect, theme_.bad.wash);
            if (mark.changed) draw_changed(canvas_, rect);
            draw_cell_mark(canvas_, rect, mark, lane);
            if (!box_.shows_numbers) continue;
            const kernel::CellValue& value = view_.values[index];
            const bool is_own = kernel::has_lane(mark.readers | mark.writers, lane);
            const Colour ink = is_own                            ? theme_.on_ink
                               : is_outside                      ? theme_.bad.ink
                               : value.state == ByteState::known ? theme_.text
                                                                 : theme_.muted;
            Pen pen{is_own || mark.changed ? Face::mono_bold : Face::mono, small_text, ink};
            if (box_.shows_banks && canvas_.width_of(value.text, pen) > rect.width - 1)
                pen.size = index_text_size;
            canvas_.text(rect.inset(-1, 0), is_outside ? "×" : value.text, pen, Align::centre);
            if (canvas_.collects_text())
                canvas_.named("cells").describe(
                    rect, fmt::format("{} = {}", array_.cell_name(array_.offset_of(cell)), value.text));
        }
    }

    std::string cell_words(std::int64_t cell) const {
        const kernel::Stepper& stepper = debugger_.stepper();
        const kernel::CellValue value =
            kernel::value_of(*stepper.cursor(), debugger_.page()->arrays, view_.array, cell, true);
        std::string words = array_.cell_name(array_.offset_of(cell));
        words += cell >= array_.cells()                ? " is outside the array"
                 : value.state == ByteState::known     ? " = " + value.text
                 : value.state == ByteState::unwritten ? " has no value yet"
                                                       : " is far from this block, so it was not recorded";
        const auto mark = marks_.find(cell);
        for (const bool write : {false, true}) {
            const LaneMask lanes = mark == marks_.end() ? 0
                                   : write              ? mark->second.writers
                                                        : mark->second.readers;
            if (lanes == 0) continue;
            const std::uint32_t first = debugger_.scene()->table.first_thread + std::countr_zero(lanes);
            words += fmt::format(
                "\nOn this line, thread {}{} will {} it.", coordinates_text(first, stepper.launch().block),
                std::popcount(lanes) > 1 ? fmt::format(" and {} more", std::popcount(lanes) - 1) : "",
                write ? "write" : "read");
        }
        return words + "\nClick to list who reads and writes it. Y then tells why it has this value.";
    }

    const Canvas& canvas_;
    float zoom_;
    const Theme& theme_;
    const ArrayView& view_;
    const kernel::ArrayBox& box_;
    const kernel::Debugger& debugger_;
    const kernel::Array& array_;
    const std::map<std::int64_t, kernel::CellMark>& marks_;
    Rect cells_;
};

}  // namespace

ArrayTouch draw_array_box(const Canvas& canvas, float zoom, const ArrayView& view,
                          const kernel::Debugger& debugger) {
    const IdScope scope(std::to_string(view.array));
    return ArrayPainter(canvas, zoom, view, debugger).draw();
}

void draw_array_legend(const Canvas& canvas, Rect line) {
    const auto sample = [&](std::string_view words) {
        const Rect cell = line.cut_left(18).inset(1, (line.height - 12) / 2);
        if (words.empty()) return cell;
        line.cut_left(3);
        line.cut_left(canvas.text(line, words, {Face::sans, small_text, canvas.theme().muted}) + 10);
        return cell;
    };
    draw_cell_mark(canvas, sample("to read"), {.readers = 2}, 0);
    draw_cell_mark(canvas, sample("to write"), {.writers = 2}, 0);
    draw_cell_mark(canvas, sample(""), {.readers = 1}, 0);
    draw_cell_mark(canvas, sample("by this thread"), {.writers = 1}, 0);
    draw_changed(canvas, sample("just written"));
    canvas.outline(sample("this block's"), canvas.theme().device.ink, 0, 2);
}

}  // namespace tutor::gui
