// The server's routes, and who may use them.
#pragma once

#include <map>

#include "network/http_server.h"
#include "network/url.h"
#include "server/rate_limit.h"

namespace tutor::server {

/// A file to serve, compressed once.
class Resource {
public:
    Resource(std::string type, std::string bytes);

    network::HttpResponse response_to(const network::HttpRequest& request) const;

private:
    std::string type_;
    std::string tag_;
    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<const std::string> gzipped_;
};

network::HttpResponse text_response(int status, std::string text, const char* type = "text/plain");

struct Access {
    std::string token;                       ///< The first part of every path. Empty for none.
    std::optional<network::Url> public_url;  ///< Where a proxy shows it.
    bool is_on_loopback = true;
    std::string machine;  ///< This machine's own name.
};

/// Use it from one thread.
class Site {
public:
    explicit Site(Access access) : access_(std::move(access)) {}

    /// `path` has no slash at its start. Only a route that `needs_token` is below the token.
    void add(const std::string& path, network::Router router, bool needs_token = true);
    void add(const std::string& path, Resource resource);

    network::HttpResponse respond(const network::HttpRequest& request);

private:
    bool is_own_host(const network::Url& host) const;
    /// Empty if it is allowed.
    std::optional<network::HttpResponse> refusal_of(const network::HttpRequest& request);
    network::HttpResponse route(const network::HttpRequest& request) const;

    Access access_;
    std::map<std::string, network::Router, std::less<>> routes_;
    std::map<std::string, network::Router, std::less<>> open_routes_;
    std::map<std::string, RateLimit> rates_;  ///< By address.
};

}  // namespace tutor::server
