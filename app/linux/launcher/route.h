// The way to a runner on another machine, and the command that takes it.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tutor::launcher {

struct Route {
    std::string ssh_host;  ///< Empty when Slurm is asked from this machine.
    bool slurm = false;
    std::vector<std::string> srun_options;
    std::string prefix;  ///< Where cuda-tutor is installed there; empty to look for it.
    /// The runner ends after this long without a run. 0 for the transport's own default.
    std::chrono::seconds idle_limit{0};
    bool avoids_gpu = false;  ///< It simulates there, and asks Slurm for no GPU.
    /// It leads to `cuda-tutor work`, which also compiles, and not to a runner.
    bool compiles = false;

    bool operator==(const Route&) const = default;
};

/// "ssh:HOST", "slurm" or "ssh:HOST+slurm"; empty for any other word. Throws std::invalid_argument for a
/// host that ssh could take for an option, or hand to a shell.
std::optional<Route> parse_route(std::string_view text);

/// "gpu1", "Slurm" or "Slurm on login1".
std::string name_of(const Route& route);

std::chrono::seconds idle_limit_of(const Route& route);

/// Its stdin and stdout lead to a runner there, on the GPU if it has one. Throws std::invalid_argument for
/// an option or a prefix that cannot work, or that no shell can be given safely.
std::vector<std::string> command_for(const Route& route, int spares);

/// One word, whether the login shell is sh, csh or fish. Throws std::invalid_argument for a control
/// character.
std::string quoted_for_shell(std::string_view word);

/// The job's number, if what srun has said so far is that it waits in the queue.
std::optional<std::string> queued_job(std::string_view srun_said);

}  // namespace tutor::launcher
