// The user's own files that a compilation reads.
#pragma once

#include <vector>

#include "base/input_limits.h"
#include "trace/build.h"

namespace tutor::storage {

constexpr std::size_t most_source_bytes = InputLimits{}.source_bytes;
constexpr std::size_t most_source_files = 500;

/// A program on disk.
struct SourceRequest {
    std::filesystem::path file;
    std::optional<std::string> text;   ///< Compiled in place of what the file holds: an unsaved edit.
    std::vector<std::string> defines;  ///< "NAME=VALUE"
    bool optimize = false;
    std::uint64_t most_source_bytes = InputLimits{}.source_bytes;  ///< With the local files that it includes.
    bool confined = false;  ///< Other people's code may include only what is in its own folder.

    BuildOptions options;
    UnsavedEdits other_edits;  ///< As `text`, for the program's other files.
    /// With no options, those of a compile_commands.json that lists the file apply, unless it is confined.
    Origin origin = Origin::user;

    bool operator==(const SourceRequest&) const = default;
};

/// For Storage::read_program.
SourceRequest edited_request(const std::filesystem::path& file, const UnsavedEdits& edits,
                             const BuildOptions& options, std::uint64_t most_bytes, Origin origin);

/// A file's text as the compiler takes it: UTF-8 with LF line ends. Throws BadSource, also
/// for one that is too large.
std::string read_source(const std::filesystem::path& file, std::uint64_t most_bytes = most_source_bytes);

/// The main file, the options' further files, then each local file that they may include, whatever `#if`
/// decides. No `debug_path` is set.
/// A confined program gets only those within its own folder. Throws BadSource and OverLimit.
std::vector<SourceFile> gather_sources(const SourceRequest& request);

/// Whether the program can tell what its file is called, as through __FILE__ or assert.
bool mentions_own_name(const std::vector<SourceFile>& sources);

}  // namespace tutor::storage
