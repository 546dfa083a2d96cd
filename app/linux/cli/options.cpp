// What the options stand for: the lessons that they name, and the runs that they ask for.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "trace/nvcc_words.h"

namespace tutor::cli {

namespace {

namespace fs = std::filesystem;

engine::Job configured(engine::Job job, const Options& options) {
    job.where = options.where;
    job.limits = options.limits;
    job.device = options.device;
    job.checks_every_block = options.checks_every_block;
    job.count_cost = job.count_cost || options.count_cost;
    job.build.optimize = job.build.optimize || options.optimize;
    return job;
}

}  // namespace

std::optional<course::Lesson> lesson_named(const Options& options) {
    const std::string& target = options.target;
    std::error_code absent;
    if (fs::is_regular_file(fs::path(target) / "lesson.toml", absent))
        return course::load_lesson(target, options.input_limits);
    if (target.find_first_of("./") != std::string::npos) return std::nullopt;
    const course::Course course = course::load_course();
    if (const course::Lesson* lesson = find_lesson(course, target)) return *lesson;
    if (fs::exists(target, absent)) return std::nullopt;
    if (!course.errors.empty()) throw course::LessonError(course.errors[0]);
    std::vector<std::string> ids(course.lessons.size());
    std::ranges::transform(course.lessons, ids.begin(), &course::Lesson::id);
    throw UsageError(fmt::format("\"{}\" is not a command, a file or a lesson. The lessons are {}.", target,
                                 fmt::join(ids, ", ")));
}

course::Exercise exercise_named(const Options& options) {
    const std::string& name = options.target;
    std::error_code absent;
    if (fs::exists(fs::path(name) / "exercise.toml", absent))
        return course::load_exercise(name, options.input_limits);
    for (const course::Exercise& exercise : course::shipped_exercises()) {
        if (exercise.id == name) return exercise;
    }
    throw UsageError(fmt::format("there is no exercise \"{}\"; cuda-tutor exercise lists them", name));
}

course::Exercise exercise_with_solution(const Options& options) {
    course::Exercise exercise = exercise_named(options);
    if (!exercise.solution.empty()) return exercise;
    throw UsageError(
        fmt::format("{} is a copy for students; name the folder with the solution", options.target));
}

void require_new_folder(const fs::path& folder) {
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
        throw UsageError(fmt::format("{} already exists; name a new folder", folder.string()));
}

course::Course course_named(const Options& options) {
    return options.target.empty() ? course::load_course()
                                  : course::load_course(options.target, options.input_limits);
}

engine::Setup setup_for(const Options& options) {
    engine::Setup setup{.gpu_spares = options.gpu_spares};
    if (!options.routes.empty()) setup.route = options.routes.front();
    setup.on_status = [](const engine::GpuStatus& status) {
        if (status.is_queued()) fmt::print(stderr, "{} Ctrl+C cancels it.\n", status.reason);
    };
    return setup;
}

BuildOptions build_options_of(const Options& options) {
    const fs::path here = fs::current_path();
    return parse_nvcc_words(options.nvcc_words, here,
                            (here / options.target).lexically_normal().parent_path());
}

engine::Job job_for(compiler::Request source, const Options& options) {
    source.most_source_bytes = options.input_limits.source_bytes;
    return configured(engine::file_job(source, options.arguments), options);
}

engine::Job job_for(const course::Lesson& lesson, const course::Values& values, const Options& options) {
    return configured(lesson_job(lesson, values, options.where, options.input_limits.source_bytes), options);
}

}  // namespace tutor::cli
