// What the program has printed by the current step.
#pragma once

#include "gui/basics/canvas.h"
#include "trace/position.h"

namespace tutor::gui {

class OutputPanel {
public:
    /// Call it when the trace or the position changes. The trace must outlive the next call.
    void show(const Trace& trace, const Position& position);

    std::size_t line_count() const { return lines_.size(); }
    /// `tight` allows short lines to stand in several columns.
    float height(float width, bool tight) const;
    void draw(const Canvas& window, const Rect& rect);

private:
    struct Line {
        std::string_view text;
        bool is_error = false;
    };

    void add_lines(std::string_view text, bool is_error);
    /// How many columns of lines fit side by side.
    std::size_t most_abreast(float width) const;

    std::vector<Line> lines_;
    std::vector<Line> rows_;  ///< The lines, cut to `columns_`.
    std::size_t columns_ = 0;
    std::size_t longest_line_ = 0;
};

}  // namespace tutor::gui
