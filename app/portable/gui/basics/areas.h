// Parts of the window with their own clipping: one that scrolls, and one that pops up. Draw while they live.
#pragma once

#include "gui/basics/canvas.h"

namespace tutor::gui {

constexpr float scrollbar_width = 9;

class ScrollArea {
public:
    enum class Direction { down, across };

    ScrollArea(const Canvas& outer, const char* id, const Rect& view, Direction direction = Direction::down);
    ScrollArea(const ScrollArea&) = delete;
    ScrollArea& operator=(const ScrollArea&) = delete;
    ~ScrollArea();

    /// Its (0, 0) is the content's top left corner, wherever that has scrolled to.
    const Canvas& canvas() const { return canvas_; }
    /// The part of the content that is in view, along the direction of scrolling.
    float view_start() const;
    float view_end() const { return view_start() + view_length_; }

    /// How long the content is.
    void set_length(float length) { length_ = length; }
    /// Scrolls no further than it takes to bring this stretch into view; its start wins if it is too long.
    void reveal(float start, float end) const;

private:
    Canvas canvas_;
    Direction direction_;
    float view_length_;
    float length_ = 0;
};

/// Lies over the whole window, and lets the pointer through.
class Overlay {
public:
    explicit Overlay(const char* id);
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay();
};

/// Closes on a click outside it.
class Popup {
public:
    static void open(const char* id);

    Popup(const Canvas& canvas, const char* id, const Rect& rect);
    Popup(const Popup&) = delete;
    Popup& operator=(const Popup&) = delete;
    ~Popup();

    explicit operator bool() const { return open_; }
    void close() const;

private:
    bool open_;
};

}  // namespace tutor::gui
