#include "views/picture/plan.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "views/picture/region_roles.h"
#include "views/picture/step_memory.h"

namespace tutor::picture {
namespace {

constexpr std::size_t most_slots_a_side = 48;

Side side_of(Space space) {
    if (space == Space::managed) return Side::both;
    return is_on_device(space) ? Side::device : Side::host;
}

class Planner {
public:
    Planner(const Trace& trace, const std::vector<RegionRole>& roles, const PlanOptions& options,
            const MatrixShapes& shapes, int strip_lines)
        : trace_(trace), roles_(roles), options_(options) {
        plan_.width = std::max(options.width, least_width);
        plan_.strip_lines = strip_lines;
        plan_.choices = options.shapes;
        plan_.shapes = shapes;
    }

    Plan run() {
        assign_slots();
        divide_width();
        const float top = place_twins(heading_height + 8);
        const float kernel = kernel_height();
        const float host_end = place_host(top);
        float device_end = place_device(
            place_heap(top), options_.height - room_for(Side::both) - (kernel > 0 ? kernel + box_gap : 0));
        if (kernel > 0) {
            plan_.kernel = Rect{device_.x, device_end, device_.width, kernel};
            device_end += kernel + box_gap;
        }
        finish(place_managed(std::max(host_end, device_end)));
        return std::move(plan_);
    }

private:
    const Region& first_region(const Slot& slot) const { return trace_.regions[slot.regions.front()]; }

    /// Whether the region may reuse the slot. A freed block stays visible until the same line allocates
    /// again.
    bool can_follow(const Slot& slot, RegionId id, float height) const {
        const Region& last = trace_.regions[slot.regions.back()];
        const Region& next = trace_.regions[id];
        if (last.space != next.space || roles_[slot.regions.back()].ends_at > roles_[id].appears_at)
            return false;
        if (roles_[id].transient || roles_[slot.regions.back()].transient) return true;
        return next.space == Space::host_variable ? slot.rect.height == height : last.origin == next.origin;
    }

    void assign_slots() {
        std::vector<RegionId> shown;
        for (RegionId id = 0; id < std::ssize(roles_); ++id) {
            const bool appears = roles_[id].appears_at != RegionRole{}.appears_at &&
                                 trace_.regions[id].space != Space::argument;
            if (appears && (roles_[id].matters || options_.all_variables)) shown.push_back(id);
        }
        std::ranges::stable_sort(
            shown, {}, [&](RegionId id) { return std::pair(!roles_[id].matters, roles_[id].appears_at); });
        std::array<std::size_t, 3> counts{};
        for (RegionId id : shown) {
            const Region& region = trace_.regions[id];
            const Side side = side_of(region.space);
            const float height =
                height_of(form_of(trace_.types, region, plan_.strip_lines, shape_of(plan_.shapes, id)));
            const auto slot = std::ranges::find_if(
                plan_.slots, [&](const Slot& each) { return can_follow(each, id, height); });
            if (slot != plan_.slots.end()) {
                slot->regions.push_back(id);
                slot->rect.height = std::max(slot->rect.height, height);
            } else if (counts.at(static_cast<std::size_t>(side))++ < most_slots_a_side) {
                plan_.slots.push_back({{.height = height}, side, {id}});
            } else {
                ++plan_.left_out;
            }
        }
        for (Slot& slot : plan_.slots)
            std::ranges::copy_if(slot.regions, std::back_inserter(slot.transient),
                                 [&](RegionId id) { return roles_[id].transient; });
    }

    void divide_width() {
        Rect rest{0, 0, plan_.width, 0};
        plan_.channels.left = rest.cut_left(18);
        plan_.channels.right = rest.cut_right(28);
        const float middle = std::clamp(plan_.width * 0.085F, 52.F, 110.F);
        const auto column = static_cast<float>(static_cast<int>((rest.width - middle) / 2));
        host_ = rest.cut_left(column);
        device_ = rest.cut_right(column);
        plan_.channels.middle = rest;
    }

    static void place(Slot& slot, const Rect& column, float y) {
        slot.rect = {column.x, y, column.width, slot.rect.height};
    }

    static bool is_placed(const Slot& slot) { return slot.rect.width > 0; }

    Slot* slot_of(std::optional<RegionId> id) {
        const auto slot = std::ranges::find_if(
            plan_.slots, [&](const Slot& each) { return id && std::ranges::count(each.regions, *id) > 0; });
        return slot == plan_.slots.end() ? nullptr : &*slot;
    }

