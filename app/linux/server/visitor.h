// One window's connection to the server. It sees only the results of its own requests.
#pragma once

#include <deque>
#include <map>

#include "server/rate_limit.h"
#include "server/run_service.h"

namespace tutor::server {

constexpr std::size_t most_open_questions = 16;

class RunService::Visitor : public network::SocketHandler {
public:
    Visitor(RunService& service, std::shared_ptr<network::Peer> peer, std::uint64_t number);
    Visitor(const Visitor&) = delete;
    Visitor& operator=(const Visitor&) = delete;
    ~Visitor() override;

    void receive(std::string_view message) override;

private:
    /// What its tasks share with it, from their workers' threads.
    class Line;
    using Work = std::function<remote::Reply(Worker&, const std::stop_token&)>;

    struct Open {
        remote::Request::Kind kind;
        std::weak_ptr<Task> task;
    };

    void take(remote::Request request);
    void run(std::uint64_t id, engine::Job job);
    void judge(const remote::Request& request);
    void ask(remote::Request request);
    void enqueue(remote::Request::Kind kind, std::uint64_t id, bool is_own_code, Work work);

    RunService& service_;
    std::shared_ptr<Line> line_;
    std::shared_ptr<Account> lessons_account_ = std::make_shared<Account>();
    std::shared_ptr<Account> own_code_account_ = std::make_shared<Account>();
    std::multimap<std::uint64_t, Open> open_;
    /// A request costs 1, and 1 more for each 16 KiB.
    RateLimit rate_{200, 100};
};

}  // namespace tutor::server
