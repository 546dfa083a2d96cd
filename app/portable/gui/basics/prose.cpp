#include "gui/basics/prose.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/utf8.h"
#include "gui/basics/syntax.h"

namespace tutor::gui {
namespace {

/// Sets words one after another, starting a new line when one is full.
class WordWrapper {
public:
    WordWrapper(const Canvas& canvas, Point corner, float width, float size, bool paint)
        : canvas_(canvas), corner_(corner), width_(width), spacing_(line_spacing(size)), paint_(paint) {}

    /// `glued` is the width of what follows the text with no space between, such as a full stop.
    void add(std::string_view text, const Pen& pen, float glued = 0) {
        while (!text.empty()) {
            const std::size_t length =
                std::max<std::size_t>(1, std::min(text.find_first_of(" \n"), text.size()));
            const std::string_view word = text.substr(0, length);
            text.remove_prefix(length);
            if (word == "\n") {
                end_line();
            } else {
                add_word(word, pen, text.empty() ? glued : 0);
            }
        }
    }

    float finish() {
        if (!line_.empty()) end_line();
        return y_;
    }

private:
    void add_word(std::string_view word, const Pen& pen, float glued) {
        const float width = canvas_.width_of(word, pen);
        if (word != " " && x_ > 0 && x_ + width + glued > width_ && width <= width_) end_line();
        if (width <= width_) return put(word, pen, width);
        while (!word.empty()) {
            const std::size_t length = letter_length(word);
            const float letter = canvas_.width_of(word.substr(0, length), pen);
            if (x_ > 0 && x_ + letter > width_) end_line();
            put(word.substr(0, length), pen, letter);
            word.remove_prefix(length);
        }
    }

    void put(std::string_view word, const Pen& pen, float width) {
        if (paint_ && word != " ")
            canvas_.letters({corner_.x + x_, corner_.y + y_ + spacing_ / 2}, word, pen);
        line_ += word;
        x_ += width;
    }

    void end_line() {
        if (line_.ends_with(' ')) line_.pop_back();
        if (paint_) canvas_.describe({corner_.x, corner_.y + y_, std::min(x_, width_), spacing_}, line_);
        line_.clear();
        x_ = 0;
        y_ += spacing_;
    }

