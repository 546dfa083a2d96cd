// What a first start, a presenter and a comparison show, with the shipped course on the simulator.
#include <gmock/gmock.h>

#include "base/paths.h"
#include "base/text.h"
#include "course/page_text.h"
#include "window/course_window.h"
#include "workbench/address.h"

namespace tutor::window_driver {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Lecture : public CourseWindow {
protected:
    void open(const std::string& id) {
        bench.open_lesson(*course::find_lesson(bench.course(), id));
        settle();
    }
    workbench::CourseState& course() { return window.interface().main_window().course_state(); }
};

TEST_F(Lecture, AFirstStartNamesThePanelsAndItsKeySkipsNoPage) {
    course().resume();
    window.wait_for("tour", "Press Page Down to go on");
    EXPECT_THAT(window.text_of("tour"), AllOf(HasSubstr("The lesson"), HasSubstr("The program")));
    window.press(Key::page_down);
    EXPECT_EQ(window.text_of("tour"), "");
    EXPECT_EQ(bench.lesson_state()->page, 0);
    course().resume();
    EXPECT_EQ(window.text_of("tour"), "");
}

TEST_F(Lecture, AClickOnNextAlsoOnlyPutsTheTourAway) {
    course().resume();
    settle();
    window.click("onward", "Next");
    EXPECT_EQ(window.text_of("tour"), "");
    EXPECT_EQ(bench.lesson_state()->page, 0);
    window.click("onward", "Next");
    EXPECT_EQ(bench.lesson_state()->page, 1);
}

TEST_F(Lecture, APresentersPageIsWholeHasNoCutLabelAndShowsTheControlsThatItNames) {
    window.type("p");
    for (const course::Lesson& lesson : bench.course().lessons) {
        open(lesson.id);
        for (int page = 0; page < std::ssize(lesson.pages); ++page) {
            SCOPED_TRACE(lesson.id + " " + std::to_string(page + 1));
            bench.navigation().open_page(page);
            settle();
            EXPECT_THAT(window.text_of("scrolls"), AllOf(Not(HasSubstr("page")), Not(HasSubstr("question"))));
            for (const course::Parameter& named : parameters_named(lesson, lesson.pages[page]))
                EXPECT_THAT(window.text_of("parameters"), HasSubstr(named.label));
            for (const gui::ShownText& shown : window.screen()) {
                const bool leaves_out_cells = shown.panel == "memory" || shown.text == "…";
                EXPECT_TRUE(leaves_out_cells || !shown.text.ends_with("…"))
                    << shown.panel << ": " << shown.text;
            }
        }
    }
}

TEST_F(Lecture, APresenterGetsMuchLargerTypeAndSeesTheKernelBesideItsLaunch) {
    open("wrong-way");
    const float title = window.locate("page", "Will it work?").width;
    window.type("p");
    EXPECT_GT(window.locate("page", "Will it work?").width, 1.3F * title);
    bench.navigation().open_page(1);
    bench.navigation().step_to({{course::Anchor::Kind::call, "add_one"}});
    EXPECT_THAT(window.text_of("source"), AllOf(HasSubstr("g_array[i] += 1;"), HasSubstr("add_one<<<")));
}

TEST_F(Lecture, RoutineLinesAreFoldedUntilTheReaderAsksOrEdits) {
    window.interface().resize(1280, 2000);
    open("wrong-way");
    EXPECT_THAT(window.text_of("source"), Not(HasSubstr("atoi")));
    EXPECT_THAT(window.text_of("folds"), HasSubstr("n, blocks, threads"));
    window.click("editor", "Unfold");
    EXPECT_THAT(window.text_of("source"), HasSubstr("atoi"));
    window.click("editor", "Fold");
    window.click("source", "size_t bytes");
    EXPECT_THAT(window.text_of("source"), HasSubstr("atoi"));
    const workbench::TextBuffer& buffer = bench.own_code().document()->buffer();
    EXPECT_TRUE(buffer.selection().empty());
    EXPECT_THAT(buffer.text().substr(buffer.text().rfind('\n', buffer.selection().caret - 1), 20),
                HasSubstr("size_t bytes"));
}

TEST_F(Lecture, CompareShowsBothSources) {
    open("wrong-way");
    window.click("header", "Compare");
    window.wait_for("side by side", "Now · Apply the fix: on");
    EXPECT_THAT(window.text_of("source"),
                AllOf(HasSubstr("cudaMalloc(&g_array"), HasSubstr("cudaMalloc(&d_array")));
}

TEST_F(Lecture, ATableIsDrawnInColumnsAndAnImageSaysThatItIsNot) {
    course::Lesson lesson = *course::find_lesson(bench.course(), "wrong-way");
    lesson.pages[0].text = "| Name | Size |\n|---|---|\n| `g_array` | {{n}} |\n\n![a plot](plot.png)\n";
    bench.open_lesson(lesson);
    settle();
    const Rect heading = window.locate("page", "Size");
    const Rect cell = window.locate("page", "8");
    EXPECT_EQ(cell.x, heading.x);
    EXPECT_EQ(cell.y, window.locate("page", "g_array").y);
    EXPECT_THAT(window.text_of("page"), HasSubstr("An image that cannot be shown: a plot"));
}

TEST_F(Lecture, ALecturersExerciseOpensIsListedAndIsSavedUnderItsOwnName) {
    const TemporaryFolder folder;
    std::filesystem::copy(data_folder() / "new-exercise", folder.path() / "week-3");
    window.send(gui::Dropped{folder.path()});
    window.click("trust", "Trust and run");
    window.wait_for("header", "Halve every element");
    window.wait_for_result();
    window.type("k");
    window.wait_for("exercise", "Not yet: 3.33 of 10 marks.");
    window.click("editor", "Save as");
    EXPECT_THAT(window.text_of("chooser"), HasSubstr("week-3.cu"));
    window.press(Key::escape);
    window.type("l");
    EXPECT_EQ(course().exercises().back().id, "week-3");
    EXPECT_THAT(window.text_of("lessons"), HasSubstr("A program to fix."));
}

TEST_F(Lecture, EveryPlaceOnTheWayThroughALessonComesBackFromItsAddress) {
    for (const char* id : {"wrong-way", "first-kernel"}) {
        std::vector<std::tuple<std::string, Position, course::Values>> places;
        for (open(id), window.type("]+"); bench.lesson()->id == id; window.press(Key::page_down)) {
            settle();
            places.emplace_back(address_of(bench, course()), bench.position(), bench.lesson_state()->values);
        }
        for (const auto& [address, position, values] : places) {
            open("scan");
            ASSERT_TRUE(go_to_address(address, bench, course()));
            settle();
            EXPECT_EQ(bench.position(), position) << address;
            EXPECT_EQ(bench.lesson_state()->values, values) << address;
        }
    }
}

TEST_F(Lecture, AnAddressThatDoesNotFitSaysWhatIsWrong) {
    const auto says = [](const char* words) {
        return testing::ThrowsMessage<std::runtime_error>(HasSubstr(words));
    };
    EXPECT_THAT([&] { go_to_address("lesson=none", bench, course()); }, says("no lesson \"none\""));
    EXPECT_THAT([&] { go_to_address("lesson=scan&page=999&set=x%3D%&at=%zz", bench, course()); },
                says("no parameter"));
    EXPECT_EQ(bench.lesson_state()->page + 1, std::ssize(bench.lesson()->pages));
    EXPECT_FALSE(go_to_address("file=../../etc/passwd", bench, course()));
}

}  // namespace
}  // namespace tutor::window_driver
