#include "gui/kernel/arrays_tab.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/basics/areas.h"
#include "gui/basics/widgets.h"
#include "views/kernel/array_marks.h"

namespace tutor::gui {
namespace {

constexpr std::int64_t most_cells_past_end = 64;

void keep_in_range(ArrayView& view) {
    const kernel::ArrayBox& box = view.box;
    const std::int64_t rows = (view.needs.cells + box.row_length - 1) / box.row_length;
    view.first_row = std::clamp<std::int64_t>(view.first_row, 0, std::max<std::int64_t>(0, rows - box.rows));
    view.first_column = std::clamp<std::int64_t>(view.first_column, 0, box.row_length - box.columns);
    if (!box.shows_numbers) view.first_column -= view.first_column % view.needs.channels;
}

/// The view moves only when the cell has left it.
void bring_into_view(ArrayView& view, std::int64_t cell) {
    const auto follow = [](std::int64_t& first, std::int64_t count, std::int64_t wanted) {
        if (wanted < first || wanted >= first + count) first = wanted - (count - 1) / 2;
    };
    follow(view.first_row, view.box.rows, cell / view.box.row_length);
    follow(view.first_column, view.box.columns, cell % view.box.row_length);
    keep_in_range(view);
}

/// Of a large matrix, the view is what the block touches, with a cell around it.
void narrow_to_block(ArrayView& view, const std::vector<std::int64_t>& touched) {
    kernel::ArrayNeeds& needs = view.needs;
    if (needs.columns == 0 || touched.empty() || touched.front() < 0) return;
    if (needs.columns <= needs.shaded_columns && needs.cells / needs.columns <= kernel::most_shaded) return;
    const auto [left, right] =
        std::ranges::minmax(touched, {}, [&](std::int64_t cell) { return cell % needs.columns; });
    view.first_row = touched.front() / needs.columns - 1;
    view.first_column = left % needs.columns - needs.channels;
    needs.shaded_rows = std::min(touched.back() / needs.columns - view.first_row + 2, kernel::most_shaded);
    needs.shaded_columns =
        std::min(right % needs.columns - view.first_column + 1 + needs.channels, needs.shaded_columns);
}

void take_shape(kernel::ArrayNeeds& needs, const kernel::Array& array, const picture::MatrixShape& shape) {
    needs.columns = array.cell_of(static_cast<std::int64_t>(shape.row_bytes));
    // The kernel may read the buffer as another type, such as an int for each pixel.
    if (shape.channels >= 3 && array.cell_of(static_cast<std::int64_t>(shape.cell_bytes())) == shape.channels)
        needs.channels = shape.channels;
    needs.shaded_columns *= needs.channels;
}

/// A tile is often declared for the largest block, and a smaller one uses only a corner of it.
void crop_to_corner(ArrayView& view, const kernel::PageSummary& page) {
    kernel::ArrayNeeds& needs = view.needs;
    if (!needs.is_shared || needs.columns == 0) return;
    const auto [rows, columns] = kernel::corner_touched(*page.log, page.arrays, view.array, needs.columns);
    if (rows == 0 || columns == 0 || std::max(rows, columns) > kernel::most_shaded ||
        2 * rows * columns > needs.cells)
        return;
    needs.is_cropped = true;
    needs.shaded_rows = rows;
    needs.shaded_columns = columns;
}

void read_values(ArrayView& view, const kernel::Debugger& debugger) {
    view.values.clear();
    for (std::int64_t row = 0; row < view.box.rows; ++row) {
        for (std::int64_t column = 0; column < view.box.columns; ++column) {
            const std::int64_t cell =
                (view.first_row + row) * view.box.row_length + view.first_column + column;
            view.values.push_back(kernel::value_of(*debugger.stepper().cursor(), debugger.page()->arrays,
                                                   view.array, cell, view.box.shows_numbers));
        }
    }
}

}  // namespace

void ArraysTab::enlarge_next() {
    const std::size_t next = enlarged_ ? *enlarged_ + 1 : 0;
    enlarged_ = next < views_.size() ? std::optional(next) : std::nullopt;
    matrix_.reset();
}

void ArraysTab::list_arrays(const Canvas& canvas, const kernel::Debugger& debugger) {
    const std::size_t count_before = views_.size();
    views_.clear();
    const float letter = canvas.width_of("0", {Face::mono, small_text});
    const std::vector<std::size_t> letters = kernel::longest_values(*page_->log, page_->arrays);
    for (const int index :
         kernel::arrays_to_show(*page_->log, page_->arrays, debugger.stepper().thread().thread)) {
        const kernel::Array& array = page_->arrays[index];
        const std::vector<std::int64_t>& touched = page_->cells_touched[index];
        kernel::ArrayNeeds needs{
            .cells = array.cells(), .columns = array.columns, .is_shared = kernel::is_shared(array.target)};
        const auto shape = shapes_.find(array.target.region.value_or(-1));
        if (shape != shapes_.end() && shape->second.source != picture::MatrixShape::Source::none)
            take_shape(needs, array, shape->second);
        needs.has_word_cells = array.element_size == 4 && array.element_cells.size() == 1;
        if (!touched.empty())
            needs.cells = std::clamp(touched.back() + 1, needs.cells, needs.cells + most_cells_past_end);
        needs.number_width = std::ceil(letter * static_cast<float>(letters[index]) + 5);
        const std::int64_t last_label =
            needs.columns > 0 ? (needs.cells - 1) / needs.columns : needs.cells - 1;
        needs.label_width = 7 * static_cast<float>(std::to_string(last_label).size()) + 4;
        needs.title_width =
            canvas.width_of(array.name, {Face::mono_bold, normal_text}) + 8 +
            canvas.width_of(array.caption.substr(0, array.caption.find(',')), {Face::sans, small_text});
        const bool holds_bytes =
            array.element_size == 1 && (*array.types)[array.element_cells[0].type].kind != TypeKind::boolean;
        views_.push_back(
            {index, needs, letters[index], needs.columns > 0 && (needs.channels > 1 || holds_bytes)});
        narrow_to_block(views_.back(), touched);
        crop_to_corner(views_.back(), *page_);
    }
    if (views_.size() != count_before) enlarged_.reset();
    laid_out_for_.reset();
}

void ArraysTab::lay_out(const Rect& room) {
    std::vector<kernel::ArrayNeeds> needs;
    for (std::size_t index = 0; index < views_.size(); ++index) {
        if (is_shown(index)) needs.push_back(views_[index].needs);
    }
    zoom_ = kernel::zoom_for_arrays(needs, room.width, room.height);
    if (enlarged_) {
        views_[*enlarged_].box = kernel::enlarged_box(needs[0], room.width / zoom_, room.height / zoom_);
        return;
    }
    const std::vector<kernel::ArrayBox> boxes =
        kernel::lay_out_arrays(needs, room.width / zoom_, room.height / zoom_);
    for (std::size_t index = 0; index < boxes.size(); ++index) views_[index].box = boxes[index];
}

std::optional<PickedCell> ArraysTab::take(const Canvas& window, const ArrayTouch& touch, std::size_t index) {
    if (!touch.tip.empty()) show_tooltip(window, touch.tip);
    if (touch.title_clicked) {
        enlarged_ = enlarged_ ? std::nullopt : std::optional(index);
        matrix_.reset();
    }
    if (!touch.cell_clicked) return std::nullopt;
    const kernel::Array& array = page_->arrays[views_[index].array];
    const std::int64_t offset = array.offset_of(*touch.cell_clicked);
    return PickedCell{{array.target.base, offset}, array.cell_name(offset)};
}

std::optional<PickedCell> ArraysTab::draw(const Canvas& window, Rect rect, const kernel::Debugger& debugger,
                                          const picture::MatrixShapes& shapes) {
    if (!debugger.scene()) return std::nullopt;
    if (page_ != debugger.page() || shapes_ != shapes) {
        page_ = debugger.page();
        shapes_ = shapes;
        list_arrays(window, debugger);
    }
    if (views_.empty()) {
        draw_placeholder(window.named("arrays"), rect,
                         "This block reads and writes no shared or global memory.");
        return std::nullopt;
    }
    const Rect whole = rect;
    const Rect legend = rect.cut_bottom(18);
    const Rect room = rect.inset(2, 2);
    const std::pair wanted(Point{room.width, room.height}, enlarged_);
    const bool is_new_layout = std::exchange(laid_out_for_, wanted) != wanted;
    if (is_new_layout) lay_out(room);
    const bool has_moved = std::exchange(scene_, debugger.scene()) != debugger.scene() || is_new_layout;
    for (std::size_t index = 0; index < views_.size() && has_moved; ++index) {
        ArrayView& view = views_[index];
        if (!is_shown(index)) continue;
        bring_into_view(view, std::max<std::int64_t>(0, scene_->cells_in_focus[view.array].value_or(0)));
        read_values(view, debugger);
    }
    if (const std::size_t index = enlarged_.value_or(0);
        enlarged_ && views_[index].needs.columns > 0 &&
        (views_[index].is_image || page_->arrays[views_[index].array].element_cells.size() == 1))
        return take(window, matrix_.draw(window.named("arrays"), whole, views_[index], debugger, has_moved),
                    index);

    draw_array_legend(window.named("legend"), legend);
    ScrollArea area(window.named("arrays"), "arrays",
                    {rect.x, rect.y, rect.width + scrollbar_width, rect.height});
    const Canvas canvas = area.canvas().moved({2, 0}, zoom_);
    std::pair<ArrayTouch, std::size_t> touched;
    float bottom = 0;
    for (std::size_t index = 0; index < views_.size(); ++index) {
        ArrayView& view = views_[index];
        if (!is_shown(index)) continue;
        bottom = std::max(bottom, view.box.rect.bottom() * zoom_ + 2);
        const ArrayTouch touch = draw_array_box(canvas, zoom_, view, debugger);
        if (!touch.tip.empty()) touched = {touch, index};
        if (const ImGuiIO& io = ImGui::GetIO();
            touch.hovered && (io.MouseWheel != 0 || io.MouseWheelH != 0)) {
            view.first_row -= std::lround(io.MouseWheel);
            view.first_column -= std::lround(io.MouseWheelH) * view.needs.channels;
            keep_in_range(view);
            read_values(view, debugger);
        }
    }
    area.set_length(bottom);
    return take(window, touched.first, touched.second);
}

}  // namespace tutor::gui
