// What a first start shows: what each panel is, and the one key that goes on.
#pragma once

#include "gui/basics/canvas.h"

namespace tutor::gui {

/// Where the window's panels were drawn in this frame.
struct TourPlaces {
    Rect page;
    Rect source;
    Rect run;
    Rect next;
};

void draw_tour(const Canvas& window, const Rect& whole, const TourPlaces& places);

}  // namespace tutor::gui
