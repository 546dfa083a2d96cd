// A way to a class server that carries whole messages: a WebSocket, in a page or on the desktop.
#pragma once

#include <string>
#include <vector>

namespace tutor::remote {

struct ConnectionEvent {
    enum class Kind { opened, message, closed };
    Kind kind = Kind::message;
    std::string text;  ///< The message, or why it closed.
};

/// It tries again by itself whenever it is closed. Use it from one thread.
class Connection {
public:
    virtual ~Connection() = default;

    /// What is sent while it is closed is lost.
    virtual void send(std::string message) = 0;
    virtual std::vector<ConnectionEvent> take_events() = 0;
};

}  // namespace tutor::remote
