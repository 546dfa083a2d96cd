#pragma once

#include <chrono>
#include <ctime>
#include <mutex>

#include "runner/probe/heap_guard.h"
#include "runner/probe/host_accesses.h"
#include "runner/probe/host_write_log.h"
#include "runner/probe/launch_reports.h"
#include "runner/probe/memory_sampler.h"
#include "runner/probe/order_checker.h"
#include "runner/probe/step_recorder.h"

namespace tutor::runner {

/// Watches one run of one program. The hooks call it from any thread; it takes the lock and passes each
/// event to the parts that follow it.
class Probe {
public:
    using Forward = std::function<std::uint64_t()>;

    Probe(const RunRequest& request, const DebugInfo& debug, Device& device, UpdateSender::Send send)
        : program_{request, device, {debug, {}}}, updates_(program_.regions, std::move(send)) {
        if (request.question && request.question->host_writes)
            write_log_.emplace(*request.question->host_writes, program_, updates_);
    }

    /// As the program's library starts to initialise.
    void loaded_at(Image image) { program_.map.image = image; }
    /// Has the runtime load now what it would load at the first launch.
    void load_device_code() { program_.registry.load_device_code(program_.device); }
    void start_clock() { started_ = std::chrono::steady_clock::now(); }
    auto time_run() const { return std::chrono::steady_clock::now() - started_; }
    std::uint64_t calls_made() const { return calls_made_; }
    const ProgramMap& map() const { return program_.map; }
    const RunRequest& request() const { return program_.request; }
    bool logs_host_writes() const { return write_log_.has_value(); }
    bool is_simulated() const { return program_.device.is_simulated(); }

    /// A CUDA call. `frame` is that of the function that the program called.
    std::uint64_t call(const CallSpec& spec, const Words& words, const void* frame, const Forward& forward);
    /// One of the calls that nvcc adds, which is no step.
    std::uint64_t housekeeping(std::string_view symbol, const Words& words, const Forward& forward);

    /// Host code's own work. This test is all that most accesses pay for.
    bool may_watch(Address address, bool write) const {
        return accesses_.may_watch(address) || (write && (write_log_ || program_.host.may_watch(address)));
    }
    bool may_collide(Address address) const {
        return order_.has_unfinished_work() && accesses_.may_be_shared(address);
    }
    bool may_overrun(Address last_byte, bool write) { return guard_.may_guard(last_byte, write); }
    void accessed(Address address, std::uint64_t size, bool write, const void* frame);
    void check_order(Address address, std::uint64_t size, bool write, const void* frame);
    void check_heap(Address address, std::uint64_t size, bool write, const void* frame);
    void used_atomically(Address address);
    void read_clock(const void* frame);
    void allocated(Address address, std::uint64_t size, ByteState state, const void* frame);
    /// Returns whether the caller is to release the memory. realloc has `moved` it already.
    bool freed(Address address, const void* frame, bool moved = false);
    /// A function of the program returns, and its variables go.
    void returning() {
        if (write_log_) finish_write();
    }
    /// A library function that stores its results through its arguments, while host writes are logged.
    std::uint64_t input_call(const Words& words, const void* frame, const Forward& forward);
    /// The simulator's cuBLAS or cuRAND. It may run queued work, which reports to the probe, so it takes the
    /// probe's lock first.
    std::uint64_t library_call(const Forward& forward) {
        const std::lock_guard lock(mutex_);
        return forward();
    }
    void exiting(const void* frame);
    std::time_t program_time() const;
    /// For a signal handler, which cannot take the lock.
    HostAccesses& accesses() { return accesses_; }

    void notice(const std::string& sentence);
    /// The line of the CUDA call in progress, if there is one.
    Location current_call() const { return current_call_; }
    bool kernel_in_flight() const { return context_.launches_in_flight; }

    /// For a replay: sends what the trace has so far, and answers questions until the process is ended.
    [[noreturn]] void pause(const QuestionHandler& answer);
    /// Lets queued work end, as the program does. No snapshot is taken afterwards.
    void finish_device();
    /// Sends the last update.
    void end(Ending ending);
    /// Whether the process's GPU context is as good as new once the leaked buffers are freed.
    bool left_context_healthy() const {
        return context_.device_error == 0 && !context_.disturbed && !program_.registry.uses_device_heap();
    }
    std::vector<Region> leaked_buffers() { return program_.memory.live_regions(); }

private:
    void finish_write();
    [[noreturn]] void answer_with(HostWriteLog& log);
    Step begin_step(const Call& call);
    /// In a replay that was asked for memory, it does not return after the last step that was asked about.
    void sample_memory(StepIndex step, bool after);
    bool may_look_up_symbols(const Call& call) const;
    void publish_symbols();
    void note_allocation(const Region& region);
    void note_write(const Extent& target);
    void apply_action(const Call& call);
    void watch_for_idle_host();
    void check_host_ends(const Call& call, Location where);
    void follow_order(const Call& call, CallSite site, bool is_step, int code, bool waited);

    ProgramState program_;
    UpdateSender updates_;
    ContextState context_;
    StepRecorder recorder_{program_, context_, updates_};
    MemorySampler sampler_{program_};
    HostAccesses accesses_{program_, updates_};
    HeapGuard guard_{program_, updates_};
    OrderChecker order_{program_, context_, updates_};
    LaunchReports reports_{program_, updates_};
    std::unordered_map<CallSite, StepIndex> newest_step_at_;
    bool in_a_call_ = false;
    std::optional<HostWriteLog> write_log_;  ///< Only in a replay that asks for one.
    StepBudget budget_;
    std::uint64_t calls_made_ = 0;
    bool callback_queued_ = false;
    bool watches_idle_host_ = false;
    std::recursive_mutex mutex_;
    std::chrono::steady_clock::time_point started_;
    Location current_call_;
    Location exit_call_;
};

/// The probe that the hooks report to; null between runs.
inline Probe* active_probe = nullptr;

}  // namespace tutor::runner
