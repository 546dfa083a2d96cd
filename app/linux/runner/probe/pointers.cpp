#include "runner/probe/pointers.h"

#include <fmt/core.h>

#include "runner/debug/debug_info.h"

namespace tutor::runner {
namespace {

constexpr int rank_in_a_buffer = 100;
constexpr int rank_in_an_argument = 200;

bool is_allocated(Space space) {
    return space == Space::allocation || space == Space::host_heap || space == Space::pinned ||
           space == Space::managed;
}

std::string name_of_pointer(const RegionTable& regions, RegionId holder, const Cell& pointer) {
    std::string name = regions[holder].name + pointer.path;
    // A container's elements go by the container's own name.
    constexpr std::string_view elements = ".data";
    const Region& region = regions[holder];
    if (name.ends_with(elements) && regions.types()[region.type].name.starts_with("std::"))
        name.resize(name.size() - elements.size());
    return name;
}

std::optional<std::string> host_pointer_to(const RegionTable& regions, Address address) {
    for (const RegionId id : regions.alive()) {
        if (regions[id].space != Space::host_variable) continue;
        for (const PointerCell& cell : pointer_values(regions, id)) {
            if (cell.value == address) return name_of_pointer(regions, id, cell);
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<PointerCell> pointer_values(const RegionTable& regions, RegionId id) {
    std::vector<PointerCell> found;
    for (Cell& cell : pointers_in(regions.types(), regions[id], preview_bytes)) {
        if (const auto value = bits_of(regions.types(), regions.contents(id), cell).value_or(0))
            found.push_back({std::move(cell), value});
    }
    return found;
}

void AllocationNamer::name_all(RegionTable& regions, const std::function<int(RegionId)>& depth_of,
                               Address just_set) {
    std::map<Address, RegionId> buffers;
    for (const RegionId id : regions.alive()) {
        // A __managed__ variable came with its own name.
        const bool is_variable = !regions[id].name.empty() && !name_ranks_.contains(id);
        if (is_allocated(regions[id].space) && !is_variable) buffers[regions[id].address] = id;
    }
    for (const RegionId holder : regions.alive()) {
        const Space space = regions[holder].space;
        const int nearness = space == Space::argument                     ? rank_in_an_argument
                             : is_allocated(space) || is_on_device(space) ? rank_in_a_buffer
                                                                          : depth_of(holder);
        for (const PointerCell& pointer : pointer_values(regions, holder)) {
            const auto found = buffers.find(pointer.value);
            if (found == buffers.end()) continue;
            const RegionId buffer = found->second;
            const TypeId type = regions.types()[pointer.type].element;
            if (regions[buffer].type == 0 && type != 0) regions.revise(buffer).type = type;
            if (regions[holder].name.empty()) continue;
            const bool is_newest = regions[holder].address + pointer.offset == just_set;
            const int rank = 2 * nearness + (is_newest ? 0 : 1);
            const auto [best, is_first] = name_ranks_.try_emplace(buffer, rank);
            if (!is_first && rank >= best->second) continue;
            best->second = rank;
            if (is_newest && type != 0) regions.revise(buffer).type = type;
            regions.revise(buffer).name = name_of_pointer(regions, holder, pointer);
        }
    }
}

void borrow_type(RegionTable& regions, RegionId buffer, RegionId from) {
    const auto& types = regions.types();
    TypeId type = regions[from].type;
    while (types[type].kind == TypeKind::array || types[type].name.starts_with("std::array")) {
        if (types[type].kind == TypeKind::record && types[type].fields.empty()) return;
        type = types[type].kind == TypeKind::array ? types[type].element : types[type].fields.front().type;
    }
    const bool fits = types[type].size != 0 && regions[buffer].size % types[type].size == 0;
    if (regions[buffer].type == 0 && type != 0 && fits) regions.revise(buffer).type = type;
}

std::string pointer_text(const RegionTable& regions, const Span& target) {
    const Region& region = regions[target.region];
    // Host code cannot name a symbol's device address, so it came through a pointer of the host's.
    if (region.space == Space::device_symbol || region.space == Space::constant_symbol) {
        if (const auto name = host_pointer_to(regions, region.address + target.offset)) return *name;
    }
    if (region.name.empty())
        return value_text(regions.types()[untyped_pointer], region.address + target.offset);
    // Until a buffer has a type, as after cuMemAlloc, an index would count bytes and look like an element's.
    if (target.offset != 0 && region.type == 0)
        return fmt::format("{} + {} byte{}", region.name, target.offset, target.offset == 1 ? "" : "s");
    if (target.offset != 0) return "&" + region.name + cell_at(regions.types(), region, target.offset).path;
    const bool decays = is_allocated(region.space) || is_block(regions.types(), region) ||
                        regions.types()[region.type].kind == TypeKind::array;
    return decays ? region.name : "&" + region.name;
}

}  // namespace tutor::runner
