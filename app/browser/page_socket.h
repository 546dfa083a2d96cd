// A WebSocket of the page's, as a Connection.
#pragma once

#include <utility>

#include "browser/host.h"
#include "remote/connection.h"

namespace tutor::browser {

class PageSocket : public remote::Connection {
public:
    explicit PageSocket(const std::string& route) : socket_(host().call<emscripten::val>("connect", route)) {}

    void send(std::string message) override { socket_.call<void>("send", message); }

    std::vector<remote::ConnectionEvent> take_events() override {
        using Kind = remote::ConnectionEvent::Kind;
        std::vector<remote::ConnectionEvent> events;
        for (emscripten::val event; !(event = socket_.call<emscripten::val>("take")).isUndefined();) {
            if (event.isString()) {
                events.push_back({Kind::message, event.as<std::string>()});
            } else {
                events.push_back(
                    {event.isTrue() ? Kind::opened : Kind::closed, "The server cannot be reached."});
            }
        }
        return events;
    }

private:
    emscripten::val socket_;
};

}  // namespace tutor::browser
