#include "gui/kernel/array_matrix.h"

#include <algorithm>
#include <cmath>

namespace tutor::gui {

picture::Matrix matrix_at_stop(const ArrayView& view, const kernel::Debugger& debugger) {
    const std::int64_t cells = debugger.page()->arrays[view.array].cells();
    const std::int64_t row_length = view.needs.columns;
    const int channels = view.needs.channels;
    const auto value_at = [&debugger, index = view.array, row_length, channels](
                              std::int64_t row, std::int64_t column, int channel, bool with_text) {
        return kernel::value_of(*debugger.stepper().cursor(), debugger.page()->arrays, index,
                                row * row_length + column * channels + channel, with_text);
    };
    picture::Matrix matrix;
    matrix.rows = (cells + row_length - 1) / row_length;
    matrix.columns = row_length / channels;
    matrix.cells = cells / row_length * matrix.columns + cells % row_length / channels;
    matrix.channels = channels;
    matrix.palette = channels > 1    ? picture::Palette::rgb
                     : view.is_image ? picture::Palette::grey
                                     : picture::Palette::heat;
    matrix.value = [value_at, channels](std::int64_t row, std::int64_t column) {
        picture::MatrixValue pixel{ByteState::known};
        for (int channel = 0; channel < std::min(channels, 3); ++channel) {
            const kernel::CellValue value = value_at(row, column, channel, false);
            if (value.state != ByteState::known) return picture::MatrixValue{value.state};
            pixel.numbers.at(channel) = value.number.value_or(0);
        }
        return pixel;
    };
    matrix.text = [value_at](std::int64_t row, std::int64_t column, int channel) {
        return value_at(row, column, channel, true).text;
    };
    matrix.summary.letters = view.letters;
    for (const kernel::CellValue& value : view.values) {
        const double number = value.number.value_or(0);
        if (!std::isfinite(number)) continue;
        matrix.summary.low = std::min(matrix.summary.low, number);
        matrix.summary.high = std::max(matrix.summary.high, number);
    }
    return matrix;
}

}  // namespace tutor::gui
