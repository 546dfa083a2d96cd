#include "gui/panels/output.h"

#include <algorithm>
#include <utility>

#include "base/utf8.h"
#include "gui/basics/areas.h"
#include "gui/basics/syntax.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

constexpr float output_row = 20;
constexpr float output_letter = normal_text * 0.6F;

std::size_t letters_in(float width) {
    return static_cast<std::size_t>(std::max(8.F, (width - 2 * panel_padding) / output_letter));
}

std::size_t parts_of(std::size_t whole, std::size_t part) {
    return std::max<std::size_t>(1, (whole + part - 1) / part);
}

}  // namespace

void OutputPanel::add_lines(std::string_view text, bool is_error) {
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines_.push_back({text.substr(0, end), is_error});
        longest_line_ = std::max(longest_line_, end);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
}

void OutputPanel::show(const Trace& trace, const Position& position) {
    lines_.clear();
    columns_ = longest_line_ = 0;
    if (position.step >= std::ssize(trace.steps)) {
        add_lines(trace.output, false);
        add_lines(trace.error_output, true);
    } else if (position.step >= 0) {
        add_lines(std::string_view(trace.output).substr(0, trace.steps[position.step].output_end), false);
    }
}

std::size_t OutputPanel::most_abreast(float width) const {
    constexpr std::size_t letters_between = 4;
    return std::clamp<std::size_t>(letters_in(width) / (longest_line_ + letters_between), 1, 3);
}

float OutputPanel::height(float width, bool tight) const {
    const std::size_t rows = columns_ == letters_in(width) ? rows_.size() : lines_.size();
    return static_cast<float>(parts_of(rows, tight ? most_abreast(width) : 1)) * output_row;
}

void OutputPanel::draw(const Canvas& window, const Rect& rect) {
    const Canvas canvas = window.named("output");
    if (lines_.empty()) return draw_placeholder(canvas, rect, "Nothing has been printed so far.");
    const float width = rect.width - 2 * panel_padding;
    const std::size_t columns = letters_in(rect.width);
    const bool fresh = std::exchange(columns_, columns) != columns;
    if (fresh) {
        rows_.clear();
        for (Line line : lines_) {
            do {
                std::size_t end = std::min(columns, line.text.size());
                if (end > 0) end += letter_length(line.text.substr(end - 1)) - 1;
                rows_.push_back({line.text.substr(0, end), line.is_error});
                line.text.remove_prefix(end);
            } while (!line.text.empty());
        }
    }
    // Short lines go on in another column, if that saves scrolling.
    const std::size_t needed =
        parts_of(rows_.size(), static_cast<std::size_t>(std::max(1.F, rect.height / output_row)));
    const std::size_t abreast = needed <= most_abreast(rect.width) ? needed : 1;
    const std::size_t down = parts_of(rows_.size(), abreast);
    const float column_width = width / static_cast<float>(abreast);
    ScrollArea area(canvas, "output", rect);
    const float length = static_cast<float>(down) * output_row;
    area.set_length(length);
    if (fresh) area.reveal(length - output_row, length);
    for (auto at = static_cast<std::size_t>(area.view_start() / output_row); at < rows_.size(); ++at) {
        const std::size_t column = at / down;
        const Rect row{panel_padding + static_cast<float>(column) * column_width,
                       static_cast<float>(at % down) * output_row, column_width + panel_padding, output_row};
        if (row.y > area.view_end()) break;
        if (column > 0) area.canvas().fill({row.x - 12, row.y, 1, row.height}, canvas.theme().border);
        std::string text(rows_[at].text);
        std::ranges::replace_if(
            text, [](unsigned char letter) { return letter < ' '; }, ' ');
        area.canvas().text(
            row, text,
            {Face::mono, normal_text, rows_[at].is_error ? canvas.theme().bad.ink : canvas.theme().text});
    }
}

}  // namespace tutor::gui
