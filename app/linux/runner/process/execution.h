#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <chrono>

#include "runner/probe/kernel_time.h"
#include "runner/probe/probe.h"
#include "runner/process/reports.h"

namespace tutor::runner {

/// A kept image's path serves another once it has been evicted, so a path alone does not name a library.
ino_t inode_of_library(const Program& program);

/// One run as the worker sees it: it loads the program, calls its main under a probe, and reports.
class Execution {
public:
    Execution(RunRequest request, const DebugInfo& debug, Device& device);
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution();

    /// Loads the program and its device code now, so that a run of it need not.
    void load_ahead();
    bool is_loaded_for(const RunRequest& request) const;
    /// Returns only if the process can run another program.
    void run(const RunRequest& request);
    /// After the run: whether the program could not tell if it were loaded ahead of its next.
    bool may_load_ahead() const;

private:
    void prepare_process();
    void send(Update update);
    bool report_progress(const LaunchProgress& progress, double seconds_worked);
    void finish(const Ending& ending);

    RunRequest request_;
    Device& device_;
    Probe probe_;
    KernelTime kernel_time_{request_.limits};
    pid_t worker_ = getpid();
    void* library_ = nullptr;
    ino_t inode_ = 0;
    bool is_quiet_outside_main_ = false;  ///< Its constructors and destructors neither print nor call CUDA.
    Tag last_tag_ = Tag::last;
    std::string unsent_;
    std::chrono::steady_clock::time_point sent_at_;
};

}  // namespace tutor::runner
