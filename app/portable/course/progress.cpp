#include "course/progress.h"

#include <sstream>

#include "base/text.h"
#include "course/toml_section.h"

namespace tutor::course {
namespace {

namespace fs = std::filesystem;

int count_in(const TomlSection& section, std::string_view key) {
    const std::int64_t count = section.integer(key);
    if (count < 0 || count > 1'000'000) section.fail(key, "it is out of range");
    return static_cast<int>(count);
}

/// TOML holds only UTF-8, and a folder's name may be anything.
std::string as_utf8(const std::string& bytes) {
    return normalize_text(bytes).value_or("");
}

/// Ends in a slash, so that /a/b is not taken to hold /a/bc.
std::string folder_key(const fs::path& folder) {
    std::error_code absent;
    return as_utf8(fs::weakly_canonical(fs::absolute(folder, absent), absent) / "");
}

void merge(const ExerciseProgress& /*before*/, const ExerciseProgress& after, ExerciseProgress& stored) {
    stored = {std::max(stored.hints_shown, after.hints_shown), stored.solved || after.solved};
}

void merge(const LessonProgress& before, const LessonProgress& after, LessonProgress& stored);

template <typename Item>
void merge_items(const std::map<std::string, Item>& before, const std::map<std::string, Item>& after,
                 std::map<std::string, Item>& stored) {
    for (const auto& [key, item] : after) {
        const auto old = before.find(key);
        if (old != before.end() && old->second == item) continue;
        const auto [place, is_new] = stored.try_emplace(key, item);
        if constexpr (requires(Item & each) { merge(each, each, each); }) {
            if (!is_new) merge(old != before.end() ? old->second : Item(), item, place->second);
        } else {
            place->second = item;
        }
    }
    for (const auto& old : before) {
        if (!after.contains(old.first)) stored.erase(old.first);
    }
}

void merge(const LessonProgress& before, const LessonProgress& after, LessonProgress& stored) {
    if (after.page != before.page) stored.page = after.page;
    stored.finished = stored.finished || after.finished;
    merge_items(before.answers, after.answers, stored.answers);
}

}  // namespace

void merge_changes(const Progress& before, const Progress& after, Progress& stored) {
    merge_items(before.lessons, after.lessons, stored.lessons);
    merge_items(before.exercises, after.exercises, stored.exercises);
    merge_items(before.settings, after.settings, stored.settings);
    stored.trusted_folders.insert(after.trusted_folders.begin(), after.trusted_folders.end());
}

Progress read_progress(const fs::path& file) {
    // Years of progress may outgrow a lesson.
    const InputLimits limits = {.lesson_bytes = 64 << 20};
    const toml::table table = parse_toml(file, limits);
    const TomlSection top(file, table, limits.nesting);
    top.require_version(progress_version);
    Progress progress;
    for (const std::string& id : top.section("lessons").keys()) {
        const TomlSection lesson = top.section("lessons").section(id);
        progress.lessons[id] = {.page = count_in(lesson, "page"), .finished = lesson.flag("finished")};
        const TomlSection answers = lesson.section("answers");
        for (const std::string& question : answers.keys())
            progress.lessons[id].answers[question] = count_in(answers, question);
    }
    for (const std::string& id : top.section("exercises").keys()) {
        const TomlSection exercise = top.section("exercises").section(id);
        progress.exercises[id] = {.hints_shown = count_in(exercise, "hints_shown"),
                                  .solved = exercise.flag("solved")};
    }
    const TomlSection settings = top.section("settings");
    for (const std::string& name : settings.keys()) progress.settings[name] = settings.text(name);
    for (const std::string& folder : top.texts("trusted_folders")) progress.trusted_folders.insert(folder);
    return progress;
}

std::string progress_text(const Progress& progress) {
    toml::table lessons;
    for (const auto& [id, lesson] : progress.lessons) {
        toml::table answers;
        for (const auto& [question, choice] : lesson.answers) answers.insert(question, choice);
        lessons.insert(
            as_utf8(id),
            toml::table{{"page", lesson.page}, {"finished", lesson.finished}, {"answers", answers}});
    }
    toml::table exercises;
    for (const auto& [id, exercise] : progress.exercises) {
        exercises.insert(as_utf8(id),
                         toml::table{{"hints_shown", exercise.hints_shown}, {"solved", exercise.solved}});
    }
    toml::table settings;
    for (const auto& [name, value] : progress.settings) settings.insert(name, as_utf8(value));
    toml::array folders;
    for (const std::string& folder : progress.trusted_folders) folders.push_back(as_utf8(folder));
    std::ostringstream text;
    text << toml::table{{"version", progress_version},
                        {"lessons", lessons},
                        {"exercises", exercises},
                        {"settings", settings},
                        {"trusted_folders", folders}}
         << '\n';
    return text.str();
}

bool is_trusted(const Progress& progress, const fs::path& folder) {
    const std::string key = folder_key(folder);
    const auto holds_it = [&](const std::string& parent) {
        return parent.ends_with('/') && key.starts_with(parent);
    };
    return holds_it(folder_key(shipped_lessons_folder())) ||
           std::ranges::any_of(progress.trusted_folders, holds_it);
}

void trust(Progress& progress, const fs::path& folder) {
    progress.trusted_folders.insert(folder_key(folder));
}

}  // namespace tutor::course
