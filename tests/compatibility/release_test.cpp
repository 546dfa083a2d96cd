// Release 0.1.0 wrote everything in the folder 0.1.0, and none of it may be renewed. Its app ran program.cu
// with the input 3: trace.json is what it printed, and the two .jsonl files are what it and its runner said.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/digest.h"
#include "base/text.h"
#include "disk_storage/disk_storage.h"
#include "disk_storage/progress_file.h"
#include "launcher/runner.h"
#include "local_engine/runs.h"
#include "support/compile_file.h"
#include "support/terminal.h"
#include "support/test_data.h"
#include "trace/json.h"

namespace tutor::test {
namespace {

using Json = nlohmann::json;
using namespace testing;

constexpr const char* output = "3 6 9 12 é\n";

std::filesystem::path old(const char* name) {
    return tests_folder() / "compatibility/0.1.0" / name;
}

/// Where `after` lacks a value of `before`, or has another.
std::vector<std::string> losses(const Json& before, const Json& after) {
    std::vector<std::string> paths;
    for (const Json& change : Json::diff(before, after)) {
        if (change["op"] != "add") paths.push_back(change["path"]);
    }
    return paths;
}

/// The path and type of every field in these lines, and the value of each that names an enumerator.
std::set<std::string> vocabulary_of(std::string_view lines) {
    std::set<std::string> words;
    const std::function<void(const std::string&, const Json&)> add = [&](const std::string& path,
                                                                         const Json& json) {
        if (json.is_structured()) {
            for (const auto& item : json.items())
                add(json.is_array() ? path : path + "/" + item.key(), item.value());
            return;
        }
        const bool is_enumerator =
            std::ranges::any_of(std::array{"/message", "/kind", "/space", "/state"},
                                [&](const char* name) { return path.ends_with(name); });
        words.insert(path + " " + (is_enumerator ? json.dump() : json.type_name()));
    };
    for (const std::string_view line : split_lines(lines)) add("", Json::parse(line));
    return words;
}

TEST(Release010, ItsTraceOpensWithEveryValue) {
    const Trace trace = load_trace(old("trace.json"));
    EXPECT_THAT(losses(Json::parse(read_file(old("trace.json"))), Json::parse(trace_to_json(trace))),
                IsEmpty());
    EXPECT_EQ(trace.output, output);
    EXPECT_EQ(trace.steps.at(6).action, Action::launch);
    EXPECT_EQ(trace.steps.at(5).stream.value().kind, StreamRef::Kind::non_blocking);
}

TEST(Release010, ItsProgressOpensWithEveryValue) {
    const course::Progress progress = course::read_progress(old("progress.toml"));
    EXPECT_EQ(progress.exercises.at("half-a-copy"), (course::ExerciseProgress{1, true}));
    EXPECT_EQ(progress_text(progress), read_file(old("progress.toml")));
}

TEST(Release010, ItsDraftIsFoundByItsSourceAndOpens) {
    const auto draft = storage::DiskStorage({}, old("drafts")).load_draft("/tmp/course/program.cu");
    const std::string source = read_file(tests_folder() / "compatibility/program.cu");
    EXPECT_EQ(draft.value().base, digest(source));
    EXPECT_EQ(replace_all(draft.value().text, "// edited", ""), source);
    EXPECT_NE(draft.value().text, source);
}

TEST_F(Terminal, TheLessonThatRelease010StartedPassesItsCheck) {
    EXPECT_THAT(shell("tutor check --on simulator '" + old("lesson").string() + "'").out,
                HasSubstr("lesson: ok, 1 expectations and 2 pages"));
}

TEST(Release010, ItsExerciseOpensWithEveryValue) {
    const course::Exercise exercise = course::load_exercise(old("exercise"));
    EXPECT_THAT(exercise,
                FieldsAre("exercise", "Only the first few change", "two-memories", 10,
                          StartsWith("`negate` should"), SizeIs(3), old("exercise/broken.cu"),
                          old("exercise/solution.cu"), ElementsAre("8 ?", "1 ?", "64 ?", "300 ?"),
                          ElementsAre(FieldsAre("reached(negate)", "The kernel negate must do the work.", 0)),
                          0, Eq(std::nullopt), IsEmpty()));
}

TEST(Release010, ItsRunnerServesThisApp) {
    const Trace recorded = load_trace(old("trace.json"));
    launcher::Runner runner({"sh", "-c", R"(head -n 1 "$0"; read -r request; tail -n +2 "$0"; read -r end)",
                             old("runner.jsonl")});
    const Trace trace = engine::run_alone(runner, {.program = recorded.program}, {}, {}, [] {});
    EXPECT_EQ(trace.output, output);
    EXPECT_TRUE(trace.regions == recorded.regions && trace.steps == recorded.steps &&
                trace.ending == recorded.ending);
    EXPECT_EQ(trace.findings.at(0).kind, recorded.findings.at(0).kind);
}

TEST(Release010, ThisAppAsksInWordsThatItsRunnerKnows) {
    const std::string request = read_file(old("app.jsonl"));
    EXPECT_THAT(losses(Json::parse(request), Json::parse(encode(decode(request)))), IsEmpty());
}

TEST(Release010, ThisRunnerAnswersItsAppWithAllThatItsRunnerSaid) {
    // The library is not test data, so the request names one that is built here.
    Json request = Json::parse(read_file(old("app.jsonl")));
    const Program program = compiler::compile_file({tests_folder() / "compatibility/program.cu"});
    request["program"]["library"] = program.library;
    request["program"]["sources"][0]["debug_path"] = program.sources[0].debug_path;

    ChildProcess runner({launcher::local_command(Runtime::simulator, 0)}, {});
    runner.send(request.dump() + "\n");
    std::string lines;
    while (!(contains(lines, "\"ending\"") && lines.ends_with('\n')) && !runner.output_ended()) {
        ChildProcess::wait(std::array{&runner}, std::chrono::seconds(1));
        lines += runner.take_output();
    }
    runner.close_input();
    EXPECT_TRUE(runner.ends_within(std::chrono::seconds(20)));
    EXPECT_EQ(std::get<Hello>(decode(split_lines(lines).at(0))).version, 1);
    EXPECT_THAT(vocabulary_of(lines), IsSupersetOf(vocabulary_of(read_file(old("runner.jsonl")))));
    Trace trace;
    for (const std::string_view line : split_lines(lines)) {
        if (const Message message = decode(line); std::holds_alternative<Update>(message))
            apply(std::get<Update>(message), trace);
    }
    EXPECT_EQ(trace.output, output);
}

}  // namespace
}  // namespace tutor::test
