// The bar that takes the timeline's place inside a kernel: the steps, whom they follow, and how far they are.
#pragma once

#include <chrono>

#include "gui/basics/canvas.h"
#include "views/kernel/debugger.h"

namespace tutor::gui {

struct StepRequest {
    std::optional<kernel::Move> move;
    bool leave = false;
};

class StepControls {
public:
    /// `leads`: its arrow is the way on, there being no lesson's Next beside it.
    StepRequest draw(const Canvas& window, Rect row, const kernel::Debugger& debugger, bool leads);

    void play_or_pause();
    void pause() { playing_ = false; }
    bool is_playing() const { return playing_; }

private:
    using Clock = std::chrono::steady_clock;

    void list_stops(const kernel::Debugger& debugger);
    std::optional<kernel::Move> draw_progress(const Canvas& canvas, Rect rect,
                                              const kernel::Stepper& stepper) const;

    std::shared_ptr<const kernel::Scene> listed_for_;
    std::vector<StopNumber> stops_;  ///< Those that plain steps visit, on the page in view.
    bool playing_ = false;
    Clock::time_point next_step_;
};

}  // namespace tutor::gui
