#include "server/course_files.h"

#include <fmt/core.h>

#include <map>

#include "base/files.h"
#include "base/text.h"
#include "local_engine/jobs.h"
#include "remote/page_folders.h"
#include "remote/run_messages.h"
#include "trace/json_writer.h"

namespace tutor::server {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

/// Its files keep their places relative to it, since lesson.toml names them so.
void add_lesson(const course::Lesson& lesson, Files& files) {
    const fs::path folder = fs::canonical(lesson.file.parent_path());
    const fs::path there = (is_shipped(lesson) ? fs::path(remote::page_data_folder) / "lessons"
                                               : remote::page_lecturers_folder) /
                           lesson.id;
    const auto add = [&](const fs::path& file, std::string text) {
        files[(there / file.lexically_relative(folder)).lexically_normal()] = std::move(text);
    };
    const auto add_as_it_is = [&](const fs::path& file) {
        add(file, normalize_text(read_file(file)).value_or(""));
    };
    add_as_it_is(folder / "lesson.toml");
    add_as_it_is(folder / "lesson.md");
    for (const course::LessonProgram& program : lesson.programs) {
        for (SourceFile& source : storage::gather_sources({.file = program.file}))
            add((program.file.parent_path() / source.name).lexically_normal(), std::move(source.text));
        if (!program.compare_with.empty()) add_as_it_is(program.compare_with);
    }
}

void add_exercise(course::Exercise exercise, Files& files) {
    const fs::path there = fs::path(remote::page_data_folder) / "exercises" / exercise.id;
    for (SourceFile& source : engine::given_sources(exercise))
        files[there / source.name] = std::move(source.text);
    exercise.answers.clear();
    files[there / "exercise.toml"] = text_for_students(exercise);
}

}  // namespace

ServedCourse load_served_course(const fs::path& folder, const InputLimits& limits) {
    ServedCourse served{course::load_course(), course::shipped_exercises()};
    if (!folder.empty()) {
        const course::Material own = course::load_material(fs::weakly_canonical(folder), limits);
        course::add_or_replace(served.course.lessons, own.course.lessons);
        course::add_or_replace(served.exercises, own.exercises);
        served.course.errors.insert(served.course.errors.end(), own.course.errors.begin(),
                                    own.course.errors.end());
    }
    if (!served.course.errors.empty()) throw course::LessonError(served.course.errors.front());
    return served;
}

std::string course_files_json(const ServedCourse& served) {
    Files files;
    for (const course::Lesson& lesson : served.course.lessons) add_lesson(lesson, files);
    for (const course::Exercise& exercise : served.exercises) add_exercise(exercise, files);
    BasicJsonWriter<true> json;
    json.object([&] {
        json.key("version").value(remote::server_protocol_version);
        json.key("files").object([&] {
            for (const auto& [path, text] : files) json.key(valid_utf8(path)).value(text);
        });
    });
    return json.text();
}

}  // namespace tutor::server
