#include "gui/screen.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/basics/areas.h"
#include "gui/basics/imgui_versions.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

/// A click takes effect in the next frame, and a scroll that it causes in the one after.
constexpr int frames_to_settle = 3;

void set_style(const Theme& theme, float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = style.ItemSpacing = {0, 0};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.PopupBorderSize = 1;
    style.WindowRounding = 0;
    style.PopupRounding = corner_radius * scale;
    style.ScrollbarSize = std::round(scrollbar_width * scale);
    style.ScrollbarRounding = style.ScrollbarSize;
    style.GrabMinSize = style.GrabRounding = 14 * scale;
    style.ItemInnerSpacing = {6 * scale, 0};
    const auto set = [&](ImGuiCol role, Colour colour) {
        style.Colors[role] = ImGui::ColorConvertU32ToFloat4(packed(colour));
    };
    set(ImGuiCol_Text, theme.text);
    set(ImGuiCol_TextSelectedBg, theme.accent.ink.faded(0.3F));
    set(ImGuiCol_PopupBg, theme.panel);
    set(ImGuiCol_Border, theme.strong_border);
    for (const ImGuiCol role :
         {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ScrollbarBg})
        set(role, {0, 0});
    set(ImGuiCol_ScrollbarGrab, theme.strong_border);
    for (const ImGuiCol role : {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive,
                                ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark})
        set(role, theme.accent.ink);
}

std::size_t digest_of(const ImDrawData& data) {
    std::size_t digest = 0;
    for (int index = 0; index < data.CmdListsCount; ++index) {
        const auto& vertices = data.CmdLists[index]->VtxBuffer;
        const std::string_view bytes(reinterpret_cast<const char*>(vertices.Data), vertices.size_in_bytes());
        digest = digest * 31 + std::hash<std::string_view>{}(bytes);
    }
    return digest;
}

}  // namespace

Screen::Screen(workbench::Workbench& bench, bool collect_text)
    : bench_(bench), context_(ImGui::CreateContext()), main_window_(bench), collect_text_(collect_text) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_up_input(io);
    set_up_fonts(io);
}

Screen::~Screen() {
    ImGui::DestroyContext(context_);
}

void Screen::resize(int width, int height) {
    width_ = static_cast<float>(std::max(width, 64));
    height_ = static_cast<float>(std::max(height, 64));
}

void Screen::add(const Input& input) {
    const bool moves_on = !inputs_.empty() && std::holds_alternative<PointerMoved>(inputs_.back()) &&
                          std::holds_alternative<PointerMoved>(input);
    if (moves_on) inputs_.pop_back();
    inputs_.push_back(input);
}

/// The layout is made for 1280x720 and grows with the window, so any projector or HiDPI screen shows the
/// same.
float Screen::scale() const {
    const float fit = std::floor(std::min(width_ / 1280, height_ / 720) * 8 + 0.25F) / 8;
    return std::max(fit, 0.625F) *
           (1 + static_cast<float>(settings().zoom + (settings().presenting ? 1 : 0)) / 8);
}

void Screen::build_frame() {
    ImGuiIO& io = ImGui::GetIO();
    // One input a frame: older versions of ImGui lose a press and a release that arrive together.
    if (!inputs_.empty()) {
        const Input input = inputs_.front();
        inputs_.pop_front();
        if (const auto* key = std::get_if<KeyEvent>(&input)) {
            if (key->down) keys_down_.insert(key->key);
            if (!key->down) keys_down_.erase(key->key);
        }
        if (main_window_.take(input, io.WantTextInput))
            std::visit([&](const auto& event) { feed(io, event); }, input);
    }
    main_window_.poll();
    if (fonts_.is_stale()) fonts_.refresh();
    const auto now = std::chrono::steady_clock::now();
    io.DeltaTime =
        std::max(1e-4F, std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count());
    io.DisplaySize = {width_, height_};
    const Theme& theme = settings().dark ? dark_theme() : light_theme();
    const Canvas canvas(fonts_, theme, scale(), collect_text_ ? &text_ : nullptr);
    set_style(theme, canvas.scale());
    text_.clear();

    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("main", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    main_window_.draw(canvas, {0, 0, width_ / canvas.scale(), height_ / canvas.scale()});
    ImGui::End();
    ImGui::Render();
}

bool Screen::update() {
    bench_.poll();
    while (inputs_.size() > 1) build_frame();
    for (int frame = 0; frame < frames_to_settle; ++frame) {
        build_frame();
        if (fonts_.is_stale() && frame > 0) frame = 0;
    }
    const std::size_t digest =
        digest_of(*ImGui::GetDrawData()) + static_cast<std::size_t>(fonts_.generation());
    return std::exchange(digest_, digest) != digest;
}

bool Screen::wants_keyboard() {
    return main_window_.is_editing() || ImGui::GetIO().WantTextInput;
}

bool Screen::wants_frames() const {
    const ImGuiIO& io = ImGui::GetIO();
    return main_window_.is_animating() || (io.WantTextInput && (io.MouseDown[0] || !keys_down_.empty()));
}

}  // namespace tutor::gui
