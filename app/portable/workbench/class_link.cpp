#include "workbench/class_link.h"

#include "base/csv.h"
#include "base/text.h"
#include "workbench/address.h"

namespace tutor::workbench {
namespace {

using remote::ClassRequest;

std::string words_of(const std::vector<course::MarkdownBlock>& blocks) {
    return std::string(trim(plain_text(blocks)));
}

}  // namespace

void ClassLink::set_access(ClassAccess access) {
    access_ = std::move(access);
    if (access_.starts_on) flip();
}

void ClassLink::flip() {
    try {
        if (!connection_) connection_ = access_.connect();
        is_on_ = !is_on_;
        address_.clear();
    } catch (const std::exception& error) {
        notice_ = error.what();
    }
}

void ClassLink::send(const ClassRequest& request) {
    if (is_open_) connection_->send(encode(request));
}

void ClassLink::take_event(const remote::ConnectionEvent& event) try {
    if (event.kind != remote::ConnectionEvent::Kind::message) {
        is_open_ = event.kind == remote::ConnectionEvent::Kind::opened;
        state_ = {};
        address_.clear();
        return send(is_lecturer() ? ClassRequest{ClassRequest::Kind::lead, access_.lecturer_key()}
                                  : ClassRequest{ClassRequest::Kind::follow});
    }
    const bool has_led = state_.leads;
    state_ = remote::decode_class_state(event.text);
    if (!state_.refusal.empty()) notice_ = state_.refusal;
    if (state_.ballot && state_.leads) rounds_[state_.ballot->id] = *state_.ballot;
    // A server that was restarted has forgotten the question.
    if (!has_led && !state_.ballot) is_asked_ = false;
} catch (const std::runtime_error& error) {
    notice_ = error.what();
}

void ClassLink::follow() try {
    if (is_on_ && std::exchange(address_, state_.address) != state_.address)
        go_to_address(address_, bench_, course_);
} catch (const std::runtime_error& error) {
    notice_ = error.what();
}

void ClassLink::open_ballot(const QuestionState& asked) {
    remote::Ballot ballot{.lesson = bench_.lesson()->id, .question = words_of(asked.posed.ask)};
    for (const course::PosedChoice& choice : asked.posed.choices)
        ballot.choices.push_back(words_of(choice.text));
    // A window that was reloaded finds its own vote still there.
    const std::optional<remote::Ballot>& there = state_.ballot;
    if (!there || there->question != ballot.question || there->choices != ballot.choices)
        send({.kind = ClassRequest::Kind::open, .ballot = std::move(ballot)});
    is_asked_ = true;
}

void ClassLink::lead() {
    const QuestionState* asked = is_on_ ? bench_.navigation().question() : nullptr;
    const std::string subject = asked ? bench_.lesson()->id + " " + asked->question.id : "";
    // While a run is on its way, a question may be missing only for the moment.
    if (subject != subject_ && (asked || !is_on_ || !bench_.runs().is_busy())) {
        if (std::exchange(is_asked_, false)) {
            send({.kind = ClassRequest::Kind::close});
            state_.ballot.reset();
        }
        subject_ = asked && !asked->revealed ? subject : "";
        was_revealed_ = false;
    }
    if (!is_connected()) return;
    if (asked && shows_vote()) {
        if (!is_asked_ && !asked->revealed) open_ballot(*asked);
        if (std::exchange(was_revealed_, asked->revealed) != asked->revealed && state_.ballot)
            send({.kind = asked->revealed ? ClassRequest::Kind::reveal : ClassRequest::Kind::again});
    }
    // The lecturer's own files are not the class's.
    const bool is_course = bench_.lesson() != nullptr || course_.exercise().exercise() != nullptr;
    const std::string address = is_course ? address_of(bench_, course_) : "";
    if (std::exchange(address_, address) != address && address.size() < remote::most_class_request_bytes / 2)
        send({.kind = ClassRequest::Kind::go, .address = address});
}

void ClassLink::vote_again() {
    // Hiding the answer again asks for the new round.
    if (was_revealed_) return bench_.navigation().ask_again();
    send({.kind = ClassRequest::Kind::again});
}

void ClassLink::poll() {
    if (!connection_) return;
    for (const remote::ConnectionEvent& event : connection_->take_events()) take_event(event);
    is_lecturer() ? lead() : follow();
}

std::string ClassLink::tallies() const {
    std::vector<std::vector<std::string>> rows = {{"lesson", "question", "round", "choice", "text", "votes"}};
    for (const auto& [id, ballot] : rounds_) {
        for (std::size_t choice = 0;
             ballot.count > 0 && choice < std::min(ballot.votes.size(), ballot.choices.size()); ++choice) {
            rows.push_back({ballot.lesson, ballot.question, std::to_string(ballot.round),
                            std::string(1, static_cast<char>('A' + choice)), ballot.choices[choice],
                            std::to_string(ballot.votes[choice])});
        }
    }
    return csv_text(rows);
}

}  // namespace tutor::workbench
