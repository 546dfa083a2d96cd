#include "course/facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/numbers.h"
#include "base/text.h"
#include "course/cost_facts.h"
#include "trace/cells.h"
#include "trace/steps.h"

namespace tutor::course {
namespace {

Answer number(double value) {
    return value;
}

bool is_over(const Trace& trace) {
    return trace.ending.kind != Ending::Kind::running;
}

Anchor anchor_in(std::string_view text) {
    if (auto anchor = parse_anchor(trim(text))) return *anchor;
    throw BadExpression(fmt::format("\"{}\" does not name a call, as cudaMemcpy#2 does", text));
}

const Step* step_named(const Trace& trace, std::string_view text) {
    const StepIndex index = step_at(anchor_in(text), trace);
    return index < std::ssize(trace.steps) ? &trace.steps[index] : nullptr;
}

template <auto Read>
Answer about_step(const Trace& trace, std::string_view text) {
    const Step* step = step_named(trace, text);
    return step != nullptr ? Answer(Read(*step)) : Answer();
}

/// A fact that needs no argument, and is known once `Ready` holds.
template <auto Ready, auto Read>
Answer about_run(const Trace& trace, std::string_view text) {
    if (!text.empty())
        throw BadExpression(fmt::format("nothing belongs in brackets here, but \"{}\" is", text));
    return Ready(trace) ? Answer(Read(trace)) : Answer();
}

bool was_compiled(const Trace& trace) {
    return !trace.program.toolkit_version.empty();
}

bool has_started(const Trace& trace) {
    return is_over(trace) || !trace.ran_on.name.empty();
}

bool has_exited(const Trace& trace) {
    return trace.ending.kind == Ending::Kind::exited;
}

Answer count_messages(const Trace& trace, Severity severity) {
    return number(std::ranges::count(trace.program.messages, severity, &CompilerMessage::severity));
}

Answer was_reached(const Trace& trace, std::string_view text) {
    const bool found = find_step(anchor_in(text), trace).has_value();
    return found || is_over(trace) ? number(found) : Answer();
}

Answer was_warned_about(const Trace& trace, std::string_view text) {
    const Step* step = step_named(trace, text);
    if (step == nullptr) return {};
    return number(std::ranges::count(trace.program.messages, step->where, &CompilerMessage::where) > 0);
}

Answer first_mistake_line(const Trace& trace) {
    const auto found = std::ranges::find_if(
        trace.findings, [](const Finding& finding) { return finding.severity != Severity::note; });
    return number(found == trace.findings.end() ? 0 : found->where.line);
}

Answer has_finding(const Trace& trace, std::string_view kind) {
    const auto is_of_kind = [&](const Finding& finding) { return name_of(finding.kind) == kind; };
    return is_over(trace) ? number(std::ranges::any_of(trace.findings, is_of_kind)) : Answer();
}

Answer has_printed(const Trace& trace, std::string_view words) {
    return is_over(trace) ? number(contains(trace.output, words)) : Answer();
}

Answer has_compiler_said(const Trace& trace, std::string_view words) {
    const auto says = [&](const CompilerMessage& message) { return contains(message.text, words); };
    return was_compiled(trace) ? number(std::ranges::any_of(trace.program.messages, says)) : Answer();
}

/// One cell of memory at one moment of the run.
struct CellAt {
    const Trace& trace;
    const MemoryState& memory;
    RegionId region;
    Cell cell;
};

Answer cell_answer(const CellAt& at) {
    if (state_of(at.trace.types, at.memory[at.region], at.cell) != ByteState::known) return {};
    const std::string text = cell_text(at.trace.types, at.memory[at.region], at.cell);
    const std::optional<double> value = parse_number(text);
    return value ? Answer(*value) : Answer(text);
}

const char* memory_word(Space space) {
    if (space == Space::managed) return "managed";
    if (space == Space::constant_symbol) return "constant";
    return is_on_device(space) ? "global" : "host";
}

Answer target_answer(const CellAt& at) {
    const auto pointer = bits_of(at.trace.types, at.memory[at.region], at.cell);
    if (!pointer) return {};
    const auto target = resolve_pointer(at.trace, at.memory, *pointer);
    if (!target) return *pointer == 0 ? "null" : "nothing";
    return at.memory[target->region].life == Life::ended
               ? "freed"
               : memory_word(at.trace.regions[target->region].space);
}

/// Follows the variable if it is a pointer and the path goes on: `d_array[3]`.
std::optional<CellAt> find_cell(const Trace& trace, const MemoryState& memory, RegionId region,
                                std::string_view path) {
    const Type& type = trace.types[trace.regions[region].type];
    if (type.kind == TypeKind::pointer && !path.empty() && !is_block(trace.types, trace.regions[region])) {
        const auto pointer = bits_of(trace.types, memory[region], {.type = trace.regions[region].type});
        const auto target = pointer ? resolve_pointer(trace, memory, *pointer) : std::nullopt;
        if (!target || target->offset != 0) return std::nullopt;
        region = target->region;
    }
    for (const Cell& cell : cells_of(trace.types, trace.regions[region])) {
        if (cell.path == path || (cell.path.empty() && path == "[0]"))
            return CellAt{trace, memory, region, cell};
    }
    return std::nullopt;
}

/// Which of the variables that share a name is meant.
enum class VariableOwner { own, stand_in, kernel };

VariableOwner owner_of(const Region& region) {
    return region.space == Space::stand_in   ? VariableOwner::stand_in
           : region.space == Space::argument ? VariableOwner::kernel
                                             : VariableOwner::own;
}

/// Reads "h_array[0]" at the run's end, or "g_array, cudaMalloc" just after that call.
template <VariableOwner Owner, Answer (*Read)(const CellAt&)>
Answer read_variable(const Trace& trace, std::string_view text) {
    const auto parts = split_words(text, ", ");
    if (parts.empty() || parts.size() > 2) throw BadExpression("expected a variable, then perhaps a call");
    const Anchor when = anchor_in(parts.size() == 2 ? parts[1] : "end");
    const auto step = find_step(when, trace);
    if (!step || trace.steps.empty() || (when.kind == Anchor::Kind::end && !is_over(trace))) return {};
    const MemoryState memory =
        when.kind == Anchor::Kind::start ? memory_before(trace, 0) : memory_after(trace, *step);
    const std::string_view name = parts[0].substr(0, parts[0].find_first_of("[."));
    for (RegionId id = 0; id < std::ssize(trace.regions); ++id) {
        const Region& region = trace.regions[id];
        const bool is_there = Owner == VariableOwner::kernel ? memory[id].life == Life::alive
                                                             : memory[id].life != Life::not_yet;
        if (region.name != name || !is_there || owner_of(region) != Owner) continue;
        const auto cell = find_cell(trace, memory, id, parts[0].substr(name.size()));
        if (Answer answer = cell ? Read(*cell) : Answer(); truth_of(answer)) return answer;
    }
    return {};
}

/// An allocation shares its name with the pointer to it. The name then means the pointer.
Answer memory_of(const Trace& trace, std::string_view name) {
    const Region* found = nullptr;
    for (const Region& region : trace.regions) {
        if (region.name != name || owner_of(region) != VariableOwner::own) continue;
        if (found == nullptr || is_block(trace.types, *found) || region.space == Space::host_variable)
            found = &region;
    }
    if (found != nullptr) return memory_word(found->space);
    return is_over(trace) ? Answer("none") : Answer();
}

Answer has_stand_in(const Trace& trace, std::string_view name) {
    const auto stands_in = [&](const Region& region) {
        return region.name == name && region.space == Space::stand_in;
    };
    return is_over(trace) ? number(std::ranges::any_of(trace.regions, stands_in)) : Answer();
}

Answer count_calls(const Trace& trace, std::string_view text) {
    Anchor anchor = anchor_in(text);
    if (anchor.kind != Anchor::Kind::call || anchor.nth != 1)
        throw BadExpression(fmt::format("expected a function or a kernel to count, not \"{}\"", text));
    while (find_step(anchor, trace)) ++anchor.nth;
    return is_over(trace) ? number(anchor.nth - 1) : Answer();
}

Answer bytes_copied(const Step& step) {
    if (!step.transfer) return {};
    const std::optional<Span>& end = step.transfer->to ? step.transfer->to : step.transfer->from;
    return step.code != 0 ? number(0) : end ? number(end->size) : Answer();
}

template <std::uint64_t Footprint::*Count>
Answer count_constant_reads(const Trace& trace, std::string_view symbol) {
    std::uint64_t total = 0;
    for (const Step& step : trace.steps) {
        if (!step.launch || !step.launch->report) continue;
        for (const Footprint& footprint : step.launch->report->footprints) {
            const Target& target = footprint.target;
            if ((target.region ? trace.regions[*target.region].name : target.name) == symbol)
                total += footprint.*Count;
        }
    }
    return is_over(trace) ? number(total) : Answer();
}

struct NamedFact {
    std::string_view name;
    Answer (*answer)(const Trace&, std::string_view);
};

constexpr NamedFact facts[] = {
    {"result", about_step<[](const Step& step) { return step.result; }>},
    {"code", about_step<[](const Step& step) { return number(step.code); }>},
    {"meaning", about_step<[](const Step& step) { return step.meaning; }>},
    {"line", about_step<[](const Step& step) { return number(step.where.line); }>},
    {"ok", about_step<[](const Step& step) { return number(step.code == 0); }>},
    {"reached", was_reached},
    {"warned", was_warned_about},
    {"call_count", count_calls},
    {"bytes_copied", about_step<bytes_copied>},
    {"waited_at", about_step<[](const Step& step) { return number(step.waited); }>},
    {"printed_at", about_step<[](const Step& step) { return number(step.output_end > step.output_begin); }>},
    {"value", read_variable<VariableOwner::own, cell_answer>},
    {"stand_in", read_variable<VariableOwner::stand_in, cell_answer>},
    {"kernel_gets", read_variable<VariableOwner::kernel, cell_answer>},
    {"leads_to", read_variable<VariableOwner::own, target_answer>},
    {"memory_of", memory_of},
    {"has_stand_in", has_stand_in},
    {"warp_reads", count_constant_reads<&Footprint::warp_reads>},
    {"warp_addresses", count_constant_reads<&Footprint::warp_addresses>},
    {"compiled", about_run<was_compiled,
                           [](const Trace& trace) {
                               return number(count_messages(trace, Severity::error) == Answer(0.0));
                           }>},
    {"warnings",
     about_run<was_compiled, [](const Trace& trace) { return count_messages(trace, Severity::warning); }>},
    {"toolkit", about_run<was_compiled, [](const Trace& trace) { return trace.program.toolkit_version; }>},
    {"ran_on", about_run<has_started, [](const Trace& trace) { return trace.ran_on.name; }>},
    {"on_gpu",
     about_run<has_started, [](const Trace& trace) { return number(trace.ran_on.kind == Runtime::gpu); }>},
    {"pageable",
     about_run<has_started, [](const Trace& trace) { return number(trace.ran_on.pageable_memory_access); }>},
    {"exit_code", about_run<has_exited, [](const Trace& trace) { return number(trace.ending.exit_code); }>},
    {"failed_calls",
     about_run<is_over,
               [](const Trace& trace) { return number(std::ranges::count_if(trace.steps, has_failed)); }>},
    {"mistake_line", about_run<is_over, first_mistake_line>},
    {"crashed",
     about_run<is_over,
               [](const Trace& trace) { return number(trace.ending.kind == Ending::Kind::crashed); }>},
    {"found", has_finding},
    {"printed", has_printed},
    {"printout", about_run<is_over, [](const Trace& trace) { return std::string(trim(trace.output)); }>},
    {"nvcc_said", has_compiler_said},
};

/// Of the launch that is named, or the most of any.
Answer shared_bytes_used(const Trace& trace, std::string_view kernel) {
    const Step* named = kernel.empty() ? nullptr : step_named(trace, kernel);
    if (!is_over(trace) || (!kernel.empty() && named == nullptr)) return {};
    std::uint64_t most = 0;
    for (const Step& step : trace.steps) {
        if (!step.launch || !step.launch->report || (named != nullptr && named != &step)) continue;
        std::uint64_t bytes = 0;
        for (const SharedArray& array : step.launch->report->shared) bytes += array.target.size;
        most = std::max(most, bytes);
    }
    return number(most);
}

Answer program_argument(const Trace& trace, std::string_view text) {
    std::size_t index = 0;
    std::from_chars(text.data(), text.data() + text.size(), index);
    if (index == 0) throw BadExpression("expected which argument, from 1, as in argument(1)");
    if (index > trace.arguments.size()) return {};
    const std::string& word = trace.arguments[index - 1];
    const std::optional<double> value = parse_number(word);
    return value ? Answer(*value) : Answer(word);
}

/// These came later than the format, so a lesson's own parameter keeps such a name.
constexpr NamedFact later_facts[] = {{"shared_bytes", shared_bytes_used}, {"argument", program_argument}};

const NamedFact* find_fact(std::string_view name, std::span<const NamedFact> among = facts) {
    const auto found = std::ranges::find(among, name, &NamedFact::name);
    return found != among.end() ? &*found : nullptr;
}

/// `values(2)` is the element that a program gets at index 2 when it repeats the list.
Answer parameter_answer(const Parameter& parameter, const Value& value, std::string_view index_text) {
    const auto* numbers = std::get_if<std::vector<double>>(&value);
    if (index_text.empty()) {
        if (numbers != nullptr || parameter.kind == Parameter::Kind::choice)
            return value_text(parameter, value);
        return number(std::get<std::int64_t>(value));
    }
    std::size_t index = 0;
    const char* end = index_text.data() + index_text.size();
    if (numbers == nullptr || std::from_chars(index_text.data(), end, index).ptr != end) {
        throw BadExpression(fmt::format("{}({}) needs a list and an index", parameter.name, index_text));
    }
    return numbers->empty() ? Answer() : (*numbers)[index % numbers->size()];
}

}  // namespace

NameLookup lookup_for(const Lesson& lesson, const Values& values, const Trace& trace) {
    return [&](std::string_view name, std::string_view argument) {
        if (const NamedFact* fact = find_fact(name)) return fact->answer(trace, argument);
        if (const Parameter* parameter = find_parameter(lesson, name))
            return parameter_answer(*parameter, value_of(*parameter, values), argument);
        if (const NamedFact* fact = find_fact(name, later_facts)) return fact->answer(trace, argument);
        if (const CostCounter* counter = find_cost_counter(name)) return cost_fact(*counter, trace, argument);
        if (name == "live") return number(lesson.is_live);
        throw BadExpression(fmt::format("\"{}\" is not a parameter or a fact", name));
    };
}

bool is_reserved_name(std::string_view name) {
    return find_fact(name) != nullptr || contains(" and or not if else end ", fmt::format(" {} ", name));
}

}  // namespace tutor::course
