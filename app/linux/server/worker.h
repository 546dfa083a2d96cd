// What compiles and runs a server's jobs, one at a time: on this machine, or in a Slurm job.
#pragma once

#include "local_engine/executor.h"

namespace tutor::server {

/// Its methods block. Make, use and destroy it on one thread, since a runner ends with the thread that
/// started it.
class Worker {
public:
    virtual ~Worker() = default;

    /// Throws OverLimit, as Executor::run does.
    virtual Trace run(const engine::Job& job, const std::stop_token& stop,
                      const engine::EarlyResult& early) = 0;
    virtual ReplayAnswer answer(const engine::Job& job, const std::shared_ptr<const Trace>& trace,
                                const ReplayQuestion& question, const std::stop_token& stop) = 0;
    virtual engine::GpuStatus gpu_status() = 0;
};

/// It compiles and replays here, and runs here or along the route.
std::unique_ptr<Worker> make_local_worker(const std::optional<launcher::Route>& route, int gpu_spares);

/// It does all of that in `cuda-tutor work` at the route's end, which it starts when it is needed.
std::unique_ptr<Worker> make_distant_worker(launcher::Route route);

/// That command: it answers requests on stdin until they end, or none has come for this long.
int work_on_stdin(std::chrono::seconds idle_limit);

}  // namespace tutor::server
