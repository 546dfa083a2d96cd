#include "network/http_server.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <deque>
#include <optional>
#include <set>
#include <thread>

#include "base/text.h"
#include "network/beast.h"

namespace tutor::network {
namespace {

constexpr std::chrono::seconds time_for_a_request{15};
constexpr std::chrono::seconds time_for_a_response{120};
constexpr std::chrono::milliseconds pause_after_failure{100};

/// One accepted connection. It serves requests, and may then become a WebSocket.
class Session : public std::enable_shared_from_this<Session> {
public:
    Session(Tcp::socket socket, const Router& router, std::set<Session*>& sessions)
        : stream_(std::move(socket)),
          deadline_(stream_.get_executor()),
          router_(router),
          sessions_(sessions) {
        sessions_.insert(this);
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { sessions_.erase(this); }

    void read_request() {
        parser_.emplace();
        parser_->header_limit(most_header_bytes);
        close_after(time_for_a_request);
        http::async_read_header(stream_.next_layer(), buffer_, *parser_,
                                Transferred([self = shared_from_this()](Error error, std::size_t) {
                                    self->take_request(error);
                                }));
    }

    void close() {
        Error ignored;
        std::ignore = stream_.next_layer().close(ignored);
        deadline_.cancel();
        handler_.reset();
    }

    void send(std::string message, Peer::Need need) {
        if (!handler_ || (need == Peer::Need::only_if_idle && !outbox_.empty())) return;
        unsent_bytes_ += message.size();
        if (unsent_bytes_ > most_unsent_bytes) return close();
        outbox_.push_back(std::move(message));
        if (outbox_.size() == 1) write_message();
    }

private:
    class SessionPeer : public Peer {
    public:
        explicit SessionPeer(Session& session)
            : session_(session.weak_from_this()), executor_(session.stream_.get_executor()) {}

        void send(std::string message, Need need) override {
            asio::post(executor_, [session = session_, message = std::move(message), need]() mutable {
                if (const auto alive = session.lock()) alive->send(std::move(message), need);
            });
        }

    private:
        std::weak_ptr<Session> session_;
        Tcp::socket::executor_type executor_;
    };

    void close_after(std::chrono::seconds time) {
        deadline_.expires_after(time);
        deadline_.async_wait([session = weak_from_this()](Error cancelled) {
            if (const auto alive = session.lock(); alive && !cancelled) alive->close();
        });
    }

    void refuse(int status, const char* reason) {
        respond({status, {{"Content-Type", "text/plain"}}, std::make_shared<const std::string>(reason)},
                false, true);
    }

    void take_request(Error error) {
        if (error == http::error::header_limit) return refuse(431, "The request's header is over 8 KiB.\n");
        if (error == http::error::body_limit || (!error && !parser_->is_done()))
            return refuse(413, "No request here has a body.\n");
        if (error == http::error::end_of_stream || !stream_.next_layer().is_open()) return close();
        if (error) return refuse(400, "This is no HTTP request.\n");
        const auto& head = parser_->get();
        Error gone;
        const HttpRequest request{std::string(head.method_string()),
                                  std::string(head.target()),
                                  std::string(head[http::field::host]),
                                  std::string(head[http::field::origin]),
                                  std::string(head[http::field::if_none_match]),
                                  stream_.next_layer().remote_endpoint(gone).address().to_string(),
                                  contains(head[http::field::accept_encoding], "gzip"),
                                  websocket::is_upgrade(head)};
        HttpResponse response = router_(request);
        if (response.open_socket) return become_socket(std::move(response));
        respond(response, head.keep_alive(), request.method != "HEAD");
    }

    void respond(const HttpResponse& response, bool keeps_alive, bool with_body) {
        body_ = response.body ? response.body : std::make_shared<const std::string>();
        reply_ = {};
        reply_.result(response.status);
        for (const auto& [name, value] : response.headers) reply_.set(name, value);
        reply_.keep_alive(keeps_alive);
        if (response.status != 304) reply_.content_length(body_->size());
        if (with_body) reply_.body() = {body_->data(), body_->size()};
        close_after(time_for_a_response);
        http::async_write(stream_.next_layer(), reply_,
                          Transferred([self = shared_from_this(), keeps_alive](Error error, std::size_t) {
                              if (error) return self->close();
                              keeps_alive ? self->read_request() : self->drain();
                          }));
    }

    /// Closing with input unread would reset the connection, and the peer might lose the response.
    void drain() {
        Error ignored;
        std::ignore = stream_.next_layer().shutdown(Tcp::socket::shutdown_send, ignored);
        close_after(std::chrono::seconds(1));
        discard_input();
    }

    void discard_input() {
        stream_.next_layer().async_read_some(
            buffer_.prepare(most_header_bytes),
            Transferred([self = shared_from_this()](Error error, std::size_t) {
                error ? self->close() : self->discard_input();
            }));
    }

    void become_socket(HttpResponse response) {
        deadline_.cancel();
        buffer_.clear();
        stream_.set_option(socket_timeouts());
        stream_.read_message_max(response.most_message_bytes);
        stream_.auto_fragment(false);
        stream_.async_accept(
            parser_->get(), [self = shared_from_this(), open = std::move(response.open_socket)](Error error) {
                if (error || !self->stream_.next_layer().is_open()) return self->close();
                self->handler_ = open(std::make_shared<SessionPeer>(*self));
                self->read_message();
            });
    }

    void read_message() {
        stream_.async_read(
            buffer_, Transferred([self = shared_from_this()](Error error, std::size_t bytes) {
                if (error || !self->handler_) return self->close();
                self->handler_->receive({static_cast<const char*>(self->buffer_.data().data()), bytes});
                self->buffer_.clear();
                self->buffer_.shrink_to_fit();
                self->read_message();
            }));
    }

    void write_message() {
        stream_.async_write(asio::buffer(std::as_const(outbox_.front())),
                            Transferred([self = shared_from_this()](Error error, std::size_t) {
                                if (error) return self->close();
                                self->unsent_bytes_ -= self->outbox_.front().size();
                                self->outbox_.pop_front();
                                if (!self->outbox_.empty()) self->write_message();
                            }));
    }

    websocket::stream<Tcp::socket, false> stream_;
    asio::steady_timer deadline_;
    const Router& router_;
    std::set<Session*>& sessions_;
    beast::flat_buffer buffer_;
    std::optional<http::request_parser<http::empty_body>> parser_;
    std::shared_ptr<const std::string> body_;
    http::response<http::span_body<const char>> reply_;
    std::unique_ptr<SocketHandler> handler_;
    std::deque<std::string> outbox_;
    std::size_t unsent_bytes_ = 0;
};

}  // namespace

/// Its sockets are made here and not by Asio, which would let every child process inherit them.
class HttpServer::Listener {
public:
    explicit Listener(const Tcp::endpoint& endpoint) : protocol_(endpoint.protocol()) {
        acceptor_.assign(protocol_,
                         socket(protocol_.family(), SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        acceptor_.set_option(Tcp::acceptor::reuse_address(true));
        acceptor_.bind(endpoint);
        acceptor_.listen();
        endpoint_ = acceptor_.local_endpoint();
    }

    const Tcp::endpoint& endpoint() const { return endpoint_; }

    void start(Router router) {
        router_ = std::move(router);
        await_connections();
        thread_ = std::jthread([this] { context_.run(); });
    }

    void stop() {
        if (!thread_.joinable()) return;
        asio::post(context_, [this] {
            acceptor_.close();
            for (Session* session : sessions_) session->close();
            context_.stop();
        });
        thread_.join();
    }

private:
    void await_connections() {
        acceptor_.async_wait(Tcp::acceptor::wait_read, [this](Error closed) {
            if (!closed) take_connections();
        });
    }

    void take_connections() {
        for (int accepted = 0;
             (accepted = accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
            Tcp::socket socket(context_, protocol_, accepted);
            Error gone;
            std::ignore = socket.set_option(Tcp::no_delay(true), gone);
            if (sessions_.size() < most_connections)
                std::make_shared<Session>(std::move(socket), router_, sessions_)->read_request();
        }
        if (errno == EAGAIN) return await_connections();
        // Out of descriptors, most likely.
        pause_.expires_after(pause_after_failure);
        pause_.async_wait([this](Error) { take_connections(); });
    }

    Tcp protocol_;
    Tcp::endpoint endpoint_;
    Router router_;
    std::set<Session*> sessions_;  ///< Before the context, which holds them last.
    asio::io_context context_{1};
    Tcp::acceptor acceptor_{context_};
    asio::steady_timer pause_{context_};
    std::jthread thread_;
};

HttpServer::HttpServer(const std::string& address, std::uint16_t port) {
    Error error;
    const auto parsed =
        asio::ip::make_address(lower_case(address) == "localhost" ? "127.0.0.1" : address, error);
    if (error)
        throw std::invalid_argument(fmt::format("\"{}\" is no address to listen on, as 0.0.0.0 is", address));
    try {
        listener_ = std::make_unique<Listener>(Tcp::endpoint(parsed, port));
    } catch (const beast::system_error& failure) {
        throw std::runtime_error(
            fmt::format("cannot listen on {} port {}: {}", address, port, failure.code().message()));
    }
}

HttpServer::~HttpServer() {
    stop();
}

std::uint16_t HttpServer::port() const {
    return listener_->endpoint().port();
}

bool HttpServer::is_on_loopback() const {
    return listener_->endpoint().address().is_loopback();
}

bool HttpServer::is_on_every_address() const {
    return listener_->endpoint().address().is_unspecified();
}

void HttpServer::start(Router router) {
    listener_->start(std::move(router));
}

void HttpServer::stop() {
    listener_->stop();
}

}  // namespace tutor::network
