#include "server/visitor.h"

#include <fmt/core.h>

#include <random>

#include "local_engine/judge.h"
#include "server/log.h"

namespace tutor::server {
namespace {

using remote::Reply;
using remote::Request;

constexpr double bytes_for_each_token = 16 << 10;
constexpr std::size_t subjects_kept = 2;

/// Where the server keeps its files is none of a visitor's business.
std::shared_ptr<const Trace> for_visitor(Trace trace) {
    trace.program.library = std::filesystem::path(trace.program.library).filename();
    for (std::string& library : trace.program.gpu_libraries)
        library = std::filesystem::path(library).filename();
    return std::make_shared<const Trace>(std::move(trace));
}

}  // namespace

class RunService::Visitor::Line {
public:
    Line(std::shared_ptr<network::Peer> peer, std::uint64_t number)
        : peer_(std::move(peer)), number_(number) {}

    network::Peer* peer() const { return peer_.get(); }
    std::uint64_t number() const { return number_; }

    void send(const Reply& reply) {
        std::string line = encode(reply);
        const bool is_early = reply.kind == Reply::Kind::early;
        if (line.size() > remote::most_reply_bytes) {
            if (is_early) return;
            line = encode(
                Reply{Reply::Kind::refused, reply.id,
                      fmt::format("The result is more than the {} that this server sends. Try less data.",
                                  round_size(remote::most_reply_bytes))});
        } else if (reply.kind == Reply::Kind::result) {
            keep(reply.id, reply.trace);
        }
        peer_->send(std::move(line),
                    is_early ? network::Peer::Need::only_if_idle : network::Peer::Need::must_arrive);
    }

    void keep(std::uint64_t id, std::shared_ptr<const Trace> trace) {
        const std::lock_guard lock(mutex_);
        subjects_.emplace_front(id, std::move(trace));
        if (subjects_.size() > subjects_kept) subjects_.pop_back();
    }

