#include "course/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "course/bookmark.h"
#include "course/facts.h"
#include "course/matrices.h"
#include "course/page_text.h"
#include "course/question.h"

namespace tutor::course {
namespace {

void add_case(std::vector<Values>& cases, Values base, const Values& changes) {
    for (const auto& [name, value] : changes) base[name] = value;
    if (std::ranges::count(cases, base) == 0) cases.push_back(std::move(base));
}

void add_ends(std::vector<Values>& cases, const Lesson& lesson, const Values& base, bool few_settings) {
    for (const Parameter& parameter : lesson.parameters) {
        if (has_few_settings(parameter) != few_settings) continue;
        for (const Value& end : ends_of(parameter)) add_case(cases, base, {{parameter.name, end}});
    }
}

/// A misspelt variable is the likeliest reason.
std::string why_unknown(std::string_view fact, std::string_view argument, const NameLookup& lookup) {
    const std::string_view variable = argument.substr(0, argument.find_first_of("[., "));
    const bool is_missing = (fact == "value" || fact == "stand_in" || fact == "leads_to") &&
                            lookup("memory_of", variable) == Answer("none");
    return is_missing ? fmt::format(" (the run shows no variable {})", variable) : "";
}

/// Empty if it holds or does not apply. A claim that cannot be decided fails.
std::optional<std::string> why_unmet(const Expectation& expectation, const NameLookup& lookup) {
    std::vector<std::string> seen;
    const NameLookup noting = [&](std::string_view name, std::string_view argument) {
        Answer answer = lookup(name, argument);
        const std::string brackets = argument.empty() ? "" : fmt::format("({})", argument);
        seen.push_back(fmt::format("{}{} is {}{}", name, brackets, answer_text(answer),
                                   truth_of(answer) ? "" : why_unknown(name, argument, lookup)));
        return answer;
    };
    const auto applies = expectation.when.empty() ? true : truth_of(evaluate(expectation.when, noting));
    if (applies == false) return std::nullopt;
    if (!applies) return fmt::format("cannot tell whether {}: {}", expectation.when, fmt::join(seen, ", "));
    seen.clear();
    if (truth_of(evaluate(expectation.that, noting)) == true) return std::nullopt;
    return fmt::format("expected {}, but {}", expectation.that, fmt::join(seen, ", "));
}

bool opens_with(const Lesson& lesson, const Page& page, const Values& values) {
    std::vector<Values> opening;
    add_case(opening, initial_values(lesson), page.sets);
    return values == opening[0];
}

std::string page_place(const Lesson& lesson, const Page& page) {
    return fmt::format("{}:{}: page \"{}\"", text_file_of(lesson).string(), page.line - 1, page.title);
}

/// At the values that a page opens with, the calls that it names must be there. Returns the keys of those
/// that are not, as they are written.
std::vector<std::string> missing_calls(const Lesson& lesson, const Page& page, const Values& values,
                                       const Trace& trace) {
    if (!opens_with(lesson, page, values)) return {};
    std::vector<std::string> keys;
    const auto look_for = [&](std::string_view key, const std::optional<Anchor>& call) {
        if (!call || find_step(*call, trace)) return;
        const std::string nth = call->nth > 1 ? fmt::format("#{}", call->nth) : "";
        keys.push_back(fmt::format("{} = \"{}{}\"", key, call->name, nth));
    };
    look_for("at", page.at);
    look_for("through", page.through);
    for (const Question& question : page.questions) {
        if (pose(lesson, question, values, trace)) look_for("reveal", question.reveal);
    }
    return keys;
}

}  // namespace

std::vector<Values> cases_of(const Lesson& lesson) {
    const Values defaults = initial_values(lesson);
    std::vector<Values> bases = {defaults};
    add_ends(bases, lesson, defaults, true);
    for (const Page& page : lesson.pages) add_case(bases, defaults, page.sets);
    std::vector<Values> cases = bases;
    for (const Values& base : bases) add_ends(cases, lesson, base, false);
    return cases;
}

std::vector<std::string> assignments_of(const Lesson& lesson, const Values& values) {
    std::vector<std::string> assignments;
    for (const Parameter& parameter : lesson.parameters) {
        const Value& value = value_of(parameter, values);
        if (value != parameter.initial)
            assignments.push_back(parameter.name + "=" + value_text(parameter, value));
    }
    return assignments;
}

std::vector<std::string> check_run(const Lesson& lesson, const Values& values, const Trace& trace) {
    std::vector<std::string> problems = shape_problems(lesson, values, trace);
    for (const Expectation& expectation : lesson.expectations) {
        if (const auto why = why_unmet(expectation, lookup_for(lesson, values, trace))) {
            problems.push_back(fmt::format("{}:{}: {}", lesson.file.string(), expectation.line, *why));
        }
    }
    for (const Page& page : lesson.pages) {
        const std::string place = page_place(lesson, page);
        for (const std::string& unknown : unknowns_in(lesson, passage_of(lesson, page), values, trace)) {
            problems.push_back(fmt::format("{} needs {}, which this run cannot tell", place, unknown));
        }
        for (const Question& question : page.questions) {
            for (const std::string& flaw : flaws_of(lesson, question, values, trace)) {
                problems.push_back(
                    fmt::format("{}:{}: this question {}", lesson.file.string(), question.ask.line, flaw));
            }
        }
        for (const std::string& text : page.lines) {
            if (opens_with(lesson, page, values) && !trace.program.sources.empty() &&
                lines_holding(trace.program.sources[0].text, std::span(&text, 1)).empty())
                problems.push_back(fmt::format("{} names a line that the program lacks: {}", place, text));
        }
        for (const std::string& key : missing_calls(lesson, page, values, trace))
            problems.push_back(fmt::format("{} stands at a call that was not made: {} in {}", place, key,
                                           lesson.file.filename().string()));
    }
    return problems;
}

std::vector<std::string> check_text(const Lesson& lesson) {
    std::vector<std::string> problems;
    const auto look_at = [&](const Passage& passage) {
        for (const std::string& part : undrawn_parts(passage.text)) {
            problems.push_back(fmt::format("{}:{}: the text from here has {}, which the app cannot draw",
                                           passage.file.string(), passage.line, part));
        }
    };
    for (const Page& page : lesson.pages) {
        look_at(passage_of(lesson, page));
        for (const Question& question : page.questions) {
            look_at(question.ask);
            for (const Choice& choice : question.choices) {
                look_at(choice.text);
                look_at(choice.answer);
            }
        }
    }
    return problems;
}

std::vector<std::string> check_places_inside(const Lesson& lesson, const Values& values,
                                             const std::shared_ptr<const Trace>& trace,
                                             const kernel::Ask& ask) {
    std::vector<std::string> problems;
    for (const Page& page : lesson.pages) {
        if (!opens_with(lesson, page, values)) continue;
        const auto complain = [&](std::string_view key, std::string_view why) {
            problems.push_back(fmt::format("{} cannot go to its `{}` in {}. {}", page_place(lesson, page),
                                           key, lesson.file.filename().string(), why));
        };
        const auto visit = [&](std::string_view key,
                               const std::optional<Anchor>& anchor) -> std::optional<StopNumber> {
            // check_run reports a call that was not made.
            if (!anchor || !anchor->inside || !find_step(*anchor, *trace)) return std::nullopt;
            std::optional<kernel::Stepper> stepper = stepper_at(*anchor, trace);
            if (stepper) stepper->finish(ask);
            if (stepper && stepper->cursor() && stepper->trouble().empty())
                return stepper->cursor()->number();
            complain(key, stepper ? stepper->trouble() : anchor->name + " is no launch whose threads ran.");
            return std::nullopt;
        };
        const std::optional<StopNumber> first = visit("inside", page.at);
        const std::optional<StopNumber> last = first ? visit("until", page.through) : std::nullopt;
        if (last && *last < first) complain("until", "It comes before `inside`.");
        for (const Question& question : page.questions) {
            if (pose(lesson, question, values, *trace)) visit("inside", question.reveal);
        }
    }
    return problems;
}

}  // namespace tutor::course
