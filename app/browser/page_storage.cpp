#include "browser/page_storage.h"

#include <fmt/core.h>

#include <utility>

#include "base/files.h"
#include "browser/host.h"
#include "remote/page_folders.h"
#include "storage/draft_format.h"
#include "storage/sources.h"

namespace tutor::browser {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_prefix = "file ";
constexpr const char* progress_key = "progress";

std::optional<std::string> stored(const std::string& key) {
    const auto value = host().call<emscripten::val>("load", key);
    return value.isString() ? std::optional(value.as<std::string>()) : std::nullopt;
}

void store(const std::string& key, const std::string& text) {
    if (!host().call<bool>("store", key, text))
        throw std::system_error(ENOSPC, std::generic_category(),
                                "this browser's storage is full or switched off");
}

std::string draft_key(const fs::path& source) {
    return "draft " + source.string();
}

/// Under a name that no file of the user's has.
fs::path keep_aside(const std::string& name, const std::string& text) {
    fs::path file;
    for (int number = 1; file.empty() || stored(std::string(file_prefix) + file.string()); ++number)
        file = fs::path(remote::page_own_folder) / fmt::format("set-aside-{}-{}", number, name);
    PageStorage::keep_file(file, text);
    host().call<void>("download", file.filename().string(), as_bytes(text));
    return file.filename();
}

/// Nothing but the page itself writes its files.
class NoWatcher : public storage::Watcher {
public:
    bool watch(const std::set<fs::path>& /*files*/) override { return true; }
    bool take_change() override { return false; }
};

/// What cannot be read is set aside.
course::LoadedProgress stored_progress() {
    const std::optional<std::string> text = stored(progress_key);
    if (!text) return {};
    try {
        const fs::path file = fs::temp_directory_path() / "progress.toml";
        write_file(file, *text);
        return {course::read_progress(file)};
    } catch (const std::runtime_error& error) {
        host().call<bool>("store", std::string(progress_key) + " set aside", *text);
        return {.notice =
                    fmt::format("Your progress could not be read, so it starts afresh ({}).", error.what())};
    }
}

}  // namespace

PageStorage::PageStorage() {
    fs::create_directories(remote::page_own_folder);
    fs::current_path(remote::page_own_folder);
    for (const std::string& key :
         emscripten::vecFromJSArray<std::string>(host().call<emscripten::val>("keys"))) {
        if (key.starts_with(file_prefix))
            write_file(key.substr(file_prefix.size()), stored(key).value_or(""));
    }
}

void PageStorage::keep_file(const Path& file, const std::string& text) {
    write_file(file, text);
    // If there is no room it still opens, and lasts as long as the page.
    host().call<bool>("store", std::string(file_prefix) + file.string(), text);
}

std::string PageStorage::read_source(const Path& file) {
    return storage::read_source(file);
}

Build PageStorage::read_program(const Path& file, const UnsavedEdits& edits, const BuildOptions& options,
                                std::uint64_t most_bytes, Origin origin) {
    return {.sources = gather_sources(storage::edited_request(file, edits, options, most_bytes, origin)),
            .options = options};
}

void PageStorage::save_source(const Path& file, const std::string& text) {
    keep_file(file, text);
    host().call<void>("download", file.filename().string(), as_bytes(text));
}

std::unique_ptr<storage::Watcher> PageStorage::make_watcher() {
    return std::make_unique<NoWatcher>();
}

std::optional<storage::Draft> PageStorage::load_draft(const Path& source) {
    const std::optional<std::string> text = stored(draft_key(source));
    try {
        return text ? std::optional(storage::parse_draft(*text)) : std::nullopt;
    } catch (const std::runtime_error& error) {
        throw storage::DamagedDraft(fmt::format("Your last edit of this file {}. It is kept as {}.",
                                                error.what(), set_draft_aside(source).string()));
    }
}

void PageStorage::save_draft(const Path& source, const storage::Draft& draft) {
    store(draft_key(source), draft_text(draft));
}

void PageStorage::remove_draft(const Path& source) {
    host().call<void>("forget", draft_key(source));
}

fs::path PageStorage::set_draft_aside(const Path& source) {
    const fs::path kept = keep_aside(source.filename(), stored(draft_key(source)).value_or(""));
    remove_draft(source);
    return kept;
}

course::LoadedProgress PageStorage::load_progress() {
    course::LoadedProgress loaded = stored_progress();
    saved_ = loaded.progress;
    return loaded;
}

std::string PageStorage::save_progress(const course::Progress& progress) try {
    if (!saved_ || progress == *saved_) return "";
    // Another tab may have saved meanwhile.
    course::Progress merged = stored_progress().progress;
    merge_changes(std::exchange(*saved_, progress), progress, merged);
    store(progress_key, progress_text(merged));
    is_failing_ = false;
    return "";
} catch (const std::system_error&) {
    return std::exchange(is_failing_, true)
               ? ""
               : "Your progress is not saved: this browser's storage is full or switched off.";
}

}  // namespace tutor::browser
