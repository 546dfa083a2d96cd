#include "workbench/runs.h"

#include <ctime>
#include <utility>

#include "engine/replay_fit.h"

namespace tutor::workbench {

Result& Runs::submit(engine::Job job, Result labels) {
    job.start_time = std::time(nullptr);
    newest_job_ = job;
    newest_job_.reconnects = false;
    labels.job = std::make_shared<const engine::Job>(newest_job_);
    return due_.emplace(engine_.submit(std::move(job)), std::move(labels)).first->second;
}

void Runs::show(Result result) {
    engine_.cancel();
    due_.clear();
    std::exchange(questions_, {}).request_stop();
    result.serial = ++serial_;
    result_ = std::move(result);
}

void Runs::clear() {
    due_.clear();
    std::exchange(questions_, {}).request_stop();
    result_.reset();
    pinned_.reset();
}

bool Runs::poll() {
    const auto update = engine_.take_update();
    if (!update) return false;
    const auto due = due_.find(update->ticket);
    if (due == due_.end()) return false;
    result_ = due->second;
    result_->trace = update->trace;
    result_->status = update->early ? Result::Status::early : Result::Status::final;
    result_->serial = ++serial_;
    std::exchange(questions_, {}).request_stop();
    due_.erase(due_.begin(), update->early ? due : std::next(due));
    return true;
}

bool Runs::link_outdates_result() {
    using State = LinkStatus::State;
    const auto now = link();
    if (!now || std::exchange(link_state_, now->state) == now->state) return false;
    const bool ran_there = result_ && !result_->trace->ran_on.host.empty() && !is_busy();
    return newest_job_.where != engine::Where::simulator && !ran_there &&
           (link_state_ == State::up || link_state_ == State::queued || link_state_ == State::failed);
}

std::future<ReplayAnswer> Runs::ask(const ReplayQuestion& question) {
    const engine::Job job = result_->job ? *result_->job : engine::job_of(*result_->trace);
    return engine_.ask(job, result_->trace, question, questions_.get_token());
}

}  // namespace tutor::workbench
