// The desktop's WebSocket to a class server.
#pragma once

#include <functional>
#include <memory>

#include "network/url.h"
#include "remote/connection.h"

namespace tutor::network {

/// To `route` below the URL's path. `wake` is called from another thread when there are events to take.
std::unique_ptr<remote::Connection> connect_to(const Url& server, const std::string& route,
                                               std::function<void()> wake);

}  // namespace tutor::network
