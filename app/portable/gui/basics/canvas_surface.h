// Lets the views, which know no ImGui, paint on a canvas.
#pragma once

#include "gui/basics/canvas.h"
#include "views/picture/paint.h"

namespace tutor::gui {

class CanvasSurface final : public picture::Surface {
public:
    explicit CanvasSurface(const Canvas& canvas) : canvas_(canvas) {}

    const Theme& theme() const override { return canvas_.theme(); }
    void fill(const Rect& rect, Colour colour, float radius) override { canvas_.fill(rect, colour, radius); }
    void outline(const Rect& rect, Colour colour, float radius, float thickness) override {
        canvas_.outline(rect, colour, radius, thickness);
    }
    void stroke(std::span<const Point> points, Colour colour, float thickness, bool dashed) override {
        dashed ? canvas_.dashes(points, colour, thickness) : canvas_.stroke(points, colour, thickness);
    }
    void triangle(Point a, Point b, Point c, Colour colour) override { canvas_.triangle(a, b, c, colour); }
    void disc(Point centre, float radius, Colour colour) override { canvas_.disc(centre, radius, colour); }
    void image(const Rect& rect, const picture::Raster& raster) override { canvas_.image(rect, raster); }
    void text(const Rect& rect, std::string_view text, const Pen& pen, Align align) override {
        // The layout has fitted it already, but at some sizes a letter is a little wider than it reckons.
        Rect room = rect;
        if (align == Align::left) room.width *= 1.04F;
        canvas_.text(room, text, pen, align);
    }

private:
    Canvas canvas_;
};

}  // namespace tutor::gui
