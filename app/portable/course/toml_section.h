// Reading the course's TOML files, with errors that say where.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <string_view>

#include "course/lesson.h"

namespace tutor::course {

/// How deeply a text nests is measured before anything that recurses reads it.
struct Nesting {
    int depth = 0;
    int line = 1;  ///< Where that depth is first reached.
};

/// Tables, lists and the parts of dotted keys. The text need not be valid TOML.
Nesting toml_nesting(std::string_view text);

/// Brackets.
int expression_nesting(std::string_view expression);

/// The deepest of its Markdown, its {{if}}s and the expressions in its placeholders.
int passage_nesting(std::string_view text);

/// These throw LessonError or OverLimit.
[[noreturn]] void fail_at(const std::filesystem::path& file, std::size_t line, std::string_view problem);
void require_nesting(const std::filesystem::path& file, int line, int depth, int most);
std::string read_lesson_text(const std::filesystem::path& file, const InputLimits& limits);
toml::table parse_toml(const std::filesystem::path& file, const InputLimits& limits);

/// "b" for a/b, for a/b/ and for . inside it.
std::string name_of_folder(const std::filesystem::path& folder);

/// One TOML table. Whatever is wrong in it is reported with the file, the line and the key.
class TomlSection {
public:
    TomlSection(const std::filesystem::path& file, const toml::table& table, int nesting)
        : file_(&file), table_(&table), nesting_(nesting) {}

    int line_of(std::string_view key) const {
        const toml::node* node = table_->get(key);
        return std::max<int>(1, (node != nullptr ? node : table_)->source().begin.line);
    }

    [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
        fail_at(*file_, line_of(key), fmt::format("{}: {}", key, problem));
    }

    bool has(std::string_view key) const { return table_->contains(key); }

    bool is_integer(std::string_view key) const { return has(key) && require(key).is_integer(); }

    std::vector<std::string> keys() const {
        std::vector<std::string> names;
        for (const auto& entry : *table_) names.emplace_back(entry.first.str());
        return names;
    }

    void allow_only(const std::vector<std::string_view>& known) const {
        for (const std::string& key : keys()) {
            if (std::ranges::count(known, key) == 0)
                fail(key, fmt::format("unknown key; here there are {}", fmt::join(known, ", ")));
        }
    }

    std::string text(std::string_view key) const { return scalar<std::string>(key, "text in quotes"); }
    std::string text_or(std::string_view key, const std::string& otherwise) const {
        return has(key) ? text(key) : otherwise;
    }
    std::int64_t integer(std::string_view key) const { return scalar<std::int64_t>(key, "a whole number"); }
    /// A number from 0 up, whole or not.
    double amount(std::string_view key, double otherwise) const {
        const double found = has(key) ? require(key).value<double>().value_or(-1) : otherwise;
        if (!(found >= 0 && found <= 1e6)) fail(key, "expected a number from 0 to 1000000");
        return found;
    }
    bool flag(std::string_view key) const { return has(key) && scalar<bool>(key, "true or false"); }

    /// Markdown from this key, which may hold several.
    std::string markdown(std::string_view key, std::string found) const {
        require_nesting(*file_, line_of(key), passage_nesting(found), nesting_);
        return found;
    }

    Passage passage(std::string_view key) const { return {*file_, line_of(key), markdown(key, text(key))}; }

    /// An expression in quotes, or true or false; empty if the key is absent.
    std::string condition(std::string_view key) const {
        if (has(key) && require(key).is_boolean()) return flag(key) ? "1" : "0";
        std::string found = text_or(key, "");
        require_nesting(*file_, line_of(key), expression_nesting(found), nesting_);
        return found;
    }

    void require_version(int version) const {
        if (integer("version") != version)
            fail("version", fmt::format("this cuda-tutor reads version {} only", version));
    }

    std::vector<std::string> texts(std::string_view key) const {
        std::vector<std::string> items;
        for (const toml::node& item : list(key, toml::node_type::string, "a list of texts"))
            items.push_back(item.as_string()->get());
        return items;
    }

    std::vector<TomlSection> sections(std::string_view key) const {
        std::vector<TomlSection> items;
        for (const toml::node& item : list(key, toml::node_type::table, fmt::format("[[{}]]", key))) {
            items.emplace_back(*file_, *item.as_table(), nesting_);
        }
        return items;
    }

    TomlSection section(std::string_view key) const {
        static const toml::table none;
        if (has(key) && !table_->get(key)->is_table()) fail(key, "expected { name = value }");
        return {*file_, has(key) ? *table_->get(key)->as_table() : none, nesting_};
    }

    Value value(std::string_view key, const Parameter& parameter) const {
        try {
            return parse_value(parameter, as_typed(require(key)));
        } catch (const BadValue& error) {
            fail(key, error.what());
        }
    }

    std::filesystem::path existing_file(std::string_view key) const {
        std::filesystem::path file = file_->parent_path() / text(key);
        std::error_code absent;
        if (!std::filesystem::is_regular_file(file, absent))
            fail(key, fmt::format("there is no file {}", file.string()));
        return std::filesystem::canonical(file.parent_path(), absent) / file.filename();
    }

private:
    const toml::node& require(std::string_view key) const {
        if (!has(key)) fail(key, "this key is missing");
        return *table_->get(key);
    }

    template <typename Scalar>
    Scalar scalar(std::string_view key, std::string_view wanted) const {
        if (auto found = require(key).value_exact<Scalar>()) return *found;
        fail(key, fmt::format("expected {}", wanted));
    }

    const toml::array& list(std::string_view key, toml::node_type type, std::string_view wanted) const {
        static const toml::array none;
        const toml::array* items = has(key) ? require(key).as_array() : &none;
        if (items == nullptr || !(items->empty() || items->is_homogeneous(type)))
            fail(key, fmt::format("expected {}", wanted));
        return *items;
    }

    /// As one would type it after --set.
    static std::string as_typed(const toml::node& node) {
        if (node.is_string()) return node.as_string()->get();
        if (node.is_boolean()) return node.as_boolean()->get() ? "on" : "off";
        if (node.is_integer()) return std::to_string(node.as_integer()->get());
        if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
        if (!node.is_array()) return "...";
        std::vector<std::string> words;
        for (const toml::node& item : *node.as_array()) words.push_back(as_typed(item));
        return fmt::to_string(fmt::join(words, ","));
    }

    const std::filesystem::path* file_;
    const toml::table* table_;
    int nesting_;
};

}  // namespace tutor::course
