// Which block runs when, in which version of the code, and under which observers.
//
// A launch's first blocks run in order, in plain code, under every observer. A small launch has no others.
// The rest run in simplified code and in waves on every core, as far as they do not depend on each other.
#include "simulator/machine/grid.h"

#include <algorithm>
#include <chrono>
#include <list>

#include "simulator/machine/block_sample.h"
#include "simulator/machine/waves.h"

namespace tutor::simulator {
namespace {

using Clock = std::chrono::steady_clock;

/// The least work that is worth handing to another core, and the most that a core does in one wave. Cores
/// idle at the end of each wave, so waves are as long as their journals allow.
constexpr std::uint64_t batch_instructions = 100'000;
constexpr std::uint64_t wave_instructions = 24'000'000;
constexpr std::uint64_t wave_journal_bytes = 2 << 20;
constexpr std::uint64_t most_batches_per_core = 96;
/// A launch whose blocks depend on each other stops running them in waves after this many failures in a row.
constexpr int most_failed_waves = 3;
/// After a fault, other warps run for this long, so that the fact can count their threads too.
constexpr std::uint64_t instructions_after_fault = 1'000'000;
/// A block that spins this often and changes nothing may be waiting for a later block.
constexpr std::uint32_t spins_before_next_block = 256;
constexpr std::size_t most_resident_blocks = 264;
constexpr std::chrono::milliseconds progress_interval{100};
/// A shorter launch reports no progress at all, so that an endless loop of them is given no more time.
constexpr std::chrono::milliseconds shortest_long_launch{10};

/// Where a block that cannot go on is stuck. A wait within a warp is what holds up any barrier.
Location stuck_at(const ThreadBlock& block) {
    Location where;
    for (const Warp& warp : block.warps) {
        for (const Path& path : warp.paths) {
            where = user_location(path.frame, *path.next);
            if (path.wait == Wait::warp) return where;
        }
    }
    return where;
}

class Scheduler {
public:
    explicit Scheduler(GridVersions& grids) : grids_(grids) {}

    void run() {
        // The first blocks show how much work a block is, and where it stores.
        while (next_ < blocks_ && !stopped() && result_.instructions < launch_.first_instructions)
            run_in_order();
        if (next_ < blocks_ && !stopped()) plan_the_rest();
        while (next_ < blocks_ && !stopped()) {
            if (!run_wave()) run_in_order();
            if (Clock::now() - last_report_ >= progress_interval) report_progress();
        }
        if (next_ == blocks_ && blocks_ > 1 && Clock::now() - started_ >= shortest_long_launch)
            report_progress();
        if (sample_ || result_.gave_up) result_.report.sampled_blocks = checked_blocks_;
    }

private:
    bool stopped() const {
        return result_.refusal || result_.gave_up || since_fault_ > instructions_after_fault;
    }

    void plan_the_rest() {
        result_.first_blocks = next_;
        result_.first_instructions = result_.instructions;
        instructions_per_block_ = result_.instructions / next_ + 1;
        planned_at_ = Clock::now();
        for (Observer* observer : grids_.plain().observers) {
            observer->first_blocks_ended();
            if (observer->has_screens()) checker_ = observer;
        }
        std::uint64_t* const budget = launch_.check_budget;
        if (checker_ == nullptr || budget == nullptr) return;
        // The checkers take a scattered access lane by lane, which is as slow as this many instructions.
        constexpr std::uint64_t cost_of_scattered = 40;
        const std::uint64_t each =
            instructions_per_block_ + cost_of_scattered * result_.scattered_accesses / next_;
        if (blocks_ - next_ <= (*budget - std::min(*budget, launch_.check_reserve)) / each) {
            *budget -= (blocks_ - next_) * each;
        } else if (std::set<std::uint64_t> sample = sample_of_blocks(launch_.grid);
                   2 * sample.size() < blocks_ - next_) {
            sample_ = std::move(sample);
        }
    }

    bool is_checked(std::uint64_t block) const {
        return checker_ != nullptr && (!sample_ || sample_->contains(block));
    }

