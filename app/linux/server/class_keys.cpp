#include "server/class_keys.h"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <sys/stat.h>

#include <random>

#include "base/files.h"
#include "base/text.h"

namespace tutor::server {
namespace {

constexpr std::string_view keys_heading = "cuda-tutor class keys 1";
/// No letter that is easily taken for another, since a link may be typed from a projector.
constexpr std::string_view secret_letters = "abcdefghijkmnpqrstuvwxyz23456789";
constexpr std::size_t token_length = 12;
constexpr std::size_t lecturer_key_length = 26;

std::string random_secret(std::size_t length) {
    std::random_device random("/dev/urandom");
    std::string secret(length, ' ');
    for (char& letter : secret) letter = secret_letters[random() % secret_letters.size()];
    return secret;
}

bool is_secret(std::string_view text) {
    return text.size() >= token_length && text.find_first_not_of(secret_letters) == std::string_view::npos;
}

}  // namespace

ClassKeys new_class_keys() {
    return {random_secret(token_length), random_secret(lecturer_key_length)};
}

ClassKeys load_class_keys(const std::filesystem::path& file, bool renew) {
    if (std::error_code absent; renew || !std::filesystem::exists(file, absent)) {
        const ClassKeys keys = new_class_keys();
        const mode_t usual = umask(077);
        write_file(file, fmt::format("{}\n{}\n{}\n", keys_heading, keys.token, keys.lecturer));
        umask(usual);
        return keys;
    }
    const std::string text = normalize_text(read_file(file, 4096)).value_or("");
    const auto lines = split_lines(text);
    if (lines.size() < 3 || lines[0] != keys_heading || !is_secret(lines[1]) || !is_secret(lines[2]))
        throw std::runtime_error(
            fmt::format("{} holds no class keys that can be read; --new-token replaces it", file.string()));
    return {std::string(lines[1]), std::string(lines[2])};
}

bool is_same_secret(std::string_view given, std::string_view secret) {
    return given.size() == secret.size() && CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

}  // namespace tutor::server
