// Exports as a reader meets them. Each test starts a browser, so each covers a whole visit.
#include "export/browser.h"
#include "base/text.h"
#include "local_engine/executor.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "export/html.h"
#include "export/svg.h"
#include "local_engine/jobs.h"
#include "local_engine/replayer.h"
#include "picture/trace_builder.h"
#include "support/test_data.h"
#include "system/sandbox.h"

namespace tutor::exporting {
namespace {

using namespace testing;

constexpr Viewport phone{.width = 360, .height = 740};

class InChromium : public Test {
protected:
    void SetUp() override {
        const auto chromium = find_on_path("chromium");
        if (chromium.empty()) GTEST_SKIP() << "There is no chromium on PATH.";
        browser = std::make_unique<Browser>(chromium);
    }

    void TearDown() override {
        if (browser) {
            EXPECT_THAT(browser->complaints(), IsEmpty());
        }
    }

    std::filesystem::path saved(const std::string& name, const std::string& text) const {
        write_file(folder.path() / name, text);
        return folder.path() / name;
    }

    std::filesystem::path exported(const std::vector<std::string>& lessons) const {
        engine::Executor executor;
        engine::Replayer replayer;
        std::vector<Recording> recordings;
        for (const std::string& id : lessons) {
            const course::Lesson lesson = course::load_lesson(course::shipped_lessons_folder() / id);
            const auto job = [&](const course::Values& values) {
                return engine::lesson_job(lesson, values, engine::Where::simulator);
            };
            recordings.push_back(record_lesson(
                lesson, {}, [&](const course::Values& values) { return executor.run(job(values)); },
                [&](const course::Values& values, const auto& trace, const ReplayQuestion& question) {
                    return replayer.ask(job(values), trace, question);
                }));
        }
        return saved("lessons.html", html_document(recordings));
    }

    /// In the list that the selector names.
    void choose(const std::string& select, const std::string& option) const {
        browser->evaluate(
            fmt::format("((select) => (select.value = [...select.options].find((each) => "
                        "each.text.includes('{}')).value, "
                        "select.dispatchEvent(new Event('change'))))(document.querySelector('{}'))",
                        option, select));
    }

    void slide_to_end(int parameter) const {
        browser->evaluate(
            fmt::format("((slider) => (slider.value = slider.max, slider.dispatchEvent(new "
                        "Event('input'))))(document.querySelectorAll('[type=range]')[{}])",
                        parameter));
    }

    bool is_in_view(const std::string& selector) const {
        return browser->evaluate(fmt::format(
                   "[...document.querySelectorAll('{}')].filter((each) => each.checkVisibility()).slice(0, 1)"
                   ".map((each) => each.getBoundingClientRect()).every((box) => box.top >= 0 && box.bottom "
                   "<= "
                   "document.querySelector('.stepper').getBoundingClientRect().top + 1)",
                   selector)) == "true";
    }

    std::string shown(const std::string& selector) const { return browser->shown(selector); }

