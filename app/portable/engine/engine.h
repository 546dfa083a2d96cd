// What compiles and runs programs. This is all that the window knows of processes, GPUs and other machines.
#pragma once

#include <future>
#include <memory>

#include "course/marking.h"
#include "engine/job.h"
#include "trace/block_log.h"
#include "trace/link_status.h"
#include "trace/trace.h"

namespace tutor::engine {

using Ticket = std::uint64_t;

struct JobUpdate {
    Ticket ticket = 0;
    std::shared_ptr<const Trace> trace;
    bool early = false;  ///< A fuller trace will follow.
};

struct GpuStatus {
    std::optional<RanOn> gpu;
    std::string reason;              ///< Why there is none.
    std::optional<LinkStatus> link;  ///< Set if the GPU is another machine's.
    /// Set while a class server, which runs everything, is out of reach or makes this user wait.
    std::optional<LinkStatus> server;

    bool is_queued() const { return link && link->state == LinkStatus::State::queued; }
    bool operator==(const GpuStatus&) const = default;
};

/// How an attempt at an exercise did.
struct Verdict {
    enum class Kind {
        solved,
        not_solved,
        not_judged,  ///< No nvcc, no GPU, not simulated, or a stop: it says nothing about the attempt.
    };

    Kind kind = Kind::not_solved;
    int inputs_passed = 0;
    std::string reason;                  ///< The first shortfall, in a sentence.
    std::vector<std::string> arguments;  ///< The input that showed it.
    bool refused = false;  ///< Not judged because of what it uses, and through no fault of the machine's.
    Failure failure = Failure::unspecified;  ///< Why the machine could not judge it.
    std::vector<course::MarkedPart> parts;
    std::vector<Finding> findings;  ///< Of the run that showed the first shortfall.
};

/// None of its methods waits for a run. Use it from one thread.
class Engine {
public:
    virtual ~Engine() = default;

    /// The newest job wins: it replaces one that has not begun, and stops one that is running.
    virtual Ticket submit(Job job) = 0;
    virtual void cancel() = 0;
    /// The newest update not yet taken. A stopped job gives none.
    virtual std::optional<JobUpdate> take_update() = 0;
    /// Known some time after the first job.
    virtual std::optional<GpuStatus> gpu_status() const = 0;
    /// Tries an attempt on the exercise's inputs, beside any job. It stops the attempt before it.
    virtual std::future<Verdict> judge(course::Exercise exercise, Job attempt) = 0;
    /// Finds something out by running a job's program again on the simulator, as far as one launch. `trace`
    /// is the job's final result; a saved trace's job is job_of(trace). Questions are answered in turn,
    /// beside any job. More of them about the same trace and launch are quick. A stopped one answers
    /// `cancelled`.
    virtual std::future<ReplayAnswer> ask(Job job, std::shared_ptr<const Trace> trace,
                                          ReplayQuestion question, std::stop_token stop) = 0;
};

}  // namespace tutor::engine
