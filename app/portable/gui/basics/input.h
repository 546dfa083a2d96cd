// What the user does, as plain values: from a real window, or from a test.
#pragma once

#include <string>
#include <variant>

namespace tutor::gui {

/// The keys that mean something. Letters and signs matter only with Ctrl; typing arrives as Typed.
enum class Key {
    tab,
    left,
    right,
    up,
    down,
    page_up,
    page_down,
    home,
    end,
    insert,
    erase,
    backspace,
    space,
    enter,
    escape,
    a,
    c,
    v,
    x,
    y,
    z,
    d,
    l,
    o,
    q,
    r,
    s,
    plus,
    minus,
    zero,
    f5,
    f11,
    f,
    g,
    h,
    slash,
};

struct KeyEvent {
    Key key = Key::escape;
    bool down = true;  ///< Also when a held key repeats.
    bool ctrl = false;
    bool shift = false;
};

struct Typed {
    char32_t character = 0;
};

/// In the framebuffer's pixels.
struct PointerMoved {
    float x = 0;
    float y = 0;
};

/// The main button.
struct ButtonEvent {
    bool down = true;
    bool shift = false;
};

/// The other button, or a long touch, where the pointer is.
struct ContextClick {};

struct Scrolled {
    float x = 0;
    float y = 0;
};

/// A file or a folder, dragged onto the window.
struct Dropped {
    std::string file;
};

using Input = std::variant<KeyEvent, Typed, PointerMoved, ButtonEvent, Scrolled, Dropped, ContextClick>;

}  // namespace tutor::gui
