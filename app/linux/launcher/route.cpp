#include "launcher/route.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "base/paths.h"
#include "base/text.h"

namespace tutor::launcher {
namespace {

using Words = std::vector<std::string>;

/// A job holds its GPU for as long as it lasts. A runner under ssh gives its GPU back by itself, and a new
/// login may need a password, so that one is only a guard against a laptop that vanished.
constexpr std::chrono::minutes slurm_idle_limit{10};
constexpr std::chrono::hours ssh_idle_limit{3};

// These scripts are fixed text: whatever the user gave reaches them as arguments.

/// It starts $r. $0 is a prefix, and $1 says whether to look further. A command under ssh has a short PATH.
constexpr std::string_view start_runner =
    R"(p=$0; )"
    R"(if [ "$1" = search ] && [ ! -x "$p/$r" ]; then )"
    R"(t=$(PATH=$PATH:$HOME/.local/bin; command -v cuda-tutor) && t=$(readlink -f "$t") && p=${t%/bin/*}; fi; )"
    R"(shift; [ -x "$p/$r" ] && exec "$p/$r" "$@"; )"
    R"(echo "cuda-tutor was not found in $p. Install it there, or say where it is with --remote-prefix." >&2; exit 127)";

/// srun ignores the end of its input while it waits in the queue, and ssh sends no signal when a link ends.
/// So a watcher passes the input on, and then ends an srun that has not ended by itself. A cluster with no
/// GPUs refuses a request for one, so $0 says whether to ask if it has any.
constexpr std::string_view start_srun =
    R"(command -v srun >/dev/null || { echo "srun was not found." >&2; exit 127; }; )"
    R"(if [ "$0" = gpu ] && sinfo -ho %G 2>&- </dev/null | grep -q gpu; then set -- --gres=gpu:1 "$@"; fi; )"
    R"(exec srun "$@" < <(exec 2>/dev/null; cat; exec >&-; sleep 1; kill $$))";

void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

Words runner_command(const Route& route, int spares) {
    const bool search = route.prefix.empty();
    if (!search && !route.prefix.starts_with('/'))
        throw std::invalid_argument("--remote-prefix takes an absolute path");
    const char* program = route.compiles ? "bin/cuda-tutor" : "lib/cuda-tutor/cuda-tutor-runner";
    Words command = {"sh", "-c", fmt::format("r={}; {}", program, start_runner),
                     search ? install_prefix().string() : route.prefix, search ? "search" : "only"};
    if (route.compiles) {
        command.emplace_back("work");
    } else {
        append(command, {route.avoids_gpu ? "simulator" : "auto", std::to_string(spares)});
    }
    command.push_back(std::to_string(idle_limit_of(route).count()));
    return command;
}

/// The runner speaks on srun's stdin and stdout.
bool changes_streams(std::string_view option) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"-o", "-i", "-l", "-u", "--output", "--input", "--label",
                                                "--unbuffered", "--pty"},
        [&](std::string_view flag) { return option.starts_with(flag); });
}

Words through_slurm(const Route& route, const Words& command) {
    if (const auto option = std::ranges::find_if(route.srun_options, changes_streams);
        option != route.srun_options.end())
        throw std::invalid_argument(
            fmt::format("srun's {} would cut the runner off from cuda-tutor", *option));
    const bool names_gpus = std::ranges::any_of(route.srun_options, [](const std::string& option) {
        return option.starts_with("--gres") || option.starts_with("--gpus") || option.starts_with("-G");
    });
    Words words = {"bash", "-c", std::string(start_srun), names_gpus || route.avoids_gpu ? "none" : "gpu",
                   "--job-name=cuda-tutor"};
    append(words, route.srun_options);
    // Last, so that it holds: a second task would speak on the same stream.
    words.emplace_back("--ntasks=1");
    append(words, command);
    return words;
}

Words through_ssh(const std::string& host, Words command) {
    std::ranges::transform(command, command.begin(), quoted_for_shell);
    Words words = {"ssh", "-T", "-x"};
    for (const char* option : {"ClearAllForwardings=yes", "RemoteCommand=none", "ConnectTimeout=15",
                               "ServerAliveInterval=3", "ServerAliveCountMax=4"}) {
        append(words, {"-o", option});
    }
    append(words, {"--", host, fmt::format("exec {}", fmt::join(command, " "))});
    return words;
}

std::string checked_host(std::string_view host) {
    // ssh itself may put the name into a ProxyCommand, unquoted.
    const bool plain = std::ranges::all_of(host, [](unsigned char letter) {
        return letter < 0x80 && (std::isalnum(letter) != 0 || contains("._-@:/%+[]", std::string(1, letter)));
    });
    if (host.empty() || !plain || host.starts_with('-') || contains(host, "@-") || contains(host, "/-"))
        throw std::invalid_argument(fmt::format("\"{}\" is not a host's name, as in ssh:ada@gpu1", host));
    return host.starts_with("//") ? fmt::format("ssh:{}", host) : std::string(host);
}

}  // namespace

std::optional<Route> parse_route(std::string_view text) {
    constexpr std::string_view ssh = "ssh:";
    constexpr std::string_view and_slurm = "+slurm";
    if (text == "slurm") return Route{.slurm = true};
    if (!text.starts_with(ssh)) return std::nullopt;
    text.remove_prefix(ssh.size());
    const bool slurm = text.ends_with(and_slurm);
    if (slurm) text.remove_suffix(and_slurm.size());
    return Route{checked_host(text), slurm};
}

std::string name_of(const Route& route) {
    if (route.ssh_host.empty()) return "Slurm";
    const std::string host = route.ssh_host.substr(route.ssh_host.find_last_of("@/") + 1);
    return route.slurm ? "Slurm on " + host : host;
}

std::chrono::seconds idle_limit_of(const Route& route) {
    if (route.idle_limit.count() > 0) return route.idle_limit;
    return route.slurm ? slurm_idle_limit : ssh_idle_limit;
}

Words command_for(const Route& route, int spares) {
    Words command = runner_command(route, spares);
    if (route.slurm) command = through_slurm(route, command);
    return route.ssh_host.empty() ? command : through_ssh(route.ssh_host, command);
}

std::string quoted_for_shell(std::string_view word) {
    std::string quoted = "'";
    for (const char letter : word) {
        if (std::iscntrl(static_cast<unsigned char>(letter)) != 0)
            throw std::invalid_argument("a line break or a control character cannot be sent through ssh");
        // Inside single quotes fish still reads a backslash, and csh an exclamation mark.
        const bool special = letter == '\'' || letter == '\\' || letter == '!';
        quoted += special ? fmt::format("'\\{}'", letter) : std::string(1, letter);
    }
    return quoted + "'";
}

std::optional<std::string> queued_job(std::string_view srun_said) {
    std::optional<std::string> job;
    for (const std::string_view line : split_lines(srun_said)) {
        const auto words = split_words(line);
        if (words.size() < 4 || words[0] != "srun:" || words[1] != "job") continue;
        job = words[3] == "queued" ? std::optional<std::string>(words[2]) : std::nullopt;
    }
    return job;
}

}  // namespace tutor::launcher
