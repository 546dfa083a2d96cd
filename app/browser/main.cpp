// The window in a page. assets/page/page.js starts it, gives it input, and asks it for frames.
#include <GLES3/gl3.h>
#include <emscripten/bind.h>
#include <emscripten/html5_webgl.h>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "browser/page_socket.h"
#include "browser/page_storage.h"
#include "gui/painting.h"
#include "remote/page_folders.h"
#include "remote/remote_engine.h"
#include "workbench/address.h"

namespace tutor::browser {
namespace {

namespace fs = std::filesystem;
using gui::Key;

/// By KeyboardEvent.key, in lower case.
constexpr auto keys_by_name = std::to_array<std::pair<std::string_view, Key>>({
    {"tab", Key::tab},
    {"arrowleft", Key::left},
    {"arrowright", Key::right},
    {"arrowup", Key::up},
    {"arrowdown", Key::down},
    {"pageup", Key::page_up},
    {"pagedown", Key::page_down},
    {"home", Key::home},
    {"end", Key::end},
    {"delete", Key::erase},
    {"backspace", Key::backspace},
    {" ", Key::space},
    {"enter", Key::enter},
    {"escape", Key::escape},
    {"a", Key::a},
    {"c", Key::c},
    {"v", Key::v},
    {"x", Key::x},
    {"y", Key::y},
    {"z", Key::z},
    {"d", Key::d},
    {"o", Key::o},
    {"s", Key::s},
    {"f", Key::f},
    {"g", Key::g},
    {"h", Key::h},
    {"/", Key::slash},
});

const char* read_clipboard() {
    static std::string text;
    text = host().call<std::string>("readClipboard");
    return text.c_str();
}

void write_clipboard(const char* text) {
    host().call<void>("writeClipboard", std::string(text));
}

course::Course served_course() {
    // base/paths.h finds the app's files from here.
    fs::create_symlink("/bin/cuda-tutor", "/proc/self/exe");
    course::Course all = course::load_course();
    if (fs::exists(remote::page_lecturers_folder)) {
        const course::Course own = course::load_course(remote::page_lecturers_folder);
        course::add_or_replace(all.lessons, own.lessons);
        all.errors = own.errors;
    }
    return all;
}

gui::Platform page_platform(const std::string& lecturer_key) {
    gui::Platform platform{
        .class_access = {.connect = [] { return std::make_unique<PageSocket>("class"); },
                         .starts_on = !lecturer_key.empty()},
        .pick_files = [] { host().call<void>("pickFiles"); },
        .download = [](const std::string& name,
                       const std::string& bytes) { host().call<void>("download", name, as_bytes(bytes)); },
        .link_to = [](const std::string& address) { return host().call<std::string>("linkTo", address); }};
    if (!lecturer_key.empty()) platform.class_access.lecturer_key = [key = lecturer_key] { return key; };
    return platform;
}

/// In a folder named after its text, so that it replaces no file of the user's.
fs::path keep_carried_file(const std::string& name, const std::string& text) {
    const fs::path file = fs::path(remote::page_own_folder) / digest(text) / name;
    if (!fs::exists(file)) PageStorage::keep_file(file, text);
    return file;
}

void add_course_file(const std::string& path, const std::string& bytes) {
    write_file(path, bytes);
}

class App {
public:
    /// After the course's files and the fonts have been added.
    App(const std::string& lecturer_key, bool records_text)
        : bench_(served_course(),
                 std::make_unique<remote::RemoteEngine>(std::make_unique<PageSocket>("runs")),
                 std::make_unique<PageStorage>()),
          screen_(bench_, records_text) {
        gui::set_clipboard<read_clipboard, write_clipboard>();
        screen_.main_window().load_progress();
        screen_.main_window().set_platform(page_platform(lecturer_key));
    }

