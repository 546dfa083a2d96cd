#include "gui/basics/areas.h"

#include <imgui.h>

#include <algorithm>

namespace tutor::gui {

ScrollArea::ScrollArea(const Canvas& outer, const char* id, const Rect& view, Direction direction)
    : canvas_(outer),
      direction_(direction),
      view_length_(direction == Direction::down ? view.height : view.width) {
    const Rect pixels = outer.to_pixels(view);
    ImGui::SetCursorScreenPos({pixels.x, pixels.y});
    ImGui::BeginChild(id, {std::max(pixels.width, 1.F), std::max(pixels.height, 1.F)}, 0,
                      direction == Direction::across ? ImGuiWindowFlags_HorizontalScrollbar : 0);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    canvas_ = outer.moved(outer.from_pixels({corner.x, corner.y}));
    if (ImGui::GetScrollMaxY() > 0)
        canvas_.named("scrolls").describe({0, view_start(), view.width, view.height}, id);
}

ScrollArea::~ScrollArea() {
    // Content that fits must not get a scrollbar through rounding.
    const float end = std::max(0.F, length_ * canvas_.scale() - 2);
    ImGui::SetCursorPos(direction_ == Direction::down ? ImVec2{0, end} : ImVec2{end, 0});
    ImGui::Dummy({0, 0});
    ImGui::EndChild();
}

float ScrollArea::view_start() const {
    return (direction_ == Direction::down ? ImGui::GetScrollY() : ImGui::GetScrollX()) / canvas_.scale();
}

void ScrollArea::reveal(float start, float end) const {
    const float wanted =
        std::max(0.F, std::min(start, std::max(view_start(), end - view_length_))) * canvas_.scale();
    direction_ == Direction::down ? ImGui::SetScrollY(wanted) : ImGui::SetScrollX(wanted);
}

Overlay::Overlay(const char* id) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs);
}

Overlay::~Overlay() {
    ImGui::End();
}

void Popup::open(const char* id) {
    ImGui::OpenPopup(id);
}

Popup::Popup(const Canvas& canvas, const char* id, const Rect& rect) {
    const Rect pixels = canvas.to_pixels(rect);
    ImGui::SetNextWindowPos({pixels.x, pixels.y});
    ImGui::SetNextWindowSize({pixels.width, pixels.height});
    open_ = ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar);
}

Popup::~Popup() {
    if (open_) ImGui::EndPopup();
}

void Popup::close() const {
    if (open_) ImGui::CloseCurrentPopup();
}

}  // namespace tutor::gui