    TemporaryFolder folder;
    std::unique_ptr<Browser> browser;
};

TEST_F(InChromium, APageInsideAKernelWalksItsThreadLineByLineAndNoOtherPageHasThoseStops) {
    browser->open(exported({"threads-and-elements"}));
    browser->evaluate(
        "location.hash = [...document.querySelectorAll('.page')].find((page) => "
        "page.textContent.startsWith('The rule')).id");
    EXPECT_THAT(shown(".step header"), AllOf(HasSubstr("block 0, thread 1"),
                                             HasSubstr("about to run line 20"), HasSubstr("simulated")));
    EXPECT_THAT(shown(".listing [aria-current]"), HasSubstr("array[i] += 1;"));
    EXPECT_THAT(shown(".timeline [aria-current=step]"), HasSubstr("loop<<<>>>"));
    EXPECT_THAT(shown(".kernel .changes"), HasSubstr("array[i] → array[1]"));
    browser->press("PageDown", 2);
    EXPECT_THAT(shown(".kernel .changes"), HasSubstr("array[i] → array[5]"));
    browser->press("PageUp", 3);
    EXPECT_THAT(shown(".page h3"), Not(HasSubstr("The rule")));
    browser->press("Home");
    for (int presses = 0; presses < 8; ++presses, browser->press("ArrowRight"))
        EXPECT_EQ(shown(".kernel"), "");
}

TEST_F(InChromium, TheAddressAndTheTitleNameTheViewAndBackGoesToThePageBefore) {
    const std::filesystem::path file = exported({"symbol-fix", "wrong-way"});
    browser->open(file);
    choose("#lesson", "The wrong way");
    browser->evaluate("document.getElementById('lesson').focus()");
    browser->press("PageDown", 4);
    EXPECT_THAT(shown(".page h3"), HasSubstr("What nvcc says"));
    EXPECT_EQ(browser->evaluate("document.title"), "What nvcc says · The wrong way · CUDA Tutor");
    browser->evaluate("new Promise((done) => (addEventListener('hashchange', done), history.back()))");
    EXPECT_THAT(shown(".page h3"), HasSubstr("Will it work?"));

    browser->evaluate("document.activeElement.blur()");
    browser->press("PageDown", 2);
    choose("#parameters select", "on");
    browser->press("End");
    const std::string view = shown(".page h3, .step header, .step .changes");
    const std::string address = browser->evaluate("location.hash");
    const std::filesystem::path copy = saved("copy.html", read_file(file));
    browser->open(copy, {}, address);
    EXPECT_EQ(shown(".page h3, .step header, .step .changes"), view);
    EXPECT_EQ(browser->evaluate("document.querySelector('#parameters select').value"), "on");
}

TEST_F(InChromium, SettingsCombineOrItSaysThatTheyCannot) {
    browser->open(exported({"wrong-way"}));
    choose("#parameters select", "on");
    slide_to_end(0);
    EXPECT_EQ(browser->evaluate("document.querySelector('#parameters select').value"), "on");
    EXPECT_EQ(browser->evaluate("document.querySelector('#parameters output').value"), "512");
    EXPECT_EQ(browser->evaluate("mismatch.textContent"), "");
    slide_to_end(1);
    EXPECT_THAT(shown("#mismatch"), HasSubstr("not recorded together, so Elements is now 8"));
}

TEST_F(InChromium, AQuestionAndWhatACallChangedAreInViewOnAPhoneAndOnASmallLaptop) {
    const std::filesystem::path file = exported({"wrong-way", "constant-memory"});
    for (const Viewport& viewport : {phone, Viewport{1366, 657}}) {
        browser->open(saved(fmt::format("{}.html", viewport.width), read_file(file)), viewport);
        int tables = 0;
        for (int press = 0; press < 40; ++press, browser->press("PageDown")) {
            SCOPED_TRACE(fmt::format("{}: {}", viewport.width, shown(".page h3")));
            EXPECT_TRUE(is_in_view(".question:not(.answered)"));
            if (viewport.width == phone.width) continue;
            tables += shown(".account table").empty() ? 0 : 1;
            EXPECT_TRUE(is_in_view(".account:has(table)"));
        }
        EXPECT_TRUE(viewport.width == phone.width || tables > 3);
    }
}

TEST_F(InChromium, APageThatNamesASliderHasItAndSaysWhichOfItsValuesAreRecorded) {
    browser->open(exported({"grid-stride"}));
    for (int press = 0; press < 40 && shown(".recorded").empty(); ++press) browser->press("PageDown");
    EXPECT_THAT(shown(".recorded"), ContainsRegex("This recording has .* only at [0-9]+ or [0-9]+"));
    EXPECT_THAT(shown("#parameters"), HasSubstr(std::string(trim(split_lines(shown(".recorded em")).at(0)))));
}

TEST_F(InChromium, ThePlaceAndTheAnswersAreThereAtTheNextVisit) {
    const std::filesystem::path file = exported({"wrong-way"});
    browser->open(file);
    browser->press("b");
    const std::string picked = shown(".picked summary");
    EXPECT_NE(picked, "");
    browser->press("PageDown", 3);
    const std::string page = shown(".page h3");
    browser->open(saved("elsewhere.html", "<p>Another page</p>"));
    browser->open(file);
    EXPECT_EQ(shown(".page h3"), page);
    browser->press("PageUp", 10);
    EXPECT_THAT(shown(".answered"), Not(IsEmpty()));
    EXPECT_THAT(browser->evaluate("document.querySelector('.picked summary').textContent"), picked);
}

TEST_F(InChromium, AFindingStaysWhenItsLinkIsFollowed) {
    browser->open(exported({"wrong-way"}));
    browser->press("PageDown", 3);
    browser->press("End");
    const std::string finding = shown(".findings");
    ASSERT_NE(finding, "");
    browser->click(".findings a");
    EXPECT_EQ(shown(".findings"), finding);
}

TEST_F(InChromium, QOpensTheStreamsAndTheyStayOpen) {
    const engine::Job job =
        engine::file_job({test::tests_folder() / "streams/pipeline.cu"}, {}, engine::Where::simulator);
    browser->open(saved("run.html", html_document(std::array{record_run(engine::Executor().run(job))})));
    EXPECT_EQ(shown(".streams[open]"), "");
    browser->press("q");
    browser->press("End");
    EXPECT_THAT(shown(".streams[open] li"), HasSubstr("Nothing was pending when the program ended."));
}

TEST_F(InChromium, ALessonHidesItsResultUntilTheGuessAndThenStepsBothWays) {
    browser->open(exported({"wrong-way"}));
    EXPECT_EQ(shown("#origin"), "Recorded on the simulator");
    browser->press("ArrowRight");
    browser->press("End");
    EXPECT_EQ(shown(".step h4"), "Before the first CUDA call");
    EXPECT_THAT(browser->accessible_text(), AllOf(HasSubstr("Which call"), Not(HasSubstr("IllegalAddress"))));

    browser->click(".choice.wrong summary");
    EXPECT_THAT(shown(".choice.picked"), AllOf(HasSubstr("No."), HasSubstr("cudaSuccess")));
    EXPECT_THAT(shown(".choice.right"), AllOf(HasSubstr("The copy back"), HasSubstr("Right.")));
    EXPECT_THAT(shown(".step header"), HasSubstr("cudaErrorIllegalAddress (700)"));
    EXPECT_THAT(shown(".timeline [aria-current=step]"), HasSubstr("cudaErrorIllegalAddress"));
    EXPECT_THAT(shown(".listing [aria-current]"), HasSubstr("cudaMemcpy(h_array"));
    EXPECT_EQ(shown(".findings"), "");
    browser->click("#next");
    browser->press("3");
    EXPECT_THAT(shown(".choice.picked"), AllOf(HasSubstr("bad pointer"), HasSubstr("Right.")));

    browser->press("PageDown");
    EXPECT_THAT(shown(".messages li"), HasSubstr("g_array"));
    browser->press("PageDown", 2);
    EXPECT_THAT(shown(".listing [aria-current]"), HasSubstr("cudaMalloc("));
    EXPECT_THAT(shown(".run"), Not(HasSubstr("IllegalAddress")));
    browser->click(".in-words summary");
    EXPECT_THAT(browser->accessible_text(),
                AllOf(HasSubstr("g_array (the host's stand-in) points to float[8]"),
                      HasSubstr("Device: g_array (float*, __device__): null.")));
    browser->click("#later");
    EXPECT_THAT(shown("[role=status]"), HasSubstr("cudaMemcpy("));
    browser->press("ArrowLeft");
    EXPECT_THAT(shown(".step h4"), StartsWith("cudaMalloc("));

    browser->press("End");
    browser->click(".findings a");
    EXPECT_THAT(shown(".step h4"), StartsWith("cudaMalloc("));
    choose("#parameters select", "on");
    EXPECT_THAT(shown(".telling"), HasSubstr("d_array"));
    EXPECT_THAT(shown(".listing ins"), HasSubstr("cudaMemcpyToSymbol(g_array"));
    EXPECT_THAT(shown(".output"), AllOf(HasSubstr("set N"), Not(HasSubstr("h_array"))));
    browser->press("End");
    EXPECT_THAT(shown(".output"), HasSubstr("1 2 3 4 5 6 7 8"));
    EXPECT_THAT(shown(".findings"), Not(HasSubstr("error")));
}

TEST_F(InChromium, OneKeyCarriesACourseWhichFitsAPhoneAndReadsWithoutAScript) {
    const std::filesystem::path file = exported({"wrong-way", "symbol-fix"});
    const std::string overflows =
        "document.documentElement.scrollWidth > document.documentElement.clientWidth";
    browser->open(file, phone);
    std::set<std::string> pages;
    for (int press = 0; press < 80 && !shown("#next[aria-disabled=false]").empty(); ++press) {
        browser->press("PageDown");
        pages.insert(
            browser->evaluate("document.querySelector('.lesson:not([hidden]) .page:not([hidden])').id"));
        ASSERT_EQ(browser->evaluate(overflows), "false") << shown(".page h3");
    }
    EXPECT_EQ(std::to_string(pages.size()), browser->evaluate("document.querySelectorAll('.page').length"));
    const std::string last_page = shown(".page h3");
    browser->open(file, {.dark = true}, browser->evaluate("location.hash"));
    EXPECT_EQ(shown(".page h3"), last_page);

    const std::string host_colour = "getComputedStyle(document.querySelector('.parts rect')).fill";
    const auto css = [](picture::Colour colour) {
        return fmt::format("rgb({}, {}, {})", colour.rgb >> 16, colour.rgb >> 8 & 0xFF, colour.rgb & 0xFF);
    };
    EXPECT_EQ(browser->evaluate(host_colour), css(picture::dark_theme().host.wash));
    browser->click("#theme");
    EXPECT_EQ(browser->evaluate(host_colour), css(picture::light_theme().host.wash));

    browser->open(file, {.width = phone.width, .scripts = false});
    EXPECT_EQ(shown("button"), "");
    EXPECT_EQ(browser->evaluate(overflows), "false");
    EXPECT_THAT(shown(".still"), HasSubstr("cudaErrorIllegalAddress (700)"));
    EXPECT_THAT(shown(".steps"), HasSubstr("What the call changed"));
    EXPECT_EQ(shown(".choice p"), "");
    browser->click(".choice.right summary");
    EXPECT_THAT(shown(".choice p"), StartsWith("Right."));
    EXPECT_EQ(
        browser->evaluate("[...document.querySelectorAll('a, use')].map((each) => each.getAttribute('href'))"
                          ".filter((link) => !document.querySelector(link))"),
        "");
}

TEST_F(InChromium, UsersTextStaysTextInHtmlAndSvg) {
    const std::string text = R"(</script></title></noscript><b id="made">"'&amp; {} é<!--)";
    Trace trace = samples::stand_in_mistake();
    trace.program.sources = {{text, text + "\n" + text}};
    trace.program.messages = {{Severity::warning, {0, 1}, text, text}};
    trace.ran_on = {Runtime::gpu, text};
    trace.output = text + "\x01\xFF\xC3";
    trace.error_output = trace.findings[0].message = trace.findings[0].fix = text;
    trace.notices = trace.arguments = {text};
    for (Region& region : trace.regions) region.name = "<b id=made>\x02\xFE";
    for (Step& step : trace.steps) step.call = step.result = step.meaning = text;
    Recording recording = record_run(trace);
    browser->open(saved("run.html", html_document({&recording, 1})));
    browser->press("End");
    for (const char* part :
         {"h1", "#origin", ".listing", ".messages", ".output", ".stderr", ".findings", ".notices"})
        EXPECT_THAT(shown(part), HasSubstr(text)) << part;
    EXPECT_THAT(shown(".output"), HasSubstr("\uFFFD\uFFFD\uFFFD"));
    EXPECT_EQ(browser->evaluate("document.querySelectorAll('b').length"), "0");

    recording.lesson = {
        .title = text, .summary = text, .pages = {{.title = text, .text = R"(`<b>` <b>x</b> ![a](a.png))"}}};
    recording.page_presets = {0};
    recording.presets[0].label = recording.presets[0].build_command = text;
    browser->open(saved("lesson.html", html_document({&recording, 1})));
    EXPECT_THAT(shown(".page"), AllOf(HasSubstr(text), HasSubstr("<b>")));
    EXPECT_EQ(browser->evaluate("document.querySelectorAll('b, img').length"), "0");

    browser->open(saved("step.svg", step_svg(trace, 1, picture::light_theme())));
    EXPECT_EQ(browser->evaluate("document.querySelectorAll('b, parsererror').length"), "0");
    EXPECT_THAT(browser->evaluate("document.title"), HasSubstr(text));
}

}  // namespace
}  // namespace tutor::exporting
