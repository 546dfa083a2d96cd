#include "grading/download_names.h"

#include <regex>

namespace tutor::grading {

std::optional<DownloadName> parse_download_name(const std::string& name) {
    static const std::regex moodle(R"((.+_\d+)_assignsubmission_[a-z]+_?(.*))");
    static const std::regex canvas(R"((.+?)_(?:LATE_|late_)?(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html)))");
    // Canvas adds -1, -2 and so on to a name that is handed in again.
    static const std::regex repeat(R"(-\d+(\.[A-Za-z]+)$)");
    std::smatch parts;
    if (std::regex_match(name, parts, moodle)) return DownloadName{parts[1], "", parts[2]};
    if (!std::regex_match(name, parts, canvas)) return std::nullopt;
    return DownloadName{parts.str(1) + "_" + parts.str(2), parts[3],
                        std::regex_replace(parts.str(4) + parts.str(5), repeat, "$1")};
}

}  // namespace tutor::grading
