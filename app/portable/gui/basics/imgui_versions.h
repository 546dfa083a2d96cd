// Everything that differs between Dear ImGui 1.86 and 1.92.
#pragma once

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <array>

#include "gui/basics/input.h"

namespace tutor::gui {

/// The keys that ImGui's text fields use, in the order of Key.
constexpr std::array<ImGuiKey, 21> imgui_keys{
    ImGuiKey_Tab,    ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow, ImGuiKey_DownArrow,
    ImGuiKey_PageUp, ImGuiKey_PageDown,  ImGuiKey_Home,       ImGuiKey_End,     ImGuiKey_Insert,
    ImGuiKey_Delete, ImGuiKey_Backspace, ImGuiKey_Space,      ImGuiKey_Enter,   ImGuiKey_Escape,
    ImGuiKey_A,      ImGuiKey_C,         ImGuiKey_V,          ImGuiKey_X,       ImGuiKey_Y,
    ImGuiKey_Z};

#if IMGUI_VERSION_NUM < 18700

inline void set_up_input(ImGuiIO& io) {
    for (std::size_t index = 0; index < imgui_keys.size(); ++index)
        io.KeyMap[imgui_keys.at(index)] = static_cast<int>(index);
}
inline void feed(ImGuiIO& io, const KeyEvent& event) {
    io.KeyCtrl = event.ctrl && event.down;
    io.KeyShift = event.shift && event.down;
    io.KeysDown[static_cast<int>(event.key)] = event.down;
}
inline void feed(ImGuiIO& io, const PointerMoved& event) {
    io.MousePos = {event.x, event.y};
}
inline void feed(ImGuiIO& io, const ButtonEvent& event) {
    io.KeyCtrl = false;
    io.KeyShift = event.shift;
    io.MouseDown[0] = event.down;
}
inline void feed(ImGuiIO& io, const Scrolled& event) {
    io.MouseWheelH += event.x;
    io.MouseWheel += event.y;
}

#else

inline void set_up_input(ImGuiIO& io) {
    io.ConfigInputTrickleEventQueue = false;
}
inline void feed(ImGuiIO& io, const KeyEvent& event) {
#if IMGUI_VERSION_NUM < 18823
    io.AddKeyEvent(ImGuiKey_ModCtrl, event.ctrl);
    io.AddKeyEvent(ImGuiKey_ModShift, event.shift);
#else
    io.AddKeyEvent(ImGuiMod_Ctrl, event.ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, event.shift);
#endif
    const auto index = static_cast<std::size_t>(event.key);
    if (index < imgui_keys.size()) io.AddKeyEvent(imgui_keys.at(index), event.down);
}
inline void feed(ImGuiIO& io, const PointerMoved& event) {
    io.AddMousePosEvent(event.x, event.y);
}
inline void feed(ImGuiIO& io, const ButtonEvent& event) {
    feed(io, KeyEvent{Key::f11, false, false, event.shift});  // Only its modifiers reach ImGui.
    io.AddMouseButtonEvent(0, event.down);
}
inline void feed(ImGuiIO& io, const Scrolled& event) {
    io.AddMouseWheelEvent(event.x, event.y);
}

#endif

inline void feed(ImGuiIO& io, const Typed& event) {
    // Ctrl has no event of its own, and ImGui drops letters while it believes that Ctrl is held.
    feed(io, KeyEvent{Key::f11, false});
    io.AddInputCharacter(event.character);
}

inline void feed(ImGuiIO& /*io*/, const Dropped& /*event*/) {}
inline void feed(ImGuiIO& /*io*/, const ContextClick& /*event*/) {}

template <const char* (*get)(), void (*set)(const char*)>
void set_clipboard() {
#if IMGUI_VERSION_NUM < 19110
    ImGui::GetIO().GetClipboardTextFn = [](void*) { return get(); };
    ImGui::GetIO().SetClipboardTextFn = [](void*, const char* text) { set(text); };
#else
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = [](ImGuiContext*) { return get(); };
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { set(text); };
#endif
}

#if IMGUI_VERSION_NUM < 19200

inline void set_up_fonts(ImGuiIO& /*io*/) {}
inline void bake(ImFontAtlas& atlas) {
    atlas.Build();
}
inline void upload_fonts() {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}
/// Frames are built before their fonts are uploaded, so they name a texture that has been replaced.
inline void point_at_fonts(ImDrawData& data) {
    for (int index = 0; index < data.CmdListsCount; ++index) {
        for (ImDrawCmd& command : data.CmdLists[index]->CmdBuffer)
            command.TextureId = ImGui::GetIO().Fonts->TexID;
    }
}
inline void push_font(ImFont* font) {
    ImGui::PushFont(font);
}

#else

// From 1.92 ImGui bakes glyphs as they are drawn, and the back end follows it.
inline void set_up_fonts(ImGuiIO& io) {
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
}
inline void bake(ImFontAtlas& /*atlas*/) {}
inline void upload_fonts() {}
inline void point_at_fonts(ImDrawData& /*data*/) {}
inline void push_font(ImFont* font) {
    ImGui::PushFont(font, font->LegacySize);
}

#endif

}  // namespace tutor::gui