    bool is_needed(std::uint64_t block) const {
        return std::ranges::any_of(grids_.plain().observers, [&](Observer* observer) {
            return (observer != checker_ || is_checked(block)) && observer->needs_block(block);
        });
    }

    void report_progress() {
        if (!launch_.progress) return;
        const Clock::time_point now = Clock::now();
        const std::chrono::duration<double> worked = now - std::exchange(last_report_, now);
        const double each = std::chrono::duration<double>(now - planned_at_).count() /
                            static_cast<double>(std::max<std::uint64_t>(next_ - result_.first_blocks, 1));
        const bool goes_on = launch_.progress(
            {"", next_, blocks_, each * static_cast<double>(blocks_ - next_)}, worked.count());
        result_.gave_up = !goes_on && next_ < blocks_;
    }

    /// A block that keeps reaching memory which the launch has not touched is in no endless loop, since
    /// memory ends. That counts as progress, as a finished block does.
    void report_progress_within_block() {
        constexpr std::chrono::seconds time_to_trust_estimate{9};
        const Clock::time_point now = Clock::now();
        if (!launch_.progress || now - last_report_ < progress_interval) return;
        MemoryReached reached;
        for (const Observer* observer : grids_.plain().observers) observer->add_memory_reached(reached);
        if (std::exchange(bytes_reached_, reached.bytes) == reached.bytes) return;
        const std::chrono::duration<double> worked = now - std::exchange(last_report_, now);
        const double each =
            std::chrono::duration<double>(now - started_).count() / static_cast<double>(reached.bytes);
        const auto left = static_cast<double>(std::max(reached.of_bytes, reached.bytes) - reached.bytes);
        const bool goes_on =
            launch_.progress({"", next_ - resident_.size(), blocks_, each * left}, worked.count());
        result_.gave_up = !goes_on && now - started_ > time_to_trust_estimate;
    }

    /// False if the next block must run in order.
    bool run_wave() {
        if (next_ < in_order_until_ || failed_waves_ >= most_failed_waves || launch_.cooperative)
            return false;
        if (result_.fault != Fault::none || is_needed(next_)) return false;
        if (!waves_) waves_.emplace(grids_, checker_);
        if ((waves_->cores() == 1 || !waves_->saves_time()) && !is_checked(next_)) return false;
        const std::uint64_t size = batch_instructions / instructions_per_block_ + 1;
        const std::uint64_t per_core =
            std::clamp<std::uint64_t>(std::min(wave_instructions / (size * instructions_per_block_),
                                               wave_journal_bytes / (waves_->journal_bytes() + 1) + 3),
                                      1, most_batches_per_core);
        // A wave that may well fail is kept small.
        const std::uint64_t most = waves_->cores() * (has_had_a_wave_ ? per_core : 1);
        std::vector<Batch> batches;
        for (std::uint64_t block = next_; block < blocks_ && !is_needed(block); ++block) {
            const bool checked = is_checked(block);
            if (!checked && !waves_->saves_time()) break;
            if (batches.empty() || block - batches.back().begin == size ||
                batches.back().checked != checked) {
                if (batches.size() == most) break;
                batches.push_back({block, block, checked});
            }
            ++batches.back().end;
        }
        const std::size_t done = waves_->run(batches, 16 * (batch_instructions + instructions_per_block_));
        for (const Batch& batch : std::span(batches).first(done)) {
            if (batch.checked) checked_blocks_ += batch.end - batch.begin;
            next_ = batch.end;
        }
        has_had_a_wave_ = done == batches.size();
        failed_waves_ = has_had_a_wave_ ? 0 : failed_waves_ + 1;
        if (!has_had_a_wave_) in_order_until_ = batches[done].end;
        return true;
    }

    /// What made a batch fail may be a mistake, so it runs again under the checkers.
    Grid& version_for(std::uint64_t block) {
        const bool is_retried = block < in_order_until_ && checker_ != nullptr;
        if (result_.first_blocks != 0 && !is_retried && !is_checked(block) && !is_needed(block))
            return grids_.unobserved();
        ++checked_blocks_;
        return grids_.plain();
    }

