// How the desktop's window reaches a class: through a server, or by serving the votes itself.
#pragma once

#include "network/url.h"
#include "workbench/class_link.h"

namespace tutor::gui {

struct ClassOptions {
    std::optional<network::Url> server;  ///< It runs the programs too. A lecturer's link has their key.
    /// With no server, where phones reach this window once the lecturer asks for votes.
    std::string vote_address = "0.0.0.0";
    std::uint16_t vote_port = 0;
    bool votes_at_once = false;
};

/// It opens no port until its `connect` is called.
workbench::ClassAccess class_access_for(const ClassOptions& options, const std::function<void()>& wake);

}  // namespace tutor::gui
