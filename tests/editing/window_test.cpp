// The editor in the whole interface. Only the tests of EditorWithNvcc run nvcc.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "compiler/compiler.h"
#include "disk_storage/disk_storage.h"
#include "gui/sample_bench.h"
#include "local_engine/executor.h"
#include "window_driver/direct_driver.h"

namespace tutor::gui {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// Compiles nothing: each line that holds "cuda" is a call.
Trace run_by_reading(const engine::Job& job) {
    Trace trace;
    trace.ending.kind = Ending::Kind::exited;
    trace.program.sources = job.build.sources;
    for (int file = 0; file < std::ssize(trace.program.sources); ++file) {
        std::istringstream lines(trace.program.sources[file].text);
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number) {
            if (line.find("cuda") == std::string::npos) continue;
            Step& step = trace.steps.emplace_back();
            step.call = line;
            step.result = "cudaSuccess";
            step.where = {file, number};
        }
    }
    return trace;
}

class EditorWindow : public testing::Test {
protected:
    explicit EditorWindow(std::unique_ptr<engine::Engine> engine = std::make_unique<engine::JobQueue>(
                              samples::backend_of(run_by_reading), nullptr))
        : bench(course::load_course(), std::move(engine), std::make_unique<storage::DiskStorage>()) {}
    ~EditorWindow() override { unsetenv("CUDA_TUTOR_NVCC"); }

    void drop(const fs::path& file, const std::string& text) {
        write_file(file, text);
        window.send(Dropped{file});
        window.wait_for_result();
    }
    void press(Key key, bool ctrl, bool shift) {
        window.send(KeyEvent{key, true, ctrl, shift});
        window.send(KeyEvent{key, false});
    }
    void type_at_top(std::string_view text) {
        window.click("editor", "Edit");
        window.press(Key::home, true);
        window.type(text);
    }
    void run_edit() {
        window.press(Key::enter, true);
        window.wait_for_result();
    }
    void choose(const fs::path& file) {
        window.type(file.string());
        window.press(Key::enter);
    }
    const std::string& text() { return bench.own_code().document()->text(); }
    const Trace& trace() { return *bench.result()->trace; }

    TemporaryFolder folder;
    samples::OwnStateFolder state;
    fs::path main_file = folder.path() / "main.cu";
    workbench::Workbench bench;
    window_driver::DirectDriver window{bench};
};

class EditorWithNvcc : public EditorWindow {
protected:
    EditorWithNvcc() : EditorWindow(engine::make_local_engine()) {
        bench.set_where(engine::Where::simulator);
        bench.open_lesson(*course::find_lesson(bench.course(), "wrong-way"), {{"n", 3}});
        window.wait_for_result();
    }

    void type_after(std::string_view old, std::string_view typed) {
        window.click("editor", "Edit");
        const std::size_t at = text().find(old) + old.size();
        bench.own_code().document()->edit([&](workbench::TextBuffer& buffer) { buffer.select({at, at}); });
        window.type(typed);
    }
};

TEST_F(EditorWithNvcc, AnEditRunsWithTheLessonsParametersAndCanBeResetAndBroughtBack) {
    const std::string shipped = text();
    type_after("printf(\"h_array:\");", " printf(\"mine %d\", n);");
    EXPECT_THAT(window.text_of("caveat"), HasSubstr("describes the original program"));
    run_edit();
    EXPECT_THAT(trace().output, HasSubstr("mine 3"));
    EXPECT_EQ(read_file(bench.own_code().document()->file()), shipped);
    bench.navigation().select_finding(0);
    window.press(Key::escape);
    EXPECT_THAT(window.text_of("source"), HasSubstr(": cause"));

    window.click("editor", "Reset");
    window.wait_for_result();
    EXPECT_THAT(trace().output, Not(HasSubstr("mine")));
    EXPECT_EQ(window.text_of("caveat"), "");
    window.press(Key::z, true);
    EXPECT_THAT(text(), HasSubstr("mine"));
}

TEST_F(EditorWithNvcc, AFindingsEditIsAppliedAndRunAndCanBeUndone) {
    const std::string program =
        "#include <cstdio>\n__global__ void greet() { printf(\"hello\\n\"); }\n"
        "int main() {\n  greet<<<1, 1>>>();\n}\n";
    drop(main_file, program);
    EXPECT_EQ(trace().output, "");
    bench.navigation().select_finding(0);
    EXPECT_THAT(window.text_of("findings"), HasSubstr("cudaDeviceSynchronize();"));
    window.click("findings", "Apply and run again");
    window.wait_for_result();
    EXPECT_EQ(trace().output, "hello\n");
    EXPECT_THAT(trace().findings, testing::IsEmpty());
    EXPECT_EQ(read_file(main_file), program);
    window.press(Key::z, true);
    EXPECT_EQ(text(), program);
}

