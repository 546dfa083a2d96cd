#include "findings/history.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "trace/replay.h"

namespace tutor::findings {
namespace {

constexpr TimePoint never = std::numeric_limits<TimePoint>::max();

}  // namespace

History::History(const Trace& trace)
    : trace_(trace),
      lives_(trace.regions.size(), {never, never}),
      changes_(trace.regions.size()),
      uses_(trace.regions.size()) {
    for (StepIndex each = 0; each < step_count(); ++each) {
        index(step(each).lead_up, before(each));
        index(step(each).effect, after(each));
        index_uses(each);
    }
    index(trace.ending.lead_up, before(step_count()));
    if ((trace.ending.calls_skipped != 0 && !trace.ending.skipped_calls_repeat) ||
        trace.ending.kind != Ending::Kind::exited || trace.program.uses_gpu_library())
        complete_ = false;
}

const SourceCode& History::source(Location where) const {
    const auto& sources = trace_.program.sources;
    const std::string_view text =
        where.file < std::ssize(sources) ? std::string_view(sources[where.file].text) : "";
    return sources_.try_emplace(where.file, where.file, text).first->second;
}

void History::index(const Delta& delta, TimePoint time) {
    for (const RegionId id : delta.ended) lives_[id].end = time;
    for (const RegionId id : delta.appeared) lives_[id].begin = time;
    for (const Change& change : delta.changes) changes_[change.region].emplace_back(time, &change);
}

void History::index_uses(StepIndex index) {
    const Step& call = step(index);
    if ((call.calls_skipped != 0 && !trace_.ending.skipped_calls_repeat) || call.action == Action::unknown)
        complete_ = false;
    if (call.code != 0) return;
    if (call.transfer && call.transfer->from)
        uses_[call.transfer->from->region].push_back({index, false, *call.transfer->from});
    if (call.transfer && call.transfer->to)
        uses_[call.transfer->to->region].push_back({index, true, *call.transfer->to});
    if (!call.launch) return;
    if (!call.launch->report) {
        complete_ = false;
        return;
    }
    for (const Footprint& footprint : call.launch->report->footprints) {
        if (!footprint.target.region) continue;
        const Span span{*footprint.target.region, static_cast<std::int64_t>(footprint.begin),
                        footprint.end - footprint.begin};
        uses_[span.region].push_back({index, footprint.write, span, &footprint});
    }
}

std::optional<StepIndex> History::step_of(TimePoint time) const {
    if (time == never || time != after(time / 2)) return std::nullopt;
    return time / 2;
}

std::optional<StepIndex> History::freed_by(RegionId id, TimePoint time) const {
    return lives_[id].end <= time ? step_of(lives_[id].end) : std::nullopt;
}

std::optional<Span> History::locate(Address address, TimePoint time) const {
    return tutor::locate(trace_.regions, address, [&](RegionId id) {
        if (lives_[id].begin > time) return Life::not_yet;
        return is_alive(id, time) ? Life::alive : Life::ended;
    });
}

Contents History::contents(RegionId id, TimePoint time) const {
    Contents contents = blank_contents(region(id).size, ByteState::unwritten);
    for (const auto& [when, change] : changes_[id]) {
        if (when <= time) apply(*change, contents);
    }
    return contents;
}

std::optional<std::uint64_t> History::value(const Span& at, TimePoint time) const {
    return bits_of(trace_.types, contents(at.region, time),
                   cell_at(trace_.types, region(at.region), at.offset));
}

std::vector<RegionId> History::holders_of(Address address, TimePoint time) const {
    std::vector<RegionId> holders;
    for (RegionId id = 0; id < region_count(); ++id) {
        const Bytes bytes = is_alive(id, time) ? contents(id, time).bytes : Bytes{};
        if (!bytes.empty() && memmem(bytes.data(), bytes.size(), &address, sizeof address) != nullptr)
            holders.push_back(id);
    }
    return holders;
}

std::optional<RegionId> History::local_named(std::string_view name, std::string_view function,
                                             TimePoint time) const {
    for (RegionId id = region_count(); id-- > 0;) {
        const Region& each = region(id);
        if (each.space == Space::host_variable && each.name == name && each.function == function &&
            is_alive(id, time))
            return id;
    }
    return std::nullopt;
}

const Type& History::type_at(const Span& at) const {
    return type(cell_at(trace_.types, region(at.region), at.offset).type);
}

std::optional<Use> History::last_write(const Span& at, StepIndex until) const {
    std::optional<Use> last;
    for (const Use& use : uses_[at.region]) {
        if (use.write && use.step <= until && overlap(use.span, {at.region, at.offset, 1})) last = use;
    }
    return last;
}

const Type& History::element_type(RegionId id) const {
    const Type* element = &type(region(id).type);
    for (;;) {
        const bool wraps_array = element->fields.size() == 1 && element->fields.front().name.empty();
        if (element->kind != TypeKind::array && !wraps_array) return *element;
        element = &type(wraps_array ? element->fields.front().type : element->element);
    }
}

std::uint64_t History::element_bytes(RegionId id) const {
    return std::max<std::uint64_t>(element_type(id).size, 1);
}

std::vector<std::uint64_t> History::values_given_to(StepIndex launch, bool pointers) const {
    std::vector<std::uint64_t> values;
    for (const RegionId id : step(launch).launch->arguments) {
        const Contents given = contents(id, after(launch));
        for (const Cell& cell : cells_of(trace_.types, region(id), 64)) {
            const TypeKind kind = type(cell.type).kind;
            const bool wanted = pointers
                                    ? kind == TypeKind::pointer
                                    : kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
            if (const auto bits = bits_of(trace_.types, given, cell); bits && wanted) values.push_back(*bits);
        }
    }
    return values;
}

std::vector<std::uint64_t> History::counts_given_to(StepIndex launch) const {
    return values_given_to(launch, false);
}

bool History::is_given_count(StepIndex launch, std::uint64_t count) const {
    const auto given = counts_given_to(launch);
    return std::ranges::any_of(given, [&](std::uint64_t a) {
        return a == count || std::ranges::any_of(given, [&](std::uint64_t b) {
                   return a * b == count || (a * b != 0 && count % (a * b) == 0 && given.size() > 2 &&
                                             std::ranges::count(given, count / (a * b)) > 0);
               });
    });
}

std::vector<Span> History::targets_given_to(StepIndex launch) const {
    std::vector<Span> targets;
    for (const Address pointer : values_given_to(launch, true)) {
        if (const auto target = locate(pointer, after(launch))) targets.push_back(*target);
    }
    return targets;
}

const Argument& first_argument(const Step& step) {
    static const Argument none;
    return step.arguments.empty() ? none : step.arguments.front();
}

bool overlap(const Span& a, const Span& b) {
    return a.region == b.region && a.offset < static_cast<std::int64_t>(end_of(b)) &&
           b.offset < static_cast<std::int64_t>(end_of(a));
}

}  // namespace tutor::findings
