// The comparisons that keep a line's indices in range.
#pragma once

#include "findings/source_code.h"

namespace tutor::findings {

/// `value < limit`, however it is written: `if (i >= n) return` is the same bound on the lines after it.
struct Bound {
    Tokens value;
    const Token* comparison = nullptr;
    Tokens limit;
    bool is_upper = true;
    bool is_inclusive = false;   ///< The value may equal the limit.
    std::optional<Guard> guard;  ///< Empty for the condition of a `?`.

    Tokens whole() const { return {value.data(), limit.data() + limit.size()}; }
};

bool ends_in_minus_one(Tokens limit);

/// Those that hold where the line's last statement runs, from the outermost in.
std::vector<Bound> bounds_at(const SourceCode& code, Tokens line);

}  // namespace tutor::findings
