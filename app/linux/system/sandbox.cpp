#include "system/sandbox.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fstream>

#include "base/paths.h"
#include "base/text.h"

namespace tutor {
namespace {

constexpr std::array system_paths{
    "/usr/bin",          "/usr/lib",       "/usr/lib64",         "/usr/libexec",     "/usr/include",
    "/usr/local/bin",    "/usr/local/lib", "/usr/local/include", "/etc/ld.so.cache", "/etc/ld.so.conf",
    "/etc/ld.so.conf.d", "/etc/localtime", "/etc/alternatives",  "/etc/nvcc.profile"};
/// Links into /usr, on most systems.
constexpr std::array system_links{"/bin", "/lib", "/lib64"};

bool is_always_mounted(const std::string& path) {
    const auto holds_it = [&](const char* folder) {
        return (path + "/").starts_with(std::string(folder) + "/");
    };
    return std::ranges::any_of(system_paths, holds_it) || std::ranges::any_of(system_links, holds_it);
}

class SandboxOptions {
public:
    void add(std::initializer_list<std::string> words) { words_.insert(words_.end(), words); }
    std::vector<std::string> before(const std::vector<std::string>& command) && {
        words_.emplace_back("--");
        words_.insert(words_.end(), command.begin(), command.end());
        return std::move(words_);
    }

    void add_system() {
        for (const char* path : system_paths) add({"--ro-bind-try", path, path});
        for (const char* path : system_links) {
            std::error_code is_no_link;
            const auto target = std::filesystem::read_symlink(path, is_no_link);
            is_no_link ? add({"--ro-bind-try", path, path}) : add({"--symlink", target, path});
        }
        add({"--proc", "/proc", "--dev", "/dev"});
        for (const char* path : {"/tmp", "/dev/shm"})
            add({"--size", std::to_string(sandbox_scratch_bytes), "--tmpfs", path});
    }

private:
    std::vector<std::string> words_;
};

std::vector<std::string> environment_in(const Sandbox& sandbox, const std::string& start) {
    std::string path = "PATH=";
    for (const auto& folder : sandbox.program_folders) path += folder.string() + ":";
    std::vector<std::string> variables = {path + "/usr/local/bin:/usr/bin:/bin", "HOME=/tmp",
                                          "TMPDIR=" + start, "LC_ALL=C"};
    variables.insert(variables.end(), sandbox.variables.begin(), sandbox.variables.end());
    return variables;
}

std::string apparmor_remedy() {
    if (std::ifstream("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").get() != '1') return "";
    return " AppArmor restricts them here, as on Ubuntu 24.04. To allow them for bubblewrap, install "
           "apparmor-profiles "
           "and run: sudo apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict";
}

}  // namespace

NoSandbox::NoSandbox(std::string_view cause)
    : std::runtime_error(fmt::format("Other people's code is confined with bubblewrap, which cannot be used "
                                     "here. It needs version 0.8 or later, and user namespaces. {}{}",
                                     trim(cause).substr(0, 500), apparmor_remedy())) {}

void pass_variables(std::initializer_list<const char*> names, Sandbox& sandbox) {
    for (const char* name : names) {
        if (const char* value = std::getenv(name))
            sandbox.variables.push_back(fmt::format("{}={}", name, value));
    }
}

Invocation confine(const Sandbox& sandbox, const std::vector<std::string>& command) {
    const std::filesystem::path bubblewrap = find_on_path("bwrap");
    if (bubblewrap.empty()) throw NoSandbox("bwrap is not on PATH: install the package bubblewrap.");
    const std::string filter = private_folder() / "sandbox.bpf";
    if (access(filter.c_str(), R_OK) != 0) throw NoSandbox(fmt::format("{} is missing.", filter));
    SandboxOptions options;
    // bubblewrap reads the filter from a descriptor. A child gets only three from its caller, so a shell
    // opens it.
    const int descriptor = sandbox.handed_descriptor >= 0 ? open(filter.c_str(), O_RDONLY) : 9;
    if (sandbox.handed_descriptor < 0) options.add({"/bin/sh", "-c", R"(exec "$@" 9<"$0")", filter});
    // With a user namespace of its own, a program could mount a file system of any size.
    options.add({bubblewrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL",
                 "--die-with-parent", "--new-session", "--hostname", "sandbox", "--seccomp",
                 std::to_string(descriptor)});
    options.add_system();
    for (const auto& mount : sandbox.readable) {
        if (!is_always_mounted(mount.inside)) options.add({"--ro-bind-try", mount.outside, mount.inside});
    }
    for (const auto& device : sandbox.devices) options.add({"--dev-bind-try", device, device});
    if (sandbox.handed_descriptor >= 0)
        options.add({"--file", std::to_string(sandbox.handed_descriptor), handed_file});
    const std::string start = sandbox.work_folder.empty() ? "/tmp" : sandbox.work_folder;
    if (!sandbox.work_folder.empty()) options.add({"--bind", start, start});
    options.add({"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", start});
    // Not by --clearenv: bubblewrap's own environment can be read from inside, as process 1's.
    return {std::move(options).before(command), environment_in(sandbox, start)};
}

}  // namespace tutor
