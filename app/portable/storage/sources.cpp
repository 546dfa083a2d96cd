#include "storage/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/cpp_lexer.h"
#include "base/input_limits.h"
#include "base/text.h"

namespace tutor::storage {
namespace {

namespace fs = std::filesystem;

std::string as_text(const fs::path& file, std::string_view bytes) {
    auto text = normalize_text(bytes);
    if (!text)
        throw BadSource(fmt::format("{} is not a text file in UTF-8, UTF-16 or Latin-1", file.string()));
    return std::move(*text);
}

struct Include {
    std::string name;
    bool is_quoted = true;  ///< So it may lie beside the file that includes it.
};

/// What each `#include` names, and each quoted name in a `#define` if an `#include` uses a macro.
std::vector<Include> includes_of(std::string_view text) {
    std::vector<Include> included;
    std::vector<Include> defined;
    bool includes_a_macro = false;
    for (const auto& [directive, operands, offset] : cpp_directives(text)) {
        const auto quoted = std::ranges::find(operands, CppToken::Kind::quoted, &CppToken::kind);
        const std::string name(quoted == operands.end() ? "" : unquoted(*quoted));
        const bool is_include = directive.starts_with("include") && !operands.empty();
        if (is_include && operands[0].text == "<") {
            const std::string_view rest = text.substr(operands[0].end());
            included.push_back({std::string(rest.substr(0, rest.find_first_of(">\n"))), false});
            continue;
        }
        includes_a_macro |= is_include && name.empty();
        if (!name.empty() && (is_include || directive == "define"))
            (is_include ? included : defined).push_back({name});
    }
    if (includes_a_macro) included.insert(included.end(), defined.begin(), defined.end());
    return included;
}

std::string read_within(const fs::path& file, std::uint64_t most_bytes) {
    std::error_code error;
    const auto status = fs::status(file, error);
    if (error) throw BadSource(fmt::format("cannot read {}: {}", file.string(), error.message()));
    if (!fs::is_regular_file(status)) throw BadSource(fmt::format("{} is not a file", file.string()));
    try {
        return as_text(file, read_file_within(file, {"source", most_bytes}));
    } catch (const std::system_error& failure) {
        throw BadSource(failure.what());
    }
}

bool leads_out(const fs::path& name) {
    return name.empty() || name.is_absolute() || *name.begin() == "..";
}

/// Wherever its links lead.
bool lies_beside(const fs::path& file, const fs::path& main_file) {
    std::error_code absent;
    const fs::path folder = fs::canonical(fs::absolute(main_file, absent).parent_path(), absent);
    return !leads_out(fs::canonical(file, absent).lexically_relative(folder));
}

std::string main_text(const SourceRequest& request) {
    if (request.text) {
        if (request.text->size() > request.most_source_bytes)
            throw too_large(request.file.string(), {"source", request.most_source_bytes});
        return as_text(request.file, *request.text);
    }
    if (std::error_code absent;
        request.confined && fs::exists(request.file, absent) && !lies_beside(request.file, request.file))
        throw BadSource(fmt::format("{} is a link to a file outside its folder", request.file.string()));
    return read_within(request.file, request.most_source_bytes);
}

class SourceGatherer {
public:
    explicit SourceGatherer(const SourceRequest& request) : request_(request) {}

    std::vector<SourceFile> gather() && {
        add(request_.file.filename(), request_.file, main_text(request_));
        for (const std::string& name : request_.options.files) {
            if (fs::path(name) == sources_[0].name || std::ranges::count(request_.options.files, name) > 1)
                throw BadSource(fmt::format("{} is named twice", name));
            add(name, folder_ / name, text_of(folder_ / name));
        }
        const std::size_t units = sources_.size();
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            for (const Include& include : includes_of(sources_[index].text))
                add_included(index, include, units);
        }
        return std::move(sources_);
    }

private:
    std::string text_of(const fs::path& file) const {
        std::error_code absent;
        const auto edit = request_.other_edits.find(fs::weakly_canonical(file, absent));
        return edit != request_.other_edits.end() ? as_text(file, edit->second)
                                                  : read_within(file, request_.most_source_bytes);
    }

    void add(const std::string& name, const fs::path& file, std::string text) {
        if (sources_.size() == most_source_files) {
            throw OverLimit(fmt::format("{} includes more than the limit of {} local files",
                                        request_.file.string(), most_source_files));
        }
        if ((total_bytes_ += text.size()) > request_.most_source_bytes && !sources_.empty())
            throw too_large(request_.file.string() + ", with its includes,",
                            {"source", request_.most_source_bytes});
        sources_.push_back({.name = name, .text = std::move(text)});
        on_disk_.push_back(file);
    }

    /// A compiled file that is also included is listed twice, since the compiler knows it by another name.
    void add_included(std::size_t from, const Include& include, std::size_t units) {
        std::vector<std::pair<fs::path, fs::path>> folders;  // As named, and on disk.
        if (include.is_quoted)
            folders.emplace_back(fs::path(sources_[from].name).parent_path(), on_disk_[from].parent_path());
        for (const fs::path folder : request_.options.include_folders) {
            if (folder.is_relative()) folders.emplace_back(folder, folder_ / folder);
        }
        for (const auto& [named, on_disk] : folders) {
            const fs::path file = on_disk / include.name;
            const std::string name = (named / include.name).lexically_normal();
            if (std::error_code absent; !fs::is_regular_file(file, absent)) continue;
            const bool seen =
                std::ranges::count(std::span(sources_).subspan(units), name, &SourceFile::name) != 0;
            const bool is_barred =
                request_.confined && (leads_out(name) || !lies_beside(file, request_.file));
            if (!seen && !is_barred) add(name, file, text_of(file));
            return;
        }
    }

    const SourceRequest& request_;
    const fs::path folder_ = request_.file.parent_path();
    std::vector<SourceFile> sources_;
    std::vector<fs::path> on_disk_;  ///< As written, because `..` after a symbolic link is not what it seems.
    std::uint64_t total_bytes_ = 0;
};

}  // namespace

SourceRequest edited_request(const fs::path& file, const UnsavedEdits& edits, const BuildOptions& options,
                             std::uint64_t most_bytes, Origin origin) {
    std::error_code absent;
    const auto own = edits.find(fs::weakly_canonical(file, absent));
    return {.file = file,
            .text = own != edits.end() ? std::optional(own->second) : std::nullopt,
            .most_source_bytes = most_bytes,
            .options = options,
            .other_edits = edits,
            .origin = origin};
}

std::string read_source(const fs::path& file, std::uint64_t most_bytes) {
    try {
        return read_within(file, most_bytes);
    } catch (const OverLimit& error) {
        throw BadSource(error.what());
    }
}

std::vector<SourceFile> gather_sources(const SourceRequest& request) {
    return SourceGatherer(request).gather();
}

bool mentions_own_name(const std::vector<SourceFile>& sources) {
    return std::ranges::any_of(sources, [](const SourceFile& source) {
        return std::ranges::any_of(
            std::initializer_list<std::string_view>{"_FILE", "assert", "source_location"},
            [&](std::string_view word) { return contains(source.text, word); });
    });
}

}  // namespace tutor::storage
