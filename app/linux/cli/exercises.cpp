#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "base/files.h"
#include "cli/commands.h"
#include "course/markdown.h"
#include "disk_storage/progress_file.h"
#include "local_engine/judge.h"

namespace tutor::cli {
namespace {

namespace fs = std::filesystem;
using engine::Verdict;

course::Progress with_notice_printed(const course::LoadedProgress& loaded) {
    if (!loaded.notice.empty()) fmt::print(stderr, "{}\n", loaded.notice);
    return loaded.progress;
}

std::string prose(const std::string& markdown) {
    return plain_text(course::parse_markdown(markdown));
}

int list_exercises() {
    course::Progress progress = with_notice_printed(course::load_progress());
    for (const course::Exercise& exercise : course::shipped_exercises()) {
        fmt::print("{:20} {:7} {}\n", exercise.id, progress.exercises[exercise.id].solved ? "solved" : "",
                   exercise.title);
    }
    return exit_fine;
}

int show_hints(const course::Exercise& exercise) {
    const int count = static_cast<int>(exercise.hints.size());
    int shown = 0;
    with_notice_printed(course::update_progress([&](course::Progress& progress) {
        int& hints_shown = progress.exercises[exercise.id].hints_shown;
        shown = hints_shown = std::min(hints_shown + 1, count);
    }));
    for (int index = 0; index < shown; ++index)
        fmt::print("Hint {} of {}: {}", index + 1, count, prose(exercise.hints[index]));
    if (count == 0) fmt::print("This exercise has no hints.\n");
    return exit_fine;
}

}  // namespace

int work_on_exercise(const Options& options, const std::stop_token& stop) {
    if (options.target.empty()) return list_exercises();
    const course::Exercise exercise = exercise_named(options);
    if (options.hint) return show_hints(exercise);
    const std::string file = options.work.empty() ? exercise.id + ".cu" : options.work;
    if (std::error_code absent; !fs::exists(file, absent)) {
        write_file(file, read_file(exercise.broken));
        const Build given = job_for({.file = exercise.broken, .origin = Origin::course}, options).build;
        for (const SourceFile& header : std::span(given.sources).subspan(1)) {
            const fs::path copy = fs::absolute(file).parent_path() / header.name;
            if (!header.name.starts_with("..") && !fs::exists(copy, absent)) write_file(copy, header.text);
        }
        fmt::print(
            "{}\n\n{}\nThe program is in {}. Fix it, then give this command again; add --hint for a hint.\n",
            exercise.title, prose(task_with_requirements(exercise)), file);
        return exit_fine;
    }
    engine::Executor executor(setup_for(options));
    Verdict verdict;
    try {
        verdict =
            engine::Judge(executor, exercise, std::random_device()()).judge(job_for({file}, options), stop);
    } catch (const BadSource& error) {
        verdict.reason = error.what();
    }
    if (verdict.kind == Verdict::Kind::solved) {
        with_notice_printed(course::update_progress(
            [&](course::Progress& progress) { progress.exercises[exercise.id].solved = true; }));
        fmt::print("Solved: {} is right on all {} inputs.\n", file, verdict.inputs_passed);
        return exit_fine;
    }
    if (verdict.kind == Verdict::Kind::not_judged) throw std::runtime_error(verdict.reason);
    fmt::print("Not yet: {} is right on {} of {} inputs.\n{}\nTo watch that run: cuda-tutor run {} -- {}\n",
               file, verdict.inputs_passed, exercise.inputs.size(), verdict.reason, file,
               fmt::join(verdict.arguments, " "));
    if (const course::MarkedPart total = total_of(verdict.parts); exercise.marks && total.out_of > 0)
        fmt::print("It would earn {} of {} marks.\n", course::marks_text(total.marks),
                   course::marks_text(total.out_of));
    return exit_wrong;
}

}  // namespace tutor::cli
