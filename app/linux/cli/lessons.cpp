// The commands about lessons as a whole: list, check and new.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "cli/account.h"
#include "cli/commands.h"
#include "course/check.h"
#include "course/progress.h"
#include "local_engine/replayer.h"
#include "trace/json_writer.h"

namespace tutor::cli {
namespace {

int report_unreadable(const course::Course& course) {
    for (const std::string& error : course.errors) fmt::print(stderr, "{}\n", error);
    return course.errors.empty() ? exit_fine : exit_bad_usage;
}

void write_lesson(JsonWriter& json, const course::Lesson& lesson) {
    const course::Invocation invocation = invocation_of(lesson, {});
    json.object([&] {
        json("id", lesson.id)("title", lesson.title)("summary", lesson.summary)("unit", lesson.unit);
        json("file", invocation.file.string())("build", invocation.build_command);
        json.list("parameters", lesson.parameters, [&](const course::Parameter& parameter) {
            json("name", parameter.name)("label", parameter.label)("takes", describe_range(parameter));
            json("default", value_text(parameter, parameter.initial));
        });
    });
}

void print_lesson(const course::Lesson& lesson) {
    std::vector<std::string> settings;
    settings.reserve(lesson.parameters.size());
    for (const course::Parameter& parameter : lesson.parameters) {
        settings.push_back(parameter.name + "=" + value_text(parameter, parameter.initial));
    }
    fmt::print("{}: {}\n    {}\n    {}\n", lesson.id, lesson.title, lesson.summary,
               fmt::join(settings, "  "));
}

struct CheckedRun {
    std::vector<std::string> assignments;
    course::Invocation invocation;
    std::vector<std::string> problems;
    std::string ran_on;
    bool finished = false;
};

CheckedRun check_case(engine::Executor& executor, const course::Lesson& lesson, const course::Values& values,
                      const Options& options, const std::stop_token& stop) {
    CheckedRun run = {.assignments = assignments_of(lesson, values),
                      .invocation = invocation_of(lesson, values)};
    const engine::Job job = job_for(lesson, values, options);
    const auto shared = std::make_shared<const Trace>(executor.run(job, stop));
    const Trace& trace = *shared;
    run.finished = engine::exit_code_for(trace) != exit_cannot_run;
    run.problems = run.finished ? check_run(lesson, values, trace) : std::vector{trace.ending.reason};
    std::optional<engine::Replayer> replayer;
    const auto ask = [&](const ReplayQuestion& question) {
        if (!replayer) replayer.emplace("", launcher::local_command(Runtime::simulator, 0));
        return replayer->ask(job, shared, question, stop);
    };
    if (run.finished)
        std::ranges::move(check_places_inside(lesson, values, shared, ask), std::back_inserter(run.problems));
    if (trace.ending.kind != Ending::Kind::not_compiled) run.ran_on = ran_on_text(trace.ran_on);
    return run;
}

/// Ends at the first run that cannot finish here: the rest would say the same, slowly.
std::vector<CheckedRun> check_lesson(engine::Executor& executor, const course::Lesson& lesson,
                                     const Options& options, const std::stop_token& stop) {
    std::vector<CheckedRun> runs;
    for (const course::Values& values : cases_of(lesson)) {
        runs.push_back(check_case(executor, lesson, values, options, stop));
        if (!runs.back().finished) break;
    }
    std::ranges::move(check_text(lesson), std::back_inserter(runs.front().problems));
    return runs;
}

int verdict_on(const std::vector<CheckedRun>& runs) {
    if (!runs.back().finished) return exit_cannot_run;
    return std::ranges::all_of(runs, [](const CheckedRun& run) { return run.problems.empty(); }) ? exit_fine
                                                                                                 : exit_wrong;
}

void print_runs(const course::Lesson& lesson, const std::vector<CheckedRun>& runs) {
    std::string ran_on;
    std::size_t failed = 0;
    for (const CheckedRun& run : runs) {
        if (!run.ran_on.empty()) ran_on = " on " + run.ran_on;
        failed += run.problems.empty() ? 0 : 1;
        const std::string settings =
            run.assignments.empty() ? "the defaults" : fmt::to_string(fmt::join(run.assignments, " "));
        for (const std::string& problem : run.problems) fmt::print("{} (with {})\n", problem, settings);
    }
    if (!runs.back().finished) {
        fmt::print("{}: could not be checked here\n", lesson.id);
    } else if (failed != 0) {
        fmt::print("{}: FAILED in {} of {} runs{}\n", lesson.id, failed, runs.size(), ran_on);
    } else {
        fmt::print("{}: ok, {} expectations and {} pages in {} runs{}\n", lesson.id,
                   lesson.expectations.size(), lesson.pages.size(), runs.size(), ran_on);
    }
    std::fflush(stdout);
}

void write_run(JsonWriter& json, const course::Lesson& lesson, const CheckedRun& run) {
    const course::Invocation& invocation = run.invocation;
    json.object([&] {
        json("lesson", lesson.id)("set", run.assignments)("file", invocation.file.string());
        json("build", invocation.build_command)("varies", invocation.varies);
        json("arguments", invocation.arguments)("problems", run.problems);
    });
}

}  // namespace

int list_lessons(const Options& options) {
    const course::Course course = course::load_course();
    if (options.json) {
        JsonWriter json;
        json.array([&] {
            for (const course::Lesson& lesson : course.lessons) write_lesson(json, lesson);
        });
        fmt::print("{}\n", json.text());
    } else {
        std::ranges::for_each(course.lessons, print_lesson);
    }
    return report_unreadable(course);
}

int check_lessons(const Options& options, const std::stop_token& stop) {
    const course::Material material = options.target.empty()
                                          ? course::Material{course::load_course()}
                                          : course::load_material(options.target, options.input_limits);
    const course::Course& course = material.course;
    int exit_code = report_unreadable(course);
    engine::Executor executor(setup_for(options));
    JsonWriter json;
    json.array([&] {
        for (const course::Lesson& lesson : course.lessons) {
            const std::vector<CheckedRun> runs = check_lesson(executor, lesson, options, stop);
            if (stop.stop_requested()) return;
            exit_code = std::max(exit_code, verdict_on(runs));
            if (!options.json) print_runs(lesson, runs);
            for (const CheckedRun& run : runs) write_run(json, lesson, run);
        }
        for (const course::Exercise& exercise : material.exercises) {
            const std::vector<std::string> problems = check_exercise(exercise, executor, options, stop);
            if (!problems.empty()) exit_code = std::max(exit_code, exit_wrong);
            // Not in the JSON, whose released form has only lessons' runs.
            std::FILE* const out = options.json ? stderr : stdout;
            for (const std::string& problem : problems) fmt::print(out, "{}: {}\n", exercise.id, problem);
            if (problems.empty())
                fmt::print(out, "{}: ok, on {} inputs\n", exercise.id, exercise.inputs.size());
        }
    });
    if (stop.stop_requested()) return exit_cannot_run;
    if (options.json) fmt::print("{}\n", json.text());
    return exit_code;
}

int start_lesson(const Options& options) {
    namespace fs = std::filesystem;
    const fs::path folder = options.target;
    require_new_folder(folder);
    try {
        for (const auto& file :
             fs::directory_iterator(data_folder() / (options.new_exercise ? "new-exercise" : "new-lesson")))
            write_file(folder / file.path().filename(), read_file(file));
    } catch (const std::system_error&) {
        // It was empty, and half a lesson would stand in the way of another try.
        std::error_code absent;
        for (const auto& file : fs::directory_iterator(folder, absent)) fs::remove(file, absent);
        throw;
    }
    const std::string notice =
        course::update_progress([&](course::Progress& progress) { trust(progress, folder); }).notice;
    if (!notice.empty()) fmt::print(stderr, "{}\n", notice);
    fmt::print(
        "{0} now holds a small working {1}.\n"
        "  cuda-tutor {0}        shows it\n  cuda-tutor check {0}  tests what it claims\n",
        options.target,
        options.new_exercise ? "exercise: broken.cu, solution.cu and exercise.toml"
                             : "lesson: program.cu, lesson.toml and lesson.md");
    return exit_fine;
}

}  // namespace tutor::cli
