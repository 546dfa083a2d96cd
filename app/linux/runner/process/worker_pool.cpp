#include "runner/process/worker_pool.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "system/processes.h"

namespace tutor::runner {

WorkerPool::~WorkerPool() {
    release_idle();
    for (const pid_t process : dying_) waitpid(process, nullptr, 0);
}

std::unique_ptr<WorkerHandle> WorkerPool::start_first_gpu_worker() {
    return std::make_unique<WorkerHandle>(WorkerStart{nullptr, debug_info_, true});
}

std::unique_ptr<WorkerHandle> WorkerPool::start_run(const RunRequest& request,
                                                    std::string_view request_line) {
    for (;;) {
        const auto suited =
            std::ranges::find_if(idle_, [&](const auto& worker) { return worker->suits(request); });
        if (suited == idle_.end()) break;
        auto worker = std::move(*suited);
        idle_.erase(suited);
        if (!worker->status() && worker->start_run(request, request_line)) return worker;
        retire(std::move(worker));
    }
    // None suited, so the oldest makes room for the kind that is now wanted.
    if (!idle_.empty()) {
        retire(std::move(idle_.back()));
        idle_.pop_back();
    }
    auto worker = std::make_unique<WorkerHandle>(
        WorkerStart{.simulator = simulator_,
                    .debug_info = debug_info_,
                    .confined = request.confined ? &request.program : nullptr});
    worker->start_run(request, request_line);
    return worker;
}

void WorkerPool::retire(std::unique_ptr<WorkerHandle> worker, bool may_have_children) {
    kill(-worker->process(), SIGKILL);
    // The program may have left its process group.
    kill(worker->process(), SIGKILL);
    dying_.push_back(worker->process());
    may_have_orphans_ = may_have_orphans_ || may_have_children;
}

void WorkerPool::replenish(const Program& program) {
    if (spares_ == 0) return;
    // Read here, once, so that every later worker inherits it.
    debug_info_.of(program);
    try {
        while (std::ssize(idle_) < spares_) {
            idle_.push_back(
                std::make_unique<WorkerHandle>(WorkerStart{simulator_, debug_info_, false, &program}));
        }
    } catch (const std::system_error&) {
        // Spares only save time. The next run reports it, if it cannot have a process either.
    }
}

void WorkerPool::release_idle() {
    for (auto& worker : idle_) retire(std::move(worker));
    idle_.clear();
}

bool WorkerPool::reap(pid_t busy) {
    std::erase_if(dying_, [](pid_t process) { return waitpid(process, nullptr, WNOHANG) != 0; });
    if (may_have_orphans_) {
        std::vector<pid_t> spared = {busy};
        for (const auto& worker : idle_) spared.push_back(worker->process());
        may_have_orphans_ = end_descendants(spared);
    }
    return may_have_orphans_ || !dying_.empty();
}

}  // namespace tutor::runner
