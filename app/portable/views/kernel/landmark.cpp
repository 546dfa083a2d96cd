#include "views/kernel/landmark.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "base/text.h"

namespace tutor::kernel {
namespace {

/// In the order of BlockStop::Kind.
constexpr auto stop_words = std::to_array<std::string_view>({"line", "wait", "barrier", "exit", "fault"});

template <typename Count>
bool read_count(std::string_view text, Count& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && number >= 1;
}

/// Takes `noun` and its coordinates from the front of `words`, if they are there. False if they are wrong.
bool take_coordinates(std::span<const std::string_view>& words, std::string_view noun, Coordinates& out) {
    if (words.empty() || words.front() != noun) return true;
    std::string text;
    for (words = words.subspan(1);
         !words.empty() && std::isalpha(static_cast<unsigned char>(words[0][0])) == 0;
         words = words.subspan(1))
        text.append(words.front()).append(" ");
    const auto coordinates = parse_coordinates(text);
    out = coordinates.value_or(out);
    return coordinates.has_value();
}

std::string typed_coordinates(const Coordinates& coordinates) {
    const std::size_t axes = coordinates[2] > 0 ? 3 : coordinates[1] > 0 ? 2 : 1;
    return fmt::to_string(fmt::join(std::span(coordinates).first(axes), ","));
}

}  // namespace

std::optional<Landmark> parse_landmark(std::string_view text, const Landmark& near) {
    Landmark landmark{near.block, near.thread};
    const std::size_t hash = text.find('#');
    if (hash != std::string_view::npos && !read_count(trim(text.substr(hash + 1)), landmark.nth))
        return std::nullopt;
    const std::vector<std::string_view> all = split_words(text.substr(0, hash));
    std::span words(all);
    if (words.empty() || !take_coordinates(words, "block", landmark.block) ||
        !take_coordinates(words, "thread", landmark.thread))
        return std::nullopt;
    if (words.empty()) return hash == std::string_view::npos ? std::optional(landmark) : std::nullopt;

    const auto word = std::ranges::find(stop_words, words.front());
    if (word == stop_words.end()) return std::nullopt;
    landmark.kind = static_cast<BlockStop::Kind>(word - stop_words.begin());
    const bool is_whole = landmark.kind == BlockStop::Kind::line
                              ? words.size() == 2 && read_count(words[1], landmark.line.line)
                              : words.size() == 1;
    return is_whole ? std::optional(landmark) : std::nullopt;
}

std::string landmark_text(const Landmark& landmark) {
    std::string text = fmt::format("block {} thread {}", typed_coordinates(landmark.block),
                                   typed_coordinates(landmark.thread));
    if (landmark.kind != BlockStop::Kind::line) {
        text += fmt::format(" {}", stop_words.at(static_cast<std::size_t>(landmark.kind)));
    } else if (landmark.line.line > 0) {
        text += fmt::format(" line {}", landmark.line.line);
    }
    return landmark.nth > 1 ? fmt::format("{}#{}", text, landmark.nth) : text;
}

}  // namespace tutor::kernel
