// The tabs under the picture: values, output, findings, nvcc's messages and the page's question.
#pragma once

#include "gui/panels/diagnostics.h"
#include "gui/panels/output.h"
#include "gui/run_panel.h"
#include "views/picture/comparison.h"

namespace tutor::gui {

/// The question in `body`, and its buttons at the right of `line`.
PanelRequest draw_question_tab(const Canvas& canvas, Rect line, const Rect& body,
                               const workbench::QuestionState& asked, float zoom);

class Details {
public:
    enum class Tab { values, output, findings, compiler, question };

    /// First in each frame. `bench` has a result.
    void follow(const Canvas& window, const Rect& column, const PanelInput& input);
    /// Shows this buffer's values until another trace has no such buffer.
    void compare(const Trace& trace, RegionId id);

    /// Moves on to the next of these buffers.
    void compare_next(const Trace& trace, const std::vector<RegionId>& regions);
    void flip_whole_run();

    /// A question keeps room for its answer, so that revealing it seldom moves the picture.
    float least_height(const Canvas& window, float width, const workbench::Workbench& bench) const;
    /// The height that shows all of the open tab. `tight` allows small type.
    float wanted_height(const Canvas& window, float width, const workbench::Workbench& bench,
                        bool tight) const;
    /// What it saves by showing only its row of tabs. 0 once the user has asked for values on this page.
    float height_to_spare() const;
    PanelRequest draw(const Canvas& window, const Rect& rect, const workbench::Workbench& bench);

    Tab tab() const { return tab_; }
    void next_tab(const workbench::Workbench& bench);

private:
    float zoomed_question_height(const Canvas& window, float width,
                                 const workbench::QuestionState& asked) const;
    void draw_tabs(const Canvas& canvas, Rect& line, const workbench::Workbench& bench, bool is_shut);
    void draw_values_tab(const Canvas& canvas, Rect line, const Rect& body,
                         const workbench::Workbench& bench);

    Tab tab_ = Tab::values;
    Tab suggested_ = Tab::values;
    std::pair<std::uint64_t, Position> shown_;  ///< The result's serial, and the position.
    OutputPanel output_;
    std::optional<Region> picked_;
    float question_zoom_ = 1;
    std::uint64_t page_ = 0;  ///< Navigation::pages_opened().
    bool is_asked_for_ = false;
    bool whole_run_ = false;
    bool compared_ = false;
    std::string compared_name_;
    picture::Comparison comparison_;
};

}  // namespace tutor::gui