    /// False if the browser has no WebGL 2.
    bool attach(const std::string& selector) {
        EmscriptenWebGLContextAttributes wanted;
        emscripten_webgl_init_context_attributes(&wanted);
        wanted.majorVersion = 2;
        wanted.alpha = wanted.depth = wanted.antialias = false;
        const auto context = emscripten_webgl_create_context(selector.c_str(), &wanted);
        return context != 0 && emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS &&
               ImGui_ImplOpenGL3_Init("#version 300 es");
    }

    void go_to(const std::string& address) {
        try {
            go_to_address(address, bench_, course(), keep_carried_file);
        } catch (const std::runtime_error& error) {
            screen_.main_window().tell(error.what());
        }
        if (!bench_.lesson() && bench_.file().empty()) course().resume();
    }

    /// False for a key that means nothing here, and so is the browser's.
    bool press(const std::string& name, bool ctrl, bool shift) {
        const auto found = std::ranges::find(keys_by_name, name, &std::pair<std::string_view, Key>::first);
        if (found == keys_by_name.end()) return false;
        // On a Mac no key comes up while Cmd is held, so each press is whole. A held key repeats by itself.
        for (const bool down : {true, false}) screen_.add(gui::KeyEvent{found->second, down, ctrl, shift});
        return true;
    }
    void type(unsigned letter) { screen_.add(gui::Typed{letter}); }
    void point(float x, float y) { screen_.add(gui::PointerMoved{x, y}); }
    void button(bool down, bool shift) { screen_.add(gui::ButtonEvent{down, shift}); }
    void context_click() { screen_.add(gui::ContextClick{}); }
    void scroll(float x, float y) { screen_.add(gui::Scrolled{x, y}); }

    /// One of the user's own, to be opened or only to lie beside that one.
    void add_file(const std::string& name, const std::string& bytes, bool opens) try {
        const fs::path file = remote::page_own_folder / fs::path(name).filename();
        const std::optional<std::string> text = normalize_text(bytes);
        text && !has_extension(file, ".json") ? PageStorage::keep_file(file, *text) : write_file(file, bytes);
        if (opens) screen_.add(gui::Dropped{file});
    } catch (const std::system_error& error) {
        screen_.main_window().tell(error.what());
    }
    void tell(const std::string& message) { screen_.main_window().tell(message); }

    /// Takes in input and messages. True if the picture has changed.
    bool update(int width, int height) {
        screen_.resize(width, height);
        const bool changed = screen_.update();
        course().save();
        return changed;
    }

    void paint() {
        painter_.paint(screen_, [](int width, int height, float red, float green, float blue) {
            glViewport(0, 0, width, height);
            glClearColor(red, green, blue, 1);
            glClear(GL_COLOR_BUFFER_BIT);
        });
    }

    emscripten::val state() {
        emscripten::val state = emscripten::val::object();
        state.set("address", address_of(bench_, course()));
        state.set("page", page_address_of(bench_, course()));
        state.set("title", screen_.main_window().title());
        state.set("busy", bench_.runs().is_busy());
        state.set("animates", screen_.wants_frames());
        state.set("typing", screen_.wants_keyboard());
        state.set("fullScreen", screen_.settings().full_screen);
        return state;
    }
    std::string screen_text() const { return write_screen_text(screen_.text()); }

private:
    workbench::CourseState& course() { return screen_.main_window().course_state(); }

    workbench::Workbench bench_;
    gui::Screen screen_;
    gui::Painter painter_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(app) {
    emscripten::function("addCourseFile", &add_course_file);
    emscripten::class_<App>("App")
        .constructor<const std::string&, bool>()
        .function("attach", &App::attach)
        .function("goTo", &App::go_to)
        .function("press", &App::press)
        .function("type", &App::type)
        .function("point", &App::point)
        .function("button", &App::button)
        .function("contextClick", &App::context_click)
        .function("scroll", &App::scroll)
        .function("addFile", &App::add_file)
        .function("tell", &App::tell)
        .function("update", &App::update)
        .function("paint", &App::paint)
        .function("state", &App::state)
        .function("screenText", &App::screen_text);
}

}  // namespace tutor::browser
