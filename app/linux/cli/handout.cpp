// The commands for whoever sets an exercise: checking it, and making the copy to hand out.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "base/files.h"
#include "cli/commands.h"
#include "course/markdown.h"
#include "local_engine/judge.h"

namespace tutor::cli {

using engine::Verdict;

std::vector<std::string> check_exercise(const course::Exercise& exercise, engine::Executor& executor,
                                        const Options& options, const std::stop_token& stop) {
    std::vector<std::string> problems;
    const std::string words = fmt::format("{}\n\n{}", exercise.task, fmt::join(exercise.hints, "\n\n"));
    for (const std::string& part : course::undrawn_parts(words))
        problems.push_back(fmt::format("its text has {}, which the app cannot draw", part));
    engine::Judge judge(executor, exercise, std::random_device()());
    const auto verdict_for = [&](const std::filesystem::path& file) {
        Verdict verdict = judge.judge(job_for({.file = file, .origin = Origin::course}, options), stop);
        if (verdict.kind == Verdict::Kind::not_judged) throw std::runtime_error(verdict.reason);
        return verdict;
    };
    if (!exercise.solution.empty()) {
        if (const Verdict verdict = verdict_for(exercise.solution); verdict.kind != Verdict::Kind::solved)
            problems.push_back(fmt::format("its solution does not pass on the input {}. {}",
                                           fmt::join(verdict.arguments, " "), verdict.reason));
    }
    if (verdict_for(exercise.broken).kind == Verdict::Kind::solved)
        problems.push_back(fmt::format("{} passes as it is", exercise.broken.filename().string()));
    return problems;
}

int hand_out(const Options& options, const std::stop_token& stop) {
    namespace fs = std::filesystem;
    const course::Exercise exercise = exercise_with_solution(options);
    const fs::path folder = options.output;
    require_new_folder(folder);
    const std::vector<SourceFile> given = engine::given_sources(exercise);
    engine::Executor executor(setup_for(options));
    if (const auto problems = check_exercise(exercise, executor, options, stop); !problems.empty()) {
        fmt::print(stderr, "cuda-tutor: {} was not handed out: {}\n", exercise.id, problems.front());
        return exit_wrong;
    }

    course::Exercise copy = exercise;
    engine::Judge judge(executor, exercise, std::random_device()());
    for (std::size_t input = 0; input < copy.inputs.size(); ++input) {
        const Trace& right = judge.solution_for(input, options.where, stop);
        if (right.ending.kind != Ending::Kind::exited)
            throw std::runtime_error("the solution did not run. " + right.ending.reason);
        copy.inputs[input] = fmt::to_string(fmt::join(judge.inputs()[input], " "));
        copy.answers.push_back({right.output, right.ending.exit_code});
    }
    const std::string text = text_for_students(copy);
    if (text.size() > options.input_limits.lesson_bytes)
        throw too_large("the copy, with the solution's output,",
                        {"lesson", options.input_limits.lesson_bytes});
    for (const SourceFile& source : given) write_file(folder / source.name, source.text);
    write_file(folder / "exercise.toml", text);
    fmt::print(
        "{0} now holds the exercise with the right output for {1} inputs, and no solution. A student runs:\n"
        "  cuda-tutor {0}           to work in the window\n  cuda-tutor exercise {0}  or in the terminal\n",
        options.output, copy.inputs.size());
    return exit_fine;
}

}  // namespace tutor::cli
