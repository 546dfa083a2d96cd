// A class's programs as grade finds them: in a folder or an archive, by student.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "compiler/compiler.h"
#include "grading/archive.h"

namespace tutor::grading {

/// One way to build a program from what a student handed in.
struct Candidate {
    std::string name;  ///< Its main file, as the lecturer would find it: "ada.zip/main.cu".
    std::filesystem::path file;
    std::vector<std::string> further_files;
};

struct Student {
    std::string name;
    std::string submission;           ///< Their file or folder.
    std::vector<Candidate> programs;  ///< The best of these counts.
    std::string reason;               ///< Why there is none.
};

/// The message says what is wrong with the class's folder as a whole.
struct NoSubmissions : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Archives are unpacked into a scratch folder, which goes with this.
class Submissions {
public:
    enum class Whose { a_class, one_student };

    /// Throws NoSubmissions.
    Submissions(const std::filesystem::path& folder_or_archive, Whose whose);

    /// Those with a program come first.
    const std::vector<Student>& students() const { return students_; }

    /// The other submission that this one includes or is a link to. A folder of its own is a student's to
    /// include from, but the class's folder is not. Throws as gather_sources does.
    std::optional<std::string> borrowed_by(const compiler::Request& source) const;

private:
    struct Upload {
        std::filesystem::path path;
        std::string own_name;  ///< Without what the course system added.
        std::string number;    ///< Canvas's.
    };
    struct Found;

    std::filesystem::path new_scratch_folder();
    std::filesystem::path unpack_class(const std::filesystem::path& archive);
    void add_class();
    void add_student(const std::string& name, const std::vector<Upload>& uploads, bool is_one_person);
    void search(const std::filesystem::path& path, const std::string& shown, int depth, Found& found);

    TemporaryFolder scratch_;
    std::size_t scratch_folders_ = 0;
    ArchiveBudget budget_ = class_budget;
    std::filesystem::path folder_;
    std::vector<Student> students_;
};

}  // namespace tutor::grading
