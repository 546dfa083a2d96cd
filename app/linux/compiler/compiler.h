// Turns a .cu file into a program that a runner can load.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "storage/sources.h"
#include "trace/build.h"
#include "trace/failure.h"

namespace tutor::compiler {

/// For all the tools of one compilation together. A few lines of macros or templates can exceed any of them.
struct CompileLimits {
    double seconds = 120;
    std::uint64_t memory_bytes = std::uint64_t{4} << 30;
    std::uint64_t file_bytes = std::uint64_t{1} << 30;

    bool operator==(const CompileLimits&) const = default;
};

struct Conditions {
    int gpu_architecture = 0;  ///< Adds native code for this GPU, such as 90, when nvcc has to run.
    bool confined = false;     ///< Other people's code: nvcc runs in a sandbox, or not at all.
    CompileLimits limits;
};

using Request = storage::SourceRequest;

/// nvcc is needed and cannot run. The message says what to install.
struct NoCompiler : std::runtime_error {
    explicit NoCompiler(const std::string& message, Failure cause = Failure::no_compiler)
        : std::runtime_error(message), failure(cause) {}
    Failure failure;
};

/// Takes the program from those built with the app or from the cache, and runs nvcc only otherwise.
/// A program that does not compile, or whose compilation was stopped, has an empty `library`.
/// Throws NoCompiler, and OverLimit for a source that makes nvcc run away.
Program compile(const Build& build, const Conditions& conditions = {}, const std::stop_token& stop = {});

/// Reads the file and its includes. Throws BadSource and OverLimit.
Build read_build(const Request& request);

/// Compiles the lessons' programs with the app, so that they need no nvcc, and removes any others. Each has
/// native code for the main GPU generations; one that nvcc rejects is kept with its messages. Throws
/// std::runtime_error.
void build_ahead(const std::vector<Request>& requests);

}  // namespace tutor::compiler
