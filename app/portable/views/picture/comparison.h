// A buffer's values before and after a step, or a whole run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/position.h"

namespace tutor::picture {

struct ComparedCell {
    std::string index;
    std::string before;
    std::string after;
    bool changed = false;
    bool is_text = false;
};

struct Comparison {
    std::vector<ComparedCell> cells;
    bool cut_short = false;  ///< The region is longer than the trace's preview of it.
};

/// Across the call. If that leaves the region alone, across the host's code that led up to it.
Comparison compare_step(const Trace& trace, RegionId id, const Position& position);

/// The first values that it ever held, against its last.
Comparison compare_run(const Trace& trace, RegionId id);

/// The region most worth comparing at a position: the largest that the nearest step up to there wrote,
/// else the largest that any step copies from, if it exists by then.
std::optional<RegionId> region_to_compare(const Trace& trace, const Position& position);

}  // namespace tutor::picture
