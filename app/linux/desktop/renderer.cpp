#include "desktop/renderer.h"

#include <glad/gl.h>
#include <stb_image_write.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/files.h"
#include "gui/basics/imgui_versions.h"

namespace tutor::gui {

Renderer::Renderer(Screen& screen, GlFunction (*find_function)(const char*)) : screen_(screen) {
    if (gladLoadGL(find_function) == 0 || !ImGui_ImplOpenGL3_Init("#version 330 core"))
        throw std::runtime_error("OpenGL 3.3 could not be loaded");
}

Renderer::~Renderer() {
    ImGui_ImplOpenGL3_Shutdown();
}

void Renderer::paint() {
    painter_.paint(screen_, [](int width, int height, float red, float green, float blue) {
        glViewport(0, 0, width, height);
        glClearColor(red, green, blue, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    });
    try {
        if (const auto wanted = screen_.main_window().take_screenshot())
            save_png(read(wanted->pixels), wanted->file);
    } catch (const std::system_error& error) {
        screen_.main_window().tell(error.what());
    }
}

Image Renderer::read(const Rect& pixels) {
    Image image{static_cast<int>(pixels.width), static_cast<int>(pixels.height)};
    const std::ptrdiff_t row = std::ptrdiff_t{image.width} * 3;
    image.rgb.resize(row * image.height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(static_cast<int>(pixels.x), static_cast<int>(ImGui::GetIO().DisplaySize.y - pixels.bottom()),
                 image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
    for (int y = 0; y < image.height / 2; ++y) {
        const auto upper = image.rgb.begin() + y * row;
        std::swap_ranges(upper, upper + row, image.rgb.end() - (y + 1) * row);
    }
    return image;
}

std::uint32_t Image::at(picture::Point point) const {
    const std::size_t first =
        (static_cast<std::size_t>(point.y) * width + static_cast<std::size_t>(point.x)) * 3;
    return rgb.at(first) << 16 | rgb.at(first + 1) << 8 | rgb.at(first + 2);
}

void save_png(const Image& image, const std::filesystem::path& file) {
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    };
    stbi_write_png_to_func(append, &bytes, image.width, image.height, 3, image.rgb.data(), image.width * 3);
    write_file(std::filesystem::absolute(file), bytes);
}

}  // namespace tutor::gui
