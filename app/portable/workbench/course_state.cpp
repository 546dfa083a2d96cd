#include "workbench/course_state.h"

#include <algorithm>
#include "base/text.h"

namespace tutor::workbench {

namespace {

/// Each is kept as a setting whose name is the prefix and then the program's path.
constexpr std::pair<std::string_view, std::string ProgramOptions::*> option_settings[] = {
    {"build ", &ProgramOptions::build},
    {"arguments ", &ProgramOptions::arguments},
    {"input ", &ProgramOptions::input}};

}  // namespace

void CourseState::load() {
    course::LoadedProgress loaded = bench_.storage().load_progress();
    progress_ = std::move(loaded.progress);
    notice_ = std::move(loaded.notice);
    for (const auto& [name, value] : progress_.settings) {
        for (const auto& [prefix, field] : option_settings) {
            if (name.starts_with(prefix)) bench_.program_options()[name.substr(prefix.size())].*field = value;
        }
    }
}

std::string CourseState::setting(const std::string& name) const {
    const auto found = progress_.settings.find(name);
    return found == progress_.settings.end() ? "" : found->second;
}

void CourseState::save() {
    if (std::string notice = bench_.storage().save_progress(progress_); !notice.empty())
        notice_ = std::move(notice);
}

void CourseState::open_lesson(const course::Lesson& lesson, const course::Values& settings) {
    const auto answers = progress_.lessons[lesson.id].answers;
    bench_.open_lesson(lesson, settings);
    bench_.navigation().restore_answers(answers);
}

const course::Lesson* CourseState::next_lesson() const {
    if (!bench_.lesson()) return nullptr;
    const auto& lessons = bench_.course().lessons;
    const auto found = std::ranges::find(lessons, bench_.lesson()->id, &course::Lesson::id);
    return lessons.end() - found > 1 ? &found[1] : nullptr;
}

void CourseState::advance() {
    if (bench_.navigation().advance()) return;
    if (const course::Lesson* next = next_lesson()) open_lesson(*next);
}

void CourseState::resume() {
    const course::Course& course = bench_.course();
    if (course.lessons.empty()) throw std::runtime_error("no lessons were found");
    const course::Lesson* last = course::find_lesson(course, setting("lesson"));
    is_first_start_ = progress_.lessons.empty() && progress_.exercises.empty();
    open_lesson(last ? *last : course.lessons.front());
    if (last) bench_.navigation().open_page(progress_.lessons[last->id].page);
}

void CourseState::add_lessons(const course::Course& more) {
    course::Course& all = bench_.course();
    course::add_or_replace(all.lessons, more.lessons);
    all.errors.insert(all.errors.end(), more.errors.begin(), more.errors.end());
}

void CourseState::open_folder(const std::filesystem::path& folder) {
    const std::filesystem::path whole = std::filesystem::weakly_canonical(folder);
    const auto [more, own] = course::load_material(whole, bench_.input_limits());
    if (more.lessons.empty() && own.empty())
        throw std::runtime_error(more.errors.empty() ? "there is no lesson in " + folder.string()
                                                     : more.errors.front());
    if (!course::is_trusted(progress_, whole)) {
        untrusted_folder_ = whole;
        return;
    }
    add_lessons(more);
    if (!more.errors.empty()) notice_ = more.errors.front();
    if (!own.empty()) exercises();
    course::add_or_replace(exercises_, own);
    more.lessons.empty() ? exercise_.open(own.front()) : open_lesson(more.lessons.front());
}

void CourseState::decide_trust(bool trusted) {
    const std::filesystem::path folder = std::exchange(untrusted_folder_, {});
    try {
        if (trusted && !folder.empty()) {
            course::trust(progress_, folder);
            open_folder(folder);
        } else if (!bench_.lesson() && bench_.file().empty()) {
            resume();
        }
    } catch (const std::runtime_error& error) {
        notice_ = error.what();
    }
}

const std::vector<course::Exercise>& CourseState::exercises() {
    try {
        if (!std::exchange(has_read_exercises_, true)) exercises_ = course::shipped_exercises();
    } catch (const std::runtime_error& error) {
        notice_ = error.what();
    }
    return exercises_;
}

void CourseState::remember_options() {
    for (const auto& [prefix, field] : option_settings) {
        const std::string name = std::string(prefix) + bench_.file().string();
        const std::string& value = bench_.program_options()[bench_.file()].*field;
        if (value == setting(name)) continue;
        // The progress file is UTF-8, which a path or an argument need not be.
        if (normalize_text(name) == name && normalize_text(value) == value) set_setting(name, value);
    }
}

void CourseState::poll() {
    if (bench_.has_own_program()) remember_options();
    const LessonState* state = bench_.lesson_state();
    if (!state) return;
    const course::Lesson& lesson = state->lesson;
    course::LessonProgress& progress = progress_.lessons[lesson.id];
    progress.page = state->page;
    progress.finished = progress.finished || state->page + 1 == std::ssize(lesson.pages);
    for (const auto& [id, choice] : state->quiz.picks()) progress.answers[id] = choice;
    if (const QuestionState* asked = state->quiz.current(); asked && !asked->revealed)
        progress.answers.erase(asked->question.id);
    set_setting("lesson", lesson.id);
    if (is_shipped(lesson) || lesson.file.empty()) return;
    const std::filesystem::path folder = lesson.file.parent_path();
    if (std::exchange(watched_, folder) != folder) watcher_->watch({lesson.file, folder / "lesson.md"});
    if (!watcher_->take_change()) return;
    try {
        const course::Lesson saved = course::load_lesson(folder, bench_.input_limits());
        add_lessons({{saved}});
        bench_.replace_lesson(saved);
        notice_ = "The lesson was read again.";
    } catch (const std::runtime_error& error) {
        notice_ = error.what();
    }
}

}  // namespace tutor::workbench
