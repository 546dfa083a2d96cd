// A program to fix or to write. docs/lesson-format.md describes the files; marking.h compares an attempt's
// runs with the right ones.
#pragma once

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

/// Those in one exercise's folder or a folder of them, in teaching order. Throws as load_exercise does.
std::vector<Exercise> load_exercises(const std::filesystem::path& folder, const InputLimits& limits = {});
std::vector<Exercise> shipped_exercises();

/// An exercise.toml that names no solution, for a folder that holds the broken program under its own name.
std::string text_for_students(const Exercise& exercise);

/// The arguments of each run, with a number from the seed for each `?`.
std::vector<std::vector<std::string>> inputs_for(const Exercise& exercise, std::uint32_t seed);

/// Markdown.
std::string task_with_requirements(const Exercise& exercise);

/// Whether its runs must be counted.
bool asks_about_cost(const Exercise& exercise);

}  // namespace tutor::course
