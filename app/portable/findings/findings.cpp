// Walks a run in order, and asks every family of checks for the cause of each symptom.
#include "findings/findings.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "findings/families.h"
#include "findings/finding_list.h"
#include "trace/steps.h"

namespace tutor::findings {
namespace {

/// Asks every family. Of `best` and the causes that they name, the kind that comes first in the table wins.
Cause best_cause(auto Family::*checks, const History& history, const auto& symptom, Cause best = {}) {
#define TUTOR_FAMILY_OF(kind, name, family, ...) &family##_checks,
    static const std::set<const Family*> families{TUTOR_FINDING_KINDS(TUTOR_FAMILY_OF)};
    for (const Family* family : families) {
        for (const auto check : family->*checks) {
            Cause cause = check(history, symptom);
            if (cause && (!best || cause->kind < best->kind)) best = std::move(cause);
        }
    }
    return best;
}

Cause cause_at_call(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    if (is_capture_error(step.code)) {
        return at_step(
            history, index, Kind::call_failed, fmt::format("{} failed: {}.", step.call, step.meaning),
            "A capture only gathers launches and asynchronous copies, in streams that you created. "
            "Allocate and wait outside it, and join every other stream to the first before it ends.");
    }
    const bool failed = has_failed(step);
    Cause best = best_cause(failed ? &Family::failed_call : &Family::successful_call, history, index);
    if (step.transfer)
        return best_cause(failed ? &Family::failed_transfer : &Family::successful_transfer, history, index,
                          best);
    const bool is_checked = !failed && step.launch && step.launch->report;
    return is_checked ? best_cause(&Family::checked_launch, history, index, best) : best;
}

/// Facts that explain others come first: a race leaves bytes unwritten, and a full heap makes a null pointer.
int rank_of(const KernelFact& fact) {
    using enum KernelFact::Kind;
    if (fact.kind == divergent_barrier || fact.kind == device_malloc_failed) return 0;
    if (fact.kind == unwritten_read) return fact.target.region ? 1 : 4;
    return fact.kind == race ? 3 : 2;
}

/// CUB and cooperative groups pass around scratch values that they have not set, and never use them.
bool is_library_scratch(const KernelFact& fact) {
    return fact.kind == KernelFact::Kind::unwritten_read && fact.where.line == 0 && !fact.target.region;
}

/// Whether two facts of one launch would go away with one fix.
bool is_same_mistake(const KernelFact& earlier, const KernelFact& fact) {
    using enum KernelFact::Kind;
    const bool same_target =
        fact.target.space != KernelSpace::nowhere && fact.target.base == earlier.target.base;
    if (fact.kind == unwritten_read)
        return !fact.target.region &&
               (same_target || (earlier.kind == divergent_barrier && is_shared(fact.target.space)));
    if (earlier.kind == divergent_barrier) return fact.kind == divergent_barrier;
    if (fact.kind != earlier.kind) return false;
    // One missing bounds check makes the same threads overrun several arrays.
    if (fact.kind == out_of_bounds) return fact.first == earlier.first && fact.threads == earlier.threads;
    const bool lines_interleave =
        std::max(std::min(fact.where, fact.other_where), std::min(earlier.where, earlier.other_where)) <
        std::min(std::max(fact.where, fact.other_where), std::max(earlier.where, earlier.other_where));
    return fact.kind == race &&
           (same_target || (lines_interleave && fact.target.space == earlier.target.space));
}

/// The program looked at the error, and went on to make the same call in a way that worked.
bool recovers_from(const History& history, StepIndex index) {
    const Step& failed = history.step(index);
    const auto& steps = history.trace().steps;
    const auto is_retry = [&](const Step& step) {
        return step.call == failed.call && step.code == 0 &&
               (!is_allocation(step) || first_argument(step).value == first_argument(failed).value);
    };
    return !failed.result_unused && !failed.launch && !failed.transfer &&
           std::any_of(steps.begin() + index, steps.end(), is_retry);
}

/// The sizes of the device's heap and of printf's buffer are fixed by the first kernel that uses them.
bool sets_a_size_too_late(const History& history, StepIndex index) {
    constexpr std::uint64_t printf_buffer = 1;
    constexpr std::uint64_t heap = 2;
    const Step& call = history.step(index);
    const Argument* limit = call.action == Action::configure ? argument_of(call, "limit") : nullptr;
    const auto& steps = history.trace().steps;
    return limit != nullptr && (limit->value == printf_buffer || limit->value == heap) &&
           std::any_of(steps.begin(), steps.begin() + index,
                       [](const Step& step) { return step.launch.has_value(); });
}

Finding plain_failure(const History& history, StepIndex index) {
    constexpr int invalid_device_code = 101;
    const Step& call = history.step(index);
    const auto advising = [&](const std::string& fix) {
        return at_step(history, index, Kind::call_failed,
                       fmt::format("{} failed: {}.", call.call, call.meaning), fix);
    };
    if (sets_a_size_too_late(history, index))
        return advising("This size cannot change once a kernel has used it. Set it before the first launch.");
    const bool asks_too_much = call.action == Action::configure && argument_of(call, "func") != nullptr &&
                               history.trace().ran_on.kind == Runtime::simulator;
    if (asks_too_much) {
        return advising(
            "Check the value against the GPU's limits. The simulated T4 gives a block at most 64 "
            "KiB of shared memory, and --device h100 gives 227 KiB.");
    }
    if (call.code == invalid_device_code) {
        return advising(fmt::format(
            "GPUs are numbered from 0, and this machine has none of that number. Ask cudaGetDeviceCount how "
            "many there are.{}",
            history.trace().ran_on.kind == Runtime::simulator ? " --devices N simulates several." : ""));
    }
    const Argument* size = is_allocation(call) ? argument_of(call, "size") : nullptr;
    return with_severity(
        recovers_from(history, index) ? Severity::note : Severity::error,
        advising(size != nullptr
                     ? fmt::format("It asks for {}. Check how that is worked out: a negative or "
                                   "unset count becomes a huge size.",
                                   counted(size->value, "byte"))
                     : "The cause is not known. Check its arguments against what the call accepts."));
}

Remark fault_remark(const History& history, const LaunchFact& seen) {
    const KernelFact& fact = seen.fact;
    std::string how;
    if (seen.followed_bad_pointer())
        how = fact.origin.value == 0 ? " through that null pointer" : " through that pointer";
    if (fact.kind == KernelFact::Kind::out_of_bounds) how = ", which is out of bounds";
    if (fact.kind == KernelFact::Kind::unwritten_read) how = ", which was never written";
    if (fact.kind == KernelFact::Kind::use_after_free) how = ", which had been freed";
    if (fact.kind == KernelFact::Kind::race) how = " in a race";
    const char* sizeless = fact.kind == KernelFact::Kind::divergent_barrier
                               ? "reached this barrier with threads missing"
                               : "went wrong here";
    const std::string what = fact.size == 0 ? sizeless
                                            : fmt::format("{} {}{}", fact.write ? "wrote" : "read",
                                                          touched_name(history, seen.step, fact), how);
    return {Remark::Role::fault, fact.where,
            fmt::format("{} {} ({}).", seen.launch.kernel, what, threads_of(seen.launch, fact)), seen.step};
}

class Diagnosis {
public:
    explicit Diagnosis(const Trace& trace) : history_(trace) {}

