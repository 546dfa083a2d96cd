// The editor's commands, at the pointer. Each stands for a key with Ctrl.
#pragma once

#include <optional>

#include "gui/basics/canvas.h"
#include "gui/basics/input.h"

namespace tutor::gui {

class ContextMenu {
public:
    void show() { shown_ = must_pop_up_ = true; }
    void close() { shown_ = false; }
    bool is_shown() const { return shown_; }

    /// Returns the key of the command that was chosen.
    std::optional<KeyEvent> draw(const Canvas& window, const Rect& room, bool has_selection);

private:
    bool shown_ = false;
    bool must_pop_up_ = false;
    Point corner_;
};

}  // namespace tutor::gui
