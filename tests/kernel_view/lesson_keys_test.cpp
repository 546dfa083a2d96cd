// The keys of lesson.toml that put a page inside a launch.
#include <gmock/gmock.h>

#include "base/files.h"
#include "course/lesson.h"

namespace tutor::course {
namespace {

Page page_with(const std::string& keys) {
    const TemporaryFolder folder;
    write_file(folder.path() / "a.cu", "");
    write_file(folder.path() / "lesson.md", "# One\nText.\n");
    write_file(folder.path() / "lesson.toml",
               "version = 1\ntitle = 'T'\n[[program]]\nfile = 'a.cu'\n[[page]]\ntitle = 'One'\n" + keys);
    return load_lesson(folder.path()).pages.at(0);
}

TEST(LessonKeys, UntilTakesItsBlockAndThreadFromInside) {
    const Page page = page_with(
        "at = 'add#2'\ninside = 'block 1,0 thread (2, 3) line 20#2'\nuntil = 'barrier#3'\nfollow = 'block'");
    EXPECT_EQ(kernel::landmark_text(page.at.inside.value()), "block 1 thread 2,3 line 20#2");
    EXPECT_EQ(kernel::landmark_text(page.through.value().inside.value()), "block 1 thread 2,3 barrier#3");
    EXPECT_EQ(page.through.value().nth, 2);
    EXPECT_EQ(page.follow, kernel::Follow::block);
}

TEST(LessonKeys, AMistakeIsNamedWithItsLineAndKey) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"inside = 'line 3'", ":7: inside: it needs at to name a launch"},
        {"at = 'add'\ninside = 'row 3'", ":8: inside: expected a place such as"},
        {"panel = 'banks'", ":7: panel: expected cost or streams"},
        {"at = 'add'\nuntil = 'exit'", ":8: until: it needs inside"},
        {"at = 'add'\ninside = 'line 3'\nuntil = 'block 1 exit'", ":9: until: it must be in the same block"},
        {"at = 'add'\ninside = 'line 3'\nuntil = 'exit'\nthrough = 'end'",
         ":9: until: a page has through or until"},
        {"at = 'add'\ninside = 'line 3'\nfollow = 'grid'", ":9: follow: expected thread, warp or block"}};
    for (const auto& mistake : mistakes)
        EXPECT_THAT([&] { page_with(mistake.first); },
                    testing::ThrowsMessage<LessonError>(testing::HasSubstr(mistake.second)));
}

}  // namespace
}  // namespace tutor::course
