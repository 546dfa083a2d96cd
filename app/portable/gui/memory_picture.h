// The current call and the memory picture under it. It lays the picture out only when something changes.
#pragma once

#include "gui/basics/canvas.h"
#include "views/picture/plan.h"
#include "workbench/workbench.h"

namespace tutor::gui {

struct PictureInput {
    const workbench::Result& result;
    Position position;
    const Finding* finding = nullptr;  ///< Its memory is lit up, from the step of its cause.
    bool hides_ending = false;
    float corner_width = 0;                            ///< Left free at the top right.
    const workbench::MatrixState* matrices = nullptr;  ///< If they are this result's.
    /// The first and the last step of a lesson's page. Short of room, the picture is scaled to their boxes.
    std::optional<std::pair<StepIndex, StepIndex>> page_steps;
    float reserve = 0;  ///< More height, which the picture takes only if it would otherwise be small.
};

class MemoryPicture {
public:
    /// First in each frame: plans the picture for the most room that it could get.
    /// Returns the height at which the whole picture is in view.
    float prepare(const Canvas& window, float width, float most_height, const PictureInput& view);
    /// Returns the box that was clicked.
    const picture::Box* draw(const Canvas& window, const Rect& rect, const PictureInput& view);
    /// The cell in that box, if the click was on one.
    std::optional<Span> take_clicked_cell() { return std::exchange(clicked_cell_, std::nullopt); }

    bool takes_reserve() const { return takes_reserve_; }
    void flip_all_variables() { all_variables_ = !all_variables_; }
    const picture::Picture& picture() const { return picture_; }
    std::vector<RegionId> regions_shown() const;

private:
    struct PlanKey {
        std::uint64_t serial = 0;
        picture::PlanOptions room;
        std::optional<std::pair<StepIndex, StepIndex>> page_steps;
        float reserve = 0;

        bool operator==(const PlanKey&) const = default;
    };

    /// Returns the zoom at which the boxes fit the height.
    float make_plan(const Trace& trace, const PlanKey& key);

    bool all_variables_ = false;
    float call_height_ = 0;
    std::pair<std::uint64_t, float> call_measured_;  ///< The result's serial, and the width in pixels.
    float notices_height_ = 0;
    PlanKey planned_;
    picture::Plan plan_;
    float zoom_ = 1;
    bool takes_reserve_ = false;
    std::uint64_t matrices_revision_ = 0;
    std::optional<std::pair<Position, std::vector<Span>>> laid_out_;
    picture::Picture picture_;
    std::optional<Span> clicked_cell_;
};

}  // namespace tutor::gui
