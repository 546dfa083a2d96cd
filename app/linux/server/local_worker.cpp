#include "base/files.h"
#include "local_engine/replayer.h"
#include "server/worker.h"

namespace tutor::server {
namespace {

class LocalWorker : public Worker {
public:
    LocalWorker(const std::optional<launcher::Route>& route, int gpu_spares)
        : simulates_there_(route && route->avoids_gpu),
          executor_({.for_window = !route,
                     .gpu_spares = gpu_spares,
                     .route = route,
                     .directory = route ? "" : folder_.path()}),
          replayer_(folder_.path()) {}

    Trace run(const engine::Job& job, const std::stop_token& stop,
              const engine::EarlyResult& early) override {
        engine::Job routed = job;
        if (simulates_there_) routed.where = engine::Where::automatic;
        Trace trace = executor_.run(routed, stop, early);
        // A runner that was killed between two runs is noticed only by the second.
        if (trace.ending.failure == Failure::runner_lost && trace.steps.empty() && !stop.stop_requested())
            return executor_.run(routed, stop, early);
        return trace;
    }

    ReplayAnswer answer(const engine::Job& job, const std::shared_ptr<const Trace>& trace,
                        const ReplayQuestion& question, const std::stop_token& stop) override {
        return replayer_.ask(job, trace, question, stop);
    }

    engine::GpuStatus gpu_status() override { return executor_.gpu_status(); }

private:
    TemporaryFolder folder_;  ///< So that no lesson writes where the server was started.
    bool simulates_there_;
    engine::Executor executor_;
    engine::Replayer replayer_;
};

}  // namespace

std::unique_ptr<Worker> make_local_worker(const std::optional<launcher::Route>& route, int gpu_spares) {
    return std::make_unique<LocalWorker>(route, gpu_spares);
}

}  // namespace tutor::server
