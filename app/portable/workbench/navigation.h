// Where the user is in the run and in the lesson, the ways to move, and what may be shown from there.
#pragma once

#include <functional>
#include <span>

#include "course/bookmark.h"
#include "workbench/editing/own_code.h"
#include "workbench/kernel_state.h"
#include "workbench/lesson_state.h"
#include "workbench/runs.h"

namespace tutor::workbench {

class Navigation {
public:
    /// `run_again` is called when a page changes a parameter.
    Navigation(Runs& runs, const OwnCode& code, std::function<void()> run_again)
        : runs_(runs), code_(code), run_again_(std::move(run_again)) {}

    /// Begins at the lesson's first page, or with no lesson at the first call.
    void start(LessonState* lesson);
    /// Finds the same position in a new result.
    void follow_result();
    /// Inside a kernel: asks for the replay that a move needs, and takes in its answer.
    void poll();

    void go_to(const Position& position);
    void go_to(course::Bookmark bookmark);
    /// As if the user had stepped there, also before there is a result.
    void step_to(course::Bookmark bookmark);
    void open_page(int page);
    /// A clicker's two buttons: through the page's questions and calls, then to the next page. Outside a
    /// lesson, one step, into a launch too. `advance` returns false at the end of a lesson's last page.
    bool advance();
    void retreat();
    /// Also goes to where its cause, or else this consequence of it, has happened: a step, or a thread's
    /// line.
    void select_finding(std::size_t index, const Remark* remark = nullptr);

    bool can_enter_kernel() const { return trace() && kernel::can_step_into(*trace(), position_.step); }
    /// At the selected finding's thread, if it has one in this launch.
    void enter_kernel();
    void leave_kernel() { go_to(position_.step); }
    /// False if it led nowhere.
    bool move_in_kernel(const kernel::Move& move);
    /// Null unless the position is inside a launch.
    const KernelState* kernel() const { return kernel_ ? &*kernel_ : nullptr; }

    /// Reveals the question that is up, with the learner's choice if there is one, and goes to its subject.
    void answer(std::optional<std::size_t> choice);
    void ask_again();
    /// Replaces the open lesson's answers, by Question::id.
    void restore_answers(const std::map<std::string, int>& picks);
    /// Null if the page has none.
    const QuestionState* question() const { return lesson_ ? lesson_->quiz.current() : nullptr; }
    /// A question is up, and the learner has not stepped away from it.
    bool is_asking() const { return question() && !stepped_; }

    const Position& position() const { return position_; }
    /// Rises whenever a page of a lesson is opened.
    std::uint64_t pages_opened() const { return pages_opened_; }
    /// Set if the user has moved since the page opened.
    std::optional<course::Bookmark> own_bookmark() const;
    /// Also says where inside a launch the user has got to.
    course::Bookmark lasting_bookmark() const;
    /// A page that asks, or that goes call by call, does not give away what lies ahead.
    bool hides_what_follows() const;
    void withhold_findings(bool withhold) { withholds_findings_ = withhold; }
    /// Those that may be shown at this position.
    std::span<const Finding> findings() const;
    /// The one picked, else the first unless it is only a note.
    std::optional<std::size_t> selected_finding() const;

private:
    const Trace* trace() const { return runs_.result() ? runs_.result()->trace.get() : nullptr; }
    /// A lesson shows findings only as the run reaches them, until the learner picks one or edits the code.
    bool follows_lesson() const { return lesson_ && !picked_finding_ && !code_.ran_an_edit(); }
    void pose_questions();
    void go_to_page_anchor(const course::Anchor& anchor);
    /// A clicker's button inside a launch. False if it has no more to do there.
    bool click_in_kernel(kernel::Direction direction);
    void open_finding_in_kernel(std::size_t index, const kernel::FindingThreads& threads);

    Runs& runs_;
    const OwnCode& code_;
    std::function<void()> run_again_;
    LessonState* lesson_ = nullptr;
    course::Bookmark bookmark_;
    Position position_;
    std::optional<KernelState> kernel_;
    kernel::Follow follow_ = kernel::Follow::warp;  ///< Kept from one launch to the next.
    std::optional<std::size_t> picked_finding_;
    bool stepped_ = false;  ///< Since the page opened or its question was last touched.
    bool withholds_findings_ = false;
    std::uint64_t pages_opened_ = 0;
};

}  // namespace tutor::workbench
