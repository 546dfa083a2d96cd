// Questions, comparing, presenting, exercises and lecturers' folders, with the shipped course on the
// simulator.
#include <gmock/gmock.h>

#include "base/text.h"
#include "gui/sample_bench.h"
#include "support/local_workbench.h"
#include "window_driver/direct_driver.h"

namespace tutor::window_driver {
namespace {

using testing::HasSubstr;
using testing::Not;

class Classroom : public testing::Test {
protected:
    Classroom() { bench.set_where(engine::Where::simulator); }

    void open(const char* id) {
        bench.open_lesson(*course::find_lesson(bench.course(), id));
        window.wait_for_result();
    }

    workbench::CourseState& course_state() { return window.interface().main_window().course_state(); }

    const samples::OwnStateFolder state;
    test::LocalWorkbench bench{course::load_course()};
    DirectDriver window{bench};
};

TEST_F(Classroom, AWrongPredictionGetsItsOwnAnswerAndTheCauseWaitsForTheWhy) {
    open("wrong-way");
    EXPECT_THAT(window.text_of("timeline"), Not(HasSubstr("IllegalAddress")));
    window.click("question", "The launch");
    EXPECT_THAT(window.text_of("question"), HasSubstr("wrong: The launch right: The copy back"));
    EXPECT_THAT(window.text_of("question"), HasSubstr("A launch returns before its kernel has run."));
    EXPECT_THAT(window.text_of("call"), HasSubstr("cudaErrorIllegalAddress"));
    EXPECT_THAT(window.text_of("source"), Not(HasSubstr(": cause")));
    window.press(Key::page_down);
    window.type("3");
    EXPECT_THAT(window.text_of("question"), HasSubstr("Right."));
    EXPECT_THAT(window.text_of("source"), HasSubstr(": cause"));
}

TEST_F(Classroom, TheRightPredictionFollowsTheParameters) {
    open("wrong-way");
    window.type("4f");
    window.wait_for("question", "right: None of them");
}

TEST_F(Classroom, AQuestionCanBeAskedAgainWhilePresentingToo) {
    open("wrong-way");
    for (const char* keys : {"1", "p1"}) {
        window.type(keys);
        EXPECT_THAT(window.text_of("question"), HasSubstr("wrong:"));
        window.click("details", "Ask again");
        EXPECT_THAT(window.text_of("question"), Not(HasSubstr("wrong:")));
    }
}

TEST_F(Classroom, APointerFromAKernelsMallocLeadsToTheHeapsBox) {
    open("device-malloc");
    EXPECT_THAT(window.text_of("memory"), Not(HasSubstr("kernels' heap")));
    bench.navigation().open_page(6);
    window.wait_for_result();
    EXPECT_THAT(window.text_of("call"), HasSubstr("cudaDeviceSetLimit(cudaLimitMallocHeapSize, "));
    window.press(Key::end);
    EXPECT_THAT(window.text_of("memory"), HasSubstr("kernels' heap"));
}

TEST_F(Classroom, AKernelAndAHandleGoByTheirNamesInACall) {
    open("driver-api");
    EXPECT_THAT(window.text_of("call"), HasSubstr("cudaGetFuncBySymbol(&kernel, add_one)"));
    bench.navigation().go_to(2);
    window.wait_for("call", "&slot_bytes, module, \"g_array\")");
}

TEST_F(Classroom, TheBuildCommandFollowsTheParameters) {
    open("constant-memory");
    EXPECT_THAT(window.text_of("build"), HasSubstr("nvcc -DKERNEL_WRITES=0 constant_memory.cu"));
    bench.set_value("kernel_writes", true);
    window.wait_for("build", "nvcc -DKERNEL_WRITES=1 constant_memory.cu");
}

TEST_F(Classroom, ALineOf72ColumnsDoesNotWrapNorOneOf56ForAPresenter) {
    const TemporaryFolder folder;
    const std::string line = "// " + std::string(34, 'a') + " " + std::string(34, 'b');
    const std::string shorter = line.substr(0, 56);
    write_file(folder.path() / "wide.cu", line + "\n" + shorter + "\n#error stop\n");
    bench.open_file(folder.path() / "wide.cu");
    window.wait_for_result();
    const auto is_whole = [&](const std::string& text) {
        return std::ranges::any_of(window.screen(), [&](const auto& item) { return item.text == text; });
    };
    EXPECT_TRUE(is_whole(line));
    window.type("p");
    EXPECT_TRUE(is_whole(shorter));
}

TEST_F(Classroom, ATagWithNoRoomOnItsLineStandsInFullBelowIt) {
    open("wrong-way");
    bench.navigation().open_page(static_cast<int>(bench.lesson()->pages.size()) - 1);
    window.wait_for_result();
    EXPECT_GT(window.locate("source", "line 36: reported").y,
              window.locate("source", "cudaMemcpyDeviceToHost").y);
    EXPECT_GT(window.locate("source", "line 36: reported").width, 50);
}

TEST_F(Classroom, BeforeALaunchMeansAfterTheHostHasFilledTheBuffer) {
    open("managed-memory");
    window.press(Key::down);
    window.wait_for_result();
    EXPECT_THAT(window.text_of("call"), HasSubstr("add_step"));
    EXPECT_THAT(window.text_of("values"),
                testing::AllOf(HasSubstr("40"), HasSubstr("45"), Not(HasSubstr("?"))));
}

TEST_F(Classroom, APresenterKeepsTheSlidersThatFitInOneRow) {
    open("grid-stride");
    window.type("p");
    EXPECT_THAT(window.text_of("parameters"),
                testing::AllOf(HasSubstr("Elements"), HasSubstr("Threads per block")));
}

TEST_F(Classroom, OneButtonCarriesAPresenterThroughALesson) {
    open("constant-memory");
    const float normal = window.locate("header", "Constant memory").width;
    window.type("p");
    EXPECT_GT(window.locate("header", "Constant memory").width, normal * 1.1F);
    EXPECT_TRUE(window.interface().settings().full_screen);
    bool saw_compile_error = false;
    for (int click = 0; click < 60 && bench.lesson()->id == "constant-memory"; ++click) {
        window.press(Key::page_down);
        window.wait_for_result();
        saw_compile_error = saw_compile_error || window.shows("nvcc", "error");
    }
    EXPECT_TRUE(saw_compile_error);
    EXPECT_TRUE(course_state().progress().lessons.at("constant-memory").finished);
}

TEST_F(Classroom, NextAloneGoesThroughEveryPageAndIntoTheNextLesson) {
    open("first-kernel");
    std::set<int> pages;
    for (int clicks = 0; clicks < 30 && bench.lesson()->id == "first-kernel"; ++clicks) {
        pages.insert(bench.lesson_state()->page);
        window.click("onward", "Next");
        window.wait_for_result();
    }
    EXPECT_EQ(pages.size(), course::find_lesson(bench.course(), "first-kernel")->pages.size());
    EXPECT_EQ(bench.lesson()->id, "two-memories");
}

TEST_F(Classroom, ALetterAnswersAnOpenQuestionAndThenHasItsOwnMeaningAgain) {
    open("wrong-way");
    window.type("c");
    EXPECT_EQ(bench.navigation().question()->picked, 2);
    EXPECT_FALSE(bench.runs().pinned());
    window.type("c");
    EXPECT_TRUE(bench.runs().pinned());
}

TEST_F(Classroom, EveryPageOpensWithOnlyItsSourceToScroll) {
    for (const course::Lesson& lesson : bench.course().lessons) {
        open(lesson.id.c_str());
        for (int page = 0; page < std::ssize(lesson.pages); ++page) {
            bench.navigation().open_page(page);
            window.wait_for_result();
            EXPECT_THAT(window.text_of("scrolls"), testing::AnyOf("", "source 0"))
                << lesson.id << " " << page + 1;
        }
    }
}

TEST_F(Classroom, TheLastPageLeadsToTheNextLesson) {
    open("wrong-way");
    bench.navigation().open_page(static_cast<int>(bench.lesson()->pages.size()) - 1);
    window.click("page", "Next lesson");
    window.wait_for("header", "The symbol fix");
    EXPECT_EQ(bench.lesson_state()->page, 0);
}

TEST_F(Classroom, TheWrongRunAndTheFixedOneStepTogether) {
    open("wrong-way");
    window.click("header", "Compare");
    window.wait_for("side by side", "Now · Apply the fix: on");
    window.press(Key::end);
    window.press(Key::left);
    while (bench.result()->trace->steps.at(bench.position().step).call != "cudaMemcpy")
        window.press(Key::left);
    EXPECT_THAT(window.text_of("call"),
                testing::ContainsRegex("DeviceToHost.*IllegalAddress.*DeviceToHost.*cudaSuccess"));
}

TEST_F(Classroom, TheKeyboardChoosesALessonAndChangesAParameter) {
    open("wrong-way");
    window.type("l");
    window.press(Key::down);
    window.press(Key::enter);
    window.wait_for_result();
    ASSERT_EQ(bench.lesson()->id, "symbol-fix");
    window.type("]-");
    window.wait_for("memory", "h_array float[7]");
}

TEST_F(Classroom, AnExerciseGivesHintsOneAtATimeAndIsSolvedByItsFix) {
    const TemporaryFolder folder;
    course::Exercise exercise =
        *std::ranges::find(course_state().exercises(), "half-a-copy", &course::Exercise::id);
    write_file(folder.path() / "attempt.cu", read_file(exercise.broken));
    exercise.broken = folder.path() / "attempt.cu";
    window.interface().main_window().exercise_state().open(exercise);
    window.wait_for_result();
    EXPECT_TRUE(bench.navigation().findings().empty());
    EXPECT_THAT(window.text_of("build"), HasSubstr("nvcc attempt.cu"));
    window.click("exercise", "64, ");
    window.wait_for("memory", "h_data int[64]");
    window.click("exercise", "Hint (");
    EXPECT_THAT(window.text_of("exercise"), testing::AllOf(HasSubstr("Hint 1."), Not(HasSubstr("Hint 2."))));
    window.click("exercise", "Check my fix");
    window.wait_for("exercise", "Not yet.");
    write_file(exercise.broken, read_file(exercise.solution));
    window.wait_until(
        [&] {
            return window.find("timeline", "start") &&
                   bench.result()->trace->program.sources[0].text == read_file(exercise.solution);
        },
        "the save to be run");
    window.type("k");
    window.wait_for("exercise", "Solved");
    EXPECT_TRUE(course_state().progress().exercises.at(exercise.id).solved);
}

TEST_F(Classroom, ALecturersFolderRunsOnlyOnceTrustedAndIsReadAgainWhenSaved) {
    const TemporaryFolder folder;
    const auto shipped = course::shipped_lessons_folder() / "wrong-way";
    const auto own = folder.path() / "mine";
    const std::string kernels = (shipped / "../../kernels").lexically_normal();
    write_file(own / "lesson.toml",
               replace_all(read_file(shipped / "lesson.toml"), "../../kernels", kernels));
    write_file(own / "lesson.md", read_file(shipped / "lesson.md"));
    window.send(gui::Dropped{own});
    EXPECT_THAT(window.text_of("trust"), HasSubstr("Run the lessons in this folder?"));
    EXPECT_FALSE(bench.lesson() || bench.runs().is_busy());
    window.click("trust", "Trust and run");
    window.wait_for_result();
    window.press(Key::down);
    write_file(own / "lesson.md", replace_all(read_file(own / "lesson.md"), "Keep an eye", "Keep both eyes"));
    window.wait_for("page", "Keep both eyes");
    write_file(own / "lesson.toml", "version = ");
    window.wait_for("tooltip", "lesson.toml");
    EXPECT_THAT(window.text_of("page"), HasSubstr("Keep both eyes"));
    EXPECT_TRUE(course::is_trusted(course_state().progress(), own));
}

}  // namespace
}  // namespace tutor::window_driver
