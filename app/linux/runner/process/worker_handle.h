#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "runner/process/worker.h"
#include "runner/process/write_queue.h"
#include "system/descriptor.h"
#include "trace/last_program.h"

namespace tutor::runner {

/// One worker as the server sees it: its process, its channel and the files that take its output.
class WorkerHandle {
public:
    /// Forks. Throws std::system_error.
    explicit WorkerHandle(const WorkerStart& start) : WorkerHandle(start, make_socket_pair()) {}
    WorkerHandle(const WorkerHandle&) = delete;
    WorkerHandle& operator=(const WorkerHandle&) = delete;

    /// Whether the libraries that it has loaded, and the state of its driver, suit this run.
    bool suits(const RunRequest& request) const;
    /// False if it has died.
    bool start_run(const RunRequest& request, std::string_view request_line);
    /// Whether it will send Tag::started for the current run.
    bool announces_start() const { return announces_start_; }

    pid_t process() const { return process_; }
    int channel() const { return channel_.get(); }
    WriteQueue& requests() { return requests_; }
    LineReader& reports() { return reports_; }

    /// What the program has printed since this was last asked, up to `limit` bytes a stream in all.
    Update take_output(std::uint64_t limit);
    bool printed_more_than(std::uint64_t limit) const;
    /// Its wait status, if it has ended.
    std::optional<int> status() const;

private:
    struct Output {
        Descriptor file;
        std::uint64_t taken = 0;

        std::uint64_t size() const;
        std::string take(std::uint64_t limit);
    };

    WorkerHandle(const WorkerStart& start, std::pair<Descriptor, Descriptor> ends);

    pid_t process_ = 0;
    Descriptor channel_;
    WriteQueue requests_;
    LineReader reports_;
    Output output_;
    Output error_output_;
    bool simulated_ = false;
    bool confined_ = false;
    bool driver_started_ = false;
    bool has_run_ = false;
    bool announces_start_ = false;
    std::string runtime_library_;
    LastProgram last_program_;
};

}  // namespace tutor::runner
