// A lesson's run on a GPU is so short that waking cores, with their cold caches, would add a fifth to it.
#pragma once

#include <sched.h>

#include <chrono>

namespace tutor {

/// A slider that is being dragged asks for its next run within this.
constexpr std::chrono::milliseconds time_to_stay_awake{40};

/// Three threads stay awake. Where they would be in the way of other work, they sleep as usual.
inline bool may_busy_wait() {
    constexpr int fewest_cores = 8;
    static const bool answer = [] {
        cpu_set_t cores;
        return sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) >= fewest_cores;
    }();
    return answer;
}

/// Returns when `is_over` holds, or that time has passed.
inline void stay_awake_until(const auto& is_over) {
    const auto end = std::chrono::steady_clock::now() + time_to_stay_awake;
    while (may_busy_wait() && !is_over() && std::chrono::steady_clock::now() < end) sched_yield();
}

}  // namespace tutor
