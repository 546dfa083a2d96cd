// What a class server hears and says about votes, and about where the lecturer is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tutor::remote {

constexpr std::size_t most_class_request_bytes = 16 << 10;
constexpr std::size_t most_choices = 26;

/// One round of voting on a question.
struct Ballot {
    std::uint64_t id = 0;
    std::string lesson;
    std::string question;
    std::vector<std::string> choices;
    int round = 1;
    bool is_open = true;
    std::uint64_t count = 0;  ///< Only the lecturer is told.
    /// For each choice, in this round and in the one before. Empty for students while it is open.
    std::vector<std::uint64_t> votes;
    std::vector<std::uint64_t> earlier_votes;

    void describe_to(auto& io) {
        io("id", id)("lesson", lesson)("question", question)("choices", choices)("round", round);
        io("open", is_open)("count", count)("votes", votes)("earlier_votes", earlier_votes);
    }
    bool operator==(const Ballot&) const = default;
};

struct ClassRequest {
    /// The kinds after `lead` are only for a connection that has given the lecturer's key.
    enum class Kind { join, vote, follow, lead, open, reveal, again, close, go };

    Kind kind = Kind::join;
    std::string key;  ///< For `lead` the lecturer's; for `join` a random name that a phone keeps.
    Ballot ballot;    ///< For `open` its words; for `vote` its id.
    int choice = 0;
    std::string address;  ///< For `go`.

    void describe_to(auto& io) {
        io("kind", kind)("key", key)("ballot", ballot)("choice", choice)("address", address);
    }
};

struct ClassState {
    bool leads = false;
    std::string link;                  ///< Where phones vote,
    std::vector<std::string> qr_code;  ///< and that as rows of 0 and 1. Both are for the lecturer.
    std::optional<Ballot> ballot;
    std::optional<int> choice;  ///< This voter's.
    std::string address;        ///< The lecturer's, for those who follow.
    std::string refusal;        ///< Why the last request was not carried out.

    void describe_to(auto& io) {
        io("leads", leads)("link", link)("qr_code", qr_code)("ballot", ballot)("choice", choice);
        io("address", address)("refusal", refusal);
    }
};

std::string encode(const ClassRequest& request);
std::string encode(const ClassState& state);
/// Both throw FormatError and OverLimit.
ClassRequest decode_class_request(std::string_view line);
ClassState decode_class_state(std::string_view line);

}  // namespace tutor::remote
