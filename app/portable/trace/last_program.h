// A slider asks for the same program again and again, so both ends of a channel remember the last one.
#pragma once

#include <optional>

#include "trace/run_request.h"

namespace tutor {

class LastProgram {
public:
    /// For the sender: whether the receiver has this program. From now on it will.
    bool is_repeated(const Program& program) {
        if (last_ == program) return true;
        last_ = program;
        return false;
    }

    /// For the receiver: puts back a program that the sender left out.
    void complete(RunRequest& request) {
        if (!request.same_program)
            last_ = request.program;
        else if (last_)
            request.program = *last_;
    }

private:
    std::optional<Program> last_;
};

}  // namespace tutor
