#include "views/kernel/array_marks.h"

#include <algorithm>
#include <bit>

#include "views/kernel/arithmetic.h"
#include "views/kernel/navigation.h"
#include "views/picture/wording.h"

namespace tutor::kernel {
namespace {

/// A table of rows can have thousands.
constexpr std::size_t most_arrays = 24;

/// A vector access covers several.
template <typename Visit>
void for_each_cell(const Array& array, const BlockEvent& event, const Visit& visit) {
    std::size_t slot = 0;
    for (LaneMask rest = event.lanes; rest != 0; rest &= rest - 1) {
        const std::int64_t offset = event.offsets[slot++];
        const std::int64_t first = array.cell_of(offset);
        const std::int64_t last = array.holds(offset) ? array.cell_of(offset + event.size - 1) : first;
        for (std::int64_t cell = first; cell <= last; ++cell) visit(cell, std::countr_zero(rest));
    }
}

}  // namespace

std::vector<std::map<std::int64_t, CellMark>> marks_of_line(const ThreadAtStop& at) {
    std::vector<std::map<std::int64_t, CellMark>> marks(at.arrays.size());
    for (const BlockEvent* event : at.line_events()) {
        if (event->offsets.empty()) continue;
        for_each_cell(at.arrays[event->array], *event, [&](std::int64_t cell, int lane) {
            CellMark& mark = marks[event->array][cell];
            if (event->kind != BlockEvent::Kind::write) mark.readers |= LaneMask{1} << lane;
            if (event->kind != BlockEvent::Kind::read) mark.writers |= LaneMask{1} << lane;
        });
    }
    Goal warp_before{.thread = at.thread, .follow = Follow::warp, .direction = Direction::backwards};
    const std::optional<StopNumber> before = find_stop(at.cursor, at.cursor.number(), warp_before);
    if (!before) return marks;
    // By the events' numbers, since a line that calls a function has only partly run at that function's
    // stops.
    const auto index_at = [&](const BlockStop& stop) {
        return std::min<std::uint64_t>(stop.events_before - at.log.first_event, at.log.events.size());
    };
    for (auto index = index_at(at.cursor.stop_at(*before)); index < index_at(at.cursor.stop()); ++index) {
        const BlockEvent& event = at.log.events[index];
        if (event.offsets.empty() || event.kind == BlockEvent::Kind::read || event.faulted ||
            event.warp != warp_of(at.thread))
            continue;
        for_each_cell(at.arrays[event.array], event,
                      [&](std::int64_t cell, int) { marks[event.array][cell].changed = true; });
    }
    return marks;
}

std::vector<std::optional<std::int64_t>> cells_in_focus(const ThreadAtStop& at) {
    enum class Claim { none, block, warp_now, thread, thread_now };
    std::vector<Claim> claims(at.arrays.size());
    std::vector<std::optional<std::int64_t>> cells(at.arrays.size());
    const StopNumber now = at.group.number.value_or(at.cursor.number());
    for (const BlockEvent& event : at.log.events) {
        if (event.offsets.empty()) continue;
        const bool is_own = has_thread(event.warp, event.lanes, at.thread);
        const Claim claim = event.stop == now ? (is_own ? Claim::thread_now : Claim::warp_now)
                            : is_own          ? Claim::thread
                                              : Claim::block;
        Claim& held = claims[event.array];
        if (claim < held || (claim == held && (claim != Claim::thread || event.stop > now))) continue;
        held = claim;
        cells[event.array] =
            at.arrays[event.array].cell_of(event.offsets[is_own ? slot_of(event, lane_of(at.thread)) : 0]);
    }
    return cells;
}

std::vector<std::vector<std::int64_t>> cells_touched(const BlockLog& log, const std::vector<Array>& arrays) {
    std::vector<std::vector<std::int64_t>> cells(arrays.size());
    for (const BlockEvent& event : log.events) {
        // Shared memory is the block's own, so there is nothing to learn from where it has been.
        if (event.offsets.empty() || is_shared(arrays[event.array].target)) continue;
        for_each_cell(arrays[event.array], event,
                      [&](std::int64_t cell, int) { cells[event.array].push_back(cell); });
    }
    for (std::vector<std::int64_t>& touched : cells) {
        std::ranges::sort(touched);
        touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    }
    return cells;
}

std::pair<std::int64_t, std::int64_t> corner_touched(const BlockLog& log, const std::vector<Array>& arrays,
                                                     int array, std::int64_t row_length) {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    for (const BlockEvent& event : log.events) {
        if (event.offsets.empty() || static_cast<int>(event.array) != array) continue;
        for_each_cell(arrays[array], event, [&](std::int64_t cell, int) {
            rows = std::max(rows, cell / row_length + 1);
            columns = std::max(columns, cell % row_length + 1);
        });
    }
    return {rows, columns};
}

std::vector<int> arrays_to_show(const BlockLog& log, const std::vector<Array>& arrays, std::uint32_t thread) {
    const std::size_t never = log.events.size();
    std::vector<std::size_t> first_use(arrays.size(), never);
    std::vector<bool> is_threads(arrays.size());
    for (std::size_t index = 0; index < log.events.size(); ++index) {
        const BlockEvent& event = log.events[index];
        if (event.offsets.empty()) continue;
        first_use[event.array] = std::min(first_use[event.array], index);
        if (has_thread(event.warp, event.lanes, thread)) is_threads[event.array] = true;
    }
    std::vector<int> shown;
    for (int index = 0; index < std::ssize(arrays); ++index) {
        const Target& target = arrays[index].target;
        if (target.space != KernelSpace::nowhere && (first_use[index] < never || is_shared(target)))
            shown.push_back(index);
    }
    if (shown.size() > most_arrays) {
        std::stable_partition(shown.begin(), shown.end(), [&](int index) { return is_threads[index]; });
        shown.resize(most_arrays);
    }
    std::ranges::stable_sort(shown, {}, [&](int index) {
        return std::tuple(arrays[index].cells() == 1, !is_shared(arrays[index].target), first_use[index]);
    });
    return shown;
}

CellValue value_of(const BlockCursor& cursor, const std::vector<Array>& arrays, int array, std::int64_t cell,
                   bool with_text) {
    const Array& named = arrays[array];
    const std::int64_t each = std::ssize(named.element_cells);
    const Cell typed{"", 0, named.element_cells[(cell % each + each) % each].type};
    const Type& type = (*named.types)[typed.type];
    const Contents contents =
        cursor.memory(array, named.offset_of(cell), std::min<std::uint64_t>(type.size, 16));
    CellValue value{.state = state_of(*named.types, contents, typed)};
    if (value.state == ByteState::unwritten) value.text = "?";
    if (const auto bits = bits_of(*named.types, contents, typed)) {
        if (with_text) value.text = picture::short_value_text(type, *bits);
        if (type.size >= 1 && type.size <= 8) value.number = Number{type.kind, type.size, *bits}.real();
    }
    return value;
}

std::vector<std::size_t> longest_values(const BlockLog& log, const std::vector<Array>& arrays) {
    constexpr std::size_t most_letters = 11;
    std::vector<std::vector<const BlockEvent*>> accesses(arrays.size());
    for (const BlockEvent& event : log.events) {
        if (!event.offsets.empty() && !event.faulted) accesses[event.array].push_back(&event);
    }
    std::vector<std::size_t> letters(arrays.size(), 2);
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        const std::size_t count = accesses[index].size();
        for (std::size_t back = 0; back < count; back += 1 + count / 64) {
            const BlockEvent& event = *accesses[index][count - 1 - back];
            const Array& array = arrays[index];
            const std::size_t size =
                std::min<std::size_t>(event.size, (*array.types)[array.element_cells[0].type].size);
            for (std::size_t slot = 0; slot < event.offsets.size() &&
                                       (event.unwritten == 0 || event.kind != BlockEvent::Kind::read);
                 ++slot) {
                const std::string text = array.value_text(
                    event.offsets[slot], std::span(event.values).subspan(slot * event.size, size));
                letters[index] = std::clamp(text.size(), letters[index], most_letters);
            }
        }
    }
    return letters;
}

}  // namespace tutor::kernel
