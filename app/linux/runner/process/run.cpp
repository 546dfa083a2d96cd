#include "runner/process/run.h"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include "base/input_limits.h"
#include "runner/probe/endings.h"
#include "system/sandbox.h"

namespace tutor::runner {
namespace {

using namespace std::chrono_literals;

constexpr auto watch_interval = 20ms;
constexpr auto time_to_say_where = 500ms;
/// A GPU worker takes longer than this to replace, so a young run is left to finish.
constexpr auto gpu_cancel_grace = 100ms;
/// A whole class that starts the driver at once waits some tens of seconds for it.
constexpr auto longest_start = 120s;
/// A paused replay holds all of its program's memory.
constexpr auto longest_pause = 5min;
/// Counting processes reads all of /proc, so on a busy machine it is done less often.
constexpr int pause_per_count = 30;
/// bubblewrap is two processes: one outside the sandbox, and the first inside.
constexpr std::size_t sandbox_processes = 2;
/// As many reads as empty a channel.
constexpr int most_last_reads = 64;

}  // namespace

Run::Run(RunRequest request, std::string_view request_line, WorkerPool& pool, WriteQueue& launcher)
    : request_(std::move(request)),
      pool_(pool),
      launcher_(launcher),
      worker_(pool.start_run(request_, request_line)),
      processes_{{worker_->process()}},
      next_memory_check_(asked_ + watch_interval),
      next_count_(asked_ + 3 * watch_interval) {
    if (!worker_->announces_start()) started_ = asked_;
}

std::array<pollfd, 2> Run::watch() const {
    return {{{channel_open_ ? worker_->channel() : -1, POLLIN, 0}, worker_->requests().watch()}};
}

std::chrono::milliseconds Run::poll_timeout() const {
    return !channel_open_ ? 2ms : paused_since_ ? 500ms : watch_interval;
}

void Run::advance(bool has_reports) {
    worker_->requests().flush();
    if (has_reports) relay();
    if (!is_over()) enforce_limits();
}

void Run::ask(std::string_view question_line) {
    worker_->requests().post(std::string(question_line));
    paused_since_.reset();
    started_ = Clock::now();
    bytes_reported_ = 0;
}

void Run::cancel() {
    cancelled_ = true;
    if (!is_over()) enforce_limits();
}

void Run::abandon(Ending ending) {
    // The steps that are still on their way are kept, and the worker's own ending wins if it is among them.
    pollfd unread{worker_->channel(), POLLIN, 0};
    for (int reads = 0; reads < most_last_reads && !is_over() && channel_open_ && poll(&unread, 1, 0) > 0;
         ++reads)
        relay();
    if (is_over()) return;
    launcher_.post(new_output() + encode(Update{.ending = std::move(ending)}));
    last_tag_ = Tag::last_with_children;
}

void Run::release() {
    if (last_tag_ == Tag::last_and_idle && !request_.confined) {
        pool_.put_back(std::move(worker_));
    } else {
        pool_.retire(std::move(worker_), request_.confined || last_tag_ != Tag::last);
    }
    // Spares start after the run, because starting the driver slows a worker that uses it. The server reads
    // nothing of a confined program's, not even its debug information.
    if (!request_.confined) pool_.replenish(request_.program);
}

void Run::relay() {
    LineReader& reports = worker_->reports();
    const std::uint64_t before = reports.bytes_read();
    channel_open_ = reports.fill_from(worker_->channel());
    bytes_reported_ += reports.bytes_read() - before;
    std::string updates;
    while (const auto report = is_over() ? std::nullopt : take_report(reports)) {
        switch (report->tag) {
            case Tag::in_sandbox: in_sandbox_ = true; break;
            case Tag::started: started_ = started_.value_or(Clock::now()); break;
            case Tag::more_time:
                std::from_chars(report->line.data(), report->line.data() + report->line.size(),
                                seconds_granted_);
                // Tells the launcher that the run is alive.
                updates += encode(Update{});
                // The program could have sent it.
                seconds_granted_ = seconds_granted_ > 0
                                       ? std::min(seconds_granted_, request_.limits.extra_kernel_seconds)
                                       : 0;
                break;
            case Tag::answer: paused_since_ = Clock::now(); [[fallthrough]];
            case Tag::progress: updates += report->line; break;
            case Tag::last:
            case Tag::last_and_idle:
            case Tag::last_with_children:
                last_tag_ = report->tag;
                if (!worker_->printed_more_than(request_.limits.output_bytes)) {
                    updates += report->line;
                    break;
                }
                updates += encode(Update{.ending = past_output_limit(request_.limits)});
                last_tag_ = Tag::last_with_children;
                break;
            default: break;
        }
    }
    if (!updates.empty()) launcher_.post(new_output() + updates);
}

/// As a message; empty if there is none.
std::string Run::new_output() {
    Update update = worker_->take_output(request_.limits.output_bytes);
    return update.output.empty() && update.error_output.empty() ? "" : encode(update);
}

void Run::enforce_limits() {
    const auto now = Clock::now();
    const Limits& limits = request_.limits;
    if (worker_->printed_more_than(limits.output_bytes)) return abandon(past_output_limit(limits));
    if (bytes_reported_ > InputLimits{}.trace_bytes)
        return abandon(past_record_limit(InputLimits{}.trace_bytes));
    if (cancelled_ && (pool_.is_simulated() || now - asked_ > gpu_cancel_grace))
        return abandon({Ending::Kind::cancelled});
    if (const auto status = worker_->status()) {
        relay();
        return abandon(ending_from_status(*status));
    }
    if (!started_ && now - asked_ > longest_start) {
        return abandon(Ending::unavailable_for(
            fmt::format("The program had not started after {} s.", longest_start.count())));
    }
    if (paused_since_ && now - *paused_since_ > longest_pause) return abandon({Ending::Kind::cancelled});
    const auto overtime = paused_since_.value_or(now) - started_.value_or(now) -
                          std::chrono::duration<double>(limits.seconds + seconds_granted_);
    if (overtime > time_to_say_where) return abandon(past_time_limit(limits, now - asked_));
    if (overtime > 0s && !std::exchange(asked_to_stop_, true)) ask_to_stop();
    if (now >= next_memory_check_) check_processes();
}

void Run::check_processes() {
    if (const auto before = Clock::now(); before >= next_count_) {
        processes_ = descendants_of(worker_->process());
        processes_.push_back({worker_->process()});
        next_count_ =
            before + pause_per_count * std::min<Clock::duration>(Clock::now() - before, watch_interval);
    }
    if (processes_.size() > most_processes + (request_.confined ? sandbox_processes : 0))
        return abandon(past_process_limit());
    // Not RLIMIT_AS: NVIDIA's driver and the simulator both reserve far more addresses than they use.
    if (hold_more_than(processes_, request_.limits.memory_bytes))
        return abandon(past_memory_limit(request_.limits));
    next_memory_check_ = Clock::now() + watch_interval / 2;
}

void Run::ask_to_stop() {
    pid_t process = worker_->process();
    if (request_.confined) {
        const std::vector<Process> below = descendants_of(process);
        if (below.size() < sandbox_processes) return;
        process = below[sandbox_processes - 1].id;
    }
    // To the thread that runs main, whose stack says where the program is.
    syscall(SYS_tgkill, process, process, out_of_time_signal);
}

/// The program called _exit, or something killed it.
Ending Run::ending_from_status(int status) {
    if (request_.confined && !in_sandbox_ && !is_over()) {
        const NoSandbox error(worker_->take_output(request_.limits.output_bytes).error_output);
        return Ending::unavailable_for(error.what(), Failure::no_sandbox);
    }
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    // bubblewrap tells of a signal as a shell does.
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if (request_.confined && code > 128 && code < 128 + NSIG) signal = code - 128;

    if (asked_to_stop_) return past_time_limit(request_.limits, Clock::now() - asked_);
    if (signal == SIGXFSZ) return past_file_limit(request_.limits);
    if (signal == channel_lost_signal) {
        return {Ending::Kind::limit, 0, 0,
                fmt::format("The program was stopped because it closed or changed file descriptor {}, "
                            "through which it is watched.",
                            private_channel)};
    }
    if (signal != 0) return {Ending::Kind::crashed, 0, signal, describe_signal(signal)};
    return {Ending::Kind::exited, code};
}

}  // namespace tutor::runner
