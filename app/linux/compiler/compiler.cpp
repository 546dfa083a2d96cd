#include "compiler/compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "compiler/build.h"
#include "compiler/compile_commands.h"
#include "compiler/store.h"
#include "system/processes.h"
#include "trace/nvcc_words.h"

namespace tutor::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_cache_bytes = 256 << 20;
/// For several GPUs, while the rest of the build competes.
constexpr double seconds_to_build_ahead = 900;

fs::path shipped_store() {
    return data_folder() / "programs";
}

fs::path cache_store() {
    return cache_folder() / "programs";
}

/// Replaces a cache that is read-only or full, until the process ends. Empty if it was never made.
fs::path fallback_store(bool make) {
    static std::mutex guard;
    static std::optional<GuardedFolder> folder;
    const std::lock_guard lock(guard);
    if (make && !folder) folder.emplace(plain_temporary_root());
    return folder ? folder->path() : fs::path();
}

BuildOrder order_for(const Build& wanted, std::vector<int> architectures) {
    std::erase(architectures, 0);
    return {wanted, std::move(architectures)};
}

std::string content_key(const BuildOrder& order) {
    std::string content = fmt::format("{} {}", recipe_version, order.optimize);
    const auto add = [&](std::string_view field) { content += fmt::format(" {}:{}", field.size(), field); };
    for (const std::string& define : order.defines) add(define);
    for (const std::string& word : nvcc_words(order.options)) add(word);
    for (const SourceFile& source : order.sources) {
        const bool anonymous = &source == order.sources.data() && order.options.files.empty() &&
                               !storage::mentions_own_name(order.sources);
        add(anonymous ? "" : source.name);
        add(source.text);
    }
    return digest(content);
}

/// Changes when nvcc or the host's compiler is switched, upgraded or set up differently.
std::string toolkit_key() {
    std::string key;
    const char* chosen = std::getenv("NVCC_CCBIN");
    for (const fs::path& tool : {find_nvcc().value_or(""), find_on_path("gcc"), find_on_path("g++"),
                                 find_on_path(chosen != nullptr ? chosen : "")}) {
        std::error_code absent;
        key += fmt::format("{} {} {} ", tool.string(), fs::file_size(tool, absent),
                           fs::last_write_time(tool, absent).time_since_epoch().count());
    }
    for (const char* name : compiler_variables) {
        if (const char* value = std::getenv(name)) key += fmt::format("{}={}\n", name, value);
    }
    return digest(key);
}

struct CacheKeys {
    std::string any_gpu;
    std::string this_gpu;  ///< For a device-linked program.
};

std::optional<Program> look_up(const fs::path& store, const std::string& key, const BuildOrder& order) {
    auto program = load_program(store, key);
    return program && same_texts(program->sources, order.sources) ? std::move(program) : std::nullopt;
}

std::optional<Program> look_up(const fs::path& store, const CacheKeys& keys, const BuildOrder& order) {
    auto program = look_up(store, keys.any_gpu, order);
    return program ? std::move(program) : look_up(store, keys.this_gpu, order);
}

/// Whether another compilation of the same source would end the same way.
bool is_repeatable(const Built& built) {
    const auto has_line = [](const CompilerMessage& message) { return message.where.line != 0; };
    return !built.may_succeed_later && std::ranges::all_of(built.program.messages, has_line);
}

Program save_in_cache(const Program& program, const std::string& key) {
    const auto save_in = [&](const fs::path& store) {
        Program saved = save_program(store, key, program);
        trim_store(store, most_cache_bytes);
        return saved;
    };
    try {
        return save_in(cache_store());
    } catch (const std::system_error&) {
        return save_in(fallback_store(true));
    }
}

Program find_or_build(const BuildOrder& order, const Conditions& conditions, const std::stop_token& stop) {
    // A slider runs the same lesson many times a second.
    thread_local std::pair<Build, Program> last_shipped;
    if (last_shipped.first == order) return last_shipped.second;
    const std::string content = content_key(order);
    if (auto shipped = look_up(shipped_store(), content, order))
        return (last_shipped = {order, std::move(*shipped)}).second;
    // An unconfined compilation of the same text may have read any file.
    const std::string key = content + "-" + toolkit_key() + (conditions.confined ? "-confined" : "");
    const CacheKeys keys = {key, fmt::format("{}-sm{}", key, fmt::join(order.architectures, "-"))};
    if (auto cached = look_up(cache_store(), keys, order)) return std::move(*cached);
    if (const fs::path fallback = fallback_store(false); !fallback.empty()) {
        if (auto cached = look_up(fallback, keys, order)) return std::move(*cached);
    }
    BuildFolder folder(find_toolkit(), conditions.limits, conditions.confined, stop);
    const Built built = build(order, folder);
    if (built.program.library.empty() && (stop.stop_requested() || !is_repeatable(built))) {
        return built.program;
    }
    return save_in_cache(built.program, built.device_linked ? keys.this_gpu : keys.any_gpu);
}

void build_shipped(const std::string& key, const BuildOrder& order, const Toolkit& toolkit) {
    const auto old = look_up(shipped_store(), key, order);
    if (old && old->toolkit_version == toolkit.version) return;
    BuildFolder folder(toolkit, {.seconds = seconds_to_build_ahead}, false, {});
    const Built built = build(order, folder);
    const Program& program = built.program;
    // A lesson may show an error of ptxas's, which has no line, but never one of this machine's.
    if (built.may_succeed_later)
        throw NoCompiler(order.sources[0].name + ": " + program.messages.back().text);
    fs::remove_all(shipped_store() / key);
    save_program(shipped_store(), key, program);
}

/// A stored program may have been compiled under another name, or on another machine.
Program with_local_names(Program program, const std::string& name) {
    program.sources[0].name = name;
    for (CompilerMessage& message : program.messages) {
        message.text = replace_all(message.text, staged_main_name, name);
    }
    for (std::string& library : program.gpu_libraries) {
        std::error_code absent;
        if (!fs::exists(library, absent)) library = fs::path(library).filename();
    }
    return program;
}

}  // namespace

Build read_build(const Request& request) {
    Request whole = request;
    if (request.origin == Origin::user && !request.confined && request.options == BuildOptions{})
        whole.options = options_from_compile_commands(request.file).value_or(BuildOptions{});
    return {gather_sources(whole), request.defines, request.optimize, whole.options};
}

Program compile(const Build& build, const Conditions& conditions, const std::stop_token& stop) {
    const BuildOrder order = order_for(build, {conditions.gpu_architecture});
    try {
        return with_local_names(find_or_build(order, conditions, stop), order.sources[0].name);
    } catch (const std::system_error& failure) {
        throw NoCompiler(fmt::format("Compiling needs room for temporary files: {}.", failure.what()));
    }
}

void build_ahead(const std::vector<Request>& requests) {
    const Toolkit toolkit = find_toolkit();
    std::map<std::string, BuildOrder> wanted;
    for (const Request& request : requests) {
        // Native code runs on later GPUs of the same major version, so one of each serves.
        const BuildOrder order = order_for(read_build(request), {80, 90, 100, 120});
        wanted[content_key(order)] = order;
    }
    std::atomic<std::ptrdiff_t> taken = 0;
    std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::ptrdiff_t index = 0; (index = taken++) < std::ssize(wanted);) {
                const auto job = std::next(wanted.begin(), index);
                build_shipped(job->first, job->second, toolkit);
            }
        });
    }
    for (std::future<void>& worker : workers) worker.get();
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(shipped_store(), absent)) {
        if (!wanted.contains(entry.path().filename())) fs::remove_all(entry.path());
    }
}

}  // namespace tutor::compiler
