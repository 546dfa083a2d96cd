#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tutor::network {

struct Url {
    bool is_secure = false;
    std::string host;      ///< In lower case. An IPv6 address keeps its brackets.
    std::string port;      ///< Never empty.
    std::string path;      ///< Ends in a slash.
    std::string fragment;  ///< Without its #.

    /// "example.edu:8080", with no port if it is the usual one.
    std::string authority() const;
    std::string origin() const { return (is_secure ? "https://" : "http://") + authority(); }
    /// As the resolver takes it.
    std::string bare_host() const { return host.starts_with('[') ? host.substr(1, host.size() - 2) : host; }
};

/// Empty unless it starts with http:// or https:// and names a host.
std::optional<Url> parse_url(std::string_view text);

/// The address by which other machines on the local network reach this one; the loopback's if there is none.
std::string local_network_address();

}  // namespace tutor::network
