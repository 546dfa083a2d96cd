// What the app remembers about its user, between starts.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace tutor::course {

constexpr int progress_version = 1;

/// Lessons change, so test each number against the lesson before using it.
struct LessonProgress {
    int page = 0;
    bool finished = false;
    std::map<std::string, int> answers;  ///< The index of the choice picked, by Question::id.

    bool operator==(const LessonProgress&) const = default;
};

struct ExerciseProgress {
    int hints_shown = 0;
    bool solved = false;

    bool operator==(const ExerciseProgress&) const = default;
};

struct Progress {
    std::map<std::string, LessonProgress> lessons;  ///< By id.
    std::map<std::string, ExerciseProgress> exercises;
    std::map<std::string, std::string>
        settings;  ///< The window's own, such as its theme and its last lesson.
    std::set<std::string> trusted_folders;

    bool operator==(const Progress&) const = default;
};

struct LoadedProgress {
    Progress progress;
    std::string notice;  ///< For the user: a file was set aside, or cannot be written.
    bool unsaved = false;
};

/// Throws std::runtime_error for a file that is damaged, or from a later version.
Progress read_progress(const std::filesystem::path& file);
std::string progress_text(const Progress& progress);

/// Makes one window's changes in what is stored, which another window may have changed too.
void merge_changes(const Progress& before, const Progress& after, Progress& stored);

/// Whether the window may run the lessons in a folder without asking: the app's own, or one in or below a
/// trusted folder.
bool is_trusted(const Progress& progress, const std::filesystem::path& folder);
void trust(Progress& progress, const std::filesystem::path& folder);

}  // namespace tutor::course
