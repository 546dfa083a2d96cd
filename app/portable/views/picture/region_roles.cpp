#include "views/picture/region_roles.h"

#include <algorithm>
#include <map>
#include <set>

namespace tutor::picture {
namespace {

constexpr std::size_t pointers_followed = 32;

class RoleFinder {
public:
    RoleFinder(const Trace& trace, bool all_variables)
        : trace_(trace), all_variables_(all_variables), roles_(trace.regions.size()) {}

    std::vector<RegionRole> run() {
        for (const Step& step : trace_.steps) {
            replay(step.lead_up);
            replay(step.effect);
            note_call(step);
        }
        replay(trace_.ending.lead_up);
        for (const HostFact& fact : trace_.host_facts) note_host_fact(fact);
        for (const Finding& finding : trace_.findings) {
            for (const Span& mark : finding.marks) roles_[mark.region].matters = true;
        }
        for (std::size_t id = 0; id < roles_.size(); ++id) {
            const Space space = trace_.regions[id].space;
            if (kernel_can_reach(space) || space == Space::stand_in) roles_[id].matters = true;
        }
        follow_pointers();
        for (const auto& [id, role] : symbol_sources_) {
            if (!roles_[id].matters && !all_variables_) roles_[id] = role;
        }
        return std::move(roles_);
    }

private:
    void replay(const Delta& delta) {
        apply(trace_, delta, memory_);
        for (RegionId id : delta.ended) roles_[id].ends_at = clock_;
        for (RegionId id : delta.appeared) {
            roles_[id].appears_at = std::min(roles_[id].appears_at, clock_);
            roles_[id].ends_at = RegionRole{}.ends_at;
        }
        std::optional<RegionId> last;
        for (const Change& change : delta.changes) {
            if (change.state == ByteState::known && last != change.region) {
                note_pointers(change.region);
                last = change.region;
            }
        }
        ++clock_;
    }

    void note_pointers(RegionId id) {
        for (const Cell& cell : pointers_in(trace_.types, trace_.regions[id], pointers_followed)) {
            const auto target = target_of(trace_, memory_, memory_[id], cell);
            if (!target) continue;
            links_.emplace(id, target->region);
            if (kernel_can_reach(trace_.regions[target->region].space)) join(id, target->region);
        }
    }

    void note_call(const Step& step) {
        if (step.transfer) {
            const auto &from = step.transfer->from, &to = step.transfer->to;
            if (from && to && trace_.regions[to->region].twin &&
                trace_.regions[from->region].space == Space::host_variable) {
                symbol_sources_
                    .try_emplace(from->region,
                                 RegionRole{.matters = true, .appears_at = clock_ - 1, .transient = true})
                    .first->second.ends_at = clock_;
            } else if (from) {
                join(from->region, to ? to->region : from->region);
            }
            if (to) join(to->region, from ? from->region : to->region);
        }
        // A failed allocation leaves no address behind, yet its pointer is the thing to look at.
        if (step.code == 0) return;
        for (const Argument& argument : step.arguments) {
            if (argument.points_to) roles_[argument.points_to->region].matters = true;
        }
    }

    /// A variable that is declared where the host read too early holds what the host saw.
    void note_host_fact(const HostFact& fact) {
        roles_[fact.span.region].matters = true;
        if (fact.kind != HostFact::Kind::access_before_wait || fact.write || fact.stack.empty()) return;
        for (std::size_t id = 0; id < roles_.size(); ++id) {
            const Region& region = trace_.regions[id];
            if (region.space == Space::host_variable && region.origin == fact.stack.front().where)
                roles_[id].matters = true;
        }
    }

    void join(RegionId id, RegionId other) {
        roles_[id].matters = true;
        if (!roles_[id].partner && kernel_can_reach(trace_.regions[other].space)) roles_[id].partner = other;
    }

    void follow_pointers() {
        for (bool grew = true; grew;) {
            grew = false;
            for (const auto& [from, to] : links_) {
                if (roles_[from].matters && !roles_[to].matters) grew = roles_[to].matters = true;
            }
        }
    }

    const Trace& trace_;
    bool all_variables_;
    std::vector<RegionRole> roles_;
    MemoryState memory_;
    std::set<std::pair<RegionId, RegionId>> links_;
    std::map<RegionId, RegionRole> symbol_sources_;  ///< Their roles, if they turn out to have no other.
    int clock_ = 0;
};

}  // namespace

std::vector<RegionRole> find_region_roles(const Trace& trace, bool all_variables) {
    return RoleFinder(trace, all_variables).run();
}

}  // namespace tutor::picture
