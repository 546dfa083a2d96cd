// A message is a JSON object, and then its trace or question as another, with a tab between.
#include "remote/run_messages.h"

#include "base/text.h"
#include "remote/json_line.h"

namespace tutor::engine {

constexpr auto names(Where /*value*/) {
    return std::array{"auto", "gpu", "simulator"};
}
constexpr auto names(Verdict::Kind /*value*/) {
    return std::array{"solved", "not_solved", "not_judged"};
}

}  // namespace tutor::engine

namespace tutor::remote {

constexpr auto names(Request::Kind /*value*/) {
    return std::array{"run", "judge", "ask", "cancel"};
}
constexpr auto names(Reply::Kind /*value*/) {
    return std::array{"status", "queued", "early", "result", "verdict", "answer", "refused"};
}

namespace {

struct RequestFields : Request {
    std::vector<RegionId> regions;  ///< Of the question's memory queries, which a runner is not told.

    void describe_to(auto& io) {
        io("kind", kind)("id", id)("exercise", exercise)("subject", subject)("regions", regions);
        io("sources", job.build.sources)("defines", job.build.defines)("optimize", job.build.optimize);
        io("options", job.build.options)("arguments", job.arguments)("where", job.where);
        io.hex("input", job.input);
        io("limits", job.limits)("start_time", job.start_time)("count_cost", job.count_cost);
        io("checks_every_block", job.checks_every_block)("device", job.device);
        io("lesson", job.lesson)("settings", job.settings);
        io("confined", job.confined)("in_scratch_folder", job.in_scratch_folder);
    }
};

struct PartFields : course::MarkedPart {
    void describe_to(auto& io) { io("name", name)("marks", marks)("out_of", out_of)("reason", reason); }
};

struct ReplyFields : Reply {
    std::optional<LaunchProgress> progress;  ///< A saved trace has none.
    std::vector<PartFields> parts;

    void describe_to(auto& io) {
        io("kind", kind)("id", id)("reason", reason)("gpu", gpu)("place", place)("progress", progress);
        io("verdict", verdict.kind)("inputs_passed", verdict.inputs_passed)("shortfall", verdict.reason);
        io("arguments", verdict.arguments)("parts", parts);
    }
};

void add_part(std::string& line, std::string_view part) {
    line.append("\t").append(trim(part));
}

template <typename Body>
Body body_of(std::string_view part, MemoryBudget& budget) {
    Message message = read_message(part, InputLimits().nesting, budget);
    if (Body* body = std::get_if<Body>(&message)) return std::move(*body);
    throw FormatError("its second part is of the wrong kind");
}

std::string_view take_part(std::string_view& line) {
    const std::string_view part = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(line.size(), part.size() + 1));
    return part;
}

}  // namespace

std::string encode(const Request& request) {
    RequestFields fields{request};
    for (const MemoryQuery& query : request.question.memory) fields.regions.push_back(query.region);
    std::string line = to_json_line(fields);
    if (request.kind == Request::Kind::ask) add_part(line, tutor::encode(request.question));
    if (request.kind == Request::Kind::ask && request.trace) add_part(line, trace_to_line(*request.trace));
    return line;
}

std::string encode(const Reply& reply) {
    ReplyFields fields{{reply.kind, reply.id, reply.reason, reply.gpu, reply.place, {}, reply.verdict}};
    if (reply.trace) fields.progress = reply.trace->progress;
    for (const course::MarkedPart& part : reply.verdict.parts) fields.parts.push_back({part});
    std::string line = to_json_line(fields);
    if (reply.trace) add_part(line, trace_to_line(*reply.trace));
    if (reply.kind == Reply::Kind::answer) add_part(line, tutor::encode(Update{.answer = reply.answer}));
    return line;
}

Request decode_request(std::string_view line) {
    MemoryBudget budget(most_unpacked_bytes);
    auto fields = from_json_line<RequestFields>(take_part(line), budget);
    if (fields.kind == Request::Kind::ask) {
        fields.question = body_of<ReplayQuestion>(take_part(line), budget);
        if (fields.regions.size() != fields.question.memory.size())
            throw FormatError("regions: expected one for each memory query");
        for (std::size_t at = 0; at < fields.regions.size(); ++at)
            fields.question.memory[at].region = fields.regions[at];
        if (!line.empty())
            fields.trace = std::make_shared<const Trace>(read_trace(line, InputLimits().nesting, budget));
    }
    return std::move(static_cast<Request&>(fields));
}

Reply decode_reply(std::string_view line) {
    MemoryBudget budget{InputLimits()};
    auto fields = from_json_line<ReplyFields>(take_part(line), budget);
    fields.verdict.parts.assign(fields.parts.begin(), fields.parts.end());
    if (fields.kind == Reply::Kind::early || fields.kind == Reply::Kind::result) {
        Trace trace = read_trace(line, InputLimits().nesting, budget);
        trace.progress = fields.progress;
        fields.trace = std::make_shared<const Trace>(std::move(trace));
    }
    if (fields.kind == Reply::Kind::answer)
        fields.answer = body_of<Update>(line, budget).answer.value_or(ReplayAnswer());
    return std::move(static_cast<Reply&>(fields));
}

bool fits(const ReplayQuestion& question, const Trace& trace) {
    return std::ranges::all_of(question.memory, [&](const MemoryQuery& query) {
        return query.region >= 0 && query.region < std::ssize(trace.regions) && query.step >= 0 &&
               query.step < std::ssize(trace.steps) && query.every > 0 && query.cell_bytes > 0 &&
               query.columns > 0;
    });
}

}  // namespace tutor::remote