    std::vector<Finding> run() {
        const Trace& trace = history_.trace();
        for (StepIndex index = 0; index <= history_.step_count(); ++index) {
            for (const HostFact& fact : trace.host_facts) {
                if (fact.before_step == index && !fact.stack.empty()) host_fact(fact);
            }
            for (const HeapFact& fact : trace.heap_facts) {
                if (fact.before_step == index) heap_fact(fact);
            }
            for (const OrderFact& fact : trace.order_facts) {
                if (fact.later.step.value_or(history_.step_count()) == index && !fault_)
                    list_.add(explain_order(history_, fact));
            }
            if (index < history_.step_count()) step(index);
        }
        ending(trace.ending);
        std::vector<Finding> findings = list_.take_sorted();
        if (unchecked_) findings.push_back(*unchecked_);
        std::ranges::move(leaks(history_), std::back_inserter(findings));
        return findings;
    }

private:
    void host_fact(const HostFact& fact) {
        auto cause = best_cause(&Family::on_host, history_, fact);
        if (!cause) return;
        const std::size_t finding = list_.add(std::move(*cause));
        const bool can_crash = fact.kind != HostFact::Kind::access_before_wait;
        if (can_crash && fact.stack.front().where == history_.trace().ending.where) crash_ = finding;
    }

