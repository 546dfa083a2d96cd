// The options that say where a command runs programs, and within which limits.
#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "cli/commands.h"

namespace tutor::cli {
namespace {

constexpr double most_seconds = 86400;
constexpr std::uint64_t most_amount = std::uint64_t{1} << 50;
/// The readers recurse, so this is what keeps them inside the stack.
constexpr std::uint64_t most_nesting = 1000;

/// A whole number, and for bytes perhaps K, M or G, each 1024 of the one before.
std::uint64_t amount_in(const std::string& flag, const std::string& text, bool bytes, std::uint64_t most) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string unit = lower_case(end);
    int shift = unit.empty() ? 0 : -1;
    for (const auto& [letter, bits] : {std::pair{'k', 10}, {'m', 20}, {'g', 30}}) {
        const std::string name(1, letter);
        if (bytes && (unit == name || unit == name + "b" || unit == name + "ib")) shift = bits;
    }
    if (error == std::errc() && shift >= 0 && number > 0 && number <= most >> shift) return number << shift;
    throw UsageError(bytes ? fmt::format("{} takes a whole size above 0, as in 4096, 64K, 500M or 2G", flag)
                           : fmt::format("{} takes a whole number from 1 to {}", flag, most));
}

double seconds_in(const std::string& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string unit = lower_case(std::string(trim(end)));
    const double seconds = number * (unit.empty() || unit == "s"    ? 1
                                     : unit == "m" || unit == "min" ? 60
                                     : unit == "h"                  ? 3600
                                                                    : 0);
    if (error == std::errc() && seconds > 0 && seconds <= most_seconds) return seconds;
    throw UsageError(fmt::format(
        "--time-limit takes a number of seconds above 0, up to {}, or a time such as 2m", most_seconds));
}

void add_simulator_options(CLI::App& command, Options& options) {
    constexpr const char* group = "The simulator";
    const auto add_choice = [&](const char* flag, const char* description,
                                const std::vector<std::string>& choices,
                                const std::function<void(const std::string&)>& take) {
        command.add_option_function<std::string>(flag, take, description)
            ->transform(CLI::IsMember(choices, CLI::ignore_case))
            ->type_name("")
            ->group(group);
    };
    add_choice("--checks", "Check every block of a large launch, or a sample of them (the default)",
               {"all", "sample"},
               [&options](const std::string& choice) { options.checks_every_block = choice == "all"; });
    add_choice(
        "--device", "Which GPU to simulate; by default a T4", {"t4", "h100"},
        [&options](const std::string& choice) { options.device.architecture = choice == "t4" ? 75 : 90; });
    command.add_option("--devices", options.device.count, "How many GPUs to simulate")
        ->check(CLI::Range(1, most_simulated_devices).description(""))
        ->type_name("N")
        ->group(group);
}

std::string size_word(std::uint64_t bytes) {
    return bytes % (1 << 30) == 0 ? fmt::format("{}G", bytes >> 30) : fmt::format("{}M", bytes >> 20);
}

launcher::Route route_for(const std::string& where, const launcher::Route& settings) try {
    const auto named = launcher::parse_route(where);
    if (!named) {
        throw UsageError(fmt::format(
            "--on takes auto, gpu, simulator, ssh:HOST, slurm, ssh:HOST+slurm or a class's link, not \"{}\"",
            where));
    }
    launcher::Route route = settings;
    route.ssh_host = named->ssh_host;
    route.slurm = named->slurm;
    // Now, and not once a window is open.
    command_for(route, 0);
    return route;
} catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
}

}  // namespace

