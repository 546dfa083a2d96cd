#include "grading/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <memory>

#include "base/input_limits.h"
#include "base/text.h"

namespace tutor::grading {
namespace {

namespace fs = std::filesystem;

/// libarchive gives names in the thread's locale, and in "C" it loses those with accents.
class Utf8Names {
public:
    Utf8Names() = default;
    Utf8Names(const Utf8Names&) = delete;
    Utf8Names& operator=(const Utf8Names&) = delete;
    ~Utf8Names() {
        uselocale(before_);
        if (utf8_ != nullptr) freelocale(utf8_);
    }

private:
    locale_t utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t before_ = uselocale(utf8_);
};

[[noreturn]] void refuse_damaged(archive* reader) {
    const char* reason = archive_error_string(reader);
    throw BadArchive(fmt::format("It is an archive that cannot be read: {}.",
                                 reason != nullptr ? reason : "it is damaged"));
}

/// Empty for an entry that is left out.
fs::path name_to_write(archive_entry* entry) {
    const char* given = archive_entry_pathname(entry);
    if (given == nullptr || archive_entry_filetype(entry) != AE_IFREG ||
        archive_entry_hardlink(entry) != nullptr)
        return {};
    const fs::path name = fs::path(replace_all(given, "\\", "/")).lexically_normal();
    return name.is_absolute() || std::ranges::count(name, "..") > 0 || !name.has_filename() ? fs::path()
                                                                                            : name;
}

}  // namespace

bool is_archive_name(const fs::path& file) {
    constexpr std::string_view endings[] = {".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"};
    return std::ranges::count(endings, lower_case(file.extension().string())) > 0;
}

void unpack(const fs::path& archive_file, const fs::path& folder, ArchiveBudget& budget) {
    if (std::error_code absent; !fs::is_regular_file(archive_file, absent))
        throw BadArchive("It has an archive's name, but is no file.");
    const Utf8Names names;
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    // Not every format: some name files elsewhere on this machine, and some filters start programs.
    for (const auto support :
         {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip,
          archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
          archive_read_support_filter_bzip2, archive_read_support_filter_xz})
        support(reader.get());
    std::array<char, 1 << 16> chunk{};
    if (archive_read_open_filename(reader.get(), archive_file.c_str(), chunk.size()) != ARCHIVE_OK)
        refuse_damaged(reader.get());
    const std::string too_much = fmt::format("It unpacks to more than the {} and {} files that are allowed.",
                                             round_size(budget.bytes), budget.entries);
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN) refuse_damaged(reader.get());
        if (budget.entries == 0) throw BadArchive(too_much);
        --budget.entries;
        std::ofstream out;
        if (const fs::path name = name_to_write(entry); !name.empty()) {
            std::error_code reported_by_open;
            fs::create_directories((folder / name).parent_path(), reported_by_open);
            out.open(folder / name, std::ios::binary);
            if (!out) throw BadArchive(fmt::format("It holds {}, which cannot be written.", name.string()));
        }
        // What is left out is read too, since skipping it costs as much.
        for (la_ssize_t got = 0; (got = archive_read_data(reader.get(), chunk.data(), chunk.size())) != 0;) {
            if (got < 0) refuse_damaged(reader.get());
            if (static_cast<std::uint64_t>(got) > budget.bytes) throw BadArchive(too_much);
            budget.bytes -= got;
            if (out.is_open() && !out.write(chunk.data(), got).flush())
                throw BadArchive("It could not be unpacked: there is no room for temporary files.");
        }
    }
}

}  // namespace tutor::grading
