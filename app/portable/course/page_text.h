// A page's words for the run on screen.
#pragma once

#include <vector>

#include "course/lesson.h"
#include "course/markdown.h"
#include "trace/trace.h"

namespace tutor::course {

/// Fills the placeholders and picks the passages that hold. `trace` must come from a run with `values`. What
/// it cannot tell (it may be empty or unfinished) reads as "?", and passages that depend on that are left
/// out. Call it when the page or the trace changes, not for each frame.
std::vector<MarkdownBlock> page_text(const Lesson& lesson, const Page& page, const Values& values,
                                     const Trace& trace);

std::vector<MarkdownBlock> passage_text(const Lesson& lesson, const Passage& passage, const Values& values,
                                        const Trace& trace);

/// The parameters whose labels the page or its questions name in italics, as in "move *Elements*".
std::vector<Parameter> parameters_named(const Lesson& lesson, const Page& page);

Passage passage_of(const Lesson& lesson, const Page& page);

/// The placeholders and conditions, in what is shown, that the run leaves unknown. Like the functions above,
/// it throws LessonError for a mistake in the text, which load_lesson has already ruled out.
std::vector<std::string> unknowns_in(const Lesson& lesson, const Passage& passage, const Values& values,
                                     const Trace& trace);

}  // namespace tutor::course
