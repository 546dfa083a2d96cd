// Build options as the words of an nvcc command line, and back.
#pragma once

#include <span>

#include "trace/build.h"

namespace tutor {

/// As `-x cu` is kept among a build's flags.
constexpr std::string_view all_files_are_cuda = "--x=cu";

/// Whether nvcc compiles a file of this name: .cu, .cpp, .c and their like, in any letter case.
bool is_source_name(const std::filesystem::path& file);

/// Reads what follows `nvcc main.cu`. Paths that start at `from` are made to start at `main_folder`. Words
/// that say how to optimise or where to write are dropped, since the probe decides those. Throws BadSource.
BuildOptions parse_nvcc_words(std::span<const std::string> words, const std::filesystem::path& from = {},
                              const std::filesystem::path& main_folder = {});

std::vector<std::string> nvcc_words(const BuildOptions& options);

}  // namespace tutor
