#include "launcher/runner.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/utf8.h"
#include "launcher/route.h"
#include "system/descriptor.h"
#include "system/sandbox.h"
#include "trace/json.h"

namespace tutor::launcher {
namespace {

using namespace std::chrono_literals;

/// On a link that has stalled, the next run must not wait behind a cancelled one.
constexpr auto time_to_confirm_cancel = 500ms;
/// A runner enforces the time limit itself, so one that is silent for this much longer has hung.
constexpr auto time_past_limit = 10s;
/// The time limit does not count the driver's start, which is slow when a whole class starts it at once.
constexpr auto time_to_start_driver = 125s;

constexpr auto time_to_exit = 3s;
constexpr auto time_to_obey_signal = 500ms;

/// A process that reads the terminal from the background is stopped, with all of its group.
bool holds_the_terminal() {
    const Descriptor terminal(open("/dev/tty", O_RDONLY | O_CLOEXEC));
    return terminal && tcgetpgrp(terminal.get()) == getpgrp();
}

/// From the error output of ssh, srun or the scripts in route.cpp, none of which has a distinct exit code.
Failure failure_in(std::string_view words) {
    for (const char* refusal : {"Permission denied", "Host key", "authentication failures"}) {
        if (contains(words, refusal)) return Failure::login_refused;
    }
    return contains(words, "was not found") ? Failure::not_installed : Failure::runner_lost;
}

/// The last few lines, as one that is safe to print.
std::string error_summary(std::string_view error_output) {
    constexpr std::size_t most_lines = 3;
    const std::string text = replace_all(valid_utf8(error_output), "\r", "\n");
    std::vector<std::string_view> lines = split_words(text, "\n");
    std::erase_if(lines, [](std::string_view line) {
        return line.starts_with("srun: job ") || line.starts_with("srun: Job step aborted");
    });
    const auto kept = std::span(lines).last(std::min(lines.size(), most_lines));
    std::string words(trim(fmt::to_string(fmt::join(kept, " "))));
    std::erase_if(words, [](unsigned char letter) { return std::iscntrl(letter) != 0; });
    return words.empty() || words.ends_with('.') ? words : words + ".";
}

}  // namespace

const Hello& Runner::hello() {
    const std::array self{this};
    if (remote_.name.empty()) {
        if (is_connected()) wait(self, 0ms, {});
        if (!hello_ && !process_) connect();
        while (is_connecting()) wait(self, 1s, {});
    }
    if (hello_) return *hello_;
    // One that died as it started, unlike one that refused, is tried again the next time.
    return no_hello_ = {.version = protocol_version, .reason = loss_.reason, .failure = loss_.failure};
}

void Runner::connect() {
    disconnect();
    try {
        // Away from the terminal, Ctrl+C does not kill a runner before it has ended its workers.
        process_ = std::make_unique<ChildProcess>(
            Invocation{command_},
            ChildProcess::Options{.shares_terminal = remote_.may_prompt && holds_the_terminal()});
    } catch (const std::system_error& error) {
        refuse(Ending::unavailable_for(fmt::format("The runner did not start: {}.", error.what())));
    }
}

void Runner::disconnect() {
    if (process_) {
        // A runner ends its workers and itself when its input closes, but a login or a queued job does not.
        process_->close_input();
        if (is_connecting() || !process_->ends_within(time_to_exit)) {
            process_->terminate();
            process_->ends_within(hello_ ? time_to_obey_signal : time_to_exit);
        }
    }
    process_.reset();
    lines_ = {};
    hello_.reset();
    libraries_sent_.clear();
    last_program_ = {};
    abandoned_runs_ = 0;
    running_ = false;
}

std::optional<std::string> Runner::queued_job() const {
    return process_ ? launcher::queued_job(process_->error_output()) : std::nullopt;
}

std::string Runner::encode_for_runner(const RunRequest& request) {
    const std::string& library = request.program.library;
    RunRequest travelling = request;
    if (remote_.name.empty()) {
        travelling.same_program = last_program_.is_repeated(request.program) && request.reusable;
        if (travelling.same_program) travelling.program = {};
        return encode(std::move(travelling));
    }
    travelling.directory.clear();
    if (std::ranges::count(libraries_sent_, library) == 0) {
        travelling.library_image = read_file(library);
        if (libraries_sent_.size() == libraries_kept) libraries_sent_.pop_front();
        libraries_sent_.push_back(library);
    }
    return encode(travelling);
}

void Runner::start(const RunRequest& request) {
    const Hello& greeting = hello();
    trace_ = {greeting.ran_on.value_or(RanOn{}), request.program, request.arguments};
    answer_.reset();
    cancelled_ = false;
    running_ = false;
    if (!greeting.ran_on) {
        trace_.ending = Ending::unavailable_for(greeting.reason, greeting.failure);
        return;
    }
    try {
        process_->send(encode_for_runner(request));
    } catch (const std::system_error& error) {
        trace_.ending = Ending::unavailable_for(fmt::format("{}.", error.what()));
        return;
    }
    running_ = true;
    last_used_ = Clock::now();
    silence_limit_ = time_past_limit + std::chrono::ceil<std::chrono::milliseconds>(
                                           std::chrono::duration<double>(request.limits.seconds));
    deadline_ =
        last_used_ + silence_limit_ + (trace_.ran_on.kind == Runtime::gpu ? time_to_start_driver : 0s);
}

void Runner::ask(const ReplayQuestion& question) {
    if (!running_) return;
    process_->send(encode(question));
    deadline_ = Clock::now() + silence_limit_;
}

void Runner::cancel() {
    if (!running_ || std::exchange(cancelled_, true)) return;
    process_->send(encode(Cancel{}));
    deadline_ = Clock::now() + time_to_confirm_cancel;
}

void Runner::wait(std::span<Runner* const> runners, std::chrono::milliseconds timeout,
                  const std::stop_token& stop) {
    const bool stopped = stop.stop_requested();
    std::vector<ChildProcess*> processes;
    for (Runner* runner : runners) {
        if (stopped) runner->cancel();
        if (runner->process_) processes.push_back(runner->process_.get());
    }
    // A cancelled run still has an ending to wait for.
    const bool awaits_ending = stopped && std::ranges::any_of(runners, &Runner::running_);
    ChildProcess::wait(processes, timeout, awaits_ending ? std::stop_token() : stop);
    for (Runner* runner : runners) {
        if (runner->process_) runner->receive();
        runner->give_up_if_late();
    }
}

void Runner::receive() {
    const std::string output = process_->take_output();
    // A long message that is still travelling, either way, shows that the link is alive.
    const std::size_t unsent = process_->unsent_bytes();
    if (std::exchange(unsent_bytes_, unsent) > unsent && !cancelled_)
        deadline_ = std::max(deadline_, Clock::now() + silence_limit_);
    if (!output.empty() && !cancelled_ && abandoned_runs_ == 0) deadline_ = Clock::now() + silence_limit_;
    try {
        lines_.append(output);
        while (const auto line = lines_.take_line()) hello_ ? take_update(*line) : take_greeting(*line);
        if (!process_ || !(process_->output_ended() || lines_.is_full())) return;
        // ssh and srun print the reason just before they exit.
        process_->close_input();
        process_->ends_within(time_to_obey_signal);
        lose(describe_loss());
    } catch (const std::runtime_error& error) {
        // The probe shares the program's memory, so a wild write can reach its record.
        lose(Ending::unavailable_for(fmt::format(
            "{}: {}", hello_ ? "The record of the run was damaged" : "The runner's greeting cannot be read",
            error_summary(error.what()))));
    }
}

void Runner::take_greeting(std::string_view line) {
    // A login script may print before the runner does, and may not end its line.
    const std::size_t start = line.find("{\"message\"");
    if (start == std::string::npos) return;
    const Message message = decode(line.substr(start));
    const Hello* greeting = std::get_if<Hello>(&message);
    if (greeting == nullptr) throw FormatError("it is another kind of message");
    hello_ = *greeting;
    last_used_ = Clock::now();
    if (greeting->version != protocol_version) {
        return refuse(Ending::unavailable_for(
            fmt::format("The versions do not match: {} has cuda-tutor {} (protocol {}), and this is {} "
                        "(protocol {}).",
                        remote_.name.empty() ? "the runner" : remote_.name, greeting->release,
                        greeting->version, release(), protocol_version),
            Failure::version_mismatch));
    }
    if (!greeting->ran_on) return refuse(Ending::unavailable_for(greeting->reason, greeting->failure));
    if (!remote_.name.empty()) hello_->ran_on->host = remote_.is_cluster ? greeting->host : remote_.name;
}

void Runner::take_update(std::string_view line) {
    Message message = decode(line);
    auto* update = std::get_if<Update>(&message);
    if (update == nullptr) return;
    last_used_ = Clock::now();
    if (abandoned_runs_ > 0) {
        if (update->ending) --abandoned_runs_;
    } else if (running_) {
        if (update->answer) answer_ = std::exchange(update->answer, std::nullopt);
        apply(std::move(*update), trace_);
        if (trace_.ending.kind == Ending::Kind::running) return;
        // A runner of release 0.1.0 says this only in words.
        if (trace_.ending.reason.starts_with(NoSandbox("").what()))
            trace_.ending.failure = Failure::no_sandbox;
        validate(trace_);
        running_ = false;
    }
}

void Runner::give_up_if_late() {
    if (!running_ || Clock::now() < deadline_) return;
    if (!cancelled_)
        return lose(Ending::unavailable_for("The runner stopped answering.", Failure::runner_lost));
    ++abandoned_runs_;
    end_early({Ending::Kind::cancelled});
}

void Runner::end_early(Ending ending) {
    running_ = false;
    try {
        validate(trace_);
    } catch (const FormatError&) {
        trace_ = {trace_.ran_on, trace_.program, trace_.arguments};
    }
    trace_.ending = std::move(ending);
}

/// A lost runner is started again by the next hello(). One that refused waits for connect().
void Runner::refuse(const Ending& why) {
    lose(why);
    hello_ = Hello{.version = protocol_version, .reason = why.reason, .failure = why.failure};
}

void Runner::lose(const Ending& why) {
    loss_ = why;
    lost_a_run_ = running_;
    if (running_) end_early(why);
    disconnect();
}

Ending Runner::describe_loss() const {
    if (contains(process_->error_output(), "DUE TO TIME LIMIT")) {
        return Ending::unavailable_for("The Slurm job's time ran out. To ask for more: --srun '-t MINUTES'.",
                                       Failure::runner_lost);
    }
    const std::string& name = remote_.name;
    std::string what = hello_ ? "The runner was lost." : "The runner ended as it started.";
    if (!name.empty())
        what = hello_ ? fmt::format("The link to {} was lost.", name)
                      : fmt::format("No runner could be started on {}.", name);
    const std::string words = error_summary(process_->error_output());
    return Ending::unavailable_for(words.empty() ? what : what + " " + words,
                                   hello_ ? Failure::runner_lost : failure_in(words));
}

std::vector<std::string> local_command(Runtime runtime, int spares) {
    return {private_folder() / "cuda-tutor-runner", runtime == Runtime::gpu ? "gpu" : "simulator",
            std::to_string(spares)};
}

}  // namespace tutor::launcher
