#include "course/outline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/cpp_lexer.h"
#include "base/text.h"

namespace tutor::course {
namespace {

struct Word {
    std::string_view text;
    int line = 0;
};

using Words = std::span<const Word>;

/// The tokens outside comments and preprocessor lines.
std::vector<Word> words_of(std::string_view source) {
    std::vector<Word> words;
    int line = 1;
    std::size_t counted = 0;
    bool in_directive = false;
    for (const CppToken& token : cpp_tokens(source)) {
        line += static_cast<int>(std::ranges::count(source.substr(counted, token.offset - counted), '\n'));
        counted = token.offset;
        if (token.kind == CppToken::Kind::comment) continue;
        if (token.starts_line) in_directive = token.text == "#";
        if (!in_directive) words.push_back({token.text, line});
    }
    return words;
}

bool has_word(Words words, std::string_view text) {
    return std::ranges::count(words, text, &Word::text) > 0;
}

int nesting_change(std::string_view text) {
    return text == "(" || text == "{" ? 1 : text == ")" || text == "}" ? -1 : 0;
}

/// Each ends at a `;` or a `}` outside all brackets.
std::vector<Words> statements_in(Words words) {
    std::vector<Words> statements;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        depth = std::max(0, depth + nesting_change(words[at].text));
        const std::string_view next = at + 1 < words.size() ? words[at + 1].text : "";
        const bool ends = words[at].text == ";" || (words[at].text == "}" && next != ";" && next != ",");
        if (depth > 0 || !ends || next == "else") continue;
        statements.push_back(words.subspan(start, at + 1 - start));
        start = at + 1;
    }
    return statements;
}

/// What a `for` or an `if` at its start governs.
Words governed(Words statement) {
    while (statement.size() > 1 && (statement[0].text == "for" || statement[0].text == "if")) {
        std::size_t at = 1;
        for (int depth = 0; at < statement.size() && (at == 1 || depth > 0); ++at)
            depth += nesting_change(statement[at].text);
        statement = statement.subspan(at);
    }
    return statement;
}

bool calls_cuda(Words statement) {
    for (std::size_t at = 0; at + 1 < statement.size(); ++at) {
        const std::string_view name = statement[at].text;
        const bool is_call = name.starts_with("cu") && statement[at + 1].text == "(";
        if (name == "<<<" || (is_call && !name.starts_with("cudaGetError"))) return true;
    }
    return false;
}

class Outliner {
public:
    Outliner(std::string_view source, Folding folding) : words_(words_of(source)), folding_(folding) {}

    Outline outline() && {
        for (const Words declaration : statements_in(words_)) read_declaration(declaration);
        Outline outline{std::move(functions_), std::move(symbols_)};
        for (const Routine& routine : routines_)
            outline.folds.push_back({routine.first, routine.last, summary_of(routine)});
        return outline;
    }

private:
    struct Routine {
        int first = 0;
        int last = 0;
        std::vector<std::string_view> names;  ///< What it sets from the arguments. Empty if it prints.
    };

    static std::string summary_of(const Routine& routine) {
        if (!routine.names.empty())
            return fmt::format("{}: set by the lesson's controls", fmt::join(routine.names, ", "));
        return routine.last > routine.first ? "printing" : "";
    }

    void read_declaration(Words words) {
        const std::size_t brace = std::ranges::find(words, "{", &Word::text) - words.begin();
        const Words head = words.first(brace);
        const bool is_kernel = has_word(head, "__global__");
        const bool is_on_device = is_kernel || has_word(head, "__device__") ||
                                  has_word(head, "__constant__") || has_word(head, "__managed__");
        const std::size_t bracket = std::ranges::find(head, "(", &Word::text) - head.begin();
        if (words.back().text != "}" || brace + 1 >= words.size() || bracket == 0 || bracket == head.size()) {
            if (is_on_device) symbols_.push_back(words[0].line);
            return;
        }
        const std::string_view name = head[bracket - 1].text;
        functions_.push_back({std::string(name), words[0].line, words.back().line, is_kernel});
        if (is_on_device) return;
        const std::vector<Words> body = statements_in(words.subspan(brace + 1, words.size() - brace - 2));
        if (name != "main" && !body.empty() &&
            std::ranges::all_of(body, [&](Words each) { return only_prints(each); })) {
            printers_.insert(name);
            if (folding_.printing) add(words, {});
            return;
        }
        for (const Words statement : body) read_statement(statement);
    }

    bool only_prints(Words statement) const {
        const Words rest = governed(statement);
        return !rest.empty() && printers_.contains(rest[0].text) && !has_word(rest, "else") &&
               !calls_cuda(statement);
    }

    void read_statement(Words statement) {
        if (folding_.printing && only_prints(statement)) return add(statement, {});
        if (!folding_.arguments || !has_word(statement, "argv") || calls_cuda(statement)) return;
        const Words rest = governed(statement);
        const auto is_after_name = [](const Word& word) { return word.text == "=" || word.text == "["; };
        const auto after = std::ranges::find_if(rest, is_after_name);
        if (after != rest.begin() && after != rest.end() && !has_word(rest, "{"))
            add(statement, after[-1].text);
    }

    /// Only what has its lines to itself. Neighbours of one kind become one fold.
    void add(Words statement, std::string_view name) {
        const std::size_t begin = statement.data() - words_.data();
        const std::size_t end = begin + statement.size();
        const int first = statement.front().line;
        const int last = statement.back().line;
        if ((begin > 0 && words_[begin - 1].line == first) ||
            (end < words_.size() && words_[end].line == last))
            return;
        const bool joins = !routines_.empty() && routines_.back().last + 1 == first &&
                           routines_.back().names.empty() == name.empty();
        Routine& routine = joins ? routines_.back() : routines_.emplace_back(Routine{first});
        routine.last = last;
        if (!name.empty()) routine.names.push_back(name);
    }

    std::vector<Word> words_;
    Folding folding_;
    std::set<std::string_view> printers_{"printf", "puts", "putchar"};
    std::vector<FunctionLines> functions_;
    std::vector<int> symbols_;
    std::vector<Routine> routines_;
};

}  // namespace

Outline outline_of(std::string_view source, Folding folding) {
    return Outliner(source, folding).outline();
}

std::vector<int> lines_holding(std::string_view source, std::span<const std::string> texts) {
    std::vector<int> numbers;
    int number = 0;
    for (const std::string_view line : split_lines(source)) {
        ++number;
        if (std::ranges::any_of(texts, [&](const std::string& text) { return contains(line, text); }))
            numbers.push_back(number);
    }
    return numbers;
}

std::vector<Fold> folds_sparing(std::vector<Fold> folds, std::span<const int> lines) {
    std::erase_if(folds, [&](const Fold& fold) {
        return std::ranges::any_of(lines, [&](int line) { return line >= fold.first && line <= fold.last; });
    });
    return folds;
}

}  // namespace tutor::course
