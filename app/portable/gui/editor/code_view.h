// One file as it is shown: rows of code, with removed lines and nvcc's messages between them.
#pragma once

#include "course/outline.h"
#include "gui/basics/canvas.h"
#include "gui/basics/syntax.h"
#include "workbench/editing/rows.h"
#include "workbench/editing/text_buffer.h"

namespace tutor::gui {

constexpr float code_row_height = 18;
constexpr float gutter_width = 36;

/// A word beside a line, if the tag is not empty, and a tint behind it.
struct LineMark {
    Location where;
    std::string tag;
    Tone tone;
    std::string tip;
    bool tinted = true;
    /// Set for a tag that moves from step to step. Where its row is short it shrinks to this, and then to a
    /// mark on the line's number, so that no line moves.
    std::string short_tag;
};

struct CodeTexts {
    std::string_view shown;
    std::string_view ran;    ///< What the marks' and the messages' line numbers count in.
    std::string_view saved;  ///< What an edit is compared with.
    bool with_removed_lines = false;
};

/// Lines are those of the text that ran.
struct CodeMarks {
    int current = 0;
    std::vector<LineMark> marks;
    std::span<const int> changed_lines;  ///< Rising.
    std::optional<workbench::TextSelection> selection;
    std::span<const workbench::TextSelection> matches;  ///< Of a search, rising.
};

class CodeView {
public:
    /// Each frame, before anything else. The tags of `spelt_out` get a row of their own if they need one.
    void set(const Canvas& canvas, float width, const CodeTexts& texts, std::vector<CompilerMessage> messages,
             std::span<const LineMark> spelt_out);
    /// After set(), if any lines are to be hidden. The text that is shown is the one that ran.
    void fold(const Canvas& canvas, std::vector<course::Fold> folds);
    /// After set(): a message that makes its line taller than this does without its explanation.
    void shorten_messages(const Canvas& canvas, float most_height);
    /// How many rows each line takes with its tags and messages, from line 0.
    std::vector<int> line_heights() const;
    /// The part between these two heights.
    void draw(const Canvas& canvas, float from, float to, const CodeMarks& marks) const;

    float height() const { return tops_.back(); }
    int columns() const { return columns_; }
    /// The top and the bottom of a line of the text that ran, with its messages. 0 is above the first.
    std::optional<std::pair<float, float>> extent_of(int ran_line) const;
    /// Which line of the text that ran is at this height; 0 for none.
    int ran_line_at(float y) const;
    /// The line of the text that ran, and the byte of it, that are drawn at this point. Empty beside the
    /// code, and on a line that has been edited.
    std::optional<std::pair<int, std::size_t>> ran_byte_at(Point point) const;
    void underline(const Canvas& canvas, int ran_line, std::size_t begin, std::size_t end) const;
    Rect caret_at(std::size_t place) const;
    std::size_t place_at(Point point) const;

private:
    /// What stands above a row: tags or a message for the line before it, or a line that the edit removed.
    struct Insert {
        std::size_t row = 0;
        std::optional<CompilerMessage> message;
        std::string text;  ///< The message's explanation, or the removed line.
        int tagged_line = 0;
        int message_line = 0;
        float top = 0;
        float height = 0;
    };

    void compare_with_saved();
    void place_messages(std::vector<CompilerMessage> messages);
    void place_tags(const Canvas& canvas, std::span<const LineMark> marks);
    void stack(const Canvas& canvas);
    /// Null if the line is shown.
    const course::Fold* fold_over(int line) const;
    int shown_line(int ran_line) const;
    std::size_t first_row_of(int line) const;
    std::size_t row_at(float y) const;
    float x_of(const workbench::TextRow& row, std::size_t place) const;
    void draw_row(const Canvas& canvas, std::size_t index, const CodeMarks& marks) const;
    void draw_tags(const Canvas& canvas, Rect rest, int line, const CodeMarks& marks) const;
    void draw_code(const Canvas& canvas, const Rect& rect, const workbench::TextRow& row) const;

    std::string text_;
    std::string ran_;
    std::string saved_;
    float width_ = 0;
    float column_width_ = 1;
    int columns_ = 0;
    std::vector<CodeLine> lines_;
    std::vector<workbench::TextRow> rows_;
    std::vector<int> shown_lines_;  ///< By line of the text that ran.
    std::vector<int> edited_lines_;
    std::vector<std::pair<int, std::string>> removed_;  ///< Each with the line that now follows it.
    std::vector<Insert> inserts_;
    std::vector<course::Fold> folds_;
    std::vector<float> tops_{0};  ///< Of each row, and then of what follows the last.
};

}  // namespace tutor::gui
