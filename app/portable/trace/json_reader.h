// Reads values from RapidJSON's document. A struct's fields are those that schema.h describes.
#pragma once

#include <fmt/core.h>
#include <rapidjson/document.h>

#include <algorithm>
#include <charconv>

#include "trace/json.h"
#include "trace/json_writer.h"

namespace tutor {

/// Three bytes of JSON can stand for a step that takes hundreds, so a text's size alone bounds nothing.
class MemoryBudget {
public:
    explicit MemoryBudget(const InputLimits& limits)
        : limit_(limits.trace_bytes), most_(4.0 * std::max(limit_, InputLimits().trace_bytes)) {}
    /// For a text from a stranger.
    explicit MemoryBudget(std::uint64_t bytes) : limit_(bytes), most_(static_cast<double>(bytes)) {}

    void spend(std::uint64_t bytes) {
        spent_ += bytes;
        if (spent_ > most_) throw too_large("once unpacked, the trace", {"trace", limit_});
    }

private:
    std::uint64_t limit_;
    double most_;
    double spent_ = 0;
};

/// A missing field keeps its default and an unknown one is ignored, so that a format can grow.
struct JsonReader {
    using Json = rapidjson::Value;
    const Json& object;
    MemoryBudget& budget;

    static void expect(bool holds, const Json& json) {
        constexpr std::array kinds{"null",   "a boolean", "a boolean",  "an object",
                                   "a list", "a string",  "this number"};
        if (!holds) throw FormatError(fmt::format("{} does not belong here", kinds.at(json.GetType())));
    }

    static std::string_view text_of(const Json& json) {
        expect(json.IsString(), json);
        return {json.GetString(), json.GetStringLength()};
    }

    template <typename T>
    void from_json(const Json& json, T& value) {
        if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
            value = text_of(json);
        } else if constexpr (std::is_arithmetic_v<T>) {
            expect(std::is_floating_point_v<T> ? json.IsNumber() : json.Is<T>(), json);
            value = json.Get<T>();
        } else if constexpr (std::is_same_v<T, Failure>) {
            // A later release may know more causes.
            if (std::ranges::count(schema::names(value), text_of(json)) > 0)
                value = static_cast<T>(index_of(text_of(json), schema::names(value)));
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(index_of(text_of(json), schema::names_of_any(value)));
        } else if constexpr (requires { value.has_value(); }) {
            if (!json.IsNull()) from_json(json, value.emplace());
        } else if constexpr (requires { value.cbegin(); }) {
            expect(json.IsArray(), json);
            budget.spend(json.Size() * sizeof(typename T::value_type));
            value.reserve(json.Size());
            for (const Json& element : json.GetArray()) from_json(element, value.emplace_back());
        } else {
            expect(json.IsObject(), json);
            JsonReader reader{json, budget};
            schema::describe_any(reader, value);
        }
    }

    static std::size_t index_of(std::string_view name, const auto& names) {
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) throw FormatError(fmt::format("unknown value \"{}\"", name));
        return found - names.begin();
    }

    template <typename T>
    JsonReader& operator()(std::string_view key, T& value) {
        return get(key, &value, [](JsonReader& reader, const Json& json, void* to) {
            reader.from_json(json, *static_cast<T*>(to));
        });
    }

    void hex(const char* key, auto& bytes) {
        std::string_view text;
        (*this)(key, text);
        bytes.reserve(text.size() / 2);
        for (std::size_t at = 0; at < text.size(); at += 2) {
            std::uint8_t byte = 0;
            const char* end = text.data() + at + 2;
            if (at + 2 > text.size() || std::from_chars(text.data() + at, end, byte, 16).ptr != end) {
                throw FormatError(fmt::format("{}: expected pairs of hex digits", key));
            }
            bytes.push_back(static_cast<std::ranges::range_value_t<decltype(bytes)>>(byte));
        }
    }

    JsonReader& get(std::string_view key, void* value, void (*read)(JsonReader&, const Json&, void*)) {
        const auto found = object.FindMember(Json(rapidjson::StringRef(key.data(), key.size())));
        try {
            if (found != object.MemberEnd()) read(*this, found->value, value);
        } catch (const FormatError& error) {
            throw FormatError(fmt::format("{}: {}", key, error.what()));
        }
        return *this;
    }
};

/// Throws FormatError and OverLimit, as the readers below do.
rapidjson::Document parse_object(std::string_view text, int nesting, MemoryBudget& budget);

/// As trace_to_json, but on one line and with no field that has its default value.
std::string trace_to_line(const Trace& trace);
/// As trace_from_json and decode, within a budget of the caller's.
Trace read_trace(std::string_view text, int nesting, MemoryBudget& budget);
Message read_message(std::string_view line, int nesting, MemoryBudget& budget);

}  // namespace tutor
