#include "storage/draft_format.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/text.h"

namespace tutor::storage {
namespace {

constexpr std::string_view draft_heading = "// cuda-tutor draft ";
constexpr std::string_view draft_version = "1";

}  // namespace

Draft parse_draft(std::string_view bytes) {
    const std::size_t end = bytes.find('\n');
    if (!bytes.starts_with(draft_heading) || end == std::string_view::npos)
        throw std::runtime_error("is damaged");
    const auto words = split_words(bytes.substr(draft_heading.size(), end - draft_heading.size()));
    if (!words.empty() && words[0] != draft_version)
        throw std::runtime_error("is from another version of the app");
    const std::string_view text = bytes.substr(end + 1);
    if (words.size() != 3 || words[2] != digest(text)) throw std::runtime_error("is damaged");
    return {std::string(words[1]), std::string(text)};
}

std::string draft_text(const Draft& draft) {
    return fmt::format("{}{} {} {}\n{}", draft_heading, draft_version, draft.base, digest(draft.text),
                       draft.text);
}

}  // namespace tutor::storage
