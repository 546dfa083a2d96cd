#include "disk_storage/progress_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "base/paths.h"
#include "disk_storage/disk_storage.h"
#include "system/descriptor.h"

namespace tutor::course {
namespace {

namespace fs = std::filesystem;

std::string set_aside(const fs::path& file, std::string_view why) {
    const std::string aside = storage::rename_aside(file, "set-aside");
    return fmt::format("Your progress could not be read, so it starts afresh ({}).{}", why,
                       aside == file.string() ? "" : " The old file is kept as " + aside);
}

}  // namespace

fs::path progress_file() {
    return state_folder() / "progress.toml";
}

LoadedProgress load_progress(const fs::path& file) {
    std::error_code absent;
    if (!fs::exists(file, absent)) return {};
    try {
        return {.progress = read_progress(file)};
    } catch (const std::runtime_error& error) {
        return {.notice = set_aside(file, error.what())};
    }
}

LoadedProgress update_progress(const std::function<void(Progress&)>& change, const fs::path& file) {
    std::error_code reported_by_write;
    fs::create_directories(file.parent_path(), reported_by_write);
    const Descriptor lock(open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    flock(lock.get(), LOCK_EX);
    LoadedProgress loaded = load_progress(file);
    change(loaded.progress);
    try {
        write_file(file, progress_text(loaded.progress));
    } catch (const std::system_error& error) {
        loaded.notice = fmt::format("Your progress is not saved: {}.", error.what());
        loaded.unsaved = true;
    }
    // A child forked meanwhile shares the descriptor, so closing it would not be enough.
    flock(lock.get(), LOCK_UN);
    return loaded;
}

ProgressKeeper::~ProgressKeeper() {
    if (tried_ != saved_) write_changes();
}

LoadedProgress ProgressKeeper::write_changes() {
    return update_progress([&](Progress& stored) { merge_changes(saved_, tried_, stored); }, file_);
}

std::string ProgressKeeper::save(const Progress& progress) {
    if (progress == tried_) return "";
    tried_ = progress;
    LoadedProgress loaded = write_changes();
    if (!loaded.unsaved) saved_ = tried_;
    // A home that cannot be written is mentioned once, not at every page.
    return std::exchange(failing_, loaded.unsaved) && loaded.unsaved ? "" : std::move(loaded.notice);
}

}  // namespace tutor::course
