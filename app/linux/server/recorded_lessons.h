// The lessons as the export's HTML, for a browser that cannot show the window.
#pragma once

#include <mutex>
#include <thread>

#include "server/admission.h"
#include "server/site.h"

namespace tutor::server {

/// It records them when they are first asked for. The course must outlive it.
class RecordedLessons {
public:
    RecordedLessons(const course::Course& course, engine::Where where) : course_(course), where_(where) {}

    /// Until they are ready, a page that asks again.
    network::HttpResponse respond(const network::HttpRequest& request);

private:
    void record(const std::stop_token& stop);

    const course::Course& course_;
    engine::Where where_;
    std::mutex mutex_;
    std::optional<Resource> page_;
    std::string failure_;
    std::jthread thread_;
};

}  // namespace tutor::server
