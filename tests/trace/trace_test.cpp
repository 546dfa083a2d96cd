#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "base/files.h"
#include "base/text.h"
#include "support/test_data.h"
#include "trace/cells.h"
#include "trace/json.h"
#include "trace/json_reader.h"
#include "trace/protocol.h"

namespace tutor::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string version_1() {
    return read_file(tests_folder() / "trace/version-1.json");
}

TEST(TraceFormat, Version1OpensWhole) {
    const Trace trace = trace_from_json(version_1());
    EXPECT_EQ(trace.ran_on.kind, Runtime::simulator);
    ASSERT_EQ(trace.steps.size(), 6);
    EXPECT_EQ(trace.steps.back().result, "cudaErrorIllegalAddress");
    EXPECT_THAT(trace.output, HasSubstr("cudaErrorIllegalAddress"));
    EXPECT_EQ(trace.findings.at(0).where, trace.steps[1].where);
    EXPECT_EQ(trace.steps[3].launch.value().report.value().facts.at(0).threads, 8);
    const RegionId buffer = trace.steps[2].transfer.value().to.value().region;
    const Cell cell = cells_of(trace.types, trace.regions[buffer]).at(7);
    EXPECT_EQ(cell_text(trace.types, memory_before(trace, 2)[buffer], cell), "?");
    EXPECT_EQ(cell_text(trace.types, memory_after(trace, 2)[buffer], cell), "7");
    EXPECT_EQ(cell_text(trace.types, memory_after(trace, 3)[buffer], cell), "n/a");
}

TEST(TraceFormat, WritingAndReadingChangesNothing) {
    const Trace trace = trace_from_json(version_1());
    EXPECT_TRUE(trace_from_json(trace_to_json(trace)) == trace);
    EXPECT_TRUE(trace_from_json(trace_to_line(trace)) == trace);
}

TEST(TraceFormat, AFindingOfAnUnknownKindKeepsItsWords) {
    Trace trace = trace_from_json(version_1());
    ASSERT_EQ(trace.findings.at(0).kind, FindingKind::stand_in_allocated);
    trace.findings[0].kind = FindingKind::unknown;
    EXPECT_TRUE(trace_from_json(replace_all(version_1(), "stand-in-allocated", "new-in-2030")) == trace);
}

TEST(TraceFormat, OpensAsWindowsSavesIt) {
    EXPECT_TRUE(trace_from_json("\xef\xbb\xbf" + replace_all(version_1(), "\n", "\r\n")) ==
                trace_from_json(version_1()));
}

TEST(TraceFormat, NamesWhatIsWrong) {
    const auto refuses = [](const std::string& text, const char* cause) {
        EXPECT_THAT([&] { trace_from_json(text); }, ThrowsMessage<FormatError>(HasSubstr(cause)))
            << text.substr(0, 80);
    };
    refuses("{", "not valid JSON");
    refuses("{}", "no \"version\"");
    refuses(R"({"version": 2})", "version is 2");
    refuses(R"({"version": 1, "steps": [{"line": "x"}]})", "steps: line: a string");
    refuses(R"({"version": 1, "regions": [{"type": 3}]})", "type 3");
    refuses(R"({"version": 1, "types": [{"kind": "array", "element": 0}]})", "contains itself");
}

