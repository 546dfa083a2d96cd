// The real window under Xvfb, and the same interface painted through EGL with no display.
#include <gmock/gmock.h>

#include <cstdlib>

#include "gui/sample_bench.h"
#include "support/local_workbench.h"
#include "trace/json.h"
#include "window/teaching.h"
#include "window_driver/offscreen_driver.h"
#include "window_driver/x_driver.h"

namespace tutor::window_driver {
namespace {

using testing::HasSubstr;

void no_snapshot(const std::string& /*name*/) {}

TEST(Window, EveryLessonOpensStepsBothWaysAndFollowsItsParameters) {
    XDriver window;
    window.start({"--on", "simulator"});
    window.wait_for("tour", "Press Page Down");
    window.press(Key::page_down);
    window.wait_until([&] { return window.text_of("tour").empty(); }, "the tour to close");
    teach_every_lesson(window, "Live on the simulator", no_snapshot);
    window.press(Key::q, true);
    EXPECT_EQ(window.program().wait(), 0);
}

TEST(Window, AFindingLeadsFromTheErrorToItsCause) {
    XDriver window;
    window.start({"symbol-fix", "--on", "simulator", "--set", "n=3"});
    window.wait_for("memory", "h_array: 0 1 2");
    follow_the_fault(window, no_snapshot);
}

TEST(Window, ATraceOpensAsARecording) {
    const TemporaryFolder folder;
    write_file(folder.path() / "a run.json", trace_to_json(samples::stand_in_mistake()));
    XDriver window;
    window.start({folder.path() / "a run.json"});
    window.wait_for_result();
    EXPECT_EQ(window.text_of("badge"), "Recording from the simulator");
    EXPECT_THAT(window.text_of("findings"), HasSubstr("cudaMalloc set the stand-in."));
}

TEST(Window, ThePageAndTheAnswersAreThereAtTheNextStart) {
    XDriver window;
    window.start({"symbol-fix", "--on", "simulator"});
    window.wait_for("question", "?");
    window.type("a");
    window.wait_for("question", "right:");
    window.press(Key::down);
    window.wait_for("page", "2 of");
    window.press(Key::q, true);
    EXPECT_EQ(window.program().wait(), 0);
    window.start({"--on", "simulator"});
    window.wait_for("page", "Allocate into a host variable");
    window.press(Key::up);
    window.wait_for("question", "right:");
}

TEST(Window, WithNoDisplayItSaysSoAndPointsToRun) {
    const TemporaryFolder folder;
    EXPECT_EQ(Child({cuda_tutor_program(), "--on", "simulator"},
                    {"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"}, folder.path() / "said")
                  .wait(),
              3);
    EXPECT_THAT(read_file(folder.path() / "said"),
                testing::AllOf(HasSubstr("no display"), HasSubstr("cuda-tutor run")));
}

/// Saves the pictures if CUDA_TUTOR_PICTURES names a folder.
void teach_offscreen(engine::Where where, const std::string& badge) {
    const samples::OwnStateFolder state;
    test::LocalWorkbench bench(course::load_course());
    bench.set_where(where);
    OffscreenDriver window(bench);
    testing::Test::RecordProperty("painter", OffscreenDriver::painter());
    const Snapshot snapshot = [&](const std::string& name) {
        window.wait_for_result();
        EXPECT_EQ(window.text_of("badge"), badge);
        const Image image = window.screenshot();
        const Rect heading = window.locate("memory", "DEVICE");
        EXPECT_EQ(image.at({heading.x - 4, heading.y}), gui::light_theme().device.wash.rgb);
        if (const char* folder = std::getenv("CUDA_TUTOR_PICTURES"))
            save_png(image, std::filesystem::path(folder) / (name + ".png"));
    };
    teach_every_lesson(window, badge, snapshot);
    follow_the_fault(window, snapshot);
    window.click("header", "Simulator");
    window.wait_for("badge", "Live on the simulator");
    window.click("header", "theme");
    EXPECT_EQ(window.screenshot().at({1, 1}), gui::dark_theme().backdrop.rgb);
}

TEST(Offscreen, AStepIsSavedAsSvgAndPngAndNothingIsOverwritten) {
    const TemporaryFolder folder;
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    write_file(folder.path() / "run.json", trace_to_json(samples::stand_in_mistake()));
    test::LocalWorkbench bench;
    bench.open_trace("run.json");
    OffscreenDriver window(bench);
    for (int count = 0; count < 2; ++count) {
        window.type("s");
        window.screenshot();
    }
    std::filesystem::current_path(before);
    EXPECT_THAT(read_file(folder.path() / "run-step-1.svg"), HasSubstr("float[4]"));
    EXPECT_THAT(read_file(folder.path() / "run-step-1-2.png"), testing::StartsWith("\x89PNG"));
}

TEST(Offscreen, TheLessonsAreTaughtOnTheSimulator) {
    teach_offscreen(engine::Where::simulator, "Live on the simulator");
}

TEST(Offscreen, TheLessonsAreTaughtOnTheGpu) {
    const engine::GpuStatus status = engine::Executor().gpu_status();
    if (!status.gpu) GTEST_SKIP() << status.reason;
    teach_offscreen(engine::Where::gpu, "Live on " + status.gpu->name);
}

}  // namespace
}  // namespace tutor::window_driver
