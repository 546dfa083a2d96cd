#include "workbench/navigation.h"

#include <algorithm>

namespace tutor::workbench {

using course::Bookmark;

void Navigation::start(LessonState* lesson) {
    lesson_ = lesson;
    if (lesson) ++pages_opened_;
    picked_finding_.reset();
    stepped_ = withholds_findings_ = false;
    kernel_.reset();
    follow_ = kernel::Follow::warp;
    lesson ? go_to_page_anchor(lesson->current_page().at) : go_to(Bookmark{{course::Anchor::Kind::call}, 0});
}

void Navigation::follow_result() {
    if (picked_finding_ >= trace()->findings.size()) picked_finding_.reset();
    const bool showed_finding = kernel_ && kernel_->finding();
    Bookmark bookmark = lasting_bookmark();
    kernel_.reset();
    go_to(std::move(bookmark));
    if (showed_finding && kernel_ && selected_finding()) {
        const Finding& finding = trace()->findings[*selected_finding()];
        if (const auto threads = kernel::threads_in_launch(*trace(), finding, position_.step))
            open_finding_in_kernel(*selected_finding(), *threads);
    }
    pose_questions();
}

void Navigation::poll() {
    if (!kernel_) return;
    if (runs_.may_replay())
        kernel_->poll([&](const ReplayQuestion& question) { return runs_.ask(question); });
    position_ = kernel_->stepper().position();
}

void Navigation::go_to(Bookmark bookmark) {
    bookmark_ = std::move(bookmark);
    position_ = trace() ? position_of(bookmark_, *trace()) : start_position;
    const std::optional<kernel::Landmark>& landmark = bookmark_.anchor.inside;
    if (!(landmark || position_.inside) || !can_enter_kernel() || !find_step(bookmark_.anchor, *trace())) {
        position_.inside.reset();
        return kernel_.reset();
    }
    if (!kernel_ || kernel_->stepper().launch_step() != position_.step)
        kernel_.emplace(runs_.result()->trace, position_.step, follow_);
    kernel_->close_finding();
    kernel_->move(follow_);
    if (const auto& inside = position_.inside) {
        kernel_->move(
            kernel::GoToStop{{inside->block, static_cast<std::uint32_t>(inside->thread)}, inside->stop});
    } else {
        kernel_->move(*landmark);
    }
    poll();
}

void Navigation::go_to_page_anchor(const course::Anchor& anchor) {
    if (anchor.inside) follow_ = lesson_->current_page().follow;
    stepped_ = false;
    go_to(Bookmark{anchor});
}

Bookmark Navigation::lasting_bookmark() const {
    Bookmark bookmark = bookmark_;
    if (kernel_ && (stepped_ || !bookmark.anchor.inside))
        bookmark.anchor.inside = kernel_->stepper().landmark();
    bookmark.inside.reset();
    return bookmark;
}

void Navigation::go_to(const Position& position) {
    if (!trace()) return;
    stepped_ = true;
    go_to(course::bookmark_at(*trace(), position));
}

void Navigation::step_to(Bookmark bookmark) {
    stepped_ = true;
    go_to(std::move(bookmark));
}

std::optional<Bookmark> Navigation::own_bookmark() const {
    return stepped_ ? std::optional(lasting_bookmark()) : std::nullopt;
}

void Navigation::open_page(int page) {
    if (!lesson_ || page < 0 || page >= std::ssize(lesson_->lesson.pages)) return;
    picked_finding_.reset();
    ++pages_opened_;
    if (lesson_->turn_to(page)) run_again_();
    go_to_page_anchor(lesson_->current_page().at);
    lesson_->quiz.hide();
    pose_questions();
}

void Navigation::pose_questions() {
    if (!lesson_) return;
    if (code_.ran_an_edit()) return lesson_->quiz.hide();
    if (trace()) lesson_->quiz.pose(lesson_->lesson, lesson_->page, runs_.result()->values, *trace());
}

void Navigation::answer(std::optional<std::size_t> choice) {
    if (!lesson_ || !lesson_->quiz.reveal(choice)) return;
    stepped_ = false;
    if (const auto& reveal = question()->question.reveal) go_to_page_anchor(*reveal);
}

void Navigation::ask_again() {
    if (!lesson_ || !lesson_->quiz.conceal()) return;
    stepped_ = false;
    picked_finding_.reset();
    if (question()->is_first) go_to_page_anchor(lesson_->current_page().at);
}

void Navigation::restore_answers(const std::map<std::string, int>& picks) {
    if (lesson_) lesson_->quiz.begin(picks);
    pose_questions();
}

void Navigation::enter_kernel() {
    if (kernel_ || !can_enter_kernel()) return;
    const std::optional<std::size_t> finding = selected_finding();
    leave_kernel();
    kernel_.emplace(runs_.result()->trace, position_.step, follow_);
    const auto threads =
        finding ? kernel::threads_in_launch(*trace(), trace()->findings[*finding], position_.step)
                : std::nullopt;
    threads ? open_finding_in_kernel(*finding, *threads) : poll();
}

void Navigation::open_finding_in_kernel(std::size_t index, const kernel::FindingThreads& threads) {
    if (!kernel_ || position_.step != threads.step) {
        go_to(threads.step);
        kernel_.emplace(runs_.result()->trace, threads.step, follow_);
    }
    stepped_ = true;
    kernel_->open_finding(index, threads.threads);
    poll();
}

bool Navigation::move_in_kernel(const kernel::Move& move) {
    if (!kernel_) return false;
    stepped_ = true;
    const bool has_moved = kernel_->move(move);
    follow_ = kernel_->stepper().follow();
    poll();
    return has_moved;
}

/// A page that opens inside a launch says how far the clicker goes there. Anywhere else it goes to the end.
bool Navigation::click_in_kernel(kernel::Direction direction) {
    if (!kernel_) return false;
    const kernel::Stepper& stepper = kernel_->stepper();
    const course::Page* page = lesson_ ? &lesson_->current_page() : nullptr;
    if (!page || !page->at.inside || find_step(page->at, *trace()) != position_.step) {
        if (page && !stepped_) return false;
        if (runs_.may_replay() && move_in_kernel(kernel::TakeStep{.direction = direction})) return true;
        leave_kernel();
        return direction == kernel::Direction::backwards;
    }
    if (!page->through || !page->through->inside) return false;
    if (stepper.is_waiting()) return true;
    const bool forwards = direction == kernel::Direction::forwards;
    const std::optional<StopNumber> end =
        stepper.stop_of(forwards ? *page->through->inside : *page->at.inside);
    const StopNumber now = stepper.position().inside->stop;
    return end && (forwards ? now < *end : now > *end) &&
           move_in_kernel(kernel::TakeStep{.direction = direction});
}

bool Navigation::advance() {
    const auto has_calls_left = [&] {
        const auto& through = lesson_->current_page().through;
        return through && trace() && position_.step < course::position_of({*through}, *trace()).step;
    };
    if (question() && !question()->revealed) {
        answer(std::nullopt);
    } else if (lesson_ && lesson_->quiz.turn(1)) {
        stepped_ = false;
    } else if (!lesson_ && !kernel_ && can_enter_kernel() && runs_.may_replay()) {
        enter_kernel();
    } else if (click_in_kernel(kernel::Direction::forwards)) {
        return true;
    } else if (!lesson_ || has_calls_left()) {
        go_to(position_.step + 1);
    } else if (lesson_->page + 1 < std::ssize(lesson_->lesson.pages)) {
        open_page(lesson_->page + 1);
    } else {
        return false;
    }
    return true;
}

void Navigation::retreat() {
    if (is_asking() && question()->revealed) return ask_again();
    if (is_asking() && lesson_->quiz.turn(-1)) return;
    if (click_in_kernel(kernel::Direction::backwards)) return;
    if (!lesson_) return go_to(position_.step - 1);
    const course::Page& page = lesson_->current_page();
    const bool is_first = lesson_->page == 0;
    if ((page.through || is_first) && trace() &&
        position_.step > course::position_of({page.at}, *trace()).step)
        return go_to(position_.step - 1);
    if (is_first) return;
    open_page(lesson_->page - 1);
    if (const auto& through = lesson_->current_page().through) go_to_page_anchor(*through);
}

void Navigation::select_finding(std::size_t index, const Remark* remark) {
    if (!trace() || index >= trace()->findings.size()) return;
    picked_finding_ = index;
    const Finding& finding = trace()->findings[index];
    if (const auto threads = kernel::threads_of(*trace(), finding, remark))
        return open_finding_in_kernel(index, *threads);
    go_to(remark && remark->step ? *remark->step : finding.step.value_or(end_of(*trace()).step));
}

bool Navigation::hides_what_follows() const {
    if (!follows_lesson()) return false;
    const course::Page& page = lesson_->current_page();
    const bool withholds =
        lesson_->quiz.is_pending() || page.through || page.at.kind == course::Anchor::Kind::start;
    return withholds && (!trace() || position_ != end_of(*trace()));
}

std::span<const Finding> Navigation::findings() const {
    if (!trace() || withholds_findings_ || (is_asking() && lesson_->quiz.is_pending())) return {};
    const std::vector<Finding>& all = trace()->findings;
    if (!follows_lesson()) return all;
    return {all.begin(), std::ranges::find_if(all, [&](const Finding& finding) {
                return last_step_of(finding, *trace()) > position_.step;
            })};
}

std::optional<std::size_t> Navigation::selected_finding() const {
    if (picked_finding_) return picked_finding_;
    const auto shown = findings();
    if (shown.empty() || shown.front().severity == Severity::note) return std::nullopt;
    return 0;
}

}  // namespace tutor::workbench
