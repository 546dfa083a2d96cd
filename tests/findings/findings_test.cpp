#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include <regex>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "support/cases.h"
#include "support/runtimes.h"
#include "trace/edits.h"

namespace tutor::test {
namespace {

std::string summary_of(const Trace& trace) {
    std::string text = trace.ending.reason + "\n";
    for (const Finding& finding : trace.findings) {
        text += fmt::format("  line {}: {}: {}: {}\n", finding.where.line, name_of(finding.severity),
                            name_of(finding.kind), finding.message);
    }
    return text;
}

long alarms_in(const Trace& trace) {
    return std::ranges::count_if(trace.findings,
                                 [](const Finding& finding) { return finding.severity != Severity::note; });
}

/// A comment `cause: NAME KIND`. programs/pick.h describes the files.
struct MarkedCause {
    std::string name;
    std::string kind;
    int line = 0;
};

std::filesystem::path file_of(const std::string& family) {
    return tests_folder() / "findings/programs" / (family + ".cu");
}

std::vector<MarkedCause> causes_in(const std::filesystem::path& file) {
    const std::string source = read_file(file);
    std::vector<MarkedCause> causes;
    int line = 0;
    for (const std::string_view text : split_lines(source)) {
        ++line;
        const auto mark = text.find("// cause: ");
        if (mark == std::string_view::npos) continue;
        const auto words = split_words(text.substr(mark));
        causes.push_back({std::string(words.at(2)), std::string(words.at(3)), line});
    }
    return causes;
}

class Findings : public OnEachRuntime {
protected:
    Finding check_mistake(const std::filesystem::path& file, const MarkedCause& cause) {
        const Trace wrong = run(file, {cause.name, "wrong"});
        Finding first = wrong.findings.empty() ? Finding{} : wrong.findings.front();
        EXPECT_TRUE(first.where == (Location{0, cause.line}) && name_of(first.kind) == cause.kind &&
                    alarms_in(wrong) <= 1)
            << cause.name << " should give one " << cause.kind << ", on line " << cause.line << ": "
            << summary_of(wrong);
        return first;
    }

