// Both ends of a worker on another machine. They speak the server's own protocol, a message a line.
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "remote/run_messages.h"
#include "server/worker.h"
#include "system/child_process.h"
#include "system/line_reader.h"

namespace tutor::server {
namespace {

using remote::Reply;
using remote::Request;

constexpr std::chrono::milliseconds worker_poll_interval{200};
/// For a worker to answer a request to stop, before it is ended.
constexpr std::chrono::seconds time_to_stop{3};

class DistantWorker : public Worker {
public:
    explicit DistantWorker(launcher::Route route) : route_(std::move(route)) { route_.compiles = true; }
    ~DistantWorker() override { end(); }

    Trace run(const engine::Job& job, const std::stop_token& stop,
              const engine::EarlyResult& early) override {
        const Reply reply = exchange({.kind = Request::Kind::run, .job = job}, stop, early);
        if (reply.trace) return *reply.trace;
        return {.ending = Ending::unavailable_for(reply.reason, Failure::runner_lost)};
    }

    ReplayAnswer answer(const engine::Job& job, const std::shared_ptr<const Trace>& trace,
                        const ReplayQuestion& question, const std::stop_token& stop) override {
        Reply reply = exchange({.kind = Request::Kind::ask, .job = job, .trace = trace, .question = question},
                               stop, {});
        if (reply.kind == Reply::Kind::answer) return std::move(reply.answer);
        return {ReplayFailure::unavailable, reply.reason};
    }

    engine::GpuStatus gpu_status() override { return {}; }

private:
    /// Its input is closed first, so that srun gives the job back.
    void end() {
        if (process_) {
            process_->close_input();
            process_->ends_within(time_to_stop);
        }
        process_.reset();
        lines_ = {};
        subject_.reset();
    }

    Reply exchange(Request request, const std::stop_token& stop, const engine::EarlyResult& early) {
        if (process_) ChildProcess::wait(std::array{&*process_}, {});
        if (process_ && process_->output_ended()) end();
        if (!process_) process_.emplace(Invocation{command_for(route_, 0)}, ChildProcess::Options{});
        if (request.trace && std::exchange(subject_, request.trace) == request.trace) request.trace.reset();
        process_->send(encode(request) + "\n");
        std::optional<std::chrono::steady_clock::time_point> given_up_at;
        while (!process_->output_ended() &&
               (!given_up_at || std::chrono::steady_clock::now() < *given_up_at)) {
            if (stop.stop_requested() && !given_up_at) {
                process_->send(encode(Request{Request::Kind::cancel}) + "\n");
                given_up_at = std::chrono::steady_clock::now() + time_to_stop;
            }
            ChildProcess::wait(std::array{&*process_}, worker_poll_interval,
                               given_up_at ? std::stop_token() : stop);
            lines_.append(process_->take_output());
            while (const auto line = lines_.take_line()) {
                // A login script may print too.
                if (!line->starts_with("{\"version\"")) continue;
                Reply reply = remote::decode_reply(trim(*line));
                if (reply.kind != Reply::Kind::early) return reply;
                if (early) early(*reply.trace);
            }
        }
        const std::string said(trim(process_->error_output()));
        end();
        return {Reply::Kind::refused, 0, fmt::format("The worker on {} ended. {}", name_of(route_), said)};
    }

    launcher::Route route_;
    std::optional<ChildProcess> process_;
    LineReader lines_;
    std::shared_ptr<const Trace> subject_;  ///< The trace that it holds.
};

/// Reads on a thread of its own, so that a request to stop is heard during a run.
class Inbox {
public:
    void read_all() {
        LineReader lines;
        try {
            while (lines.fill_from(STDIN_FILENO)) {
                while (const auto line = lines.take_line()) take(remote::decode_request(trim(*line)));
            }
        } catch (const std::runtime_error& error) {
            fmt::print(stderr, "cuda-tutor: a request cannot be read: {}\n", error.what());
        }
        const std::lock_guard lock(mutex_);
        has_ended_ = true;
        stop_.request_stop();
        changed_.notify_all();
    }

    std::optional<std::pair<Request, std::stop_token>> next(std::chrono::seconds idle_limit) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, idle_limit, [&] { return has_ended_ || waiting_; });
        std::optional<Request> request = std::exchange(waiting_, std::nullopt);
        if (has_ended_ || !request) return std::nullopt;
        return std::pair(std::move(*request), stop_.get_token());
    }

private:
    void take(Request request) {
        const std::lock_guard lock(mutex_);
        if (request.kind == Request::Kind::cancel) return void(stop_.request_stop());
        stop_ = {};
        waiting_ = std::move(request);
        changed_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Request> waiting_;
    std::stop_source stop_;
    bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Worker> make_distant_worker(launcher::Route route) {
    return std::make_unique<DistantWorker>(std::move(route));
}

int work_on_stdin(std::chrono::seconds idle_limit) {
    const auto inbox = std::make_shared<Inbox>();
    // Detached, since nothing wakes a thread that is reading stdin.
    std::thread([inbox] { inbox->read_all(); }).detach();
    const auto send = [](const Reply& reply) {
        fmt::print("{}\n", encode(reply));
        std::fflush(stdout);
    };
    const auto send_trace = [&](Reply::Kind kind, Trace trace) {
        trace.ran_on.host = host_name();
        send({.kind = kind, .trace = std::make_shared<const Trace>(std::move(trace))});
    };
    const std::unique_ptr<Worker> worker = make_local_worker({}, 0);
    std::shared_ptr<const Trace> subject = std::make_shared<const Trace>();
    while (const auto next = inbox->next(idle_limit)) {
        const auto& [request, stop] = *next;
        if (request.trace) subject = request.trace;
        try {
            if (request.kind == Request::Kind::ask) {
                send({.kind = Reply::Kind::answer,
                      .answer = worker->answer(request.job, subject, request.question, stop)});
            } else {
                send_trace(Reply::Kind::result,
                           worker->run(request.job, stop, std::bind_front(send_trace, Reply::Kind::early)));
            }
        } catch (const std::runtime_error& error) {
            send({Reply::Kind::refused, 0, error.what()});
        }
    }
    return 0;
}

}  // namespace tutor::server
