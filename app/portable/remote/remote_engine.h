// An Engine whose jobs a class server runs.
#pragma once

#include <deque>
#include <map>

#include "remote/connection.h"
#include "remote/run_messages.h"

namespace tutor::remote {

/// It has no thread: messages are taken in by take_update(). What was unanswered when the connection was lost
/// is asked again once it is back.
class RemoteEngine : public engine::Engine {
public:
    explicit RemoteEngine(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}

    engine::Ticket submit(engine::Job job) override;
    void cancel() override;
    std::optional<engine::JobUpdate> take_update() override;
    std::optional<engine::GpuStatus> gpu_status() const override { return status_; }
    std::future<engine::Verdict> judge(course::Exercise exercise, engine::Job attempt) override;
    std::future<ReplayAnswer> ask(engine::Job job, std::shared_ptr<const Trace> trace,
                                  ReplayQuestion question, std::stop_token stop) override;

private:
    struct Unanswered {
        Request request;
        std::stop_token stop;
        std::promise<engine::Verdict> verdict;
        std::promise<ReplayAnswer> answer;
    };

    Unanswered& add(Request request);
    void send(std::uint64_t id);
    void give_up(std::uint64_t id);
    void give_up_all(Request::Kind kind);
    void take_event(const ConnectionEvent& event);
    void take_reply(Reply reply);
    void refuse(std::uint64_t id, const std::string& reason);
    void note_subject(std::uint64_t id, std::shared_ptr<const Trace> trace);
    void set_trouble(std::optional<LinkStatus> trouble);

    std::unique_ptr<Connection> connection_;
    bool is_open_ = false;
    std::uint64_t last_id_ = 0;
    std::map<std::uint64_t, Unanswered> unanswered_;
    std::uint64_t oldest_shown_ = 0;  ///< Results of earlier runs than this are not wanted.
    /// The newest trace that the server holds for this connection, and its id.
    std::pair<std::uint64_t, std::shared_ptr<const Trace>> subject_;
    std::optional<engine::JobUpdate> update_;
    std::optional<engine::GpuStatus> status_;
};

}  // namespace tutor::remote
