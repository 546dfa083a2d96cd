// Whether the shipped course can be read at 1280x720, on the simulator.
#include <gmock/gmock.h>

#include "window/course_window.h"

namespace tutor::window_driver {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Legibility : public CourseWindow {
protected:
    void open(const std::string& id, course::Page::Panel panel = {}) {
        course::Lesson lesson = *course::find_lesson(bench.course(), id);
        // One page with no lines and no question, so that the test does not depend on the lesson's words.
        lesson.pages = {{.title = "Page", .panel = panel}};
        bench.open_lesson(lesson);
        settle();
    }
    void go_to_call(const char* call) {
        bench.navigation().step_to({{course::Anchor::Kind::call, call}});
        settle();
    }
    void go_inside(const char* kernel, std::string_view landmark) {
        bench.navigation().step_to(
            {{course::Anchor::Kind::call, kernel, 1, kernel::parse_landmark(landmark).value()}});
        settle();
    }
    void expect_only_the_source_to_scroll() {
        for (const course::Lesson& lesson : bench.course().lessons) {
            bench.open_lesson(lesson);
            do {
                settle();
                for (const gui::ShownText& shown : window.screen()) {
                    EXPECT_TRUE(shown.panel != "scrolls" || shown.text.starts_with("source"))
                        << shown.text << " in " << lesson.id << ", page " << bench.lesson_state()->page + 1;
                }
            } while (bench.navigation().advance());
        }
    }
};

TEST_F(Legibility, OnlyTheSourceScrollsOnTheWayThroughTheCourse) {
    expect_only_the_source_to_scroll();
}

TEST_F(Legibility, OnlyTheSourceScrollsForAPresenterToo) {
    window.type("p");
    expect_only_the_source_to_scroll();
}

TEST_F(Legibility, APresentersCompileErrorIsWholeBesideThePagesLines) {
    window.type("p");
    course::Lesson lesson = *course::find_lesson(bench.course(), "fixed-size-array");
    lesson.pages[0].lines = {"int g_table[4];"};
    bench.open_lesson(lesson);
    settle();
    EXPECT_THAT(window.text_of("messages"), HasSubstr("is undefined in device code"));
    EXPECT_THAT(window.text_of("source"), HasSubstr("#if"));
    EXPECT_EQ(window.text_of("scrolls"), "");
}

TEST_F(Legibility, APresentersCrowdedPictureTakesTheRoomOfTheValuesUntilTheyAreAskedFor) {
    window.type("p");
    open("constant-memory");
    go_to_call("add_entry");
    EXPECT_EQ(window.text_of("values"), "");
    window.click("details", "Before and after");
    EXPECT_THAT(window.text_of("values"), HasSubstr("before"));
}

TEST_F(Legibility, AColourImageKeepsItsPixelsInsideAKernel) {
    open("image-grid");
    go_inside("to_grey", "block 0 thread 0 line 13");
    EXPECT_THAT(window.text_of("arrays"), AllOf(HasSubstr("in: colour image"), HasSubstr("out: grey image")));
    window.type("a");
    EXPECT_THAT(window.text_of("arrays"), AllOf(HasSubstr("14 × 20"), HasSubstr("in[0]: (135, 195, 245)")));
}

TEST_F(Legibility, ABankOfALongSharedArrayIsOneColumn) {
    window.type("p");
    open("bank-conflicts");
    go_inside("row_sums", "block 0 thread 0 line 14");
    const Rect first = window.locate("cells", "tile[0] =");
    EXPECT_EQ(window.locate("cells", "tile[31] =").y, first.y);
    EXPECT_EQ(window.locate("cells", "tile[32] =").x, first.x);
}

TEST_F(Legibility, TheCornerOfATileThatABlockUsesShowsItsNumbers) {
    window.type("p");
    open("tiling");
    go_inside("tiled", "block 0 thread 0 line 24");
    EXPECT_THAT(window.text_of("cells"), AllOf(HasSubstr("tile_a[3][3] ="), Not(HasSubstr("tile_a[0][4]"))));
}

TEST_F(Legibility, AnOffsetInBytesIsNotWrittenAsAnIndex) {
    open("driver-api");
    go_to_call("cuMemGetAddressRange");
    EXPECT_THAT(window.text_of("call"), HasSubstr("d_array + 4 bytes)"));
}

TEST_F(Legibility, ALaunchNamesWhatItsCallerGave) {
    open("first-kernel");
    go_to_call("square");
    EXPECT_THAT(window.text_of("call"), HasSubstr(">>>(d_out)"));
}

TEST_F(Legibility, ABufferIsNotNamedAfterAPointerThatIsStillToCome) {
    open("run-time-size");
    go_to_call("cudaMemset");
    EXPECT_THAT(window.text_of("memory"), AllOf(HasSubstr("d_array: 0*"), Not(HasSubstr("d_found int["))));
    go_to_call("cudaMemcpy");
    EXPECT_THAT(window.text_of("memory"), HasSubstr("d_found int["));
}

TEST_F(Legibility, WhatTheHostReadTooEarlyIsDrawn) {
    open("managed-memory");
    window.click("parameters", "Wait for the kernel");
    settle();
    go_to_call("cudaFree");
    EXPECT_THAT(window.text_of("memory"), HasSubstr("seen: 10"));
}

TEST_F(Legibility, ACopyOfAPointerShowsThatPointerBeforeAndAfter) {
    open("run-time-size");
    go_to_call("cudaMemcpyToSymbol");
    EXPECT_THAT(window.text_of("values"), AllOf(HasSubstr("g_array"), HasSubstr("null")));
}

TEST_F(Legibility, APageOpensItsPanelAtTheMostWastefulAccessUntilEscape) {
    open("coalescing", course::Page::Panel::cost);
    window.click("parameters", "direct");
    settle();
    go_inside("cudaLaunchKernel", "block 0 thread 0 line 15");
    window.wait_for("cost", "stores to");
    window.press(Key::escape);
    EXPECT_EQ(window.text_of("cost"), "");
    EXPECT_THAT(window.text_of("status"), HasSubstr("line 15"));
}

TEST_F(Legibility, ALaunchNamesItsStreamAndAWaitBringsThePendingValues) {
    open("streams");
    go_to_call("twice");
    EXPECT_THAT(window.text_of("call"), HasSubstr(", 0, stream"));
    go_to_call("cudaDeviceSynchronize");
    EXPECT_THAT(window.text_of("values"), HasSubstr("…"));
}

}  // namespace
}  // namespace tutor::window_driver
