// The window's part in a class: a lecturer's votes and position go out, and a student may follow.
#pragma once

#include <functional>

#include "remote/class_messages.h"
#include "remote/connection.h"
#include "workbench/course_state.h"

namespace tutor::workbench {

struct ClassAccess {
    /// Called when the class is first wanted. Throws std::runtime_error.
    std::function<std::unique_ptr<remote::Connection>()> connect;
    /// Gives the lecturer's key, once connect() has been called. Empty in a student's window.
    std::function<std::string()> lecturer_key;
    bool starts_on = false;
};

class ClassLink {
public:
    ClassLink(Workbench& bench, CourseState& course) : bench_(bench), course_(course) {}

    void set_access(ClassAccess access);
    bool is_offered() const { return access_.connect != nullptr; }
    bool is_lecturer() const { return access_.lecturer_key != nullptr; }
    /// A lecturer's class then votes on each question. A student's window follows the lecturer's.
    bool is_on() const { return is_on_; }
    void flip();

    /// Before each frame.
    void poll();
    /// Something to tell the user, once.
    std::string take_notice() { return std::exchange(notice_, {}); }

    /// Whether a lecturer is at a question that is being voted on, or has been.
    bool shows_vote() const { return !subject_.empty(); }
    bool is_connected() const { return is_open_ && state_.leads; }
    const remote::ClassState& state() const { return state_; }
    void reveal() { send({.kind = remote::ClassRequest::Kind::reveal}); }
    void vote_again();

    /// Every round so far, as CSV with a row for each choice.
    std::string tallies() const;

private:
    void send(const remote::ClassRequest& request);
    void take_event(const remote::ConnectionEvent& event);
    void follow();
    void lead();
    void open_ballot(const QuestionState& asked);

    Workbench& bench_;
    CourseState& course_;
    ClassAccess access_;
    std::unique_ptr<remote::Connection> connection_;
    bool is_on_ = false;
    bool is_open_ = false;
    remote::ClassState state_;
    std::string notice_;
    std::string address_;    ///< The last that was sent, or followed.
    std::string subject_;    ///< Names the question of the vote on show.
    bool is_asked_ = false;  ///< The server has been told of that question.
    bool was_revealed_ = false;
    std::map<std::uint64_t, remote::Ballot> rounds_;
};

}  // namespace tutor::workbench
