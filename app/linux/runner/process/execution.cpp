#include "runner/process/execution.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "runner/device/loaded_function.h"
#include "runner/probe/endings.h"
#include "runner/probe/imports.h"
#include "runner/probe/printing.h"
#include "system/descriptor.h"
#include "system/processes.h"

namespace tutor::runner {
namespace {

constexpr std::chrono::microseconds longest_batch{400};

/// The worker adopts orphans, so this covers every process that the program has started.
bool has_children() {
    siginfo_t ignored{};
    return waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

/// A file may be held in memory where no process is charged for it.
void limit_files(const RunRequest& request) {
    rlimit size{};
    getrlimit(RLIMIT_FSIZE, &size);
    // stdout is a file too, and has a limit of its own.
    size.rlim_cur =
        std::min(std::max(request.limits.memory_bytes, 2 * request.limits.output_bytes), size.rlim_max);
    if (request.confined) size.rlim_max = size.rlim_cur;
    setrlimit(RLIMIT_FSIZE, &size);
}

void give_input(const std::string& input) {
    const Descriptor file(memfd_create("stdin", 0));
    write_all(file.get(), input);
    lseek(file.get(), 0, SEEK_SET);
    dup2(file.get(), STDIN_FILENO);
    clearerr(stdin);
}

/// An exception finds no frame above this one. So one that the program does not catch aborts where it was
/// thrown, as in a plain executable.
[[gnu::noinline]] void call_as_outermost(const std::function<void()>& program_code) {
    asm volatile(".cfi_undefined rip");
    program_code();
    asm volatile("");  // A tail call would give this frame up.
}

int call_main(void* library, const RunRequest& request) {
    std::vector<std::string> words{"./a.out"};
    words.insert(words.end(), request.arguments.begin(), request.arguments.end());
    std::vector<char*> argv = c_strings(words);
    const auto main = reinterpret_cast<int (*)(int, char**, char**)>(dlsym(library, "main"));
    if (main == nullptr) end_process(Ending::unavailable_for("The program has no main function."));
    return main(static_cast<int>(words.size()), argv.data(), environ);
}

void* load(const Program& program) {
    if (void* library = dlopen(program.library.c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
    const std::string error = dlerror();
    constexpr std::string_view missing = "undefined symbol: ";
    if (const auto at = error.find(missing); at != std::string::npos)
        refuse(error.substr(at + missing.size()), {});
    end_process(Ending::unavailable_for(fmt::format("The program did not load: {}.", error)));
}

void free_leaks(const std::vector<Region>& blocks) {
    for (const Region& block : blocks) {
        if (block.space == Space::pinned) call_cuda("cudaFreeHost", block.address);
        if (block.space == Space::allocation || block.space == Space::managed)
            call_cuda("cudaFree", block.address);
    }
    call_cuda("cudaGetLastError");
}

/// Grows with each CUDA call and each byte printed.
std::uint64_t activity_of(const Probe& probe) {
    std::fflush(nullptr);
    return probe.calls_made() + lseek(STDOUT_FILENO, 0, SEEK_CUR) + lseek(STDERR_FILENO, 0, SEEK_CUR);
}

}  // namespace

ino_t inode_of_library(const Program& program) {
    struct stat file {};
    stat(program.library.c_str(), &file);
    return file.st_ino;
}

Execution::Execution(RunRequest request, const DebugInfo& debug, Device& device)
    : request_(std::move(request)),
      device_(device),
      probe_(request_, debug, device, [this](Update update) { send(std::move(update)); }) {}

Execution::~Execution() {
    if (library_ != nullptr) dlclose(library_);
}

void Execution::load_ahead() {
    inode_ = inode_of_library(request_.program);
    active_probe = &probe_;
    library_ = dlopen(request_.program.library.c_str(), RTLD_NOW | RTLD_LOCAL);
    active_probe = nullptr;
    if (library_ == nullptr) return;
    const Image& image = probe_.map().image;
    madvise(reinterpret_cast<void*>(image.base), image.size, MADV_POPULATE_READ);
    probe_.load_device_code();
}

bool Execution::is_loaded_for(const RunRequest& request) const {
    return library_ != nullptr && request.reusable && request.program == request_.program &&
           !request.question && request.discard_file_writes == request_.discard_file_writes &&
           inode_of_library(request.program) == inode_;
}

void Execution::send(Update update) {
    // A child that the program forks has a copy of the probe, which must not speak for the run.
    if (getpid() != worker_) return;
    const Tag tag = !update.ending ? Tag::progress : has_children() ? Tag::last_with_children : last_tag_;
    // Each message wakes two processes. A lesson cannot be killed unawares, so its steps travel together.
    const bool may_wait = request_.reusable && !request_.question && tag == Tag::progress &&
                          std::chrono::steady_clock::now() - sent_at_ < longest_batch;
    unsent_ += report_line(tag, encode(std::move(update)));
    if (may_wait) return;
    send_report_lines(std::exchange(unsent_, {}));
    sent_at_ = std::chrono::steady_clock::now();
}

bool Execution::report_progress(const LaunchProgress& progress, double seconds_worked) {
    const bool can_finish = kernel_time_.can_finish(progress, seconds_worked);
    send_report(Tag::more_time, fmt::format("{}\n", kernel_time_.seconds_granted()));
    if (!request_.question && progress.blocks_done < progress.blocks)
        send_report(Tag::progress, encode(Update{.progress = progress}));
    return can_finish || request_.question;
}

void Execution::prepare_process() {
    device_.begin_run(request_,
                      {.refuse = refuse,
                       .notice = [this](const std::string& sentence) { probe_.notice(sentence); },
                       .pause = [this](const QuestionHandler& answer) { probe_.pause(answer); },
                       .progress = std::bind_front(&Execution::report_progress, this),
                       .give_up = [this] { end_process(kernel_time_.too_long(probe_.current_call())); }});
    give_input(request_.input);
    buffer_output_by_line();
    limit_files(request_);
    catch_endings();
    active_probe = &probe_;
    if (!request_.directory.empty() && chdir(request_.directory.c_str()) != 0) {
        end_process(Ending::unavailable_for(
            fmt::format("Cannot run in {}: {}.", request_.directory, std::strerror(errno))));
    }
}

void Execution::run(const RunRequest& request) {
    request_ = request;
    sent_at_ = std::chrono::steady_clock::now();
    probe_.start_clock();
    prepare_process();
    int status = 0;
    call_as_outermost([&] {
        if (library_ == nullptr) library_ = load(request_.program);
        is_quiet_outside_main_ = request_.reusable && activity_of(probe_) == 0;
        status = call_main(library_, request_);
    });
    if (!request_.reusable || device_.is_simulated() || getpid() != worker_) std::exit(status);
    finish({Ending::Kind::exited, status & 0xff});
}

void Execution::finish(const Ending& ending) {
    probe_.finish_device();
    // Unloading a module from a dead context is slow, and this process is of no more use.
    if (!probe_.left_context_healthy()) end_process(ending);
    const std::uint64_t activity = activity_of(probe_);
    const auto end = [&] {
        if (activity_of(probe_) != activity) is_quiet_outside_main_ = false;
        probe_.end(ending);
        active_probe = nullptr;
    };
    unload(std::exchange(library_, nullptr), [&] {
        last_tag_ = Tag::last_and_idle;
        end();
    });
    // A library that stays loaded would keep its variables, and answer for any later one of the same path.
    if (last_tag_ != Tag::last_and_idle) end();
    free_leaks(probe_.leaked_buffers());
}

bool Execution::may_load_ahead() const {
    // A program that times itself must see what its first launch really costs.
    return last_tag_ == Tag::last_and_idle && is_quiet_outside_main_ && !request_.question &&
           !imports_a_clock();
}

}  // namespace tutor::runner
