#include "desktop/class_access.h"

#include "network/socket_client.h"
#include "server/class_server.h"
#include "workbench/address.h"

namespace tutor::gui {

workbench::ClassAccess class_access_for(const ClassOptions& options, const std::function<void()>& wake) {
    if (options.server) {
        std::string key = workbench::address_part(options.server->fragment, "lecturer");
        workbench::ClassAccess access{
            [server = *options.server, wake] { return connect_to(server, "class", wake); }};
        if (!key.empty()) access.lecturer_key = [key] { return key; };
        access.starts_on = !key.empty();
        return access;
    }
    const server::ClassKeys keys = server::new_class_keys();
    const auto own = std::make_shared<std::optional<server::ClassServer>>();
    const auto connect = [options, keys, own, wake] {
        const server::ClassServer& started =
            own->emplace(server::ListenOptions{options.vote_address, options.vote_port, {}, true}, keys);
        return connect_to(network::parse_url(started.local_link()).value_or(network::Url()), "class", wake);
    };
    return {connect, [keys] { return keys.lecturer; }, options.votes_at_once};
}

}  // namespace tutor::gui
