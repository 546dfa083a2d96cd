// Mistakes with __device__ and __constant__ variables, and the host's stand-ins for them.
#include <algorithm>

#include "findings/families.h"

namespace tutor::findings {
namespace {

constexpr int invalid_symbol = 13;

bool is_symbol(const Region& region) {
    return region.space == Space::device_symbol || region.space == Space::constant_symbol;
}

/// The same bytes of a stand-in's symbol, or of a symbol's stand-in.
Span twin_of(const History& history, const Span& span) {
    return {history.region(span.region).twin.value_or(span.region), span.offset, span.size};
}

bool in_stand_in(const History& history, const std::optional<Span>& span) {
    return span && history.region(span->region).space == Space::stand_in;
}

std::optional<Span> symbol_named(const History& history, std::string_view name) {
    for (RegionId id = 0; id < history.region_count(); ++id) {
        if (is_symbol(history.region(id)) && history.region(id).name == name) return whole(history, id);
    }
    return std::nullopt;
}

std::string pointer_fix(const std::string& name) {
    return fmt::format("Allocate into a local pointer d, then cudaMemcpyToSymbol({}, &d, sizeof d).", name);
}

Finding data_into_pointer(const History& history, StepIndex step, const Span& symbol) {
    const std::string name = cell_name(history, symbol);
    const auto& from = history.step(step).transfer->from;
    const bool forgot_ampersand = from && is_on_device(history.region(from->region).space);
    return at_step(history, step, Kind::data_copied_into_pointer,
                   fmt::format("{} is a pointer, with room for one 8-byte address. This copy gives it data "
                               "where an address belongs.",
                               name),
                   forgot_ampersand
                       ? fmt::format("Copy the pointer itself: pass &{}, not {}.",
                                     region_name(history, from->region), region_name(history, from->region))
                       : pointer_fix(name) + " Copy the data to d with cudaMemcpy.",
                   {{symbol.region, symbol.offset, sizeof(Address)}});
}

Finding misnamed_symbol(const History& history, StepIndex step, const Argument& given) {
    const std::string& call = history.step(step).call;
    if (given.string) {
        const std::string& name = *given.string;
        const auto symbol = symbol_named(history, name);
        return at_step(
            history, step, Kind::symbol_named_by_string,
            fmt::format("{} was given the string {}. CUDA 5 stopped accepting a symbol's name as a string.",
                        call, given.text),
            fmt::format("Write {} without the quotes.", name),
            symbol ? std::vector{*symbol} : std::vector<Span>{});
    }
    if (in_stand_in(history, given.address_of)) {
        const std::string name = region_name(history, given.address_of->region);
        return at_step(
            history, step, Kind::symbol_named_by_address,
            fmt::format("{} takes the symbol itself. &{} is a temporary pointer, and that is no symbol.",
                        call, name),
            fmt::format("Write {} without the &.", name),
            {whole(history, twin_of(history, *given.address_of).region)});
    }
    if (in_stand_in(history, given.points_to)) {
        return at_step(history, step, Kind::symbol_named_by_address,
                       fmt::format("{} takes a whole symbol, and {} is a part of one.", call,
                                   cell_name(history, *given.points_to)),
                       fmt::format("Name {}, and give {} as the offset in bytes.",
                                   region_name(history, given.points_to->region), given.points_to->offset),
                       {whole(history, twin_of(history, *given.points_to).region)});
    }
    const std::string name = given.points_to ? region_name(history, given.points_to->region) : "its argument";
    if (const auto hidden = symbol_named(history, name); hidden && given.points_to) {
        return at_line(
            history.region(given.points_to->region).origin, step, Kind::symbol_hidden_by_local,
            fmt::format("This {} is a host variable, and it hides the {} variable of the same name.", name,
                        symbol_keyword(history, hidden->region)),
            fmt::format("Rename the local variable, or write ::{} in the call.", name),
            {*hidden, whole(history, given.points_to->region)});
    }
    return at_step(
        history, step, Kind::not_a_symbol,
        fmt::format("{} needs a __device__ or __constant__ variable, and {} is neither.", call, name),
        "Name the variable itself: a helper must take it by reference. For memory from cudaMalloc, use "
        "cudaMemcpy.");
}

Cause symbol_overrun(const History& history, StepIndex step, const Argument& given) {
    const Argument* count = argument_of(history.step(step), "count");
    const Argument* offset = argument_of(history.step(step), "offset");
    if (!in_stand_in(history, given.points_to) || count == nullptr || offset == nullptr) return std::nullopt;
    const Span symbol = whole(history, twin_of(history, *given.points_to).region);
    if (offset->value <= symbol.size && count->value <= symbol.size - offset->value) return std::nullopt;
    const bool is_pointer = history.type(history.region(symbol.region).type).kind == TypeKind::pointer;
    const auto& transfer = history.step(step).transfer;
    if (is_pointer && transfer && transfer->symbol == Transfer::End::to)
        return data_into_pointer(history, step, symbol);
    const std::string name = region_name(history, symbol.region);
    const std::string from = offset->value != 0 ? fmt::format(" from byte {}", offset->value) : "";
    return at_step(
        history, step, Kind::symbol_overrun,
        fmt::format("This copies {}{}, but {} holds only {}.", counted(count->value, "byte"), from, name,
                    symbol.size),
        is_pointer
            ? fmt::format("{} is only the pointer. Fetch it, then cudaMemcpy from where it points.", name)
            : fmt::format("Keep the offset plus the count, both in bytes, within sizeof {}.", name),
        {symbol});
}

/// An offset that splits a number, or that lands on the piece copied just before instead of after it.
Cause offset_in_elements(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    const auto& end =
        transfer.to && is_symbol(history.region(transfer.to->region)) ? transfer.to : transfer.from;
    if (!end || end->offset == 0 || !is_symbol(history.region(end->region))) return std::nullopt;
    const Type& element = history.element_type(end->region);
    const auto offset = static_cast<std::uint64_t>(end->offset);
    const auto meant = offset * element.size;
    if (element.size <= 1 || meant + end->size > history.region(end->region).size) return std::nullopt;
    const auto& uses = history.uses(end->region);
    const auto self = std::ranges::find(uses, step, &Use::step);
    const bool lands_on_last_piece = self != uses.begin() && self != uses.end() && self->write &&
                                     (self - 1)->write && (self - 1)->footprint == nullptr &&
                                     end_of((self - 1)->span) == meant;
    const bool splits_number = element.kind != TypeKind::record && offset % element.size != 0;
    if (!splits_number && !lands_on_last_piece) return std::nullopt;
    return at_step(history, step, Kind::offset_not_in_bytes,
                   fmt::format("The offset counts bytes, so {} means {}, not element {}.", offset,
                               (splits_number ? "the middle of " : "") + cell_name(history, *end), offset),
                   fmt::format("Write {} * sizeof({}).", offset, element.name), {*end});
}

Cause symbol_as_pointer(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    if (!step.transfer && !is_free(step)) return std::nullopt;
    for (const Argument& argument : step.arguments) {
        if (!argument.points_to) continue;
        const RegionId id = argument.points_to->region;
        const std::string name = region_name(history, id);
        const bool stand_in = in_stand_in(history, argument.points_to);
        if (is_free(step) && (stand_in || is_symbol(history.region(id)))) {
            return at_step(
                history, index, Kind::symbol_freed,
                fmt::format("{} is a {} variable. cudaMalloc did not make it, so it cannot be freed.", name,
                            symbol_keyword(history, id)),
                "Do not free it: it lives as long as the program.", {whole(history, id)});
        }
        if (!stand_in || argument.name == "symbol") continue;
        return at_step(
            history, index, Kind::symbol_used_as_pointer,
            fmt::format("On the host, {} means the stand-in for that {} variable, so {} got a host address.",
                        name, symbol_keyword(history, id), step.call),
            fmt::format(
                "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or ask cudaGetSymbolAddress where {} is.",
                name),
            {whole(history, twin_of(history, *argument.points_to).region), whole(history, id)});
    }
    return std::nullopt;
}

/// How much it matters that the host stored to a stand-in just before this step. Empty if the program
/// went on to copy the stand-in to the GPU, which is odd but right.
std::optional<Severity> harm_of_store(const History& history, const Span& stand_in, StepIndex step) {
    for (const Use& use : history.uses(stand_in.region)) {
        if (use.step >= step && !use.write) return std::nullopt;
    }
    for (const Use& use : history.uses(twin_of(history, stand_in).region)) {
        if (use.step < step) continue;
        if (use.write && use.footprint == nullptr) break;
        return Severity::error;
    }
    return history.is_complete() ? Severity::note : Severity::warning;
}

bool host_stored_to(const History& history, RegionId stand_in, StepIndex until) {
    const auto is_store = [&](const HostFact& fact) {
        return fact.write && fact.span.region == stand_in && fact.before_step <= until;
    };
    const auto& steps = history.trace().steps;
    return std::ranges::any_of(history.trace().host_facts, is_store) ||
           std::any_of(steps.begin(), steps.begin() + until, [&](const Step& step) {
               return std::ranges::find(step.effect.changes, stand_in, &Change::region) !=
                      step.effect.changes.end();
           });
}

Cause stand_in_read(const History& history, const HostFact& fact) {
    if (host_stored_to(history, fact.span.region, fact.before_step)) return std::nullopt;
    const Span real = twin_of(history, fact.span);
    const Contents stand_in = history.contents(fact.span.region, before(fact.before_step));
    const Contents actual = history.contents(real.region, before(fact.before_step));
    const bool stored_on_gpu = history.last_write(real, fact.before_step - 1).has_value();
    if (!stored_on_gpu && stand_in.bytes == actual.bytes) return std::nullopt;
    const std::string name = region_name(history, real.region);
    const Cell cell = cell_at(history.trace().types, history.region(real.region), real.offset);
    std::string values;
    if (history.value(real, before(fact.before_step)) && history.type(cell.type).kind != TypeKind::pointer) {
        values =
            fmt::format(" It got {}; on the GPU, {} is {}.", cell_text(history.trace().types, stand_in, cell),
                        cell_name(history, real), cell_text(history.trace().types, actual, cell));
    }
    return at_line(
        fact.stack.front().where, fact.before_step, Kind::stand_in_read,
        fmt::format("The host read its stand-in for {}, not the {} variable on the GPU.{}", name,
                    symbol_keyword(history, real.region), values),
        history.type(cell.type).kind == TypeKind::pointer
            ? fmt::format("Fetch the pointer with cudaMemcpyFromSymbol(&d, {}, sizeof d). It is an address "
                          "on the GPU, so use d as one "
                          "from cudaMalloc, and cudaMemcpy what it points at.",
                          name)
            : fmt::format("Fetch it with cudaMemcpyFromSymbol(&copy, {}, sizeof copy), and use the copy.",
                          name),
        {fact.span, real});
}

Cause symbol_failed_call(const History& history, StepIndex step) {
    const Argument* given = argument_of(history.step(step), "symbol");
    if (given == nullptr) return symbol_as_pointer(history, step);
    if (history.step(step).code == invalid_symbol) return misnamed_symbol(history, step, *given);
    return symbol_overrun(history, step, *given);
}

Cause symbol_transfer(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    if (in_stand_in(history, step.transfer->to)) {
        const bool matters = harm_of_store(history, *step.transfer->to, index + 1) == Severity::error;
        return matters && step.transfer->symbol == Transfer::End::neither ? symbol_as_pointer(history, index)
                                                                          : std::nullopt;
    }
    return step.transfer->symbol != Transfer::End::neither ? offset_in_elements(history, index)
                                                           : std::nullopt;
}

Cause stand_in_allocated(const History& history, StepIndex index) {
    const Step& step = history.step(index);
    if (!is_allocation(step) || !in_stand_in(history, first_argument(step).points_to)) return std::nullopt;
    Span stand_in = *first_argument(step).points_to;
    stand_in.size = sizeof(Address);
    const auto harm = harm_of_store(history, stand_in, index + 1);
    if (!harm) return std::nullopt;
    const Span real = twin_of(history, stand_in);
    const std::string name = cell_name(history, real);
    const bool is_null = history.value(real, after(index)) == 0;
    return with_severity(
        *harm, at_step(history, index, Kind::stand_in_allocated,
                       fmt::format("{} set the host's stand-in for {}. The {} on the GPU is {}.", step.call,
                                   name, name, is_null ? "still null" : "unchanged"),
                       pointer_fix(name), {real, stand_in}));
}

Cause symbol_in_kernel(const History& history, const LaunchFact& seen) {
    if (!seen.followed_bad_pointer() || !seen.holder) return std::nullopt;
    const Span& holder = *seen.holder;
    const auto target = history.locate(seen.fact.origin.value, after(seen.step));
    const auto writer = history.last_write(holder, seen.step - 1);
    if (in_stand_in(history, target)) {
        const std::string name = region_name(history, target->region);
        return at_step(
            history, writer ? writer->step : seen.step, Kind::symbol_passed_as_pointer,
            fmt::format(
                "On the host, {} means the stand-in for that {} variable, so {} was given a host address.",
                name, symbol_keyword(history, target->region), seen.launch.kernel),
            fmt::format("Let the kernel name {} itself, or pass the address that cudaGetSymbolAddress gives.",
                        name),
            {holder, whole(history, target->region)});
    }
    if (!is_symbol(history.region(holder.region))) return std::nullopt;
    if (writer && writer->footprint == nullptr) {
        const Step& copy = history.step(writer->step);
        const auto& from = copy.transfer->from;
        const bool from_data =
            from &&
            history.type_at({from->region, from->offset + holder.offset - writer->span.offset}).kind !=
                TypeKind::pointer;
        return from_data ? Cause(data_into_pointer(history, writer->step, holder)) : std::nullopt;
    }
    if (writer || seen.fact.origin.value != 0) return std::nullopt;
    const std::string name = cell_name(history, holder);
    const auto& steps = history.trace().steps;
    const bool set_later = std::any_of(steps.begin() + seen.step, steps.end(), [&](const Step& step) {
        return step.transfer && step.transfer->to && overlap(*step.transfer->to, holder);
    });
    return at_line(set_later ? steps[seen.step].where : history.region(holder.region).origin, seen.step,
                   Kind::pointer_symbol_never_set,
                   fmt::format("{} is null when {} runs: nothing has given it any memory to point at.", name,
                               seen.launch.kernel),
                   set_later ? fmt::format("Set {} before the launch.", name) : pointer_fix(name), {holder});
}

Cause symbol_on_host(const History& history, const HostFact& fact) {
    if (fact.kind != HostFact::Kind::stand_in_access) return std::nullopt;
    if (!fact.write) return stand_in_read(history, fact);
    const auto harm = harm_of_store(history, fact.span, fact.before_step);
    if (!harm) return std::nullopt;
    const std::string name = region_name(history, fact.span.region);
    return with_severity(
        *harm, at_line(fact.stack.front().where, fact.before_step, Kind::stand_in_written,
                       fmt::format("This changes only the host's stand-in for {}. The {} variable on the GPU "
                                   "keeps its old value.",
                                   name, symbol_keyword(history, fact.span.region)),
                       fmt::format("Set a host variable h, then cudaMemcpyToSymbol({}, &h, sizeof h).", name),
                       {twin_of(history, fact.span), fact.span}));
}

}  // namespace

const Family symbol_checks{.failed_call = {symbol_failed_call},
                           .successful_call = {stand_in_allocated},
                           .successful_transfer = {symbol_transfer},
                           .in_kernel = {symbol_in_kernel},
                           .on_host = {symbol_on_host}};

}  // namespace tutor::findings
