// Finding programs, and following the processes that one has started, however far down.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tutor {

struct Process {
    pid_t id = 0;
    pid_t parent = 0;

    bool operator==(const Process&) const = default;
};

struct Invocation {
    std::vector<std::string> command;
    std::vector<std::string> environment;  ///< The whole of it; empty for this process's own.
};

/// Every executable file of this name on PATH, in order. An absolute name stands for itself.
std::vector<std::filesystem::path> find_all_on_path(std::string_view name);
/// The first of them, or an empty path.
std::filesystem::path find_on_path(std::string_view name);

/// Parents before their children, leaving out each of `spared` and all below it. It reads the whole of /proc.
std::vector<Process> descendants_of(pid_t ancestor, std::span<const pid_t> spared = {});

/// Whether together they hold more of the machine's memory than this.
bool hold_more_than(std::span<const Process> processes, std::uint64_t bytes);

/// Makes this process the parent of any descendant whose own parent dies, so that none is lost from sight.
void adopt_orphans();

/// Kills this process's descendants and reaps the dead. Returns whether there were any: if so, ask again.
bool end_descendants(std::span<const pid_t> spared = {});

std::string host_name();

/// For argv and environ: ends with a null, and points into `strings`.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

}  // namespace tutor
