#include "runner/process/worker_handle.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "system/processes.h"
#include "trace/json.h"

namespace tutor::runner {
namespace {

std::string runtime_library_of(const Program& program) {
    return program.gpu_libraries.empty() ? ""
                                         : std::filesystem::path(program.gpu_libraries.front()).filename();
}

void become_worker(pid_t server, int channel, int output, int error_output) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server) _exit(1);
    adopt_orphans();
    sigset_t no_signals;
    sigemptyset(&no_signals);
    sigprocmask(SIG_SETMASK, &no_signals, nullptr);
    std::signal(SIGPIPE, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(error_output, STDERR_FILENO);
    constexpr int first_private = STDERR_FILENO + 1;
    dup2(channel, first_private);
    closefrom(first_private + 1);
    dup3(first_private, private_channel, O_CLOEXEC);
    close(first_private);
}

/// An exception must not unwind into the server's frames, of which the worker has a copy.
// NOLINTNEXTLINE(bugprone-exception-escape)
[[noreturn]] void begin_work(const WorkerStart& start) noexcept {
    if (start.confined == nullptr) work(start);
    enter_sandbox(start.simulator != nullptr ? Runtime::simulator : Runtime::gpu, *start.confined);
}

}  // namespace

WorkerHandle::WorkerHandle(const WorkerStart& start, std::pair<Descriptor, Descriptor> ends)
    : channel_(std::move(ends.first)),
      requests_(channel_.get()),
      output_{Descriptor(memfd_create("stdout", MFD_CLOEXEC))},
      error_output_{Descriptor(memfd_create("stderr", MFD_CLOEXEC))},
      simulated_(start.simulator != nullptr),
      confined_(start.confined != nullptr),
      driver_started_(start.says_hello || (start.expected != nullptr && !needs_cold_start(*start.expected))),
      runtime_library_(start.expected != nullptr ? runtime_library_of(*start.expected) : "") {
    const pid_t server = getpid();
    process_ = fork();
    if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (process_ == 0) {
        become_worker(server, ends.second.get(), output_.file.get(), error_output_.file.get());
        begin_work(start);
    }
    setpgid(process_, process_);
}

bool WorkerHandle::suits(const RunRequest& request) const {
    if (request.confined) return false;
    if (simulated_) return true;
    if (has_run_ && !request.reusable) return false;
    const Program& program = request.program;
    if (needs_cold_start(program) && driver_started_) return false;
    return runtime_library_.empty() || runtime_library_ == runtime_library_of(program);
}

bool WorkerHandle::start_run(const RunRequest& request, std::string_view request_line) {
    for (Output* each : {&output_, &error_output_}) {
        if (ftruncate(each->file.get(), 0) != 0 || lseek(each->file.get(), 0, SEEK_SET) != 0) return false;
        each->taken = 0;
    }
    announces_start_ = !has_run_ && (confined_ || !simulated_);
    driver_started_ = has_run_ = true;
    runtime_library_ = runtime_library_of(request.program);
    if (last_program_.is_repeated(request.program) || !request.same_program) {
        requests_.post(std::string(request_line));
    } else {
        RunRequest whole = request;
        whole.same_program = false;
        requests_.post(encode(std::move(whole)));
    }
    return !requests_.reader_is_gone();
}

Update WorkerHandle::take_output(std::uint64_t limit) {
    return {.output = output_.take(limit), .error_output = error_output_.take(limit)};
}

bool WorkerHandle::printed_more_than(std::uint64_t limit) const {
    return output_.size() > limit || error_output_.size() > limit;
}

std::optional<int> WorkerHandle::status() const {
    // It stays unreaped, so that its number is not reused before its group has been killed.
    siginfo_t info{};
    if (waitid(P_PID, process_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return std::nullopt;
    return info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0) : W_EXITCODE(0, info.si_status);
}

std::uint64_t WorkerHandle::Output::size() const {
    struct stat facts {};
    return fstat(file.get(), &facts) == 0 ? facts.st_size : 0;
}

std::string WorkerHandle::Output::take(std::uint64_t limit) {
    std::string text(std::max(std::min(size(), limit), taken) - taken, '\0');
    if (text.empty()) return text;
    text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), static_cast<off_t>(taken)), 0));
    taken += text.size();
    return text;
}

}  // namespace tutor::runner
