#include "local_engine/runs.h"

#include "engine/simulator_merge.h"
#include "findings/findings.h"
#include "system/busy_wait.h"
#include "trace/json.h"

namespace tutor::engine {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using launcher::Runner;

/// Longer than a faulting run takes in a spare, so that the badge does not flicker.
constexpr auto early_result_interval = 60ms;

/// A lesson's run on a GPU takes less than this. Starting the simulator and reading its steps would delay it.
constexpr auto gpu_head_start = 3ms;

Trace explained(Trace trace) {
    trace.findings = findings::explain(trace);
    return trace;
}

/// Passes on the steps of a slow run as they come.
class EarlyResults {
public:
    explicit EarlyResults(const EarlyResult& early) : early_(early) {}

    bool is_due() const { return early_ && Clock::now() >= next_; }

    void show(const Trace& trace) {
        next_ = Clock::now() + early_result_interval;
        const auto extent = std::tuple(trace.steps.size(), trace.output.size(), trace.ending.kind,
                                       trace.ran_on.kind, trace.progress, trace.findings.size());
        if (!early_ || trace.types.empty() || std::exchange(shown_, extent) == extent) return;
        try {
            validate(trace);
            early_(trace);
        } catch (const FormatError&) {
            // The run's own ending will say so.
        }
    }

private:
    const EarlyResult& early_;
    Clock::time_point next_ = Clock::now() + early_result_interval;
    std::tuple<std::size_t, std::size_t, Ending::Kind, Runtime, std::optional<LaunchProgress>, std::size_t>
        shown_;
};

}  // namespace

Trace run_alone(Runner& runner, const RunRequest& request, const std::stop_token& stop,
                const EarlyResult& early, const std::function<void()>& meanwhile) {
    EarlyResults progress(early);
    runner.start(request);
    while (runner.is_running()) {
        meanwhile();
        if (progress.is_due()) progress.show(runner.trace());
        Runner::wait(std::array{&runner}, early_result_interval, stop);
    }
    return explained(runner.take_trace());
}

Trace run_on_both(Runner& gpu, Runner& simulator, RunRequest request, const std::stop_token& stop,
                  const EarlyResult& early) {
    EarlyResults progress(early);
    // Only the simulator needs to be told what the GPU is like.
    DeviceModel device = std::exchange(request.device, {});
    gpu.start(request);
    request.device = std::move(device);
    for (const auto end = Clock::now() + gpu_head_start; gpu.is_running() && Clock::now() < end;)
        Runner::wait(std::array{&gpu}, may_busy_wait() ? 0ms : 1ms, {});
    std::optional<Trace> real;
    if (!gpu.is_running()) {
        if (gpu.trace().ending.kind == Ending::Kind::exited) progress.show(gpu.trace());
        real = explained(gpu.take_trace());
    }

    request.discard_file_writes = true;
    // The result is the GPU's, so the checks get little more time than any run.
    if (!request.checks_every_block)
        request.limits.extra_kernel_seconds = std::min(request.limits.extra_kernel_seconds, 5.0);
    simulator.start(request);

    std::optional<Trace> simulated;
    for (;;) {
        const bool has_just_ended = !real && !gpu.is_running();
        if (has_just_ended) real = explained(gpu.take_trace());
        if (!simulated && !simulator.is_running()) simulated = explained(simulator.take_trace());
        if (real && simulated) break;
        if (real && real->ending.kind == Ending::Kind::unavailable) simulator.cancel();
        if (progress.is_due() || (has_just_ended && real->ending.kind == Ending::Kind::exited)) {
            const bool stands_in = simulated && simulated->ending.kind != Ending::Kind::not_simulated &&
                                   gpu.trace().steps.empty();
            if (real && !simulated) real->progress = simulator.trace().progress;
            progress.show(real ? *real : stands_in ? *simulated : gpu.trace());
        }
        Runner::wait(std::array{&gpu, &simulator}, early_result_interval, stop);
    }
    real->progress.reset();
    // A run that was cut short from outside has nothing to disagree about.
    const Ending::Kind kind = real->ending.kind;
    if (kind != Ending::Kind::cancelled && kind != Ending::Kind::unavailable)
        merge_simulator_run(*real, *simulated);
    return std::move(*real);
}

}  // namespace tutor::engine
