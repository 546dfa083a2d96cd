#include "workbench/editing/rows.h"

#include <algorithm>

#include "course/line_diff.h"
#include "workbench/editing/letters.h"

namespace tutor::workbench {
namespace {

int column_after(char first_byte, int column) {
    return first_byte == '\t' ? (column / tab_width + 1) * tab_width : column + 1;
}

/// After a space if there is one late enough, or else after a bracket. `row` reaches to its line's end.
std::size_t wrap_place(std::string_view text, const TextRow& row, int columns) {
    std::size_t end = row.begin;
    for (int column = row.indent; end < row.end; end = next_letter(text, end)) {
        column = column_after(text[end], column);
        if (column > columns && end > row.begin) break;
    }
    if (end == row.end) return end;
    for (const char before : {' ', '('}) {
        const std::size_t at = text.substr(row.begin, end - row.begin).rfind(before);
        if (at != std::string_view::npos && at > (end - row.begin) / 2) return row.begin + at + 1;
    }
    return end;
}

}  // namespace

std::vector<TextRow> wrap_text(std::string_view text, int columns) {
    std::vector<TextRow> rows;
    int line = 0;
    for (std::size_t start = 0; start <= text.size(); start = rows.back().end + 1) {
        TextRow rest{++line, start, line_end(text, start)};
        const int code = column_of(text, rest, start + indentation(text, start).size());
        do {
            const std::size_t end = wrap_place(text, rest, columns);
            rows.push_back({line, rest.begin, end, rest.indent, end == rest.end});
            rest.begin = end;
            rest.indent = std::max(1, std::min(code + tab_width, columns / 2));
        } while (rest.begin < rest.end);
    }
    return rows;
}

std::size_t row_of(std::span<const TextRow> rows, std::size_t at) {
    return std::ranges::upper_bound(rows, at, {}, &TextRow::begin) - rows.begin() - 1;
}

int column_of(std::string_view text, const TextRow& row, std::size_t at) {
    int column = row.indent;
    for (std::size_t place = row.begin; place < std::min(at, row.end); place = next_letter(text, place))
        column = column_after(text[place], column);
    return column;
}

std::size_t place_in_row(std::string_view text, const TextRow& row, float column) {
    // Where a line wraps, the row's end belongs to the next row.
    const std::size_t last = row.ends_line ? row.end : previous_letter(text, row.end);
    std::size_t place = row.begin;
    for (int left = row.indent; place < last; place = next_letter(text, place)) {
        const int right = column_after(text[place], left);
        if (column <= static_cast<float>(left + right) / 2) break;
        left = right;
    }
    return place;
}

std::vector<int> follow_lines(std::string_view from, std::string_view to) {
    std::vector<int> lines{0};
    std::size_t unmatched = 1;  // The first line removed since the last that stayed.
    for (const course::DiffLine& line : course::diff_lines(from, to)) {
        if (line.old_line > 0) lines.push_back(line.new_line);
        if (line.kind == course::DiffLine::Kind::same) unmatched = lines.size();
        if (line.kind == course::DiffLine::Kind::added && unmatched < lines.size())
            lines[unmatched++] = line.new_line;
    }
    return lines;
}

}  // namespace tutor::workbench
