// Arranges the header, the two columns, the timeline and the menus. shortcuts.cpp has what the keys do.
#pragma once

#include "gui/kernel/debugger_controls.h"
#include "gui/panels/menus.h"
#include "gui/panels/timeline.h"
#include "gui/panels/tour.h"
#include "gui/platform.h"
#include "gui/run_column.h"
#include "gui/side_by_side.h"
#include "gui/source_column.h"

namespace tutor::gui {

/// What the user has asked of the window itself.
struct WindowSettings {
    bool dark = false;
    int zoom = 0;  ///< Notches from normal.
    bool full_screen = false;
    bool presenting = false;
    bool quit = false;
};

/// A part of the frame, to be saved once it has been painted.
struct Screenshot {
    Rect pixels;
    std::filesystem::path file;
};

class MainWindow {
public:
    explicit MainWindow(workbench::Workbench& bench) : bench_(bench) {}

    /// Takes the settings and the learner's progress from storage; course_state().save() keeps them there.
    void load_progress();
    void set_platform(Platform platform);
    workbench::CourseState& course_state() { return course_; }
    /// What is open.
    std::string title() const;
    bool is_editing() { return source_column_.editor().has_keyboard(); }
    workbench::ExerciseState& exercise_state() { return exercise_; }

    /// Before each frame.
    void poll();
    /// Before a frame. `typing` says that a text field has the keyboard. False if the input only put away
    /// something that covers the window, and so must reach nothing under it.
    bool take(const Input& input, bool typing);
    void draw(const Canvas& canvas, const Rect& rect);

    const WindowSettings& settings() const { return settings_; }
    bool is_animating() const { return run_column_.is_animating() || debugger_.is_animating(); }
    std::optional<Screenshot> take_screenshot() { return std::exchange(screenshot_, std::nullopt); }
    /// It shows until the next key or click.
    void tell(std::string message) { message_ = std::move(message); }

private:
    void pass_on(const Input& input, bool typing);
    void take_key(const KeyEvent& event, bool typing);
    void take_menu_key(Key key);
    void take_letter(char typed);
    void go_in_or_out(Key key);
    void open_dropped(const std::filesystem::path& path);
    void open_course_menu();
    void present(bool presenting);
    void zoom_by(int notches);
    void save_picture(const std::string& svg, const Rect& pixels);

    void save_tallies();
    void copy_link();

    /// Takes its place from the foot of the column, while the class votes.
    void draw_vote_in(const Canvas& canvas, Rect& column);
    void draw_top(const Canvas& canvas, const Rect& bar);
    void draw_menus(const Canvas& canvas, const Rect& room);
    /// Takes its place from the top of `room`, during a long launch.
    void draw_progress(const Canvas& window, Rect& room);
    void draw_columns(const Canvas& canvas, const Rect& body);

    workbench::Workbench& bench_;
    workbench::CourseState course_{bench_};
    workbench::ExerciseState& exercise_ = course_.exercise();
    workbench::ClassLink class_link_{bench_, course_};
    Platform platform_;
    WindowSettings settings_;
    std::optional<Screenshot> screenshot_;
    std::string message_;

    CourseMenu course_menu_;
    MenuKeys menu_keys_;
    bool lists_keys_ = false;
    bool shows_large_code_ = false;
    bool shows_tour_ = false;
    TourPlaces tour_places_;
    std::optional<float> left_share_;  ///< Once the user has dragged it.
    SourceColumn source_column_{bench_, course_, exercise_};
    RunColumn run_column_{bench_};
    SideBySide side_by_side_;
    TimelinePanel timeline_;
    DebuggerControls debugger_{bench_.navigation()};
};

}  // namespace tutor::gui
