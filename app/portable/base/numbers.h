#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tutor {

/// Empty unless the whole text is one number.
template <typename Number = double>
std::optional<Number> parse_number(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace tutor
