// The votes of one class, and where its lecturer is. It keeps nothing on disk, and knows no names.
#pragma once

#include <map>
#include <set>

#include "network/http_server.h"
#include "remote/class_messages.h"

namespace tutor::server {

constexpr std::size_t most_voters = 5000;

/// Use it from one thread. It must outlive its handlers.
class Classroom {
public:
    /// `vote_link` is what the lecturer shows.
    Classroom(std::string lecturer_key, std::string vote_link);

    std::unique_ptr<network::SocketHandler> join(std::shared_ptr<network::Peer> peer);

private:
    class Member;

    /// Returns why it is refused, or nothing.
    std::string take(Member& member, remote::ClassRequest request);
    std::string take_vote(Member& member, const remote::ClassRequest& request);
    std::string take_order(remote::ClassRequest request);
    void begin_round(remote::Ballot ballot);
    void tell(const Member& member, std::string refusal = {}) const;

    std::string lecturer_key_;
    std::string vote_link_;
    std::vector<std::string> qr_code_;
    std::set<Member*> members_;
    std::set<Member*> lecturers_;
    std::optional<remote::Ballot> ballot_;
    std::map<std::string, int> choices_;  ///< By voter, in this round.
    std::uint64_t last_ballot_;
    std::string address_;
};

}  // namespace tutor::server
