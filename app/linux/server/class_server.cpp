#include "server/class_server.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "system/processes.h"

namespace tutor::server {
namespace {

namespace fs = std::filesystem;
using network::HttpRequest;
using network::HttpResponse;

std::string token_for(const network::HttpServer& http, const ListenOptions& listen, const ClassKeys& keys) {
    return listen.wants_token || listen.public_url || !http.is_on_loopback() ? keys.token : "";
}

std::string link_to(const std::string& address, std::uint16_t port, const std::string& token) {
    return fmt::format("http://{}:{}/{}", contains(address, ":") ? "[" + address + "]" : address, port,
                       token.empty() ? "" : token + "/");
}

std::string class_link(const network::HttpServer& http, const ListenOptions& listen, const ClassKeys& keys) {
    const std::string token = token_for(http, listen, keys);
    if (listen.public_url) return listen.public_url->origin() + listen.public_url->path + token + "/";
    return link_to(http.is_on_every_address() ? network::local_network_address() : listen.address,
                   http.port(), token);
}

Resource page_file(const fs::path& file) {
    static const std::map<std::string, const char*> types = {{".html", "text/html; charset=utf-8"},
                                                             {".css", "text/css; charset=utf-8"},
                                                             {".js", "text/javascript; charset=utf-8"},
                                                             {".wasm", "application/wasm"},
                                                             {".png", "image/png"},
                                                             {".otf", "font/otf"},
                                                             {".ttf", "font/ttf"}};
    return {types.at(file.extension()), read_file(data_folder() / file)};
}

template <typename Service>
HttpResponse socket_for(const HttpRequest& request, Service& service, std::size_t most_message_bytes) {
    if (!request.wants_socket) return text_response(426, "This route is for a WebSocket.");
    return {.open_socket = std::bind_front(&Service::join, &service),
            .most_message_bytes = most_message_bytes};
}

}  // namespace

ClassServer::ClassServer(Listening /*tag*/, const ListenOptions& listen, ClassKeys keys)
    : http_(listen.address, listen.port),
      keys_(std::move(keys)),
      link_(class_link(http_, listen, keys_)),
      local_link_(link_to(http_.is_on_every_address() ? "127.0.0.1" : listen.address, http_.port(),
                          token_for(http_, listen, keys_))),
      site_({token_for(http_, listen, keys_), listen.public_url, http_.is_on_loopback(),
             lower_case(host_name())}),
      classroom_(keys_.lecturer, link_ + "vote") {
    site_.add(
        "health", [this](const HttpRequest&) { return health(); }, false);
    site_.add("class", [this](const HttpRequest& request) {
        return socket_for(request, classroom_, remote::most_class_request_bytes);
    });
    site_.add("vote", page_file("page/vote.html"));
    for (const char* name : {"vote.js", "socket.js", "page.css"})
        site_.add(name, page_file(fs::path("page") / name));
    site_.add("icon.png", page_file("icon.png"));
}

ClassServer::ClassServer(const ListenOptions& listen, ClassKeys keys)
    : ClassServer(Listening(), listen, std::move(keys)) {
    site_.add("", page_file("page/vote.html"));
    http_.start(std::bind_front(&Site::respond, &site_));
}

ClassServer::ClassServer(const ListenOptions& listen, ClassKeys keys, ServedCourse course,
                         const RunOptions& options)
    : ClassServer(Listening(), listen, std::move(keys)) {
    course_ = std::move(course);
    site_.add("course", Resource("application/json", course_files_json(course_)));
    RunService& runs = runs_.emplace(course_, options);
    site_.add("runs", [&runs](const HttpRequest& request) {
        if (runs.visitors() >= most_visitors)
            return text_response(503,
                                 fmt::format("This server has its limit of {} visitors.", most_visitors));
        return socket_for(request, runs, remote::most_request_bytes);
    });
    recorded_.emplace(course_.course, options.route ? engine::Where::simulator : options.policy.where);
    site_.add("lessons.html", std::bind_front(&RecordedLessons::respond, &*recorded_));
    add_page();
    http_.start(std::bind_front(&Site::respond, &site_));
}

void ClassServer::add_page() {
    has_page_ = fs::exists(data_folder() / "page/app.wasm");
    if (!has_page_) {
        return site_.add("", [](const HttpRequest&) {
            return HttpResponse{307, {{"Location", "lessons.html"}}};
        });
    }
    site_.add("", page_file("page/index.html"));
    for (const char* name : {"page.js", "input.js", "app.js", "app.wasm"})
        site_.add(name, page_file(fs::path("page") / name));
    for (const auto& font : fs::directory_iterator(data_folder() / "fonts"))
        site_.add("fonts/" + font.path().stem().string(), page_file("fonts" / font.path().filename()));
}

HttpResponse ClassServer::health() const {
    return text_response(
        200,
        fmt::format(R"({{"status": "ok", "release": "{}", "visitors": {}, "waiting": {}, "own_code": {}}})",
                    release(), runs_ ? runs_->visitors() : 0, runs_ ? runs_->waiting() : 0,
                    runs_ && runs_->own_code_refusal().empty()),
        "application/json");
}

}  // namespace tutor::server
