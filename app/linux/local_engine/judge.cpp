#include "local_engine/judge.h"

#include <algorithm>

#include "local_engine/jobs.h"

namespace tutor::engine {
namespace {

bool is_inconclusive(Ending::Kind ending) {
    return ending == Ending::Kind::unavailable || ending == Ending::Kind::not_simulated ||
           ending == Ending::Kind::cancelled;
}

Verdict unjudged(const Ending& ending) {
    return {.kind = Verdict::Kind::not_judged,
            .reason = ending.reason,
            .refused = ending.kind == Ending::Kind::not_simulated,
            .failure = ending.failure};
}

}  // namespace

const Trace& Judge::solution_for(std::size_t input, Where where, const std::stop_token& stop) {
    Trace& trace = solutions_[{where, input}];
    if (trace.ending.kind == Ending::Kind::exited) return trace;
    Job solution = file_job({.file = exercise_.solution, .origin = Origin::course}, inputs_[input], where);
    solution.in_scratch_folder = true;
    return trace = run_(solution, stop);
}

/// Students hand in their own file, and seldom the headers that came with the exercise.
void Judge::add_given_headers(Build& attempt) const {
    const Build given = file_job({.file = exercise_.broken, .origin = Origin::course}).build;
    for (const SourceFile& header : std::span(given.sources).subspan(1)) {
        if (std::ranges::count(attempt.sources, header.name, &SourceFile::name) == 0)
            attempt.sources.push_back(header);
    }
}

Verdict Judge::judge(Job attempt, const std::stop_token& stop) {
    if (exercise_.solution.empty() && exercise_.answers.empty()) {
        return {.kind = Verdict::Kind::not_judged,
                .reason = "This copy of the exercise has neither a solution nor answers."};
    }
    attempt.checks_every_block = true;
    attempt.in_scratch_folder = true;
    attempt.count_cost = asks_about_cost(exercise_);
    add_given_headers(attempt.build);
    Verdict verdict;
    course::Marking marking(exercise_, inputs_);
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
        course::RightResult right;
        if (exercise_.answers.empty()) {
            const Trace& wanted = solution_for(input, attempt.where, stop);
            if (wanted.ending.kind == Ending::Kind::unavailable) return unjudged(wanted.ending);
            if (wanted.ending.kind != Ending::Kind::exited) {
                return {.kind = Verdict::Kind::not_judged,
                        .reason = "The exercise's solution did not run. " + wanted.ending.reason};
            }
            right = {wanted.output, wanted.ending.exit_code};
        } else {
            right = exercise_.answers[input];
        }
        attempt.arguments = inputs_[input];
        const Trace got = run_(attempt, stop);
        if (is_inconclusive(got.ending.kind)) return unjudged(got.ending);
        const std::string reason = marking.add(input, got, right);
        if (reason.empty()) {
            ++verdict.inputs_passed;
        } else if (verdict.reason.empty()) {
            verdict.reason = reason;
            verdict.arguments = attempt.arguments;
            verdict.findings = got.findings;
        }
        if (got.ending.kind == Ending::Kind::not_compiled || got.ending.kind == Ending::Kind::limit) break;
    }
    if (verdict.inputs_passed == std::ssize(inputs_)) verdict.kind = Verdict::Kind::solved;
    verdict.parts = marking.parts();
    return verdict;
}

}  // namespace tutor::engine
