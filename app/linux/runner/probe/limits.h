// How a run ends past each limit. See docs/limits.md.
#pragma once

#include <fmt/core.h>

#include "base/input_limits.h"
#include "trace/run_request.h"
#include "trace/trace.h"
#include "trace/verdict.h"

namespace tutor::runner {

constexpr std::size_t most_processes = 64;

inline Ending stopped_at(std::string_view limit, std::string_view more = "", Location where = {}) {
    return {Ending::Kind::limit, 0, 0, fmt::format("The program was stopped at the {}.{}", limit, more),
            where};
}

inline std::string memory_limit(const Limits& limits) {
    return fmt::format("memory limit of {} (--memory-limit)", round_size(limits.memory_bytes));
}

inline Ending past_time_limit(const Limits& limits, std::chrono::duration<double> lasted) {
    const double most = limits.seconds + limits.extra_kernel_seconds;
    // The worker's clock starts a moment after the server's.
    if (limits.extra_kernel_seconds > 1 && lasted.count() > most - 1) {
        return stopped_at(fmt::format("time limit of {} for long simulated kernels", duration_text(most)),
                          " Make the problem smaller, run it on a GPU, or raise --time-limit.");
    }
    return stopped_at(fmt::format("time limit of {} s (--time-limit)", limits.seconds));
}

inline Ending past_memory_limit(const Limits& limits) {
    return stopped_at(memory_limit(limits));
}

inline Ending past_file_limit(const Limits& limits) {
    return stopped_at(memory_limit(limits), " That is also the most that it may write to one file.");
}

inline Ending past_output_limit(const Limits& limits) {
    return stopped_at(fmt::format("output limit of {} (--output-limit)", round_size(limits.output_bytes)));
}

inline Ending past_process_limit() {
    return stopped_at(fmt::format("limit of {} processes", most_processes));
}

inline Ending past_record_limit(std::uint64_t most_bytes) {
    return stopped_at(fmt::format("limit of {} for the record of one run", round_size(most_bytes)));
}

inline Ending past_step_limit(const Limits& limits, Location where) {
    return stopped_at(fmt::format("step limit of {} CUDA calls (--step-limit)", limits.steps), "", where);
}

inline Ending past_allocation_limit(const Limits& limits, Location where) {
    return stopped_at(memory_limit(limits), " Its CUDA allocations came to more than that.", where);
}

}  // namespace tutor::runner
