// Finding and replacing in the editor's text.
#pragma once

#include "workbench/editing/text_buffer.h"

namespace tutor::workbench {

struct Search {
    std::string text;
    bool matches_case = false;
    bool whole_words = false;

    bool operator==(const Search&) const = default;
};

/// In order, and none overlapping another.
std::vector<TextSelection> find_all(std::string_view text, const Search& search);

/// Selects the first match that starts at or after `from`, or backwards the last that starts before it. It
/// goes round at the ends. False if there is none.
bool select_match(TextBuffer& buffer, const Search& search, std::size_t from, bool backwards = false);

/// Replaces the selection if it is a match, and selects the next.
void replace_match(TextBuffer& buffer, const Search& search, std::string_view with);

/// As one change. Returns how many there were.
std::size_t replace_matches(TextBuffer& buffer, const Search& search, std::string_view with);

}  // namespace tutor::workbench
