// What a runner is asked to do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/block_log.h"
#include "trace/kernel_report.h"
#include "trace/program.h"

#include "trace/device_model.h"

namespace tutor {

constexpr std::size_t libraries_kept = 32;

struct Limits {
    double seconds = 10;
    std::uint64_t output_bytes = 4 << 20;
    std::uint64_t memory_bytes = std::uint64_t{4} << 30;
    std::uint64_t steps = 2'000'000;  ///< CUDA calls, whether or not the trace keeps them.

    /// How much longer than `seconds` a run may spend in simulated launches whose blocks keep finishing.
    double extra_kernel_seconds = 110;

    bool operator==(const Limits&) const = default;
};

struct RunRequest {
    Program program;
    std::vector<std::string> arguments;
    std::string directory;  ///< The program's working directory; empty keeps the runner's.
    std::string input;      ///< Its stdin.
    Limits limits;
    /// The program keeps no state outside its own library, so a GPU process may run it again. True only
    /// for an unedited lesson: dlclose does not reset rand(), cout's format or a thread_local.
    bool reusable = false;
    bool check_kernels = true;
    /// The program also runs elsewhere, so here its writes to files are thrown away.
    bool discard_file_writes = false;
    /// What time() returns at the start, so that two runs seed alike. 0 for the real time.
    std::int64_t start_time = 0;
    /// The bytes of `program.library`, for a runner on another machine. The runner keeps the last
    /// `libraries_kept` that it was sent, so later requests that name one of those leave this empty.
    std::string library_image;
    /// Other people's code: it runs in a sandbox of its own, in place of `directory`, or not at all.
    bool confined = false;
    /// Makes it a replay, which pauses where the question says, and answers it and any that follow.
    std::optional<ReplayQuestion> question;
    bool count_cost = false;  ///< The simulator adds a LaunchCost to each launch's report.

    bool checks_every_block = false;  ///< Otherwise a large launch is checked by a sample of its blocks.
    DeviceModel device;
    /// It travels without `program`, which is that of the request before. Only to a runner on this machine.
    bool same_program = false;

    bool operator==(const RunRequest&) const = default;
};

}  // namespace tutor
