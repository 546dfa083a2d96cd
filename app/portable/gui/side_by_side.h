// A pinned run beside the present one, stepping together.
#pragma once

#include "gui/memory_picture.h"
#include "gui/panels/output.h"
#include "gui/panels/source.h"

namespace tutor::gui {

class SideBySide {
public:
    /// `bench` has a result, and one pinned.
    void draw(const Canvas& window, Rect rect, const workbench::Workbench& bench);

private:
    struct Half {
        MemoryPicture memory;
        OutputPanel output;
        SourcePanel source;
        std::vector<int> differing_lines;                  ///< From the other half's source.
        std::pair<std::uint64_t, std::uint64_t> compared;  ///< The two results' serials.
        std::pair<std::uint64_t, Position> shown;          ///< The result's serial, and the position.
    };

    static void draw_half(const Canvas& canvas, Rect rect, Half& half, const std::string& title,
                          const PictureInput& view, const workbench::Result& other);
    static void draw_source(const Canvas& canvas, const Rect& rect, Half& half, const PictureInput& view,
                            const workbench::Result& other);

    Half pinned_;
    Half present_;
};

}  // namespace tutor::gui
