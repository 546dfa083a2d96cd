#include "gui/kernel/enlarged_matrix.h"

#include <fmt/core.h>

#include <algorithm>

#include "gui/basics/widgets.h"
#include "gui/kernel/array_matrix.h"

namespace tutor::gui {
namespace {

void draw_matrix_heading(const Canvas& canvas, Rect line, const std::string& title) {
    const Pen pen{Face::sans, small_text, canvas.theme().muted};
    constexpr std::array names{"to read", "to write", "by this thread"};
    for (std::size_t kind = names.size(); kind-- > 0;) {
        line.cut_right(canvas.text(line, names.at(kind), pen, Align::right) + 6);
        draw_matrix_mark(canvas, line.cut_right(14).inset(0, (line.height - 12) / 2),
                         static_cast<MatrixMark::Kind>(kind));
        line.cut_right(12);
    }
    canvas.text(line, title, {Face::sans_bold, small_text, canvas.theme().text});
}

}  // namespace

ArrayTouch EnlargedMatrix::draw(const Canvas& canvas, Rect rect, const ArrayView& view,
                                const kernel::Debugger& debugger, bool has_moved) {
    const kernel::Array& array = debugger.page()->arrays[view.array];
    const picture::Matrix matrix = matrix_at_stop(view, debugger);
    const auto range_of = [&](std::int64_t cell) {
        return CellRange{cell / view.needs.columns, cell % view.needs.columns / matrix.channels};
    };
    const auto cell_at = [&](const CellRange& range) {
        return range.row * view.needs.columns + range.column * matrix.channels;
    };
    ArrayTouch touch;
    Rect line = rect.cut_top(24);
    touch.title_clicked =
        text_button(canvas.named("array buttons"), line.cut_right(82).inset(0, 1), "All arrays");
    line.cut_right(10);
    draw_matrix_heading(
        canvas, line, fmt::format("{} {}, {} × {}", array.name, array.caption, matrix.rows, matrix.columns));

    const CellRange focus = range_of(std::clamp<std::int64_t>(
        debugger.scene()->cells_in_focus[view.array].value_or(0), 0, array.cells() - 1));
    if (!viewport_) {
        viewport_ = MatrixViewport{};
        if (!fit_matrix(matrix, rect, {}).shows_numbers) zoom_to_numbers(matrix, *viewport_);
        viewport_->centre_on(focus);
    }
    if (has_moved) keep_in_view(matrix, rect, *viewport_, focus);
    const int lane = kernel::lane_of(debugger.stepper().thread().thread);
    std::vector<MatrixMark> marks;
    for (const auto& [cell, mark] : debugger.scene()->marks[view.array]) {
        if (cell < 0 || cell >= array.cells() || (mark.readers | mark.writers) == 0) continue;
        const MatrixMark::Kind kind = mark.writers != 0 ? MatrixMark::Kind::written : MatrixMark::Kind::read;
        marks.push_back(
            {kernel::has_lane(mark.readers | mark.writers, lane) ? MatrixMark::Kind::picked : kind,
             range_of(cell)});
    }
    std::ranges::stable_sort(marks, {}, &MatrixMark::kind);
    const MatrixPointer pointer = draw_matrix(canvas, array.name, rect, matrix, *viewport_, marks);
    if (const auto& cell = pointer.hovered)
        touch.tip = fmt::format("{}{} = {}", matrix.channels > 1 ? "The pixel at " : "",
                                array.cell_name(array.offset_of(cell_at(*cell))),
                                cell_text(matrix, cell->row, cell->column));
    if (const auto& cell = pointer.clicked) touch.cell_clicked = cell_at(*cell);
    return touch;
}

}  // namespace tutor::gui
