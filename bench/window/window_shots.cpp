// Photographs the window with no display: every click of a lesson, or every step of a file.
#include <fmt/core.h>

#include <cstdio>

#include "support/local_workbench.h"
#include "window_driver/offscreen_driver.h"

namespace {

using namespace tutor;

constexpr const char* usage =
    "usage: window_shots FOLDER [--dark] [--size WxH] [--type KEYS] [NAME=VALUE]... LESSON|FOLDER|FILE\n";

struct Shoot {
    std::filesystem::path folder;
    std::string subject;
    std::vector<std::string> settings;
    std::string typed;
    bool dark = false;
    int width = 1280;
    int height = 720;
};

Shoot read_arguments(const std::vector<std::string>& words) {
    if (words.size() < 2) throw std::runtime_error(usage);
    Shoot shoot{words.front(), words.back()};
    for (std::size_t at = 1; at + 1 < words.size(); ++at) {
        if (words[at] == "--dark") {
            shoot.dark = true;
        } else if (words[at] == "--type") {
            shoot.typed = words[++at];
        } else if (words[at] == "--size") {
            if (std::sscanf(words[++at].c_str(), "%dx%d", &shoot.width, &shoot.height) != 2)
                throw std::runtime_error(usage);
        } else {
            shoot.settings.push_back(words[at]);
        }
    }
    return shoot;
}

void take_pictures(const Shoot& shoot) {
    test::LocalWorkbench bench(course::load_course());
    if (const course::Lesson* lesson = course::find_lesson(bench.course(), shoot.subject)) {
        course::Values settings;
        for (const std::string& setting : shoot.settings) course::assign(*lesson, setting, settings);
        bench.open_lesson(*lesson, settings);
    } else if (shoot.subject.ends_with(".json")) {
        bench.open_trace(shoot.subject);
    } else if (std::filesystem::is_directory(shoot.subject)) {
        bench.open_lesson(course::load_lesson(shoot.subject));
    } else {
        bench.open_file(shoot.subject);
    }
    window_driver::OffscreenDriver window(bench, shoot.width, shoot.height);
    window.wait_for_result();
    window.type(shoot.typed + (shoot.dark ? "t" : ""));
    const std::string name =
        std::filesystem::path(shoot.subject).stem().string() + (shoot.dark ? "-dark" : "");
    const std::string id = bench.lesson() ? bench.lesson()->id : "";
    for (int count = 1; count <= 200; ++count) {
        window.wait_for_result();
        const auto* inside = bench.navigation().kernel();
        window.wait_until([&] { return !inside || !inside->stepper().is_waiting(); }, "the replay");
        // What does not fit, so that it need not be searched for in the pictures.
        for (const gui::ShownText& shown : window.screen()) {
            const bool is_cut = shown.text.ends_with("…") && shown.text != "…" && shown.panel != "memory";
            if (is_cut || (shown.panel == "scrolls" && shown.text != "source 0"))
                fmt::print("{}-{:03}: {}: {}\n", name, count, shown.panel, shown.text);
        }
        gui::save_png(window.screenshot(), shoot.folder / fmt::format("{}-{:03}.png", name, count));
        const gui::ScreenText before = window.screen();
        window.press(gui::Key::page_down);
        if (window.screen() == before || (bench.lesson() && bench.lesson()->id != id)) break;
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        take_pictures(read_arguments({argv + 1, argv + argc}));
        return 0;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