void add_where_options(CLI::App& command, Options& options) {
    launcher::Route& route = options.route_settings;
    constexpr const char* elsewhere = "Another machine";
    command
        .add_option_function<std::vector<std::string>>(
            "--on", [&options](const auto& words) { options.on = words; },
            "auto (the GPU if there is one), gpu, simulator, ssh:HOST, slurm or ssh:HOST+slurm; for the "
            "window also a class's link")
        ->type_name("WHERE")
        ->allow_extra_args(false);
    const auto take_srun_options = [&route](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            for (const std::string_view word : split_words(text)) route.srun_options.emplace_back(word);
        }
    };
    command
        .add_option_function<std::vector<std::string>>("--srun", take_srun_options,
                                                       "Options for srun, as in --srun '-p gpu -t 90'")
        ->type_name("OPTIONS")
        ->allow_extra_args(false)
        ->group(elsewhere);
    command.add_option("--remote-prefix", route.prefix, "The folder there that holds bin/cuda-tutor")
        ->type_name("FOLDER")
        ->group(elsewhere);
    const auto take_idle_limit = [&route](const std::string& text) {
        route.idle_limit = std::chrono::seconds(amount_in("--idle-limit", text, false, most_seconds));
    };
    command
        .add_option_function<std::string>("--idle-limit", take_idle_limit,
                                          "End the runner there after this long without a run")
        ->type_name("SECONDS")
        ->group(elsewhere);
}

void add_limit_options(CLI::App& command, Options& options) {
    const auto add = [&](const std::string& flag, const char* description, const char* type,
                         const std::string& initial, const std::function<void(const std::string&)>& take) {
        command.add_option_function<std::string>(flag, take, description)
            ->type_name(type)
            ->default_str(initial)
            ->group("Limits");
    };
    const auto add_size = [&](const std::string& flag, const char* description, std::uint64_t& limit) {
        add(flag, description, "SIZE", size_word(limit),
            [flag, &limit](const std::string& text) { limit = amount_in(flag, text, true, most_amount); });
    };
    Limits& run = options.limits;
    InputLimits& input = options.input_limits;
    add("--time-limit", "Stop a run after this long", "SECONDS", fmt::to_string(run.seconds),
        [&run](const std::string& text) {
            run.seconds = seconds_in(text);
            run.extra_kernel_seconds = 0;
        });
    add_size("--memory-limit", "Stop a run that holds more memory", run.memory_bytes);
    add_size("--output-limit", "Stop a run that prints more", run.output_bytes);
    add("--step-limit", "Stop a run that makes more CUDA calls", "N", std::to_string(run.steps),
        [&run](const std::string& text) { run.steps = amount_in("--step-limit", text, false, most_amount); });
    add_size("--source-limit", "Refuse a larger program", input.source_bytes);
    add_size("--trace-limit", "Refuse a larger trace", input.trace_bytes);
    add_size("--lesson-limit", "Refuse a larger file in a lesson or an exercise", input.lesson_bytes);
    add("--nesting-limit", "Refuse a trace or a lesson that nests deeper", "N", std::to_string(input.nesting),
        [&input](const std::string& text) {
            input.nesting = static_cast<int>(amount_in("--nesting-limit", text, false, most_nesting));
        });
}

void add_run_options(CLI::App& command, Options& options) {
    add_where_options(command, options);
    add_limit_options(command, options);
    add_simulator_options(command, options);
}

void resolve_where(Options& options) {
    for (const std::string& typed : options.on) {
        const std::string where = lower_case(typed);
        options.server = network::parse_url(typed);
        if (options.server && options.on.size() > 1) throw UsageError("--on with a link takes no other --on");
        if (options.server) continue;
        if (where != "auto" && where != "gpu" && where != "simulator") {
            options.routes.push_back(route_for(where == "slurm" ? where : typed, options.route_settings));
            continue;
        }
        if (options.on.size() > 1) throw UsageError(fmt::format("--on {} takes no other --on", where));
        if (where == "gpu") options.where = engine::Where::gpu;
        if (where == "simulator") options.where = engine::Where::simulator;
    }
    if (!options.route_settings.srun_options.empty() &&
        std::ranges::none_of(options.routes, &launcher::Route::slurm))
        throw UsageError("--srun is for --on slurm and --on ssh:HOST+slurm");
    if (options.routes.empty() && options.route_settings != launcher::Route{})
        throw UsageError("--remote-prefix and --idle-limit are for --on ssh:HOST and --on slurm");
}

}  // namespace tutor::cli
