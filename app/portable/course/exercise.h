// A program to fix or to write. docs/lesson-format.md describes the files; marking.h compares an attempt's
// runs with the right ones.
#pragma once

#include <algorithm>
#include <cstdint>

#include "course/lesson.h"

namespace tutor::course {

constexpr int exercise_version = 1;

struct Requirement {
    std::string that;  ///< A condition on each run.
    std::string text;  ///< Tells the learner of it.
    double marks = 0;  ///< With none of its own, no run that misses it earns anything.
};

/// What a right program does on one input.
struct RightResult {
    std::string output;
    int exit_code = 0;
};

struct Exercise {
    std::string id;  ///< Its folder's name.
    std::string title;
    std::string lesson;  ///< The id of the lesson that it practises; may be empty.
    int order = 0;
    std::string task;                ///< Markdown.
    std::vector<std::string> hints;  ///< Markdown, gentlest first.
    std::filesystem::path broken;
    std::filesystem::path solution;   ///< Empty in a copy for students.
    std::vector<std::string> inputs;  ///< Each is a command line; a `?` in it stands for a fresh number.
    std::vector<Requirement> requirements;
    double tolerance = 0;              ///< For numbers in the output: relative, and absolute below 1.
    std::optional<double> marks;       ///< For the right output on every input.
    std::vector<RightResult> answers;  ///< In place of a solution: one for each input.
};

/// Reads a folder that holds exercise.toml. Throws LessonError and OverLimit.
Exercise load_exercise(const std::filesystem::path& folder, const InputLimits& limits = {});

/// The app's own, in teaching order. Throws LessonError.
std::vector<Exercise> shipped_exercises();

/// What a lecturer's folder holds.
struct Material {
    Course course;  ///< Its errors are the exercises' too, and say so if there is nothing at all.
    std::vector<Exercise> exercises;
};

/// One lesson's or exercise's folder, or a folder of them. Throws OverLimit.
Material load_material(const std::filesystem::path& folder, const InputLimits& limits = {});

/// A lesson or an exercise takes the place of one with the same id.
template <typename Item>
void add_or_replace(std::vector<Item>& all, const std::vector<Item>& more) {
    for (const Item& item : more) {
        const auto same = std::ranges::find(all, item.id, &Item::id);
        (same == all.end() ? all.emplace_back() : *same) = item;
    }
}

/// An exercise.toml that names no solution, for a folder that holds the broken program under its own name.
std::string text_for_students(const Exercise& exercise);

/// The arguments of each run, with a number from the seed for each `?`.
std::vector<std::vector<std::string>> inputs_for(const Exercise& exercise, std::uint32_t seed);

/// Markdown.
std::string task_with_requirements(const Exercise& exercise);

/// Whether its runs must be counted.
bool asks_about_cost(const Exercise& exercise);

}  // namespace tutor::course