TEST_F(EditorWithNvcc, ACompileErrorStandsAtItsLineWithItsExplanation) {
    type_after("free(h_array);", " add_one();");
    window.press(Key::home, true);
    run_edit();
    EXPECT_THAT(window.text_of("messages"), HasSubstr("must be configured A kernel is launched, not called"));
    const float gap =
        window.locate("messages", "must be configured").y - window.locate("source", "add_one();").bottom();
    EXPECT_TRUE(gap >= 0 && gap < code_row_height) << gap;
}

TEST_F(EditorWithNvcc, WithoutNvccAnEditSaysWhatToInstallAndTheLessonStillRuns) {
    setenv("CUDA_TUTOR_NVCC", "/nonexistent", 1);
    type_at_top("// mine");
    run_edit();
    EXPECT_THAT(window.text_of("notices"), HasSubstr("Install the CUDA toolkit"));
    EXPECT_THAT(window.text_of("source"), HasSubstr("// mine"));
    window.click("editor", "Reset");
    window.wait_for_result();
    EXPECT_THAT(trace().output, HasSubstr("h_array:"));
}

TEST_F(EditorWindow, TheChooserOutlastsAWindowTooNarrowForItsField) {
    window.press(Key::o, true);
    window.type("name");
    window.interface().resize(64, 64);
    window.screen();
    window.interface().resize(1280, 720);
    EXPECT_TRUE(window.shows("chooser", "name"));
}

TEST_F(EditorWindow, ATraceOpensWhateverTheCaseOfItsExtension) {
    const TemporaryFolder other;
    write_file(other.path() / "RUN.JSON", R"({"version": 1})");
    window.send(Dropped{other.path() / "RUN.JSON"});
    EXPECT_TRUE(bench.runs().is_recording());
}

TEST_F(EditorWindow, SaveAsAsksBeforeItOverwritesAndWritesAFileThatBuildsAlone) {
    write_file(folder.path() / "twice.h", "#pragma once\n__global__ void k() {}\n");
    drop(main_file, "#include \"twice.h\"\n#include \"twice.h\"\nint main() { k<<<1, 1>>>(); }\n");
    const fs::path copy = folder.path() / "elsewhere/copy.cu";
    write_file(copy, "precious");
    press(Key::s, true, true);
    choose("elsewhere/copy");
    window.press(Key::enter);
    EXPECT_THAT(window.text_of("chooser"), HasSubstr("copy.cu exists. Replace it?"));
    EXPECT_EQ(read_file(copy), "precious");
    window.click("chooser", "Replace");
    EXPECT_EQ(bench.file().filename(), "copy.cu");
    EXPECT_NE(compiler::compile(compiler::read_build({copy})).library, "");
}

TEST_F(EditorWindow, ArrowsAndLettersEditUntilEscapeGivesThemBack) {
    drop(main_file, "cudaA\ncudaB\n");
    type_at_top("t");
    window.press(Key::right);
    window.press(Key::down);
    window.type("?");
    EXPECT_EQ(text(), "tcudaA\ncu?daB\n");
    EXPECT_EQ(bench.position(), 0);
    window.press(Key::escape);
    window.press(Key::right);
    EXPECT_EQ(bench.position(), 1);
}

TEST_F(EditorWindow, NoKeyEditsATextThatIsBehindAMenu) {
    drop(main_file, "cudaA\n");
    window.type("?ex");
    EXPECT_EQ(text(), "cudaA\n");
}

TEST_F(EditorWindow, ADragSelectsAndTheClipboardMovesText) {
    const float column = gui::code_text * 0.6F;
    drop(main_file, "\tone é\ntwo\nthree\n");
    const Rect first = window.locate("source", "one");
    window.move_pointer({first.x + 8 * column, first.centre().y});
    window.set_button(true);
    window.move_pointer({first.x + 2 * column, first.centre().y + code_row_height});
    window.set_button(false);
    window.press(Key::x, true);
    window.press(Key::end, true);
    window.press(Key::v, true);
    EXPECT_EQ(text(), "\tone o\nthree\né\ntw");
    window.click({first.x + 5, first.centre().y + code_row_height});
    window.click({first.x + 5, first.centre().y + code_row_height});
    EXPECT_EQ(bench.own_code().document()->buffer().selected(), "three");
}

TEST_F(EditorWindow, TheCurrentLineFollowsAnEditThatHasNotRunAndTheDiffShowsWhatWent) {
    drop(main_file, "gone\ncudaA\n");
    type_at_top("");
    press(Key::end, false, true);
    window.type("a");
    window.press(Key::enter);
    EXPECT_THAT(window.text_of("source"), HasSubstr("current line 3"));
    EXPECT_THAT(window.text_of("editor"), HasSubstr("before this edit"));
    window.click("editor", "Diff");
    EXPECT_EQ(window.text_of("removed"), "gone");
}

