// The runs of what is open: those that have not finished, and the newest result.
#pragma once

#include <map>

#include "engine/engine.h"

namespace tutor::workbench {

struct Result {
    enum class Status {
        final,
        early,      ///< A fuller one will replace it.
        recording,  ///< Read from a file: nothing ran.
    };

    std::shared_ptr<const Trace> trace;  ///< Never null.
    Status status = Status::final;
    course::Values values;           ///< Those that it ran with.
    std::vector<int> changed_lines;  ///< Where the main file differs from the lesson's `compare_with`.
    std::string compared_with;       ///< That file's name.
    std::string build_command;       ///< Builds a lesson's program alone; empty outside a lesson.
    std::uint64_t serial = 0;        ///< Differs from that of every earlier result.
    std::shared_ptr<const engine::Job> job;  ///< What gave it. Null for a recording.
};

class Runs {
public:
    explicit Runs(engine::Engine& engine) : engine_(engine) {}

    /// `labels` has all of the result to come but its trace.
    /// Returns the labels, which may be added to while the job runs.
    Result& submit(engine::Job job, Result labels);
    /// A result that needs no run. Any run that is due is given up.
    void show(Result result);
    void clear();
    /// Takes in what has arrived. True if there is a new result.
    bool poll();

    /// Null until the first answer for what is open.
    const Result* result() const { return result_ ? &*result_ : nullptr; }
    /// The final answer to the newest request has not arrived.
    bool is_busy() const { return !due_.empty(); }
    bool is_recording() const { return result_ && result_->status == Result::Status::recording; }
    const engine::Job& newest_job() const { return newest_job_; }

    /// Keeps the result to stand beside later ones, or lets go of the one that is kept.
    void pin_or_unpin() { pinned_ = pinned_ ? std::nullopt : result_; }
    const Result* pinned() const { return pinned_ ? &*pinned_ : nullptr; }

    std::optional<engine::GpuStatus> gpu_status() const { return engine_.gpu_status(); }
    /// Empty unless the GPU is another machine's.
    std::optional<LinkStatus> link() const { return gpu_status().value_or(engine::GpuStatus{}).link; }
    /// True once when the simulator stood in for another machine, and that machine is now up or has given a
    /// new reason why it is not.
    bool link_outdates_result();

    /// Replays the result's run in the simulator. There must be a result, and a newer one cancels the
    /// question.
    std::future<ReplayAnswer> ask(const ReplayQuestion& question);
    /// Opening a saved trace runs nothing, so its program is replayed only once the user has agreed.
    bool may_replay() const { return !is_recording() || replayable_serial_ == serial_; }
    void allow_replay() { replayable_serial_ = serial_; }

private:
    engine::Engine& engine_;
    engine::Job newest_job_;
    std::map<engine::Ticket, Result> due_;
    std::optional<Result> result_;
    std::optional<Result> pinned_;
    std::uint64_t serial_ = 0;
    LinkStatus::State link_state_ = LinkStatus::State::closed;
    std::uint64_t replayable_serial_ = 0;
    std::stop_source questions_;  ///< About the present result.
};

}  // namespace tutor::workbench
