#include "server/fair_queue.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace tutor::server {
namespace {

using namespace std::chrono_literals;

/// A dragged slider would otherwise stop every run, and show none.
constexpr auto time_to_end_by_itself = 150ms;
constexpr auto wait_worth_telling = 200ms;
constexpr auto watch_interval = 50ms;
constexpr std::chrono::duration<double> half_life = 60s;

double recent_seconds(const Account& account, std::chrono::steady_clock::time_point now) {
    return account.seconds * std::exp2(-((now - account.counted_at) / half_life));
}

}  // namespace

FairQueue::FairQueue(int workers, int niceness, const std::function<std::unique_ptr<Worker>()>& make_worker) {
    for (int count = 0; count < workers; ++count) {
        threads_.emplace_back([this, niceness, make_worker](const std::stop_token& closing) {
            // On Linux it is the thread's own, and its children's.
            if (niceness != 0)
                setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + niceness);
            work(*make_worker(), closing);
        });
    }
    threads_.emplace_back([this](const std::stop_token& closing) { watch(closing); });
}

FairQueue::~FairQueue() {
    for (std::jthread& thread : threads_) thread.request_stop();
}

void FairQueue::add(std::shared_ptr<Task> task) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back({std::move(task)});
    put_in_order();
    changed_.notify_all();
}

std::size_t FairQueue::waiting() const {
    const std::lock_guard lock(mutex_);
    return waiting_.size();
}

void FairQueue::put_in_order() {
    waiting_.remove_if([](const Entry& entry) { return entry.task->is_withdrawn.load(); });
    const Clock::time_point now = Clock::now();
    waiting_.sort([&](const Entry& one, const Entry& other) {
        return recent_seconds(*one.task->account, now) < recent_seconds(*other.task->account, now);
    });
}

void FairQueue::work(Worker& worker, const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    auto next = waiting_.end();
    const auto finds_next = [&] {
        next = std::ranges::find_if(waiting_, [](const Entry& entry) {
            return !entry.task->account->is_served && !entry.task->is_withdrawn;
        });
        return next != waiting_.end();
    };
    while (changed_.wait(lock, closing, finds_next) && !closing.stop_requested()) {
        running_.splice(running_.end(), waiting_, next);
        const std::shared_ptr<Task> task = next->task;
        const std::stop_source stop = next->stop;
        const Clock::time_point began = next->since = Clock::now();
        task->account->is_served = true;
        if (next->place_told != 0) task->tell_place(0);
        changed_.notify_all();
        lock.unlock();
        {
            const std::stop_callback on_closing(closing, [&] { stop.request_stop(); });
            task->work(worker, stop.get_token());
        }
        lock.lock();
        const Clock::time_point now = Clock::now();
        *task->account = {
            recent_seconds(*task->account, now) + std::chrono::duration<double>(now - began).count(), now};
        running_.erase(next);
        put_in_order();
        changed_.notify_all();
    }
}

void FairQueue::watch(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, closing, [&] { return !running_.empty(); }) && !closing.stop_requested()) {
        const Clock::time_point now = Clock::now();
        std::vector<std::stop_source> overdue;
        for (const Entry& entry : running_) {
            if (entry.task->is_withdrawn && now - entry.since > time_to_end_by_itself)
                overdue.push_back(entry.stop);
        }
        put_in_order();
        std::size_t place = 0;
        for (Entry& entry : waiting_) {
            ++place;
            if (entry.task->tell_place && now - entry.since > wait_worth_telling &&
                std::exchange(entry.place_told, place) != place)
                entry.task->tell_place(place);
        }
        lock.unlock();
        for (const std::stop_source& stop : overdue) stop.request_stop();
        std::this_thread::sleep_for(watch_interval);
        lock.lock();
    }
}

}  // namespace tutor::server
