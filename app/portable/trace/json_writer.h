// Writes values through RapidJSON, straight to text. A struct's fields are those that schema.h describes.
#pragma once

#include <rapidjson/prettywriter.h>

#include <cmath>
#include <utility>

#include "base/utf8.h"
#include "trace/schema.h"

namespace tutor {

namespace schema {

/// A struct of another format describes itself, and an enum of one has `names` beside it.
void describe_any(auto& io, auto& it) {
    if constexpr (requires { it.describe_to(io); }) {
        it.describe_to(io);
    } else {
        describe(io, it);
    }
}

constexpr auto names_of_any(auto value) {
    return names(value);
}

}  // namespace schema

/// `compact` is for the protocol: one line, and no field that has its default value.
template <bool compact>
class BasicJsonWriter {
public:
    explicit BasicJsonWriter(unsigned indent = 2) {
        if constexpr (!compact) out_.SetIndent(' ', indent);
    }

    std::string text() const { return {buffer_.GetString(), buffer_.GetSize()}; }

    void object(const auto& write_fields) {
        out_.StartObject();
        write_fields();
        out_.EndObject();
    }

    void array(const auto& write_elements) {
        out_.StartArray();
        write_elements();
        out_.EndArray();
    }

    /// A field that holds an object for each element.
    void list(std::string_view name, const auto& elements, const auto& write_fields) {
        key(name).array([&] {
            for (const auto& element : elements) object([&] { write_fields(element); });
        });
    }

    /// A value must follow. The name must be UTF-8.
    BasicJsonWriter& key(std::string_view name) {
        out_.Key(name.data(), name.size());
        return *this;
    }

    /// Bytes that are not UTF-8 become U+FFFD. NaN and infinity, which JSON lacks, become null.
    template <typename T>
    void value(const T& it) {
        if constexpr (std::is_same_v<T, std::nullptr_t>) {
            out_.Null();
        } else if constexpr (std::is_same_v<T, bool>) {
            out_.Bool(it);
        } else if constexpr (std::is_floating_point_v<T>) {
            std::isfinite(it) ? out_.Double(it) : out_.Null();
        } else if constexpr (std::is_integral_v<T>) {
            std::is_signed_v<T> ? out_.Int64(it) : out_.Uint64(it);
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            const std::string valid = valid_utf8(it);
            out_.String(valid.data(), valid.size());
        } else if constexpr (std::is_enum_v<T>) {
            value(schema::names_of_any(it).at(static_cast<std::size_t>(it)));
        } else if constexpr (requires { it.has_value(); }) {
            it ? value(*it) : value(nullptr);
        } else if constexpr (requires { it.cbegin(); }) {
            array([&] {
                for (const auto& element : it) value(element);
            });
        } else {
            object([&] { fields_of(it); });
        }
    }

    /// One field.
    template <typename T>
    BasicJsonWriter& operator()(std::string_view name, const T& field) {
        if constexpr (compact) {
            // A description may also give a value that it made, which lies outside the struct.
            const std::uintptr_t offset = address_of(field) - struct_.address;
            if (offset < struct_.size &&
                field == *reinterpret_cast<const T*>(struct_.default_address + offset))
                return *this;
        }
        key(name).value(field);
        return *this;
    }

    void hex(std::string_view name, const auto& bytes) {
        if (compact && bytes.empty()) return;
        std::string digits(2 * bytes.size() + 2, '"');
        char* next = &digits[1];
        for (const auto element : bytes) {
            const auto byte = static_cast<std::uint8_t>(element);
            *next++ = "0123456789abcdef"[byte >> 4];
            *next++ = "0123456789abcdef"[byte & 15];
        }
        key(name).out_.RawValue(digits.data(), digits.size(), rapidjson::kStringType);
    }

    template <typename T>
    void fields_of(const T& it) {
        static const T default_value{};
        const auto outer = std::exchange(struct_, {address_of(it), sizeof it, address_of(default_value)});
        // The schema serves reading too, so it takes no const; writing changes nothing.
        schema::describe_any(*this, const_cast<T&>(it));
        struct_ = outer;
    }

private:
    static std::uintptr_t address_of(const auto& it) { return reinterpret_cast<std::uintptr_t>(&it); }

    using Buffer = rapidjson::StringBuffer;
    Buffer buffer_;
    std::conditional_t<compact, rapidjson::Writer<Buffer>, rapidjson::PrettyWriter<Buffer>> out_{buffer_};
    /// The struct that is being written, and a default one to compare its fields with.
    struct {
        std::uintptr_t address = 0;
        std::size_t size = 0;
        std::uintptr_t default_address = 0;
    } struct_;
};

using JsonWriter = BasicJsonWriter<false>;

}  // namespace tutor
