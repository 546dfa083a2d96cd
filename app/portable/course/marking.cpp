#include "course/marking.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "course/facts.h"
#include "trace/steps.h"

namespace tutor::course {
namespace {

std::string compile_failure(const Program& program) {
    const auto error = std::ranges::find(program.messages, Severity::error, &CompilerMessage::severity);
    if (error == program.messages.end()) return "It does not compile.";
    const std::string line = error->where.line != 0 ? fmt::format("line {}: ", error->where.line) : "";
    return fmt::format("It does not compile: {}{}", line, error->text.substr(0, error->text.find('\n')));
}

/// A number may stand between signs, as in "x=0.5," and those must be alike.
bool words_agree(std::string_view got, std::string_view wanted, double tolerance) {
    if (got == wanted || tolerance == 0) return got == wanted;
    constexpr std::string_view signs = ",;:=()[]{}";
    while (!got.empty() && !wanted.empty()) {
        const auto take_piece = [&](std::string_view& word) {
            const std::string_view piece =
                word.substr(0, std::max<std::size_t>(1, word.find_first_of(signs)));
            word.remove_prefix(piece.size());
            return piece;
        };
        const std::string_view mine = take_piece(got);
        const std::string_view theirs = take_piece(wanted);
        const std::optional<double> number = parse_number(mine);
        const std::optional<double> right = parse_number(theirs);
        // Written so that a NaN fails.
        const bool is_near = number && right && std::isfinite(*right) &&
                             std::abs(*number - *right) <= tolerance * std::max(1.0, std::abs(*right));
        if (mine != theirs && !is_near) return false;
    }
    return got.empty() && wanted.empty();
}

/// Blanks and line ends do not count.
std::string output_difference(std::string_view attempt, std::string_view right, double tolerance) {
    const auto got = split_words(attempt, " \t\r\n");
    const auto wanted = split_words(right, " \t\r\n");
    const auto [mine, theirs] = std::ranges::mismatch(
        got, wanted, [&](std::string_view a, std::string_view b) { return words_agree(a, b, tolerance); });
    if (mine == got.end() && theirs == wanted.end()) return "";
    const auto quote = [](std::string_view word) { return fmt::format("\"{}\"", word.substr(0, 40)); };
    return fmt::format("Word {} of the output is {}, and should be {}.", mine - got.begin() + 1,
                       mine == got.end() ? "missing" : quote(*mine),
                       theirs == wanted.end() ? "absent" : quote(*theirs));
}

std::string wrong_result(const Trace& attempt, const RightResult& right, double tolerance) {
    if (attempt.ending.kind == Ending::Kind::not_compiled) return compile_failure(attempt.program);
    if (attempt.ending.kind != Ending::Kind::exited)
        return "It did not run to its end. " + attempt.ending.reason;
    // Only symptoms are reported: finding the cause is the exercise.
    if (const auto failed = std::ranges::find_if(attempt.steps, has_failed); failed != attempt.steps.end())
        return fmt::format("{} on line {} returns {}.", failed->call, failed->where.line, failed->result);
    if (std::string difference = output_difference(attempt.output, right.output, tolerance);
        !difference.empty())
        return difference;
    if (attempt.ending.exit_code != right.exit_code)
        return fmt::format("It exits with code {}.", attempt.ending.exit_code);
    const auto error = std::ranges::find(attempt.findings, Severity::error, &Finding::severity);
    if (error == attempt.findings.end()) return "";
    return fmt::format("The output is right, but only by luck. Line {}: {}", error->where.line,
                       error->message);
}

}  // namespace

MarkedPart total_of(const std::vector<MarkedPart>& parts) {
    MarkedPart total;
    for (const MarkedPart& part : parts) {
        total.marks += part.marks;
        total.out_of += part.out_of;
    }
    return total;
}

std::string marks_text(double marks) {
    return fmt::format("{:.10g}", std::round(marks * 100) / 100);
}

Marking::Marking(const Exercise& exercise, const std::vector<std::vector<std::string>>& inputs)
    : exercise_(exercise), times_met_(exercise.requirements.size()) {
    const auto count = static_cast<double>(inputs.size());
    for (const std::vector<std::string>& arguments : inputs) {
        inputs_.push_back({fmt::format("The output for {}", fmt::join(arguments, " ")), 0,
                           exercise.marks.value_or(count) / count, "It was not run on this input."});
    }
}

std::string Marking::add(std::size_t input, const Trace& attempt, const RightResult& right) {
    MarkedPart& part = inputs_.at(input);
    part.reason = wrong_result(attempt, right, exercise_.tolerance);
    if (!part.reason.empty()) return part.reason;
    std::string shortfall;
    std::vector<std::size_t> met;
    for (std::size_t index = 0; index < times_met_.size(); ++index) {
        const Requirement& requirement = exercise_.requirements[index];
        if (truth_of(evaluate(requirement.that, lookup_for({}, {}, attempt))) == true) {
            met.push_back(index);
        } else if (requirement.marks == 0) {
            return part.reason = requirement.text;
        } else if (shortfall.empty()) {
            shortfall = requirement.text;
        }
    }
    part.marks = part.out_of;
    for (const std::size_t index : met) ++times_met_[index];
    return shortfall;
}

std::vector<MarkedPart> Marking::parts() const {
    std::vector<MarkedPart> parts = inputs_;
    for (std::size_t index = 0; index < times_met_.size(); ++index) {
        const Requirement& requirement = exercise_.requirements[index];
        if (requirement.marks == 0) continue;
        const std::size_t met = times_met_[index];
        parts.push_back(
            {requirement.text,
             requirement.marks * static_cast<double>(met) / static_cast<double>(inputs_.size()),
             requirement.marks,
             met == inputs_.size()
                 ? ""
                 : fmt::format("It holds, with the right output, on {} of {} inputs.", met, inputs_.size())});
    }
    return parts;
}

}  // namespace tutor::course
