// The bar along the top: what is open, where its result came from, and the window's own controls.
#pragma once

#include "gui/basics/canvas.h"
#include "workbench/class_link.h"

namespace tutor::gui {

struct HeaderRequest {
    bool list_lessons = false;
    bool list_keys = false;
    bool flip_theme = false;
    bool run_again = false;
    bool compare = false;
    bool present = false;
    bool flip_class = false;
    bool copy_link = false;
    int zoom = 0;  ///< Notches in or out.
    std::optional<engine::Where> where;
};

struct HeaderView {
    std::string title;
    bool presenting = false;
    const workbench::ClassLink& class_link;
    bool has_address = false;
};

HeaderRequest draw_header(const Canvas& window, const Rect& rect, const workbench::Workbench& bench,
                          const HeaderView& view);

/// "Live on NVIDIA H200", "Simulated", "Recording from ...".
std::string badge_text(const workbench::Result* result, bool busy);

}  // namespace tutor::gui
