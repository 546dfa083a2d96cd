// Paints a Screen with OpenGL 3.3, into whatever context is current.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "gui/painting.h"
#include "views/picture/geometry.h"

namespace tutor::gui {

struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgb;  ///< From the top row down.

    /// 0xRRGGBB
    std::uint32_t at(picture::Point point) const;
};

/// Throws std::system_error.
void save_png(const Image& image, const std::filesystem::path& file);

using GlFunction = void (*)();

/// The screen and the context must outlive it.
class Renderer {
public:
    /// Throws std::runtime_error if OpenGL cannot be loaded.
    Renderer(Screen& screen, GlFunction (*find_function)(const char*));
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// The screen's last frame. Saves any part of it that the user has asked for.
    void paint();
    /// Some of what was painted last.
    static Image read(const Rect& pixels);

private:
    Screen& screen_;
    Painter painter_;
};

}  // namespace tutor::gui
