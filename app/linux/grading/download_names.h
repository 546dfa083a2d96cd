// The names that Canvas and Moodle give to what they let a lecturer download.
#pragma once

#include <optional>
#include <string>

namespace tutor::grading {

struct DownloadName {
    std::string student;  ///< With the system's number for them, since names repeat: "doejane_4711".
    std::string upload;   ///< Canvas's number for this one file. Empty from Moodle.
    std::string file;     ///< What the student called it. Empty for a folder.
};

/// Empty for a name that neither gives.
std::optional<DownloadName> parse_download_name(const std::string& name);

}  // namespace tutor::grading