    void check_family(const std::string& family) {
        const std::vector<MarkedCause> causes = causes_in(file_of(family));
        for (const MarkedCause& cause : causes) {
            const Trace right = run(file_of(family), {cause.name, "right"});
            EXPECT_EQ(engine::exit_code_for(right), 0) << cause.name << ", corrected: " << summary_of(right);
            const Finding finding = check_mistake(file_of(family), cause);
            if (finding.kind != FindingKind::leak) continue;
            EXPECT_EQ(std::ranges::count(right.findings, finding.kind, &Finding::kind), 0)
                << cause.name << ", corrected: " << summary_of(right);
        }
        EXPECT_GT(causes.size(), 5);
    }
};

TEST(FindingKinds, EachHasAnExampleWithItsAdviceApplied) {
    std::set<std::string> shown;
    for (const auto& entry : std::filesystem::directory_iterator(file_of("any").parent_path())) {
        for (const MarkedCause& cause : causes_in(entry.path())) shown.insert(cause.kind);
    }
    // NoteAnErrorThatTheProgramDropped has the first, and the second stands for a later release's kinds.
    shown.insert({"unchecked-error", "unknown"});
    for (const FindingKindRow& row : finding_kinds)
        EXPECT_TRUE(shown.contains(std::string(row.name))) << row.name;
}

TEST_P(Findings, NameMissingWaits) {
    check_family("order");
}

TEST_P(Findings, NameMistakesWithinAWarp) {
    check_family("warps");
}

TEST_P(Findings, NameEndedObjectsAndWrongUnits) {
    check_family("objects");
}

TEST_P(Findings, NameMistakesInHostCode) {
    check_family("host");
}

TEST_P(Findings, NameGapsAndSpareEdgesAndPadding) {
    check_family("coverage");
}

TEST_P(Findings, NameHostLoopsThatAreOffByOne) {
    check_family("loops");
}

TEST_P(Findings, SpareHostCodeThatLeavesElementsOutOnPurpose) {
    for (const char* name :
         {"last_apart", "last_by_pointer", "last_in_caller", "differences", "zero_by_formula", "ring",
          "zero_asked_for", "unread_end", "guarded_end", "compiled_out", "only_timed"}) {
        const Trace trace = run(file_of("loops"), {name, "right"});
        EXPECT_EQ(engine::exit_code_for(trace), 0) << name << ": " << summary_of(trace);
    }
}

TEST_P(Findings, OfferEditsThatGiveACleanAndRightRun) {
    std::vector<MarkedCause> causes = causes_in(file_of("edits"));
    engine::Job job = engine::file_job({file_of("edits")}, {}, GetParam());
    // From the last, so that each edit's line is still where the finding saw it.
    std::ranges::reverse(causes);
    for (const MarkedCause& cause : causes) {
        const Finding finding = check_mistake(file_of("edits"), cause);
        EXPECT_TRUE(finding.edit) << cause.name;
        if (finding.edit) job.build.sources[0].text = edited_text(job.build.sources[0].text, *finding.edit);
    }
    for (const MarkedCause& cause : causes) {
        job.arguments = {cause.name, "right"};
        const Trace mended = executor.run(job);
        EXPECT_EQ(mended.output, "right\n") << cause.name;
        EXPECT_EQ(alarms_in(mended), 0) << cause.name << ": " << summary_of(mended);
    }
}

TEST_P(Findings, TellEachHostCrashByItsName) {
    std::set<std::string> fixes;
    for (const auto& [name, words] : {std::pair{"thrown", "std::invalid_argument: stoi"},
                                      std::pair{"asserted", "The assertion !wrong failed"},
                                      std::pair{"divided", "divided an integer by zero"}}) {
        const Finding finding = run(file_of("host"), {name, "wrong"}).findings.at(0);
        EXPECT_THAT(finding.message, testing::HasSubstr(words));
        EXPECT_TRUE(fixes.insert(finding.fix).second);
    }
}

TEST_P(Findings, ShowTheShapeOfWhatALaunchMissed) {
    for (const auto& [name, words] :
         {std::pair{"stencil_edge", "columns 16 to 19."}, std::pair{"one_sided_edge", "layer 4."},
          std::pair{"triangle", "element 0."}})
        EXPECT_THAT(run(file_of("coverage"), {name, "wrong"}).findings.at(0).message,
                    testing::EndsWith(words));
}

TEST_P(Findings, NameMistakesWithSymbols) {
    check_family("symbols");
}
TEST_P(Findings, NameMemoryOnTheWrongSide) {
    check_family("sides");
}
TEST_P(Findings, NameWrongSizes) {
    check_family("sizes");
}
TEST_P(Findings, NameMistakesOfLifetime) {
    check_family("lifetime");
    EXPECT_THAT(run(file_of("lifetime"), {"heap_raised_late", "wrong"}).findings.at(0).fix,
                testing::HasSubstr("before the first launch"));
}
TEST_P(Findings, NameMistakesBetweenThreads) {
    check_family("threads");
}

TEST_P(Findings, ComeFirstOnACauseLineAndSpareCorrectCases) {
    const auto cases = read_cases();
    ASSERT_FALSE(cases.empty());
    for (const Case& each : cases) {
        engine::Job job = engine::file_job({each.file(".cu")}, {}, GetParam());
        job.device.architecture = 90;  // That of the GPU which they were recorded on.
        const Trace trace = executor.run(job);
        SCOPED_TRACE(each.name + ": " + summary_of(trace));
        EXPECT_EQ(alarms_in(trace), each.verdict == "faulty" ? 1 : 0);
        if (each.verdict == "faulty" && !trace.findings.empty()) {
            EXPECT_THAT(each.cause_lines, testing::Contains(trace.findings.front().where.line));
            const std::string words = trace.findings.front().message + " " + trace.findings.front().fix;
            EXPECT_TRUE(each.says == "-" || std::regex_search(words, std::regex(each.says))) << each.says;
        }
    }
}

TEST_P(Findings, ListTheFaultAndItsReportUnderTheCause) {
    const Trace trace = run(tests_folder() / "findings/programs/symbols.cu", {"allocate_into", "wrong"});
    ASSERT_FALSE(trace.findings.empty());
    using testing::Field, testing::HasSubstr, testing::AllOf;
    EXPECT_THAT(
        trace.findings.front().consequences,
        testing::ElementsAre(
            AllOf(
                Field(&Remark::role, Remark::Role::fault),
                Field(&Remark::message,
                      "via_data read g_data[0] through that null pointer (block 0, thread 0, and 7 more).")),
            AllOf(Field(&Remark::role, Remark::Role::report),
                  Field(&Remark::message, HasSubstr("cudaErrorIllegalAddress (700)")))));
}

TEST_P(Findings, NoteAnErrorThatTheProgramDropped) {
    const auto file = tests_folder() / "findings/programs/lifetime.cu";
    const auto has_note = testing::Contains(testing::Field(&Finding::kind, FindingKind::unchecked_error));
    EXPECT_THAT(run(file, {"freed_twice", "wrong"}).findings, has_note);
    EXPECT_THAT(run(file, {"asked_afterwards", "wrong"}).findings, has_note);
    EXPECT_THAT(run(file, {"asked_afterwards", "right"}).findings, testing::Not(has_note));
}

TUTOR_ON_EACH_RUNTIME(Findings);

}  // namespace
}  // namespace tutor::test
