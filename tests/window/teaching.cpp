#include "window/teaching.h"

#include <array>

namespace tutor::window_driver {
namespace {

struct Taught {
    const char* id;
    const char* title;
    const char* first_call;
    const char* printed;        ///< With the initial values.
    const char* printed_later;  ///< With one element, which starts as 5.
};

constexpr std::array<Taught, 4> lessons_taught{{
    {"wrong-way", "The wrong way", "cudaMemcpyToSymbol(", "h_array: 0 1 2 3 4 5 6 7", "h_array: 5"},
    {"symbol-fix", "The symbol fix", "cudaMemcpyToSymbol(", "h_array: 2 4 6 8 10 12 14 16", "h_array: 12"},
    {"constant-memory", "Constant memory", "cudaMemcpyToSymbol(", "h_array: 10 11 12 13 14 15 16 17",
     "h_array: 15"},
    {"kernel-arguments", "Kernel arguments", "cudaMalloc(", "h_array: 2 4 6 8 10 12 14 16", "h_array: 12"},
}};

void open_from_list(Driver& window, const char* title) {
    window.click("header", "Lessons");
    window.click("lessons", title);
    window.wait_until([&] { return window.text_of("lessons").empty(); }, "the list to close");
    window.wait_for("header", title);
    window.wait_for("call", "Before the first CUDA call");
}

void step_both_ways(Driver& window, const Taught& lesson) {
    window.click("timeline", "step forward");
    window.wait_for("call", lesson.first_call);
    window.wait_for("call", "cudaSuccess (0)");
    window.press(Key::right);
    window.wait_for("call", "call 2 of");
    window.press(Key::left);
    window.wait_for("call", "call 1 of");
    window.click("timeline", "step back");
    window.wait_for("call", "Before the first CUDA call");
    window.press(Key::page_down);
    window.wait_for("question", "right:");
    window.press(Key::page_up);
    window.wait_for("details", "Reveal");
    window.wait_for("call", "Before the first CUDA call");
    window.press(Key::down);
    window.wait_for("page", "2 of");
    window.press(Key::up);
    window.wait_for("page", "1 of");
}

}  // namespace

void teach_every_lesson(Driver& window, const std::string& badge, const Snapshot& snapshot) {
    for (const Taught& lesson : lessons_taught) {
        open_from_list(window, lesson.title);
        window.wait_for("badge", badge);
        step_both_ways(window, lesson);
        window.press(Key::end);
        window.wait_for("call", "The end of the run");
        window.click("details", "Output");
        window.wait_for("output", lesson.printed);
        snapshot(lesson.id);
        window.drag_slider("n", -0.1F);
        window.wait_for("memory", "h_array float");
        window.enter("values", "5");
        window.wait_until([&] { return window.text_of("output").ends_with(lesson.printed_later); },
                          lesson.printed_later);
        window.wait_for("call", "The end of the run");
        window.wait_for("badge", badge);
    }
}

void follow_the_fault(Driver& window, const Snapshot& snapshot) {
    open_from_list(window, lessons_taught[0].title);
    window.press(Key::end);
    window.click("timeline", "IllegalAddress (700)");
    window.wait_for("call", "cudaErrorIllegalAddress (700) an illegal memory access");
    window.wait_for("memory", "unreadable after the fault");
    window.wait_for("source", ": reported");
    snapshot("fault");
    window.click("findings", "error");
    window.wait_for("call", "cudaMalloc(");
    window.wait_for("source", ": cause");
    window.wait_for("memory", "g_array: null");
    snapshot("cause");
    window.click("parameters", "Apply the fix");
    window.wait_for("source", "differs from wrong_way.cu");
    window.wait_for("call", "cudaMalloc(&d_array");
    window.press(Key::end);
    window.wait_for("call", "exit 0");
    window.click("details", "Output");
    window.wait_for("output", "h_array: 1 2 3 4 5 6 7 8");
    snapshot("fixed");
}

}  // namespace tutor::window_driver
