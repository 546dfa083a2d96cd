#include "views/kernel/array_layout.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace tutor::kernel {
namespace {

constexpr float number_height = 17;
constexpr float gap_across = 10;
constexpr float gap_down = 5;
constexpr std::int64_t shared_banks = 32;
/// Shorter shared arrays can be seen whole, and keep their full-sized numbers.
constexpr std::int64_t least_cells_by_bank = 512;
/// How narrow a cell may get, against what its number wants, to fit all the banks.
constexpr float tightest_squeeze = 0.66F;

std::int64_t rows_of(const ArrayNeeds& array, std::int64_t row_length) {
    return std::max<std::int64_t>(1, (array.cells + row_length - 1) / row_length);
}

ArrayBox with_size(ArrayBox box, const ArrayNeeds& array, float most_width) {
    const bool has_indices = box.shows_numbers && array.cells > 1;
    const float cells_width =
        (has_indices ? array.label_width : 0) + box.cell_width * static_cast<float>(box.columns);
    box.rect.width = std::max(cells_width, std::min(array.title_width, most_width));
    box.rect.height = array_title_height + (has_indices ? array_index_height : 0) +
                      box.cell_height * static_cast<float>(box.rows);
    return box;
}

/// A plain array wraps at a power of two, so that a warp's cells line up. A long one in shared memory wraps
/// at the banks, so that a conflict is a column.
ArrayBox numbers_box(const ArrayNeeds& array, float width, std::int64_t most_rows) {
    const float bank_width =
        std::min(array.number_width, std::floor((width - array.label_width) / shared_banks * 2) / 2);
    if (array.is_shared && array.has_word_cells && array.columns == 0 && array.cells >= least_cells_by_bank &&
        bank_width >= tightest_squeeze * array.number_width)
        return with_size({{},
                          true,
                          bank_width,
                          number_height,
                          shared_banks,
                          std::min(rows_of(array, shared_banks), most_rows),
                          shared_banks,
                          true},
                         array, width);
    const auto fitting =
        static_cast<std::int64_t>(std::max(1.F, (width - array.label_width) / array.number_width));
    const std::int64_t length =
        array.columns > 0 ? array.columns
        : array.cells <= fitting
            ? std::max<std::int64_t>(array.cells, 1)
            : static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(fitting)));
    return with_size({{},
                      true,
                      array.number_width,
                      number_height,
                      length,
                      std::min(rows_of(array, length), most_rows),
                      std::min(length, fitting)},
                     array, width);
}

/// From the best to the smallest.
std::vector<ArrayBox> forms_of(const ArrayNeeds& array, float width) {
    std::vector<ArrayBox> forms;
    if (array.columns == 0) {
        for (const std::int64_t rows : {16, 12, 8, 6, 5, 4, 3, 2, 1})
            forms.push_back(numbers_box(array, width, rows));
        return forms;
    }
    const std::int64_t rows = rows_of(array, array.columns);
    ArrayBox numbers = numbers_box(array, width, array.is_cropped ? array.shaded_rows : 32);
    const std::int64_t columns = array.is_cropped ? array.shaded_columns : array.columns;
    if (array.channels == 1 && (numbers.rows == rows || array.is_cropped) && numbers.columns >= columns) {
        numbers.columns = columns;
        forms.push_back(with_size(numbers, array, width));
    }
    for (const float side : {20.F, 18.F, 16.F, 14.F, 12.F, 10.F, 9.F, 8.F, 7.F, 6.F, 5.F, 4.F, 3.F, 2.F}) {
        const ArrayBox box = with_size({{},
                                        false,
                                        side / static_cast<float>(array.channels),
                                        side,
                                        array.columns,
                                        std::min(rows, array.shaded_rows),
                                        std::min(array.columns, array.shaded_columns)},
                                       array, width);
        if (box.rect.width <= width || side == 2) forms.push_back(box);
    }
    return forms;
}

/// Each box goes as high as it can, and then as far left. Returns the height that they take.
float place_boxes(std::vector<ArrayBox>& boxes, float width) {
    float bottom = 0;
    for (auto box = boxes.begin(); box != boxes.end(); ++box) {
        const std::span placed(boxes.begin(), box);
        picture::Rect best{0, placed.empty() ? 0 : bottom + gap_down, box->rect.width, box->rect.height};
        const auto try_at = [&](float x, float y) {
            const picture::Rect rect{x, y, best.width, best.height};
            const auto is_in_way = [&](const ArrayBox& other) {
                return other.rect.inset(1 - gap_across, 1 - gap_down).overlaps(rect);
            };
            if (rect.right() <= width && std::pair(y, x) < std::pair(best.y, best.x) &&
                std::ranges::none_of(placed, is_in_way))
                best = rect;
        };
        for (const ArrayBox& other : placed) {
            try_at(other.rect.right() + gap_across, other.rect.y);
            try_at(other.rect.x, other.rect.bottom() + gap_down);
        }
        box->rect = best;
        bottom = std::max(bottom, best.bottom());
    }
    return bottom;
}

}  // namespace

/// The array that takes the most room shrinks, until all fit. Then each grows again if it can.
std::vector<ArrayBox> lay_out_arrays(std::span<const ArrayNeeds> arrays, float width, float height) {
    std::vector<std::vector<ArrayBox>> forms;
    for (const ArrayNeeds& array : arrays) forms.push_back(forms_of(array, width));
    std::vector<std::size_t> chosen(arrays.size());
    std::vector<ArrayBox> boxes(arrays.size());
    const auto fits = [&] {
        for (std::size_t index = 0; index < arrays.size(); ++index)
            boxes[index] = forms[index][chosen[index]];
        return place_boxes(boxes, width) <= height;
    };
    while (!fits()) {
        std::size_t largest = 0;
        float most = 0;
        for (std::size_t index = 0; index < arrays.size(); ++index) {
            const float room =
                boxes[index].rect.width * boxes[index].rect.height * (arrays[index].is_shared ? 0.1F : 1);
            if (chosen[index] + 1 < forms[index].size() && room >= most)
                std::tie(largest, most) = std::pair(index, room);
        }
        if (most == 0) return boxes;
        ++chosen[largest];
    }
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (std::size_t& form : chosen) {
            if (form == 0) continue;
            --form;
            const bool grows = fits();
            form += grows ? 0 : 1;
            has_grown = has_grown || grows;
        }
    }
    fits();
    return boxes;
}

float zoom_for_arrays(std::span<const ArrayNeeds> arrays, float width, float height) {
    for (const float zoom : {2.F, 1.5F, 1.25F}) {
        std::vector<ArrayBox> boxes;
        bool is_whole = true;
        for (const ArrayNeeds& array : arrays) {
            const ArrayBox& box = boxes.emplace_back(forms_of(array, width / zoom).front());
            is_whole = is_whole && box.shows_numbers && box.rows * box.columns >= array.cells;
        }
        if (is_whole && place_boxes(boxes, width / zoom) <= height / zoom) return zoom;
    }
    return 1;
}

ArrayBox enlarged_box(const ArrayNeeds& array, float width, float height) {
    return numbers_box(array, width,
                       static_cast<std::int64_t>(std::max(
                           1.F, (height - array_title_height - array_index_height) / number_height)));
}

}  // namespace tutor::kernel
