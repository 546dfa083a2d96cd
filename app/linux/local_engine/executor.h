// From a job to a finished trace: compile, run, explain. The window and the terminal share it.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/job_queue.h"
#include "launcher/link.h"

namespace tutor::engine {

/// One to take the next run, and two for the faults that may follow.
constexpr int default_gpu_spares = 3;

struct Setup {
    /// A window keeps spare workers, and simulates while a link is down. A one-shot command starts no
    /// spares, waits for its link, and fails without it.
    bool for_window = false;
    int gpu_spares = default_gpu_spares;
    std::optional<launcher::Route> route;
    std::string directory;     ///< The working directory of its programs. Empty for this process's own.
    StatusListener on_status;  ///< Told of the GPU and of changes to the link, on the caller's thread.
    /// If set, gives a job its stdin once the program is compiled.
    std::function<std::string(const Program&)> input_for;
};

/// Keeps its runners between jobs. Runs one job at a time, on the caller's thread.
class Executor {
public:
    explicit Executor(Setup setup = {});

    /// A failure to compile or to run is in the trace's ending. Throws OverLimit if nvcc runs away.
    Trace run(const Job& job, const std::stop_token& stop = {}, const EarlyResult& early = {});

    void set_status_listener(StatusListener on_status) { setup_.on_status = std::move(on_status); }

    /// The first call waits for this machine's driver to start, where there is one. It never waits for a
    /// link.
    GpuStatus gpu_status();

    /// For the time between jobs. It reports this machine's GPU once. A link it looks after until it is
    /// stopped, reporting each change.
    void watch_status(const std::stop_token& stop);

private:
    /// The runner that a job goes to, or why the one asked for cannot be had.
    struct Choice {
        launcher::Runner* runner = nullptr;
        RanOn ran_on;
        std::vector<std::string> notices;
        std::string refusal;
    };

    void report_status();
    void follow_link();
    Choice choose(const Job& job, const std::stop_token& stop);
    Choice choose_link(const Job& job, const std::stop_token& stop);
    Choice choose_simulator(std::vector<std::string> notices = {});
    Trace run_on(const Choice& choice, const Job& job, const RunRequest& request, const std::stop_token& stop,
                 const EarlyResult& early);

    Setup setup_;
    launcher::Runner gpu_;
    launcher::Runner simulator_;
    std::optional<launcher::Link> link_;
    bool link_wanted_ = true;
    bool has_reported_gpu_ = false;
    bool ran_a_lesson_on_gpu_ = false;
};

/// 0: ran, nothing wrong. 1: ran, something wrong. 2: did not compile. 3: could not run to its end.
int exit_code_for(const Trace& trace);

/// The window's engine on Linux: it compiles here, and runs here or along `setup.route`. `wake` is as for
/// JobQueue. Throws std::invalid_argument for a route that cannot be taken.
std::unique_ptr<Engine> make_local_engine(Setup setup = {}, std::function<void()> wake = {});

}  // namespace tutor::engine
