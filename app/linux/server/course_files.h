// The course that a server offers, and the files of it that a page gets. Those hold no solution.
#pragma once

#include "course/exercise.h"

namespace tutor::server {

struct ServedCourse {
    course::Course course;  ///< It has a lesson.
    std::vector<course::Exercise> exercises;
};

/// The app's own, and those in the lecturer's folder if it is not empty. Throws LessonError and OverLimit.
ServedCourse load_served_course(const std::filesystem::path& folder, const InputLimits& limits);

/// JSON: each file's text, by the path under which the page keeps it. Throws BadSource and std::system_error.
std::string course_files_json(const ServedCourse& served);

}  // namespace tutor::server
