// How keys and the pointer move the caret, select and edit.
#pragma once

#include "gui/basics/areas.h"
#include "gui/basics/input.h"
#include "gui/editor/code_view.h"
#include "workbench/editing/document.h"

namespace tutor::gui {

/// Undo and redo. False, here and below, if the input means nothing of the kind.
bool apply_history_key(workbench::TextBuffer& buffer, const KeyEvent& event);

/// Typing, moving along a line, erasing, the clipboard and the history: all but Enter, Tab, Up and Down.
bool apply_input(workbench::TextBuffer& buffer, const Input& input);

/// Null unless the input is a key going down.
const KeyEvent* pressed_key(const Input& input);

class Caret {
public:
    bool is_active() const { return active_; }
    /// A caret that is out of view comes to the middle of the view.
    void start();
    /// The view comes to the caret.
    void show();
    void stop() { active_ = false; }

    /// False if the input is not the editor's.
    bool take(const Input& input, workbench::Document& document, int columns);

    /// A click or a drag on `text` selects. Then scrolls after the caret, unless the view `is_held`
    /// elsewhere.
    void follow_pointer(const ScrollArea& area, const Rect& text, const CodeView& code_view,
                        workbench::Document& document, bool is_held);

private:
    bool apply_line_key(workbench::TextBuffer& buffer, const KeyEvent& event, int columns,
                        std::optional<int> goal);

    bool active_ = false;
    bool just_started_ = false;
    bool pressed_ = false;
    bool dragging_ = false;
    std::optional<int> goal_column_;  ///< Kept through short lines while moving up or down.
    int frames_to_reveal_ = 0;
};

}  // namespace tutor::gui