    void heap_fact(const HeapFact& fact) {
        // A copy that is a step has checks that know both of its ends.
        const bool is_step =
            fact.before_step < history_.step_count() && history_.step(fact.before_step).where == fact.where;
        if (is_step && fact.kind == HeapFact::Kind::overrun && fact.size > 2 * sizeof(Address)) return;
        const std::size_t finding = list_.add(explain_heap(history_, fact));
        if (fact.write || fact.where == history_.trace().ending.where)
            host_overwritten_ = host_overwritten_.value_or(finding);
    }

    void step(StepIndex index) {
        const Step& call = history_.step(index);
        if (has_failed(call)) return failure(index);
        const KernelReport* report = call.launch && call.launch->report ? &*call.launch->report : nullptr;
        // A kernel that faults stops early, so what it left untouched is no evidence.
        const bool cut_short =
            fault_ || (report != nullptr && std::ranges::any_of(report->facts, &KernelFact::fatal));
        auto cause = cut_short ? std::nullopt : cause_at_call(history_, index);
        if (cause) {
            const bool harms_host = has_trait(cause->kind, explains_host_crash);
            const std::size_t finding = list_.add(std::move(*cause));
            if (harms_host && call.transfer->to &&
                !kernel_can_reach(history_.region(call.transfer->to->region).space))
                host_overwritten_ = finding;
        }
        if (report != nullptr) kernel(index, *call.launch);
    }

    void kernel(StepIndex index, const Launch& launch) {
        auto facts = launch.report->facts;
        std::erase_if(facts, is_library_scratch);
        std::ranges::stable_sort(facts, {}, rank_of);
        std::optional<std::size_t> wrong_mask;
        for (const WarpFact& fact : launch.report->warp_facts) {
            Finding cause = explain_warp(history_, index, fact);
            if (cause.where.line != 0) wrong_mask = list_.add(std::move(cause), {}, wrong_mask);
        }
        std::vector<std::pair<const KernelFact*, std::size_t>> added;
        for (const KernelFact& fact : facts) {
            const LaunchFact seen{index, launch, fact, holder_of(history_, index, fact.origin)};
            const Remark remark = fault_remark(history_, seen);
            Finding cause = cause_in_kernel(seen, remark);
            // A missed barrier may be only a note, but it still explains why some values were never written.
            const bool can_explain =
                cause.severity != Severity::note || fact.kind == KernelFact::Kind::divergent_barrier;
            std::optional<std::size_t> known =
                fact.kind == KernelFact::Kind::race && fact.within_warp ? wrong_mask : std::nullopt;
            for (const auto& [earlier, finding] : added) {
                if (!known && is_same_mistake(*earlier, fact)) known = finding;
            }
            if (follows_failed_allocation(cause)) known = failed_allocation_;
            const std::size_t finding = list_.add(std::move(cause), remark, known);
            if (can_explain) added.emplace_back(&fact, finding);
            if (fact.fatal && !fault_) fault_ = finding;
        }
    }

    Finding cause_in_kernel(const LaunchFact& seen, const Remark& remark) const {
        auto cause = best_cause(&Family::in_kernel, history_, seen);
        if (!cause) {
            cause =
                at_line(seen.fact.where, seen.step, Kind::kernel_fault,
                        remark.message + " No memory is there.", "Check where that pointer gets its value.");
            if (seen.holder) cause->marks.push_back(*seen.holder);
        }
        if (cause->where.line == 0) cause->where = history_.step(seen.step).where;
        return std::move(*cause);
    }

