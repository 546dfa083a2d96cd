// HTTP and WebSocket, by Boost.Beast. It knows no route: a Router decides everything.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tutor::network {

constexpr std::size_t most_header_bytes = 8 << 10;
constexpr std::size_t most_connections = 4000;
/// A peer that lets more pile up unread is cut off.
constexpr std::size_t most_unsent_bytes = 32 << 20;

struct HttpRequest {
    std::string method;
    std::string target;
    std::string host;
    std::string origin;
    std::string if_none_match;
    std::string peer;  ///< Its address.
    bool accepts_gzip = false;
    bool wants_socket = false;
};

/// The other end of a WebSocket. Any thread may use it, also after it has closed.
class Peer {
public:
    enum class Need { must_arrive, only_if_idle };

    virtual ~Peer() = default;
    virtual void send(std::string message, Need need = Need::must_arrive) = 0;
};

/// Lives as long as its WebSocket, on the server's thread.
class SocketHandler {
public:
    virtual ~SocketHandler() = default;
    virtual void receive(std::string_view message) = 0;
};

struct HttpResponse {
    int status = 200;
    std::vector<std::pair<std::string, std::string>> headers;
    std::shared_ptr<const std::string> body;
    /// If set, the request becomes a WebSocket, which is closed at a longer message than the limit.
    std::function<std::unique_ptr<SocketHandler>(std::shared_ptr<Peer>)> open_socket;
    std::size_t most_message_bytes = 0;
};

using Router = std::function<HttpResponse(const HttpRequest&)>;

class HttpServer {
public:
    /// Port 0 picks a free one. Throws std::runtime_error if it cannot listen.
    HttpServer(const std::string& address, std::uint16_t port);
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    ~HttpServer();

    std::uint16_t port() const;
    bool is_on_loopback() const;
    bool is_on_every_address() const;

    /// Serves on a thread of its own, which is the only one that calls the router and the handlers.
    void start(Router router);
    /// Closes every connection and destroys its handler.
    void stop();

private:
    class Listener;
    std::unique_ptr<Listener> listener_;
};

}  // namespace tutor::network
