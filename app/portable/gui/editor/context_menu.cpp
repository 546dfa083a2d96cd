#include "gui/editor/context_menu.h"

#include <algorithm>
#include <array>
#include <utility>

#include "gui/basics/areas.h"

namespace tutor::gui {
namespace {

struct EditorCommand {
    const char* name;
    const char* keys;
    Key key;
    bool needs_selection = false;
};

constexpr auto editor_commands = std::to_array<EditorCommand>({
    {"Run", "Ctrl+Enter", Key::enter},
    {"Undo", "Ctrl+Z", Key::z},
    {"Redo", "Ctrl+Y", Key::y},
    {"Cut", "Ctrl+X", Key::x, true},
    {"Copy", "Ctrl+C", Key::c, true},
    {"Paste", "Ctrl+V", Key::v},
    {"Select all", "Ctrl+A", Key::a},
    {"Toggle comment", "Ctrl+/", Key::slash},
    {"Find", "Ctrl+F", Key::f},
    {"Replace", "Ctrl+H", Key::h},
    {"Go to line", "Ctrl+G", Key::g},
});

constexpr const char* context_menu_id = "context menu";
constexpr float command_height = 26;
constexpr float commands_width = 230;

}  // namespace

std::optional<KeyEvent> ContextMenu::draw(const Canvas& window, const Rect& room, bool has_selection) {
    constexpr float height = command_height * editor_commands.size() + 8;
    if (std::exchange(must_pop_up_, false)) {
        corner_ = {std::min(window.pointer().x, room.right() - commands_width),
                   std::min(window.pointer().y, room.bottom() - height)};
        Popup::open(context_menu_id);
    }
    const Rect rect{corner_.x, corner_.y, commands_width, height};
    const Popup popup(window, context_menu_id, rect);
    shown_ = shown_ && popup;
    const Canvas canvas = window.named(context_menu_id);
    const Theme& theme = canvas.theme();
    std::optional<KeyEvent> chosen;
    Rect rest = rect.inset(4, 4);
    for (const EditorCommand& command :
         std::span(editor_commands).first(shown_ ? editor_commands.size() : 0)) {
        const Rect row = rest.cut_top(command_height);
        const bool enabled = has_selection || !command.needs_selection;
        const Touch touch = canvas.touch(command.name, row);
        if (touch.hovered && enabled) canvas.fill(row, theme.accent.wash, 5);
        canvas.text(row.inset(8, 0), command.name,
                    {Face::sans, normal_text, enabled ? theme.text : theme.muted.faded(0.55F)});
        canvas.text(row.inset(8, 0), command.keys, {Face::sans, small_text, theme.muted}, Align::right);
        if (touch.clicked && enabled) chosen = {.key = command.key, .ctrl = true};
    }
    if (chosen) shown_ = false;
    if (!shown_) popup.close();
    return chosen;
}

}  // namespace tutor::gui
