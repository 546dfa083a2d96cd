#include "grading/submissions.h"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include <random>

namespace tutor::grading {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Entries = std::vector<std::pair<std::string, std::string>>;

const std::string program = "int main() {}\n";

/// A text that starts with "-> " makes a link.
void write_zip(const fs::path& file, const Entries& entries) {
    fs::create_directories(file.parent_path());
    archive* writer = archive_write_new();
    archive_write_set_format_zip(writer);
    archive_write_open_filename(writer, file.c_str());
    for (const auto& [name, text] : entries) {
        const bool is_link = text.starts_with("-> ");
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_mode(entry, (is_link ? AE_IFLNK : AE_IFREG) | 0644);
        if (is_link) archive_entry_set_symlink(entry, text.c_str() + 3);
        archive_entry_set_size(entry, is_link ? 0 : std::ssize(text));
        archive_write_header(writer, entry);
        if (!is_link) archive_write_data(writer, text.data(), text.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
}

class Download : public testing::Test {
protected:
    void add(const Entries& entries) const {
        for (const auto& [name, text] : entries) write_file(folder / name, text);
    }

    /// "name: program program", or "name: the reason".
    static std::vector<std::string> rows_of(const fs::path& path) {
        const Submissions found(path, Submissions::Whose::a_class);
        std::vector<std::string> rows;
        for (const Student& student : found.students()) {
            std::string& row = rows.emplace_back(student.name + ":");
            for (const Candidate& each : student.programs) {
                row.append(" ").append(each.name);
                for (const std::string& further : each.further_files) row.append("+").append(further);
            }
            if (student.programs.empty()) row.append(" ").append(student.reason);
        }
        return rows;
    }

    TemporaryFolder scratch;
    fs::path folder = scratch.path() / "class";
};

TEST_F(Download, FromCanvasGivesEachStudentOneRow) {
    add({{"ada_11_501_hw.cu", program},
         {"ada_11_502_util-1.h", ""},
         {"ada_11_503_report.pdf", ""},
         {"bob_LATE_12_504_hw.cu.txt", program},
         {"cy_13_505_notes.docx", ""},
         {"di_14_text.html", ""},
         {".ipynb_checkpoints/x.cu", program}});
    write_zip(folder / "eve_15_506_work.zip", {{"work/Main.CU", program}, {"__MACOSX/work/._Main.CU", "x"}});
    EXPECT_THAT(rows_of(folder),
                ElementsAre("ada_11: ada_11_501_hw.cu", "bob_12: bob_LATE_12_504_hw.cu.txt",
                            "eve_15: eve_15_506_work.zip/work/Main.CU", HasSubstr("cy_13: It is not a .cu"),
                            HasSubstr("di_14: It is not a .cu")));
    const Submissions found(folder, Submissions::Whose::a_class);
    EXPECT_TRUE(fs::exists(found.students()[0].programs[0].file.parent_path() / "util.h"));
}

TEST_F(Download, FromMoodleIsTakenAsTheArchiveThatItIs) {
    write_zip(folder / "inner.zip", {{"a.cu", program}});
    write_zip(folder / "all.zip",
              {{"Zoë A_21_assignsubmission_file_/work.zip", read_file(folder / "inner.zip")},
               {"Zoë A_21_assignsubmission_onlinetext_/text.html", ""},
               {"Bo B_22_assignsubmission_file/one.cu", program},
               {"Bo B_22_assignsubmission_file/two.cu", program}});
    EXPECT_THAT(
        rows_of(folder / "all.zip"),
        ElementsAre("Bo B_22: Bo B_22_assignsubmission_file/one.cu Bo B_22_assignsubmission_file/two.cu",
                    "Zoë A_21: Zoë A_21_assignsubmission_file_/work.zip/a.cu"));
}

TEST_F(Download, ProgramsThatMayBeSeveralPeoplesEachKeepARow) {
    add({{"hw_1_2_ada.cu", program},
         {"hw_1_2_bob.cu", program},
         {"monday/cy.cu", program},
         {"monday/di.cu", program}});
    EXPECT_EQ(rows_of(folder).size(), 4);
}

TEST_F(Download, AProgramOfSeveralFilesIsTriedWholeAndThenAlone) {
    add({{"ada/main.cpp", "#include \"inline.cu\"\n" + program},
         {"ada/inline.cu", ""},
         {"ada/kernel.cu", "// main()"}});
    EXPECT_THAT(rows_of(folder), ElementsAre("ada: ada/main.cpp+kernel.cu ada/main.cpp"));
}

TEST_F(Download, AnArchiveThatIsDamagedOrTooLargeCostsOnlyItsOwnMark) {
    add({{"ada.cu", program}, {"bob.zip", "not an archive"}});
    write_zip(folder / "cy.zip", {{"a.cu", std::string(student_budget.bytes + 1, ' ')}});
    EXPECT_THAT(rows_of(folder),
                ElementsAre("ada: ada.cu", HasSubstr("bob: It is an archive that cannot be read"),
                            HasSubstr("cy: It unpacks to more than the 64 MiB")));
}

TEST_F(Download, NoNameInAnArchiveWritesOutsideItsFolder) {
    std::mt19937 random(5);
    const std::vector<std::string> parts = {"..", ".", "a", "link", "", scratch.path(), "..\\.."};
    Entries entries = {{"link", "-> " + scratch.path().string()}};
    for (int count = 0; count < 300; ++count) {
        std::string name;
        for (int depth = 0; depth < 3; ++depth) name.append(parts[random() % parts.size()]).append("/");
        entries.emplace_back(name + std::to_string(count) + ".cu", program);
    }
    write_zip(folder / "a.zip", entries);
    ArchiveBudget budget = student_budget;
    const fs::path inside = folder / "x/y/z/inside";
    unpack(folder / "a.zip", inside, budget);
    int written = 0;
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path())) {
        EXPECT_FALSE(entry.is_symlink());
        if (entry.path().extension() != ".cu") continue;
        EXPECT_THAT(entry.path().string(), testing::StartsWith(inside.string()));
        ++written;
    }
    EXPECT_GT(written, 20);
}

}  // namespace
}  // namespace tutor::grading
