// Exercises, and what is remembered about the learner.
#include <gmock/gmock.h>

#include <thread>

#include "base/files.h"
#include "course/marking.h"
#include "disk_storage/progress_file.h"

namespace tutor::course {
namespace {

using namespace testing;

TEST(Exercises, EachQuestionMarkIsANumberFromTheSeed) {
    const Exercise exercise = load_exercise(TUTOR_TESTS_DIR "/course/version-1");
    const auto number = MatchesRegex("[0-9]+");
    EXPECT_THAT(inputs_for(exercise, 1), ElementsAre(ElementsAre("8", number), ElementsAre(number, number)));
    EXPECT_EQ(inputs_for(exercise, 1), inputs_for(exercise, 1));
    EXPECT_NE(inputs_for(exercise, 1), inputs_for(exercise, 2));
}

TEST(Exercises, TheRightOutputAloneIsNotEnough) {
    const Exercise exercise = load_exercise(TUTOR_TESTS_DIR "/course/version-1");
    const Trace solution = {
        .steps = {{.call = "cudaFree"}}, .output = "1 2\n", .ending = {.kind = Ending::Kind::exited}};
    const auto after = [&](const std::function<void(Trace&)>& change) {
        Trace attempt = solution;
        change(attempt);
        return Marking(exercise, {{}}).add(0, attempt, {solution.output, solution.ending.exit_code});
    };
    EXPECT_EQ(after([](Trace& run) { run.output = "1\r\n2"; }), "");
    EXPECT_EQ(after([](Trace& run) { run.output = "1"; }),
              "Word 2 of the output is missing, and should be \"2\".");
    EXPECT_EQ(after([](Trace& run) { run.steps.clear(); }), "Free it.");
    EXPECT_THAT(after([](Trace& run) { run.steps[0].code = 1; }), HasSubstr("cudaFree on line"));
    EXPECT_THAT(after([](Trace& run) { run.findings.emplace_back(); }), HasSubstr("by luck"));
}

class SavedProgress : public Test {
protected:
    const TemporaryFolder folder_;
    const std::filesystem::path file_ = folder_.path() / "state/progress.toml";
};

TEST_F(SavedProgress, VersionOneStillLoads) {
    write_file(file_, read_file(TUTOR_TESTS_DIR "/course/version-1/progress.toml"));
    const Progress expected = {.lessons = {{"wrong-way", {.page = 3, .answers = {{"Will it work?#1", 2}}}}},
                               .exercises = {{"half-a-copy", {2, true}}},
                               .settings = {{"theme", "dark"}},
                               .trusted_folders = {"/courses/mine/"}};
    EXPECT_EQ(load_progress(file_).progress, expected);
}

TEST_F(SavedProgress, AnyTextSurvivesSaving) {
    const std::string odd = "a.b \"é\" '\\\n";
    const Progress progress = {
        .lessons = {{odd, {1, true, {{odd, 1}}}}}, .settings = {{odd, odd}}, .trusted_folders = {odd}};
    update_progress([&](Progress& saved) { saved = progress; }, file_);
    const LoadedProgress remembered = load_progress(file_);
    EXPECT_EQ(remembered.notice, "");
    EXPECT_EQ(remembered.progress, progress);
}

TEST_F(SavedProgress, ADamagedOrLaterFileIsKeptAside) {
    int number = 0;
    for (const std::string text : {"version = 2", "", "version = 1\nlessons = 3", "[["}) {
        write_file(file_, text);
        const std::string aside = file_.string() + ".set-aside-" + std::to_string(++number);
        EXPECT_THAT(update_progress([](Progress&) {}, file_).notice, EndsWith(aside));
        EXPECT_EQ(read_file(aside), text);
    }
}

TEST_F(SavedProgress, AnUnwritablePlaceGivesANotice) {
    write_file(file_.parent_path(), "a file where the folder should be");
    EXPECT_THAT(update_progress([](Progress&) {}, file_).notice, HasSubstr("not saved"));
}

TEST_F(SavedProgress, TwoWritersLoseNothing) {
    const auto count = [&] {
        for (int round = 0; round < 50; ++round)
            update_progress([](Progress& saved) { ++saved.lessons["a"].page; }, file_);
    };
    std::thread other(count);
    count();
    other.join();
    EXPECT_EQ(load_progress(file_).progress.lessons["a"].page, 100);
}

TEST(Trust, CoversAFolderAndWhatIsBelowItOnly) {
    Progress progress;
    trust(progress, "/courses/mine");
    EXPECT_TRUE(is_trusted(progress, "/courses/mine/week-1"));
    EXPECT_TRUE(is_trusted({}, shipped_lessons_folder() / "wrong-way"));
    EXPECT_FALSE(is_trusted(progress, "/courses/mine-too"));
    EXPECT_FALSE(is_trusted(progress, "/courses/mine/../theirs"));
}

}  // namespace
}  // namespace tutor::course
