// The whole interface with no window around it: input goes in, ImGui's draw data comes out.
#pragma once

#include <chrono>
#include <deque>

#include "gui/main_window.h"

struct ImGuiContext;

namespace tutor::gui {

/// Owns the ImGui context, so there is one at a time.
class Screen {
public:
    /// Throws std::system_error if the fonts are missing.
    Screen(workbench::Workbench& bench, bool collect_text);
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    void resize(int width, int height);
    void add(const Input& input);

    /// Takes in the input and any new result, and builds frames until nothing moves.
    /// True if it differs from that of the call before.
    bool update();
    /// One frame, with the next input if there is any.
    void build_frame();

    /// Something is playing, or a key or the button is held, so the picture may change with no new input.
    bool wants_frames() const;
    /// Letters would be typed into something, so a tablet should show its keyboard.
    bool wants_keyboard();
    Colour backdrop() const { return (settings().dark ? dark_theme() : light_theme()).backdrop; }
    const ScreenText& text() const { return text_; }
    const WindowSettings& settings() const { return main_window_.settings(); }
    MainWindow& main_window() { return main_window_; }
    int fonts_generation() const { return fonts_.generation(); }

private:
    float scale() const;

    workbench::Workbench& bench_;
    Fonts fonts_;
    ImGuiContext* context_;
    MainWindow main_window_;
    bool collect_text_;
    ScreenText text_;
    std::deque<Input> inputs_;
    std::set<Key> keys_down_;
    float width_ = 1280;
    float height_ = 720;
    std::size_t digest_ = 0;
    std::chrono::steady_clock::time_point last_frame_ = std::chrono::steady_clock::now();
};

}  // namespace tutor::gui
