// The window's left-hand column: the lesson's page or the exercise's task, the source, and the parameters.
#pragma once

#include "course/markdown.h"
#include "gui/editor/code_editor.h"
#include "gui/panels/parameters.h"
#include "workbench/course_state.h"
#include "workbench/exercise_state.h"

namespace tutor::gui {

class SourceColumn {
public:
    SourceColumn(workbench::Workbench& bench, workbench::CourseState& course,
                 workbench::ExerciseState& exercise)
        : bench_(bench), course_(course), exercise_(exercise), editor_(bench) {}

    /// `is_short`: something else has taken room from the column, so only the controls that the page names
    /// stay.
    void draw(const Canvas& canvas, Rect column, bool presenting, bool is_short);
    /// Takes its room from the foot of the column. A presenter gets those that the page names, and more only
    /// while they fit in the same rows.
    void draw_parameters(const Canvas& canvas, Rect& column, bool presenting, bool is_short = false);
    /// True if the letter changed a parameter.
    bool take_letter(char letter);
    /// Keeps this line in view until the position changes.
    void point_at(Location where, std::string tag) {
        pointed_at_ = {where, bench_.position()};
        pointed_tag_ = std::move(tag);
    }
    CodeEditor& editor() { return editor_; }
    /// As last drawn.
    const Rect& page_rect() const { return page_rect_; }
    const Rect& source_rect() const { return source_rect_; }

private:
    void draw_lesson_page(const Canvas& canvas, Rect& column, const workbench::LessonState& state,
                          bool presenting);
    void show_page_in_source(const Theme& theme, bool presenting, SourceView& view) const;
    void draw_task(const Canvas& canvas, Rect& column);
    void draw_source(const Canvas& canvas, const Rect& rect, bool presenting);
    void go_to_line(Location where);

    workbench::Workbench& bench_;
    workbench::CourseState& course_;
    workbench::ExerciseState& exercise_;
    CodeEditor editor_;
    ParametersPanel parameters_;
    std::optional<std::pair<Location, Position>> pointed_at_;
    std::string pointed_tag_;
    std::pair<std::uint64_t, int> page_shown_;  ///< The result's serial, and the page.
    std::vector<course::MarkdownBlock> page_text_;
    float page_height_ = 0;
    Rect page_rect_;
    Rect source_rect_;
};

}  // namespace tutor::gui
