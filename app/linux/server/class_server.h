// A class's server: the page, its runs and its votes; or, for a lecturer's laptop, the votes alone.
#pragma once

#include "server/class_keys.h"
#include "server/classroom.h"
#include "server/recorded_lessons.h"
#include "server/run_service.h"

namespace tutor::server {

struct ListenOptions {
    std::string address = "127.0.0.1";
    std::uint16_t port = 0;
    std::optional<network::Url> public_url;
    bool wants_token = false;  ///< Also on the loopback, where none is needed.
};

/// It serves from when it is made until it is destroyed.
class ClassServer {
public:
    /// Only for votes. Both throw std::runtime_error, and std::invalid_argument for a bad address.
    ClassServer(const ListenOptions& listen, ClassKeys keys);
    ClassServer(const ListenOptions& listen, ClassKeys keys, ServedCourse course, const RunOptions& options);
    ClassServer(const ClassServer&) = delete;
    ClassServer& operator=(const ClassServer&) = delete;
    ~ClassServer() { http_.stop(); }

    /// For students. It ends in a slash.
    const std::string& link() const { return link_; }
    /// The same, as this machine reaches it.
    const std::string& local_link() const { return local_link_; }
    const std::string& lecturer_key() const { return keys_.lecturer; }
    bool has_page() const { return has_page_; }

private:
    struct Listening {};
    ClassServer(Listening, const ListenOptions& listen, ClassKeys keys);

    void add_page();
    network::HttpResponse health() const;

    // First, so that it is there for as long as any worker may send through it.
    network::HttpServer http_;
    ClassKeys keys_;
    std::string link_;
    std::string local_link_;
    Site site_;
    Classroom classroom_;
    bool has_page_ = false;
    ServedCourse course_;
    std::optional<RecordedLessons> recorded_;
    std::optional<RunService> runs_;
};

}  // namespace tutor::server
