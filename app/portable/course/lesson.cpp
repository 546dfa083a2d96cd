#include "course/lesson.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/paths.h"
#include "base/text.h"
#include "course/facts.h"

namespace tutor::course {
namespace {

namespace fs = std::filesystem;

bool holds(const Lesson& lesson, const std::string& condition, const Values& values) {
    return !condition.empty() && truth_of(evaluate(condition, lookup_for(lesson, values, {}))) == true;
}

std::vector<std::string> build_command_for(const LessonProgram& program, const Invocation& invocation) {
    std::vector<std::string> words = {"nvcc"};
    if (!program.optimize.empty() && !invocation.optimize) words.emplace_back("-G");
    for (const std::string& define : invocation.defines) words.push_back("-D" + define);
    words.push_back(program.file.filename());
    for (const std::string& library : program.libraries) words.push_back("-l" + library);
    return words;
}

Invocation invoke(const Lesson& lesson, const LessonProgram& program, const Values& values) {
    const auto words_for = [&](const std::string& name) {
        const Parameter& parameter = *find_parameter(lesson, name);
        return argument_words(parameter, value_of(parameter, values));
    };
    Invocation invocation = {.file = program.file, .compare_with = program.compare_with};
    for (const auto& [macro, name] : program.defines)
        invocation.defines.push_back(macro + "=" + words_for(name)[0]);
    for (const std::string& name : program.arguments) {
        std::ranges::move(words_for(name), std::back_inserter(invocation.arguments));
    }
    invocation.optimize = holds(lesson, program.optimize, values);
    invocation.varies = holds(lesson, program.varies, values);
    invocation.build_command = build_command_for(program, invocation);
    return invocation;
}

}  // namespace

fs::path shipped_lessons_folder() {
    return data_folder() / "lessons";
}

std::vector<fs::path> folders_holding(const fs::path& folder, std::string_view name) {
    std::error_code unreadable;
    if (fs::exists(folder / name, unreadable)) return {folder};
    std::vector<fs::path> folders;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        if (fs::exists(entry.path() / name, unreadable)) folders.push_back(entry.path());
    }
    std::ranges::sort(folders);
    return folders;
}

Course load_course(const fs::path& folder, const InputLimits& limits) {
    Course course;
    const std::vector<fs::path> folders = folders_holding(folder, "lesson.toml");
    if (folders.empty()) {
        course.errors.push_back(
            fmt::format("{}: there is no lesson.toml in it or in a folder in it", folder.string()));
    }
    for (const fs::path& lesson_folder : folders) {
        try {
            course.lessons.push_back(load_lesson(lesson_folder, limits));
        } catch (const LessonError& error) {
            course.errors.emplace_back(error.what());
        }
    }
    std::ranges::stable_sort(course.lessons, {}, &Lesson::order);
    return course;
}

fs::path text_file_of(const Lesson& lesson) {
    return lesson.file.parent_path() / "lesson.md";
}

const Lesson* find_lesson(const Course& course, std::string_view id) {
    const auto found = std::ranges::find(course.lessons, id, &Lesson::id);
    return found != course.lessons.end() ? &*found : nullptr;
}

const Parameter* find_parameter(const Lesson& lesson, std::string_view name) {
    const auto found = std::ranges::find(lesson.parameters, name, &Parameter::name);
    return found != lesson.parameters.end() ? &*found : nullptr;
}

Values initial_values(const Lesson& lesson) {
    Values values;
    for (const Parameter& parameter : lesson.parameters) values[parameter.name] = parameter.initial;
    return values;
}

void assign(const Lesson& lesson, std::string_view assignment, Values& values) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw BadValue(fmt::format("expected NAME=VALUE, not \"{}\"", assignment));
    const std::string_view name = trim(assignment.substr(0, equals));
    const Parameter* parameter = find_parameter(lesson, name);
    if (parameter == nullptr) {
        std::vector<std::string> names(lesson.parameters.size());
        std::ranges::transform(lesson.parameters, names.begin(), &Parameter::name);
        throw BadValue(fmt::format("{} has no parameter \"{}\"; it has {}", lesson.id, name,
                                   names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    }
    values[parameter->name] = parse_value(*parameter, assignment.substr(equals + 1));
}

Invocation invocation_of(const Lesson& lesson, const Values& values) {
    const auto chosen = std::ranges::find_if(lesson.programs, [&](const LessonProgram& program) {
        return program.when.empty() || holds(lesson, program.when, values);
    });
    return invoke(lesson, chosen != lesson.programs.end() ? *chosen : lesson.programs.back(), values);
}

std::vector<Invocation> builds_of(const Lesson& lesson) {
    std::vector<Invocation> builds;
    for (const LessonProgram& program : lesson.programs) {
        std::vector<Values> settings = {{}};
        for (const auto& define : program.defines) {
            std::vector<Values> wider;
            for (const Value& setting : ends_of(*find_parameter(lesson, define.second))) {
                for (const Values& values : settings) wider.emplace_back(values)[define.second] = setting;
            }
            settings = std::move(wider);
        }
        for (const Values& values : settings) {
            Invocation build = invoke(lesson, program, values);
            builds.push_back(build);
            if (program.optimize.empty() || program.optimize == "0" || program.optimize == "1") continue;
            build.optimize = !build.optimize;
            build.build_command = build_command_for(program, build);
            builds.push_back(build);
        }
    }
    return builds;
}

bool is_shipped(const Lesson& lesson) {
    return lesson.file.parent_path().parent_path() == shipped_lessons_folder();
}

}  // namespace tutor::course
