// A lesson: programs, the parameters that they take, pages of text, and what the text claims.
// docs/lesson-format.md describes the files.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/input_limits.h"
#include "course/anchor.h"
#include "course/outline.h"
#include "course/parameter.h"

namespace tutor::course {

constexpr int lesson_version = 1;

struct LessonProgram {
    std::filesystem::path file;
    std::string when;  ///< A condition on the parameters; empty for always. The first that holds is used.
    std::vector<std::string> arguments;          ///< The parameters that make its argv, in order.
    std::map<std::string, std::string> defines;  ///< A macro's name, and the toggle or choice that sets it.
    std::filesystem::path compare_with;          ///< Mark the lines that differ from this file; may be empty.
    /// A condition on the parameters. If it is given, the lesson depends on whether kernels are optimised.
    std::string optimize;
    std::string varies;  ///< A condition on the parameters: the output differs from run to run.
    std::vector<std::string> libraries;  ///< What building it alone needs: "cuda" for -lcuda.
};

/// Markdown with placeholders, and where it is written.
struct Passage {
    std::filesystem::path file;
    int line = 0;
    std::string text;
};

struct Choice {
    Passage text;
    Passage answer;     ///< For whoever picks it.
    std::string right;  ///< A condition on the run; empty for never.
    /// A condition. While it holds, the program has a race or undefined behaviour, and only this choice is
    /// right.
    std::string not_guaranteed;
};

/// question.h poses it for a run.
struct Question {
    std::string id;  ///< Unique in its lesson, for remembering answers.
    Passage ask;
    std::string when;  ///< A condition; empty for always.
    std::vector<Choice> choices;
    std::optional<Anchor> reveal;  ///< Where the run goes once it is answered.
};

struct Page {
    std::string title;
    std::string text;  ///< Markdown with placeholders: page_text.h fills them in.
    int line = 0;      ///< Where the text starts in lesson.md.
    Anchor at;         ///< Where the run stands when the page opens.
    /// If set, "next" goes from `at` to here before it turns the page: call by call, or inside a launch line
    /// by line.
    std::optional<Anchor> through;
    kernel::Follow follow = kernel::Follow::warp;  ///< Whose lines those are.
    Values sets;  ///< Given to the parameters when the page opens; the others keep their values.
    bool shows_compiler_messages = false;
    enum class Panel { usual, cost, streams };
    Panel panel = Panel::usual;  ///< Takes the place of the memory picture or the debugger, where it applies.
    /// Asked in order: a prediction, then why. Until the first is answered, show nothing of the run beyond
    /// `at`.
    std::vector<Question> questions;
    std::vector<std::string> lines;  ///< It talks about the lines of the main file that hold these texts.
};

/// A claim that `check` tests on each run.
struct Expectation {
    std::string when;  ///< A condition; empty for always.
    std::string that;
    int line = 0;  ///< In the lesson's file.
};

/// Buffers that are drawn as matrices or images.
struct LessonMatrix {
    std::vector<std::string> buffers;  ///< By their pointers' or arrays' names.
    std::string columns;               ///< An expression.
    int channels = 0;                  ///< 0 leaves it to their type.
    int line = 0;
};

struct Lesson {
    std::string id;  ///< Its folder's name.
    std::filesystem::path file;
    std::string title;
    std::string summary;
    std::string unit;  ///< The heading that it is listed under. It may be empty.
    int order = 0;
    std::vector<LessonProgram> programs;  ///< At least one.
    std::vector<Parameter> parameters;
    std::vector<Page> pages;  ///< At least one.
    std::vector<Expectation> expectations;
    std::vector<LessonMatrix> matrices;
    bool asks_about_cost = false;  ///< So its runs must be counted.
    Folding folding;
    bool is_live = true;  ///< False in an export, whose reader has no keys or editor to be told about.
};

/// The message starts with the file and the line, and names the key.
struct LessonError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Reads a folder that holds lesson.toml and lesson.md. Throws LessonError and OverLimit.
Lesson load_lesson(const std::filesystem::path& folder, const InputLimits& limits = {});

struct Course {
    std::vector<Lesson> lessons;      ///< In teaching order.
    std::vector<std::string> errors;  ///< One for each lesson that could not be read.
};

/// Where the app's own lessons are.
std::filesystem::path shipped_lessons_folder();
bool is_shipped(const Lesson& lesson);

/// The folder itself if it holds a file of this name, or else each folder in it that does, in order.
std::vector<std::filesystem::path> folders_holding(const std::filesystem::path& folder,
                                                   std::string_view name);

/// Reads one lesson's folder, or a folder of such folders. Throws OverLimit.
Course load_course(const std::filesystem::path& folder = shipped_lessons_folder(),
                   const InputLimits& limits = {});

/// Its lesson.md.
std::filesystem::path text_file_of(const Lesson& lesson);

/// Null if there is none.
const Lesson* find_lesson(const Course& course, std::string_view id);
const Parameter* find_parameter(const Lesson& lesson, std::string_view name);

Values initial_values(const Lesson& lesson);

/// Applies "NAME=VALUE". Throws BadValue.
void assign(const Lesson& lesson, std::string_view assignment, Values& values);

/// What to compile, and how to start it.
struct Invocation {
    std::filesystem::path file;
    std::vector<std::string> defines;  ///< "NAME=VALUE"
    std::vector<std::string> arguments;
    std::filesystem::path compare_with;
    bool optimize = false;
    bool varies = false;
    std::vector<std::string> build_command;  ///< Builds it alone, in its folder: nvcc, file.cu.

    bool operator==(const Invocation&) const = default;
};

/// A parameter that `values` lacks has its initial value.
Invocation invocation_of(const Lesson& lesson, const Values& values);

/// Each file with each set of defines that the lesson can ask for.
std::vector<Invocation> builds_of(const Lesson& lesson);

}  // namespace tutor::course
