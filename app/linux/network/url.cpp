#include "network/url.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace tutor::network {

std::string Url::authority() const {
    return port == (is_secure ? "443" : "80") ? host : host + ":" + port;
}

std::optional<Url> parse_url(std::string_view text) {
    text = trim(text);
    const std::size_t scheme_end = std::min(text.find("://"), text.size());
    const std::string scheme = lower_case(std::string(text.substr(0, scheme_end)));
    const auto is_printable = [](unsigned char letter) { return letter > ' ' && letter < 0x7F; };
    if ((scheme != "http" && scheme != "https") || scheme_end == text.size() ||
        !std::ranges::all_of(text, is_printable))
        return std::nullopt;
    Url url{.is_secure = scheme == "https"};
    text.remove_prefix(scheme_end + 3);
    if (const std::size_t hash = text.find('#'); hash != std::string_view::npos)
        url.fragment = text.substr(hash + 1);
    text = text.substr(0, text.find_first_of("?#"));
    const std::string_view authority = text.substr(0, text.find('/'));
    url.path = text.substr(authority.size());
    if (!url.path.ends_with('/')) url.path += '/';
    const std::size_t colon = authority.ends_with(']') ? std::string_view::npos : authority.rfind(':');
    url.host = lower_case(std::string(authority.substr(0, colon)));
    url.port = colon != std::string_view::npos ? authority.substr(colon + 1) : url.is_secure ? "443" : "80";
    if (url.host.empty() || contains(url.host, "@") || !parse_number<std::uint16_t>(url.port))
        return std::nullopt;
    return url;
}

std::string local_network_address() {
    char found[INET_ADDRSTRLEN] = "127.0.0.1";
    ifaddrs* all = nullptr;
    if (getifaddrs(&all) != 0) return found;
    for (const ifaddrs* each = all; each != nullptr; each = each->ifa_next) {
        if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET ||
            (each->ifa_flags & (IFF_LOOPBACK | IFF_POINTOPOINT | IFF_RUNNING)) != IFF_RUNNING)
            continue;
        inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr, found,
                  sizeof found);
        break;
    }
    freeifaddrs(all);
    return found;
}

}  // namespace tutor::network
