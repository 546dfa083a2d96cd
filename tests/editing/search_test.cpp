#include "workbench/editing/search.h"

#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "workbench/editing/edits.h"

namespace tutor::workbench {
namespace {

std::string random_code(std::mt19937& random) {
    constexpr const char* pieces[] = {"a", "A", "ab", " ", "\t", "\n", "\n", "é", ";"};
    std::string text;
    for (std::size_t count = random() % 40; count > 0; --count) text += pieces[random() % std::size(pieces)];
    return text;
}

TEST(Search, GoesRoundAtBothEnds) {
    TextBuffer buffer("x.x");
    EXPECT_TRUE(select_match(buffer, {"x"}, 3));
    EXPECT_EQ(buffer.selection(), (TextSelection{0, 1}));
    EXPECT_TRUE(select_match(buffer, {"x"}, 0, true));
    EXPECT_EQ(buffer.selection(), (TextSelection{2, 3}));
    EXPECT_FALSE(select_match(buffer, {"y"}, 0));
}

TEST(Search, AReplacementThatHoldsTheWordIsNotReplacedAgain) {
    TextBuffer buffer("i + i");
    select_match(buffer, {"i"}, 0);
    for (int count = 0; count < 2; ++count) replace_match(buffer, {"i"}, "(i)");
    EXPECT_EQ(buffer.text(), "(i) + (i)");
}

TEST(Search, ReplacingAllIsThePlainReplacementAndOneUndo) {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const std::string text = random_code(random);
        TextBuffer buffer(text);
        replace_matches(buffer, {"a", true}, "aé");
        ASSERT_EQ(buffer.text(), replace_all(text, "a", "aé"));
        buffer.undo();
        ASSERT_EQ(buffer.text(), text);
    }
}

TEST(Comments, TogglingTwiceGivesTheTextBack) {
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        const std::string text = random_code(random);
        TextBuffer buffer(text);
        buffer.select({random() % (text.size() + 1), random() % (text.size() + 1)});
        toggle_comment(buffer);
        toggle_comment(buffer);
        ASSERT_EQ(buffer.text(), text);
    }
}

TEST(Comments, LinesOfWhichOnlySomeAreCommentsAllGetOneAtTheSameMargin) {
    TextBuffer buffer("  a;\n\n    // b\n");
    buffer.select({0, buffer.text().size()});
    toggle_comment(buffer);
    EXPECT_EQ(buffer.text(), "  // a;\n\n  //   // b\n");
}

}  // namespace
}  // namespace tutor::workbench
