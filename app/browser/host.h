// The page's script, as the app sees it. assets/page/page.js has its type, Host.
#pragma once

#include <emscripten/val.h>

#include <string>
#include <string_view>

namespace tutor::browser {

inline emscripten::val host() {
    return emscripten::val::module_property("host");
}

/// A view of the bytes, which is good only during the call that it is passed to.
inline emscripten::val as_bytes(std::string_view bytes) {
    return emscripten::val(
        emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const unsigned char*>(bytes.data())));
}

}  // namespace tutor::browser
