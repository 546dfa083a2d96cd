// The two secrets of a class. They are kept, so that its links outlive a restart.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tutor::server {

struct ClassKeys {
    std::string token;     ///< In every link.
    std::string lecturer;  ///< Only in the lecturer's.
};

ClassKeys new_class_keys();

/// Makes the file, readable by its owner alone, if there is none or `renew` is set. Throws
/// std::runtime_error.
ClassKeys load_class_keys(const std::filesystem::path& file, bool renew);

/// Takes as long however much of it is right.
bool is_same_secret(std::string_view given, std::string_view secret);

}  // namespace tutor::server
