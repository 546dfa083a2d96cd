// What one export holds: a lesson's runs at a few settings, or one run alone.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.h"
#include "course/matrices.h"
#include "export/kernel_stops.h"
#include "trace/trace.h"
#include "views/picture/matrix.h"

namespace tutor::exporting {

/// An export is handed to others, so it names no folder of the machine that made it.
/// Takes the sources' and the compiled program's folders out of its output, where __FILE__ puts
/// them, and cuts every absolute path in a tool's message down to the file's name.
Trace without_local_paths(Trace trace);

struct Preset {
    std::string label;  ///< "Defaults", "Elements: 512"
    course::Values values;
    Trace trace;
    std::vector<int> marked_lines;  ///< Of the main file: those that differ from `compared_with`.
    std::string compared_with;
    std::string build_command;
    KernelStops inside;
    picture::ShapeChoices shapes;
    picture::Thumbnails thumbnails;
};

struct Recording {
    std::optional<course::Lesson> lesson;
    std::vector<Preset> presets;            ///< At least one.
    std::vector<std::size_t> page_presets;  ///< For each page, the preset that it is written for.
};

/// Of those that change one thing; a lesson gets more only if its pages ask for more. Settings are then
/// combined, up to the second number.
constexpr std::size_t most_presets = 6;
constexpr std::size_t most_combined_presets = 9;

using RunLesson = std::function<Trace(const course::Values&)>;
/// Answers a question about the run that RunLesson gave for these values.
using ReplayLesson = std::function<ReplayAnswer(const course::Values&, const std::shared_ptr<const Trace>&,
                                                const ReplayQuestion&)>;

/// Runs the lesson as each page sets it; then with each other setting of a toggle or a choice, and with a few
/// whole numbers at their highest, and with both together, while there is room. `settings` replace the
/// defaults. With no `replay`, a page that opens inside a kernel shows its launch.
Recording record_lesson(const course::Lesson& lesson, const course::Values& settings, const RunLesson& run,
                        const ReplayLesson& replay = {});

Recording record_run(Trace trace);

/// Samples of the large matrices at each step, or of a long run at its first steps and its last. Empty if the
/// simulator cannot give them.
picture::Thumbnails fetch_thumbnails(const Trace& trace, const picture::ShapeChoices& choices,
                                     const kernel::Ask& ask);

}  // namespace tutor::exporting