    /// Constant memory comes first, so that __device__ variables lie next to the rest of global memory.
    float place_twins(float y) {
        for (const Space space : {Space::constant_symbol, Space::device_symbol}) {
            for (Slot& slot : plan_.slots) {
                if (first_region(slot).space != space) continue;
                place(slot, device_, y);
                float height = slot.rect.height;
                if (Slot* twin = slot_of(first_region(slot).twin); twin && twin->side == Side::host) {
                    place(*twin, host_, y);
                    height = std::max(height, twin->rect.height);
                }
                y += height + box_gap;
            }
        }
        return y;
    }

    float place_heap(float y) {
        if (heap_blocks_used(trace_, end_of(trace_)).empty()) return y;
        plan_.heap = Rect{device_.x, y, device_.width, height_of({})};
        return plan_.heap->bottom() + box_gap;
    }

    /// In the order of their partners on the device, which keeps arrows short and apart.
    float place_host(float y) {
        std::vector<Slot*> waiting;
        for (Slot& slot : plan_.slots) {
            if (slot.side == Side::host && !is_placed(slot)) waiting.push_back(&slot);
        }
        std::ranges::stable_sort(waiting, {}, [&](const Slot* slot) {
            const Slot* partner = slot_of(roles_[slot->regions.back()].partner);
            const auto rank = partner ? partner - plan_.slots.data() : std::ssize(plan_.slots);
            const bool to_symbol = partner && is_placed(*partner);
            return std::tuple(!to_symbol, rank, slot->rect.height);
        });
        for (Slot* slot : waiting) {
            place(*slot, host_, y);
            y += slot->rect.height + box_gap;
        }
        return y;
    }

    float room_for(Side side) const {
        float room = 0;
        for (const Slot& slot : plan_.slots) {
            if (slot.side == side && !is_placed(slot)) room += slot.rect.height + box_gap;
        }
        return room;
    }

    /// Moves each box down until it is level with its first partner on the host, but not below `limit`.
    float place_device(float y, float limit) {
        for (Slot& slot : plan_.slots) {
            if (slot.side != Side::device || is_placed(slot)) continue;
            float level = limit;
            for (const Slot& other : plan_.slots) {
                if (other.side == Side::host && roles_[other.regions.back()].partner == slot.regions.front())
                    level = std::min(level, other.rect.y);
            }
            if (level < limit) y = std::max(y, std::min(level, limit - room_for(Side::device)));
            place(slot, device_, y);
            y += slot.rect.height + box_gap;
        }
        return y;
    }

    float place_managed(float y) {
        for (Slot& slot : plan_.slots) {
            if (slot.side != Side::both) continue;
            place(slot, {host_.x, 0, device_.right() - host_.x, 0}, y);
            y += slot.rect.height + box_gap;
        }
        return y;
    }

    float kernel_height() const {
        float height = 0;
        for (const Step& step : trace_.steps) {
            if (!step.launch) continue;
            const ArgumentRows rows = argument_rows(trace_, *step.launch);
            float needed = rows_height(rows.rows.size(), rows.more);
            for (const float shared : shared_boxes(*step.launch, plan_.choices, plan_.strip_lines).heights)
                needed += box_gap + shared;
            height = std::max(height, needed);
        }
        return height;
    }

    void finish(float end) {
        plan_.needed_height = end + (plan_.left_out > 0 ? footer_height : 0);
        plan_.height = std::max(plan_.needed_height, options_.height);
        const float host_edge = host_.right() + box_padding;
        const float device_edge = device_.x - box_padding;
        plan_.zones = {{Side::host, {0, 0, host_edge, plan_.height}},
                       {Side::device, {device_edge, 0, plan_.width - device_edge, plan_.height}}};
    }

    const Trace& trace_;
    const std::vector<RegionRole>& roles_;
    const PlanOptions& options_;
    Plan plan_;
    Rect host_;
    Rect device_;
};

}  // namespace

Plan plan_for(const Trace& trace, const PlanOptions& options) {
    const std::vector<RegionRole> roles = find_region_roles(trace, options.all_variables);
    const MatrixShapes shapes = matrix_shapes(trace, options.shapes);
    for (int strip_lines = 2;; --strip_lines) {
        Plan plan = Planner(trace, roles, options, shapes, strip_lines).run();
        if (plan.needed_height <= options.height || strip_lines == 0) return plan;
    }
}

}  // namespace tutor::picture
