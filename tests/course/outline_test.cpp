#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "course/excerpt.h"
#include "course/markdown.h"

namespace tutor::course {
namespace {

using testing::ElementsAre;

constexpr std::string_view outlined_program = R"(#include <cstdio>
__device__ int total;
__global__ void add(int n) {
  printf("%d\n", n);
}
void report(int status) {
  printf("%d\n", status);
}
int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 8;
  int data[8];
  for (int i = 0; i < n; i++)
    data[i] = atoi(argv[2]);
  add<<<1, 1>>>(atoi(argv[3]));
  report(cudaGetLastError());
  report(n);
  n++; printf("%d", n);
}
)";

std::vector<int> lines_left(std::string_view text, const std::vector<Fold>& folds) {
    std::vector<int> lines;
    for (int line = 1; line <= std::ssize(split_lines(text)); ++line) {
        if (folds_sparing(folds, std::span(&line, 1)).size() == folds.size()) lines.push_back(line);
    }
    return lines;
}

TEST(Outline, FoldsArgumentsAndPrintingButNoCudaCallDeviceCodeOrSharedLine) {
    EXPECT_THAT(outline_of(outlined_program, {true, true}).folds,
                ElementsAre(Fold{6, 8, "printing"}, Fold{10, 10, "n: set by the lesson's controls"},
                            Fold{12, 13, "data: set by the lesson's controls"}, Fold{16, 16, ""}));
    EXPECT_EQ(outline_of(outlined_program, {true, false}).folds.size(), 2);
    EXPECT_THAT(outline_of(outlined_program, {}).folds, ElementsAre());
}

TEST(Excerpt, KeepsTheCurrentLineThenTheKernelThenTheDevicesVariables) {
    const Outline outline = outline_of(outlined_program, {true, true});
    const auto shown_in = [&](int rows) {
        return lines_left(outlined_program,
                          excerpt_folds(outlined_program, outline, {.focus = 14, .rows = rows}));
    };
    EXPECT_THAT(shown_in(1), ElementsAre(14));
    EXPECT_THAT(shown_in(4), ElementsAre(3, 4, 5, 14));
    EXPECT_THAT(shown_in(6), ElementsAre(2, 3, 4, 5, 14, 15));
}

TEST(Excerpt, FillsUpWithWholeFunctionsOnly) {
    const Outline outline = outline_of(outlined_program, {});
    const auto shown_in = [&](int rows) {
        return lines_left(outlined_program,
                          excerpt_folds(outlined_program, outline, {.focus = 4, .rows = rows}));
    };
    EXPECT_THAT(shown_in(6), ElementsAre(2, 3, 4, 5));
    EXPECT_THAT(shown_in(8), ElementsAre(2, 3, 4, 5, 6, 7, 8));
}

TEST(Excerpt, NeverShowsALineAsIfItLayInABlockThatWasCutShort) {
    constexpr std::string_view program = R"(int main() {
  first();
  if (wrong) {
    one();
    two();
    three();
  }
  launch();
  check();
  wait();
}
)";
    const auto shown = [&](const ExcerptWish& wish) {
        return lines_left(program, excerpt_folds(program, outline_of(program, {}), wish));
    };
    EXPECT_THAT(shown({.focus = 10, .lines = {2}, .rows = 4}), ElementsAre(1, 2, 10));
    EXPECT_THAT(shown({.focus = 10, .lines = {8}, .rows = 3}), ElementsAre(8, 9, 10));
    EXPECT_THAT(shown({.focus = 10, .lines = {3}, .rows = 3}), ElementsAre(3, 7, 10));
}

TEST(Excerpt, OfAnyDamagedProgramFitsItsRows) {
    std::mt19937 random(3);
    for (int round = 0; round < 1000; ++round) {
        std::string text(outlined_program);
        for (int cut = 0; cut < 4; ++cut) text.erase(random() % text.size(), random() % 30);
        const ExcerptWish wish{.focus = static_cast<int>(random() % 20),
                               .lines = {static_cast<int>(random() % 20)},
                               .rows = static_cast<int>(random() % 12)};
        ASSERT_LE(lines_left(text, excerpt_folds(text, outline_of(text, {true, true}), wish)).size(),
                  wish.rows)
            << text;
    }
}

TEST(Markdown, ATableKeepsItsCellsAndWhatIsNotDrawnIsNamed) {
    const auto blocks = parse_markdown("| a | b |\n|---|---|\n| `1` | |\n\nafter");
    EXPECT_EQ(plain_text(blocks), "a | b\n1 | \nafter\n");
    EXPECT_EQ(blocks[0].level, 1);
    EXPECT_TRUE(blocks[1].cells[0][0].code);
    EXPECT_THAT(undrawn_parts("![x](x.png) [y](http://y)"), ElementsAre("a link", "an image"));
    EXPECT_THAT(undrawn_parts("`a[i](x)` and a | b"), ElementsAre());
}

}  // namespace
}  // namespace tutor::course
