#include "server/recorded_lessons.h"

#include <fmt/core.h>

#include "export/html.h"
#include "local_engine/jobs.h"
#include "server/log.h"
#include "server/worker.h"

namespace tutor::server {

void RecordedLessons::record(const std::stop_token& stop) try {
    const std::unique_ptr<Worker> worker = make_local_worker({}, 0);
    std::vector<exporting::Recording> recordings;
    for (const course::Lesson& lesson : course_.lessons) {
        const auto run = [&](const course::Values& values) {
            Trace trace = worker->run(engine::lesson_job(lesson, values, where_), stop, {});
            if (stop.stop_requested() || trace.ending.kind == Ending::Kind::unavailable)
                throw std::runtime_error(trace.ending.reason);
            return trace;
        };
        const auto replay = [&](const course::Values& values, const auto& trace,
                                const ReplayQuestion& question) {
            return worker->answer(engine::lesson_job(lesson, values), trace, question, stop);
        };
        recordings.push_back(exporting::record_lesson(lesson, {}, run, replay));
    }
    Resource page("text/html; charset=utf-8", exporting::html_document(recordings));
    const std::lock_guard lock(mutex_);
    page_ = std::move(page);
} catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    failure_ = fmt::format("The lessons could not be recorded. {}", error.what());
    if (!stop.stop_requested()) log_line(failure_);
}

network::HttpResponse RecordedLessons::respond(const network::HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    if (page_) return page_->response_to(request);
    if (!failure_.empty()) return text_response(500, failure_);
    if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { record(stop); });
    network::HttpResponse response = text_response(
        503,
        "<!DOCTYPE html><html lang=\"en\"><meta name=\"viewport\" content=\"width=device-width\">"
        "<title>CUDA Tutor</title><p>The lessons are being recorded, which takes under a minute. They will "
        "appear here.</p></html>",
        "text/html");
    response.headers.insert(response.headers.end(), {{"Refresh", "3"}, {"Retry-After", "3"}});
    return response;
}

}  // namespace tutor::server
