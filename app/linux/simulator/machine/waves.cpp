#include "simulator/machine/waves.h"

#include <sched.h>

#include <atomic>
#include <thread>

namespace tutor::simulator {
namespace {

constexpr unsigned most_cores = 32;

unsigned usable_cores(const Launch& launch) {
    if (launch.cores != 0) return launch.cores;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min<unsigned>(CPU_COUNT(&cores), most_cores)
                                                           : 1;
}

}  // namespace

Waves::Waves(GridVersions& grids, Observer* checker)
    : grids_(grids), checker_(checker), cores_(usable_cores(grids.plain().launch)) {
    grids.unobserved();
    if (checker == nullptr) return;
    for (Core& core : cores_) {
        core.screen = checker->add_screen();
        core.screened.emplace(grids.simplified()).observers = {core.screen};
    }
}

void Waves::run_batch(Core& core, const Batch& batch, Journal& journal) const {
    journal.begin(core.recent_writes);
    core.worker.journal = &journal;
    if (batch.checked) core.screen->begin_batch(journal);
    Grid& grid = batch.checked ? *core.screened : grids_.unobserved();
    for (std::uint64_t index = batch.begin; index < batch.end && !journal.abandoned(); ++index) {
        start_block(core.block, index, grid, core.worker);
        while (core.block.live_threads != 0 && !journal.abandoned()) {
            const std::uint64_t instructions = run_round(core.block);
            journal.instructions += instructions;
            if (instructions == 0 || journal.instructions > most_instructions_) journal.abandon();
        }
        if (batch.checked) core.screen->block_ended(index);
    }
}

Waves::~Waves() {
    closing_ = true;
    started_.release(threads_.size());
}

void Waves::take_batches(Core& core) {
    core.worker.ranges.clear();
    for (std::size_t index = taken_++; index < batches_.size(); index = taken_++) {
        run_batch(core, batches_[index], journals_[index]);
        if (journals_[index].abandoned()) taken_ = batches_.size();
    }
}

void Waves::serve(Core& core) {
    for (started_.acquire(); !closing_; started_.acquire()) {
        take_batches(core);
        finished_.release();
    }
}

void Waves::start_threads(std::size_t count) {
    try {
        while (threads_.size() < count)
            threads_.emplace_back(&Waves::serve, this, std::ref(cores_[threads_.size() + 1]));
    } catch (const std::system_error&) {
        // The threads that did start will do all of it.
    }
}

std::size_t Waves::run(std::span<const Batch> batches, std::uint64_t most_instructions) {
    journals_.resize(std::max(journals_.size(), batches.size()));
    batches_ = batches;
    most_instructions_ = most_instructions;
    taken_ = 0;
    start_threads(std::min(cores_.size(), batches.size()) - 1);
    started_.release(threads_.size());
    take_batches(cores_[0]);
    for (std::size_t waited = 0; waited < threads_.size(); ++waited) finished_.acquire();

    journal_bytes_ = 0;
    std::uint64_t entries = 0;
    LaunchResult& result = grids_.plain().result;
    const std::uint64_t instructions_before = result.instructions;
    for (std::size_t index = 0; index < batches.size(); ++index) {
        Journal& journal = journals_[index];
        if (!journal.commit(checker_)) return index;
        journal_bytes_ = std::max(journal_bytes_, journal.bytes());
        result.output += journal.output;
        result.instructions += journal.instructions;
        entries += journal.entries();
    }
    saves_time_ = entries <= result.instructions - instructions_before;
    return batches.size();
}

}  // namespace tutor::simulator
