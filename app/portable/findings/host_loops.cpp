#include "findings/host_loops.h"

#include <algorithm>
#include <charconv>

namespace tutor::findings {
namespace {

bool is_changed_in(Tokens code, std::string_view name) {
    return std::ranges::any_of(code, [&](const Token& token) {
        return token.is(name) &&
               (is_one_of(*(&token - 1), {"++", "--", "&", ">>"}) ||
                is_one_of(*(&token + 1),
                          {"=", "++", "--", "+=", "-=", "*=", "/=", "%=", ">>=", "<<=", "&=", "|=", "^="}));
    });
}

/// Works out sums and products of numbers, macros, and the variables that a step shows.
struct HostArithmetic {
    const History& history;
    const CallSite& site;
    Tokens between;  ///< The code from the step to the expression. A variable that it changes is not known.

    std::optional<std::int64_t> value_of(Tokens expression, int depth = 0) const {
        constexpr int deepest = 8;
        if (expression.empty() || depth > deepest) return std::nullopt;
        if (expression[0].closer == &expression.back()) return value_of(inside(expression[0]), depth + 1);
        if (expression.size() == 1) return value_of(expression[0], depth);
        if (split(expression, {"/", "%", "<<", ">>", "&", "|", "^", "?", "&&", "||"}).size() > 1)
            return std::nullopt;
        auto terms = split(expression, {"+", "-"});
        if (terms.size() == 1) terms = split(expression, {"*"});
        if (terms.size() == 1) return std::nullopt;
        const Token* const sign = terms.back().data() - 1;
        const auto left = value_of({expression.data(), sign}, depth + 1);
        const auto right = value_of(terms.back(), depth + 1);
        if (!left || !right || std::max(std::abs(*left), std::abs(*right)) > INT32_MAX) return std::nullopt;
        return sign->is("+") ? *left + *right : sign->is("-") ? *left - *right : *left * *right;
    }

