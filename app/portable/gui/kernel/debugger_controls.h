// What the window adds below its two columns inside a kernel: the warp's variables, and the debugger's bar.
#pragma once

#include "gui/basics/input.h"
#include "gui/kernel/lane_table.h"
#include "gui/kernel/step_controls.h"
#include "gui/kernel/thread_picker.h"
#include "workbench/navigation.h"

namespace tutor::gui {

/// Only hide() may be called while the position is outside a kernel.
class DebuggerControls {
public:
    explicit DebuggerControls(workbench::Navigation& navigation) : navigation_(navigation) {}

    /// Takes its room from the foot of `body`. Returns a complaint about what was typed, or nothing.
    std::string draw_variables(const Canvas& window, Rect& room, bool presenting);
    void draw_bar(const Canvas& canvas, const Rect& rect, bool leads);
    void hide() { steps_.pause(); }
    bool is_animating() const { return steps_.is_playing(); }

    /// Both are false if it means nothing here. The letter has the case that was typed.
    bool take_key(const KeyEvent& event);
    bool take_letter(char letter);

private:
    void move(const kernel::Move& move);
    void pick_nearby(std::int64_t blocks, std::int64_t threads);
    void pick_other_thread_of_finding();

    workbench::Navigation& navigation_;
    ThreadPicker picker_;
    LaneTable table_;
    StepControls steps_;
    std::optional<float> height_;  ///< Once the user has dragged it.
};

}  // namespace tutor::gui
