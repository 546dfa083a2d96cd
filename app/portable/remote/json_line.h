// One JSON object with the protocol's version, for a struct that describes itself.
#pragma once

#include "remote/run_messages.h"
#include "trace/json_reader.h"

namespace tutor::remote {

/// What reading one stranger's message may take.
constexpr std::uint64_t most_unpacked_bytes = 64 << 20;

std::string to_json_line(const auto& message) {
    BasicJsonWriter<true> json;
    json.object([&] {
        json.key("version").value(server_protocol_version);
        json.fields_of(message);
    });
    return json.text();
}

/// Throws FormatError and OverLimit.
template <typename Fields>
Fields from_json_line(std::string_view line, MemoryBudget& budget) {
    const rapidjson::Document json = parse_object(line, InputLimits().nesting, budget);
    JsonReader reader{json, budget};
    int version = 0;
    reader("version", version);
    if (version != server_protocol_version)
        throw FormatError(fmt::format("its version is {}, and this cuda-tutor speaks version {}", version,
                                      server_protocol_version));
    Fields fields;
    reader.from_json(json, fields);
    return fields;
}

}  // namespace tutor::remote