    std::optional<std::int64_t> value_of(const Token& token, int depth) const {
        if (!token.is_word()) {
            std::int32_t number = 0;
            const char* const end = token.text.data() + token.text.size();
            return std::from_chars(token.text.data(), end, number).ptr == end ? std::optional(number)
                                                                              : std::nullopt;
        }
        if (is_changed_in(between, token.text)) return std::nullopt;
        if (const auto variable = history.local_named(token.text, site.frame.function, before(site.step))) {
            const TypeKind kind = history.type(history.region(*variable).type).kind;
            const auto bits = history.value({*variable}, before(site.step));
            const bool is_integer = kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
            return is_integer && bits && *bits <= INT32_MAX ? std::optional<std::int64_t>(*bits)
                                                            : std::nullopt;
        }
        const SourceCode& code = history.source(site.frame.where);
        const auto constant = code.definition_of(token);
        if (!constant || constant->value.empty()) return std::nullopt;
        // A macro is pasted as it stands, so a bare sum in one would bind otherwise.
        const bool is_macro =
            (constant->name - 1)->is("define") && split(constant->value, {"+", "-"}).size() == 1;
        const bool is_global_constant =
            constant->name->parent == nullptr &&
            std::ranges::any_of(code.line(constant->name->line), [](const Token& each) {
                return is_one_of(each, {"const", "constexpr"});
            });
        return is_macro || is_global_constant ? value_of(constant->value, depth + 1) : std::nullopt;
    }
};

bool counts_up_by_one(const Guard& loop, std::string_view counter) {
    const auto clauses = split(inside(*(loop.keyword + 1)), {";"});
    return clauses.size() == 3 && clauses[2].size() == 2 && find_token(clauses[2], "++") != nullptr &&
           find_token(clauses[2], counter) != nullptr && !is_changed_in(loop.body, counter);
}

/// Whether no pass can end, or branch off, before it comes to this token.
bool is_reached_in_every_pass(const Guard& loop, const Token& token) {
    return std::ranges::none_of(loop.body, [&](const Token& each) {
        return is_one_of(each, {"break", "continue", "return", "goto", "exit"}) ||
               (&each < &token && is_one_of(each, {"?", "&&", "||", "else", "switch", "sizeof"}));
    });
}

/// What follows an `=` after this token.
Tokens assigned_at(const Token& target) {
    if (!(&target + 1)->is("=") || target.parent == nullptr || target.parent->closer == nullptr) return {};
    const auto parts = split({&target + 2, target.parent->closer}, {",", ";"});
    return parts.empty() ? Tokens() : parts[0];
}

}  // namespace

bool ArrayLoop::uses_other_indices() const {
    return std::ranges::any_of(bound.guard->body, [&](const Token& open) {
        return open.is("[") && inside(open).size() > 1 &&
               find_token(inside(open), bound.value[0].text) != nullptr;
    });
}

std::optional<CallSite> site_of(const History& history, StepIndex step, std::string_view array) {
    const Step& call = history.step(step);
    for (const Frame& frame : call.stack) {
        if (!history.local_named(array, frame.function, before(step))) continue;
        const SourceCode& code = history.source(frame.where);
        const Tokens line = code.line(frame.where.line);
        const Token* name = find_token(line, call.launch ? "<<<" : std::string_view(call.call));
        if (name == nullptr) name = find_token(line, array);
        const Tokens body = name != nullptr ? SourceCode::function_around(*name) : Tokens();
        const Tokens statement = body.empty() ? Tokens() : code.statement_apart_from(*name, name);
        if (statement.empty() || !holds(body, statement.front()) || !holds(body, statement.back())) break;
        return CallSite{
            step, frame, name, {body.data(), statement.data()}, {&statement.back() + 1, &body.back() + 1}};
    }
    return std::nullopt;
}

std::vector<const Token*> mentions_of(Tokens code, std::string_view array) {
    std::vector<const Token*> found;
    for (const Token& name : code) {
        if (!name.is(array) || is_one_of(*(&name - 1), {".", "->", "sizeof"})) continue;
        const bool is_released =
            (&name - 1)->is("delete") || ((&name - 1)->is("]") && (&name - 3)->is("delete")) ||
            ((&name - 1)->is("(") && is_one_of(*(&name - 2), {"free", "cudaFree", "cudaFreeHost", "sizeof"}));
        const bool is_measured = (&name + 1)->is(".") && (&name + 2)->is("size");
        if (!is_released && !is_measured) found.push_back(&name);
    }
    return found;
}

std::optional<ArrayLoop> loop_around(const History& history, const CallSite& site, const Token& mention) {
    const Token& open = *(&mention + 1);
    if (!open.is("[") || inside(open).size() != 1 || (&mention - 1)->is("&") || (open.closer + 1)->is("["))
        return std::nullopt;
    const SourceCode& code = history.source(site.frame.where);
    const Token* const call = site.call;
    std::vector<Guard> guards = code.guards_of(mention);
    // A branch that holds the call too was taken, and a return before the call was not.
    std::erase_if(guards, [&](const Guard& guard) {
        return guard.exit != nullptr ? guard.keyword < call : holds(guard.body, *call);
    });
    if (guards.empty() || !guards[0].keyword->is("for") || !is_reached_in_every_pass(guards[0], mention) ||
        (guards.size() > 1 && (guards.size() > 2 || !holds(guards[1].condition, mention))))
        return std::nullopt;
    const Guard& loop = guards[0];
    // An else or a case is no guard, so the loop must also lie in a block that holds the call.
    if (loop.keyword->parent == nullptr || !holds(inside(*loop.keyword->parent), *call) ||
        !is_one_of(*(loop.keyword - 1), {";", "{", "}"}))
        return std::nullopt;
    const std::string_view counter = inside(open)[0].text;
    const auto start = split(loop.start, {"="});
    const auto sides = split(loop.condition, {"<", "<="});
    if (start.size() != 2 || start[0].empty() || !start[0].back().is(counter) || sides.size() != 2 ||
        text_of(sides[0]) != counter || !counts_up_by_one(loop, counter))
        return std::nullopt;
    const Tokens between = &mention > call ? Tokens(call, &loop.body.back() + 1) : Tokens(loop.keyword, call);
    // The preprocessor may have taken the loop out.
    if (find_token(between, "#") != nullptr) return std::nullopt;
    const HostArithmetic arithmetic{history, site, between};
    const auto first = arithmetic.value_of(start[1]);
    const auto limit = arithmetic.value_of(sides[1]);
    if (!first || !limit) return std::nullopt;
    const Token* const comparison = sides[1].data() - 1;
    const Bound bound{sides[0], comparison, sides[1], true, comparison->is("<="), loop};
    return ArrayLoop{bound, assigned_at(*open.closer), *first, *limit + (bound.is_inclusive ? 1 : 0)};
}

}  // namespace tutor::findings
