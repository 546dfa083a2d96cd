#include "views/kernel/arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "views/picture/wording.h"

namespace tutor::kernel {
namespace {

/// Far beyond any real offset, and small enough that sums of a few cannot overflow.
constexpr std::int64_t farthest_offset = std::int64_t{1} << 60;

std::string caption_of(KernelSpace space) {
    switch (space) {
        case KernelSpace::constant: return "__constant__";
        case KernelSpace::shared:
        case KernelSpace::dynamic_shared: return "shared";
        case KernelSpace::local: return "local";
        case KernelSpace::device_heap: return "device heap";
        case KernelSpace::nowhere: return "no memory here";
        default: return "global";
    }
}

/// For memory that has no type: 1, 2, 4 and 8 bytes as hexadecimal, as integers, and as floats.
const std::vector<Type>& plain_types() {
    static const std::vector<Type> types = [] {
        std::vector<Type> all;
        for (const TypeKind kind : {TypeKind::opaque, TypeKind::signed_integer, TypeKind::floating}) {
            for (const std::uint64_t size : {1, 2, 4, 8}) all.push_back({"", kind, size});
        }
        return all;
    }();
    return types;
}

TypeId plain_type(const TypeHint& hint) {
    const int width = std::countr_zero(std::bit_floor(std::clamp(hint.access_size, 1U, 8U)));
    return width + (!hint.floating ? 0 : *hint.floating && width >= 2 ? 8 : 4);
}

/// The argument or the symbol that points at the start of the target.
std::string pointer_name(const Trace& trace, const Launch& launch, const Target& target,
                         const PointerOrigin& origin) {
    if (origin.value != target.base) return "";
    const auto name_at = [&](RegionId id, Address offset) {
        const Region& region = trace.regions[id];
        const Cell cell = cell_at(trace.types, region, static_cast<std::int64_t>(offset));
        const bool is_named_pointer =
            !region.name.empty() && trace.types[cell.type].kind == TypeKind::pointer;
        return is_named_pointer ? region.name + cell.path : "";
    };
    if (origin.kind == PointerOrigin::Kind::argument &&
        static_cast<std::size_t>(origin.argument) < launch.arguments.size())
        return name_at(launch.arguments[origin.argument], origin.at);
    if (origin.kind != PointerOrigin::Kind::memory) return "";
    for (const Footprint& footprint : launch.report->footprints) {
        const Target& holder = footprint.target;
        if (holder.region && origin.at - holder.base < holder.size)
            return name_at(*holder.region, origin.at - holder.base);
    }
    return "";
}

/// A replay's targets are matched with those of the launch's own report by address.
void name_array(const Trace& trace, const Launch& launch, Array& array) {
    Target& target = array.target;
    if (target.region >= std::ssize(trace.regions)) target.region.reset();
    const auto learn_from = [&](const auto& known) {
        if (known.target.space != target.space || known.target.base != target.base) return;
        target.region = known.target.region;
        if (array.name.empty()) array.name = pointer_name(trace, launch, target, known.origin);
    };
    std::ranges::for_each(launch.report->footprints, learn_from);
    std::ranges::for_each(launch.report->facts, learn_from);

    array.caption = caption_of(target.space);
    const std::string host_name = target.region ? trace.regions[*target.region].name : "";
    if (array.name.empty()) array.name = host_name.empty() ? target.name : host_name;
    if (host_name != array.name) array.host_name = host_name;
    if (!array.host_name.empty()) array.caption += ", " + host_name;
    if (array.name.empty()) array.name = target.space == KernelSpace::nowhere ? "address" : "memory";
}

void type_array(const Trace& trace, const TypeHint& hint, Array& array) {
    const Region* known = array.target.region ? &trace.regions[*array.target.region] : nullptr;
    const bool is_variable =
        known && (known->space == Space::device_symbol || known->space == Space::constant_symbol);
    array.region = known ? *known : Region{.space = Space::device_symbol, .size = array.target.size};
    array.types = &trace.types;
    if (known && known->type != 0 && (is_variable || hint.type == 0)) return;
    array.types = hint.type != 0 ? hint.types : &plain_types();
    array.region.type = hint.type != 0 ? hint.type : plain_type(hint);
    // `extern __shared__ float s[]` has the size that the launch gave it.
    const Type& type = (*array.types)[array.region.type];
    if (type.kind == TypeKind::array && type.size != array.target.size) array.region.type = type.element;
}

void shape_array(Array& array) {
    const std::vector<Type>& types = *array.types;
    TypeId element = array.region.type;
    std::uint64_t row_bytes = array.region.pitch;
    for (; types[element].kind == TypeKind::array; element = types[element].element) {
        if (types[element].size < array.target.size) row_bytes = types[element].size;
    }
    array.element_size = std::clamp<std::uint64_t>(types[element].size, 1, farthest_offset);
    array.element_cells =
        cells_of(types, {.space = Space::device_symbol, .size = types[element].size, .type = element});
    if (array.element_cells.empty()) array.element_cells = {{"", 0, element}};
    array.columns = static_cast<std::int64_t>(std::min(row_bytes, array.target.size) / array.element_size *
                                              array.element_cells.size());
    const bool is_array_of_structs = array.element_cells.size() > 1 && array.element_size < array.target.size;
    if (array.columns == 0 && is_array_of_structs) array.columns = std::ssize(array.element_cells);
}

}  // namespace

bool is_shared(const Target& target) {
    return target.space == KernelSpace::shared || target.space == KernelSpace::dynamic_shared;
}

std::int64_t Array::cells() const {
    if (target.size == 0) return 0;
    return cell_of(static_cast<std::int64_t>(std::min<std::uint64_t>(target.size, farthest_offset)) - 1) + 1;
}

std::int64_t Array::cell_of(std::int64_t offset) const {
    offset = std::clamp(offset, -farthest_offset, farthest_offset);
    const auto size = static_cast<std::int64_t>(element_size);
    const std::int64_t element = offset / size - (offset % size < 0 ? 1 : 0);
    const auto after = std::ranges::upper_bound(
        element_cells, static_cast<std::uint64_t>(offset - element * size), {}, &Cell::offset);
    return element * std::ssize(element_cells) + std::max<std::int64_t>(0, after - element_cells.begin() - 1);
}

std::int64_t Array::offset_of(std::int64_t cell) const {
    const std::int64_t each = std::ssize(element_cells);
    const std::int64_t element = cell / each - (cell % each < 0 ? 1 : 0);
    return static_cast<std::int64_t>(element * element_size + element_cells[cell - element * each].offset);
}

std::string Array::cell_name(std::int64_t offset) const {
    offset = std::clamp(offset, -farthest_offset, farthest_offset);
    if (target.space == KernelSpace::nowhere) {
        const bool through_null = name != "address" && offset >= 0 && offset < std::int64_t{1} << 32;
        return through_null ? fmt::format("{}[{}]", name, cell_of(offset))
                            : fmt::format("{:#x}", target.base + offset);
    }
    const std::string path = cell_at(*types, region, offset).path;
    return holds(offset) || path.starts_with('[') ? name + path
                                                  : fmt::format("{}[{}]", name, cell_of(offset));
}

std::string Array::value_text(std::int64_t offset, std::span<const std::uint8_t> bytes) const {
    std::vector<std::string> values;
    for (std::size_t at = 0; at < bytes.size();) {
        const std::int64_t each = std::ssize(element_cells);
        Type type =
            (*types)[element_cells[(cell_of(static_cast<std::int64_t>(offset + at)) % each + each) % each]
                         .type];
        if (type.size == 0 || type.size > std::min<std::size_t>(bytes.size() - at, 8))
            type = {"", TypeKind::opaque, std::min<std::size_t>(bytes.size() - at, 8)};
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes.data() + at, type.size);
        values.push_back(picture::short_value_text(type, bits));
        at += type.size;
    }
    return values.size() == 1 ? values[0] : fmt::format("{{{}}}", fmt::join(values, ", "));
}

Array array_for(const Trace& trace, StepIndex step, Target target, const TypeHint& hint) {
    Array array{std::move(target)};
    name_array(trace, *trace.steps[step].launch, array);
    type_array(trace, hint, array);
    shape_array(array);
    return array;
}

std::vector<Array> arrays_of(const Trace& trace, StepIndex step, const BlockLog& log) {
    std::vector<std::uint32_t> narrowest(log.arrays.size());
    for (const BlockEvent& event : log.events) {
        if (event.offsets.empty()) continue;
        std::uint32_t& size = narrowest[event.array];
        size = size == 0 ? event.size : std::min(size, event.size);
    }
    std::vector<Array> arrays;
    for (const KernelArray& array : log.arrays) {
        const std::uint32_t size = narrowest[arrays.size()];
        arrays.push_back(array_for(trace, step, array.target, {&log.types, array.type, size > 0 ? size : 4}));
    }
    return arrays;
}

}  // namespace tutor::kernel
