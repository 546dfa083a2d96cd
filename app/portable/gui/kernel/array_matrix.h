// One of a kernel's arrays at this stop, as a matrix or an image.
#pragma once

#include "gui/kernel/array_box.h"

namespace tutor::gui {

/// `view` has columns, and its values give the range of the colours. The result refers to the debugger, so it
/// is good for one frame.
picture::Matrix matrix_at_stop(const ArrayView& view, const kernel::Debugger& debugger);

}  // namespace tutor::gui
