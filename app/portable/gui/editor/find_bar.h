// The editor's bar for finding, replacing, and going to a line.
#pragma once

#include "gui/basics/canvas.h"
#include "gui/basics/input.h"
#include "workbench/editing/document.h"
#include "workbench/editing/search.h"

namespace tutor::gui {

class FindBar {
public:
    enum class Mode { closed, find, replace, go_to_line };

    /// A selection within one line becomes what is looked for.
    void open(Mode mode, const workbench::Document& document);
    void close() { mode_ = Mode::closed; }
    bool is_open() const { return mode_ != Mode::closed; }

    /// False if the input is not the bar's.
    bool take(const Input& input, workbench::Document& document);
    /// Takes its room from the top of `body`. True if it moved the document's selection.
    bool draw(const Canvas& window, Rect& body, workbench::Document& document);
    /// As of the last draw().
    std::span<const workbench::TextSelection> matches() const;

private:
    enum class Field { none, query, replacement, line };

    workbench::Search search() const { return {query_.text(), matches_case_, whole_words_}; }
    void select_next(workbench::Document& document, bool backwards) const;
    void replace_one(workbench::Document& document) const;
    void accept(workbench::Document& document, bool backwards);
    void draw_field(const Canvas& canvas, const Rect& rect, Field field, const workbench::TextBuffer& text,
                    std::string_view placeholder);
    bool draw_find_row(const Canvas& canvas, Rect row, workbench::Document& document);
    bool draw_replace_row(const Canvas& canvas, Rect row, workbench::Document& document);

    Mode mode_ = Mode::closed;
    Field keyboard_ = Field::none;
    workbench::TextBuffer query_;
    workbench::TextBuffer replacement_;
    workbench::TextBuffer line_;
    bool matches_case_ = false;
    bool whole_words_ = false;
    std::vector<workbench::TextSelection> matches_;
    /// What `matches_` were found for.
    std::tuple<const workbench::Document*, std::uint64_t, workbench::Search> matched_;
};

}  // namespace tutor::gui
