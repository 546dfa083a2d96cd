#include <fmt/core.h>
#include <sys/resource.h>

#include <condition_variable>
#include <mutex>

#include "base/paths.h"
#include "cli/commands.h"
#include "server/class_server.h"
#include "server/log.h"

namespace tutor::cli {
namespace {

constexpr std::uint16_t usual_port = 8080;

/// The usual limit, 1024, is fewer than a class's phones and pages.
void allow_many_connections() {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur =
        std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 2 * network::most_connections));
    setrlimit(RLIMIT_NOFILE, &files);
}

server::ListenOptions listen_options_of(const ServeOptions& serve) {
    server::ListenOptions listen{.port = serve.port.value_or(usual_port),
                                 .public_url = network::parse_url(serve.public_url)};
    if (serve.listen) listen.address = *serve.listen;
    if (!serve.public_url.empty() && !listen.public_url)
        throw UsageError("--public-url takes an address such as https://example.edu/cuda/");
    return listen;
}

server::RunOptions run_options_of(const Options& options) {
    server::RunOptions run{
        .policy = {.where = options.where, .visitors_get_gpu = options.serve.visitors_get_gpu},
        .workers = options.jobs};
    // A class shares the machine, so its limits are tighter, except those that the operator has set.
    const Limits usual;
    Limits& limits = run.policy.limits;
    limits.seconds = options.limits.seconds;
    limits.steps = options.limits.steps;
    if (options.limits.memory_bytes != usual.memory_bytes) limits.memory_bytes = options.limits.memory_bytes;
    if (options.limits.output_bytes != usual.output_bytes) limits.output_bytes = options.limits.output_bytes;
    if (!options.routes.empty()) run.route = options.routes.front();
    return run;
}

}  // namespace

int serve_class(const Options& options, const std::stop_token& stop) try {
    const server::ListenOptions listen = listen_options_of(options.serve);
    allow_many_connections();
    {
        const server::ClassServer server(
            listen, server::load_class_keys(state_folder() / "class-keys", options.serve.renews_token),
            server::load_served_course(options.target, options.input_limits), run_options_of(options));
        fmt::print(
            "{0}\nThat is the class's link. The lecturer's own, which opens votes, is:\n{0}#lecturer={1}\n",
            server.link(), server.lecturer_key());
        std::fflush(stdout);
        if (!server.has_page())
            server::log_line(
                "this build has no page, so browsers get a recording. scripts/run serve builds one");
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait(lock, stop, [] { return false; });
    }
    server::log_line("stopped");
    return exit_fine;
} catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
}

}  // namespace tutor::cli
