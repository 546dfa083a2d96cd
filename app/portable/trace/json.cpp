#include "trace/json.h"

#include <fmt/core.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <utility>

#include "base/input_limits.h"
#include "trace/json_reader.h"
#include "trace/protocol.h"
#include "trace/steps.h"

namespace tutor {
namespace {

constexpr std::array message_names{"hello", "run", "cancel", "update", "question"};

/// An object of one fixed field, then all of `value`'s, and a newline.
template <bool compact>
std::string document(const char* key, const auto& first, const auto& value) {
    BasicJsonWriter<compact> json(1);
    json.object([&] {
        json.key(key).value(first);
        json.fields_of(value);
    });
    return json.text() + '\n';
}

/// Where the string that opens at `at` closes.
std::size_t closing_quote(std::string_view json, std::size_t at) {
    while ((at = json.find('"', at + 1)) != std::string_view::npos) {
        const std::size_t backslashes = at - 1 - json.find_last_not_of('\\', at - 1);
        if (backslashes % 2 == 0) return at;
    }
    return json.size();
}

/// Refuses a text before any memory is spent on it, which RapidJSON has no option for.
void check_limits(std::string_view json, int nesting, MemoryBudget& budget) {
    std::uint64_t values = 1;
    int depth = 0;
    for (std::size_t at = 0; at < json.size(); ++at) {
        switch (json[at]) {
            case '"': at = closing_quote(json, at); break;
            case '[':
            case '{':
                if (++depth > nesting) throw too_deep("the trace", nesting);
                [[fallthrough]];
            case ',':
            case ':': ++values; break;
            case ']':
            case '}': depth = std::max(depth - 1, 0); break;
            default: break;
        }
    }
    budget.spend(values * sizeof(rapidjson::Value));
}

std::string versioned_text(const auto& value) {
    return document<false>("version", trace_version, value);
}

template <typename T>
T read_versioned(std::string_view text, int nesting, MemoryBudget& budget) {
    const auto json = parse_object(text, nesting, budget);
    JsonReader reader{json, budget};
    int version = 0;
    reader("version", version);
    if (version < 1) throw FormatError("it has no \"version\", so cuda-tutor did not write it");
    if (version > trace_version) {
        throw FormatError(fmt::format("its format version is {}, and this cuda-tutor reads up to {}", version,
                                      trace_version));
    }
    T value;
    reader.from_json(json, value);
    return value;
}

/// The app itself writes programs and messages, so one past the default limits is damaged.
auto read_own(std::string_view text, auto read) {
    try {
        MemoryBudget budget{InputLimits()};
        return read(text, InputLimits().nesting, budget);
    } catch (const OverLimit&) {
        throw FormatError("it is too large, or nested too deeply");
    }
}

}  // namespace

rapidjson::Document parse_object(std::string_view text, int nesting, MemoryBudget& budget) {
    check_limits(text, nesting, budget);
    // Iterative, so that no depth of nesting overflows the stack. Not in full precision, where RapidJSON 1.1
    // trusts the exponent too far.
    constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag;
    rapidjson::Document json;
    if (json.Parse<flags>(text.data(), text.size()).HasParseError()) {
        throw FormatError(fmt::format("not valid JSON at byte {}: {}", json.GetErrorOffset(),
                                      rapidjson::GetParseError_En(json.GetParseError())));
    }
    if (!json.IsObject()) throw FormatError("expected a JSON object");
    return json;
}

Message read_message(std::string_view line, int nesting, MemoryBudget& budget) {
    const auto json = parse_object(line, nesting, budget);
    JsonReader reader{json, budget};
    std::string name;
    reader("message", name);
    const std::array<Message, message_names.size()> blanks{Hello{}, RunRequest{}, Cancel{}, Update{},
                                                           ReplayQuestion{}};
    Message message = blanks.at(JsonReader::index_of(name, message_names));
    std::visit([&](auto& body) { reader.from_json(json, body); }, message);
    return message;
}

std::string trace_to_line(const Trace& trace) {
    return document<true>("version", trace_version, trace);
}

Trace read_trace(std::string_view text, int nesting, MemoryBudget& budget) {
    MemoryBudget replayed = budget;
    auto trace = read_versioned<Trace>(text, nesting, budget);
    validate(trace);
    derive_actions(trace);
    for (const Region& region : trace.regions) replayed.spend(4 * std::min(region.size, preview_bytes));
    return trace;
}

std::string trace_to_json(const Trace& trace) {
    return versioned_text(trace);
}

Trace trace_from_json(std::string_view text, const InputLimits& limits) {
    if (text.size() > limits.trace_bytes) throw too_large("the trace", {"trace", limits.trace_bytes});
    MemoryBudget budget(limits);
    return read_trace(text, limits.nesting, budget);
}

std::string program_to_json(const Program& program) {
    return versioned_text(program);
}

Program program_from_json(std::string_view text) {
    return read_own(text, read_versioned<Program>);
}

std::string encode(const Message& message) {
    const char* name = message_names.at(message.index());
    return std::visit([&](const auto& body) { return document<true>("message", name, body); }, message);
}

Message decode(std::string_view line) {
    return read_own(line, read_message);
}

}  // namespace tutor
