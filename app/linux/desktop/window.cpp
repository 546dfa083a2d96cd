#include "desktop/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <stb_image.h>

#include <cstdlib>
#include <future>
#include <memory>
#include <mutex>
#include <optional>

#include "base/files.h"
#include "base/input_limits.h"
#include "base/paths.h"
#include "desktop/glfw_input.h"
#include "desktop/renderer.h"
#include "disk_storage/disk_storage.h"
#include "network/socket_client.h"
#include "remote/remote_engine.h"

namespace tutor::gui {
namespace {

/// For X11's task bars; Wayland takes the desktop entry's. A missing icon leaves the system's default.
void set_icon(GLFWwindow* window) {
    GLFWimage icon{};
    icon.pixels =
        stbi_load((data_folder() / "icon.png").c_str(), &icon.width, &icon.height, nullptr, STBI_rgb_alpha);
    if (icon.pixels != nullptr) glfwSetWindowIcon(window, 1, &icon);
    stbi_image_free(icon.pixels);
}

struct NoDisplay : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Wakes the event loop from any thread. The first run starts before GLFW does, and the last ends after.
class Waker {
public:
    void wake() {
        const std::lock_guard lock(mutex_);
        if (listening_) glfwPostEmptyEvent();
    }
    void listen(bool listening) {
        const std::lock_guard lock(mutex_);
        listening_ = listening;
    }

private:
    std::mutex mutex_;
    bool listening_ = false;
};

class Window {
public:
    explicit Window(Waker& waker) : waker_(waker) {
        if (glfwInit() == GLFW_FALSE) throw NoDisplay("there is no display to open the window on");
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        glfwWindowHintString(GLFW_X11_CLASS_NAME, "cuda-tutor");
        glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "cuda-tutor");
#ifdef GLFW_WAYLAND_APP_ID
        glfwWindowHintString(GLFW_WAYLAND_APP_ID, "cuda-tutor");
#endif
        handle_ = glfwCreateWindow(1280, 720, "CUDA Tutor", nullptr, nullptr);
        if (!handle_) {
            glfwTerminate();
            throw NoDisplay("this display cannot show an OpenGL 3.3 window");
        }
        glfwSetWindowSizeLimits(handle_, 800, 450, GLFW_DONT_CARE, GLFW_DONT_CARE);
        set_icon(handle_);
        glfwMakeContextCurrent(handle_);
        glfwSwapInterval(1);
        waker_.listen(true);
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() {
        waker_.listen(false);
        glfwTerminate();
    }

    GLFWwindow* handle() const {
        return handle_;
    }