    void admit_block() {
        if (spare_.empty()) spare_.emplace_back();
        resident_.splice(resident_.end(), spare_, spare_.begin());
        start_block(resident_.back(), next_, version_for(next_), worker_);
        ++next_;
    }

    /// False once the block can do no more.
    bool advance(ThreadBlock& block) {
        const std::uint64_t instructions = run_round(block);
        result_.instructions += instructions;
        if (result_.fault != Fault::none) since_fault_ += instructions;
        if (block.live_threads != 0 && instructions != 0) return true;
        if (block.live_threads != 0 && !block.halted && result_.fault == Fault::none)
            result_.refusal = {"threads that wait for each other for ever, as these do", stuck_at(block)};
        return false;
    }

    void retire(std::list<ThreadBlock>::iterator block) {
        for (Observer* observer : block->warps[0].grid->observers) observer->block_ended(block->index);
        spare_.splice(spare_.end(), resident_, block);
    }

    void run_in_order() {
        admit_block();
        while (launch_.cooperative && next_ < blocks_) admit_block();
        while (!resident_.empty()) {
            for (auto block = resident_.begin(); block != resident_.end();) {
                const auto current = block++;
                if (stopped() || !advance(*current)) retire(current);
            }
            if (result_.instructions - looked_at_clock_ > batch_instructions) {
                looked_at_clock_ = result_.instructions;
                if (!resident_.empty()) report_progress_within_block();
            }
            const auto is_idle = [](const ThreadBlock& block) {
                return block.idle_spins >= spins_before_next_block;
            };
            if (!resident_.empty() && resident_.size() < most_resident_blocks && next_ < blocks_ &&
                std::ranges::all_of(resident_, is_idle))
                admit_block();
        }
    }

    GridVersions& grids_;
    const Launch& launch_ = grids_.plain().launch;
    LaunchResult& result_ = grids_.plain().result;
    const std::uint64_t blocks_ = launch_.grid.count();
    std::uint64_t next_ = 0;
    std::uint64_t since_fault_ = 0;

    Worker worker_;
    std::list<ThreadBlock> resident_;
    std::list<ThreadBlock> spare_;

    std::uint64_t instructions_per_block_ = 0;
    Observer* checker_ = nullptr;
    std::optional<std::set<std::uint64_t>> sample_;
    std::uint64_t checked_blocks_ = 0;

    std::optional<Waves> waves_;
    std::uint64_t in_order_until_ = 0;
    int failed_waves_ = 0;
    bool has_had_a_wave_ = false;

    const Clock::time_point started_ = Clock::now();
    Clock::time_point planned_at_ = started_;
    Clock::time_point last_report_ = started_;
    std::uint64_t looked_at_clock_ = 0;  ///< After this many instructions.
    std::uint64_t bytes_reached_ = 0;
};

}  // namespace

Grid& GridVersions::version(std::optional<Version>& kept, bool tracks_pointers) {
    if (kept) return *kept->grid;
    LinkedKernel& linked = kept.emplace().kernel = link_simplified_(tracks_pointers);
    // It may use fewer shared variables, and they must stay where they are.
    linked.addresses = plain_.kernel->addresses;
    Grid& grid = kept->grid.emplace(plain_);
    grid.kernel = &linked;
    grid.observers.clear();
    if (!tracks_pointers) grid.provenance = nullptr;
    return grid;
}

void run_grid(GridVersions& grids) {
    Grid& grid = grids.plain();
    const Dim3 shape = grid.launch.block;
    grid.thread_indices.resize(round_up(shape.count(), warp_size) / warp_size);
    for (std::uint32_t thread = 0; thread < shape.count(); ++thread) {
        std::array<Row, 3>& rows = grid.thread_indices[thread / warp_size];
        rows[0].lanes[thread % warp_size] = thread % shape.x;
        rows[1].lanes[thread % warp_size] = thread / shape.x % shape.y;
        rows[2].lanes[thread % warp_size] = thread / shape.x / shape.y;
    }
    Scheduler(grids).run();
}

}  // namespace tutor::simulator
