#include "views/picture/calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "trace/steps.h"
#include "views/picture/wording.h"

namespace tutor::picture {
namespace {

using Notes = std::map<RegionId, Note>;

struct KernelUse {
    bool read = false;
    bool written = false;
    std::uint64_t warp_reads = 0;
    std::uint64_t warp_addresses = 0;
};

/// All threads read a single value at the same address, so its fetches are not worth showing.
std::string use_text(const KernelUse& use, bool lone_value) {
    if (use.written) return use.read ? "kernel read and wrote" : "kernel wrote";
    if (use.warp_reads == 0 || lone_value) return "kernel read";
    if (use.warp_addresses <= use.warp_reads) return "kernel read: 1 fetch a warp";
    return fmt::format("kernel read: {:.3g} fetches a warp",
                       static_cast<double>(use.warp_addresses) / static_cast<double>(use.warp_reads));
}

void note_footprints(const Trace& trace, const KernelReport& report, Notes& notes) {
    std::map<RegionId, KernelUse> uses;
    for (const Footprint& footprint : report.footprints) {
        if (!footprint.target.region) continue;
        KernelUse& use = uses[*footprint.target.region];
        (footprint.write ? use.written : use.read) = true;
        use.warp_reads += footprint.warp_reads;
        use.warp_addresses += footprint.warp_addresses;
    }
    for (const auto& [id, use] : uses)
        notes[id] = {use_text(use, cells_of(trace.types, trace.regions[id], 2).size() < 2)};
}

const char* trouble_text(const KernelFact& fact) {
    switch (fact.kind) {
        case KernelFact::Kind::out_of_bounds:
            return fact.write ? "kernel wrote out of bounds" : "kernel read out of bounds";
        case KernelFact::Kind::use_after_free: return "kernel used it after the free";
        case KernelFact::Kind::unwritten_read: return "kernel read unwritten cells";
        case KernelFact::Kind::race: return "threads raced here";
        default: return nullptr;
    }
}

void note_facts(const Trace& trace, const StepMemory& memory, const KernelReport& report, Notes& notes) {
    for (const KernelFact& fact : report.facts) {
        if (const char* text = trouble_text(fact); text && fact.target.region) {
            notes[*fact.target.region] = {text, true};
        } else if (fact.fatal && fact.origin.kind == PointerOrigin::Kind::memory) {
            if (const auto holder = resolve_pointer(trace, memory.now, fact.origin.at))
                notes[holder->region] = {"kernel followed this and faulted", true};
        }
    }
}

void note_transfer(const Step& step, Notes& notes) {
    const auto &from = step.transfer->from, &to = step.transfer->to;
    const bool is_set = is_memset(step);
    if (step.code != 0) {
        if (to || from) notes[to ? to->region : from->region] = {is_set ? "not set" : "not copied", true};
    } else if (to) {
        notes[to->region] = {fmt::format("{} {}", size_text(to->size), is_set ? "set" : "copied in")};
    } else if (from) {
        notes[from->region] = {size_text(from->size) + " copied out"};
    }
}

/// What the caller gave, as for any other call: a number, or the name of the buffer that a pointer leads to.
/// Anything else goes by the kernel's name for it.
std::string launch_argument_text(const Trace& trace, const Step& step, RegionId id) {
    const Region& parameter = trace.regions[id];
    const Type& type = trace.types[parameter.type];
    const auto given = std::ranges::find(step.effect.changes, id, &Change::region);
    std::uint64_t bits = 0;
    if (given == step.effect.changes.end() || given->state != ByteState::known || given->bytes.empty() ||
        given->bytes.size() != type.size || type.size > sizeof bits)
        return parameter.name;
    std::memcpy(&bits, given->bytes.data(), type.size);
    if (type.kind == TypeKind::signed_integer || type.kind == TypeKind::unsigned_integer ||
        type.kind == TypeKind::floating || type.kind == TypeKind::boolean)
        return short_value_text(type, bits);
    if (type.kind != TypeKind::pointer) return parameter.name;
    if (bits == 0) return "null";
    std::string name;
    for (const Region& region : trace.regions) {
        if (region.address != bits) continue;
        // Buffers that had this address at other times cannot be told apart from here.
        const bool is_buffer =
            is_block(trace.types, region) || trace.types[region.type].kind == TypeKind::array;
        if (!is_buffer || (!name.empty() && name != region.name)) return parameter.name;
        name = region.name;
    }
    return name.empty() ? parameter.name : name;
}

}  // namespace

std::string call_text(const Trace& trace, const Step& step) {
    std::string list;
    const auto add = [&](const std::string& text) { list += (list.empty() ? "" : ", ") + text; };
    if (step.launch) {
        for (RegionId id : step.launch->arguments) add(launch_argument_text(trace, step, id));
    } else {
        for (const Argument& argument : step.arguments) add(argument.text);
    }
    const std::string stream = step.stream ? step.stream->name : "";
    return fmt::format("{}({})", step.launch ? launch_text(*step.launch, stream) : step.call, list);
}

std::string result_text(const Step& step) {
    return fmt::format("{} ({})", step.result, step.code);
}

std::string meaning_text(const Step& step) {
    const bool queued = (step.launch || step.action == Action::copy) && step.code == 0 && !step.waited;
    return queued ? "queued: the host does not wait for it" : step.meaning;
}

EndingText ending_text(const Trace& trace) {
    const Ending& ending = trace.ending;
    const std::string reason =
        ending.where.line > 0 ? fmt::format("Line {}: {}", ending.where.line, ending.reason) : ending.reason;
    switch (ending.kind) {
        case Ending::Kind::running: return {"running…", "The program is still running."};
        case Ending::Kind::crashed: return {"crashed", reason, true};
        case Ending::Kind::not_compiled:
            return {"not compiled",
                    fmt::format("nvcc {} did not compile this program.", trace.program.toolkit_version),
                    true};
        case Ending::Kind::not_simulated: return {"not simulated", reason, true};
        case Ending::Kind::limit: return {"over a limit", reason, true};
        case Ending::Kind::unavailable: return {"could not run", reason, true};
        case Ending::Kind::cancelled:
            return {"stopped", reason.empty() ? "The run was stopped." : reason, true};
        case Ending::Kind::exited: break;
    }
    const std::string exit = fmt::format("exit {}", ending.exit_code);
    if (!ending.device_error.empty())
        return {"fault, " + exit, fmt::format("A kernel faulted with {}.", ending.device_error), true};
    return {exit, fmt::format("The program ended with exit code {}.", ending.exit_code),
            ending.exit_code != 0};
}

std::optional<Note> note_for(const KernelReport& report, const Target& shared) {
    for (const KernelFact& fact : report.facts) {
        if (fact.target == shared && trouble_text(fact)) return Note{trouble_text(fact), true};
    }
    return std::nullopt;
}

Notes notes_for(const Trace& trace, const StepMemory& memory) {
    Notes notes;
    if (!memory.step) return notes;
    for (RegionId id : memory.step->effect.appeared) {
        if (trace.regions[id].space != Space::argument && kernel_can_reach(trace.regions[id].space))
            notes[id] = {"new: " + size_text(trace.regions[id].size)};
    }
    if (memory.step->transfer) note_transfer(*memory.step, notes);
    if (const auto& launch = memory.step->launch; launch && launch->report) {
        note_footprints(trace, *launch->report, notes);
        note_facts(trace, memory, *launch->report, notes);
    }
    return notes;
}

}  // namespace tutor::picture
