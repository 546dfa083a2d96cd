// The forms in which grade gives its marks.
#pragma once

#include <span>

#include "engine/engine.h"

namespace tutor::grading {

struct Mark {
    std::string student;
    std::string submission;  ///< The program that was marked, or what was handed in instead.
    engine::Verdict verdict;
    std::vector<SourceFile> sources;
};

/// A row for each student. docs/homework.md has the columns.
std::string marks_csv(const course::Exercise& exercise, std::span<const Mark> marks);

/// One HTML page for each, named after the student. Throws std::system_error.
void write_feedback(const course::Exercise& exercise, std::span<const Mark> marks,
                    const std::filesystem::path& folder);

/// Gradescope's results.json.
std::string gradescope_results(const course::Exercise& exercise, const Mark& mark);

}  // namespace tutor::grading
