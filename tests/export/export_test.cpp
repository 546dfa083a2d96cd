#include <gmock/gmock.h>

#include <random>

#include "base/files.h"
#include "base/text.h"
#include "compiler/tool.h"
#include "export/html.h"
#include "export/recording.h"
#include "export/svg.h"
#include "export/text_html.h"
#include "picture/trace_builder.h"
#include "support/test_data.h"
#include "trace/json.h"
#include "views/picture/layout.h"

namespace tutor::exporting {
namespace {

using namespace testing;

std::string html_of(const Trace& trace) {
    const Recording recording = record_run(trace);
    return html_document({&recording, 1});
}

/// Every call changes a buffer and prints, and the one in the middle fails.
Trace long_run(int calls) {
    samples::TraceBuilder run;
    const RegionId block = run.add("d", Space::allocation, samples::float_type, 16);
    for (int number = 0; number < calls; ++number) {
        run.trace.output += std::string(999, 'x') + "\n";
        run.call(fmt::format("call{}", number), number == calls / 2 ? 700 : 0).output_end =
            run.trace.output.size();
        run.write(block, std::vector<float>(16, static_cast<float>(number)));
    }
    return run.trace;
}

TEST(Markup, TextIsEscapedAndMarkupIsNot) {
    EXPECT_EQ(markup("<p>{}{}{} {}</p>", "<&\"{}", Markup{"<br>"}, 3, 1.26F).code,
              "<p>&lt;&amp;&quot;{}<br>3 1.3</p>");
    EXPECT_EQ(escaped("é😀\t\r\n"), "é😀\t\n");
    EXPECT_EQ(escaped("\xED\xA0\x80|\xC0\xBC|\x1B"), "\uFFFD\uFFFD\uFFFD|\uFFFD\uFFFD|\uFFFD");
    EXPECT_EQ(shortened("aé", 2), "a…");
}

TEST(Markup, AnyBytesBecomeUtf8WithNoTags) {
    std::mt19937 random(5);  // NOLINT(cert-msc51-cpp)
    for (int round = 0; round < 500; ++round) {
        std::string bytes(random() % 24, ' ');
        for (char& byte : bytes) byte = static_cast<char>(random());
        const std::string code = "a" + escaped(bytes);
        EXPECT_EQ(code.find_first_of("<>\""), std::string::npos);
        EXPECT_EQ(normalize_text(code), code);
    }
}

TEST(Prose, ListsNest) {
    EXPECT_EQ(
        prose_html(course::parse_markdown("- a\n  1. **b**\n- `c`\n\nd")).code,
        R"(<ul><li>a<ol start="1"><li><strong>b</strong></li></ol></li><li><code>c</code></li></ul><p>d</p>)");
}

TEST(Svg, HoldsEveryLabelOfThePictureInTheThemesColours) {
    const Trace trace = samples::stand_in_mistake();
    const picture::Picture picture = lay_out(trace, picture::plan_for(trace, {}), 1);
    ASSERT_EQ(picture.boxes.size(), 4);
    for (const picture::Theme& theme : {picture::light_theme(), picture::dark_theme()}) {
        const std::string svg = step_svg(trace, 1, picture, theme);
        for (const picture::Box& box : picture.boxes) {
            for (const picture::Label& label : box.labels)
                EXPECT_THAT(svg, HasSubstr(">" + escaped(label.text) + "<"));
        }
        EXPECT_THAT(svg, AllOf(HasSubstr(fmt::format("#{:06x}", theme.device.wash.rgb)), HasSubstr(">1.5<"),
                               HasSubstr("Recorded on the simulator"), Not(HasSubstr("class="))));
    }
}

TEST(Presets, ThePagesSettingsComeFirstThenOneChangeAtATimeAndThenTwo) {
    const course::Lesson lesson = course::load_lesson(test::tests_folder() / "course/version-1");
    const Recording recording = record_lesson(lesson, {}, [](const course::Values&) { return Trace(); });
    std::vector<std::string> labels(recording.presets.size());
    std::ranges::transform(recording.presets, labels.begin(), &Preset::label);
    EXPECT_THAT(labels,
                ElementsAre("Defaults", "Count: 2", "fixed: on", "type: float", "type: char", "Count: 64",
                            "Count: 2; fixed: on", "Count: 2; type: float", "Count: 2; type: char"));
    EXPECT_THAT(recording.page_presets, ElementsAre(0, 1));
}

TEST(Privacy, FoldersGoAndEachStepKeepsItsOutput) {
    Trace trace = samples::stand_in_mistake();
    trace.program.sources[0].debug_path = "/home/ann/my work/sample.cu";
    trace.program.library = "/home/ann/.cache/1f/program.so";
    trace.output = "/home/ann/my work/sample.cu:3\n/home/ann/.cache/1f/program.so 1/2 /a/b\n";
    trace.steps[1].output_end = trace.output.find('\n') + 1;
    trace.program.messages = {{.text = "declared at line 3 of /opt/cuda/include/api.h, in a /b // c"}};
    const Trace clean = without_local_paths(trace);
    EXPECT_EQ(clean.output, "sample.cu:3\nprogram.so 1/2 /a/b\n");
    EXPECT_EQ(clean.output.substr(0, clean.steps[1].output_end), "sample.cu:3\n");
    EXPECT_EQ(clean.program.messages[0].text, "declared at line 3 of api.h, in a /b // c");
    EXPECT_THAT(html_of(trace), Not(HasSubstr("/home/ann")));
}

TEST(Size, ALongRunKeepsItsEndsAndItsFailureAndSaysWhatIsMissing) {
    Trace trace = long_run(1500);
    trace.program.sources[0].text = std::string(1'000'000, 'y') + std::string(100'000, '\n');
    const std::string html = html_of(trace);
    EXPECT_LT(html.size(), 2'500'000);
    for (const char* part : {"call0(", "call750(", "call1499(", "of the 1500 recorded calls",
                             "bytes are left out", "Lines are left out"})
        EXPECT_TRUE(contains(html, part)) << part;
    EXPECT_FALSE(contains(html, "call900("));
}

TEST(Size, ABoxThatStaysTheSameIsWrittenOnce) {
    samples::TraceBuilder run;
    run.write<float>(run.add("d", Space::allocation, samples::float_type), {42.5F});
    for (int call = 0; call < 30; ++call) run.call("cudaDeviceSynchronize");
    const std::string html = html_of(run.trace);
    const std::string value = ">42.5</text>";
    EXPECT_EQ(html.size() - replace_all(html, value, "").size(), value.size());
}

class ExportCommand : public Test {
protected:
    compiler::ToolResult run(std::vector<std::string> words) const {
        words.insert(words.begin(), {TUTOR_EXECUTABLE, "export", "--on", "simulator"});
        return compiler::run_tool(words, folder_.path());
    }

    std::filesystem::path at(const std::string& name) const { return folder_.path() / name; }

private:
    TemporaryFolder folder_;
};

TEST_F(ExportCommand, AProgramIsRunWithItsArgumentsAndItsFolderIsNotNamed) {
    write_file(at("my résumé/a.cu"), R"(#include <cstdio>
int main(int, char** argv) { int* d; cudaMalloc(&d, 8); printf("%s <%s> %s\n", __FILE__, argv[1], argv[0]); })");
    const auto result = run({at("my résumé/a.cu"), "-o", "out/a.html", "--", "word"});
    ASSERT_TRUE(result.succeeded) << result.output;
    const std::string html = read_file(at("out/a.html"));
    EXPECT_TRUE(contains(html, "a.cu &lt;word&gt;"));
    EXPECT_TRUE(contains(html, "cudaMalloc(&amp;d, 8)"));
    EXPECT_FALSE(contains(html, at("").string()));
}

TEST_F(ExportCommand, AStepIsChosenByNumberOrByName) {
    write_file(at("run.json"), trace_to_json(samples::stand_in_mistake()));
    ASSERT_TRUE(run({"run.json", "-o", "number.svg", "--step", "4"}).succeeded);
    ASSERT_TRUE(run({"run.json", "-o", "name.svg", "--step", "cudaMemcpy#2"}).succeeded);
    EXPECT_EQ(read_file(at("number.svg")), read_file(at("name.svg")));
    EXPECT_THAT(read_file(at("name.svg")), HasSubstr("cudaErrorIllegalAddress (700)"));
}

TEST_F(ExportCommand, AnImageLargerThanATraceHoldsIsDrawnWholeUnlessTheTraceWasSaved) {
    const std::string program = test::tests_folder() / "matrices/programs.cu";
    for (const char* file : {"blur.html", "blur.svg"}) {
        std::vector<std::string> words = {program, "-o", file, "--", "blur", "120", "90", "1"};
        if (file == std::string_view("blur.svg")) words.insert(words.begin(), {"--step", "blur"});
        ASSERT_TRUE(run(words).succeeded);
    }
    EXPECT_THAT(read_file(at("blur.html")), HasSubstr("crispEdges"));
    EXPECT_THAT(read_file(at("blur.svg")),
                AllOf(HasSubstr("crispEdges"), Not(HasSubstr("only its start was recorded"))));
    write_file(at("run.json"), compiler::run_tool({TUTOR_EXECUTABLE, "run", program, "--json", "--on",
                                                   "simulator", "--", "blur", "120", "90", "1"},
                                                  at(""))
                                   .output);
    ASSERT_TRUE(run({"run.json", "--step", "blur", "-o", "saved.svg"}).succeeded);
    EXPECT_THAT(read_file(at("saved.svg")), HasSubstr("only its start was recorded"));
}

TEST_F(ExportCommand, AFailedExportSaysWhyAndLeavesTheFileAsItWas) {
    write_file(at("run.json"), trace_to_json(samples::stand_in_mistake()));
    write_file(at("cut.json"), "{\"version\": 1,");
    write_file(at("broken/lesson.toml"), "version = ");
    const std::vector<std::pair<std::vector<std::string>, std::string>> failures = {
        {{"cut.json", "-o", "old.html"}, "cut.json"},
        {{"absent.cu", "-o", "old.html"}, "absent.cu"},
        {{"broken", "-o", "old.html"}, "lesson.toml"},
        {{"wrong-way", "--set", "n=-1", "-o", "old.html"}, "whole number"},
        {{"run.json", "--step", "5", "-o", "old.svg"}, "It made 4 calls"},
        {{"run.json", "-o", "old.cu"}, "ends in .html"},
    };
    for (const auto& [words, reason] : failures) {
        write_file(at(words.back()), "old");
        const auto result = run(words);
        EXPECT_FALSE(result.succeeded) << reason;
        EXPECT_THAT(result.output, HasSubstr(reason));
        EXPECT_EQ(read_file(at(words.back())), "old");
    }
}

TEST_F(ExportCommand, TheWholeCourseIsOneFileOfBoundedSize) {
    const auto result = run({"-o", "course.html"});
    ASSERT_TRUE(result.succeeded) << result.output;
    const std::string html = read_file(at("course.html"));
    EXPECT_LT(html.size(), 12'000'000);
    for (const course::Lesson& lesson : course::load_course().lessons)
        EXPECT_TRUE(contains(html, "<h2>" + escaped(lesson.title) + "</h2>")) << lesson.id;
    EXPECT_FALSE(contains(html, course::shipped_lessons_folder().parent_path().string()));
}

}  // namespace
}  // namespace tutor::exporting
