// Host loops that are off by one against the array that goes to the GPU, or comes back from it.
#include <fmt/format.h>

#include "findings/families.h"
#include "findings/host_loops.h"

namespace tutor::findings {
namespace {

/// An array of numbers in a host function.
struct HostArray {
    RegionId id = 0;
    std::string name;
    CallSite site;
    std::int64_t element_bytes = 1;
    std::int64_t elements = 0;

    Span element(std::int64_t index) const {
        return {id, index * element_bytes, static_cast<std::uint64_t>(element_bytes)};
    }
};

std::optional<HostArray> host_array(const History& history, StepIndex step, RegionId id) {
    const Region& region = history.region(id);
    const Type& element = history.element_type(id);
    const auto element_bytes = static_cast<std::int64_t>(history.element_bytes(id));
    const std::int64_t elements = static_cast<std::int64_t>(region.size) / element_bytes;
    // Of two elements, the first and the last are all that there is.
    if (is_on_device(region.space) || elements <= 2 || element.kind == TypeKind::record ||
        element.kind == TypeKind::opaque || !history.step(step).library_call.empty())
        return std::nullopt;
    const auto site = site_of(history, step, region.name);
    if (!site) return std::nullopt;
    return HostArray{id, region.name, *site, element_bytes, elements};
}

/// The element that the loop leaves out, of `count`, by starting at 1 or by a bound that ends in `- 1`.
std::optional<std::int64_t> skipped_by(const ArrayLoop& loop, std::int64_t count) {
    if (loop.bound.is_inclusive || loop.uses_other_indices()) return std::nullopt;
    if (loop.first == 1 && loop.end == count && loop.bound.guard->start.back().is("1")) return 0;
    if (loop.first == 0 && loop.end == count - 1 && ends_in_minus_one(loop.bound.limit)) return count - 1;
    return std::nullopt;
}

Finding at_loop(const History& history, const HostArray& array, const ArrayLoop& loop, Kind kind,
                std::string message, Span mark) {
    const SourceCode& code = history.source(array.site.frame.where);
    const Bound& bound = loop.bound;
    const Suspect slip = bound.is_inclusive ? as_inclusive(code, bound)
                         : loop.first == 1  ? as_starting_at_one(code, bound)
                                            : as_one_short(code, bound);
    return blame(at_line(slip.where, array.site.step, kind, std::move(message), "", {mark}), slip);
}

/// Whether the loop's `<=` takes it one element past the first `count`.
bool goes_one_past(const ArrayLoop& loop, std::int64_t count) {
    return loop.bound.is_inclusive && loop.end == count + 1 && loop.first == 0;
}

/// The probe guards the end of memory from malloc, but not that of an array on the stack.
Cause stack_array_overrun(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    for (const auto& end : {transfer.from, transfer.to}) {
        if (!end || history.region(end->region).space != Space::host_variable) continue;
        const Type& type = history.type(history.region(end->region).type);
        const bool is_flat =
            type.kind == TypeKind::array && history.type(type.element).kind != TypeKind::array;
        const auto array = is_flat ? host_array(history, step, end->region) : std::nullopt;
        if (!array) continue;
        for (const Token* mention :
             mentions_of(end == transfer.from ? array->site.before : array->site.after, array->name)) {
            const auto loop = loop_around(history, array->site, *mention);
            if (!loop || !goes_one_past(*loop, array->elements)) continue;
            return at_loop(history, *array, *loop, Kind::host_buffer_overrun,
                           fmt::format("The host {} {}[{}], past the end of its {}.",
                                       loop->assigned.empty() ? "reads" : "writes", array->name,
                                       array->elements, counted(array->elements, "element")),
                           whole(history, array->id));
        }
    }
    return std::nullopt;
}

/// `std::vector<int> v(n)`, which fills itself with zeros that its author may not have thought of.
bool declares_vector(const Token& name) {
    return is_one_of(*(&name - 1), {">", ","}) && (&name + 1)->is("(") &&
           split(inside(*(&name + 1)), {","}).size() == 1;
}

/// Whether this mention declares or allocates the array, and gives its elements no value.
bool leaves_elements_unset(const SourceCode& code, const Token& name) {
    const Token& next = *(&name + 1);
    if ((&name - 1)->is("&") && name.parent != nullptr)
        return is_one_of(*(name.parent - 1), {"cudaMallocHost", "cudaHostAlloc", "cudaMallocManaged"});
    if (name.parent == nullptr || !name.parent->is("{") || name.parent->closer == nullptr) return false;
    if (next.is("=")) {
        const Tokens value = split({&next + 1, name.parent->closer + 1}, {",", ";"})[0];
        return !value.empty() &&
               (find_token(value, "malloc") != nullptr || is_one_of(value[0], {"nullptr", "NULL"}) ||
                (value[0].is("new") && value.back().is("]")));
    }
    if (find_token(code.statement_apart_from(name, &name), "static") != nullptr) return false;
    const bool is_array =
        next.is("[") && next.closer != nullptr && ((&name - 1)->is_word() || (&name - 1)->is(","));
    return (is_array || (&name - 1)->is("*")) && is_one_of(is_array ? *(next.closer + 1) : next, {",", ";"});
}

/// Whether a 0 in the skipped element is likely to be meant: as what the formula gives or cannot give for
/// index 0, as the link that closes a ring, as the end of a text or of a mask, or as a stencil's boundary.
bool may_want_zero(const History& history, const HostArray& array, const ArrayLoop& loop,
                   const Footprint& read) {
    const Tokens value = loop.assigned;
    const Token* const counter = find_token(value, loop.bound.value[0].text);
    if (counter == nullptr || history.element_type(array.id).kind == TypeKind::character ||
        reads_neighbours(history, read.where))
        return true;
    const bool links_to_next = (counter + 1)->is("+");
    const bool adds_constant = value.back().kind == Token::Kind::number && (&value.back() - 1)->is("+");
    const bool may_fail_at_zero = find_token(value, "/") != nullptr || find_token(value, "(") != nullptr;
    return loop.first == 1 ? !adds_constant || may_fail_at_zero : links_to_next;
}

/// The kernel that is the first to use this byte from the step on, if it surely reads it.
const Use* first_reader(const History& history, const Span& byte, StepIndex from) {
    for (const Use& use : history.uses(byte.region)) {
        if (use.step < from || !overlap(use.span, byte)) continue;
        const bool is_sure = use.footprint != nullptr && use.footprint->bytes == use.span.size &&
                             !history.step(use.step).launch->report->sampled_blocks;
        return is_sure && !use.write ? &use : nullptr;
    }
    return nullptr;
}

/// One loop is all that sets the array, and a kernel reads the element that it skips. `sent` is the part of
/// the array that the step uses, and `target` is where a kernel finds that part.
Cause fill_skips_element(const History& history, StepIndex step, const Span& sent, const Span& target) {
    const auto array = host_array(history, step, sent.region);
    if (!array) return std::nullopt;
    auto mentions = mentions_of(array->site.before, array->name);
    const auto loop =
        mentions.size() > 1 ? loop_around(history, array->site, *mentions.back()) : std::nullopt;
    const auto skipped = loop && !loop->assigned.empty() ? skipped_by(*loop, array->elements) : std::nullopt;
    if (!skipped) return std::nullopt;
    const Span cell = array->element(*skipped);
    const bool is_used_before = std::ranges::any_of(
        history.uses(array->id), [&](const Use& use) { return use.step < step && overlap(use.span, cell); });
    if (!overlap(cell, sent) || is_used_before) return std::nullopt;
    mentions.pop_back();
    const bool is_vector = mentions.size() == 1 && declares_vector(*mentions[0]);
    const auto sets_nothing = [&](const Token* mention) {
        return leaves_elements_unset(history.source(array->site.frame.where), *mention);
    };
    if (!is_vector && !std::ranges::all_of(mentions, sets_nothing)) return std::nullopt;
    // A helper that was given the array may have set the element.
    if (array->site.frame != history.step(step).stack.front() &&
        (cell.offset >= std::int64_t{preview_bytes} || history.value(cell, before(step)).value_or(0) != 0))
        return std::nullopt;
    const Span read_cell{target.region, target.offset + cell.offset - sent.offset, cell.size};
    const Use* const reader = first_reader(history, read_cell, history.step(step).launch ? step : step + 1);
    if (reader == nullptr || (is_vector && may_want_zero(history, *array, *loop, *reader->footprint)))
        return std::nullopt;
    Finding finding = at_loop(history, *array, *loop, Kind::loop_skips_element,
                              fmt::format("Nothing sets {}[{}]{}, and {} reads it.", array->name, *skipped,
                                          is_vector ? ", so it keeps the vector's 0" : "",
                                          history.step(reader->step).launch->kernel),
                              cell);
    finding.marks.push_back(read_cell);
    return finding;
}

Cause skipped_before_copy(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    if (!transfer.from || !transfer.to || transfer.rows != 1 || transfer.slices != 1) return std::nullopt;
    return fill_skips_element(history, step, *transfer.from, *transfer.to);
}

/// The same, in managed or pinned memory that a kernel reads where it lies.
Cause skipped_before_launch(const History& history, StepIndex step) {
    for (const Footprint& footprint : history.step(step).launch->report->footprints) {
        if (footprint.write || !footprint.target.region) continue;
        const Span all = whole(history, *footprint.target.region);
        if (auto cause = fill_skips_element(history, step, all, all)) return cause;
    }
    return std::nullopt;
}

/// Whether the last kernel before the step wrote all of these bytes, and is no stencil, scan or difference.
bool are_all_results(const History& history, StepIndex step, const Span& bytes) {
    const auto last = history.last_write(bytes, step - 1);
    return last && last->footprint != nullptr && last->span == bytes &&
           last->footprint->bytes == bytes.size && !history.step(last->step).launch->report->sampled_blocks &&
           !reads_neighbours(history, last->footprint->where);
}

/// Whether the function made the array itself and keeps no second pointer into it, so that its own code shows
/// every use.
bool has_no_other_name(const History& history, const HostArray& array) {
    const Location origin = history.region(array.id).origin;
    const Tokens code = array.site.before;
    const auto is_alias = [](const Token* name) {
        return (name - 1)->is("=") || ((name - 1)->is("&") && (name + 1)->is("["));
    };
    return !code.empty() && origin.file == array.site.frame.where.file && origin.line >= code.front().line &&
           origin.line <= code.back().line && std::ranges::none_of(mentions_of(code, array.name), is_alias);
}

/// The loop that reads a copy's results takes one more than came back, or is all that reads them and skips
/// one.
Cause results_misread(const History& history, StepIndex step) {
    const Transfer& transfer = *history.step(step).transfer;
    if (!history.is_complete() || !transfer.from || !transfer.to || transfer.to->offset != 0 ||
        transfer.rows != 1 || !is_on_device(history.region(transfer.from->region).space))
        return std::nullopt;
    const auto array = host_array(history, step, transfer.to->region);
    // A helper that makes the copy may go on to use the array under another name.
    if (!array || array->site.frame != history.step(step).stack.front()) return std::nullopt;
    const auto mentions = mentions_of(array->site.after, array->name);
    const auto loop = mentions.empty() ? std::nullopt : loop_around(history, array->site, *mentions[0]);
    if (!loop || !loop->assigned.empty()) return std::nullopt;
    const std::int64_t count = static_cast<std::int64_t>(transfer.to->size) / array->element_bytes;
    const std::string copied = fmt::format("Line {} copies {} into {}", history.step(step).where.line,
                                           counted(count, "result"), array->name);
    const Contents contents = history.contents(array->id, after(step));
    if (goes_one_past(*loop, count) && transfer.to->size < contents.states.size() &&
        contents.states[transfer.to->size] == ByteState::unwritten) {
        return with_severity(Severity::warning,
                             at_loop(history, *array, *loop, Kind::never_written,
                                     fmt::format("{}, and this also reads {}[{}], which nothing has set.",
                                                 copied, array->name, count),
                                     array->element(count)));
    }
    const auto skipped = mentions.size() == 1 && count > 2 ? skipped_by(*loop, count) : std::nullopt;
    if (!skipped || !are_all_results(history, step, *transfer.from) || !has_no_other_name(history, *array))
        return std::nullopt;
    // Tables and histograms often have no use for number 0.
    return with_severity(*skipped == 0 ? Severity::note : Severity::warning,
                         at_loop(history, *array, *loop, Kind::loop_skips_element,
                                 fmt::format("{}, and the only loop that reads them leaves out {}[{}].",
                                             copied, array->name, *skipped),
                                 array->element(*skipped)));
}

}  // namespace

const Family host_array_checks{
    .successful_transfer = {stack_array_overrun, skipped_before_copy, results_misread},
    .checked_launch = {skipped_before_launch}};

}  // namespace tutor::findings
