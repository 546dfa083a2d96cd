#include "grading/submissions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/cpp_lexer.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "grading/download_names.h"

namespace tutor::grading {
namespace {

namespace fs = std::filesystem;

constexpr int most_archive_depth = 2;
constexpr std::size_t most_programs = 8;

/// What an editor or an archiver leaves behind.
bool is_by_product(const fs::path& path) {
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

bool ends_in(const fs::path& path, std::initializer_list<std::string_view> endings) {
    const std::string name = lower_case(path.filename().string());
    return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

/// Editors and upload forms that do not know .cu give a program the last two.
bool is_program_name(const fs::path& path) {
    return ends_in(path, {".cu", ".cu.txt", ".cpp"});
}

/// Throws fs::filesystem_error.
std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::erase_if(entries, is_by_product);
    std::ranges::sort(entries);
    return entries;
}

/// A file that cannot be read counts too, so that judging it tells why.
bool has_main(const Candidate& source) try {
    const std::string text = storage::read_source(source.file);
    const std::vector<CppToken> tokens = cpp_tokens(text);
    return std::ranges::adjacent_find(tokens, [](const CppToken& name, const CppToken& next) {
               return name.text == "main" && next.text == "(";
           }) != tokens.end();
} catch (const BadSource&) {
    return true;
}

/// The program with the sources in or below its folder that it does not include. Empty if there are none.
std::optional<Candidate> with_parts(Candidate program, const std::vector<Candidate>& parts) try {
    const auto included = storage::gather_sources({.file = program.file, .confined = true});
    for (const Candidate& part : parts) {
        const std::string name = part.file.lexically_relative(program.file.parent_path());
        if (!name.starts_with("..") && !fs::is_symlink(part.file) &&
            std::ranges::count(included, name, &SourceFile::name) == 0)
            program.further_files.push_back(name);
    }
    return program.further_files.empty() ? std::nullopt : std::optional(program);
} catch (const std::runtime_error&) {
    return std::nullopt;
}

}  // namespace

struct Submissions::Found {
    std::vector<Candidate> sources;
    std::string trouble;
    ArchiveBudget budget = student_budget;
};

Submissions::Submissions(const fs::path& folder_or_archive, Whose whose) : folder_(folder_or_archive) {
    try {
        if (whose == Whose::one_student) {
            const fs::path whole = fs::canonical(folder_);
            folder_ = whole.parent_path();
            add_student(whole.filename(), {{whole}}, true);
            return;
        }
        if (is_archive_name(folder_) && !fs::is_directory(folder_)) folder_ = unpack_class(folder_);
        add_class();
    } catch (const fs::filesystem_error& error) {
        throw NoSubmissions(
            fmt::format("cannot read the folder {}: {}", folder_or_archive.string(), error.code().message()));
    } catch (const BadArchive& error) {
        throw NoSubmissions(fmt::format("{} cannot be graded. {}", folder_or_archive.string(), error.what()));
    }
    std::ranges::stable_sort(students_, {}, [](const Student& student) { return student.programs.empty(); });
    if (students_.empty() || students_.front().programs.empty())
        throw NoSubmissions(fmt::format("there is no .cu file in {}", folder_or_archive.string()));
}

fs::path Submissions::new_scratch_folder() {
    const fs::path folder = scratch_.path() / std::to_string(++scratch_folders_);
    fs::create_directory(folder);
    return folder;
}

fs::path Submissions::unpack_class(const fs::path& archive) {
    fs::path folder = new_scratch_folder();
    unpack(archive, folder, budget_);
    // Zipping a folder puts that folder on top.
    const std::vector<fs::path> top = entries_of(folder);
    const bool is_wrapped =
        top.size() == 1 && fs::is_directory(top[0]) && !parse_download_name(top[0].filename());
    return is_wrapped ? top[0] : folder;
}

void Submissions::add_class() {
    std::map<std::string, std::vector<Upload>> downloaded;
    for (const fs::path& entry : entries_of(folder_)) {
        std::error_code absent;
        if (const auto name = parse_download_name(entry.filename())) {
            downloaded[name->student].push_back({entry, name->file, name->upload});
        } else if (fs::is_directory(entry, absent)) {
            add_student(entry.filename(), {{entry}}, false);
        } else if (!ends_in(entry, {".h", ".cuh", ".hpp", ".csv"})) {  // The class's headers, and its marks.
            add_student((ends_in(entry, {".cu.txt", ".tar.gz"}) ? entry.stem() : entry).stem(), {{entry}},
                        true);
        }
    }
    for (const auto& [name, uploads] : downloaded) {
        // Canvas numbers every file anew, so hw_1_2_ada.cu and hw_1_2_bob.cu only look like its names.
        std::set<std::string> numbers;
        const bool is_one_person = std::ranges::all_of(uploads, [&](const Upload& upload) {
            return upload.number.empty() || !is_program_name(upload.path) ||
                   numbers.insert(upload.number).second;
        });
        add_student(name, uploads, is_one_person);
    }
    std::ranges::stable_sort(students_, {},
                             [](const Student& student) { return fs::path(student.submission); });
}

/// The path itself may be a link to a folder, but none inside it is followed.
void Submissions::search(const fs::path& path, const std::string& shown, int depth, Found& found) try {
    if (fs::is_directory(path)) {
        for (const fs::path& entry : entries_of(path)) {
            if (fs::is_symlink(entry) && !is_program_name(entry)) continue;
            if (fs::is_symlink(entry) && fs::is_directory(entry)) continue;
            search(entry, shown + "/" + entry.filename().string(), depth, found);
        }
    } else if (is_program_name(path)) {
        found.sources.push_back({shown, path});
    } else if (is_archive_name(path) && depth < most_archive_depth) {
        const fs::path folder = new_scratch_folder();
        found.budget.bytes = std::min(found.budget.bytes, budget_.bytes);
        const std::uint64_t before = found.budget.bytes;
        try {
            unpack(path, folder, found.budget);
        } catch (const BadArchive&) {
            fs::remove_all(folder);
            throw;
        }
        budget_.bytes -= before - found.budget.bytes;
        search(folder, shown, depth + 1, found);
    }
} catch (const BadArchive& error) {
    found.trouble = error.what();
} catch (const fs::filesystem_error& error) {
    if (is_program_name(path)) found.sources.push_back({shown, path});
    found.trouble = fmt::format("It cannot be read: {}.", error.code().message());
}

void Submissions::add_student(const std::string& name, const std::vector<Upload>& uploads,
                              bool is_one_person) {
    Found found;
    // A student's files include each other by their own names, so they are put together under those.
    const fs::path together = uploads.size() > 1 ? new_scratch_folder() : fs::path();
    for (const Upload& upload : uploads) {
        fs::path path = upload.path;
        std::error_code stays;
        if (!together.empty() && !upload.own_name.empty() && fs::is_regular_file(fs::symlink_status(path)) &&
            fs::copy_file(path, together / upload.own_name, stays))
            path = together / upload.own_name;
        search(path, upload.path.filename(), 0, found);
    }

    std::vector<Candidate> mains;
    std::vector<Candidate> parts;
    for (const Candidate& source : found.sources)
        (found.sources.size() == 1 || has_main(source) ? mains : parts).push_back(source);
    const auto is_renamed = [](const Candidate& source) { return !ends_in(source.file, {".cu"}); };
    if (!std::ranges::all_of(mains, is_renamed)) std::erase_if(mains, is_renamed);
    if (mains.empty() && !parts.empty()) mains.push_back(std::exchange(parts, {}).front());
    if (mains.empty()) {
        const fs::path& first = uploads.front().path;
        std::error_code absent;
        const bool is_plain =
            uploads.size() == 1 && !is_archive_name(first) && !fs::is_directory(first, absent);
        students_.push_back({name,
                             first.filename(),
                             {},
                             !found.trouble.empty() ? found.trouble
                             : is_plain             ? "It is not a .cu, .cu.txt or .cpp file."
                                                    : "There is no .cu, .cu.txt or .cpp file in it."});
    }
    for (const Candidate& program : mains) {
        // Several programs in a plain folder may be several people's, and nobody must be lost.
        const bool is_alone = is_one_person || mains.size() == 1;
        if (!is_one_person || &program == mains.data())
            students_.push_back({is_alone ? name : program.name, program.name});
        std::vector<Candidate>& programs = students_.back().programs;
        if (programs.size() >= most_programs) break;
        programs.push_back(program);
        if (auto whole = parts.empty() ? std::nullopt : with_parts(program, parts))
            programs.insert(programs.end() - 1, std::move(*whole));
    }
}

std::optional<std::string> Submissions::borrowed_by(const compiler::Request& source) const {
    std::vector<fs::path> used = {source.file};
    if (fs::equivalent(source.file.parent_path(), folder_)) {
        for (const SourceFile& each : storage::gather_sources(source)) used.push_back(folder_ / each.name);
    }
    std::error_code absent;
    for (fs::path& path : used) path = fs::canonical(path, absent);
    for (const Student& student : students_) {
        for (const Candidate& other : student.programs) {
            if (other.file == source.file || fs::is_symlink(other.file, absent)) continue;
            const fs::path real = fs::canonical(other.file, absent);
            if (!absent && std::ranges::count(used, real) > 0) return other.name;
        }
    }
    return std::nullopt;
}

}  // namespace tutor::grading
