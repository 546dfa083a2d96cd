// The bubblewrap sandbox in which other people's code is compiled, and in which it runs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "system/processes.h"

namespace tutor {

/// Every sandbox has the system's programs, libraries and headers, read-only, and an empty /tmp. It has no
/// network, no home, no share folder (where exercises keep their solutions), no other process and none of the
/// caller's environment, and lib/cuda-tutor/sandbox.bpf filters its system calls. This is what one has
/// besides.
struct Sandbox {
    struct Mount {
        std::filesystem::path outside;
        std::filesystem::path inside = outside;
    };

    std::vector<Mount> readable;  ///< One that does not exist is left out.
    std::vector<std::filesystem::path> devices;
    /// The one real folder that it may change, and starts in. If there is none it starts in /tmp.
    std::filesystem::path work_folder;
    /// It finds a copy of what this descriptor holds at `handed_file`. Only a caller that is about to become
    /// the sandbox, by exec, can hand one over.
    int handed_descriptor = -1;
    std::vector<std::filesystem::path> program_folders;  ///< On PATH, before the system's.
    std::vector<std::string> variables;                  ///< "NAME=VALUE"
};

constexpr const char* handed_file = "/run/handed";
/// The size of /tmp, and of /dev/shm.
constexpr std::uint64_t sandbox_scratch_bytes = 64 << 20;

/// The message is for the user.
struct NoSandbox : std::runtime_error {
    /// `cause` is a sentence, such as bubblewrap's own.
    explicit NoSandbox(std::string_view cause);
};

/// Gives it those of these variables that this process has.
void pass_variables(std::initializer_list<const char*> names, Sandbox& sandbox);

/// What to start so that `command` runs in the sandbox. Throws NoSandbox if bubblewrap is not on PATH.
Invocation confine(const Sandbox& sandbox, const std::vector<std::string>& command);

}  // namespace tutor
