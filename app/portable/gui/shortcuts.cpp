// What the keys do. panels/menus.cpp lists them for the user.
#include <imgui.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <utility>

#include "gui/main_window.h"

namespace tutor::gui {

bool MainWindow::take(const Input& input, bool typing) {
    const KeyEvent* key = pressed_key(input);
    const auto* button = std::get_if<ButtonEvent>(&input);
    const bool is_click = button && button->down;
    if (key || is_click || std::holds_alternative<Typed>(input)) {
        if (std::exchange(shows_large_code_, false)) return false;
        // What says "go on" only puts the tour away, or the first page would be skipped unread.
        if (std::exchange(shows_tour_, false) && (is_click || (key && key->key == Key::page_down)))
            return false;
    }
    pass_on(input, typing);
    return true;
}

void MainWindow::pass_on(const Input& input, bool typing) {
    const auto* key = std::get_if<KeyEvent>(&input);
    const auto* typed = std::get_if<Typed>(&input);
    const auto* button = std::get_if<ButtonEvent>(&input);
    if ((key && key->down) || (button && button->down) || typed) message_.clear();
    if (!course_.untrusted_folder().empty()) {
        if (typed && (typed->character == 'y' || typed->character == 'Y')) course_.decide_trust(true);
        if (key && key->down && key->key == Key::escape) course_.decide_trust(false);
        return;
    }
    if (const auto* dropped = std::get_if<Dropped>(&input)) return open_dropped(dropped->file);
    if (key && key->down && course_menu_.is_open()) return take_menu_key(key->key);
    if (source_column_.editor().take(input, typing)) return;
    if (key && key->down) take_key(*key, typing);
    if (typed && !typing && typed->character < 0x80) take_letter(static_cast<char>(typed->character));
}

void MainWindow::open_dropped(const std::filesystem::path& path) {
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored))
        return source_column_.editor().open(path);
    try {
        course_.open_folder(path);
    } catch (const std::runtime_error& error) {
        message_ = error.what();
    }
}

void MainWindow::take_menu_key(Key key) {
    menu_keys_.down += key == Key::down || key == Key::page_down ? 1
                       : key == Key::up || key == Key::page_up   ? -1
                                                                 : 0;
    menu_keys_.across += key == Key::right ? 1 : key == Key::left ? -1 : 0;
    menu_keys_.choose = key == Key::enter;
    menu_keys_.dismiss = key == Key::escape;
}

void MainWindow::take_key(const KeyEvent& event, bool typing) {
    if (event.ctrl) {
        if (event.key == Key::plus || event.key == Key::minus) zoom_by(event.key == Key::plus ? 1 : -1);
        if (event.key == Key::zero) settings_.zoom = 0;
        if (event.key == Key::q) settings_.quit = true;
        return;
    }
    if (event.key == Key::f5) bench_.run_again();
    if (event.key == Key::f11) settings_.full_screen = !settings_.full_screen;
    if (event.key == Key::escape) {
        menu_keys_.dismiss = true;
        if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
    }
    // A clicker must work even if the lecturer left the caret in a field.
    if ((event.key == Key::page_down || event.key == Key::page_up) && run_column_.take_key(event)) return;
    if (event.key == Key::page_down) course_.advance();
    if (event.key == Key::page_up) bench_.navigation().retreat();
    if (typing || run_column_.take_key(event)) return;
    if (bench_.navigation().kernel()) {
        if (debugger_.take_key(event)) return;
        if (event.key == Key::enter) bench_.runs().allow_replay();
        if (event.key == Key::escape) return bench_.navigation().leave_kernel();
    }
    if (!bench_.lesson() && (event.key == Key::down || event.key == Key::up)) return go_in_or_out(event.key);
    const int page = bench_.lesson() ? bench_.lesson_state()->page : 0;
    switch (event.key) {
        case Key::right: return bench_.navigation().go_to(bench_.position().step + 1);
        case Key::left: return bench_.navigation().go_to(bench_.position().step - 1);
        case Key::down: return bench_.navigation().open_page(page + 1);
        case Key::up: return bench_.navigation().open_page(page - 1);
        case Key::home: return bench_.navigation().go_to(start_position);
        case Key::end: return bench_.navigation().go_to(std::numeric_limits<StepIndex>::max());
        default: return;
    }
}

/// With no pages to turn, Down goes into a launch, and Up out of a function and then out of the launch.
void MainWindow::go_in_or_out(Key key) {
    workbench::Navigation& navigation = bench_.navigation();
    if (!navigation.kernel()) return key == Key::down ? navigation.enter_kernel() : void();
    const kernel::BlockCursor* cursor = navigation.kernel()->stepper().cursor();
    if (key == Key::up && (!cursor || cursor->depth_of(cursor->stop().call) == 0))
        return navigation.leave_kernel();
    navigation.move_in_kernel(
        kernel::TakeStep{key == Key::up ? kernel::StepKind::out : kernel::StepKind::into});
}

void MainWindow::take_letter(char typed) {
    const auto letter = static_cast<char>(std::tolower(typed));
    // While a question is open, its letters mean nothing else.
    if (const workbench::QuestionState* asked = bench_.navigation().question();
        asked && !asked->revealed && letter >= 'a' && letter - 'a' < std::ssize(asked->posed.choices))
        return bench_.navigation().answer(letter - 'a');
    if (bench_.navigation().kernel() && debugger_.take_letter(typed)) return;
    if (letter >= '1' && letter <= '9') return bench_.navigation().answer(letter - '1');
    if (source_column_.take_letter(letter)) return;
    if (exercise_.exercise() && (letter == '-' || letter == '+' || letter == '=')) {
        const std::size_t count = exercise_.inputs().size();
        return exercise_.choose_input((exercise_.input() + (letter == '-' ? count - 1 : 1)) % count);
    }
    switch (letter) {
        case 't': settings_.dark = !settings_.dark; return;
        case 'l': return open_course_menu();
        case '?': lists_keys_ = true; return;
        case 'p': return present(!settings_.presenting);
        case 'h': return exercise_.show_hint();
        case 'k': return exercise_.check();
        default: break;
    }
    if (!bench_.result()) return;
    const std::size_t findings = bench_.navigation().findings().size();
    switch (letter) {
        case 'c': return bench_.pin_or_unpin();
        case 'n':
            if (findings > 0)
                bench_.navigation().select_finding(
                    (bench_.navigation().selected_finding().value_or(findings - 1) + 1) % findings);
            return;
        case 'w': return bench_.flip_where();
        default: return run_column_.take_letter(letter);
    }
}

void MainWindow::zoom_by(int notches) {
    settings_.zoom = std::clamp(settings_.zoom + notches, -4, 4);
}

/// Presenting clears the stored answers, so that each class is asked afresh.
void MainWindow::present(bool presenting) {
    settings_.presenting = settings_.full_screen = presenting;
    if (presenting) bench_.navigation().restore_answers({});
}

}  // namespace tutor::gui
