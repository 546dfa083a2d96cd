// Unsaved edits on disk, so that they outlive a crash or a close.
#include <fmt/core.h>

#include "base/digest.h"
#include "base/files.h"
#include "disk_storage/disk_storage.h"
#include "storage/draft_format.h"

namespace tutor::storage {

namespace fs = std::filesystem;

fs::path rename_aside(const fs::path& file, std::string_view why) {
    std::error_code error;
    fs::path aside;
    for (int number = 1; aside.empty() || fs::exists(aside, error); ++number)
        aside = fmt::format("{}.{}-{}", file.string(), why, number);
    fs::rename(file, aside, error);
    return error ? file : aside;
}

fs::path draft_file(const fs::path& folder, const fs::path& source) {
    constexpr std::size_t longest_name = 100;
    return folder /
           fmt::format("{}-{}", digest(source.string()), source.filename().string().substr(0, longest_name));
}

std::optional<Draft> DiskStorage::load_draft(const fs::path& source) {
    const fs::path file = draft_file(drafts_folder_, source);
    std::error_code absent;
    if (!fs::exists(file, absent)) return std::nullopt;
    std::string reason;
    try {
        return parse_draft(read_file(file));
    } catch (const std::system_error&) {
        reason = "cannot be read";
    } catch (const std::runtime_error& error) {
        reason = error.what();
    }
    throw DamagedDraft(fmt::format("Your last edit of this file {}. It is kept as {}.", reason,
                                   rename_aside(file, "damaged").string()));
}

void DiskStorage::save_draft(const fs::path& source, const Draft& draft) {
    write_file(draft_file(drafts_folder_, source), draft_text(draft));
}

void DiskStorage::remove_draft(const fs::path& source) {
    std::error_code absent;
    fs::remove(draft_file(drafts_folder_, source), absent);
}

fs::path DiskStorage::set_draft_aside(const fs::path& source) {
    return rename_aside(draft_file(drafts_folder_, source), "other-window");
}

}  // namespace tutor::storage
