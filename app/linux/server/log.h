#pragma once

#include <fmt/chrono.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

namespace tutor::server {

/// One line on stderr, after the time. It is never given a token or a student's program.
inline void log_line(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    std::fputs(fmt::format("{:%FT%TZ} {}\n", fmt::gmtime(std::time(nullptr)), text).c_str(), stderr);
}

}  // namespace tutor::server
