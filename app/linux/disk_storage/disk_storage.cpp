#include "disk_storage/disk_storage.h"

#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "disk_storage/file_watcher.h"

namespace tutor::storage {

namespace fs = std::filesystem;

std::string DiskStorage::read_source(const fs::path& file) {
    return storage::read_source(file);
}

Build DiskStorage::read_program(const fs::path& file, const UnsavedEdits& edits, const BuildOptions& options,
                                std::uint64_t most_bytes, Origin origin) {
    return compiler::read_build(edited_request(file, edits, options, most_bytes, origin));
}

void DiskStorage::save_source(const fs::path& file, const std::string& text) {
    std::error_code absent;
    const fs::file_status old = fs::status(file, absent);
    if (!fs::exists(old)) return write_file(file, text);
    // Replacing a file takes only its folder's permission, which would get round the file's own.
    const bool read_only = (old.permissions() & fs::perms::owner_write) == fs::perms::none;
    if (!fs::is_regular_file(old) || read_only || access(file.c_str(), W_OK) != 0)
        throw std::system_error(EACCES, std::generic_category(), "cannot write " + file.string());
    const fs::path target = fs::canonical(file);
    write_file(target, contains(read_file(target), "\r\n") ? replace_all(text, "\n", "\r\n") : text);
    fs::permissions(target, old.permissions(), absent);
}

std::unique_ptr<Watcher> DiskStorage::make_watcher() {
    return std::make_unique<FileWatcher>(wake_);
}

course::LoadedProgress DiskStorage::load_progress() {
    course::LoadedProgress loaded = course::load_progress(progress_file_);
    keeper_.emplace(progress_file_, loaded.progress);
    return loaded;
}

std::string DiskStorage::save_progress(const course::Progress& progress) {
    return keeper_ ? keeper_->save(progress) : "";
}

}  // namespace tutor::storage