    const Canvas& canvas_;
    Point corner_;
    float width_;
    float spacing_;
    bool paint_;
    float x_ = 0;
    float y_ = 0;
    std::string line_;
};

Pen pen_for(const course::TextRun& run, bool heading, float size, const Theme& theme) {
    const bool bold = run.bold || heading;
    if (run.code) return {bold ? Face::mono_bold : Face::mono, size - 1, theme.cuda_word};
    return {bold ? Face::sans_bold : run.italic ? Face::sans_italic : Face::sans, size, theme.text};
}

float set_runs(const Canvas& canvas, Point corner, float width, const std::vector<course::TextRun>& runs,
               bool heading, float size, bool paint) {
    WordWrapper wrapper(canvas, corner, width, size, paint);
    for (std::size_t at = 0; at < runs.size(); ++at) {
        const Pen pen = pen_for(runs[at], heading, size, canvas.theme());
        const std::string_view next = at + 1 < runs.size() ? std::string_view(runs[at + 1].text) : "";
        wrapper.add(runs[at].text, pen, canvas.width_of(next.substr(0, next.find(' ')), pen));
    }
    return wrapper.finish();
}

constexpr float table_column_gap = 16;
constexpr float table_row_margin = 2;

/// Each as wide as its widest cell. If that is too much, the widest give way first.
std::vector<float> column_widths(const Canvas& canvas, float width,
                                 std::span<const course::MarkdownBlock> rows, float size) {
    std::vector<float> widths(rows.front().cells.size());
    for (const course::MarkdownBlock& row : rows) {
        for (std::size_t column = 0; column < std::min(widths.size(), row.cells.size()); ++column) {
            float needed = table_column_gap + 2;
            for (const course::TextRun& run : row.cells[column])
                needed += canvas.width_of(run.text, pen_for(run, row.level == 1, size, canvas.theme()));
            widths[column] = std::max(widths[column], needed);
        }
    }
    std::vector<std::size_t> order(widths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t column) { return widths[column]; });
    float room = width + table_column_gap;
    for (std::size_t done = 0; done < order.size(); ++done) {
        float& own = widths[order[done]];
        own = std::min(own, room / static_cast<float>(order.size() - done));
        room -= own;
    }
    return widths;
}

float set_table(const Canvas& canvas, Point corner, float width, std::span<const course::MarkdownBlock> rows,
                float size, bool paint) {
    const std::vector<float> widths = column_widths(canvas, width, rows, size);
    float y = corner.y;
    for (const course::MarkdownBlock& row : rows) {
        float x = corner.x;
        float height = 0;
        for (std::size_t column = 0; column < std::min(widths.size(), row.cells.size()); ++column) {
            height = std::max(height, set_runs(canvas, {x, y + table_row_margin},
                                               std::max(size, widths[column] - table_column_gap),
                                               row.cells[column], row.level == 1, size, paint));
            x += widths[column];
        }
        y += height + 2 * table_row_margin;
        if (paint)
            canvas.fill({corner.x, y - 1, x - table_column_gap - corner.x, 1},
                        row.level == 1 ? canvas.theme().strong_border : canvas.theme().border);
    }
    return y - corner.y;
}

float set_code(const Canvas& canvas, Point corner, float width, std::string_view code, bool paint) {
    const auto set = [&](bool painting) {
        WordWrapper wrapper(canvas, {corner.x + 8, corner.y + 4}, width - 16, code_text, painting);
        for (const CodeLine& line : highlight(code)) {
            for (const CodeSpan& token : line.tokens) {
                wrapper.add(std::string_view(line.text).substr(token.begin, token.end - token.begin),
                            {Face::mono, code_text, colour_of(token.kind, canvas.theme())});
            }
            wrapper.add("\n", {});
        }
        return wrapper.finish() + 8;
    };
    const float height = set(false);
    if (!paint) return height;
    canvas.fill({corner.x, corner.y, width, height}, canvas.theme().raised, 5);
    return set(true);
}

float set_block(const Canvas& canvas, Point corner, float width, const course::MarkdownBlock& block,
                float size, bool paint) {
    using Kind = course::MarkdownBlock::Kind;
    if (block.kind == Kind::code) return set_code(canvas, corner, width, course::plain_text({block}), paint);
    const float indent = block.kind == Kind::list_item ? 22 * static_cast<float>(block.level) : 0;
    if (block.kind == Kind::list_item && paint) {
        canvas.letters({corner.x + indent - 19, corner.y + line_spacing(size) / 2},
                       block.number > 0 ? fmt::format("{}.", block.number) : "•",
                       {Face::sans, size, canvas.theme().muted});
    }
    return set_runs(canvas, {corner.x + indent, corner.y}, width - indent, block.runs,
                    block.kind == Kind::heading, size, paint);
}

float set_blocks(const Canvas& canvas, Point corner, float width,
                 const std::vector<course::MarkdownBlock>& blocks, float size, bool paint) {
    float height = 0;
    using Kind = course::MarkdownBlock::Kind;
    for (std::size_t at = 0, end = 0; at < blocks.size(); at = end) {
        const Kind kind = blocks[at].kind;
        end = at + 1;
        while (kind == Kind::table_row && end < blocks.size() && blocks[end].kind == kind &&
               blocks[end].level == 0)
            ++end;
        if (height > 0) height += kind == Kind::list_item ? 3 : 7;
        const Point place{corner.x, corner.y + height};
        height +=
            kind == Kind::table_row
                ? set_table(canvas, place, width, std::span(blocks).subspan(at, end - at), size - 1, paint)
                : set_block(canvas, place, width, blocks[at], size, paint);
    }
    return height;
}

}  // namespace

float line_spacing(float size) {
    return std::round(size * 1.36F);
}

float draw_wrapped(const Canvas& canvas, Point corner, float width, std::string_view text, const Pen& pen) {
    WordWrapper wrapper(canvas, corner, width, pen.size, true);
    wrapper.add(text, pen);
    return wrapper.finish();
}

float wrapped_height(const Canvas& canvas, float width, std::string_view text, const Pen& pen) {
    WordWrapper wrapper(canvas, {}, width, pen.size, false);
    wrapper.add(text, pen);
    return wrapper.finish();
}

float draw_blocks(const Canvas& canvas, Point corner, float width,
                  const std::vector<course::MarkdownBlock>& blocks, float size) {
    return set_blocks(canvas, corner, width, blocks, size, true);
}

float blocks_height(const Canvas& canvas, float width, const std::vector<course::MarkdownBlock>& blocks,
                    float size) {
    return set_blocks(canvas, {}, width, blocks, size, false);
}

}  // namespace tutor::gui