    void failure(StepIndex index) {
        const Step& call = history_.step(index);
        const std::string result = fmt::format("{} ({})", call.result, call.code);
        // A program that asks for the last error has checked it. For a launch there is no other way.
        if (unchecked_ && call.action == Action::get_error && !call.result_unused &&
            history_.step(unchecked_->step.value_or(index)).code == call.code) {
            unchecked_.reset();
        }
        if (call.result_unused && !unchecked_) {
            unchecked_ =
                at_step(history_, index, Kind::unchecked_error,
                        fmt::format("{} returned {}, and the program did not look.", call.call, result),
                        "Check the result of every CUDA call.");
        }
        if (is_sticky(call.code)) return report_fault(index, result);
        if (fault_) return;
        if (call.action == Action::get_error && last_error_) {
            return list_.add_remark(*last_error_,
                                    {Remark::Role::report, call.where,
                                     fmt::format("{} reports that {}.", call.call, result), index});
        }
        auto cause = cause_at_call(history_, index);
        if (!cause) cause = plain_failure(history_, index);
        const std::string said =
            call.launch
                ? fmt::format("The launch failed with {}, which only cudaGetLastError reports.", result)
                : fmt::format("{} returned {}.", call.call, result);
        const bool is_handled = cause->severity == Severity::note;
        last_error_ = follows_failed_allocation(*cause) ? *failed_allocation_ : list_.add(std::move(*cause));
        list_.add_remark(*last_error_, {Remark::Role::report, call.where, said, index});
        if (is_allocation(call) && !is_handled) failed_allocation_ = last_error_;
        if (call.transfer && call.transfer->to) list_.mark_corrupted(*last_error_, call.transfer->to->region);
        for (const Span& target : call.launch ? history_.targets_given_to(index) : std::vector<Span>{})
            list_.mark_corrupted(*last_error_, target.region);
    }

    /// A pointer that is null because an allocation failed belongs under that failure.
    bool follows_failed_allocation(const Finding& cause) const {
        return (cause.kind == Kind::pointer_not_set || cause.kind == Kind::address_lost) &&
               failed_allocation_;
    }

    void report_fault(StepIndex index, const std::string& result) {
        if (std::exchange(fault_reported_, true)) return;
        const Step& call = history_.step(index);
        list_.add_remark(
            faulting_kernel(index, call.code == launch_timeout),
            {Remark::Role::report, call.where,
             fmt::format("The launch had already returned, so this {} reports {}.", call.call, result),
             index});
    }

    /// With no report from the simulator, all that is known is that a kernel before this step faulted.
    std::size_t faulting_kernel(StepIndex until, bool timed_out = false) {
        if (fault_) return *fault_;
        StepIndex launch = until;
        while (launch > 0 && (launch == history_.step_count() || !history_.step(launch).launch ||
                              history_.step(launch).code != 0))
            --launch;
        const bool is_known = launch < history_.step_count() && history_.step(launch).launch;
        const std::string kernel = is_known ? history_.step(launch).launch->kernel : "A kernel";
        fault_ = list_.add(at_line(
            is_known ? history_.step(launch).where : Location{}, launch, Kind::kernel_fault,
            timed_out
                ? fmt::format("{}, or a kernel before it, ran so long that it was stopped: this GPU also "
                              "draws a display, whose watchdog allows a kernel a few seconds.",
                              kernel)
                : fmt::format("{} faulted on the GPU, or a kernel before it did.", kernel),
            timed_out ? "Look for an endless loop, or split the work into shorter launches."
                      : "Check each pointer that the kernel follows, and each index."));
        return *fault_;
    }

    void ending(const Ending& end) {
        if (!end.device_error.empty() && !fault_reported_) {
            const std::size_t finding = faulting_kernel(history_.step_count());
            list_.add_remark(finding,
                             {Remark::Role::consequence, end.where,
                              fmt::format("The program ended without waiting, so no call reported {}.",
                                          end.device_error)});
        }
        if (end.kind != Ending::Kind::crashed) return;
        if (!crash_ && end.crash != Crash::assertion && end.crash != Crash::exception)
            crash_ = host_overwritten_;
        if (!crash_) crash_ = fault_ ? fault_ : failed_allocation_;
        // The program's own check of its results has failed, after a mistake that spoils them.
        if (!crash_ && end.crash == Crash::assertion) crash_ = list_.first_alarm();
        if (crash_)
            return list_.add_remark(*crash_,
                                    {Remark::Role::report, end.where, end.reason, history_.step_count()});
        list_.add(explain_crash(history_));
    }

    History history_;
    FindingList list_{history_};
    std::optional<std::size_t> fault_;
    std::optional<std::size_t> crash_;
    std::optional<std::size_t> host_overwritten_;
    std::optional<std::size_t> last_error_;
    std::optional<std::size_t> failed_allocation_;
    std::optional<Finding> unchecked_;
    bool fault_reported_ = false;
};

}  // namespace

/// These kinds come from Diagnosis itself.
const Family general_checks{};

std::vector<Finding> explain(const Trace& trace) {
    if (trace.types.empty() || trace.ending.kind == Ending::Kind::cancelled) return {};
    return Diagnosis(trace).run();
}

}  // namespace tutor::findings
