// Shares a few workers among many visitors. Whoever has used them least of late goes first.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "server/worker.h"

namespace tutor::server {

/// One visitor's use of one queue. Only that queue touches it.
struct Account {
    double seconds = 0;  ///< Of work, counting half as much with each minute since.
    std::chrono::steady_clock::time_point counted_at;
    bool is_served = false;  ///< A visitor gets one worker at a time.
};

struct Task {
    std::shared_ptr<Account> account;
    /// It must not throw.
    std::function<void(Worker&, const std::stop_token&)> work;
    /// Told its place, from 1, if it has to wait; and 0 when it then begins.
    std::function<void(std::size_t)> tell_place;
    /// Once set, it does not begin, and is stopped unless it ends within a moment.
    std::atomic<bool> is_withdrawn = false;
};

class FairQueue {
public:
    /// Each worker has a thread, whose processes run at this niceness.
    FairQueue(int workers, int niceness, const std::function<std::unique_ptr<Worker>()>& make_worker);
    /// Stops what is running, and waits for it.
    ~FairQueue();

    void add(std::shared_ptr<Task> task);
    std::size_t waiting() const;

private:
    using Clock = std::chrono::steady_clock;

    struct Entry {
        std::shared_ptr<Task> task;
        Clock::time_point since = Clock::now();  ///< It has waited, or run.
        std::size_t place_told = 0;
        std::stop_source stop;
    };

    void put_in_order();
    void work(Worker& worker, const std::stop_token& closing);
    void watch(const std::stop_token& closing);

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::list<Entry> waiting_;
    std::list<Entry> running_;
    std::vector<std::jthread> threads_;
};

}  // namespace tutor::server
