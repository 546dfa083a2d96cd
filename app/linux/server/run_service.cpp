#include "server/run_service.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/compiler.h"
#include "local_engine/jobs.h"
#include "server/log.h"
#include "server/visitor.h"

namespace tutor::server {
namespace {

constexpr int own_code_niceness = 15;
constexpr int most_lesson_workers = 4;

int cores() {
    return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

/// Each login may ask for a password, and each Slurm job may take a GPU, so a route gets few.
int own_code_workers(const RunOptions& options) {
    return options.workers > 0 ? options.workers : options.route ? 1 : std::clamp(cores(), 4, 16);
}

std::unique_ptr<Worker> make_own_code_worker(const RunOptions& options) {
    std::optional<launcher::Route> route = options.route;
    if (route) route->avoids_gpu = !options.policy.visitors_get_gpu;
    return route && route->slurm ? make_distant_worker(*route) : make_local_worker(route, 0);
}

void add_own_task(FairQueue& queue, std::function<void(Worker&, const std::stop_token&)> work) {
    const auto task = std::make_shared<Task>();
    task->account = std::make_shared<Account>();
    task->work = [work = std::move(work)](Worker& worker, const std::stop_token& stop) {
        try {
            work(worker, stop);
        } catch (const std::exception& error) {
            log_line(error.what());
        }
    };
    queue.add(task);
}

}  // namespace

RunService::RunService(const ServedCourse& course, RunOptions options)
    : course_(course),
      options_(std::move(options)),
      lessons_(options_.route ? 1 : std::clamp(cores(), 2, most_lesson_workers), 0,
               [this] { return make_local_worker(options_.route, options_.gpu_spares); }),
      own_code_(own_code_workers(options_), own_code_niceness,
                [this] { return make_own_code_worker(options_); }) {
    add_own_task(lessons_, std::bind_front(&RunService::prepare_lessons, this));
    add_own_task(own_code_, std::bind_front(&RunService::try_own_code, this));
}

/// One run opens a link and starts a GPU. A lecturer's lessons are then compiled, so that no student waits.
void RunService::prepare_lessons(Worker& worker, const std::stop_token& stop) {
    const engine::Where where = options_.policy.where;
    const Trace first = worker.run(engine::lesson_job(course_.course.lessons.at(0), {}, where), stop, {});
    if (stop.stop_requested()) return;
    const bool has_run = first.ending.kind != Ending::Kind::unavailable;
    log_line(has_run ? "lessons run on " +
                           (first.ran_on.kind == Runtime::gpu ? first.ran_on.name : "the simulator") +
                           (first.ran_on.host.empty() ? "" : " at " + first.ran_on.host)
                     : "lessons cannot run: " + first.ending.reason);
    const engine::GpuStatus gpu = where == engine::Where::simulator
                                      ? engine::GpuStatus{{}, "This server runs programs in its simulator."}
                                      : worker.gpu_status();
    std::unique_lock lock(mutex_);
    gpu_ = gpu;
    for (network::Peer* peer : peers_) peer->send(encode(status()));
    lock.unlock();
    for (const course::Lesson& lesson : course_.course.lessons) {
        for (const course::Invocation& each :
             is_shipped(lesson) ? std::vector<course::Invocation>() : builds_of(lesson)) {
            const Build build = compiler::read_build({.file = each.file,
                                                      .defines = each.defines,
                                                      .optimize = each.optimize,
                                                      .origin = Origin::course});
            compiler::compile(build, {.gpu_architecture = gpu.gpu ? gpu.gpu->architecture : 0}, stop);
            // As a step into its kernel needs it.
            if (!has_no_sandbox_) compiler::compile(build, {.confined = true}, stop);
        }
    }
}

/// A lesson's program needs no nvcc, so it shows whether a sandbox can be had even where nothing compiles.
void RunService::try_own_code(Worker& worker, const std::stop_token& stop) {
    const Trace shipped =
        worker.run(admit_own_code(engine::lesson_job(course_.course.lessons.at(0), {}), {}), stop, {});
    const Trace compiled =
        worker.run(admit_own_code({.build = {{{"trial.cu", "int main() {}\n"}}}}, {}), stop, {});
    if (stop.stop_requested()) return;
    has_no_sandbox_ = shipped.ending.failure == Failure::no_sandbox;
    // A link that is down may come back, so only what this machine lacks is final.
    const Failure failure = compiled.ending.failure;
    if (failure != Failure::no_sandbox && failure != Failure::no_compiler) {
        return log_line(compiled.ending.kind == Ending::Kind::exited
                            ? "visitors' own programs run in a sandbox"
                            : "a trial of visitors' programs failed: " + compiled.ending.reason);
    }
    log_line("only the lessons as written can run. " + compiled.ending.reason);
    const std::lock_guard lock(mutex_);
    own_code_refusal_ = "This server runs only the lessons as they are written. " + compiled.ending.reason;
}

remote::Reply RunService::status() const {
    const engine::GpuStatus known = gpu_.value_or(engine::GpuStatus{});
    return {.kind = remote::Reply::Kind::status, .reason = known.reason, .gpu = known.gpu};
}

std::unique_ptr<network::SocketHandler> RunService::join(std::shared_ptr<network::Peer> peer) {
    const std::lock_guard lock(mutex_);
    peers_.insert(peer.get());
    if (gpu_) peer->send(encode(status()));
    return std::make_unique<Visitor>(*this, std::move(peer), ++last_visitor_);
}

std::size_t RunService::visitors() const {
    const std::lock_guard lock(mutex_);
    return peers_.size();
}

std::string RunService::own_code_refusal() const {
    const std::lock_guard lock(mutex_);
    return own_code_refusal_;
}

}  // namespace tutor::server
