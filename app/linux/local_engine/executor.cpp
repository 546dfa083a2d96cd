#include "local_engine/executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/paths.h"
#include "compiler/compiler.h"
#include "local_engine/runs.h"
#include "system/busy_wait.h"
#include "system/guarded_folder.h"

namespace tutor::engine {
namespace {

Trace never_ran(Program program, Ending::Kind kind, std::string reason, RanOn where) {
    return {
        .ran_on = std::move(where), .program = std::move(program), .ending = {kind, 0, 0, std::move(reason)}};
}

int gpu_spares_for(const Setup& setup) {
    return setup.for_window ? setup.gpu_spares : 0;
}

std::string simulated_instead(const std::string& reason) {
    return reason + " This run is simulated instead.";
}

}  // namespace

Executor::Executor(Setup setup)
    : setup_(std::move(setup)),
      gpu_(launcher::local_command(Runtime::gpu, gpu_spares_for(setup_))),
      simulator_(launcher::local_command(Runtime::simulator, setup_.for_window ? 1 : 0)) {
    if (setup_.route) link_.emplace(*setup_.route, gpu_spares_for(setup_));
}

GpuStatus Executor::gpu_status() {
    if (link_ && !link_->is_up()) return {std::nullopt, link_->status().detail, link_->status()};
    const Hello& hello = link_ ? link_->runner().hello() : gpu_.hello();
    GpuStatus status{hello.ran_on, hello.reason};
    if (status.gpu && status.gpu->kind != Runtime::gpu) status.gpu.reset();
    if (link_) status.link = link_->status();
    return status;
}

void Executor::report_status() {
    if (setup_.on_status) setup_.on_status(gpu_status());
}

void Executor::watch_status(const std::stop_token& stop) {
    if (!link_) {
        // Asking starts the driver, which must not delay a job that is waiting.
        if (!stop.stop_requested() && !std::exchange(has_reported_gpu_, true)) report_status();
        if (ran_a_lesson_on_gpu_) stay_awake_until([&] { return stop.stop_requested(); });
        return;
    }
    for (report_status(); !stop.stop_requested(); report_status()) {
        const LinkStatus before = link_->status();
        if (!link_wanted_) link_->stop_trying();
        while (link_->status() == before && !stop.stop_requested()) link_->poll(std::chrono::hours(1), stop);
    }
}

void Executor::follow_link() {
    if (!link_ || !setup_.for_window) return;
    link_->poll({}, {});
    report_status();
}

Executor::Choice Executor::choose_simulator(std::vector<std::string> notices) {
    return {&simulator_, simulator_.hello().ran_on.value_or(RanOn{}), std::move(notices)};
}

Executor::Choice Executor::choose_link(const Job& job, const std::stop_token& stop) {
    launcher::Link& link = link_.value();
    if (setup_.for_window) {
        link.poll({}, stop);
        link.open(job.reconnects);
        report_status();
    } else {
        link.await(stop, [this] { report_status(); });
    }
    const std::string& trouble = link.status().detail;
    if (!link.is_up() && setup_.for_window) return choose_simulator({simulated_instead(trouble)});
    if (!link.is_up()) return {.ran_on = {Runtime::gpu}, .refusal = trouble};

    const Hello& hello = link.runner().hello();
    Choice choice{&link.runner(), hello.ran_on.value_or(RanOn{})};
    const std::string& host = choice.ran_on.host;
    if (choice.ran_on.kind != Runtime::gpu && !setup_.route->avoids_gpu)
        choice.notices.push_back(fmt::format("{}: {} This run is simulated there.", host, hello.reason));
    if (hello.release != release())
        choice.notices.push_back(
            fmt::format("{} has cuda-tutor {}, and this is {}.", host, hello.release, release()));
    return choice;
}

Executor::Choice Executor::choose(const Job& job, const std::stop_token& stop) {
    link_wanted_ = job.where != Where::simulator;
    if (job.where == Where::simulator) return choose_simulator();
    if (link_) return choose_link(job, stop);
    const Hello& hello = gpu_.hello();
    if (hello.ran_on) return {&gpu_, *hello.ran_on};
    if (job.where == Where::gpu) return {.ran_on = {Runtime::gpu}, .refusal = hello.reason};
    return choose_simulator();
}

Trace Executor::run_on(const Choice& choice, const Job& job, const RunRequest& request,
                       const std::stop_token& stop, const EarlyResult& early) {
    // The simulator may stand in for a long time, and the link must not wait for that.
    const auto meanwhile = [&] {
        if (choice.runner == &simulator_ && link_wanted_) follow_link();
    };
    Trace trace = choice.ran_on.kind == Runtime::gpu
                      ? run_on_both(*choice.runner, simulator_, request, stop, early)
                      : run_alone(*choice.runner, request, stop, early, meanwhile);
    trace.notices.insert(trace.notices.begin(), choice.notices.begin(), choice.notices.end());
    trace.inputs = {job.build.defines, request.input, request.start_time, job.build.options, request.device};
    return trace;
}

Trace Executor::run(const Job& job, const std::stop_token& stop, const EarlyResult& early) {
    RunRequest request{{}, job.arguments, setup_.directory, job.input, job.limits, job.unedited_lesson};
    std::optional<GuardedFolder> scratch;
    if (job.in_scratch_folder) request.directory = scratch.emplace().path();
    request.start_time = job.start_time != 0 ? job.start_time : std::time(nullptr);
    request.confined = job.confined;
    request.count_cost = job.count_cost;

    const Choice choice = choose(job, stop);
    ran_a_lesson_on_gpu_ = choice.runner == &gpu_ && job.unedited_lesson;
    request.checks_every_block = job.checks_every_block;
    request.device =
        choice.runner != nullptr ? choice.runner->hello().device.value_or(job.device) : job.device;
    compiler::Conditions conditions{.confined = job.confined};
    conditions.limits.memory_bytes = std::max(conditions.limits.memory_bytes, job.limits.memory_bytes);
    if (choice.ran_on.kind == Runtime::gpu) conditions.gpu_architecture = choice.ran_on.architecture;
    try {
        request.program = compiler::compile(job.build, conditions, stop);
    } catch (const compiler::NoCompiler& error) {
        return {.ran_on = choice.ran_on, .ending = Ending::unavailable_for(error.what(), error.failure)};
    }
    if (stop.stop_requested()) return never_ran(request.program, Ending::Kind::cancelled, "", choice.ran_on);
    if (request.program.library.empty()) {
        return never_ran(request.program, Ending::Kind::not_compiled, "The program did not compile.",
                         choice.ran_on);
    }
    if (choice.runner == nullptr)
        return never_ran(request.program, Ending::Kind::unavailable, choice.refusal, choice.ran_on);

    if (setup_.input_for) request.input = setup_.input_for(request.program);
    Trace trace = run_on(choice, job, request, stop, early);
    if (trace.ending.kind != Ending::Kind::unavailable || choice.runner == &simulator_) return trace;
    const bool dropped = link_ && !link_->runner().is_connected();
    follow_link();
    const bool falls_back = dropped ? setup_.for_window : trace.steps.empty() && job.where != Where::gpu;
    if (!falls_back) return trace;
    return run_on(choose_simulator({simulated_instead(trace.ending.reason)}), job, request, stop, early);
}

int exit_code_for(const Trace& trace) {
    const Ending& ending = trace.ending;
    if (ending.kind == Ending::Kind::not_compiled) return 2;
    if (ending.kind != Ending::Kind::exited && ending.kind != Ending::Kind::crashed) return 3;
    const bool has_finding = std::ranges::any_of(
        trace.findings, [](const Finding& finding) { return finding.severity != Severity::note; });
    return has_finding || ending.kind == Ending::Kind::crashed || ending.exit_code != 0 ||
                   !ending.device_error.empty()
               ? 1
               : 0;
}

}  // namespace tutor::engine
