#include "course/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"

namespace tutor::course {
namespace {

constexpr std::size_t most_expression_bytes = 1000;

bool is_name_letter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
}

bool is_unknown(const Answer& answer) {
    return std::holds_alternative<std::monostate>(answer);
}

Answer from_truth(bool truth) {
    return truth ? 1.0 : 0.0;
}

/// Programs compute in float, so numbers that agree to a float's precision are equal.
bool are_equal(const Answer& left, const Answer& right) {
    const auto* a = std::get_if<double>(&left);
    const auto* b = std::get_if<double>(&right);
    if (a == nullptr || b == nullptr) return left == right;
    if (*a == std::round(*a) && *b == std::round(*b)) return *a == *b;
    return std::abs(*a - *b) < 1e-6 * std::max(1.0, std::abs(*a));
}

Answer combine(const Answer& left, std::string_view sign, const Answer& right) {
    if (sign == "and" || sign == "or") {
        const bool decisive = sign == "or";
        if (truth_of(left) == decisive || truth_of(right) == decisive) return from_truth(decisive);
        return is_unknown(left) || is_unknown(right) ? Answer() : from_truth(!decisive);
    }
    if (is_unknown(left) || is_unknown(right)) return {};
    if (sign == "==" || sign == "!=") return from_truth(are_equal(left, right) == (sign == "=="));
    const auto* a = std::get_if<double>(&left);
    const auto* b = std::get_if<double>(&right);
    if (a == nullptr || b == nullptr) return {};
    if (sign == "+") return *a + *b;
    if (sign == "-") return *a - *b;
    if (sign == "*") return *a * *b;
    if (sign == "/") return *b == 0 ? Answer() : *a / *b;
    if (sign.ends_with('=') && *a == *b) return from_truth(true);
    return from_truth(sign.starts_with('<') ? *a < *b : *a > *b);
}

class Evaluator {
public:
    Evaluator(std::string_view text, const NameLookup& lookup) : rest_(trim(text)), lookup_(lookup) {}

    Answer whole() {
        Answer answer = disjunction();
        if (!rest_.empty()) fail("an operator");
        return answer;
    }

private:
    [[noreturn]] void fail(std::string_view wanted) const {
        throw BadExpression(rest_.empty() ? fmt::format("expected {} at the end", wanted)
                                          : fmt::format("expected {} at \"{}\"", wanted, rest_));
    }

    std::string_view take(std::size_t bytes) {
        const std::string_view taken = rest_.substr(0, bytes);
        rest_ = trim(rest_.substr(bytes));
        return taken;
    }

    bool accept(std::string_view token) {
        if (!rest_.starts_with(token)) return false;
        if (is_name_letter(token[0]) && rest_.size() > token.size() && is_name_letter(rest_[token.size()]))
            return false;
        take(token.size());
        return true;
    }

    Answer chain(std::initializer_list<std::string_view> signs, Answer (Evaluator::*operand)()) {
        Answer left = (this->*operand)();
        while (true) {
            const auto sign = std::ranges::find_if(signs, [&](auto token) { return accept(token); });
            if (sign == signs.end()) return left;
            left = combine(left, *sign, (this->*operand)());
        }
    }

    Answer disjunction() { return chain({"or"}, &Evaluator::conjunction); }
    Answer conjunction() { return chain({"and"}, &Evaluator::negation); }
    Answer sum() { return chain({"+", "-"}, &Evaluator::product); }
    Answer product() { return chain({"*", "/"}, &Evaluator::atom); }

    Answer negation() {
        if (!accept("not")) return chain({"==", "!=", "<=", ">=", "<", ">"}, &Evaluator::sum);
        const auto truth = truth_of(negation());
        return truth ? from_truth(!*truth) : Answer();
    }

    std::string_view take_until(char closer) {
        const std::size_t length = rest_.find(closer, 1);
        if (length == std::string_view::npos)
            throw BadExpression(fmt::format("a closing {} is missing", closer));
        return take(length + 1).substr(1, length - 1);
    }

    Answer atom() {
        if (accept("-")) return combine(0.0, "-", atom());
        if (accept("(")) {
            Answer inner = disjunction();
            if (!accept(")")) fail(")");
            return inner;
        }
        if (rest_.starts_with('\'')) return std::string(take_until('\''));
        if (rest_.empty() || !is_name_letter(rest_[0])) fail("a value");
        if (std::isdigit(rest_[0]) != 0) {
            const auto [number, length] = leading_number(rest_);
            take(length);
            return number;
        }
        const std::string_view name = take(std::ranges::find_if_not(rest_, is_name_letter) - rest_.begin());
        return lookup_(name, rest_.starts_with('(') ? trim(take_until(')')) : "");
    }

    std::string_view rest_;
    const NameLookup& lookup_;
};

}  // namespace

Answer evaluate(std::string_view expression, const NameLookup& lookup) {
    if (expression.size() > most_expression_bytes) {
        throw BadExpression(
            fmt::format("it is longer than the limit of {} characters", most_expression_bytes));
    }
    return Evaluator(expression, lookup).whole();
}

std::optional<bool> truth_of(const Answer& answer) {
    if (const auto* number = std::get_if<double>(&answer)) return *number != 0;
    if (const auto* text = std::get_if<std::string>(&answer)) return !text->empty();
    return std::nullopt;
}

std::string answer_text(const Answer& answer) {
    if (const auto* number = std::get_if<double>(&answer)) return fmt::format("{:.12g}", *number);
    const auto* text = std::get_if<std::string>(&answer);
    return text != nullptr ? *text : "?";
}

}  // namespace tutor::course
