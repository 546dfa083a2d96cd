#include "workbench/editing/own_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/paths.h"
#include "workbench/standalone.h"

namespace tutor::workbench {
namespace {

/// One name for a file, however it was reached.
std::filesystem::path true_name(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path name = std::filesystem::weakly_canonical(file, error);
    return error ? file : name;
}

}  // namespace

Document* OwnCode::open(const std::filesystem::path& file) {
    try {
        const auto [entry, is_new] = documents_.try_emplace(file, file, storage_);
        if (!is_new) entry->second.reload();
        return &entry->second;
    } catch (const BadSource&) {
        return nullptr;  // The run says why.
    }
}

void OwnCode::prepare(const std::filesystem::path& file, engine::Job& job, bool is_lesson,
                      std::uint64_t most_bytes) {
    // A slider runs one of the app's own lessons many times a second, and poll() would see its files change.
    const bool is_as_before =
        job.unedited_lesson && is_lesson_ && file == file_ && document_ && edits_.empty() &&
        read_error_.empty() && job.build.options == options_ &&
        std::ranges::none_of(documents_, [](const auto& entry) { return entry.second.is_edited(); });
    if (!is_as_before) open_and_read(file, job.build.options, is_lesson, most_bytes);
    build_.defines = job.build.defines;
    if (!read_error_.empty()) throw BadSource(read_error_);
    job.build.sources = build_.sources;
    job.build.options = build_.options;
    job.unedited_lesson = job.unedited_lesson && edits_.empty();
}

void OwnCode::open_and_read(const std::filesystem::path& file, const BuildOptions& options, bool is_lesson,
                            std::uint64_t most_bytes) {
    if (std::exchange(file_, file) != file) build_ = {};
    most_bytes_ = most_bytes;
    options_ = options;
    is_lesson_ = is_lesson;
    edits_.clear();
    const auto note_edit = [&](const Document* document) {
        if (document && (document->is_edited() || document->is_missing()))
            edits_[document->file()] = document->text();
    };
    document_ = open(true_name(file));
    if (is_lesson && document_) lesson_files_.insert(document_->file());
    note_edit(document_);
    for (const SourceFile& source : build_.sources) {
        if (documents_.contains(path_of(source))) note_edit(open(path_of(source)));
    }
    read_sources();
    select(std::exchange(selected_, 0));
}

std::filesystem::path OwnCode::path_of(const SourceFile& source) const {
    return true_name(file_.parent_path() / source.name);
}

void OwnCode::select(std::size_t source) {
    if (!document_ || source == selected_) return;
    Document* other =
        source > 0 && source < build_.sources.size() ? open(path_of(build_.sources[source])) : nullptr;
    selected_ = other ? source : 0;
    document_ = other ? other : open(true_name(file_));
    if (is_lesson_ && document_) lesson_files_.insert(document_->file());
}

void OwnCode::close() {
    selected_ = 0;
    document_ = nullptr;
    watcher_->watch({});
}

Build OwnCode::read_program(const UnsavedEdits& edits) const {
    return storage_.read_program(file_, edits, options_, most_bytes_,
                                 is_lesson_ ? Origin::course : Origin::user);
}

void OwnCode::read_sources() {
    try {
        Build read = read_program(edits_);
        build_.sources = std::move(read.sources);
        build_.options = std::move(read.options);
        read_error_.clear();
    } catch (const std::runtime_error& error) {
        // The files stay watched, so that a save which fixes the error is noticed.
        read_error_ = error.what();
        for (SourceFile& source : build_.sources) source.text.clear();
    }
    if (!document_) return;
    std::set files{file_};
    for (const SourceFile& source : build_.sources) files.insert(file_.parent_path() / source.name);
    if (!watcher_->watch(files) && may_save() && document_->notice().text.empty())
        document_->set_notice(
            {Severity::note, "Saves from other editors cannot be watched here. F5 reads the file again."});
}

bool OwnCode::poll() {
    if (!watcher_->take_change() || !document_) return false;
    const std::uint64_t revision = document_->buffer().revision();
    const std::vector<SourceFile> before = build_.sources;
    document_->reload();
    read_sources();
    // A save of a file under an unsaved edit changes nothing until the user chooses between them.
    const std::size_t skipped = selected_ == 0 ? 1 : 0;
    return document_->buffer().revision() != revision ||
           !std::ranges::equal(before | std::views::drop(skipped),
                               build_.sources | std::views::drop(skipped));
}

bool OwnCode::is_protected(const std::filesystem::path& file) const {
    static const std::string shipped = true_name(data_folder()).string() + "/";
    return lesson_files_.contains(file) || file.string().starts_with(shipped);
}

void OwnCode::save_as(const std::filesystem::path& file) {
    if (!document_) throw std::runtime_error("there is no program to save");
    const std::filesystem::path target = true_name(file);
    if (is_protected(target))
        throw std::runtime_error(fmt::format("{} is kept for a lesson: choose another place", file.string()));
    if (target == document_->file()) return document_->save();
    UnsavedEdits edits = edits_;
    edits[document_->file()] = document_->text();
    Build whole = read_program(edits);
    whole.defines = build_.defines;
    storage_.save_source(file, as_single_file(whole));
}

}  // namespace tutor::workbench
