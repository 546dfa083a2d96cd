// An exercise from `new` to its marks, through the real executable.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "support/terminal.h"

namespace tutor::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Homework : public Terminal {
protected:
    void SetUp() override { ASSERT_EQ(shell("tutor new halve --exercise").exit_code, 0); }

    std::string solution_with(const std::string& from, const std::string& to) const {
        const std::string text = read_file(at("halve/solution.cu"));
        EXPECT_THAT(text, HasSubstr(from));
        return replace_all(text, from, to);
    }
};

TEST_F(Homework, TheCopyToHandOutHoldsNoSolutionAndStillChecksAStudentsWork) {
    EXPECT_THAT(shell("tutor check halve").out, HasSubstr("halve: ok"));
    ASSERT_EQ(shell("tutor handout halve -o copy").exit_code, 0);
    EXPECT_THAT(shell("ls copy; cat copy/*").out,
                AllOf(Not(HasSubstr("solution")), Not(HasSubstr("blockIdx"))));
    EXPECT_THAT(shell("mv halve/solution.cu . && rm -r halve && tutor exercise copy mine.cu").out,
                HasSubstr("neighbouring elements. (Marks: 4)"));
    const Outcome unsolved = shell("tutor exercise copy mine.cu");
    EXPECT_EQ(unsolved.exit_code, 1);
    EXPECT_THAT(unsolved.out, HasSubstr("3.33 of 10 marks"));
    EXPECT_EQ(shell("tutor exercise copy solution.cu").exit_code, 0);
    EXPECT_THAT(shell("tutor grade copy .").err, HasSubstr("is a copy for students"));
}

TEST_F(Homework, AnExerciseThatIsSolvedAlreadyIsNotHandedOut) {
    const Outcome outcome = shell("cp halve/solution.cu halve/broken.cu; tutor handout halve -o copy");
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("broken.cu passes as it is"));
    EXPECT_FALSE(std::filesystem::exists(at("copy")));
}

TEST_F(Homework, GradeGivesPartialMarksAndAPageThatKeepsTextAsText) {
    write_file(at("class/ada_1_11_near.cu"), solution_with("/= 2", "*= 0.5000001f"));
    write_file(at("class/bob_2_12_<b>.cu"), solution_with("if (i < n) data", "/* <script> */ data"));
    write_file(at("class/=cy_3_13_notes.pdf"), "");
    const Outcome outcome = shell("tutor grade halve class --on simulator --feedback pages");
    if (contains(outcome.err, "bubblewrap")) GTEST_SKIP() << outcome.err;
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(split_lines(outcome.out),
                testing::ElementsAre(HasSubstr("reason,student,marks,out_of"), HasSubstr(",ada_1,10,10"),
                                     HasSubstr(",bob_2,3.33,10"), HasSubstr(",'=cy_3,,10")));
    EXPECT_THAT(read_file(at("pages/bob_2.html")),
                AllOf(HasSubstr("3.33 of 10 marks"), HasSubstr("What went wrong"), Not(HasSubstr("<script>")),
                      Not(HasSubstr("<b>"))));
    EXPECT_THAT(read_file(at("pages/=cy_3.html")), HasSubstr("It could not be marked."));
}

TEST_F(Homework, GradescopeGetsOneStudentsScoreAndItsParts) {
    shell("mkdir submission empty; cp halve/broken.cu submission");
    const std::string grade = "tutor grade halve --on simulator --unconfined --gradescope results.json ";
    ASSERT_EQ(shell(grade + "submission").exit_code, 0);
    auto results = nlohmann::json::parse(read_file(at("results.json")));
    EXPECT_NEAR(results.at("score").get<double>(), 10.0 / 3, 1e-9);
    ASSERT_EQ(results.at("tests").size(), 4);
    EXPECT_EQ(results["tests"][0].at("status").get<std::string>(), "passed");
    EXPECT_EQ(results["tests"][1].at("status").get<std::string>(), "failed");

    ASSERT_EQ(shell(grade + "empty").exit_code, 0);
    results = nlohmann::json::parse(read_file(at("results.json")));
    EXPECT_EQ(results.at("score").get<double>(), 0);
    EXPECT_THAT(results.at("output").get<std::string>(), HasSubstr("There is no .cu"));
}

TEST_F(Homework, CheckSaysThatALessonsImageCannotBeDrawn) {
    const Outcome outcome =
        shell("tutor new lesson && echo '![x](x.png)' >>lesson/lesson.md && tutor check lesson");
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("has an image, which the app cannot draw"));
}

}  // namespace
}  // namespace tutor::test