TEST_F(EditorWindow, TheViewFollowsTheCaretAndTheStepIntoAnIncludedFile) {
    write_file(folder.path() / "lib.h", "cudaInHeader\n");
    drop(main_file, "#include \"lib.h\"\ncudaA\n" + std::string(200, '\n') + "bottom");
    window.press(Key::right);
    EXPECT_THAT(window.text_of("source"), HasSubstr("current line 1 cudaInHeader"));
    window.press(Key::left);
    window.type("e");
    window.press(Key::end, true);
    EXPECT_THAT(window.text_of("source"), HasSubstr("bottom"));
}

TEST_F(EditorWindow, AnIncludedFileIsEditedAndSaved) {
    write_file(folder.path() / "lib.h", "cudaInHeader\n");
    drop(main_file, "#include \"lib.h\"\ncudaA\n");
    window.press(Key::right);
    type_at_top("mine ");
    window.press(Key::s, true);
    EXPECT_EQ(read_file(folder.path() / "lib.h"), "mine cudaInHeader\n");
    EXPECT_EQ(read_file(main_file), "#include \"lib.h\"\ncudaA\n");
}

TEST_F(EditorWindow, OptionsAddAFileAndAreRememberedForThatProgram) {
    write_file(folder.path() / "more.cu", "cudaInMore\n");
    drop(main_file, "cudaA\n");
    window.click("editor", "Options");
    window.type("more.cu -DN=3");
    window.press(Key::enter);
    window.wait_for("timeline", "cudaInMore");
    drop(folder.path() / "other.cu", "cudaOther\n");
    EXPECT_EQ(trace().steps.size(), 1);
    drop(main_file, "cudaA\n");
    EXPECT_EQ(trace().steps.size(), 2);
}

TEST_F(EditorWindow, AnotherEditorsSaveRunsUnlessItWouldCostAnEdit) {
    drop(main_file, "cudaA\n");
    std::ofstream(main_file) << "cudaInPlace\n";
    window.wait_for("call", "cudaInPlace");
    write_file(main_file, "cudaByRename\n");
    window.wait_for("call", "cudaByRename");
    type_at_top("mine ");
    write_file(main_file, "cudaTheirs\n");
    window.wait_for("editor", "changed on disk");
    EXPECT_EQ(text(), "mine cudaByRename\n");
    window.click("editor", "Load the file");
    window.wait_for("call", "cudaTheirs");
    window.press(Key::z, true);
    window.press(Key::s, true);
    EXPECT_EQ(read_file(main_file), "mine cudaByRename\n");
}

TEST_F(EditorWindow, TheChooserOpensAFileAndWhatCannotBeOpenedCostsNothing) {
    write_file(folder.path() / "more/other é.cu", "cudaOther\n");
    drop(main_file, "cudaA\n");
    drop(folder.path() / "binary.cu", std::string("\0\1", 2));
    EXPECT_THAT(window.text_of("editor"), HasSubstr("is not a text file"));
    window.press(Key::o, true);
    choose("absent.cu");
    EXPECT_THAT(window.text_of("chooser"), HasSubstr("Not opened"));
    EXPECT_EQ(text(), "cudaA\n");
    window.click("chooser", "more/");
    window.click("chooser", "other é.cu");
    window.wait_for("call", "cudaOther");
    EXPECT_EQ(window.text_of("chooser"), "");
}

TEST_F(EditorWindow, WhatIsTypedAfterCtrlFIsLookedForAndNotWritten) {
    drop(folder.path() / "a.cu", "int n;\nint N = n;\ncudaA\n");
    window.press(Key::f, true);
    window.type("n");
    EXPECT_THAT(window.text_of("find"), HasSubstr("1 of 5"));
    window.click("find", "Word");
    window.click("find", "Aa");
    window.click("find", "next match");
    EXPECT_THAT(window.text_of("find"), HasSubstr("1 of 2"));
    EXPECT_EQ(text(), "int n;\nint N = n;\ncudaA\n");

    window.press(Key::h, true);
    window.press(Key::tab);
    window.type("count");
    window.click("find", "Replace all");
    EXPECT_EQ(text(), "int count;\nint N = count;\ncudaA\n");
    window.press(Key::z, true);
    EXPECT_EQ(text(), "int n;\nint N = n;\ncudaA\n");
    window.press(Key::escape);
    EXPECT_EQ(window.text_of("find"), "");
}

TEST_F(EditorWindow, GoToLineScrollsThereAndTheContextMenuCommentsItOut) {
    drop(folder.path() / "a.cu", "cudaA\n" + std::string(200, '\n') + "  far();\n");
    window.press(Key::g, true);
    window.type("202");
    window.press(Key::enter);
    window.move_pointer(window.locate("source", "far();").centre());
    window.send(ContextClick{});
    window.click("context menu", "Toggle comment");
    EXPECT_THAT(text(), testing::EndsWith("  // far();\n"));
    EXPECT_EQ(window.text_of("context menu"), "");
    window.press(Key::slash, true);
    EXPECT_THAT(text(), testing::EndsWith("\n  far();\n"));
}

}  // namespace
}  // namespace tutor::gui
