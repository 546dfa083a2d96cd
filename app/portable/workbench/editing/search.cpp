#include "workbench/editing/search.h"

#include <cctype>

#include "base/text.h"

namespace tutor::workbench {
namespace {

bool is_word_byte(unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

bool splits_a_word(std::string_view text, std::size_t at) {
    return at > 0 && at < text.size() && is_word_byte(text[at - 1]) && is_word_byte(text[at]);
}

}  // namespace

std::vector<TextSelection> find_all(std::string_view text, const Search& search) {
    const auto folded = [&](std::string_view some) {
        return search.matches_case ? std::string(some) : lower_case(std::string(some));
    };
    const std::string all = folded(text);
    const std::string wanted = folded(search.text);
    std::vector<TextSelection> matches;
    for (std::size_t at = 0; !wanted.empty() && (at = all.find(wanted, at)) != std::string::npos;) {
        const std::size_t end = at + wanted.size();
        if (search.whole_words && (splits_a_word(all, at) || splits_a_word(all, end))) {
            ++at;
        } else {
            matches.push_back({at, end});
            at = end;
        }
    }
    return matches;
}

bool select_match(TextBuffer& buffer, const Search& search, std::size_t from, bool backwards) {
    const std::vector<TextSelection> matches = find_all(buffer.text(), search);
    if (matches.empty()) return false;
    const std::size_t next =
        std::ranges::lower_bound(matches, from, {}, &TextSelection::anchor) - matches.begin();
    buffer.select(matches[(next + (backwards ? matches.size() - 1 : 0)) % matches.size()]);
    return true;
}

void replace_match(TextBuffer& buffer, const Search& search, std::string_view with) {
    const TextSelection chosen{buffer.selection().begin(), buffer.selection().end()};
    if (std::ranges::count(find_all(buffer.text(), search), chosen) > 0) buffer.replace(chosen, with);
    select_match(buffer, search, buffer.selection().begin());
}

std::size_t replace_matches(TextBuffer& buffer, const Search& search, std::string_view with) {
    const std::vector<TextSelection> matches = find_all(buffer.text(), search);
    std::string text;
    std::size_t copied = 0;
    for (const TextSelection& match : matches) {
        text.append(buffer.text(), copied, match.begin() - copied).append(with);
        copied = match.end();
    }
    if (!matches.empty()) buffer.replace_text(text.append(buffer.text(), copied));
    return matches.size();
}

}  // namespace tutor::workbench
