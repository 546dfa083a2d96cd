#pragma once

#include "compiler/compiler.h"

namespace tutor::compiler {

inline Program compile_file(const Request& request, Conditions conditions = {},
                            const std::stop_token& stop = {}) {
    conditions.confined = request.confined;
    return compiler::compile(compiler::read_build(request), conditions, stop);
}

}  // namespace tutor::compiler
