// Jobs for programs that are on this machine's disk. Both functions throw BadSource and OverLimit.
#pragma once

#include "compiler/compiler.h"
#include "course/exercise.h"
#include "engine/job.h"

namespace tutor::engine {

inline Job file_job(const compiler::Request& source, std::vector<std::string> arguments = {},
                    Where where = Where::automatic) {
    return {.build = compiler::read_build(source),
            .arguments = std::move(arguments),
            .where = where,
            .confined = source.confined};
}

/// The files that a student gets with an exercise. Throws BadSource if they cannot be handed out.
inline std::vector<SourceFile> given_sources(const course::Exercise& exercise) {
    std::vector<SourceFile> sources =
        file_job({.file = exercise.broken, .origin = Origin::course}).build.sources;
    for (const SourceFile& source : sources) {
        std::error_code no_solution;
        if (std::filesystem::equivalent(exercise.broken.parent_path() / source.name, exercise.solution,
                                        no_solution))
            throw BadSource(exercise.broken.string() + " includes the solution");
        if (source.name.starts_with("..") || source.name.starts_with('/'))
            throw BadSource(exercise.broken.string() + " includes " + source.name +
                            "; move that into its folder");
    }
    return sources;
}

/// The run of a lesson's own program with these values.
inline Job lesson_job(const course::Lesson& lesson, const course::Values& values,
                      Where where = Where::automatic,
                      std::uint64_t most_source_bytes = storage::most_source_bytes) {
    const course::Invocation invocation = invocation_of(lesson, values);
    Job job = file_job({.file = invocation.file,
                        .defines = invocation.defines,
                        .optimize = invocation.optimize,
                        .most_source_bytes = most_source_bytes,
                        .origin = Origin::course},
                       invocation.arguments, where);
    job.count_cost = lesson.asks_about_cost;
    job.unedited_lesson = is_shipped(lesson);
    return job;
}

}  // namespace tutor::engine
