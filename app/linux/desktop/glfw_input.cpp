#include "desktop/glfw_input.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cfloat>

#include "gui/basics/imgui_versions.h"

namespace tutor::gui {
namespace {

constexpr auto keys_by_code = std::to_array<std::pair<int, Key>>({
    {GLFW_KEY_TAB, Key::tab},
    {GLFW_KEY_LEFT, Key::left},
    {GLFW_KEY_RIGHT, Key::right},
    {GLFW_KEY_UP, Key::up},
    {GLFW_KEY_DOWN, Key::down},
    {GLFW_KEY_PAGE_UP, Key::page_up},
    {GLFW_KEY_PAGE_DOWN, Key::page_down},
    {GLFW_KEY_HOME, Key::home},
    {GLFW_KEY_END, Key::end},
    {GLFW_KEY_INSERT, Key::insert},
    {GLFW_KEY_DELETE, Key::erase},
    {GLFW_KEY_BACKSPACE, Key::backspace},
    {GLFW_KEY_SPACE, Key::space},
    {GLFW_KEY_ENTER, Key::enter},
    {GLFW_KEY_KP_ENTER, Key::enter},
    {GLFW_KEY_ESCAPE, Key::escape},
    {GLFW_KEY_KP_ADD, Key::plus},
    {GLFW_KEY_KP_SUBTRACT, Key::minus},
    {GLFW_KEY_0, Key::zero},
    {GLFW_KEY_F5, Key::f5},
    {GLFW_KEY_F11, Key::f11},
});

/// Letters and signs go by what the keyboard's layout prints on the key.
constexpr auto keys_by_letter = std::to_array<std::pair<int, Key>>({
    {'a', Key::a},     {'c', Key::c},    {'v', Key::v},    {'x', Key::x},     {'y', Key::y},
    {'z', Key::z},     {'d', Key::d},    {'l', Key::l},    {'o', Key::o},     {'q', Key::q},
    {'r', Key::r},     {'s', Key::s},    {'f', Key::f},    {'g', Key::g},     {'h', Key::h},
    {'/', Key::slash}, {'+', Key::plus}, {'=', Key::plus}, {'-', Key::minus},
});

std::optional<Key> look_up(std::span<const std::pair<int, Key>> keys, int wanted) {
    const auto found = std::ranges::find(keys, wanted, &std::pair<int, Key>::first);
    return found == keys.end() ? std::nullopt : std::optional(found->second);
}

InputSink& sink_of(GLFWwindow* window) {
    return *static_cast<InputSink*>(glfwGetWindowUserPointer(window));
}

void on_key(GLFWwindow* window, int code, int scancode, int action, int modifiers) {
    auto key = look_up(keys_by_code, code);
    if (const char* name = key ? nullptr : glfwGetKeyName(code, scancode))
        key = look_up(keys_by_letter, name[0]);
    if (!key) return;
    sink_of(window).screen->add(KeyEvent{*key, action != GLFW_RELEASE, (modifiers & GLFW_MOD_CONTROL) != 0,
                                         (modifiers & GLFW_MOD_SHIFT) != 0});
}

void on_pointer(GLFWwindow* window, double x, double y) {
    int width = 0;
    int pixels = 0;
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    const double density = width > 0 ? static_cast<double>(pixels) / width : 1;
    sink_of(window).screen->add(
        PointerMoved{static_cast<float>(x * density), static_cast<float>(y * density)});
}

void on_button(GLFWwindow* window, int button, int action, int modifiers) {
    if (button == GLFW_MOUSE_BUTTON_RIGHT && action == GLFW_PRESS)
        sink_of(window).screen->add(ContextClick{});
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    sink_of(window).screen->add(ButtonEvent{action == GLFW_PRESS, (modifiers & GLFW_MOD_SHIFT) != 0});
}

const char* read_clipboard() {
    return glfwGetClipboardString(nullptr);
}

void write_clipboard(const char* text) {
    glfwSetClipboardString(nullptr, text);
}

}  // namespace

void connect_input(GLFWwindow* window, InputSink& sink) {
    glfwSetWindowUserPointer(window, &sink);
    glfwSetKeyCallback(window, on_key);
    glfwSetCursorPosCallback(window, on_pointer);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCharCallback(window,
                        [](GLFWwindow* from, unsigned letter) { sink_of(from).screen->add(Typed{letter}); });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double x, double y) {
        sink_of(from).screen->add(Scrolled{static_cast<float>(x), static_cast<float>(y)});
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int entered) {
        if (entered == 0 && glfwGetMouseButton(from, GLFW_MOUSE_BUTTON_LEFT) != GLFW_PRESS)
            sink_of(from).screen->add(PointerMoved{-FLT_MAX, -FLT_MAX});
    });
    glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** files) {
        if (count > 0) sink_of(from).screen->add(Dropped{files[0]});
    });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* from) { sink_of(from).exposed = true; });
    set_clipboard<read_clipboard, write_clipboard>();
}

}  // namespace tutor::gui
