#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <span>
#include <stop_token>
#include <utility>

#include "system/child_process.h"
#include "system/line_reader.h"
#include "trace/last_program.h"
#include "trace/protocol.h"

namespace tutor::launcher {

/// How a runner on another machine is reached.
struct Remote {
    /// The other machine, which has none of our files, by the name that messages give it. Empty for this one.
    std::string name;
    bool may_prompt = false;  ///< It may ask for a password on the terminal.
    bool is_cluster = false;  ///< Then only the greeting says which machine it is.
};

/// Runs programs on one runtime, one at a time. It starts its runner when first needed, and again if
/// that is ever lost.
class Runner {
public:
    using Clock = std::chrono::steady_clock;

    explicit Runner(std::vector<std::string> command, Remote remote = {})
        : command_(std::move(command)), remote_(std::move(remote)) {}
    Runner(Runner&&) = default;
    ~Runner() { disconnect(); }

    /// Says where programs will run, or why none can. Waits for a runner on this machine to start; only
    /// connect() starts one elsewhere, since that may mean a login or a queue.
    const Hello& hello();

    /// Starts the runner afresh, without waiting: wait() takes its greeting.
    void connect();
    void disconnect();
    bool is_connecting() const { return process_ && !hello_; }
    bool is_connected() const { return process_ && hello_; }
    /// Why it is neither.
    const std::string& failure_reason() const { return loss_.reason; }
    Failure failure() const { return loss_.failure; }
    bool lost_a_run() const { return lost_a_run_; }
    /// The Slurm job that it waits in the queue as, if any.
    std::optional<std::string> queued_job() const;
    /// When it last greeted, or was asked or heard from about a run.
    Clock::time_point last_used() const { return last_used_; }

    /// Begins a new trace. It has ended already if the runner cannot be had.
    void start(const RunRequest& request);
    /// Puts another question to a replay, which counts as running while it is paused.
    void ask(const ReplayQuestion& question);
    std::optional<ReplayAnswer> take_answer() { return std::exchange(answer_, std::nullopt); }
    void cancel();
    bool is_running() const { return running_; }
    /// The run so far.
    const Trace& trace() const { return trace_; }
    Trace take_trace() { return std::move(trace_); }

    /// Takes in whatever arrives for them, returning when something has, or at the timeout.
    /// A request to stop cancels their runs.
    static void wait(std::span<Runner* const> runners, std::chrono::milliseconds timeout,
                     const std::stop_token& stop);

private:
    std::string encode_for_runner(const RunRequest& request);
    void receive();
    void take_greeting(std::string_view line);
    void take_update(std::string_view line);
    void give_up_if_late();
    void end_early(Ending ending);
    void refuse(const Ending& why);
    void lose(const Ending& why);
    Ending describe_loss() const;

    std::vector<std::string> command_;
    Remote remote_;
    std::unique_ptr<ChildProcess> process_;
    LineReader lines_;
    std::size_t unsent_bytes_ = 0;
    std::optional<Hello> hello_;
    Ending loss_;
    Hello no_hello_;
    std::deque<std::string> libraries_sent_;
    LastProgram last_program_;
    Trace trace_;
    std::optional<ReplayAnswer> answer_;
    bool running_ = false;
    bool cancelled_ = false;
    bool lost_a_run_ = false;
    int abandoned_runs_ = 0;  ///< Their updates are still to come, before the present run's.
    std::chrono::milliseconds silence_limit_{0};
    Clock::time_point deadline_;
    Clock::time_point last_used_;
};

/// The command for a runner on this machine that keeps `spares` workers ready.
std::vector<std::string> local_command(Runtime runtime, int spares);

}  // namespace tutor::launcher
