#include "runner/process/worker.h"

#include <link.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "runner/process/execution.h"
#include "system/busy_wait.h"
#include "system/line_reader.h"
#include "system/sandbox.h"
#include "trace/last_program.h"

namespace tutor::runner {
namespace {

constexpr std::size_t most_programs_cached = 32;

/// A forked process maps its code and copies its data a page at a time, as it first uses them. A spare
/// worker does that while it waits, so that the run need not.
void touch_pages() {
    const auto touch = [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
        for (const Elf64_Phdr& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
            if (segment.p_type != PT_LOAD) continue;
            const Address begin = library->dlpi_addr + segment.p_vaddr;
            const Address page = begin - begin % getpagesize();
            madvise(reinterpret_cast<void*>(page), begin - page + segment.p_filesz, MADV_POPULATE_READ);
        }
        return 0;
    };
    dl_iterate_phdr(touch, nullptr);
    constexpr std::size_t piece_bytes = 32 << 10;
    const std::vector<std::string> heap(24, std::string(piece_bytes, ' '));
}

Hello greet(std::unique_ptr<Device>& gpu) {
    try {
        gpu = open_gpu();
        return {.version = protocol_version, .ran_on = gpu->identity(), .device = gpu->model()};
    } catch (const Unavailable& error) {
        return {.version = protocol_version, .reason = error.what(), .failure = Failure::no_gpu};
    }
}

/// Returns why the program cannot run here, or nothing.
std::string get_ready(const WorkerStart& start, const Program& program, std::unique_ptr<Device>& gpu) {
    if (start.simulator != nullptr) return "";
    try {
        if (!gpu) gpu = open_gpu();
        gpu->load_libraries(program);
        if (!needs_cold_start(program)) gpu->warm_up();
        return "";
    } catch (const Unavailable& error) {
        return error.what();
    }
}

}  // namespace

const DebugInfo& DebugInfoCache::of(const Program& program) {
    const std::pair key(program.library, inode_of_library(program));
    if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
    if (programs_.size() == most_programs_cached) programs_.clear();
    return programs_[key] = read_debug_info(program);
}

void end_unavailable(std::string reason, Failure failure) {
    send_report(Tag::last, encode(Update{.ending = Ending::unavailable_for(std::move(reason), failure)}));
    _exit(0);
}

bool needs_cold_start(const Program& program) {
    return std::ranges::any_of(program.gpu_libraries, [](const std::string& library) {
        return library.find("libcuda.") != std::string::npos;
    });
}

void work(const WorkerStart& start) {
    // Keeps free from handing back pages that the next run would have to touch afresh.
    if (start.expected != nullptr || start.says_hello) mallopt(M_TRIM_THRESHOLD, 8 << 20);
    calls::spec_of("");  // Builds the table of calls now, so that the run need not.
    std::unique_ptr<Device> gpu;
    if (start.says_hello) send_report(Tag::hello, encode(greet(gpu)));
    if (start.expected != nullptr) get_ready(start, *start.expected, gpu);
    if (start.expected != nullptr && start.simulator != nullptr) touch_pages();

    LineReader lines;
    LastProgram last_program;
    bool has_run = false;
    std::optional<Execution> execution;
    while (lines.fill_from(private_channel)) {
        while (const auto line = lines.take_line()) {
            auto request = std::get<RunRequest>(decode(*line));
            last_program.complete(request);
            if (request.confined) {
                request.program.library = handed_file;
                request.directory.clear();
                request.reusable = false;
            }
            if (!execution || !execution->is_loaded_for(request)) {
                execution.reset();
                if (std::string problem = get_ready(start, request.program, gpu); !problem.empty())
                    end_unavailable(std::move(problem));
                if (!std::exchange(has_run, true) && (gpu || request.confined)) send_report(Tag::started);
                execution.emplace(request, start.debug_info.of(request.program),
                                  gpu ? *gpu : *start.simulator);
            }
            execution->run(request);
            // A slider asks for the same program again.
            if (execution->may_load_ahead()) {
                execution.reset();
                execution.emplace(request, start.debug_info.of(request.program), *gpu).load_ahead();
                pollfd next{private_channel, POLLIN, 0};
                stay_awake_until([&] { return poll(&next, 1, 0) != 0; });
            }
        }
    }
    _exit(0);
}

}  // namespace tutor::runner
