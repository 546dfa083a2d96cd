#include "runner/probe/probe.h"

#include <unistd.h>

#include <algorithm>

#include <thread>

#include "runner/probe/endings.h"
#include "runner/process/questions.h"
#include "system/descriptor.h"
#include "trace/steps.h"

namespace tutor::runner {

std::uint64_t Probe::call(const CallSpec& spec, const Words& words, const void* frame,
                          const Forward& forward) {
    std::unique_lock lock(mutex_);
    const Call call{spec, words, program_.user_stack(frame), program_.map.library_call_above(frame)};
    const CallSite site = site_of(call.stack);
    const Location where = program_.map.line_of(call.stack);
    if (++calls_made_ > request().limits.steps) end_process(past_step_limit(request().limits, where));
    if (may_look_up_symbols(call)) publish_symbols();
    if (write_log_) write_log_->finish_write();
    if (call.spec.action == Action::copy) check_host_ends(call, where);
    std::optional<Step> step;
    // A library asks about the device and about errors all the time, which is of interest only when it fails.
    const bool is_chatter =
        !call.library_call.empty() && (spec.action == Action::other || spec.action == Action::get_error);
    if (!is_chatter && budget_.admits(site, program_.regions)) step = begin_step(call);
    if (blocks_host(call, program_)) write_all(STDOUT_FILENO, std::exchange(recorder_.held_output, {}));
    if (spec.action == Action::reset) program_.device.leave_context();

    current_call_ = where;
    // On a GPU a stream callback runs the program's code in another thread, while this call waits for it.
    if (!is_simulated()) lock.unlock();
    in_a_call_ = is_simulated();
    const std::uint64_t result = forward();
    if (!lock) lock.lock();
    in_a_call_ = false;
    current_call_ = {};

    const auto code = static_cast<int>(result);
    if (!step && code != 0 && code != not_ready_code && budget_.admits_failure(site)) step = begin_step(call);
    // A call that refuses its arguments returns before it waits.
    const bool waited = blocks_host(call, program_) && (code == 0 || is_sticky(code));
    if (is_sticky(code) && context_.device_error == 0) program_.memory.lose_context();
    context_.note_result(call, code, waited);
    if (is_simulated()) follow_order(call, site, step.has_value(), code, waited);
    if (code == 0) apply_action(call);
    // The first launch may be what gives a __managed__ variable its address.
    if (call.is_launch() && may_look_up_symbols(call)) publish_symbols();
    if (write_log_) write_log_->call_ended();
    if (step) {
        step->waited = waited;
        recorder_.end_step(call, std::move(*step), code);
        sample_memory(updates_.steps_sent() - 1, true);
    } else if (!is_chatter) {
        budget_.skip();
    }
    return result;
}

void Probe::follow_order(const Call& call, CallSite site, bool is_step, int code, bool waited) {
    if (is_step) newest_step_at_[site] = updates_.steps_sent();
    const auto step = newest_step_at_.find(site);
    const OrderFact::Side side{
        program_.map.line_of(call.stack),
        step != newest_step_at_.end() ? std::optional(step->second) : std::nullopt,
        call.is_launch() ? program_.registry.kernel_name(call.words[0]) : std::string(call.spec.name)};
    const OrderChecker::LaunchNumber number = order_.note_call(call, side, is_step, code, waited);
    if (code == 0 && call.spec.action == Action::end_capture)
        updates_.not_checked("The work of a graph was not checked for missing waits.");
    if (code != 0 || !call.is_launch()) return;
    reports_.await_report(side, is_step, [this, number](const KernelReport& report) {
        order_.launch_ran(number, report, in_a_call_);
    });
}

/// CUDA knows nothing of the size of a buffer from malloc, and copies past its end.
void Probe::check_host_ends(const Call& call, Location where) {
    const Extent source = source_of(call, program_.registry);
    const Extent target = target_of(call, program_.registry);
    const auto is_refused = [&](const Extent& end) {
        const Allocation* const buffer = program_.memory.find(end.address);
        return buffer != nullptr && end.size() > buffer->region.address + buffer->region.size - end.address;
    };
    const auto stated = static_cast<Direction>(
        static_cast<int>(call.get(Role::copy_kind, static_cast<int>(Direction::inferred))));
    if (target.size() == 0 || is_refused(source) || is_refused(target)) return;
    guard_.accessed(source.address, source.size(), false, [&] { return where; });
    const bool writes_host = stated != Direction::host_to_device && stated != Direction::device_to_device;
    if (writes_host && guard_.accessed(target.address, target.size(), true, [&] { return where; }))
        stop_at_overrun(where);
}

Step Probe::begin_step(const Call& call) {
    Step step = recorder_.begin_step(call);
    step.calls_skipped = budget_.take_skipped();
    sample_memory(updates_.steps_sent(), false);
    accesses_.flush();
    guard_.flush();
    if (write_log_ && write_log_->step_began()) answer_with(*write_log_);
    return step;
}

std::uint64_t Probe::housekeeping(std::string_view symbol, const Words& words, const Forward& forward) {
    const std::lock_guard lock(mutex_);
    if (symbol == "__cudaUnregisterFatBinary") finish_device();
    const std::uint64_t result = forward();
    program_.registry.note(symbol, words);
    if (symbol == "__cudaRegisterFatBinary") hide_shared_variables(words[0], program_.map, program_.host);
    if (symbol == "__cudaRegisterFatBinary" && !is_simulated()) program_.registry.scan_device_code(words[0]);
    // Asking a GPU this early would start its runtime before the program has.
    if (symbol == "__cudaRegisterFatBinaryEnd" && is_simulated()) publish_symbols();
    return result;
}

/// Looking symbols up loads their module. After a reset that could take an address that the program still
/// holds, so it waits for a call that loads the module anyway.
bool Probe::may_look_up_symbols(const Call& call) const {
    const bool loads_module =
        call.is_launch() || call.get(Role::target_symbol) != 0 || call.get(Role::source_symbol) != 0;
    return call.api() == Api::runtime && context_.device_error == 0 && (loads_module || !context_.was_reset);
}

void Probe::publish_symbols() {
    for (const RegionId id :
         program_.registry.publish_symbols(program_.device, program_.host, program_.memory, program_.regions))
        accesses_.watch_symbol(id);
}

void Probe::note_allocation(const Region& region) {
    const bool is_symbol = region.space == Space::device_symbol;
    if (region.address == 0 || (is_symbol && program_.memory.find(region.address) != nullptr)) return;
    if (write_log_) write_log_->allocated(region.address);
    program_.memory.add(region, is_symbol ? ByteState::known : ByteState::unwritten);
    // Only what was granted counts, so a request that no GPU could meet stays an ordinary error.
    if (program_.memory.bytes_held() > request().limits.memory_bytes)
        end_process(past_allocation_limit(request().limits, region.origin));
    accesses_.watch_allocation(region);
}

void Probe::note_write(const Extent& target) {
    for (std::uint64_t row = 0; row < std::min(target.rows * target.slices, preview_bytes); ++row) {
        const Address start = target.address + row / target.rows * target.pitches.slice +
                              row % target.rows * target.pitches.row;
        program_.memory.will_write(start, target.row_bytes);
        program_.host.written(start, target.row_bytes);
    }
}

/// Follows what a successful call did to memory.
void Probe::apply_action(const Call& call) {
    for (const Role role : {Role::result, Role::result_size})
        program_.host.written(call.get(role), sizeof(Address));
    switch (call.spec.action) {
        case Action::allocate:
        case Action::find_global:
            note_allocation(allocation_of(call, program_.map.line_of(call.stack)));
            break;
        case Action::free:
            if (const Allocation* buffer = program_.memory.find(call.words[0]))
                accesses_.watch_release(*buffer);
            program_.memory.release(call.words[0]);
            break;
        case Action::copy:
        case Action::set: note_write(target_of(call, program_.registry)); break;
        case Action::find_function:
            program_.registry.name_driver_function(call.stored(Role::result),
                                                   reinterpret_cast<const char*>(call.get(Role::text)));
            break;
        case Action::host_function:
            if (is_simulated()) watch_for_idle_host();
            [[fallthrough]];
        case Action::launch:
        case Action::unknown: program_.memory.will_write_anywhere(); break;
        case Action::reset:
            for (const Region& region : program_.memory.live_regions()) {
                if (region.name.empty()) accesses_.watch_release(*program_.memory.find(region.address));
            }
            program_.memory.release_all();
            program_.registry.forget_addresses();
            break;
        case Action::start_profiler:
        case Action::stop_profiler: budget_.set_paused(call.spec.action == Action::stop_profiler); break;
        case Action::elapsed_time:
            if (!is_simulated())
                updates_.notice(
                    "Times between events include the copies that CUDA Tutor makes to show memory.");
            break;
        default: break;
    }
}

/// The simulator runs queued work when the host waits for it in a CUDA call. A host that waits for a callback
/// in some other way would wait for ever, so a thread runs the work once the host has gone quiet.
void Probe::watch_for_idle_host() {
    constexpr std::chrono::milliseconds quiet_time{50};
    callback_queued_ = true;
    if (std::exchange(watches_idle_host_, true)) return;
    std::thread([this, quiet_time] {
        for (std::uint64_t calls_seen = 0;; std::this_thread::sleep_for(quiet_time)) {
            const std::lock_guard lock(mutex_);
            if (context_.finished) return;
            if (std::exchange(calls_seen, calls_made_) == calls_made_ &&
                std::exchange(callback_queued_, false)) {
                in_a_call_ = true;
                program_.device.run_queued_work();
                in_a_call_ = false;
            }
        }
    }).detach();
}

void Probe::accessed(Address address, std::uint64_t size, bool write, const void* frame) {
    const std::lock_guard lock(mutex_);
    if (write && write_log_) write_log_->will_write(address, size, frame);
    if (write) program_.host.written(address, size);
    accesses_.accessed(address, size, write, frame);
    // The next buffer begins at a multiple of this, and only the simulator keeps the host's own memory away.
    constexpr std::uint64_t alignment = 256;
    const Allocation* const below = is_simulated() ? program_.memory.find_below(address) : nullptr;
    if (below == nullptr || is_on_device(below->region.space)) return;
    const Address end = below->region.address + below->region.size;
    if (address + size > end && address < end + alignment &&
        !program_.registry.has_managed_variable(end, address))
        guard_.overran(*below, address, size, write, program_.map.line_of(program_.user_stack(frame)));
}

void Probe::check_order(Address address, std::uint64_t size, bool write, const void* frame) {
    if (!order_.wants_host_access(address, size, frame)) return;
    const std::lock_guard lock(mutex_);
    // A callback runs in its stream's order.
    if (in_a_call_ || program_.memory.find(address) == nullptr) return;
    order_.host_accessed(address, size, write, frame);
}

void Probe::check_heap(Address address, std::uint64_t size, bool write, const void* frame) {
    const std::lock_guard lock(mutex_);
    const auto where = [&] { return program_.map.line_of(program_.user_stack(frame)); };
    if (guard_.accessed(address, size, write, where)) stop_at_overrun(where());
}

void Probe::used_atomically(Address address) {
    const std::lock_guard lock(mutex_);
    if (const Allocation* buffer = program_.memory.find(address)) order_.host_shares(buffer->region.address);
}

void Probe::read_clock(const void* frame) {
    const std::lock_guard lock(mutex_);
    order_.host_read_clock(program_.map.line_of(program_.user_stack(frame)));
}

void Probe::allocated(Address address, std::uint64_t size, ByteState state, const void* frame) {
    const std::lock_guard lock(mutex_);
    if (write_log_) write_log_->allocated(address);
    const Location where = program_.map.line_of(program_.map.stack_above(frame));
    program_.host.allocated(address, size, state, where);
    guard_.allocated(address, size, where);
}

bool Probe::freed(Address address, const void* frame, bool moved) {
    const std::lock_guard lock(mutex_);
    if (write_log_) write_log_->finish_write();
    accesses_.freed(address, frame);
    const bool releases = guard_.freed(address, program_.map.line_of(program_.map.stack_above(frame)), moved);
    program_.host.freed(address);
    return releases;
}

void Probe::finish_write() {
    const std::lock_guard lock(mutex_);
    if (write_log_) write_log_->finish_write();
}

std::uint64_t Probe::input_call(const Words& words, const void* frame, const Forward& forward) {
    const std::lock_guard lock(mutex_);
    if (write_log_) write_log_->before_library_call(words, frame);
    const std::uint64_t result = forward();
    if (write_log_) write_log_->after_library_call(frame);
    return result;
}

void Probe::exiting(const void* frame) {
    const std::lock_guard lock(mutex_);
    finish_write();
    const CallStack stack = program_.user_stack(frame);
    exit_call_ = program_.map.line_of(stack);
    recorder_.observe_host(stack, {});
}

std::time_t Probe::program_time() const {
    if (request().start_time == 0) return std::time(nullptr);
    return request().start_time + time_run() / std::chrono::seconds(1);
}

void Probe::notice(const std::string& sentence) {
    const std::lock_guard lock(mutex_);
    updates_.notice(sentence);
}

void Probe::pause(const QuestionHandler& answer) {
    program_.memory.collect(false, updates_.next.amendments);
    // The call in progress never becomes a step.
    std::erase_if(updates_.next.amendments,
                  [&](const Amendment& amendment) { return amendment.step >= updates_.steps_sent(); });
    updates_.flush();
    answer_questions(request().question.value(), answer);
}

void Probe::answer_with(HostWriteLog& log) {
    pause([&](const ReplayQuestion& /*question*/) { return ReplayAnswer{.host_writes = log.take_writes()}; });
}

void Probe::sample_memory(StepIndex step, bool after) {
    if (!sampler_.reach(step, after)) return;
    finish_device();
    ReplayAnswer answer{.memory = sampler_.take_answers()};
    pause([&](const ReplayQuestion& /*question*/) { return std::move(answer); });
}

void Probe::finish_device() {
    if (write_log_) answer_with(*write_log_);
    if (std::exchange(context_.finished, true)) return;
    // A real program's exit does not wait, so what this wait prints would never have been seen.
    recorder_.hold_output([&] {
        const int code = program_.device.finish();
        if (context_.device_error == 0) context_.device_error = code;
    });
    context_.launches_in_flight = false;
    if (!recorder_.held_output.empty())
        updates_.notice(
            "A kernel's printf output was lost, because the program ended without waiting for the kernel.");
    if (context_.device_error != 0) program_.memory.lose_context();
    program_.memory.collect(false, updates_.next.amendments);
}

void Probe::end(Ending ending) {
    if (write_log_ && ending.kind == Ending::Kind::crashed) answer_with(*write_log_);
    if (ending.kind == Ending::Kind::exited) {
        finish_device();
        ending.where = exit_call_;
    }
    program_.memory.collect(false, updates_.next.amendments);
    // A call that the run ended in never became a step.
    std::erase_if(updates_.next.amendments,
                  [&](const Amendment& amendment) { return amendment.step >= updates_.steps_sent(); });
    if (context_.device_error != 0)
        ending.device_error = error_text(Api::runtime, "Name", context_.device_error);
    ending.lead_up = recorder_.take_last_changes();
    ending.calls_skipped = budget_.take_skipped();
    if (const std::string skipped = budget_.notice(); !skipped.empty()) updates_.notice(skipped);
    accesses_.flush();
    guard_.flush();
    if (is_simulated()) order_.end(ending);
    if (ending.kind == Ending::Kind::exited) ending.unfreed = program_.memory.unfreed();
    for (const std::string& sentence : reports_.unchecked()) updates_.not_checked(sentence);
    if (request().program.uses_gpu_library())
        updates_.not_checked(
            "What libraries such as cuBLAS read and write was not checked, nor the order between streams.");
    updates_.next.ending = std::move(ending);
    updates_.flush();
}

}  // namespace tutor::runner
