// Which cells of the arrays a line reads and writes, and which the block touches at all.
#pragma once

#include "views/kernel/thread_at_stop.h"

namespace tutor::kernel {

struct CellMark {
    LaneMask readers = 0;  ///< Lanes of the warp in view. An atomic is in both.
    LaneMask writers = 0;
    bool changed = false;  ///< By the line that the warp has just run.
};

/// For each array, its marked cells by number. They may lie outside it.
std::vector<std::map<std::int64_t, CellMark>> marks_of_line(const ThreadAtStop& at);

/// For each array, the cell to keep in view: the one that the thread touches on this line, or touched last,
/// or will touch first; or failing that, one that its block touches. Empty for an array that the block leaves
/// alone.
std::vector<std::optional<std::int64_t>> cells_in_focus(const ThreadAtStop& at);

/// For each array, the cells that the block touches on this page, rising.
std::vector<std::vector<std::int64_t>> cells_touched(const BlockLog& log, const std::vector<Array>& arrays);

/// How many rows and columns of a matrix, from its corner, hold all that the block touches on this page.
std::pair<std::int64_t, std::int64_t> corner_touched(const BlockLog& log, const std::vector<Array>& arrays,
                                                     int array, std::int64_t row_length);

/// The arrays to show: shared memory first, and single values last. Of a great many, those of this thread.
std::vector<int> arrays_to_show(const BlockLog& log, const std::vector<Array>& arrays, std::uint32_t thread);

struct CellValue {
    std::string text;  ///< "?" if never written. Empty if the log does not hold it.
    std::optional<double> number;
    ByteState state = ByteState::unreadable;
};

CellValue value_of(const BlockCursor& cursor, const std::vector<Array>& arrays, int array, std::int64_t cell,
                   bool with_text);

/// For each array, how many letters its values need, judged from a sample of the page's accesses.
std::vector<std::size_t> longest_values(const BlockLog& log, const std::vector<Array>& arrays);

}  // namespace tutor::kernel
