// Boost.Beast and Asio, under their usual short names.
#pragma once

// Asio 1.74 uses this without including it.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket.hpp>

namespace tutor::network {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using Tcp = asio::ip::tcp;
using Error = beast::error_code;
/// One type for every handler, so that each of Beast's operations is compiled once.
using Transferred = std::function<void(Error, std::size_t)>;

/// A silent peer is pinged, and given up after this long.
inline websocket::stream_base::timeout socket_timeouts() {
    return {std::chrono::seconds(10), std::chrono::seconds(40), true};
}

}  // namespace tutor::network
