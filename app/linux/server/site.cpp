#include "server/site.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <zlib.h>

#include "base/digest.h"
#include "base/text.h"
#include "server/class_keys.h"
#include "server/log.h"

namespace tutor::server {
namespace {

using network::HttpRequest;
using network::HttpResponse;

/// A whole class may be behind one address, and load the page at once.
constexpr double request_burst = 10'000;
constexpr double requests_per_second = 500;
constexpr std::size_t most_addresses = 10'000;

std::string gzip(std::string& bytes) {
    constexpr int gzip_window = 15 + 16;
    z_stream stream{};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

bool is_numeric_address(const std::string& host) {
    in6_addr unused{};
    return inet_pton(AF_INET, host.c_str(), &unused) == 1 || inet_pton(AF_INET6, host.c_str(), &unused) == 1;
}

}  // namespace

Resource::Resource(std::string type, std::string bytes)
    : type_(std::move(type)),
      tag_(fmt::format("W/\"{}\"", digest(bytes))),
      gzipped_(std::make_shared<const std::string>(gzip(bytes))) {
    bytes_ = std::make_shared<const std::string>(std::move(bytes));
}

HttpResponse Resource::response_to(const HttpRequest& request) const {
    HttpResponse response{
        .headers = {{"ETag", tag_}, {"Cache-Control", "no-cache"}, {"Vary", "Accept-Encoding"}}};
    if (request.if_none_match == tag_) {
        response.status = 304;
        return response;
    }
    response.headers.emplace_back("Content-Type", type_);
    if (request.accepts_gzip) response.headers.emplace_back("Content-Encoding", "gzip");
    response.body = request.accepts_gzip ? gzipped_ : bytes_;
    return response;
}

HttpResponse text_response(int status, std::string text, const char* type) {
    return {status,
            {{"Content-Type", fmt::format("{}; charset=utf-8", type)}, {"Cache-Control", "no-store"}},
            std::make_shared<const std::string>(std::move(text) + "\n")};
}

void Site::add(const std::string& path, network::Router router, bool needs_token) {
    if (!needs_token) open_routes_[path] = router;
    routes_[path] = std::move(router);
}

void Site::add(const std::string& path, Resource resource) {
    add(path, std::bind_front(&Resource::response_to, std::move(resource)));
}

/// Another site can point a name of its own at this machine, and so pass for this server's page. It cannot do
/// that with an address, or with one of these names.
bool Site::is_own_host(const network::Url& host) const {
    const std::string name = host.bare_host();
    if (name == "localhost" || (access_.public_url && host.host == access_.public_url->host)) return true;
    if (access_.is_on_loopback)
        return name == "::1" || (name.starts_with("127.") && is_numeric_address(name));
    const std::string machine = access_.machine.substr(0, access_.machine.find('.'));
    return is_numeric_address(name) || name == access_.machine || name == machine ||
           name == machine + ".local";
}

std::optional<HttpResponse> Site::refusal_of(const HttpRequest& request) {
    if (rates_.size() > most_addresses) rates_.clear();
    if (!rates_.try_emplace(request.peer, request_burst, requests_per_second).first->second.allows())
        return text_response(
            429, "That was more requests than this server takes from one address. Wait a moment.");
    const std::optional<network::Url> host = network::parse_url("http://" + request.host);
    if (!host || host->path != "/" || !is_own_host(*host))
        return text_response(
            403, "This server does not answer to that name. Its operator can add it with --public-url.");
    const std::string origin = lower_case(request.origin);
    if (!origin.empty() && origin != host->origin() &&
        (!access_.public_url || origin != access_.public_url->origin()))
        return text_response(403, "Another site's page may not use this server.");
    if (request.method != "GET" && request.method != "HEAD")
        return text_response(405, "This server takes only GET.");
    return std::nullopt;
}

HttpResponse Site::route(const HttpRequest& request) const {
    std::string_view path = std::string_view(request.target).substr(0, request.target.find('?'));
    // A proxy may pass its own prefix on, or cut it off.
    const bool has_prefix = access_.public_url && path.starts_with(access_.public_url->path);
    if (!path.starts_with('/')) return text_response(400, "That is no path.");
    path.remove_prefix(has_prefix ? access_.public_url->path.size() : 1);
    if (const auto open = open_routes_.find(path); open != open_routes_.end()) return open->second(request);
    if (!access_.token.empty()) {
        const std::string_view token = path.substr(0, path.find('/'));
        if (!is_same_secret(lower_case(std::string(token)), access_.token))
            return text_response(403,
                                 "This needs the class's link, with its token. Ask your lecturer for it.");
        // The page's own links are relative, so its address must end in a slash.
        if (token.size() == path.size()) return {308, {{"Location", access_.token + "/"}}};
        path.remove_prefix(token.size() + 1);
    }
    const auto found = routes_.find(path);
    return found != routes_.end() ? found->second(request) : text_response(404, "There is no such page.");
}

HttpResponse Site::respond(const HttpRequest& request) {
    std::optional<HttpResponse> refusal = refusal_of(request);
    HttpResponse response = refusal ? std::move(*refusal) : route(request);
    if (response.status == 403) log_line(fmt::format("refused {}: {}", request.peer, trim(*response.body)));
    response.headers.insert(response.headers.end(), {{"X-Content-Type-Options", "nosniff"},
                                                     {"Referrer-Policy", "no-referrer"},
                                                     {"Content-Security-Policy", "frame-ancestors 'none'"}});
    return response;
}

}  // namespace tutor::server
