// Which file is being edited, what to compile in its place, and when it changed.
#pragma once

#include <map>
#include <set>

#include "base/input_limits.h"
#include "engine/job.h"
#include "workbench/editing/document.h"

namespace tutor::workbench {

/// Keeps each file that was opened, so that its undo history is there on coming back.
class OwnCode {
public:
    explicit OwnCode(storage::Storage& storage) : storage_(storage), watcher_(storage.make_watcher()) {}

    /// Makes `file` the one being edited, and gives the job its sources as the window shows them. A lesson's
    /// file is never written. Throws BadSource if they cannot be read, or hold more than `most_bytes`.
    void prepare(const std::filesystem::path& file, engine::Job& job, bool is_lesson,
                 std::uint64_t most_bytes = InputLimits().source_bytes);
    void close();
    /// True if another program's save has changed what would be compiled.
    bool poll();

    /// Makes the last job's source of this index the one that is edited.
    void select(std::size_t source);
    std::size_t selected() const { return selected_; }
    /// The selected file. Null for a recording, and for a file that cannot be read.
    Document* document() { return document_; }
    const Document* document() const { return document_; }
    bool is_edited() const { return document_ && document_->is_edited(); }
    /// The last job was given a text in its file's place.
    bool ran_an_edit() const { return document_ && !edits_.empty(); }
    bool may_save() const { return document_ && !is_protected(document_->file()); }

    /// Writes the program as one file that builds alone. Throws std::runtime_error with the reason.
    void save_as(const std::filesystem::path& file);

private:
    bool is_protected(const std::filesystem::path& file) const;
    Document* open(const std::filesystem::path& file);
    void open_and_read(const std::filesystem::path& file, const BuildOptions& options, bool is_lesson,
                       std::uint64_t most_bytes);
    Build read_program(const UnsavedEdits& edits) const;
    void read_sources();
    std::filesystem::path path_of(const SourceFile& source) const;

    storage::Storage& storage_;
    std::unique_ptr<storage::Watcher> watcher_;
    std::map<std::filesystem::path, Document> documents_;
    std::set<std::filesystem::path> lesson_files_;
    Document* document_ = nullptr;
    std::size_t selected_ = 0;

    // These describe the last job.
    std::filesystem::path file_;
    UnsavedEdits edits_;
    BuildOptions options_;
    bool is_lesson_ = false;
    std::uint64_t most_bytes_ = 0;
    Build build_;
    std::string read_error_;
};

}  // namespace tutor::workbench