    std::shared_ptr<const Trace> subject(std::uint64_t id) {
        const std::lock_guard lock(mutex_);
        const auto found =
            std::ranges::find_if(subjects_, [&](const auto& each) { return each.first == id; });
        return found != subjects_.end() ? found->second : nullptr;
    }

private:
    std::shared_ptr<network::Peer> peer_;
    std::uint64_t number_;
    std::mutex mutex_;
    std::deque<std::pair<std::uint64_t, std::shared_ptr<const Trace>>> subjects_;
};

RunService::Visitor::Visitor(RunService& service, std::shared_ptr<network::Peer> peer, std::uint64_t number)
    : service_(service), line_(std::make_shared<Line>(std::move(peer), number)) {}

RunService::Visitor::~Visitor() {
    for (const auto& [id, open] : open_) {
        if (const auto task = open.task.lock()) task->is_withdrawn = true;
    }
    const std::lock_guard lock(service_.mutex_);
    service_.peers_.erase(line_->peer());
}

void RunService::Visitor::receive(std::string_view message) {
    std::uint64_t id = 0;
    try {
        // Past its rate, a request is not even read.
        if (!rate_.allows(1 + static_cast<double>(message.size()) / bytes_for_each_token))
            throw Refusal(
                "That was more requests than this server takes at once. Wait a moment, and run it again.");
        Request request = remote::decode_request(message);
        id = request.id;
        take(std::move(request));
    } catch (const Refusal& refusal) {
        line_->send({Reply::Kind::refused, id, refusal.what()});
    } catch (const std::exception& error) {
        line_->send(
            {Reply::Kind::refused, id,
             fmt::format("The server cannot read the request: {}. If it was updated, reload the page.",
                         error.what())});
    }
}

void RunService::Visitor::take(Request request) {
    // A newer run or attempt replaces the older, even if it is then refused.
    std::erase_if(open_, [&](const auto& each) {
        const auto task = each.second.task.lock();
        const bool is_over = request.kind == Request::Kind::cancel
                                 ? each.first == request.id
                                 : request.kind != Request::Kind::ask && each.second.kind == request.kind;
        if (task && is_over) task->is_withdrawn = true;
        return !task || is_over;
    });
    switch (request.kind) {
        case Request::Kind::run:
            return run(request.id, admit(request.job, service_.course_.course, service_.options_.policy));
        case Request::Kind::judge: return judge(request);
        case Request::Kind::ask: return ask(std::move(request));
        case Request::Kind::cancel: return;
    }
}

void RunService::Visitor::enqueue(Request::Kind kind, std::uint64_t id, bool is_own_code, Work work) {
    if (const std::string refusal = is_own_code ? service_.own_code_refusal() : ""; !refusal.empty())
        throw Refusal(refusal);
    const auto task = std::make_shared<Task>();
    task->account = is_own_code ? own_code_account_ : lessons_account_;
    task->tell_place = [line = line_, id](std::size_t place) {
        line->send({.kind = Reply::Kind::queued, .id = id, .place = place});
    };
    task->work = [line = line_, id, work = std::move(work)](Worker& worker, const std::stop_token& stop) {
        try {
            Reply reply = work(worker, stop);
            reply.id = id;
            if (!stop.stop_requested()) line->send(reply);
        } catch (const std::exception& error) {
            line->send({Reply::Kind::refused, id, error.what()});
        }
    };
    open_.emplace(id, Open{kind, task});
    (is_own_code ? service_.own_code_ : service_.lessons_).add(task);
}

void RunService::Visitor::run(std::uint64_t id, engine::Job job) {
    const bool is_own_code = job.confined;
    enqueue(Request::Kind::run, id, is_own_code,
            [line = line_, id, job = std::move(job)](Worker& worker, const std::stop_token& stop) {
                const auto began = std::chrono::steady_clock::now();
                Trace trace = worker.run(job, stop, [&](const Trace& early) {
                    line->send({.kind = Reply::Kind::early, .id = id, .trace = for_visitor(early)});
                });
                const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
                if (job.confined)
                    log_line(fmt::format("visitor {} ran a program for {:.2f} s, with exit code {}",
                                         line->number(), taken.count(), engine::exit_code_for(trace)));
                return Reply{.kind = Reply::Kind::result, .trace = for_visitor(std::move(trace))};
            });
}

void RunService::Visitor::judge(const Request& request) {
    const std::vector<course::Exercise>& exercises = service_.course_.exercises;
    const auto exercise = std::ranges::find(exercises, request.exercise, &course::Exercise::id);
    if (exercise == exercises.end()) throw Refusal("This server has no such exercise.");
    enqueue(Request::Kind::judge, request.id, true,
            [exercise, job = admit_own_code(request.job, service_.options_.policy)](
                Worker& worker, const std::stop_token& stop) {
                const auto run_job = [&](const engine::Job& each, const std::stop_token& its_stop) {
                    return worker.run(each, its_stop, {});
                };
                return Reply{
                    .kind = Reply::Kind::verdict,
                    .verdict = engine::Judge(run_job, *exercise, std::random_device()()).judge(job, stop)};
            });
}

void RunService::Visitor::ask(Request request) {
    if (open_.size() >= most_open_questions)
        throw Refusal(fmt::format("This server answers at most {} questions at once.", most_open_questions));
    if (request.trace) {
        Trace sent = *request.trace;
        sent.inputs.device = known_device(sent.inputs.device);
        line_->keep(request.subject, std::make_shared<const Trace>(std::move(sent)));
    }
    const std::shared_ptr<const Trace> trace = line_->subject(request.subject);
    if (!trace) {
        return line_->send({.kind = Reply::Kind::answer,
                            .id = request.id,
                            .answer = {ReplayFailure::cancelled, "A newer run has replaced that one."}});
    }
    if (!remote::fits(request.question, *trace))
        throw Refusal("The question names what the run does not have.");
    engine::Job job = admit(request.job, service_.course_.course, service_.options_.policy);
    const bool is_own_code = job.confined;
    // The numbers in a question are the visitor's, so even a lesson is replayed in a sandbox if there is one.
    job.confined = is_own_code || !service_.has_no_sandbox_;
    enqueue(Request::Kind::ask, request.id, is_own_code,
            [job = std::move(job), trace, question = std::move(request.question)](
                Worker& worker, const std::stop_token& stop) {
                return Reply{.kind = Reply::Kind::answer,
                             .answer = worker.answer(job, trace, question, stop)};
            });
}

}  // namespace tutor::server
