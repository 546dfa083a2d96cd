// One array at one stop: its values, and the cells that the warp's line reads and writes.
#pragma once

#include "gui/basics/canvas.h"
#include "views/kernel/array_layout.h"
#include "views/kernel/debugger.h"

namespace tutor::gui {

/// The part of an array that is in view.
struct ArrayView {
    int array = 0;
    kernel::ArrayNeeds needs;
    std::size_t letters = 1;  ///< Of its longest number.
    bool is_image = false;    ///< Its shades are then its own colours.
    kernel::ArrayBox box;
    std::int64_t first_row = 0;
    std::int64_t first_column = 0;
    std::vector<kernel::CellValue> values;  ///< Row by row.
};

struct ArrayTouch {
    bool title_clicked = false;
    std::optional<std::int64_t> cell_clicked;
    bool hovered = false;
    std::string tip;
};

/// `zoom` is how far `canvas` enlarges it.
ArrayTouch draw_array_box(const Canvas& canvas, float zoom, const ArrayView& view,
                          const kernel::Debugger& debugger);

/// What the marks on cells mean.
void draw_array_legend(const Canvas& canvas, Rect line);

}  // namespace tutor::gui
