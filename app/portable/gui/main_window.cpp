#include "gui/main_window.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/files.h"
#include "gui/basics/areas.h"
#include "gui/basics/widgets.h"
#include "gui/panels/header.h"
#include "gui/panels/vote.h"
#include "trace/verdict.h"
#include "workbench/address.h"

namespace tutor::gui {
namespace {

constexpr float header_height = 46;
constexpr float timeline_height = 44;
constexpr float next_width = 72;
/// At 1280x720, room for 72 columns of source. A presenter's larger type gets about 60.
constexpr float source_share = 0.484F;
constexpr float presenters_source_share = 0.516F;

CourseView course_view(const course::Course& course, workbench::CourseState& state) {
    CourseView view{.lessons = course.lessons.size(), .errors = course.errors};
    const course::Progress& progress = state.progress();
    for (const course::Lesson& lesson : course.lessons) {
        const auto done = progress.lessons.find(lesson.id);
        view.entries.push_back({lesson.title, lesson.summary,
                                done != progress.lessons.end() && done->second.finished,
                                lesson.unit.empty() ? "Lessons" : lesson.unit});
    }
    for (const course::Exercise& exercise : state.exercises()) {
        const auto done = progress.exercises.find(exercise.id);
        const course::Lesson* lesson = course::find_lesson(course, exercise.lesson);
        view.entries.push_back(
            {exercise.title,
             lesson ? "A program to fix, after the lesson “" + lesson->title + "”." : "A program to fix.",
             done != progress.exercises.end() && done->second.solved, "Exercises"});
    }
    return view;
}

/// A path in the working folder, with no extension, at which there is no file with any of these yet.
std::string unused_stem(const std::string& name, std::initializer_list<const char*> extensions) {
    const std::string wanted = std::filesystem::current_path() / name;
    std::string stem = wanted;
    const auto exists = [&](const char* extension) { return std::filesystem::exists(stem + extension); };
    for (int copy = 2; std::ranges::any_of(extensions, exists); ++copy)
        stem = fmt::format("{}-{}", wanted, copy);
    return stem;
}

}  // namespace

void MainWindow::load_progress() {
    course_.load();
    settings_.dark = course_.setting("theme") == "dark";
    const std::string zoom = course_.setting("zoom");
    int notches = 0;
    std::from_chars(zoom.data(), zoom.data() + zoom.size(), notches);
    zoom_by(notches);
}

void MainWindow::set_platform(Platform platform) {
    platform_ = std::move(platform);
    source_column_.editor().set_file_picker(platform_.pick_files);
    class_link_.set_access(platform_.class_access);
}

std::string MainWindow::title() const {
    const course::Exercise* exercise = exercise_.exercise();
    return exercise          ? exercise->title
           : bench_.lesson() ? bench_.lesson()->title
                             : bench_.file().filename().string();
}

void MainWindow::poll() {
    class_link_.poll();
    if (std::string notice = class_link_.take_notice(); !notice.empty()) tell(std::move(notice));
    course_.poll();
    exercise_.poll();
    shows_tour_ = course_.take_first_start() || shows_tour_;
    course_.set_setting("theme", settings_.dark ? "dark" : "light");
    course_.set_setting("zoom", std::to_string(settings_.zoom));
    if (std::string notice = course_.take_notice(); !notice.empty()) tell(std::move(notice));
}

void MainWindow::draw_top(const Canvas& canvas, const Rect& bar) {
    const HeaderRequest request = draw_header(
        canvas, bar, bench_, {title(), settings_.presenting, class_link_, platform_.link_to != nullptr});
    if (request.flip_class) class_link_.flip();
    if (request.copy_link) copy_link();
    if (request.list_lessons) open_course_menu();
    if (request.list_keys) lists_keys_ = true;
    if (request.flip_theme) settings_.dark = !settings_.dark;
    if (request.run_again) bench_.run_again();
    if (request.compare) bench_.pin_or_unpin();
    if (request.present) present(!settings_.presenting);
    if (request.where) bench_.set_where(*request.where);
    zoom_by(request.zoom);
}

void MainWindow::open_course_menu() {
    const auto& lessons = bench_.course().lessons;
    const auto& exercises = course_.exercises();
    std::size_t current = 0;
    if (const auto* lesson = bench_.lesson())
        current = std::ranges::find(lessons, lesson->id, &course::Lesson::id) - lessons.begin();
    if (const auto* exercise = exercise_.exercise())
        current = lessons.size() +
                  (std::ranges::find(exercises, exercise->id, &course::Exercise::id) - exercises.begin());
    course_menu_.open(current);
}

void MainWindow::draw_menus(const Canvas& canvas, const Rect& room) {
    const MenuKeys keys = std::exchange(menu_keys_, {});
    if (course_menu_.is_open()) {
        const CourseView view = course_view(bench_.course(), course_);
        if (const auto chosen = course_menu_.draw(canvas, room, view, keys)) {
            *chosen < view.lessons ? course_.open_lesson(bench_.course().lessons[*chosen])
                                   : exercise_.open(course_.exercises()[*chosen - view.lessons]);
        }
    }
    if (std::exchange(lists_keys_, false)) Popup::open(key_menu);
    draw_key_menu(canvas, room, keys.dismiss, bench_.navigation().kernel() != nullptr);
    source_column_.editor().draw_dialogs(canvas, room);
    if (!message_.empty()) draw_message(canvas, room, message_);
}

/// The SVG is written now, and the PNG once this frame has been painted.
void MainWindow::save_picture(const std::string& svg, const Rect& pixels) {
    const std::string subject = bench_.lesson() ? bench_.lesson()->id : bench_.file().stem().string();
    const std::string name = fmt::format("{}-step-{}", subject, bench_.position().step + 1);
    if (platform_.download) return platform_.download(name + ".svg", svg);
    try {
        const std::string stem = unused_stem(name, {".svg", ".png"});
        write_file(stem + ".svg", svg);
        screenshot_ = {pixels, stem + ".png"};
        tell(fmt::format("Saved {}.svg and .png", stem));
    } catch (const std::system_error& error) {
        tell(error.what());
    }
}

void MainWindow::save_tallies() try {
    if (platform_.download) return platform_.download("votes.csv", class_link_.tallies());
    const std::string file = unused_stem("votes", {".csv"}) + ".csv";
    write_file(file, class_link_.tallies());
    tell("Saved " + file);
} catch (const std::system_error& error) {
    tell(error.what());
}

void MainWindow::copy_link() try {
    ImGui::SetClipboardText(platform_.link_to(workbench::address_with_program(bench_, course_)).c_str());
    tell("The link is on the clipboard.");
} catch (const BadSource& error) {
    tell(fmt::format("There is no link, because {}.", error.what()));
}

void MainWindow::draw_vote_in(const Canvas& canvas, Rect& column) {
    if (!class_link_.shows_vote()) return;
    const workbench::QuestionState* asked = bench_.navigation().question();
    const VoteRequest request = draw_vote(canvas, column.cut_bottom(vote_height), class_link_,
                                          asked && asked->revealed ? asked->posed.right : std::nullopt);
    column.cut_bottom(panel_gap);
    if (request.reveal) class_link_.reveal();
    if (request.again) class_link_.vote_again();
    if (request.save) save_tallies();
    if (request.enlarge) shows_large_code_ = true;
}

void MainWindow::draw_progress(const Canvas& window, Rect& room) {
    const workbench::Result* result = bench_.result();
    if (!result || !result->trace->progress || !bench_.runs().is_busy()) return;
    const LaunchProgress& progress = *result->trace->progress;
    const Canvas canvas = window.named("progress");
    const Theme& theme = canvas.theme();
    Rect bar = room.cut_top(28);
    room.cut_top(panel_gap);
    const bool stops = text_button(canvas, bar.cut_right(70), "Stop");
    bar.cut_right(panel_gap);
    draw_card(canvas, bar);
    const float share =
        static_cast<float>(progress.blocks_done) / std::max(1.F, static_cast<float>(progress.blocks));
    canvas.fill(Rect(bar).cut_left(bar.width * std::min(share, 1.F)), theme.accent.ink.faded(0.25F),
                corner_radius);
    canvas.text(bar.inset(panel_padding, 0), "Simulating " + progress_text(progress),
                {Face::sans, normal_text, theme.text});
    if (stops) bench_.stop_run();
}

void MainWindow::draw_columns(const Canvas& canvas, const Rect& body) {
    Rect right = body;
    const float share = left_share_.value_or(settings_.presenting ? presenters_source_share : source_share);
    Rect left = right.cut_left(std::round(right.width * share));
    if (const auto dragged = splitter(canvas, "columns", right.cut_left(panel_gap)))
        left_share_ = std::clamp((dragged->x - body.x - panel_gap / 2) / body.width, 0.25F, 0.7F);
    draw_vote_in(canvas, left);
    source_column_.draw(canvas, left, settings_.presenting, class_link_.shows_vote());
    tour_places_ = {source_column_.page_rect(), source_column_.source_rect(), right, tour_places_.next};
    if (bench_.result()) {
        const PanelRequest request = run_column_.draw(canvas, right, settings_.presenting);
        if (request.line) source_column_.point_at(*request.line, request.line_tag);
        if (request.picture) save_picture(request.picture->first, request.picture->second);
    } else {
        run_column_.hide();
        draw_card(canvas, right);
        draw_placeholder(canvas, right,
                         bench_.runs().is_busy() ? "Getting the program ready…" : "Choose a lesson.");
    }
}

void MainWindow::draw(const Canvas& canvas, const Rect& rect) {
    Rect body = rect.inset(panel_gap, 0);
    if (!course_.untrusted_folder().empty()) {
        if (const auto trusted = draw_trust_question(canvas, body, course_.untrusted_folder()))
            course_.decide_trust(*trusted);
        return;
    }
    draw_top(canvas, body.cut_top(header_height));
    Rect timeline = body.cut_bottom(timeline_height + 2 * panel_gap).inset(0, panel_gap);
    if (bench_.lesson()) {
        tour_places_.next = timeline.cut_right(next_width);
        if (text_button(canvas.named("onward"), tour_places_.next, "Next",
                        {true, true, "On through the lesson, and into the next (PageDown)"}))
            course_.advance();
        timeline.cut_right(panel_gap);
    }
    Rect room = body;
    draw_progress(canvas, room);
    if (bench_.runs().pinned() && bench_.result()) {
        if (bench_.navigation().kernel()) bench_.navigation().leave_kernel();
        run_column_.hide();
        source_column_.draw_parameters(canvas, room, settings_.presenting);
        side_by_side_.draw(canvas, room, bench_);
    } else {
        // Inside a kernel the vote needs the room of the variables.
        if (bench_.navigation().kernel() && !(class_link_.shows_vote() && bench_.navigation().is_asking())) {
            if (std::string complaint = debugger_.draw_variables(canvas, room, settings_.presenting);
                !complaint.empty())
                tell(std::move(complaint));
        }
        draw_columns(canvas, room);
    }
    if (bench_.navigation().kernel()) {
        debugger_.draw_bar(canvas, timeline, bench_.lesson() == nullptr);
    } else if (const workbench::Result* result = bench_.result()) {
        debugger_.hide();
        const TimelineView view{*result->trace, bench_.position(), bench_.navigation().hides_what_follows(),
                                bench_.lesson() == nullptr};
        if (const auto asked = timeline_.draw(canvas, timeline, view)) bench_.navigation().go_to(*asked);
    }
    shows_large_code_ = shows_large_code_ && class_link_.shows_vote();
    if (shows_large_code_) draw_large_qr_code(canvas, body, class_link_.state());
    if (shows_tour_) draw_tour(canvas, rect, tour_places_);
    draw_menus(canvas, body);
}

}  // namespace tutor::gui
