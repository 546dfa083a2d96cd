// Wrong byte counts, and accesses beyond the end of something.
#include <algorithm>

#include "findings/families.h"

namespace tutor::findings {
namespace {

std::uint64_t elements_in(const History& history, RegionId id) {
    return history.region(id).size / history.element_bytes(id);
}

bool overruns(const History& history, const std::optional<Span>& span) {
    return span && span->size > history.region(span->region).size - span->offset;
}

std::string bytes_fix(const History& history, RegionId id, std::uint64_t elements) {
    return fmt::format("Sizes are in bytes: write {} * sizeof({}).", elements, history.element_type(id).name);
}

/// Blames the allocation for being smaller than the bytes that the program needs.
Cause short_allocation(const History& history, RegionId id, std::uint64_t needed) {
    const auto step = history.allocated_by(id);
    const Region& region = history.region(id);
    const bool is_on_heap =
        region.space == Space::host_heap && !size_argument(history, region.origin).empty();
    if (!is_on_heap && (!step || !is_allocation(history.step(*step)))) return std::nullopt;
    const auto at_allocation = [&](Kind kind, std::string message, std::string fix) {
        return at_line(region.origin,
                       step.value_or(history.uses(id).empty() ? 0 : history.uses(id).front().step), kind,
                       std::move(message), std::move(fix), {whole(history, id)});
    };
    const auto element = history.element_bytes(id);
    const std::string allocates =
        fmt::format("This allocates {} for {}", counted(region.size, "byte"), region_name(history, id));
    const std::string fix = bytes_fix(history, id, needed / element);
    if (needed == region.size * element) {
        return blame(at_allocation(Kind::count_given_as_bytes,
                                   fmt::format("{}, but {} is the number of elements. They need {} bytes.",
                                               allocates, region.size, needed),
                                   fix),
                     suspect_size(history, region.origin, history.element_type(id).name));
    }
    if (region.size == sizeof(Address)) {
        return at_allocation(
            Kind::pointer_size_given_as_bytes,
            fmt::format("{}, the size of a pointer. The data needs {} bytes.", allocates, needed), fix);
    }
    return at_allocation(Kind::allocation_too_small,
                         fmt::format("{}, and the program uses {}.", allocates, needed), fix);
}

Cause copy_overrun(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    const bool at_target = overruns(history, transfer.to);
    if (!at_target && !overruns(history, transfer.from)) return std::nullopt;
    const Span& end = at_target ? *transfer.to : *transfer.from;
    const auto& other = at_target ? transfer.from : transfer.to;
    const Region& region = history.region(end.region);
    const bool other_fits_exactly =
        other && other->offset == 0 && history.region(other->region).size == other->size;
    const bool looks_like_count =
        end.size == region.size * history.element_bytes(end.region) && !overruns(history, other);
    if (end.offset == 0 && region.pitch == 0 && (other_fits_exactly || looks_like_count)) {
        if (auto cause = short_allocation(history, end.region, end.size)) return cause;
    }
    const bool is_pointer_variable =
        history.type(region.type).kind == TypeKind::pointer && !is_block(history.trace().types, region);
    const std::string name = region_name(history, end.region);
    return at_step(
        history, step, Kind::copy_overrun,
        fmt::format("This {} {} {} {}, which has only {}.", at_target ? "writes" : "reads",
                    counted(end.size, "byte"), at_target ? "to" : "from", name, region.size - end.offset),
        is_pointer_variable ? fmt::format("Pass {} itself, not &{}.", name, name)
                            : "Make the count, in bytes, fit both ends.",
        {end});
}

/// Whether a copy takes all that was last put in the GPU's buffer.
bool takes_all_written(const History& history, const Span& from, StepIndex step) {
    const auto last = history.last_write(from, step - 1);
    return last && is_on_device(history.region(from.region).space) && end_of(last->span) == end_of(from);
}

/// Keeps the cause of a short copy to the GPU only if the run shows that the rest of the buffer was needed.
Cause if_rest_is_missed(const History& history, StepIndex step, const Span& to, Finding cause) {
    bool start_is_read = false;
    for (const Use& use : history.uses(to.region)) {
        if (use.step <= step || use.write) continue;
        if (end_of(use.span) <= to.size) {
            start_is_read = start_is_read || use.footprint != nullptr;
            continue;
        }
        const bool also_written = std::ranges::any_of(history.uses(to.region), [&](const Use& other) {
            return other.write && other.step < use.step && end_of(other.span) > to.size;
        });
        if (!also_written) return cause;
        // The rest was written by something else. That is taken as intended, unless the size given
        // equals the number of elements.
        if (to.size != elements_in(history, to.region) || to.size == sizeof(Address)) return std::nullopt;
        return with_severity(Severity::warning, std::move(cause));
    }
    if (history.is_complete() && (start_is_read || to.size == sizeof(Address))) return std::nullopt;
    return with_severity(Severity::warning, std::move(cause));
}

/// `cudaMemset(flag, 1, 1)` sets an integer to 1 if its other bytes are already 0.
bool sets_low_byte(const History& history, StepIndex step) {
    const Span& to = *history.step(step).transfer->to;
    const Argument* value = argument_of(history.step(step), "value");
    return to.size == 1 && value != nullptr && value->value != 0 &&
           history.value(to, after(step)) == value->value;
}

/// Whether the call's size is the very variable that the allocation multiplied by a sizeof.
bool is_given_allocations_count(const History& history, StepIndex step, RegionId id) {
    const Tokens size = size_argument(history, history.step(step).where);
    const Tokens allocated = size_argument(history, history.region(id).origin);
    const auto factors = split(allocated, {"*"});
    return size.size() == 1 && size[0].is_word() && factors.size() == 2 &&
           find_token(allocated, "sizeof") != nullptr &&
           std::ranges::count(factors, text_of(size), text_of) == 1;
}

/// A copy or a set that covers only the start of its buffers, with a size that suggests a known mistake.
Cause short_copy(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    if (!transfer.to || transfer.to->offset != 0 || history.region(transfer.to->region).pitch != 0)
        return std::nullopt;
    const Span& to = *transfer.to;
    const Span& from = transfer.from.value_or(to);
    const auto element = history.element_bytes(to.region);
    const auto elements =
        std::min(elements_in(history, to.region), history.region(from.region).size / element);
    if (from.offset != 0 || to.size == 0 || to.size >= elements * element || sets_low_byte(history, step))
        return std::nullopt;
    // One element is often all that is wanted.
    if (to.size == element &&
        (to.size != elements || (!is_given_allocations_count(history, step, to.region) &&
                                 !is_given_allocations_count(history, step, from.region))))
        return std::nullopt;
    for (const Span& end : {to, from}) {
        // It is no mistake if other copies move the rest, piece by piece.
        const auto moves_rest = [&](const Use& use) {
            return use.footprint == nullptr && use.span.offset > 0 && use.write == (end.region == to.region);
        };
        if (std::ranges::any_of(history.uses(end.region), moves_rest)) return std::nullopt;
    }
    const std::string covers =
        fmt::format("so only {} of the {} elements of {} {} filled", to.size / element, elements,
                    region_name(history, to.region), to.size / element == 1 ? "is" : "are");
    const std::string fix = bytes_fix(history, to.region, elements);
    Cause cause;
    if (to.size == elements) {
        cause =
            blame(at_step(history, step, Kind::count_given_as_bytes,
                          fmt::format("The size given is {}, the number of elements, {}.", to.size, covers),
                          fix, {whole(history, to.region)}),
                  suspect_size(history, history.step(step).where, history.element_type(to.region).name));
    } else if (to.size == sizeof(Address)) {
        cause = at_step(history, step, Kind::pointer_size_given_as_bytes,
                        fmt::format("The size given is 8, the size of a pointer, {}.", covers),
                        fix + " sizeof a pointer says nothing of its array.", {whole(history, to.region)});
    } else if (element == sizeof(double) && to.size == elements * sizeof(float) &&
               history.region(from.region).size == history.region(to.region).size) {
        cause = at_step(
            history, step, Kind::wrong_element_size,
            fmt::format("The size given allows 4 bytes for each element, and each has 8, {}.", covers), fix,
            {whole(history, to.region)});
    }
    if (!cause || (transfer.from && takes_all_written(history, from, step))) return std::nullopt;
    if (!is_on_device(history.region(to.region).space) && history.region(to.region).space != Space::managed)
        return with_severity(Severity::warning, *cause);
    return if_rest_is_missed(history, step, to, *cause);
}

Cause memset_value(const History& history, StepIndex step) {
    const Argument* given = argument_of(history.step(step), "value");
    const auto& to = history.step(step).transfer->to;
    if (given == nullptr || !to || history.step(step).transfer->element_bytes > 1) return std::nullopt;
    const auto value = static_cast<std::int32_t>(given->value);
    const Type& element = history.type_at(*to);
    const bool is_byte = value >= -128 && value <= 255;
    const bool repeats_its_byte =
        static_cast<std::uint32_t>(value) == 0x0101'0101U * static_cast<std::uint8_t>(value);
    // Someone who writes the value in hexadecimal, or as the largest byte, is thinking of bytes.
    const Location where = history.step(step).where;
    const auto written = history.source(where).arguments_of(where.line, history.step(step).call);
    const auto is_hexadecimal = [](Tokens argument) {
        return text_of(argument).starts_with("0x") || text_of(argument).starts_with("0X");
    };
    const bool is_idiom = repeats_its_byte || value == INT8_MAX || value == UINT8_MAX ||
                          (is_byte && std::ranges::any_of(written, is_hexadecimal));
    if (is_idiom || to->size < element.size || (element.size == 1 && is_byte)) return std::nullopt;
    const std::uint64_t bits = 0x0101'0101'0101'0101U * static_cast<std::uint8_t>(value) >>
                               (64 - 8 * std::clamp<std::uint64_t>(element.size, 1, 8));
    return with_severity(
        is_byte ? Severity::warning : Severity::error,
        at_step(history, step, Kind::memset_not_a_byte,
                fmt::format("{} fills bytes, not elements: each {} of {} becomes {}, not {}.",
                            history.step(step).call, element.name, region_name(history, to->region),
                            value_text(element, bits), value),
                "For any value but 0, fill a host array and copy it, or use a kernel.", {*to}));
}

/// `cudaMemset(d, bytes, 0)`
Cause memset_swapped(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    const Argument* value = argument_of(step, "value");
    if (!is_memset(step) || value == nullptr || value->value == 0 || step.transfer->row_bytes != 0 ||
        !step.transfer->to)
        return std::nullopt;
    Finding finding = at_step(history, index, Kind::memset_not_a_byte,
                              fmt::format("This sets 0 bytes of {} to the value {}, so it does nothing.",
                                          region_name(history, step.transfer->to->region), value->text),
                              "The value comes before the number of bytes: swap the two.",
                              {whole(history, step.transfer->to->region)});
    const SourceCode& code = history.source(step.where);
    if (const auto written = code.arguments_of(step.where.line, step.call);
        written.size() > 2 && !written[1].empty() && !written[2].empty())
        finding.edit = code.replace({written[1].data(), &written[2].back() + 1},
                                    fmt::format("{}, {}", text_of(written[2]), text_of(written[1])));
    return with_severity(Severity::error, std::move(finding));
}

Cause pitch_ignored_by_copy(const History& history, StepIndex index) {
    const Transfer& transfer = *history.step(index).transfer;
    for (const auto& [end, pitch] : {std::pair{transfer.to, transfer.to_pitches.row},
                                     std::pair{transfer.from, transfer.from_pitches.row}}) {
        if (!end) continue;
        const Region& region = history.region(end->region);
        if (region.pitch <= region.row_bytes || region.size <= region.pitch) continue;
        const bool ignores = pitch != 0 ? pitch % region.pitch != 0
                                        : end->size == region.size / region.pitch * region.row_bytes;
        if (!ignores) continue;
        return at_step(history, index, Kind::pitch_ignored,
                       fmt::format("The rows of {} lie {} bytes apart, but this treats them as {} apart.",
                                   region_name(history, end->region), region.pitch,
                                   pitch != 0 ? pitch : region.row_bytes),
                       "Use cudaMemcpy2D, with the pitch from cudaMallocPitch for the GPU's end.", {*end});
    }
    return std::nullopt;
}

/// The kernel kept to the count it was given, so either that or the allocation is wrong.
Cause wrong_count(const History& history, const LaunchFact& seen, std::uint64_t needed) {
    const RegionId id = *seen.fact.target.region;
    const Region& region = history.region(id);
    const auto element = history.element_bytes(id);
    if (region.pitch != 0 || needed % element != 0) return std::nullopt;
    const Tokens size = size_argument(history, region.origin);
    const bool lacks_sizeof = !size.empty() && !history.source(region.origin).depends_on(size, "sizeof") &&
                              find_token(size, "?") == nullptr;
    if (element > 1 && lacks_sizeof && needed > region.size * element / 2 && needed <= region.size * element)
        return short_allocation(history, id, region.size * element);
    const bool copied_as_larger = std::ranges::any_of(history.trace().steps, [&](const Step& step) {
        return step.transfer && step.transfer->from == Span{id, 0, needed};
    });
    if (copied_as_larger) return short_allocation(history, id, needed);
    const bool matches_host_buffer = std::ranges::any_of(history.uses(id), [&](const Use& use) {
        const auto& transfer = history.step(use.step).transfer;
        const auto& other = transfer ? (use.write ? transfer->from : transfer->to) : std::nullopt;
        return other && history.region(other->region).size == region.size;
    });
    const auto counts = history.counts_given_to(seen.step);
    const bool given_own_count = history.is_given_count(seen.step, region.size / element);
    const bool given_bytes =
        element > 1 && std::ranges::find(counts, region.size) != counts.end() && !given_own_count;
    const bool kept_to_count = history.is_given_count(seen.step, needed / element) && !given_own_count;
    if (matches_host_buffer && (given_bytes || kept_to_count)) {
        const auto given = given_bytes ? region.size : needed / element;
        return at_step(history, seen.step, Kind::count_too_large,
                       fmt::format("{} is told to work on {} elements, but {} holds {}.", seen.launch.kernel,
                                   given, region_name(history, id), region.size / element),
                       "Pass the number of elements that the buffer holds, which is not its size in bytes.",
                       marks_of(seen.fact));
    }
    if (given_bytes) return short_allocation(history, id, region.size * element);
    const bool looks_like_wrong_unit =
        element > 1 && !matches_host_buffer && !given_own_count &&
        (needed == region.size * element || (region.size == sizeof(Address) && element < sizeof(Address)));
    return kept_to_count || looks_like_wrong_unit ? short_allocation(history, id, needed) : std::nullopt;
}

Cause dynamic_shared_too_small(const History& history, const LaunchFact& seen, std::uint64_t needed) {
    const auto given = seen.launch.shared_bytes;
    const bool is_off_by_little = given != 0 && needed <= given + seen.fact.size;
    if (is_off_by_little) return std::nullopt;
    const Location where = history.step(seen.step).where;
    const SourceCode& code = history.source(where);
    const auto configuration = code.arguments_of(where.line, "<<<");
    const auto variable = configuration.size() > 2 && configuration[2].size() == 1
                              ? code.definition_of(configuration[2][0])
                              : std::nullopt;
    const bool is_worked_out = variable && variable->name->text != text_of(configuration[1]) &&
                               !variable->value.empty() && variable->value[0].is_word() &&
                               find_token(variable->value, "sizeof") == nullptr;
    return at_line(
        is_worked_out ? code.where(*variable->name) : where, seen.step, Kind::dynamic_shared_too_small,
        given == 0 ? fmt::format("{} uses an extern __shared__ array, but this launch gives it no bytes.",
                                 seen.launch.kernel)
                   : fmt::format(
                         "The launch gives {}'s extern __shared__ array {}, and the kernel uses at least {}.",
                         seen.launch.kernel, counted(given, "byte"), needed),
        "Give its size, in bytes, as the third launch value: <<<blocks, threads, threads * "
        "sizeof(float)>>>.");
}

std::string overrun_fix(const History& history, const Target& target) {
    if (target.region && history.region(*target.region).pitch != 0)
        return "Check the row and the column. The pitch is in bytes, so a row is at (char*)base + row * "
               "pitch.";
    if (target.space == KernelSpace::global) return "Check the index before using it: if (i < n).";
    return "Make the array large enough for every index, or check the index before using it.";
}

Cause size_in_kernel(const History& history, const LaunchFact& seen) {
    const KernelFact& fact = seen.fact;
    if (fact.kind == KernelFact::Kind::misaligned_address) {
        return at_fact(seen, Kind::misaligned_access,
                       fmt::format("{} {} {} at an address that is not a multiple of {} ({}).",
                                   seen.launch.kernel, fact.write ? "wrote" : "read",
                                   counted(fact.size, "byte"), fact.size, threads_of(seen.launch, fact)),
                       "Keep a cast pointer aligned to the type that it is cast to.");
    }
    const bool is_stray =
        fact.kind == KernelFact::Kind::out_of_bounds || fact.kind == KernelFact::Kind::illegal_address;
    if (!is_stray || fact.target.space == KernelSpace::nowhere) return std::nullopt;
    const bool past_end = static_cast<std::int64_t>(fact.address - fact.target.base) >= 0;
    const auto needed = std::max(fact.highest, fact.address) + fact.size - fact.target.base;
    Cause cause;
    if (past_end && fact.target.space == KernelSpace::dynamic_shared)
        cause = dynamic_shared_too_small(history, seen, needed);
    // A slip in the kernel explains more than a size that happens to match.
    const auto suspect = suspect_index(history, seen.step, fact.where,
                                       past_end ? Symptom::past_the_end : Symptom::before_the_start);
    const bool is_far = needed >= 2 * fact.target.size;
    if (past_end && fact.target.region && (!suspect || is_far)) cause = wrong_count(history, seen, needed);
    if (cause) return cause;

    const auto element = fact.target.region ? history.element_bytes(*fact.target.region)
                                            : std::max<std::uint64_t>(fact.size, 1);
    return blame(
        at_fact(seen, Kind::out_of_bounds,
                fmt::format("{} {} {}, {} ({}).{}", seen.launch.kernel, fact.write ? "wrote" : "read",
                            touched_name(history, seen.step, fact),
                            past_end ? "past the end of its " + counted(fact.target.size / element, "element")
                                     : "before its start",
                            threads_of(seen.launch, fact),
                            fact.fatal ? "" : " The GPU reports no error for this."),
                past_end ? overrun_fix(history, fact.target) : "Keep the index from going below 0."),
        suspect);
}

}  // namespace

const Family size_checks{
    .failed_transfer = {copy_overrun, pitch_ignored_by_copy},
    .successful_transfer = {copy_overrun, pitch_ignored_by_copy, memset_value, memset_swapped, short_copy},
    .in_kernel = {size_in_kernel}};

}  // namespace tutor::findings
