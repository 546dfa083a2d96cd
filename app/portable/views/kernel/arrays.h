// The memory that a kernel reaches, with the names and types that its source gives it.
#pragma once

#include "trace/cells.h"
#include "views/kernel/cursor.h"

namespace tutor::kernel {

/// A target, seen as numbered cells: one for each number, character or pointer in it.
struct Array {
    Target target;
    std::string name;                          ///< What the kernel calls it, where that is known.
    std::string caption;                       ///< "__shared__", or the host's name for it.
    std::string host_name;                     ///< Empty unless the host calls it something else.
    const std::vector<Type>* types = nullptr;  ///< The log's, the trace's, or a table that lives forever.
    Region region;                             ///< Its size and type, in the form that trace/cells.h reads.
    std::uint64_t element_size = 1;
    std::vector<Cell> element_cells;  ///< Several, if the elements are structs.
    std::int64_t columns = 0;         ///< The cells in a row, if it is a matrix.

    bool holds(std::int64_t offset) const { return static_cast<std::uint64_t>(offset) < target.size; }
    std::int64_t cells() const;
    /// Both go on past the array's ends.
    std::int64_t cell_of(std::int64_t offset) const;
    std::int64_t offset_of(std::int64_t cell) const;

    /// "tile[1][2]", "range.first", or an address where there is no memory.
    std::string cell_name(std::int64_t offset) const;
    /// Of `size` bytes at this offset: one value, or several if the access was wider than a cell.
    std::string value_text(std::int64_t offset, std::span<const std::uint8_t> bytes) const;
};

/// What is known of an array's type. With no `type`, the trace's region gives it, or else `access_size`.
struct TypeHint {
    const std::vector<Type>* types = nullptr;
    TypeId type = 0;
    std::uint32_t access_size = 4;
    std::optional<bool> floating;  ///< If it is not known either, cells are shown in hexadecimal.
};

/// `step` is a launch with a report. The trace must outlive the array.
Array array_for(const Trace& trace, StepIndex step, Target target, const TypeHint& hint);

/// Indexed as the log's arrays are. The log must outlive them too.
std::vector<Array> arrays_of(const Trace& trace, StepIndex step, const BlockLog& log);

bool is_shared(const Target& target);

}  // namespace tutor::kernel
