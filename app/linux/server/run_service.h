// Runs visitors' jobs. Lessons as written have workers of their own, so nobody's program delays them.
#pragma once

#include <set>

#include "network/http_server.h"
#include "remote/run_messages.h"
#include "server/admission.h"
#include "server/course_files.h"
#include "server/fair_queue.h"

namespace tutor::server {

constexpr std::size_t most_visitors = 1000;

struct RunOptions {
    Policy policy;
    std::optional<launcher::Route> route;
    int workers = 0;  ///< For visitors' own code; 0 to choose.
    int gpu_spares = 1;
};

/// It must outlive its handlers, and the course must outlive it.
class RunService {
public:
    RunService(const ServedCourse& course, RunOptions options);

    std::unique_ptr<network::SocketHandler> join(std::shared_ptr<network::Peer> peer);

    /// Any thread may ask.
    std::size_t visitors() const;
    std::size_t waiting() const { return lessons_.waiting() + own_code_.waiting(); }
    /// Why visitors' own code cannot run here. Empty if it can, and until that is known.
    std::string own_code_refusal() const;

private:
    class Visitor;

    void prepare_lessons(Worker& worker, const std::stop_token& stop);
    void try_own_code(Worker& worker, const std::stop_token& stop);
    remote::Reply status() const;

    const ServedCourse& course_;
    RunOptions options_;
    mutable std::mutex mutex_;
    std::set<network::Peer*> peers_;
    std::optional<engine::GpuStatus> gpu_;
    std::string own_code_refusal_;
    std::atomic<bool> has_no_sandbox_ = false;
    std::uint64_t last_visitor_ = 0;
    FairQueue lessons_;
    FairQueue own_code_;
};

}  // namespace tutor::server
