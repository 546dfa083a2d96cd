// What a window and a class server say to each other about programs. docs/server-protocol.md has the format.
#pragma once

#include "engine/engine.h"

namespace tutor::remote {

constexpr int server_protocol_version = 1;
constexpr std::size_t most_request_bytes = 4 << 20;
constexpr std::size_t most_reply_bytes = 16 << 20;

struct Request {
    enum class Kind { run, judge, ask, cancel };

    Kind kind = Kind::run;
    std::uint64_t id = 0;  ///< The window's own; for `cancel`, that of the request to give up.
    engine::Job job;
    std::string exercise;
    /// What `ask` is about: the id of one of the last two runs on this connection, or of `trace`, which is
    /// sent only if the server does not have it.
    std::uint64_t subject = 0;
    std::shared_ptr<const Trace> trace;
    ReplayQuestion question;
};

struct Reply {
    enum class Kind { status, queued, early, result, verdict, answer, refused };

    Kind kind = Kind::status;
    std::uint64_t id = 0;  ///< Of the request; 0 for a status, and for a refusal of what could not be read.
    std::string reason;    ///< For a refusal; in a status, why there is no GPU.
    std::optional<RanOn> gpu;
    std::uint64_t place = 0;  ///< In the queue, from 1; 0 once it has begun.
    std::shared_ptr<const Trace> trace;
    engine::Verdict verdict;
    ReplayAnswer answer;
};

/// One line, with no line end.
std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// Both throw FormatError and OverLimit. A request comes from a stranger, so every index in it is checked.
Request decode_request(std::string_view line);
Reply decode_reply(std::string_view line);

/// Whether the question names only steps and regions that the trace has.
bool fits(const ReplayQuestion& question, const Trace& trace);

}  // namespace tutor::remote
