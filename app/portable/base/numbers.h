#pragma once

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace tutor {

/// The decimal number that the text starts with, and its length, which is 0 if there is none.
/// By strtod, since the browser's C++ library has no from_chars for fractions.
inline std::pair<double, std::size_t> leading_number(std::string_view text) {
    const std::string digits(text.substr(0, text.starts_with('+') ? 0 : text.find_first_of(" \t\n\v\f\rxX")));
    char* end = nullptr;
    const double number = std::strtod(digits.c_str(), &end);
    return {number, end - digits.c_str()};
}

/// Empty unless the whole text is one number.
template <typename Number = double>
std::optional<Number> parse_number(std::string_view text) {
    if constexpr (std::is_floating_point_v<Number>) {
        const auto [number, length] = leading_number(text);
        return length > 0 && length == text.size() ? std::optional<Number>(number) : std::nullopt;
    } else {
        Number number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                        : std::nullopt;
    }
}

}  // namespace tutor
