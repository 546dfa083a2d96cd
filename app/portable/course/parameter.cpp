#include "course/parameter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "base/numbers.h"
#include "base/text.h"

namespace tutor::course {
namespace {

using Kind = Parameter::Kind;

template <typename Number>
std::optional<Number> parse_in_range(const Parameter& parameter, std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const std::optional<Number> number = parse_number<Number>(text);
    return number && *number >= parameter.lowest && *number <= parameter.highest ? number : std::nullopt;
}

std::optional<Value> parse_numbers(const Parameter& parameter, std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view word : split_words(text, ", \t\n")) {
        const auto number = parse_in_range<double>(parameter, word);
        if (!number) return std::nullopt;
        numbers.push_back(*number);
    }
    if (numbers.empty() || numbers.size() > parameter.most_numbers) return std::nullopt;
    return numbers;
}

std::optional<Value> parse_setting(const std::vector<std::string>& names, std::string_view text) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
}

std::optional<Value> parse_any_kind(const Parameter& parameter, std::string_view text) {
    switch (parameter.kind) {
        case Kind::integer: return parse_in_range<std::int64_t>(parameter, text);
        case Kind::numbers: return parse_numbers(parameter, text);
        case Kind::choice: return parse_setting(parameter.choices, text);
        case Kind::toggle: break;
    }
    const auto word =
        parse_setting({"off", "on", "false", "true", "no", "yes", "0", "1"}, lower_case(std::string(text)));
    return word ? std::optional<Value>(std::get<std::int64_t>(*word) % 2) : std::nullopt;
}

}  // namespace

Value parse_value(const Parameter& parameter, std::string_view text) {
    if (auto value = parse_any_kind(parameter, trim(text))) return std::move(*value);
    throw BadValue(fmt::format("{} takes {}, not \"{}\"", parameter.name, describe_range(parameter), text));
}

std::string value_text(const Parameter& parameter, const Value& value) {
    if (parameter.kind == Kind::toggle) return std::get<std::int64_t>(value) != 0 ? "on" : "off";
    return fmt::format("{}", fmt::join(argument_words(parameter, value), ","));
}

std::vector<std::string> argument_words(const Parameter& parameter, const Value& value) {
    if (parameter.kind == Kind::choice) return {parameter.choices.at(std::get<std::int64_t>(value))};
    if (parameter.kind != Kind::numbers) return {std::to_string(std::get<std::int64_t>(value))};
    std::vector<std::string> words;
    for (const double number : std::get<std::vector<double>>(value)) words.push_back(fmt::to_string(number));
    return words;
}

const Value& value_of(const Parameter& parameter, const Values& values) {
    const auto found = values.find(parameter.name);
    return found != values.end() ? found->second : parameter.initial;
}

bool has_few_settings(const Parameter& parameter) {
    return parameter.kind == Kind::toggle || parameter.kind == Kind::choice;
}

std::string describe_range(const Parameter& parameter) {
    const std::string range = fmt::format("from {} to {}", parameter.lowest, parameter.highest);
    switch (parameter.kind) {
        case Kind::integer: return "a whole number " + range;
        case Kind::numbers: return fmt::format("1 to {} numbers, each {}", parameter.most_numbers, range);
        case Kind::choice: return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
        case Kind::toggle: break;
    }
    return "on or off";
}

std::vector<Value> ends_of(const Parameter& parameter) {
    if (parameter.kind == Kind::integer) return {parameter.lowest, parameter.highest};
    if (parameter.kind == Kind::numbers) {
        return {std::vector<double>(1, parameter.lowest),
                std::vector<double>(parameter.most_numbers, parameter.highest)};
    }
    std::vector<Value> settings(parameter.kind == Kind::toggle ? 2 : parameter.choices.size());
    for (std::size_t index = 0; index < settings.size(); ++index)
        settings[index] = static_cast<std::int64_t>(index);
    return settings;
}

}  // namespace tutor::course