    void set_full_screen(bool wanted) {
        if (wanted == (glfwGetWindowMonitor(handle_) != nullptr)) return;
        if (!wanted) return glfwSetWindowMonitor(handle_, nullptr, x_, y_, width_, height_, GLFW_DONT_CARE);
        glfwGetWindowPos(handle_, &x_, &y_);  // Wayland has no positions, and leaves both 0.
        glfwGetWindowSize(handle_, &width_, &height_);
        GLFWmonitor* monitor = monitor_at(x_ + width_ / 2, y_ + height_ / 2);
        const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
        if (!mode) return;
        glfwSetWindowAttrib(handle_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
        glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }

private:
    /// So that a window dragged to the projector fills the projector.
    static GLFWmonitor* monitor_at(int x, int y) {
        int count = 0;
        GLFWmonitor** monitors = glfwGetMonitors(&count);
        for (GLFWmonitor* monitor : std::span(monitors, count)) {
            int left = 0;
            int top = 0;
            int width = 0;
            int height = 0;
            glfwGetMonitorWorkarea(monitor, &left, &top, &width, &height);
            if (x >= left && x < left + width && y >= top && y < top + height) return monitor;
        }
        return glfwGetPrimaryMonitor();
    }

    Waker& waker_;
    GLFWwindow* handle_ = nullptr;
    int x_ = 0;  ///< Where it was before it filled the screen.
    int y_ = 0;
    int width_ = 0;
    int height_ = 0;
};

/// Throws what cannot be opened.
void open_subject(const Options& options, workbench::Workbench& bench, workbench::CourseState& state) {
    bench.set_where(options.where);
    bench.set_limits(options.limits, options.input_limits);
    bench.set_optimize(options.optimize);
    bench.set_simulator(options.device, options.checks_every_block);
    if (options.trace_file) return bench.open_trace(*options.trace_file);
    if (options.source_file) {
        if (!std::filesystem::is_regular_file(*options.source_file))
            throw std::runtime_error(fmt::format("there is no file {}", options.source_file->string()));
        if (options.build != BuildOptions{})
            bench.program_options()[absolute(*options.source_file)].build =
                join_shell_words(nvcc_words(options.build));
        return bench.open_file(*options.source_file, options.arguments);
    }
    if (!options.lesson && options.assignments.empty()) return state.resume();
    const course::Course& course = bench.course();
    const course::Lesson* lesson = course.lessons.empty() ? nullptr : &course.lessons.front();
    if (options.lesson) lesson = course::find_lesson(course, *options.lesson);
    if (!lesson) return state.open_folder(options.lesson.value_or(course::shipped_lessons_folder()));
    course::Values settings;
    for (const std::string& assignment : options.assignments) course::assign(*lesson, assignment, settings);
    state.open_lesson(*lesson, settings);
}

std::unique_ptr<engine::Engine> engine_for(const Options& options, const std::function<void()>& wake) {
    const std::optional<network::Url>& server = options.class_options.server;
    if (!server) return engine::make_local_engine(options.setup, wake);
    return std::make_unique<remote::RemoteEngine>(connect_to(*server, "runs", wake));
}

/// All that the window shows. None of it needs OpenGL.
struct Contents {
    Contents(const Options& options, Waker& waker, bool records_text)
        : bench(course::load_course(), engine_for(options, std::bind_front(&Waker::wake, &waker)),
                std::make_unique<storage::DiskStorage>(std::bind_front(&Waker::wake, &waker))),
          screen(bench, records_text) {
        screen.main_window().load_progress();
        screen.main_window().set_platform(
            {class_access_for(options.class_options, std::bind_front(&Waker::wake, &waker))});
        open_subject(options, bench, screen.main_window().course_state());
        screen.update();
    }

    workbench::Workbench bench;
    Screen screen;
};

void show(Window& window, Screen& screen, const char* text_file) {
    Renderer renderer(screen, glfwGetProcAddress);
    InputSink sink{&screen};
    connect_input(window.handle(), sink);
    while (glfwWindowShouldClose(window.handle()) == GLFW_FALSE) {
        int width = 0;
        int height = 0;
        glfwGetFramebufferSize(window.handle(), &width, &height);
        screen.resize(width, height);
        const bool changed = screen.update();
        if (std::exchange(sink.exposed, false) || changed) {
            renderer.paint();
            glfwSwapBuffers(window.handle());
            if (text_file) write_file(text_file, write_screen_text(screen.text()));
        }
        screen.main_window().course_state().save();
        window.set_full_screen(screen.settings().full_screen);
        if (screen.settings().quit) break;
        screen.wants_frames() ? glfwWaitEventsTimeout(1.0 / 30) : glfwWaitEvents();
    }
}

}  // namespace

int open_window(const Options& options) {
    Waker waker;
    try {
        const char* text_file = std::getenv(screen_text_variable);
        // Reading the course, the first run and baking the fonts all fit in the time OpenGL takes to start.
        auto preparing = std::async(std::launch::async, [&] {
            return std::make_unique<Contents>(options, waker, text_file != nullptr);
        });
        std::unique_ptr<Contents> contents;
        std::optional<Window> window;
        try {
            window.emplace(waker);
        } catch (const NoDisplay&) {
            preparing.get();  // A mistake in the command comes first.
            throw;
        }
        contents = preparing.get();
        show(*window, contents->screen, text_file);
        return 0;
    } catch (const NoDisplay& error) {
        fmt::print(
            stderr,
            "cuda-tutor: {}.\nTo follow a lesson or a file in the terminal: cuda-tutor run LESSON|FILE.cu\n",
            error.what());
        return 3;
    } catch (const OverLimit& error) {
        fmt::print(stderr, "cuda-tutor: {}\n", error.what());
        return 3;
    } catch (const std::exception& error) {
        fmt::print(stderr, "cuda-tutor: {}\n", error.what());
        return 2;
    }
}

}  // namespace tutor::gui
