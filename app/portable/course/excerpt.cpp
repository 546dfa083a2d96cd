#include "course/excerpt.h"

#include <algorithm>

#include "base/text.h"

namespace tutor::course {
namespace {

class LinePicker {
public:
    LinePicker(std::string_view source, const ExcerptWish& wish)
        : lines_(split_lines(source)), wish_(wish), rows_left_(wish.rows), is_picked_(lines_.size() + 1) {}

    int count() const { return static_cast<int>(lines_.size()); }

    /// All of these lines or none. Blank ones are never worth a row.
    bool pick(int first, int last) {
        std::vector<int> more;
        int rows = 0;
        for (int line = std::max(first, 1); line <= std::min(last, count()); ++line) {
            if (is_picked_[line] || is_blank(line)) continue;
            more.push_back(line);
            rows += height_of(line);
        }
        if (rows > rows_left_) return false;
        rows_left_ -= rows;
        for (const int line : more) is_picked_[line] = true;
        return true;
    }

    /// What is picked from now on only fills spare rows.
    void begin_filling() { is_needed_ = is_picked_; }

    /// Drops filling that opens a block, or a comment, and then breaks off. The next line shown would seem to
    /// belong to it.
    void drop_loose_ends() {
        bool shows_more = false;
        for (int end = count(); end >= 1; --end) {
            if (!is_picked_[end]) continue;
            const int first = shows_more && is_hidden_after(end) ? loose_end_at(end) : end + 1;
            shows_more = true;
            for (int line = first; line <= end; ++line) {
                if (is_picked_[line]) rows_left_ += height_of(line);
                is_picked_[line] = false;
            }
        }
    }

    void close_blocks() {
        for (int line = 1; line <= count(); ++line) {
            if (const auto closing = is_picked_[line] ? closing_of(line) : std::nullopt)
                pick(*closing, *closing);
        }
    }

    /// One hidden line between two that are shown is easily overlooked.
    void fill_holes() {
        for (int line = 2; line < count(); ++line) {
            if (is_picked_[line - 1] && is_picked_[line + 1]) pick(line, line);
        }
    }

    bool starts_with(int line, std::string_view text) const {
        return line > 0 && line <= count() && trim(lines_[line - 1]).starts_with(text);
    }

    std::vector<Fold> folds() const {
        std::vector<Fold> folds;
        for (int line = 1; line <= count(); ++line) {
            if (is_picked_[line]) continue;
            if (folds.empty() || folds.back().last + 1 != line) folds.push_back({line});
            folds.back().last = line;
        }
        // The place after the last line end has a row too.
        if (folds.empty() || folds.back().last != count()) folds.push_back({count() + 1});
        folds.back().last = count() + 1;
        return folds;
    }

private:
    bool is_blank(int line) const { return trim(lines_[line - 1]).empty(); }

    int height_of(int line) const { return line < std::ssize(wish_.heights) ? wish_.heights[line] : 1; }

    bool is_hidden_after(int line) const {
        while (line < count() && is_blank(line + 1)) ++line;
        return line < count() && !is_picked_[line + 1];
    }

    /// For a line that opens a block within a function, the line that closes it.
    std::optional<int> closing_of(int line) const {
        const auto indent = [&](int each) { return lines_[each - 1].find_first_not_of(" \t"); };
        if (!trim(lines_[line - 1]).ends_with('{') || indent(line) == 0) return std::nullopt;
        int closing = line + 1;
        while (closing <= count() && indent(closing) > indent(line)) ++closing;
        return closing <= count() ? std::optional(closing) : std::nullopt;
    }

    /// The first line of the loose end that stops at `end`; the line after if there is none.
    int loose_end_at(int end) const {
        if (!is_needed_[end] && (starts_with(end, "//") || trim(lines_[end - 1]).ends_with("else")))
            return end;
        for (int line = end; line >= 1 && is_picked_[line] && !is_needed_[line]; --line) {
            if (const auto closing = closing_of(line); closing && !is_picked_[*closing]) return line;
        }
        return end + 1;
    }

    std::vector<std::string_view> lines_;
    const ExcerptWish& wish_;
    int rows_left_;
    std::vector<bool> is_picked_;
    std::vector<bool> is_needed_;
};

/// Null between functions.
const FunctionLines* function_at(const Outline& outline, int line) {
    const auto found = std::ranges::find_if(outline.functions, [&](const FunctionLines& each) {
        return each.first <= line && line <= each.last;
    });
    return found == outline.functions.end() ? nullptr : &*found;
}

const FunctionLines* kernel_to_show(const Outline& outline, const ExcerptWish& wish) {
    for (const int line : wish.lines) {
        if (const FunctionLines* function = function_at(outline, line); function && function->is_kernel)
            return function;
    }
    const auto named = std::ranges::find_if(outline.functions, [&](const FunctionLines& function) {
        return function.is_kernel && (wish.kernel == "" || wish.kernel == function.name);
    });
    return named == outline.functions.end() ? nullptr : &*named;
}

}  // namespace

std::vector<Fold> excerpt_folds(std::string_view source, const Outline& outline, const ExcerptWish& wish) {
    LinePicker picker(source, wish);
    picker.pick(wish.focus, wish.focus);
    for (const int line : wish.lines) picker.pick(line, line);
    for (const FunctionLines& function : outline.functions) {
        if (std::ranges::count(wish.lines, function.first) > 0) picker.pick(function.first, function.last);
    }
    if (const FunctionLines* kernel = kernel_to_show(outline, wish)) picker.pick(kernel->first, kernel->last);
    const auto is_routine = [&](int line) {
        return folds_sparing(outline.folds, std::span(&line, 1)).size() < outline.folds.size();
    };
    for (const int line : outline.symbols) picker.pick(line, line);

    picker.close_blocks();
    picker.fill_holes();
    picker.begin_filling();

    // Each grows both ways. It ends at a line that does not fit, so that it has no holes. It takes another
    // function whole or not at all, since a part would read as the start or the end of the next lines shown.
    struct Edge {
        int line;
        int direction;
    };
    std::vector<Edge> edges;
    for (const int line : wish.lines) edges.insert(edges.end(), {{line, 1}, {line, -1}});
    edges.insert(edges.end(), {{wish.focus, -1}, {wish.focus, 1}});
    while (!edges.empty()) {
        for (Edge& edge : edges) {
            const FunctionLines* left = function_at(outline, edge.line);
            edge.line += edge.direction;
            const FunctionLines* entered = function_at(outline, edge.line);
            const bool is_inside =
                edge.line >= 1 && edge.line <= picker.count() && !picker.starts_with(edge.line, "#include");
            const bool goes_on =
                is_inside && (entered != nullptr && entered != left
                                  ? picker.pick(entered->first, entered->last)
                                  : is_routine(edge.line) || picker.pick(edge.line, edge.line));
            if (!goes_on) edge.direction = 0;
        }
        std::erase_if(edges, [](const Edge& edge) { return edge.direction == 0; });
    }
    picker.drop_loose_ends();
    picker.fill_holes();
    return picker.folds();
}

}  // namespace tutor::course
