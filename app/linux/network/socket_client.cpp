#include "network/socket_client.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <deque>
#include <mutex>
#include <thread>

#include "network/beast.h"
#include "remote/run_messages.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/websocket/ssl.hpp>

namespace tutor::network {
namespace {

using remote::ConnectionEvent;

constexpr std::chrono::milliseconds first_retry_delay{250};
constexpr std::chrono::milliseconds longest_retry_delay{4000};

/// A socket that is plain or under TLS, as one type.
class Transport {
public:
    using executor_type = Tcp::socket::executor_type;  // NOLINT(readability-identifier-naming)

    Transport(asio::io_context& context, asio::ssl::context& tls, bool is_secure)
        : stream_(context, tls), is_secure_(is_secure) {}

    executor_type get_executor() { return stream_.next_layer().get_executor(); }
    Tcp::socket& next_layer() { return stream_.next_layer(); }
    asio::ssl::stream<Tcp::socket>& tls() { return stream_; }

    // One buffer at a time is allowed, and keeps the number of compiled forms small.
    void async_read_some(const auto& buffers, auto&& handler) {
        const auto buffer = first_of<asio::mutable_buffer>(buffers);
        Transferred done = erased(std::forward<decltype(handler)>(handler));
        is_secure_ ? stream_.async_read_some(buffer, std::move(done))
                   : next_layer().async_read_some(buffer, std::move(done));
    }
    void async_write_some(const auto& buffers, auto&& handler) {
        const auto buffer = first_of<asio::const_buffer>(buffers);
        Transferred done = erased(std::forward<decltype(handler)>(handler));
        is_secure_ ? stream_.async_write_some(buffer, std::move(done))
                   : next_layer().async_write_some(buffer, std::move(done));
    }

    friend void async_teardown(beast::role_type /*role*/, Transport& transport, auto&& handler) {
        Error ignored;
        std::ignore = transport.next_layer().close(ignored);
        asio::post(transport.get_executor(),
                   [done = std::forward<decltype(handler)>(handler)]() mutable { done(Error()); });
    }

private:
    template <typename Buffer>
    static Buffer first_of(const auto& buffers) {
        for (auto each = asio::buffer_sequence_begin(buffers); each != asio::buffer_sequence_end(buffers);
             ++each) {
            if (Buffer(*each).size() > 0) return *each;
        }
        return {};
    }

    template <typename Handler>
    static Transferred erased(Handler handler) {
        return [held = std::make_shared<Handler>(std::move(handler))](Error error, std::size_t bytes) {
            (*held)(error, bytes);
        };
    }

    asio::ssl::stream<Tcp::socket> stream_;
    bool is_secure_;
};

class SocketClient : public remote::Connection {
public:
    SocketClient(Url server, const std::string& route, std::function<void()> wake)
        : server_(std::move(server)), target_(server_.path + route), wake_(std::move(wake)) {
        if (server_.is_secure) tls_.set_default_verify_paths();
        asio::post(context_, [this] { connect(); });
        thread_ = std::jthread([this] { context_.run(); });
    }
    ~SocketClient() override { context_.stop(); }

    void send(std::string message) override {
        asio::post(context_, [this, message = std::move(message)]() mutable {
            if (!attempt_ || !attempt_->is_open) return;
            attempt_->outbox.push_back(std::move(message));
            if (attempt_->outbox.size() == 1) write(attempt_);
        });
    }

    std::vector<ConnectionEvent> take_events() override {
        const std::lock_guard lock(mutex_);
        return std::exchange(events_, {});
    }

private:
    struct Attempt {
        Attempt(asio::io_context& context, asio::ssl::context& tls, bool is_secure)
            : stream(context, tls, is_secure) {}

        websocket::stream<Transport, false> stream;
        websocket::response_type response;
        beast::flat_buffer buffer;
        std::deque<std::string> outbox;
        bool is_open = false;
    };
    using Current = std::shared_ptr<Attempt>;

    void report(ConnectionEvent event) {
        std::unique_lock lock(mutex_);
        events_.push_back(std::move(event));
        lock.unlock();
        if (wake_) wake_();
    }

