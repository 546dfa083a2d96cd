#include "runner/process/server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>

#include "base/paths.h"
#include "runner/probe/endings.h"
#include "runner/process/remote_files.h"
#include "runner/process/run.h"
#include "system/busy_wait.h"
#include "system/descriptor.h"
#include "system/line_reader.h"
#include "system/processes.h"
#include "trace/json.h"

namespace tutor::runner {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::chrono::minutes idle_gpu_lifetime{5};
constexpr std::chrono::milliseconds reaping_interval{20};
constexpr std::chrono::hours longest_sleep{1};
/// A launcher that is this far behind has stopped reading.
constexpr std::size_t most_backlog = 512 << 20;

/// Moves the protocol off stdin or stdout, where a library's stray print would corrupt it.
Descriptor take_over(int standard) {
    Descriptor moved(fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    dup2(nothing.get(), standard);
    return moved;
}

class Server {
public:
    Server(const ServerOptions& options, int stop_signals, const std::filesystem::path& scratch)
        : options_(options), stop_signals_(stop_signals), remote_files_(scratch), pool_(options.spares) {}

    /// False if it can run nothing.
    bool greet() {
        Hello hello = options_.runtime == Runtime::simulator ? Hello{} : ask_gpu();
        if (!hello.ran_on && options_.runtime != Runtime::gpu) {
            try {
                simulator_ = open_simulator();
                pool_.simulate_with(*simulator_);
                hello.ran_on = simulator_->identity();
            } catch (const Unavailable& error) {
                hello = {.reason = error.what()};
            }
        }
        launcher_.post(encode(Hello{protocol_version, hello.ran_on, hello.reason, std::string(release()),
                                    host_name(), hello.failure, simulator_ != nullptr, hello.device}));
        idle_since_ = Clock::now();
        return hello.ran_on.has_value();
    }

    void serve_until_closed() {
        while (!launcher_.reader_is_gone() && launcher_.backlog() < most_backlog) {
            const auto of_run = run_ ? run_->watch() : std::array{pollfd{-1}, pollfd{-1}};
            pollfd watched[] = {{stop_signals_, POLLIN, 0},
                                {input_.get(), POLLIN, 0},
                                launcher_.watch(),
                                of_run[0],
                                of_run[1]};
            const int ready = poll(watched, std::size(watched), poll_timeout_ms());
            if (watched[0].revents != 0) break;
            if (watched[2].revents != 0) launcher_.flush();
            if (run_) run_->advance(watched[3].revents != 0);
            finish_if_over();
            if (watched[1].revents != 0 && !take_requests()) break;
            if (run_ || ready != 0) idle_since_ = Clock::now();
            if (options_.idle_seconds > 0 && idle_time() >= Seconds(options_.idle_seconds)) break;
            if (pool_.holds_gpu() && idle_time() >= idle_gpu_lifetime) pool_.release_idle();
        }
        if (run_) run_->retire_worker();
    }

private:
    Hello ask_gpu() {
        std::unique_ptr<WorkerHandle> worker;
        try {
            worker = pool_.start_first_gpu_worker();
        } catch (const std::system_error& error) {
            return {.reason = fmt::format("The runner {}.", error.what())};
        }
        Hello hello{.reason = "NVIDIA's driver crashed as it started."};
        for (std::optional<Report> report; !report;) {
            pollfd watched[] = {
                {worker->channel(), POLLIN, 0}, {stop_signals_, POLLIN, 0}, {input_.get(), POLLRDHUP, 0}};
            poll(watched, std::size(watched), -1);
            if (watched[1].revents != 0 || (watched[2].revents != 0 && !answers_soon(*worker))) {
                hello.reason = "The runner was stopped as it started.";
                break;
            }
            if (!worker->reports().fill_from(worker->channel())) break;
            if ((report = take_report(worker->reports()))) hello = std::get<Hello>(decode(report->line));
        }
        hello.ran_on ? pool_.put_back(std::move(worker)) : pool_.retire(std::move(worker));
        return hello;
    }

    /// A caller may close stdin at once to see only the greeting, so the driver gets a moment to answer.
    static bool answers_soon(const WorkerHandle& worker) {
        pollfd answer{worker.channel(), POLLIN, 0};
        return poll(&answer, 1, 2000) > 0;
    }

    Seconds idle_time() const { return Clock::now() - idle_since_; }

    int poll_timeout_ms() {
        const bool dying = pool_.reap(run_ ? run_->process() : 0);
        Seconds poll_timeout = longest_sleep;
        if (options_.idle_seconds > 0)
            poll_timeout = std::min(poll_timeout, Seconds(options_.idle_seconds) - idle_time());
        if (pool_.holds_gpu())
            poll_timeout = std::min<Seconds>(poll_timeout, idle_gpu_lifetime - idle_time());
        if (dying) poll_timeout = reaping_interval;
        if (run_) poll_timeout = run_->poll_timeout();
        if (Clock::now() < awake_until_) poll_timeout = {};
        return std::max(static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(poll_timeout).count()),
                        0);
    }

    bool take_requests() {
        const bool open = requests_.fill_from(input_.get());
        while (auto line = requests_.take_line()) {
            Message message;
            try {
                message = decode(*line);
            } catch (const FormatError& error) {
                fmt::print(stderr, "cuda-tutor-runner: bad request: {}\n", error.what());
                return false;
            }
            if (auto* request = std::get_if<RunRequest>(&message)) {
                start(std::move(*request), *line);
            } else if (run_ && std::holds_alternative<ReplayQuestion>(message)) {
                run_->ask(*line);
            } else if (run_ && std::holds_alternative<Cancel>(message)) {
                run_->cancel();
                finish_if_over();
            }
        }
        return open;
    }

    void start(RunRequest request, std::string_view line) {
        if (run_) run_->abandon({Ending::Kind::cancelled});
        finish_if_over(0);
        last_program_.complete(request);
        if (request.reusable && !simulator_ && may_busy_wait())
            awake_until_ = Clock::now() + time_to_stay_awake;
        try {
            const std::string changed = remote_files_.localize(request) ? encode(request) : "";
            run_.emplace(std::move(request), changed.empty() ? line : std::string_view(changed), pool_,
                         launcher_);
        } catch (const std::system_error& error) {
            const std::string reason = fmt::format("The runner failed: {}.", error.what());
            launcher_.post(encode(Update{.ending = Ending::unavailable_for(reason)}));
        }
    }

    void finish_if_over(int pause_ms = launchers_turn_ms) {
        if (!run_ || !run_->is_over()) return;
        pollfd next[] = {{input_.get(), POLLIN, 0}, launcher_.watch()};
        poll(next, std::size(next), pause_ms);
        run_->release();
        run_.reset();
        remote_files_.clear_scratch();
        idle_since_ = Clock::now();
    }

    const ServerOptions& options_;
    int stop_signals_;
    Descriptor input_ = take_over(STDIN_FILENO);
    Descriptor output_ = take_over(STDOUT_FILENO);
    WriteQueue launcher_{output_.get()};
    LineReader requests_;
    LastProgram last_program_;
    RemoteFiles remote_files_;
    std::unique_ptr<Device> simulator_;
    WorkerPool pool_;
    std::optional<Run> run_;
    Clock::time_point idle_since_;
    Clock::time_point awake_until_;
};

/// A killed process that is still there after this long is stuck in a driver, and waiting will not help.
constexpr std::chrono::seconds time_to_die{20};

void clear_up(const std::filesystem::path& scratch) {
    const auto deadline = std::chrono::steady_clock::now() + time_to_die;
    while (end_descendants() && std::chrono::steady_clock::now() < deadline) usleep(2000);
    std::error_code absent;
    std::filesystem::remove_all(scratch, absent);
}

/// Workers inherit all of this.
void become_server() {
    // No terminal: a program that opens /dev/tty fails, where it would have been suspended.
    setsid();
    adopt_orphans();
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    // On a machine with less memory than the limit, the kernel is to kill the program and not the window.
    const Descriptor score(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
    write_all(score.get(), "1000");
}

int wait_passing_signals(pid_t server, sigset_t signals) {
    int status = 0;
    while (waitpid(server, &status, WNOHANG) == 0) {
        const int signal = sigwaitinfo(&signals, nullptr);
        if (signal < 0 || signal == SIGCHLD) continue;
        kill(server, SIGTERM);
        kill(server, SIGCONT);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// A runner is two processes, so that whichever is killed, the other clears up. This runs `server` in a
/// child, with a descriptor that becomes readable when it is to end. Returns its exit code.
int guard(const std::filesystem::path& scratch, const auto& server) {
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    for (const int signal : {SIGTERM, SIGHUP, SIGINT}) sigaddset(&stop_signals, signal);
    sigset_t with_deaths = stop_signals;
    sigaddset(&with_deaths, SIGCHLD);
    sigprocmask(SIG_SETMASK, &with_deaths, nullptr);
    std::signal(SIGCHLD, SIG_DFL);
    std::signal(SIGPIPE, SIG_IGN);
    adopt_orphans();

    const pid_t guardian = getpid();
    const pid_t child = fork();
    int code = 1;
    if (child < 0) {
        std::perror("cuda-tutor-runner: cannot start a process");
    } else if (child > 0) {
        // It keeps stdout open meanwhile, so the launcher sees the stream end only when all is cleared up.
        code = wait_passing_signals(child, with_deaths);
    } else if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == guardian) {
        become_server();
        const Descriptor signals(signalfd(-1, &stop_signals, SFD_CLOEXEC));
        code = server(signals.get());
    }
    clear_up(scratch);
    return code;
}

}  // namespace

int serve(const ServerOptions& options) {
    const std::filesystem::path scratch = new_scratch_name();
    return guard(scratch, [&](int stop_signals) {
        Server server(options, stop_signals, scratch);
        if (!server.greet()) return 1;
        server.serve_until_closed();
        return 0;
    });
}

}  // namespace tutor::runner
