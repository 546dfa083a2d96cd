// Whether a lesson behaves as its text says.
#pragma once

#include <string>
#include <vector>

#include "course/lesson.h"
#include "views/kernel/stepper.h"

namespace tutor::course {

/// The defaults, each other setting of each toggle and choice, and what each page sets; then each of those
/// with every other parameter at each of its ends in turn.
std::vector<Values> cases_of(const Lesson& lesson);

/// "NAME=VALUE" for each value that is not the default.
std::vector<std::string> assignments_of(const Lesson& lesson, const Values& values);

/// "file:line: what is wrong" for each expectation that fails, and each page that the run cannot fill in.
std::vector<std::string> check_run(const Lesson& lesson, const Values& values, const Trace& trace);

/// The same for each part of the text that the app cannot draw, such as an image.
std::vector<std::string> check_text(const Lesson& lesson);

/// The same for each place inside a kernel that a page opening with these values names, and the run lacks.
std::vector<std::string> check_places_inside(const Lesson& lesson, const Values& values,
                                             const std::shared_ptr<const Trace>& trace,
                                             const kernel::Ask& ask);

}  // namespace tutor::course
