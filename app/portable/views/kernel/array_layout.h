// Shares a panel among a kernel's arrays: as numbers where they fit, and otherwise as shades.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "views/picture/geometry.h"

namespace tutor::kernel {

constexpr float array_title_height = 18;
constexpr float array_index_height = 14;
/// Of a matrix with more rows or columns, only the part that the block touches is shaded.
constexpr std::int64_t most_shaded = 64;

struct ArrayNeeds {
    std::int64_t cells = 1;
    std::int64_t columns = 0;  ///< 0 unless it is a matrix.
    float number_width = 0;    ///< Of a cell that shows its longest number.
    float label_width = 0;     ///< Of the indices to the left of its rows.
    float title_width = 0;
    bool is_shared = false;  ///< It is the last to lose its numbers.
    /// How much of a matrix is worth drawing in shades.
    std::int64_t shaded_rows = most_shaded;
    std::int64_t shaded_columns = most_shaded;
    bool is_cropped = false;      ///< That much is also all that needs its numbers.
    int channels = 1;             ///< The cells that make one pixel. In shades they share a square.
    bool has_word_cells = false;  ///< Each is 4 bytes, as wide as a bank of shared memory.

    bool operator==(const ArrayNeeds&) const = default;
};

struct ArrayBox {
    picture::Rect rect;
    bool shows_numbers = true;  ///< Then it has indices above and beside its cells.
    float cell_width = 0;
    float cell_height = 0;
    std::int64_t row_length = 1;  ///< A matrix's own, or where a plain array wraps.
    std::int64_t rows = 1;        ///< These two count what is in view.
    std::int64_t columns = 1;
    bool shows_banks = false;  ///< Each column is one bank of shared memory.
};

/// In rows of boxes, from (0, 0). They run past `height` only if even their smallest forms need more.
std::vector<ArrayBox> lay_out_arrays(std::span<const ArrayNeeds> arrays, float width, float height);

/// How much larger than normal they can be drawn with every number still in view. At least 1.
float zoom_for_arrays(std::span<const ArrayNeeds> arrays, float width, float height);

/// One array in all of the room, with as many of its numbers as fit.
ArrayBox enlarged_box(const ArrayNeeds& array, float width, float height);

}  // namespace tutor::kernel
