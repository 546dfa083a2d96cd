// The course around the workbench: the learner's progress, and the lessons that a lecturer adds.
#pragma once

#include <utility>

#include "workbench/exercise_state.h"

namespace tutor::workbench {

class CourseState {
public:
    explicit CourseState(Workbench& bench) : bench_(bench), watcher_(bench.storage().make_watcher()) {}

    /// Until this is called, no progress is read or saved.
    void load();
    /// Saves what has changed since the last call.
    void save();
    course::Progress& progress() { return progress_; }
    std::string setting(const std::string& name) const;
    void set_setting(const std::string& name, const std::string& value) { progress_.settings[name] = value; }

    /// With the answers given before.
    void open_lesson(const course::Lesson& lesson, const course::Values& settings = {});
    /// The lesson and the page that were open last, or else the first.
    void resume();
    /// True once if that found that no lesson had ever been opened.
    bool take_first_start() { return std::exchange(is_first_start_, false); }
    ExerciseState& exercise() { return exercise_; }
    /// The lesson after the open one, or null.
    const course::Lesson* next_lesson() const;
    /// As Navigation::advance, and from a lesson's end into the next lesson.
    void advance();

    /// One lesson's or exercise's folder, or a folder of them. Nothing of it is opened until it is trusted.
    /// Throws std::runtime_error if it holds nothing that can be read.
    void open_folder(const std::filesystem::path& folder);
    /// The folder that waits for decide_trust(); empty if none does.
    const std::filesystem::path& untrusted_folder() const { return untrusted_folder_; }
    void decide_trust(bool trusted);

    /// The app's own, which are read when they are first needed, and then those of opened folders.
    const std::vector<course::Exercise>& exercises();

    /// After the workbench's poll(): notes the learner's progress, and reads a lesson again if it was saved.
    void poll();
    /// Something to tell the user, once.
    std::string take_notice() { return std::exchange(notice_, {}); }

private:
    void add_lessons(const course::Course& more);
    void remember_options();

    Workbench& bench_;
    course::Progress progress_;
    ExerciseState exercise_{bench_, progress_};
    bool is_first_start_ = false;
    std::string notice_;
    std::filesystem::path untrusted_folder_;
    std::filesystem::path watched_;
    std::unique_ptr<storage::Watcher> watcher_;
    bool has_read_exercises_ = false;
    std::vector<course::Exercise> exercises_;
};

}  // namespace tutor::workbench
