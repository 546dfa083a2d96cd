#include "server/classroom.h"

#include <fmt/core.h>
#include <qrencode.h>

#include <ctime>

#include "server/class_keys.h"
#include "server/rate_limit.h"

namespace tutor::server {
namespace {

using remote::Ballot;
using remote::ClassRequest;

constexpr std::size_t most_voter_name_bytes = 64;

std::vector<std::string> qr_code_of(const std::string& text) {
    const std::unique_ptr<QRcode, void (*)(QRcode*)> code(
        QRcode_encodeString8bit(text.c_str(), 0, QR_ECLEVEL_L), QRcode_free);
    std::vector<std::string> rows(code ? code->width : 0);
    for (std::size_t at = 0; at < rows.size() * rows.size(); ++at)
        rows[at / rows.size()] += (code->data[at] & 1) != 0 ? '1' : '0';
    return rows;
}

}  // namespace

class Classroom::Member : public network::SocketHandler {
public:
    Member(Classroom& room, std::shared_ptr<network::Peer> its_peer)
        : peer(std::move(its_peer)), room_(room) {
        room_.members_.insert(this);
    }
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member() override {
        room_.members_.erase(this);
        room_.lecturers_.erase(this);
    }

    void receive(std::string_view message) override {
        std::string refusal = "That was too many requests at once.";
        try {
            if (leads || rate_.allows()) refusal = room_.take(*this, remote::decode_class_request(message));
        } catch (const std::runtime_error& error) {
            refusal = fmt::format("The request cannot be read: {}.", error.what());
        }
        if (!refusal.empty()) room_.tell(*this, std::move(refusal));
    }

    std::shared_ptr<network::Peer> peer;
    std::string voter;
    bool leads = false;
    bool follows = false;

private:
    Classroom& room_;
    RateLimit rate_{20, 5};
};

// Numbered from the clock, so that a vote meant for a ballot from before a restart counts for no other.
Classroom::Classroom(std::string lecturer_key, std::string vote_link)
    : lecturer_key_(std::move(lecturer_key)),
      vote_link_(std::move(vote_link)),
      qr_code_(qr_code_of(vote_link_)),
      last_ballot_(static_cast<std::uint64_t>(std::time(nullptr)) * 1000) {}

std::unique_ptr<network::SocketHandler> Classroom::join(std::shared_ptr<network::Peer> peer) {
    return std::make_unique<Member>(*this, std::move(peer));
}

void Classroom::tell(const Member& member, std::string refusal) const {
    remote::ClassState state{.leads = member.leads, .ballot = ballot_, .refusal = std::move(refusal)};
    if (member.leads) {
        state.link = vote_link_;
        state.qr_code = qr_code_;
    } else if (state.ballot && state.ballot->is_open) {
        state.ballot->count = 0;
        state.ballot->votes.clear();
        state.ballot->earlier_votes.clear();
    }
    if (const auto choice = choices_.find(member.voter); choice != choices_.end())
        state.choice = choice->second;
    if (member.follows) state.address = address_;
    member.peer->send(encode(state));
}

std::string Classroom::take(Member& member, ClassRequest request) {
    switch (request.kind) {
        case ClassRequest::Kind::vote: return take_vote(member, request);
        case ClassRequest::Kind::follow: member.follows = true; break;
        case ClassRequest::Kind::join:
            if (!member.voter.empty()) return "This connection has joined already.";
            if (request.key.empty() || request.key.size() > most_voter_name_bytes)
                return fmt::format("A voter needs a key of 1 to {} bytes.", most_voter_name_bytes);
            member.voter = std::move(request.key);
            break;
        case ClassRequest::Kind::lead:
            if (!is_same_secret(request.key, lecturer_key_)) return "That is not the lecturer's key.";
            member.leads = true;
            lecturers_.insert(&member);
            break;
        default: return member.leads ? take_order(std::move(request)) : "Only the lecturer can do that.";
    }
    tell(member);
    return "";
}

std::string Classroom::take_vote(Member& member, const ClassRequest& request) {
    if (member.voter.empty()) return "Join before you vote.";
    if (!ballot_ || ballot_->id != request.ballot.id || !ballot_->is_open) return "That vote has closed.";
    if (request.choice < 0 || request.choice >= std::ssize(ballot_->choices))
        return "There is no such choice.";
    if (choices_.size() == most_voters && !choices_.contains(member.voter))
        return fmt::format("This round has its limit of {} voters.", most_voters);
    const auto [choice, is_first] = choices_.try_emplace(member.voter, request.choice);
    if (!is_first) --ballot_->votes[std::exchange(choice->second, request.choice)];
    ++ballot_->votes[request.choice];
    ballot_->count = choices_.size();
    tell(member);
    for (const Member* lecturer : lecturers_) tell(*lecturer);
    return "";
}

void Classroom::begin_round(Ballot ballot) {
    ballot.id = ++last_ballot_;
    ballot.is_open = true;
    ballot.count = 0;
    ballot.votes.assign(ballot.choices.size(), 0);
    ballot_ = std::move(ballot);
    choices_.clear();
}

std::string Classroom::take_order(ClassRequest request) {
    using Kind = ClassRequest::Kind;
    Ballot& asked = request.ballot;
    if (request.kind == Kind::open) {
        if (asked.choices.size() < 2 || asked.choices.size() > remote::most_choices)
            return fmt::format("A vote needs 2 to {} choices.", remote::most_choices);
        begin_round({.lesson = asked.lesson, .question = asked.question, .choices = asked.choices});
    } else if (request.kind == Kind::go) {
        address_ = std::move(request.address);
    } else if (request.kind == Kind::close) {
        ballot_.reset();
        choices_.clear();
    } else if (!ballot_) {
        return "No vote has been opened.";
    } else if (request.kind == Kind::reveal) {
        ballot_->is_open = false;
    } else {
        Ballot next = *ballot_;
        next.earlier_votes = next.votes;
        ++next.round;
        begin_round(std::move(next));
    }
    for (const Member* member : members_) {
        if (request.kind != Kind::go || member->follows) tell(*member);
    }
    return "";
}

}  // namespace tutor::server