TEST(TraceFormat, ADamagedTraceIsRefusedOrCanBeReplayed) {
    const std::string good = version_1();
    std::mt19937 random(1);
    int refused = 0;
    int replayed = 0;
    for (int round = 0; round < 200; ++round) {
        std::string text = good;
        const auto digit = text.find_first_of("0123456789", random() % text.size());
        if (digit != std::string::npos)
            text.insert(digit, std::array{"9", "-", "99999999999", "1"}.at(random() % 4));
        try {
            const Trace trace = trace_from_json(text);
            const MemoryState memory = memory_after(trace, static_cast<StepIndex>(trace.steps.size()));
            for (std::size_t id = 0; id < memory.size(); ++id) {
                for (const Cell& cell : cells_of(trace.types, trace.regions[id]))
                    ASSERT_NE(cell_text(trace.types, memory[id], cell), "");
            }
            ++replayed;
        } catch (const FormatError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_GT(replayed, 0);
}

TEST(Changes, TurnAnyContentsIntoAnyOther) {
    std::mt19937 random(2);
    const auto scribbled = [&](Contents contents) {
        for (auto strokes = random() % 6; strokes > 0; --strokes) {
            Change change{0, random() % 300, random() % 90, static_cast<ByteState>(random() % 3)};
            if (change.state == ByteState::known) change.bytes.assign(change.size, random() % 3);
            apply(change, contents);
        }
        return contents;
    };
    for (int round = 0; round < 500; ++round) {
        Contents contents = scribbled(blank_contents(300, ByteState::unwritten));
        const Contents wanted = scribbled(contents);
        for (const Change& change : changes_between(0, contents, wanted)) apply(change, contents);
        ASSERT_TRUE(contents == wanted) << "round " << round;
    }
}

TEST(Cells, AreNamedThroughArraysAndStructsAndBeyondTheEnds) {
    const std::vector<Type> types{{"void"},
                                  {"float", TypeKind::floating, 4},
                                  {"float[2]", TypeKind::array, 8, 1},
                                  {"Pair", TypeKind::record, 12, 0, {{"id", 0, 1}, {"xy", 4, 2}}}};
    const Region block{"d", Space::allocation, 0x1000, 36, 3};
    EXPECT_EQ(type_text(types, block), "Pair[3]");
    EXPECT_EQ(cells_of(types, block).at(5).path, "[1].xy[1]");
    EXPECT_EQ(cell_at(types, block, 37).path, "[3].id");
    EXPECT_EQ(cell_at(types, block, -4).path, "[-1].xy[1]");
    EXPECT_EQ(value_text(types[1], std::bit_cast<std::uint32_t>(0.1F)), "0.1");
}

TEST(Protocol, CarriesAWholeTraceThoughItLeavesDefaultsOut) {
    const Trace trace = trace_from_json(version_1());
    const Update update{.types = trace.types,
                        .regions = {{0, trace.regions.at(0)}},
                        .steps = trace.steps,
                        .host_facts = trace.host_facts,
                        .ending = trace.ending};
    EXPECT_TRUE(std::get<Update>(decode(encode(update))) == update);
    const RunRequest request{
        .program = trace.program, .arguments = {"", "[", "\"é\n"}, .limits = {0.25}, .check_kernels = false};
    EXPECT_TRUE(std::get<RunRequest>(decode(encode(request))) == request);
    EXPECT_EQ(encode(Hello{protocol_version}), "{\"message\":\"hello\",\"version\":1}\n");
}

TEST(Protocol, Version1LinesKeepTheirMeaning) {
    const auto hello =
        std::get<Hello>(decode(R"({"message":"hello","version":1,"ran_on":{"kind":"gpu","name":"G"}})"));
    EXPECT_EQ(hello.ran_on.value().kind, Runtime::gpu);
    const auto run =
        std::get<RunRequest>(decode(R"({"message":"run","input":"3231","limits":{"seconds":2},"later":1})"));
    EXPECT_EQ(run.input, "21");
    EXPECT_EQ(run.limits.seconds, 2);

    Trace trace;
    apply(std::get<Update>(
              decode(R"({"message":"update","steps":[{"line":4,"call":"cudaFree"}],"output":"e90a"})")),
          trace);
    apply(std::get<Update>(decode(encode(
              Update{.amendments = {{0, {}, {Change{}}}}, .ending = Ending{Ending::Kind::exited, 3}}))),
          trace);
    EXPECT_EQ(trace.output, "\xe9\n");
    EXPECT_EQ(trace.steps.at(0).effect.changes.size(), 1);
    EXPECT_EQ(trace.ending.exit_code, 3);
    EXPECT_THROW(apply(Update{.amendments = {{7}}}, trace), FormatError);
}

}  // namespace
}  // namespace tutor::test
