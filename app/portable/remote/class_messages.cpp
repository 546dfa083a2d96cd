#include "remote/class_messages.h"

#include "remote/json_line.h"

namespace tutor::remote {

constexpr auto names(ClassRequest::Kind /*value*/) {
    return std::array{"join", "vote", "follow", "lead", "open", "reveal", "again", "close", "go"};
}

std::string encode(const ClassRequest& request) {
    return to_json_line(request);
}

std::string encode(const ClassState& state) {
    return to_json_line(state);
}

ClassRequest decode_class_request(std::string_view line) {
    MemoryBudget budget(most_unpacked_bytes);
    return from_json_line<ClassRequest>(line, budget);
}

ClassState decode_class_state(std::string_view line) {
    MemoryBudget budget(most_unpacked_bytes);
    return from_json_line<ClassState>(line, budget);
}

}  // namespace tutor::remote
