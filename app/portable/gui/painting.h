// Hands a screen's last frame to OpenGL, on a desktop or in a page.
#pragma once

#include <utility>

#include "gui/basics/imgui_versions.h"
#include "gui/screen.h"

namespace tutor::gui {

class Painter {
public:
    /// `clear` gets the frame's size in pixels, and the backdrop's red, green and blue from 0 to 1.
    void paint(const Screen& screen, const auto& clear) {
        const int uploaded = std::exchange(fonts_generation_, screen.fonts_generation());
        ImGui_ImplOpenGL3_NewFrame();  // The first call uploads the fonts itself.
        if (uploaded >= 0 && uploaded != fonts_generation_) upload_fonts();
        ImDrawData& data = *ImGui::GetDrawData();
        point_at_fonts(data);
        const auto channel = [&](int shift) {
            return static_cast<float>((screen.backdrop().rgb >> shift) & 0xFF) / 255;
        };
        clear(static_cast<int>(data.DisplaySize.x), static_cast<int>(data.DisplaySize.y), channel(16),
              channel(8), channel(0));
        ImGui_ImplOpenGL3_RenderDrawData(&data);
    }

private:
    int fonts_generation_ = -1;
};

}  // namespace tutor::gui
