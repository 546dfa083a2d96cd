#include "course/marking.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

namespace tutor::course {
namespace {

Trace run_printing(std::string output, std::vector<std::string> arguments = {}) {
    Trace trace;
    trace.ending.kind = Ending::Kind::exited;
    trace.output = std::move(output);
    trace.arguments = std::move(arguments);
    return trace;
}

bool agrees(const std::string& got, const std::string& right, double tolerance) {
    const Exercise exercise{.tolerance = tolerance};
    return Marking(exercise, {{}}).add(0, run_printing(got), {right}).empty();
}

TEST(Tolerance, IsForNumbersAloneAlsoBetweenSigns) {
    EXPECT_TRUE(agrees("sum=1000.05, x=(0.00001)", "sum=1000, x=(0)", 1e-4));
    EXPECT_TRUE(agrees("1e3 -0", "1000 0", 1e-9));
    EXPECT_FALSE(agrees("sum=1000.2,", "sum=1000,", 1e-4));
    EXPECT_FALSE(agrees("total=1000", "sum=1000", 1e-4));
    EXPECT_FALSE(agrees("1000,", "1000", 1e-4));
    EXPECT_FALSE(agrees("1.0", "1", 0));
}

TEST(Tolerance, PassesNoNanOrInfinity) {
    for (const char* word : {"nan", "-nan", "inf", "1e999"}) EXPECT_FALSE(agrees(word, "1", 0.5)) << word;
    EXPECT_FALSE(agrees("1", "inf", 0.5));
    EXPECT_TRUE(agrees("nan", "nan", 0.5));
}

TEST(Tolerance, HoldsJustInsideItAndNotJustOutside) {
    std::mt19937 random(4);
    for (int round = 0; round < 500; ++round) {
        const double right = std::uniform_real_distribution(-1.0, 1.0)(random) * std::pow(10, round % 12 - 4);
        const double allowed = 1e-3 * std::max(1.0, std::abs(right));
        ASSERT_TRUE(agrees(fmt::format("{}", right + 0.99 * allowed), fmt::format("{}", right), 1e-3));
        ASSERT_FALSE(agrees(fmt::format("{}", right - 1.01 * allowed), fmt::format("{}", right), 1e-3));
    }
}

TEST(Marks, ARequirementEarnsItsOwnOnlyWithTheRightOutputAndOneWithNoneGuardsThemAll) {
    const Exercise exercise{
        .requirements = {{"argument(1) < 40", "Small.", 4}, {"argument(1) != 13", "Lucky."}}, .marks = 8};
    Marking marking(exercise, {{"1"}, {"50"}, {"2"}, {"13"}});
    EXPECT_EQ(marking.add(0, run_printing("a", {"1"}), {"a"}), "");
    EXPECT_EQ(marking.add(1, run_printing("a", {"50"}), {"a"}), "Small.");
    EXPECT_THAT(marking.add(2, run_printing("b", {"2"}), {"a"}), testing::HasSubstr("Word 1"));
    EXPECT_EQ(marking.add(3, run_printing("a", {"13"}), {"a"}), "Lucky.");
    EXPECT_EQ(total_of(marking.parts()), (MarkedPart{"", 2 + 2 + 1, 12}));
}

}  // namespace
}  // namespace tutor::course
