// Copies that go the wrong way, name the wrong buffer, or are missing.
#include <algorithm>

#include "findings/families.h"

namespace tutor::findings {
namespace {

bool on_device(const History& history, const std::optional<Span>& span) {
    return span && is_on_device(history.region(span->region).space);
}

Cause wrong_direction(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    const bool from_device = on_device(history, step.transfer->from);
    const bool to_device = on_device(history, step.transfer->to);
    const Argument* kind = argument_of(step, "kind");
    if (kind == nullptr) {
        if (to_device || !is_memset(step)) return std::nullopt;
        return at_step(history, index, Kind::host_pointer_as_device,
                       fmt::format("{} fills memory on the GPU, but {} is on the host.", step.call,
                                   first_argument(step).text),
                       "Pass the pointer from cudaMalloc, or use memset for host memory.");
    }
    const std::string right =
        fmt::format("cudaMemcpy{}To{}", from_device ? "Device" : "Host", to_device ? "Device" : "Host");
    const Direction stated = step.transfer->direction;
    const Direction needed = from_device ? to_device ? Direction::device_to_device : Direction::device_to_host
                             : to_device ? Direction::host_to_device
                                         : Direction::host_to_host;
    if (stated == needed || stated == Direction::inferred) return std::nullopt;
    const auto side = [&](const std::optional<Span>& end) {
        return fmt::format("{} on the {}", end ? region_name(history, end->region) + "," : "memory",
                           on_device(history, end) ? "GPU" : "host");
    };
    std::vector<Span> marks;
    for (const auto& end : {step.transfer->to, step.transfer->from}) {
        if (end) marks.push_back(*end);
    }
    const bool is_reversed = from_device != to_device &&
                             (stated == Direction::host_to_device || stated == Direction::device_to_host);
    return at_step(
        history, index, Kind::copy_wrong_way,
        fmt::format("This says {}, but it copies from {}, to {}.", kind->text, side(step.transfer->from),
                    side(step.transfer->to)),
        is_reversed ? fmt::format("The destination comes first. Swap the two pointers, or write {}.", right)
        : from_device || to_device
            ? fmt::format("Write {}.", right)
            : "One end must be a pointer from cudaMalloc: the pointer itself, with no & before it.",
        marks);
}

/// Between pinned memory and the GPU, CUDA goes by the addresses and ignores the direction that is stated.
Cause reversed_but_accepted(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    if (!transfer.from || !transfer.to || transfer.symbol != Transfer::End::neither) return std::nullopt;
    const std::pair ends(history.region(transfer.from->region).space,
                         history.region(transfer.to->region).space);
    const bool is_reversed = transfer.direction == Direction::host_to_device
                                 ? ends == std::pair(Space::allocation, Space::pinned)
                                 : transfer.direction == Direction::device_to_host &&
                                       ends == std::pair(Space::pinned, Space::allocation);
    Cause cause = is_reversed ? wrong_direction(history, step) : std::nullopt;
    if (cause) cause->severity = Severity::warning;
    return cause;
}

/// A copy to the GPU that wipes out a kernel's results, which nothing ever reads.
Cause results_overwritten(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    if (!history.is_complete() || !on_device(history, transfer.to) || !transfer.from ||
        on_device(history, transfer.from))
        return std::nullopt;
    const auto writer = history.last_write(*transfer.to, step - 1);
    if (!writer || writer->footprint == nullptr) return std::nullopt;
    for (const Use& use : history.uses(transfer.to->region)) {
        const bool by_later_kernel = use.footprint != nullptr && use.step > step;
        if (by_later_kernel || (!use.write && use.step > writer->step)) return std::nullopt;
    }
    const std::string device = region_name(history, transfer.to->region);
    const std::string host = region_name(history, transfer.from->region);
    return at_step(
        history, step, Kind::copy_wrong_way,
        fmt::format(
            "This copies {} to the GPU, over what {} wrote in {}. Those results never reach the host.", host,
            history.step(writer->step).launch->kernel, device),
        fmt::format("Copy the other way: to {}, from {}, with cudaMemcpyDeviceToHost.", host, device),
        {*transfer.to, *transfer.from});
}

bool copies_out(const History& history, const Step& step) {
    return step.transfer && on_device(history, step.transfer->from) && !on_device(history, step.transfer->to);
}

/// Whether anything from this launch on could have carried a result to the user.
bool results_get_out(const History& history, StepIndex launch) {
    // A program that reads a stand-in or a device pointer tried to fetch its results. That has its own
    // finding.
    const auto tries = [&](const HostFact& fact) { return !fact.write && fact.before_step > launch; };
    if (std::ranges::any_of(history.trace().host_facts, tries)) return true;
    for (StepIndex index = launch; index < history.step_count(); ++index) {
        const Step& step = history.step(index);
        const bool is_timed = step.action == Action::elapsed_time;
        if (copies_out(history, step) || is_timed || step.code != 0 || step.output_end != step.output_begin)
            return true;
        if (!step.launch || !step.launch->report) continue;
        for (const Footprint& footprint : step.launch->report->footprints) {
            const auto& id = footprint.target.region;
            if (footprint.write && (!id || !is_on_device(history.region(*id).space))) return true;
        }
    }
    return false;
}

/// A program that has copied results back before this launch may be running it only to time it.
bool has_shown_its_results(const History& history, StepIndex launch) {
    const Trace& trace = history.trace();
    return std::any_of(trace.steps.begin(), trace.steps.begin() + launch,
                       [&](const Step& step) { return copies_out(history, step); });
}

/// The program reads the host's clock, and after the launch its function waits and looks into no array.
bool is_only_timed(const History& history, StepIndex launch) {
    const Location where = history.step(launch).where;
    const SourceCode& code = history.source(where);
    const Tokens line = code.line(where.line);
    const auto& steps = history.trace().steps;
    const auto is_clock = [](const Token& token) {
        return is_one_of(token, {"gettimeofday", "clock_gettime", "omp_get_wtime", "chrono"});
    };
    const auto is_later_index = [&](const Token& token) { return token.is("[") && token.line > where.line; };
    return !line.empty() && std::ranges::any_of(code.all(), is_clock) &&
           std::any_of(steps.begin() + launch, steps.end(),
                       [](const Step& step) { return step.action == Action::wait; }) &&
           std::ranges::none_of(SourceCode::function_around(line.front()), is_later_index);
}

Cause never_copied_back(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    const bool prints_afterwards = history.trace().output.size() > step.output_end;
    if (!history.is_complete() || !prints_afterwards || results_get_out(history, index)) return std::nullopt;
    for (const Footprint& footprint : step.launch->report->footprints) {
        if (!footprint.write || !footprint.target.region) continue;
        const RegionId id = *footprint.target.region;
        if (history.uses(id).back().step != index) continue;
        const std::string name = region_name(history, id);
        return with_severity(
            has_shown_its_results(history, index) || is_only_timed(history, index) ? Severity::note
                                                                                   : Severity::warning,
            at_step(history, index, Kind::results_never_copied_back,
                    fmt::format("{} wrote its results to {}, on the GPU, and nothing copies them back. The "
                                "host still has only what it had before.",
                                step.launch->kernel, name),
                    fmt::format("After the launch, copy {} to the host.", name), {whole(history, id)}));
    }
    return std::nullopt;
}

/// The copy fetches a kernel's untouched input, and what the kernel wrote is never looked at.
Cause input_copied_back(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    if (!history.is_complete() || !copies_out(history, history.step(step))) return std::nullopt;
    std::optional<StepIndex> launch;
    for (const Use& use : history.uses(transfer.from->region)) {
        if (use.write && (use.footprint != nullptr || launch)) return std::nullopt;
        if (use.footprint != nullptr && use.step < step) launch = use.step;
    }
    if (!launch) return std::nullopt;
    std::optional<RegionId> result;
    for (const Footprint& footprint : history.step(*launch).launch->report->footprints) {
        const auto& id = footprint.target.region;
        if (!footprint.write) continue;
        if (!id || !is_on_device(history.region(*id).space) || history.uses(*id).back().step != *launch)
            return std::nullopt;
        result = id;
    }
    if (!result) return std::nullopt;
    const std::string name = region_name(history, *result);
    return blame(
        at_step(
            history, step, Kind::results_never_copied_back,
            fmt::format(
                "This copies back {}, which {} only read. Its results are in {}, and never reach the host.",
                region_name(history, transfer.from->region), history.step(*launch).launch->kernel, name),
            fmt::format("Copy from {}.", name), {whole(history, *result), *transfer.from}),
        suspect_swap(history, *launch, true));
}

/// An integer as wide as a pointer may well hold one.
bool cannot_hold_address(const Type& type) {
    const bool is_integer = type.kind == TypeKind::signed_integer || type.kind == TypeKind::unsigned_integer;
    return type.kind == TypeKind::floating || (is_integer && type.size > 1 && type.size < sizeof(Address));
}

/// `pointers` is one end of the copy, and the other end is plain numbers.
Finding pointer_as_buffer(const History& history, StepIndex step, const Span& pointers, const Span& numbers) {
    const Region& region = history.region(pointers.region);
    const std::string name = region_name(history, pointers.region);
    std::vector marks{whole(history, pointers.region), whole(history, numbers.region)};
    if (region.size > sizeof(Address)) {
        return at_step(
            history, step, Kind::pointer_copied_as_data,
            fmt::format("{} is a table of pointers, and its rows lie elsewhere. This copy treats the table "
                        "as the numbers themselves.",
                        name),
            "Keep all the rows in one block, indexed [row * width + column], or copy each row by itself.",
            marks);
    }
    if (const auto meant = history.locate(history.value(pointers, before(step)).value_or(0), before(step)))
        marks.push_back(whole(history, meant->region));
    return at_step(
        history, step, Kind::pointer_copied_as_data,
        fmt::format("&{} is where the pointer itself is kept, not the memory that it points at.", name),
        fmt::format("Pass {}, with no & before it.", name), marks);
}

Cause pointer_copied_as_data(const History& history, StepIndex step) {
    const auto& transfer = history.step(step).transfer;
    if (!transfer->from || !transfer->to) return std::nullopt;
    for (const auto& [end, other] :
         {std::pair{*transfer->to, *transfer->from}, std::pair{*transfer->from, *transfer->to}}) {
        const Space space = history.region(end.region).space;
        const bool holds_pointers = (space == Space::host_variable || space == Space::host_heap) &&
                                    history.element_type(end.region).kind == TypeKind::pointer;
        if (holds_pointers && cannot_hold_address(history.element_type(other.region)))
            return pointer_as_buffer(history, step, end, other);
    }
    return std::nullopt;
}

}  // namespace

const Family copy_checks{.failed_transfer = {pointer_copied_as_data, wrong_direction},
                         .successful_transfer = {pointer_copied_as_data, reversed_but_accepted,
                                                 results_overwritten, input_copied_back},
                         .checked_launch = {never_copied_back}};

}  // namespace tutor::findings
