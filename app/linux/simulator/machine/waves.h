// Runs batches of blocks speculatively on every core, and then commits them in order. See journal.h.
#pragma once

#include <deque>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "simulator/machine/grid.h"
#include "simulator/machine/journal.h"

namespace tutor::simulator {

struct Batch {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool checked = false;
};

class Waves {
public:
    /// `checker` is null if no batch will be checked.
    Waves(GridVersions& grids, Observer* checker);
    ~Waves();

    std::size_t cores() const { return cores_.size(); }
    /// Returns how many of the batches, from the first on, have taken effect. Stale values can make a loop
    /// endless, so a batch is given up after `most_instructions`.
    std::size_t run(std::span<const Batch> batches, std::uint64_t most_instructions);

    /// The size of the largest journal of the last wave.
    std::size_t journal_bytes() const { return journal_bytes_; }
    /// False once committing a wave, which one core does, has been more work than running it.
    bool saves_time() const { return saves_time_; }

private:
    /// The std::counting_semaphore of gcc 12 can miss a release when several threads wait.
    class Semaphore {
    public:
        void release(std::size_t count = 1) {
            const std::lock_guard lock(mutex_);
            count_ += count;
            released_.notify_all();
        }
        void acquire() {
            std::unique_lock lock(mutex_);
            released_.wait(lock, [&] { return count_ > 0; });
            --count_;
        }

    private:
        std::mutex mutex_;
        std::condition_variable released_;
        std::size_t count_ = 0;
    };

    struct alignas(cache_line_pair) Core {
        Worker worker;
        ThreadBlock block;
        RecentWrites recent_writes;
        std::optional<Grid> screened;  ///< With `screen` as its observer.
        Screen* screen = nullptr;
    };

    void run_batch(Core& core, const Batch& batch, Journal& journal) const;
    void take_batches(Core& core);
    void serve(Core& core);
    void start_threads(std::size_t count);

    GridVersions& grids_;
    Observer* checker_;
    std::deque<Core> cores_;
    std::vector<Journal> journals_;
    std::size_t journal_bytes_ = 0;
    bool saves_time_ = true;

    // The wave that is running.
    std::span<const Batch> batches_;
    std::uint64_t most_instructions_ = 0;
    std::atomic<std::size_t> taken_ = 0;

    // The threads last as long as the launch, since starting one can take as long as a block.
    Semaphore started_;
    Semaphore finished_;
    bool closing_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace tutor::simulator