    /// True if this attempt is over; the next is then on its way.
    bool has_failed(const Current& attempt, Error error) {
        if (attempt != attempt_) return true;
        if (!error) return false;
        const std::string reason =
            error == websocket::error::upgrade_declined
                ? fmt::format("it answered {}. Check the link", attempt->response.result_int())
                : error.message();
        std::ignore = attempt->stream.next_layer().next_layer().close(error);
        attempt_.reset();
        report({ConnectionEvent::Kind::closed, fmt::format("{}: {}.", server_.origin(), reason)});
        retry_.expires_after(std::exchange(retry_delay_, std::min(2 * retry_delay_, longest_retry_delay)));
        retry_.async_wait([this](Error) { connect(); });
        return true;
    }

    void connect() {
        const Current attempt = attempt_ = std::make_shared<Attempt>(context_, tls_, server_.is_secure);
        resolver_.async_resolve(server_.bare_host(), server_.port,
                                [this, attempt](Error error, const auto& found) {
                                    if (has_failed(attempt, error)) return;
                                    asio::async_connect(attempt->stream.next_layer().next_layer(), found,
                                                        [this, attempt](Error failure, const Tcp::endpoint&) {
                                                            if (!has_failed(attempt, failure))
                                                                secure(attempt);
                                                        });
                                });
    }

    void secure(const Current& attempt) {
        Transport& transport = attempt->stream.next_layer();
        Error gone;
        std::ignore = transport.next_layer().set_option(Tcp::no_delay(true), gone);
        fcntl(transport.next_layer().native_handle(), F_SETFD, FD_CLOEXEC);
        if (!server_.is_secure) return upgrade(attempt);
        std::string host = server_.bare_host();
        SSL* const tls = transport.tls().native_handle();
        SSL_set_verify(tls, SSL_VERIFY_PEER, nullptr);
        SSL_set1_host(tls, host.c_str());
        SSL_ctrl(tls, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data());
        transport.tls().async_handshake(asio::ssl::stream_base::client, [this, attempt](Error error) {
            if (!has_failed(attempt, error)) upgrade(attempt);
        });
    }

    void upgrade(const Current& attempt) {
        attempt->stream.set_option(socket_timeouts());
        attempt->stream.read_message_max(remote::most_reply_bytes);
        attempt->stream.async_handshake(attempt->response, server_.authority(), target_,
                                        [this, attempt](Error error) {
                                            if (has_failed(attempt, error)) return;
                                            attempt->is_open = true;
                                            retry_delay_ = first_retry_delay;
                                            report({ConnectionEvent::Kind::opened});
                                            read(attempt);
                                        });
    }

    void read(const Current& attempt) {
        attempt->stream.async_read(
            attempt->buffer, Transferred([this, attempt](Error error, std::size_t bytes) {
                if (has_failed(attempt, error)) return;
                report({ConnectionEvent::Kind::message,
                        {static_cast<const char*>(attempt->buffer.data().data()), bytes}});
                attempt->buffer.clear();
                read(attempt);
            }));
    }

    void write(const Current& attempt) {
        attempt->stream.async_write(asio::buffer(std::as_const(attempt->outbox.front())),
                                    Transferred([this, attempt](Error error, std::size_t) {
                                        if (has_failed(attempt, error)) return;
                                        attempt->outbox.pop_front();
                                        if (!attempt->outbox.empty()) write(attempt);
                                    }));
    }

    Url server_;
    std::string target_;
    std::function<void()> wake_;
    std::mutex mutex_;
    std::vector<ConnectionEvent> events_;
    asio::ssl::context tls_{asio::ssl::context::tls_client};
    asio::io_context context_{1};
    Tcp::resolver resolver_{context_};
    asio::steady_timer retry_{context_};
    std::chrono::milliseconds retry_delay_ = first_retry_delay;
    Current attempt_;
    std::jthread thread_;
};

}  // namespace

std::unique_ptr<remote::Connection> connect_to(const Url& server, const std::string& route,
                                               std::function<void()> wake) {
    return std::make_unique<SocketClient>(server, route, std::move(wake));
}

}  // namespace tutor::network
