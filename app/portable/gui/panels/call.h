// The current step in words: the call, its arguments and its result; and why a run stopped.
#pragma once

#include "gui/basics/canvas.h"
#include "trace/position.h"
#include "views/picture/calls.h"

namespace tutor::gui {

using picture::ending_text;
using picture::EndingText;
using picture::result_text;

/// The same for every step of the trace, so that what is below stays put.
float call_height(const Canvas& window, float width, const Trace& trace);

bool nothing_ran(const Trace& trace);

void draw_call(const Canvas& window, const Rect& rect, const Trace& trace, const Position& position);

/// What must stay in view at every step: why the run stopped short, and the trace's notices.
/// `with_ending` is false while a lesson keeps the outcome back. The height is 0 when there is nothing.
float notices_height(const Canvas& window, float width, const Trace& trace, bool with_ending);
void draw_notices(const Canvas& window, const Rect& rect, const Trace& trace, bool with_ending);

}  // namespace tutor::gui
