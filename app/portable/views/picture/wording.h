// The picture's words, and how wide they are.
#pragma once

#include <string>
#include <string_view>

#include "views/picture/picture.h"

namespace tutor::picture {

/// Exact for the monospaced styles, and generous for the others.
float text_width(std::string_view text, TextStyle style, float size);

/// The text, cut short with an ellipsis if it is wider than `width`.
std::string fitted(std::string_view text, TextStyle style, float size, float width);

/// "32 bytes", "4 KiB", "3.8 MiB".
std::string size_text(std::uint64_t bytes);

/// As cell_text, but short: numbers are rounded to about five digits and addresses lose some of theirs.
std::string short_cell_text(const std::vector<Type>& types, const Contents& contents, const Cell& cell);
std::string short_value_text(const Type& type, std::uint64_t bits);

/// "[3]" as "3", "[1][2]" as "1,2", "[0].x" as "0.x".
std::string index_text(std::string_view path);

/// A variable's name, or that of the pointer to a buffer. "buffer 2" if no named pointer ever led to it.
std::string region_title(const Trace& trace, RegionId id);

/// A buffer may be named after a pointer that gets its address only later. Until then, it goes by the one
/// that its allocation filled.
std::string region_title_at(const Trace& trace, RegionId id, const MemoryState& memory);

/// What kind of memory it is: "stand-in", "__constant__", "line 15".
std::string region_caption(const Region& region);

/// "add_one<<<1, 254>>>"
std::string launch_text(const Launch& launch, std::string_view stream = "");

}  // namespace tutor::picture
