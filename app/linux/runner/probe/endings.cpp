#include "runner/probe/endings.h"

#include <fmt/core.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <cxxabi.h>

#include "base/utf8.h"
#include "runner/probe/probe.h"

namespace tutor::runner {
namespace {

/// A child that the program forks inherits the handlers, but must not report an ending.
pid_t watched_process = 0;

using CrashReason = std::pair<Crash, std::string>;

/// Why the program is about to abort, if that is known.
CrashReason& reason_to_abort() {
    static auto& reason = *new CrashReason;
    return reason;
}

/// The stack is still as it was at the throw, since no handler was found.
void on_terminate() {
    if (const std::type_info* const type = abi::__cxa_current_exception_type()) {
        const std::string name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
        std::string what;
        try {
            throw;
        } catch (const std::exception& error) {
            what = fmt::format(": {:.300}", valid_utf8(error.what()));
        } catch (...) {  // NOLINT(bugprone-empty-catch): other types have no text
        }
        reason_to_abort() = {Crash::exception,
                             fmt::format("An exception was thrown and not caught: {}{}.", name, what)};
    }
    __gnu_cxx::__verbose_terminate_handler();
}

CrashReason explain_fault(const siginfo_t& info, const ucontext_t& context, const CallStack& stack) {
    constexpr Address null_page_end = 4096;
    constexpr greg_t write_bit = 2;
    constexpr Address stack_guard_bytes = 64 << 10;
    const auto address = reinterpret_cast<Address>(info.si_addr);
    const auto stack_pointer = static_cast<Address>(context.uc_mcontext.gregs[REG_RSP]);
    if (info.si_code == SI_KERNEL)
        return {Crash::bad_address, "The host followed a pointer that holds no address at all."};
    if (address + stack_guard_bytes - stack_pointer < 2 * stack_guard_bytes) {
        return {Crash::stack_overflow,
                "The host's stack overflowed: a local array is too large, or a recursion does not end."};
    }
    const bool write = (context.uc_mcontext.gregs[REG_ERR] & write_bit) != 0 || HeapGuard::peeks_for_write;
    if (address < null_page_end)
        return {Crash::null_pointer,
                fmt::format("The host {} memory through a null pointer.", write ? "wrote to" : "read")};
    return {Crash::bad_address, active_probe->accesses().faulted_at(address, write, stack)};
}

// Little of this is safe in a signal handler. If it hangs, the alarm or the server ends the process,
// and the server reports the ending without its line.
void on_signal(int signal, siginfo_t* info, void* context) {
    if (active_probe == nullptr || getpid() != watched_process) {
        raise(signal);
        return;
    }
    alarm(2);
    const CallStack stack = active_probe->map().interrupted_stack();
    Ending ending{Ending::Kind::crashed, 0, signal, describe_signal(signal), active_probe->current_call()};
    if (ending.where.line == 0) ending.where = active_probe->map().line_of(stack);
    if (signal == out_of_time_signal) {
        const bool in_call = active_probe->current_call().line != 0 || stack.empty();
        const Location where = ending.where;
        ending = past_time_limit(active_probe->request().limits, active_probe->time_run());
        ending.where = where;
        ending.reason += in_call && active_probe->kernel_in_flight() ? " A kernel was still running." : "";
    }
    CrashReason why;
    if ((signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0)
        why = explain_fault(*info, *static_cast<ucontext_t*>(context), stack);
    if (signal == SIGFPE && info->si_code == FPE_INTDIV)
        why = {Crash::division_by_zero, "The host divided an integer by zero."};
    if (signal == SIGABRT) why = reason_to_abort();
    ending.crash = why.first;
    if (!why.second.empty()) ending.reason += " " + why.second;
    end_process(std::move(ending));
}

void on_exit_call(int status, void* /*unused*/) {
    if (active_probe == nullptr || getpid() != watched_process) return;
    std::fflush(nullptr);
    end_process({Ending::Kind::exited, status & 0xff});
}

}  // namespace

void catch_endings() {
    if (std::exchange(watched_process, getpid()) != 0) return;
    on_exit(on_exit_call, nullptr);
    std::set_terminate(on_terminate);

    static char handler_stack[256 << 10];
    const stack_t stack{handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, out_of_time_signal})
        sigaction(signal, &action, nullptr);
}

void refuse(const std::string& what, Location where) {
    if (where.line == 0) where = active_probe->current_call();
    if (!active_probe->is_simulated()) {
        end_process({Ending::Kind::unavailable, 0, 0,
                     fmt::format("This machine's CUDA libraries lack {}.", what), where});
    }
    end_process(
        {Ending::Kind::not_simulated, 0, 0, fmt::format("The simulator does not support {}.", what), where});
}

void stop_at_overrun(Location where) {
    if (getpid() != watched_process) std::abort();
    end_process({.kind = Ending::Kind::crashed,
                 .reason = "The program was stopped here, before it overwrote the memory after that buffer.",
                 .where = where,
                 .crash = Crash::buffer_overrun});
}

void note_failed_assertion(const char* condition) {
    reason_to_abort() = {Crash::assertion,
                         fmt::format("The assertion {:.300} failed.", valid_utf8(condition))};
}

void end_process(Ending ending) {
    std::fflush(stdout);
    active_probe->end(std::move(ending));
    usleep(launchers_turn_ms * 1000);
    _exit(0);
}

std::string describe_signal(int signal) {
    const char* name = sigabbrev_np(signal);
    return fmt::format("The program was ended by SIG{} ({}).",
                       name != nullptr ? name : std::to_string(signal), strsignal(signal));
}

}  // namespace tutor::runner
