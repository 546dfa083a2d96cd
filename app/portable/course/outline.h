// The parts of a lesson's program: its kernels, and the routine lines that can be folded away.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tutor::course {

/// Which routine lines a lesson wants out of the way.
struct Folding {
    bool arguments = false;
    bool printing = false;

    bool operator==(const Folding&) const = default;
};

/// Lines that are not shown.
struct Fold {
    int first = 0;
    int last = 0;
    std::string summary;  ///< Stands in their place. Empty for a fold that takes no row.

    bool operator==(const Fold&) const = default;
};

struct FunctionLines {
    std::string name;
    int first = 0;
    int last = 0;
    bool is_kernel = false;
};

struct Outline {
    std::vector<FunctionLines> functions;
    std::vector<int> symbols;  ///< The lines that declare a `__device__` variable or its like.
    std::vector<Fold> folds;   ///< In order. None holds a CUDA call or device code.
};

Outline outline_of(std::string_view source, Folding folding);

/// The numbers of the lines that hold any of these texts, rising.
std::vector<int> lines_holding(std::string_view source, std::span<const std::string> texts);

/// The folds that hide none of these lines.
std::vector<Fold> folds_sparing(std::vector<Fold> folds, std::span<const int> lines);

}  // namespace tutor::course
