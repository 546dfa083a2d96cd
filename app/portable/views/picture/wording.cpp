#include "views/picture/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/utf8.h"

namespace tutor::picture {
namespace {

float advance_of(TextStyle style, float size) {
    return size * (style == TextStyle::caption ? 0.55F : style == TextStyle::heading ? 0.72F : 0.6F);
}

std::string rounded_text(double value) {
    if (std::abs(value) >= 1e4 && std::abs(value) < 1e7) return fmt::format("{:.0f}", value);
    std::string text = fmt::format("{:.4g}", value);
    return text.size() > 7 ? fmt::format("{:.1e}", value) : text;
}

/// Drops a run of zeros if there is one, so that different addresses still look different. Otherwise it
/// keeps the last digits.
std::string short_address(const std::string& text) {
    constexpr std::size_t width = 10;
    constexpr std::size_t small_type_width = 12;
    if (text.size() <= width) return text;
    for (std::size_t length = width; length <= small_type_width; ++length) {
        if (text.size() <= length) return text;
        const std::string zeros(text.size() - length + 1, '0');
        // After the same four digits if it can be, so that two addresses are cut alike.
        const std::size_t at = text.find(zeros, 6) == 6 ? 6 : text.find(zeros, 2);
        if (at != std::string::npos) return std::string(text).replace(at, zeros.size(), "…");
    }
    return "0x…" + text.substr(text.size() - (width - 3));
}

std::string dimensions_text(Dim3 size) {
    if (size.z != 1) return fmt::format("({},{},{})", size.x, size.y, size.z);
    return size.y != 1 ? fmt::format("({},{})", size.x, size.y) : std::to_string(size.x);
}

}  // namespace

float text_width(std::string_view text, TextStyle style, float size) {
    return static_cast<float>(letter_count(text)) * advance_of(style, size);
}

std::string fitted(std::string_view text, TextStyle style, float size, float width) {
    if (text_width(text, style, size) <= width + 0.01F) return std::string(text);
    int room = static_cast<int>(width / advance_of(style, size)) - 1;
    if (room < 1) return {};
    std::size_t end = 0;
    for (; end < text.size() && room > 0; --room) end += letter_length(text.substr(end));
    return std::string(text.substr(0, end)) + "…";
}

std::string size_text(std::uint64_t bytes) {
    if (bytes < 10'000) return fmt::format("{} byte{}", bytes, bytes == 1 ? "" : "s");
    auto amount = static_cast<double>(bytes) / 1024;
    for (const char* unit : {"KiB", "MiB"}) {
        if (amount < 999.5) return fmt::format("{:.3g} {}", amount, unit);
        amount /= 1024;
    }
    return fmt::format("{:.3g} GiB", amount);
}

std::string short_cell_text(const std::vector<Type>& types, const Contents& contents, const Cell& cell) {
    const auto bits = bits_of(types, contents, cell);
    return bits && !is_text(types, cell.type) ? short_value_text(types[cell.type], *bits)
                                              : cell_text(types, contents, cell);
}

std::string short_value_text(const Type& type, std::uint64_t bits) {
    std::string text = value_text(type, bits);
    if (text.size() <= 6) return text;
    if (type.kind == TypeKind::pointer) return short_address(text);
    if (type.kind != TypeKind::floating) return text;
    return rounded_text(type.size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                                   : std::bit_cast<double>(bits));
}

std::string index_text(std::string_view path) {
    std::string text;
    for (char each : path) {
        if (each == '[') {
            if (!text.empty()) text += ',';
        } else if (each != ']' && (each != '.' || !text.empty())) {
            text += each;
        }
    }
    return text;
}

std::string region_title(const Trace& trace, RegionId id) {
    const Region& region = trace.regions[id];
    if (!region.name.empty()) return region.name;
    const auto earlier = std::count_if(trace.regions.begin(), trace.regions.begin() + id,
                                       [](const Region& each) { return each.name.empty(); });
    return fmt::format("buffer {}", earlier + 1);
}

std::string region_title_at(const Trace& trace, RegionId id, const MemoryState& memory) {
    const Region& buffer = trace.regions[id];
    if (buffer.space != Space::allocation) return region_title(trace, id);
    const auto is_pointer = [&](const Region& each) {
        return each.space == Space::host_variable && trace.types[each.type].kind == TypeKind::pointer;
    };
    bool is_still_to_come = false;
    for (RegionId other = 0; other < std::ssize(trace.regions); ++other) {
        const Region& pointer = trace.regions[other];
        if (!is_pointer(pointer) || pointer.name != buffer.name) continue;
        if (bits_of(trace.types, memory[other], {"", 0, pointer.type}).value_or(0) != 0) return buffer.name;
        is_still_to_come = true;
    }
    if (!is_still_to_come) return region_title(trace, id);
    for (const Step& step : trace.steps) {
        if (std::ranges::count(step.effect.appeared, id) == 0) continue;
        for (const Change& change : step.effect.changes) {
            if (is_pointer(trace.regions[change.region])) return trace.regions[change.region].name;
        }
        break;
    }
    return region_title(trace, id);
}

std::string region_caption(const Region& region) {
    switch (region.space) {
        case Space::host_variable:
            return region.function.empty() || region.function == "main" ? "" : "in " + region.function;
        case Space::host_heap: return "heap";
        case Space::stand_in: return "host's stand-in";
        case Space::pinned: return "pinned";
        case Space::managed: return "managed: both sides reach it";
        case Space::allocation:
            return region.origin.line > 0 ? fmt::format("line {}", region.origin.line) : "";
        case Space::device_symbol: return "__device__";
        case Space::constant_symbol: return "__constant__";
        case Space::argument: return "argument";
    }
    return {};
}

std::string launch_text(const Launch& launch, std::string_view stream) {
    std::string rest =
        launch.shared_bytes == 0 && stream.empty() ? "" : fmt::format(", {}", launch.shared_bytes);
    if (!stream.empty()) rest += fmt::format(", {}", stream);
    return fmt::format("{}<<<{}, {}{}>>>", launch.kernel, dimensions_text(launch.grid),
                       dimensions_text(launch.block), rest);
}

}  // namespace tutor::picture
