#include "findings/source_code.h"

#include <algorithm>

namespace tutor::findings {
namespace {

/// The next token outside the bracket that this one may open.
const Token* step_over(const Token* token) {
    return (token->closer != nullptr ? token->closer : token) + 1;
}

bool starts_guard(const Token& token) {
    return is_one_of(token, {"if", "for", "while"}) && (&token + 1)->is("(") &&
           (&token + 1)->closer != nullptr;
}

/// Whether code at `use` can see a name that is declared at `name`.
bool is_in_scope(const Token& name, const Token& use) {
    const Token* scope = name.parent;
    if (scope != nullptr && scope->is("(")) {
        if (!(scope - 1)->is("for")) return false;
        scope = scope->parent;
    }
    return scope == nullptr || (scope->closer != nullptr && &use < scope->closer);
}

bool stands_alone(Tokens statement) {
    return !statement.empty() && statement.front().starts_line && (&statement.back() + 1)->starts_line &&
           is_one_of(*(statement.data() - 1), {";", "{", "}"});
}

}  // namespace

bool is_one_of(const Token& token, std::initializer_list<std::string_view> spellings) {
    return std::ranges::find(spellings, token.text) != spellings.end();
}

Tokens inside(const Token& opener) {
    return opener.closer != nullptr ? Tokens(&opener + 1, opener.closer) : Tokens();
}

std::vector<Tokens> split(Tokens tokens, std::initializer_list<std::string_view> separators) {
    std::vector<Tokens> parts;
    const Token* begin = tokens.data();
    const Token* const end = begin + tokens.size();
    for (const Token* token = begin; token < end; token = step_over(token)) {
        if (!is_one_of(*token, separators)) continue;
        parts.emplace_back(begin, token);
        begin = token + 1;
    }
    if (!tokens.empty()) parts.emplace_back(begin, end);
    return parts;
}

const Token* find_token(Tokens tokens, std::string_view spelling) {
    const auto found = std::ranges::find(tokens, spelling, &Token::text);
    return found != tokens.end() ? &*found : nullptr;
}

bool holds(Tokens tokens, const Token& token) {
    return !tokens.empty() && &tokens.front() <= &token && &token <= &tokens.back();
}

std::string_view text_of(Tokens tokens) {
    if (tokens.empty()) return {};
    return {tokens.front().text.data(), tokens.back().end() - tokens.front().offset};
}

SourceCode::SourceCode(int file, std::string_view text) : file_(file), text_(text), tokens_(1) {
    int line = 1;
    std::size_t counted = 0;
    for (const CppToken& token : cpp_tokens(text)) {
        line += static_cast<int>(std::ranges::count(text.substr(counted, token.offset - counted), '\n'));
        counted = token.offset;
        if (token.kind != CppToken::Kind::comment) tokens_.push_back({token, line});
    }
    tokens_.push_back({{.offset = text.size(), .starts_line = true}, line + 1});
    std::vector<Token*> open;
    for (Token& token : tokens_) {
        if (is_one_of(token, {")", "]", "}"}) && !open.empty()) {
            open.back()->closer = &token;
            open.pop_back();
        }
        token.parent = open.empty() ? nullptr : open.back();
        if (is_one_of(token, {"(", "[", "{"})) open.push_back(&token);
    }
}

Tokens SourceCode::line(int number) const {
    const auto found = std::ranges::equal_range(all(), number, {}, &Token::line);
    return {found.begin(), found.end()};
}

std::vector<Tokens> SourceCode::arguments_of(int number, std::string_view function) const {
    // The compiler may give a call that spans lines any one of them.
    constexpr int longest_call = 6;
    for (int first = number; first > number - longest_call; --first) {
        const Token* const name = find_token(line(first), function);
        if (name == nullptr) continue;
        const Token* const end = end_of_statement(name);
        if (end->line < number) break;
        if (function != "<<<")
            return (name + 1)->is("(") ? split(inside(*(name + 1)), {","}) : std::vector<Tokens>();
        const Token* const close = find_token({name, end}, ">>>");
        return close != nullptr ? split({name + 1, close}, {","}) : std::vector<Tokens>();
    }
    return {};
}

Tokens SourceCode::function_around(const Token& token) {
    Tokens body;
    for (const Token* open = token.parent; open != nullptr; open = open->parent) {
        if (open->is("{") && is_one_of(*(open - 1), {")", "const", "override", "noexcept"}))
            body = inside(*open);
    }
    return body;
}

std::optional<Definition> SourceCode::definition_of(const Token& use) const {
    if (!use.is_word() || is_one_of(*(&use - 1), {".", "->", "::"})) return std::nullopt;
    for (const Token* name = &use - 1; name > tokens_.data(); --name) {
        if (!name->is(use.text) || is_one_of(*(name - 1), {".", "->"})) continue;
        const Token* const next = name + 1;
        if ((name - 1)->is("define"))
            return Definition{name, {next, std::ranges::find_if(next, &tokens_.back(), &Token::starts_line)}};
        if (!is_in_scope(*name, use)) continue;
        const bool is_constructed = is_one_of(*next, {"(", "{"}) && next->closer != nullptr &&
                                    is_one_of(*(name - 1), {"dim3", ","}) &&
                                    is_one_of(*(next->closer + 1), {";", ","});
        if (is_constructed) return Definition{name, inside(*next)};
        if (!next->is("=")) continue;
        const Token* end = next + 1;
        while (end < &tokens_.back() && !is_one_of(*end, {",", ";", ")", "}"})) end = step_over(end);
        if (&use >= end) return Definition{name, {next + 1, end}};
    }
    return std::nullopt;
}

std::vector<Definition> SourceCode::definitions_behind(Tokens expression) const {
    constexpr std::size_t most_definitions = 24;
    constexpr std::size_t longest_expression = 200;
    std::vector<Definition> found;
    for (std::size_t next = 0; next <= found.size(); ++next) {
        const Tokens tokens = next == 0 ? expression : found[next - 1].value;
        for (const Token& token : tokens.first(std::min(tokens.size(), longest_expression))) {
            const auto definition = found.size() < most_definitions ? definition_of(token) : std::nullopt;
            if (definition && std::ranges::count(found, definition->name, &Definition::name) == 0)
                found.push_back(*definition);
        }
    }
    return found;
}

bool SourceCode::depends_on(Tokens expression, std::string_view spelling) const {
    return find_token(expression, spelling) != nullptr ||
           std::ranges::any_of(definitions_behind(expression), [&](const Definition& each) {
               return find_token(each.value, spelling) != nullptr;
           });
}

/// Its last token. That of an `if` is its first branch's.
const Token* SourceCode::end_of_statement(const Token* first) const {
    const Token* const last = &tokens_.back() - 1;
    while (first < last && starts_guard(*first)) first = step_over(first + 1);
    if (first->is("{") && first->closer != nullptr) return first->closer;
    while (first < last && !first->is(";") && !first->is("}")) first = step_over(first);
    return std::min(first, last);
}

std::vector<Guard> SourceCode::guards_of(const Token& token) const {
    std::vector<Guard> guards;
    for (const Token& keyword : function_around(token)) {
        if (&keyword > &token) break;
        if (!starts_guard(keyword)) continue;
        const Token& open = *(&keyword + 1);
        Guard guard{&keyword, {}, inside(open), {open.closer + 1, end_of_statement(open.closer + 1) + 1}};
        if (const auto clauses = split(guard.condition, {";"}); keyword.is("for")) {
            guard.start = clauses.size() == 3 ? clauses[0] : Tokens();
            guard.condition = clauses.size() == 3 ? clauses[1] : Tokens();
        }
        const bool encloses = holds(guard.body, token) || holds(inside(open), token);
        if (!encloses && keyword.is("if") && is_in_scope(keyword, token))
            guard.exit = find_token(guard.body, "return");
        if (encloses || guard.exit != nullptr) guards.push_back(guard);
    }
    return guards;
}

Tokens SourceCode::statement_apart_from(const Token& token, const Token* other) const {
    for (const Guard& guard : guards_of(token)) {
        if (guard.exit != nullptr || guard.body.empty()) continue;
        const Token* last = &guard.body.back();
        while ((last + 1)->is("else") && last + 2 < &tokens_.back()) last = end_of_statement(last + 2);
        const Tokens whole(guard.keyword, last + 1);
        if (other == nullptr || !holds(whole, *other)) return whole;
    }
    const Token* first = &token;
    while (first->parent != nullptr && !first->parent->is("{")) first = first->parent;
    while (first - 1 > tokens_.data() && !is_one_of(*(first - 1), {";", "{", "}"})) --first;
    return {first, end_of_statement(first) + 1};
}

std::string_view SourceCode::indent_of(const Token& token) const {
    const std::size_t begin = text_.rfind('\n', token.offset) + 1;
    return text_.substr(begin, text_.find_first_not_of(" \t", begin) - begin);
}

Edit SourceCode::replace(Tokens tokens, std::string_view with) const {
    const std::size_t begin = text_.rfind('\n', tokens.front().offset) + 1;
    const std::size_t after = tokens.back().end();
    std::string text(text_.substr(begin, tokens.front().offset - begin));
    text.append(with).append(text_.substr(after, text_.find('\n', after) - after));
    return {where(tokens.front()), tokens.back().line - tokens.front().line + 1, text + "\n"};
}

std::optional<Edit> SourceCode::insert_before(Tokens statement, std::string_view code) const {
    if (!stands_alone(statement)) return std::nullopt;
    return Edit{where(statement.front()), 0, std::string(indent_of(statement.front())).append(code) + "\n"};
}

std::optional<Edit> SourceCode::insert_after(Tokens statement, std::string_view code) const {
    std::optional<Edit> edit = insert_before(statement, code);
    if (edit) edit->where.line = statement.back().line + 1;
    return edit;
}

}  // namespace tutor::findings
