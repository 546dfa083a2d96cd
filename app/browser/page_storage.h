// Storage in the browser. Files are read from the page's memory; the user's own, their drafts and their
// progress are also kept in localStorage, in the desktop's formats.
#pragma once

#include "storage/storage.h"

namespace tutor::browser {

class PageStorage : public storage::Storage {
public:
    /// Brings the user's files back into memory.
    PageStorage();

    /// One that the user has opened. Throws std::system_error.
    static void keep_file(const Path& file, const std::string& text);

    std::string read_source(const Path& file) override;
    Build read_program(const Path& file, const UnsavedEdits& edits, const BuildOptions& options,
                       std::uint64_t most_bytes, Origin origin) override;
    /// Also hands it to the browser as a download.
    void save_source(const Path& file, const std::string& text) override;
    std::unique_ptr<storage::Watcher> make_watcher() override;

    std::optional<storage::Draft> load_draft(const Path& source) override;
    void save_draft(const Path& source, const storage::Draft& draft) override;
    void remove_draft(const Path& source) override;
    Path set_draft_aside(const Path& source) override;

    course::LoadedProgress load_progress() override;
    std::string save_progress(const course::Progress& progress) override;

private:
    std::optional<course::Progress> saved_;
    bool is_failing_ = false;
};

}  // namespace tutor::browser
