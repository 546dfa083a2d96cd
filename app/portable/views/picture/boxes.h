// Fills a box with its name and cells.
#pragma once

#include <span>

#include "views/picture/plan.h"
#include "views/picture/step_memory.h"

namespace tutor::picture {

struct BoxContext {
    const Trace& trace;
    const StepMemory& memory;
    std::span<const Span> marks;
    std::vector<Target> heap_blocks;  ///< Those that kernels have used so far.
    const MatrixShapes& shapes;
    const std::map<RegionId, std::shared_ptr<const StoredBytes>>* samples = nullptr;  ///< Of large matrices.
    bool is_shared = false;  ///< The regions are a launch's shared arrays.
};

Box region_box(const BoxContext& context, RegionId id, const Slot& slot, int strip_lines);

Box heap_box(const Rect& rect);

/// The kernel and its own copies of its arguments, at the top of `room`.
Box kernel_box(const BoxContext& context, const Launch& launch, const Rect& room);

}  // namespace tutor::picture
