#include "course/exercise.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "base/paths.h"
#include "base/text.h"
#include "base/utf8.h"
#include "course/cost_facts.h"
#include "course/facts.h"
#include "course/toml_section.h"

namespace tutor::course {
namespace {

Requirement read_requirement(const TomlSection& section, std::string_view that, std::string_view text) {
    Requirement requirement{section.condition(that), section.passage(text).text};
    try {
        evaluate(requirement.that, lookup_for({}, {}, {}));
    } catch (const BadExpression& error) {
        section.fail(that, error.what());
    }
    return requirement;
}

void read_marking(const TomlSection& top, Exercise& exercise) {
    exercise.tolerance = top.amount("tolerance", 0);
    if (top.has("marks")) exercise.marks = top.amount("marks", 0);
    if (top.has("requires"))
        exercise.requirements.push_back(read_requirement(top, "requires", "requires_text"));
    for (const TomlSection& section : top.sections("requirement")) {
        section.allow_only({"that", "text", "marks"});
        section.text("that");
        exercise.requirements.push_back(read_requirement(section, "that", "text"));
        exercise.requirements.back().marks = section.amount("marks", 0);
        if (section.has("marks") && !exercise.marks)
            section.fail("marks", "give the exercise's own marks too, for the right output");
    }
    for (const TomlSection& section : top.sections("answer")) {
        section.allow_only({"output", "exit_code"});
        exercise.answers.push_back({section.text("output"), static_cast<int>(section.integer("exit_code"))});
    }
    if (!exercise.answers.empty() && exercise.answers.size() != exercise.inputs.size())
        top.fail("answer", "expected one for each of the inputs");
}

}  // namespace

Exercise load_exercise(const std::filesystem::path& folder, const InputLimits& limits) {
    const std::filesystem::path file = folder / "exercise.toml";
    const toml::table table = parse_toml(file, limits);
    const TomlSection top(file, table, limits.nesting);
    top.require_version(exercise_version);
    top.allow_only({"version", "title", "lesson", "order", "task", "hints", "broken", "solution", "inputs",
                    "requires", "requires_text", "requirement", "tolerance", "marks", "answer"});
    Exercise exercise = {.id = name_of_folder(folder),
                         .title = top.text("title"),
                         .lesson = top.text_or("lesson", ""),
                         .order = top.has("order") ? static_cast<int>(top.integer("order")) : 0,
                         .task = top.passage("task").text,
                         .hints = top.texts("hints"),
                         .broken = top.existing_file("broken"),
                         .solution = top.has("answer") ? "" : top.existing_file("solution"),
                         .inputs = top.texts("inputs")};
    for (std::string& hint : exercise.hints) hint = top.markdown("hints", hint);
    if (exercise.inputs.size() < 2)
        top.fail("inputs", "expected two or more, so that printing one answer fails");
    read_marking(top, exercise);
    return exercise;
}

Material load_material(const std::filesystem::path& folder, const InputLimits& limits) {
    const std::vector<std::filesystem::path> folders = folders_holding(folder, "exercise.toml");
    Material material;
    if (folders.empty() || !folders_holding(folder, "lesson.toml").empty())
        material.course = load_course(folder, limits);
    for (const std::filesystem::path& each : folders) {
        try {
            material.exercises.push_back(load_exercise(each, limits));
        } catch (const LessonError& error) {
            material.course.errors.emplace_back(error.what());
        }
    }
    std::ranges::stable_sort(material.exercises, {}, &Exercise::order);
    return material;
}

std::vector<Exercise> shipped_exercises() {
    Material material = load_material(data_folder() / "exercises");
    if (!material.course.errors.empty()) throw LessonError(material.course.errors.front());
    return std::move(material.exercises);
}

std::string text_for_students(const Exercise& exercise) {
    const auto list_of = [](const std::vector<std::string>& texts) {
        toml::array list;
        for (const std::string& text : texts) list.push_back(text);
        return list;
    };
    toml::array requirements;
    for (const Requirement& each : exercise.requirements) {
        toml::table entry{{"that", each.that}, {"text", each.text}};
        if (exercise.marks) entry.insert("marks", each.marks);
        requirements.push_back(entry);
    }
    toml::array answers;
    for (const RightResult& each : exercise.answers)
        answers.push_back(toml::table{{"output", valid_utf8(each.output)}, {"exit_code", each.exit_code}});
    toml::table table{{"version", exercise_version},
                      {"title", exercise.title},
                      {"lesson", exercise.lesson},
                      {"order", exercise.order},
                      {"task", exercise.task},
                      {"hints", list_of(exercise.hints)},
                      {"broken", exercise.broken.filename().string()},
                      {"inputs", list_of(exercise.inputs)},
                      {"tolerance", exercise.tolerance},
                      {"requirement", requirements},
                      {"answer", answers}};
    if (exercise.marks) table.insert("marks", *exercise.marks);
    std::ostringstream text;
    text << table << '\n';
    return text.str();
}

std::vector<std::vector<std::string>> inputs_for(const Exercise& exercise, std::uint32_t seed) {
    std::minstd_rand random(seed);
    std::vector<std::vector<std::string>> inputs;
    for (const std::string& line : exercise.inputs) {
        std::vector<std::string>& arguments = inputs.emplace_back();
        for (const std::string_view word : split_words(line)) {
            arguments.push_back(word == "?" ? std::to_string(1 + random() % 999) : std::string(word));
        }
    }
    return inputs;
}

std::string task_with_requirements(const Exercise& exercise) {
    std::string text = exercise.task + "\n\n";
    for (const Requirement& each : exercise.requirements) {
        text += exercise.requirements.size() > 1 ? "- " + each.text : each.text;
        text += each.marks > 0 ? fmt::format(" (Marks: {:g})\n", each.marks) : "\n";
    }
    return text;
}

bool asks_about_cost(const Exercise& exercise) {
    return std::ranges::any_of(exercise.requirements,
                               [](const Requirement& each) { return names_a_cost_counter(each.that); });
}

}  // namespace tutor::course
