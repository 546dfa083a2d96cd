// In place of base/text_encoding.cpp, whose library a page cannot load: the browser has decoders of its own.
#include "base/text.h"
#include "browser/host.h"

namespace tutor {

std::optional<std::string> normalize_text(std::string_view bytes) {
    std::string text = browser::host().call<std::string>("decode", browser::as_bytes(bytes));
    if (text.find('\0') != std::string::npos) return std::nullopt;
    if (text.starts_with("\uFEFF")) text.erase(0, 3);
    return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

}  // namespace tutor
