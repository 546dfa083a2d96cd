// The program's source, with the current line and the lines that a finding, nvcc or a comparison marks.
#pragma once

#include <functional>
#include <span>

#include "gui/editor/caret.h"

namespace tutor::gui {

/// Words about some bytes of a line.
struct SourceTip {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

struct SourceView {
    enum class Warnings { hidden, tagged, open };

    std::span<const SourceFile> sources;  ///< As they ran.
    Location current;                     ///< Line 0 for none.
    Location focus;                       ///< Scrolled to whenever it changes.
    std::vector<LineMark> marks;
    std::span<const int> changed_lines;  ///< In the main file, rising.
    std::string compared_with;
    std::span<const CompilerMessage> messages;
    Warnings warnings = Warnings::open;
    workbench::Document* document = nullptr;  ///< A file as it is now, if it can be edited,
    int document_file = 0;                    ///< and which of `sources` it is.
    bool shows_diff = false;
    bool is_stepping =
        false;  ///< Inside a kernel. A click anywhere on a line then goes to it, and starts no edit.
    course::Folding folding;
    bool is_excerpt = false;                 ///< Only what fits is shown: course::excerpt_folds chooses it.
    std::vector<int> spoken_of;              ///< Lines of the main file that the page talks about.
    bool speaks_of_warnings = false;         ///< The page does, so an excerpt keeps their lines.
    std::optional<std::string> kernel = "";  ///< As in course::ExcerptWish.
    std::span<const workbench::TextSelection> matches;
    /// If set, it is asked about the byte under the pointer.
    std::function<std::optional<SourceTip>(Location, std::size_t)> explain;
};

/// A finding's cause, faulting and reporting lines.
std::vector<LineMark> marks_of(const Finding& finding, const Theme& theme);

class SourcePanel {
public:
    void draw_name(const Canvas& window, Rect line, const SourceView& view) const;
    /// Returns the line that was clicked: on its number, where the text can be edited.
    std::optional<Location> draw_body(const Canvas& window, Rect body, const SourceView& view);

    /// The index of the source that is shown.
    int file() const { return file_; }
    bool is_editing() const { return caret_.is_active(); }
    void start_editing();
    void stop_editing() { caret_.stop(); }
    /// Edits with the caret where it is, and scrolls to it.
    void show_caret() { caret_.show(); }
    /// While editing. False if the input is not the editor's.
    bool take(const Input& input, workbench::Document& document) {
        return caret_.take(input, document, code_view_.columns());
    }

private:
    void draw_files(const Canvas& canvas, Rect line, const SourceView& view);
    bool follow_focus(const SourceView& view);
    std::vector<course::Fold> folds_for(const SourceView& view, const CodeMarks& marks, float height);
    void draw_tip(const Canvas& canvas, const SourceView& view) const;
    void reveal_focus(const ScrollArea& area, float height) const;

    const workbench::Document* document_ = nullptr;
    int file_ = 0;
    int ran_file_ = 0;      ///< The one that `ran_text_` is of.
    std::string ran_text_;  ///< Of the file that is shown, as it last ran.
    CodeView code_view_;
    Caret caret_;
    std::pair<std::string, course::Folding> outlined_;  ///< What `outline_` is of.
    course::Outline outline_;
    bool is_folded_ = false;
    Location focus_;
    std::vector<int> spoken_of_;
    bool has_just_followed_ = false;
    float view_height_ = 0;
};

}  // namespace tutor::gui
