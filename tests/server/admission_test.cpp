#include "server/admission.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/text.h"
#include "fuzz/readers/mutation.h"
#include "local_engine/jobs.h"
#include "server/class_keys.h"
#include "server/course_files.h"
#include "server/request_reader.h"
#include "trace/nvcc_words.h"

namespace tutor::server {
namespace {

using engine::Job;
using engine::Where;
using testing::HasSubstr;

class Admission : public testing::Test {
protected:
    Job lesson_with(const std::string& setting) const {
        const course::Lesson& lesson = *find_lesson(course, "wrong-way");
        course::Values values;
        assign(lesson, setting, values);
        Job job = engine::lesson_job(lesson, values);
        job.lesson = lesson.id;
        job.settings = {setting};
        return job;
    }

    std::string refusal_of(const Job& job) const try {
        admit(job, course, {});
        return "";
    } catch (const Refusal& refusal) {
        return refusal.what();
    }

    const course::Course course = course::load_course();
};

TEST_F(Admission, ALessonAsWrittenRunsUnconfinedAndAnyChangeToItDoesNot) {
    EXPECT_FALSE(admit(lesson_with("n=12"), course, {}).confined);
    const std::vector<std::function<void(Job&)>> changes = {
        [](Job& job) { job.build.sources[0].text += " "; },
        [](Job& job) { job.build.defines.emplace_back("X"); },
        [](Job& job) { job.build.options.defines.emplace_back("X"); },
        [](Job& job) { job.arguments[0] = "999999999"; },
        [](Job& job) { job.arguments[0] = "999999999", job.settings = {"n=999999999"}; },
        [](Job& job) { job.input = "x"; },
        [](Job& job) { job.lesson = "scan"; }};
    for (const auto& change : changes) {
        Job job = lesson_with("n=12");
        change(job);
        job.unedited_lesson = true;
        const Job admitted = admit(job, course, {});
        EXPECT_TRUE(admitted.confined && !admitted.unedited_lesson) << &change - changes.data();
    }
}

TEST_F(Admission, OwnCodeGetsTheGpuOnlyIfTheOperatorSaysSo) {
    const Job own{.build = {{{"a.cu", ""}}}, .where = Where::gpu};
    EXPECT_EQ(admit(own, course, {}).where, Where::simulator);
    EXPECT_EQ(admit(own, course, {.visitors_get_gpu = true}).where, Where::gpu);
    EXPECT_EQ(admit(own, course, {.where = Where::simulator, .visitors_get_gpu = true}).where,
              Where::simulator);
    EXPECT_EQ(admit(lesson_with("n=3"), course, {.where = Where::gpu}).where, Where::gpu);
}

TEST_F(Admission, OnlyTheListedFlagsReachNvcc) {
    const auto refusal_for = [&](const std::vector<std::string>& words) {
        return refusal_of({.build = {.sources = {{"a.cu", ""}}, .options = parse_nvcc_words(words)}});
    };
    EXPECT_EQ(refusal_for({"--std", "c++20", "-DN=4", "-I.", "-arch=sm_80", "-rdc=true", "-lm", "-O3"}), "");
    for (const char* flag : {"-ccbin=/bin/true", "-Xcompiler=-B.", "-include=x.h", "-optf=x", "-std=c++20 -v",
                             "-L.", "-lz", "-I/etc", "-I.."})
        EXPECT_THAT(refusal_for({flag}), HasSubstr("server")) << flag;
}

TEST_F(Admission, EachLimitIsNamed) {
    EXPECT_THAT(refusal_of({.build = {{{"a.cu", std::string(most_visitor_source_bytes + 1, ' ')}}}}),
                HasSubstr("256 KiB"));
    EXPECT_THAT(refusal_of({.build = {{{"a.cu", ""}, {"../b.h", ""}}}}), HasSubstr("in or below"));
    EXPECT_THAT(
        refusal_of({.build = {{{"a.cu", ""}}}, .input = std::string(most_visitor_input_bytes + 1, ' ')}),
        HasSubstr("1 MiB"));
    EXPECT_THAT(refusal_of({}), HasSubstr("1 to 32 files"));
}

TEST_F(Admission, RequestsOfVersionOneAreReadAndDamagedOnesAreRefusedOrHarmless) {
    const std::string stored = read_file(TUTOR_TESTS_DIR "/compatibility/server-1/requests.txt");
    std::vector<std::string> seeds = {encode(remote::Request{.job = lesson_with("fixed=on")})};
    for (const std::string_view line : split_lines(stored)) seeds.emplace_back(line);
    std::mt19937 random(6);
    int accepted = 0;
    for (const std::string& seed : seeds) {
        EXPECT_TRUE(fuzz::accepts_request(seed, course)) << seed;
        for (int round = 0; round < 2000; ++round) {
            std::string line = fuzz::mutated(seed, random);
            if (round % 3 == 0 && !line.empty()) line[random() % line.size()] = static_cast<char>(random());
            ASSERT_NO_THROW(accepted += fuzz::accepts_request(line, course) ? 1 : 0) << line;
        }
    }
    EXPECT_THAT(accepted, testing::AllOf(testing::Gt(500), testing::Lt(9500)));
}

TEST(CourseFiles, HoldEveryBrokenProgramAndNoSolution) {
    const ServedCourse served = load_served_course({}, {});
    const std::string files = course_files_json(served);
    for (const course::Exercise& exercise : served.exercises)
        EXPECT_THAT(files, HasSubstr(exercise.id + "/broken.cu"));
    EXPECT_FALSE(contains(files, "solution.cu"));
    EXPECT_FALSE(contains(files, course::shipped_lessons_folder().string()));
}

TEST(ClassKeys, OutliveARestartUntilTheyAreRenewedAndAreTheOwnersAlone) {
    const TemporaryFolder folder;
    const auto file = folder.path() / "keys";
    const ClassKeys first = load_class_keys(file, false);
    EXPECT_EQ(std::filesystem::status(file).permissions() & std::filesystem::perms::others_all,
              std::filesystem::perms::none);
    EXPECT_EQ(load_class_keys(file, false).lecturer, first.lecturer);
    EXPECT_NE(load_class_keys(file, true).token, first.token);
    EXPECT_EQ(load_class_keys(TUTOR_TESTS_DIR "/compatibility/server-1/class-keys", false).token,
              "abcdefghijkm");
    write_file(file, "cuda-tutor class keys 1\n\n\n");
    EXPECT_THROW(load_class_keys(file, false), std::runtime_error);
}

}  // namespace
}  // namespace tutor::server
