#include "system/processes.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <map>
#include <memory>

#include "base/text.h"
#include "system/descriptor.h"

namespace tutor {
namespace {

/// Empty if the process has gone.
std::string read_process_file(pid_t process, std::string_view name) {
    const Descriptor file(open(fmt::format("/proc/{}/{}", process, name).c_str(), O_RDONLY | O_CLOEXEC));
    char text[4096];
    return {text, static_cast<std::size_t>(std::max<ssize_t>(read(file.get(), text, sizeof text), 0))};
}

std::uint64_t figure_at(const std::string& text, std::size_t label, std::size_t label_size) {
    return label == std::string::npos || label + label_size > text.size()
               ? 0
               : std::strtoull(text.c_str() + label + label_size, nullptr, 10);
}

std::uint64_t bytes_after(const std::string& text, std::string_view label) {
    return figure_at(text, text.find(label), label.size()) << 10;
}

pid_t parent_of(pid_t process) {
    // "12 (any name) S 1 ..."
    const std::string stat = read_process_file(process, "stat");
    return static_cast<pid_t>(figure_at(stat, stat.rfind(')'), std::string_view(") S ").size()));
}

std::uint64_t resident_bytes(const Process& process) {
    const std::string status = read_process_file(process.id, "status");
    return bytes_after(status, "\nVmRSS:") + bytes_after(status, "\nVmSwap:");
}

/// Counts a page that several processes share only once among them, and is slow.
std::uint64_t proportional_bytes(const Process& process) {
    const std::string sums = read_process_file(process.id, "smaps_rollup");
    return sums.empty() ? resident_bytes(process)
                        : bytes_after(sums, "\nPss:") + bytes_after(sums, "\nSwapPss:");
}

}  // namespace

std::vector<std::filesystem::path> find_all_on_path(std::string_view name) {
    const char* path = std::getenv("PATH");
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path folder : split_words(path != nullptr ? path : "/usr/bin:/bin", ":")) {
        std::error_code absent;
        const std::filesystem::path file = folder / name;
        // A relative folder would let a file among the submissions stand in for a tool.
        if (file.is_absolute() && is_regular_file(file, absent) && access(file.c_str(), X_OK) == 0)
            files.push_back(file);
    }
    return files;
}

std::filesystem::path find_on_path(std::string_view name) {
    const auto files = find_all_on_path(name);
    return files.empty() ? "" : files.front();
}

std::vector<Process> descendants_of(pid_t ancestor, std::span<const pid_t> spared) {
    std::multimap<pid_t, pid_t> children;
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc"), closedir);
    while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
        const pid_t id = std::atoi(entry->d_name);
        if (id > 0 && id != ancestor && std::ranges::count(spared, id) == 0)
            children.emplace(parent_of(id), id);
    }
    std::vector<Process> found;
    const auto add_children = [&](pid_t parent) {
        for (auto [child, end] = children.equal_range(parent); child != end; ++child)
            found.push_back({child->second, parent});
    };
    add_children(ancestor);
    for (std::size_t next = 0; next < found.size();) add_children(found[next++].id);
    return found;
}

bool hold_more_than(std::span<const Process> processes, std::uint64_t bytes) {
    const auto total = [&](std::uint64_t (*measure)(const Process&)) {
        std::uint64_t sum = 0;
        for (const Process& process : processes) sum += measure(process);
        return sum;
    };
    return total(resident_bytes) > bytes && (processes.size() == 1 || total(proportional_bytes) > bytes);
}

void adopt_orphans() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool end_descendants(std::span<const pid_t> spared) {
    siginfo_t ignored{};
    if (waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0) return false;
    const std::vector<Process> processes = descendants_of(getpid(), spared);
    for (const Process& process : processes) kill(process.id, SIGKILL);
    for (const Process& process : processes) waitpid(process.id, nullptr, WNOHANG | __WALL);
    return !processes.empty();
}

std::string host_name() {
    char name[HOST_NAME_MAX + 1] = {};
    gethostname(name, HOST_NAME_MAX);
    return name;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(),
                           [](const std::string& string) { return const_cast<char*>(string.c_str()); });
    return pointers;
}

}  // namespace tutor
