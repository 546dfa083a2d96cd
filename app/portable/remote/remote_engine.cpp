#include "remote/remote_engine.h"

#include <fmt/core.h>

#include <utility>

#include "base/input_limits.h"
#include "trace/json.h"

namespace tutor::remote {

using engine::Verdict;

RemoteEngine::Unanswered& RemoteEngine::add(Request request) {
    request.id = ++last_id_;
    return unanswered_[last_id_] = {std::move(request)};
}

void RemoteEngine::note_subject(std::uint64_t id, std::shared_ptr<const Trace> trace) {
    subject_ = {id, std::move(trace)};
}

void RemoteEngine::send(std::uint64_t id) {
    if (!is_open_) return;
    Request request = unanswered_.at(id).request;
    const bool is_held = request.trace == subject_.second;
    request.subject = is_held ? subject_.first : id;
    if (is_held) request.trace.reset();
    std::string line = encode(request);
    if (line.size() > most_request_bytes) {
        return refuse(id, fmt::format("This is more than the {} that the server takes in one request.",
                                      round_size(most_request_bytes)));
    }
    if (request.trace) note_subject(id, request.trace);
    connection_->send(std::move(line));
}

void RemoteEngine::give_up(std::uint64_t id) {
    Unanswered& given_up = unanswered_.at(id);
    given_up.answer.set_value({ReplayFailure::cancelled, "The question was cancelled."});
    given_up.verdict.set_value({.kind = Verdict::Kind::not_judged, .reason = "It was stopped."});
    unanswered_.erase(id);
    if (is_open_) connection_->send(encode(Request{Request::Kind::cancel, id}));
}

void RemoteEngine::give_up_all(Request::Kind kind) {
    for (auto next = unanswered_.begin(); next != unanswered_.end();) {
        if (const auto& [id, each] = *next++; each.request.kind == kind) give_up(id);
    }
}

engine::Ticket RemoteEngine::submit(engine::Job job) {
    // The server stops an overtaken run by itself, and may yet send its result.
    std::erase_if(unanswered_,
                  [](const auto& each) { return each.second.request.kind == Request::Kind::run; });
    add({.kind = Request::Kind::run, .job = std::move(job)});
    send(last_id_);
    return last_id_;
}

void RemoteEngine::cancel() {
    give_up_all(Request::Kind::run);
    oldest_shown_ = last_id_ + 1;
}

std::future<Verdict> RemoteEngine::judge(course::Exercise exercise, engine::Job attempt) {
    give_up_all(Request::Kind::judge);
    auto verdict = add({.kind = Request::Kind::judge, .job = std::move(attempt), .exercise = exercise.id})
                       .verdict.get_future();
    send(last_id_);
    return verdict;
}

std::future<ReplayAnswer> RemoteEngine::ask(engine::Job job, std::shared_ptr<const Trace> trace,
                                            ReplayQuestion question, std::stop_token stop) {
    Unanswered& asked = add({.kind = Request::Kind::ask,
                             .job = std::move(job),
                             .trace = std::move(trace),
                             .question = std::move(question)});
    asked.stop = std::move(stop);
    auto answer = asked.answer.get_future();
    send(last_id_);
    return answer;
}

void RemoteEngine::refuse(std::uint64_t id, const std::string& reason) {
    const auto found = unanswered_.find(id);
    if (found == unanswered_.end()) return;
    Unanswered& refused = found->second;
    if (refused.request.kind == Request::Kind::run) {
        Trace trace{.ending = {.kind = Ending::Kind::unavailable, .reason = reason}};
        trace.program.sources = refused.request.job.build.sources;
        update_ = {id, std::make_shared<const Trace>(std::move(trace))};
        oldest_shown_ = id;
    }
    // The trace that went with it may have been refused too.
    if (subject_.first == id) note_subject(0, nullptr);
    refused.verdict.set_value({.kind = Verdict::Kind::not_judged, .reason = reason});
    refused.answer.set_value({ReplayFailure::unavailable, reason});
    unanswered_.erase(found);
}

void RemoteEngine::set_trouble(std::optional<LinkStatus> trouble) {
    if (!status_ && trouble) status_.emplace();
    if (status_) status_->server = std::move(trouble);
}

void RemoteEngine::take_reply(Reply reply) {
    const auto asked = unanswered_.find(reply.id);
    switch (reply.kind) {
        case Reply::Kind::status: status_ = {reply.gpu, reply.reason}; return;
        case Reply::Kind::queued:
            if (reply.place == 0 || asked == unanswered_.end()) return set_trouble({});
            return set_trouble(LinkStatus{LinkStatus::State::queued,
                                          fmt::format("Number {} in the queue", reply.place),
                                          "The server is busy with other students' programs."});
        case Reply::Kind::refused:
            set_trouble({});
            // What it could not read may have been any of them.
            while (reply.id == 0 && !unanswered_.empty()) refuse(unanswered_.begin()->first, reply.reason);
            return refuse(reply.id, reply.reason);
        case Reply::Kind::result: note_subject(reply.id, reply.trace); [[fallthrough]];
        case Reply::Kind::early:
            if (reply.id < oldest_shown_) break;
            oldest_shown_ = reply.id;
            update_ = {reply.id, reply.trace, reply.kind == Reply::Kind::early};
            break;
        case Reply::Kind::verdict:
        case Reply::Kind::answer: break;
    }
    if (asked == unanswered_.end()) return;
    set_trouble({});
    if (reply.kind == Reply::Kind::early) return;
    asked->second.verdict.set_value(std::move(reply.verdict));
    asked->second.answer.set_value(std::move(reply.answer));
    unanswered_.erase(asked);
}

void RemoteEngine::take_event(const ConnectionEvent& event) {
    if (event.kind == ConnectionEvent::Kind::message) {
        try {
            take_reply(decode_reply(event.text));
        } catch (const std::runtime_error& error) {
            take_reply({Reply::Kind::refused, 0,
                        fmt::format("The server's answer cannot be read: {}.", error.what())});
        }
        return;
    }
    is_open_ = event.kind == ConnectionEvent::Kind::opened;
    note_subject(0, nullptr);
    if (!is_open_) {
        return set_trouble(LinkStatus{LinkStatus::State::lost, "No connection: trying again",
                                      event.text + " Your edits are kept, and will run once it is back."});
    }
    set_trouble({});
    for (auto next = unanswered_.begin(); next != unanswered_.end();) send((next++)->first);
}

std::optional<engine::JobUpdate> RemoteEngine::take_update() {
    for (auto next = unanswered_.begin(); next != unanswered_.end();) {
        if (const auto& [id, each] = *next++; each.stop.stop_requested()) give_up(id);
    }
    for (const ConnectionEvent& event : connection_->take_events()) take_event(event);
    if (unanswered_.empty() && is_open_) set_trouble({});
    return std::exchange(update_, std::nullopt);
}

}  // namespace tutor::remote
