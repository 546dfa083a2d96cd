#include "views/picture/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "trace/shared_arrays.h"
#include "views/picture/boxes.h"
#include "views/picture/calls.h"
#include "views/picture/pending_copies.h"
#include "views/picture/step_memory.h"
#include "views/picture/wording.h"

namespace tutor::picture {
namespace {

/// Arrows of one kind into one box, which share their vertical piece and their head.
struct Bundle {
    std::size_t to = 0;
    Arrow::Kind kind = Arrow::Kind::pointer;
    std::vector<Arrow*> arrows;
    float entry = 0;
    float top = 0;
    float bottom = 0;
    int lane = -1;
};

const Rect& channel_between(const Channels& channels, Side from, Side to) {
    if (from != to && from != Side::both && to != Side::both) return channels.middle;
    return from == Side::host || to == Side::host ? channels.left : channels.right;
}

float edge_towards(const Rect& box, const Rect& channel) {
    return channel.centre().x < box.centre().x ? box.x : box.right();
}

/// Where the bundle enters its box: level with an arrow that can go straight in, if there is one. Otherwise
/// it enters above the box's own outgoing arrows.
float entry_height(const Bundle& bundle, const std::vector<Box>& boxes, bool crossing) {
    const Rect& box = boxes[bundle.to].rect;
    for (const Arrow* arrow : bundle.arrows) {
        const float y = arrow->points.front().y;
        if (crossing && y >= box.y + 8 && y <= box.bottom() - 8) return y;
    }
    const bool copy = bundle.kind == Arrow::Kind::copy || bundle.kind == Arrow::Kind::failed_copy;
    return copy ? box.y + std::min(box.height - 10, title_height + cell_height / 2) : box.y + 12;
}

/// Short bundles take the first lanes, so that long ones go round them. Returns how many lanes are used.
int assign_lanes(std::vector<Bundle>& bundles) {
    std::ranges::stable_sort(bundles, {}, [](const Bundle& each) { return each.bottom - each.top; });
    int lanes = 1;
    for (Bundle& bundle : bundles) {
        int lane = 0;
        const auto in_the_way = [&](const Bundle& other) {
            return other.lane == lane && other.bottom > other.top && other.top < bundle.bottom + 8 &&
                   bundle.top < other.bottom + 8;
        };
        while (std::ranges::any_of(bundles, in_the_way)) ++lane;
        bundle.lane = lane;
        lanes = std::max(lanes, lane + 1);
    }
    return lanes;
}

float lane_x(const Channels& channels, const Rect& channel, int lane, int lanes) {
    const bool middle = &channel == &channels.middle;
    const float head_room = middle ? 14 : 12;
    const float room = channel.width - head_room - (middle ? head_room : 2);
    const float spacing = lanes > 1 ? std::min(9.F, room / static_cast<float>(lanes - 1)) : 0;
    const float spare = room - spacing * static_cast<float>(lanes - 1);
    const float distance = head_room + spare / 2 + spacing * static_cast<float>(lane);
    return std::round(&channel == &channels.left ? channel.right() - distance : channel.x + distance);
}

void route_channel(const Channels& channels, const Rect& channel, const std::vector<Box>& boxes,
                   std::vector<Arrow>& arrows) {
    std::vector<Bundle> bundles;
    for (Arrow& arrow : arrows) {
        if (&channel_between(channels, boxes[arrow.from].side, boxes[arrow.to].side) != &channel) continue;
        auto bundle = std::ranges::find_if(
            bundles, [&](const Bundle& each) { return each.to == arrow.to && each.kind == arrow.kind; });
        if (bundle == bundles.end()) bundle = bundles.insert(bundle, {arrow.to, arrow.kind});
        bundle->arrows.push_back(&arrow);
    }
    for (Bundle& bundle : bundles) {
        bundle.top = bundle.bottom = bundle.entry = entry_height(bundle, boxes, &channel == &channels.middle);
        for (const Arrow* arrow : bundle.arrows) {
            bundle.top = std::min(bundle.top, arrow->points.front().y);
            bundle.bottom = std::max(bundle.bottom, arrow->points.front().y);
        }
    }
    const int lanes = assign_lanes(bundles);
    for (const Bundle& bundle : bundles) {
        const float x = lane_x(channels, channel, bundle.lane, lanes);
        const Point end{edge_towards(boxes[bundle.to].rect, channel), bundle.entry};
        for (Arrow* arrow : bundle.arrows) {
            const Point start{edge_towards(boxes[arrow->from].rect, channel), arrow->points.front().y};
            arrow->points = {start, {x, start.y}, {x, end.y}, end};
            if (start.y == end.y && start.x != end.x) arrow->points = {start, end};
        }
    }
}

/// Leads arrows along the channels, where no box stands. Each arrow comes with one point, whose y is the
/// height at which it leaves its box.
void route(const Channels& channels, const std::vector<Box>& boxes, std::vector<Arrow>& arrows) {
    for (const Rect* channel : {&channels.left, &channels.middle, &channels.right})
        route_channel(channels, *channel, boxes, arrows);
}

std::optional<std::size_t> box_of(const Picture& picture, RegionId id) {
    const auto box = std::ranges::find(picture.boxes, std::optional(id), &Box::region);
    if (box == picture.boxes.end()) return std::nullopt;
    return box - picture.boxes.begin();
}

std::optional<std::size_t> heap_of(const Picture& picture) {
    const auto box = std::ranges::find_if(picture.boxes, [](const Box& each) {
        return !each.region && !each.shared && each.space != Space::argument;
    });
    if (box == picture.boxes.end()) return std::nullopt;
    return box - picture.boxes.begin();
}

/// The slot's living region, else the one that ended last.
std::optional<RegionId> occupant(const Slot& slot, const StepMemory& memory) {
    const auto source = memory.step && memory.step->transfer ? memory.step->transfer->from : std::nullopt;
    std::optional<RegionId> found;
    for (RegionId id : slot.regions) {
        if (std::ranges::count(slot.transient, id) > 0 && (!source || source->region != id)) continue;
        if (memory.now[id].life == Life::alive) return id;
        if (memory.now[id].life == Life::ended) found = id;
    }
    return found;
}

bool is_pointed_to(const Picture& picture, RegionId id) {
    return std::ranges::any_of(picture.boxes, [&](const Box& box) {
        return std::ranges::any_of(
            box.cells, [&](const CellView& cell) { return cell.target && cell.target->region == id; });
    });
}

void set_note(Box& box, Note note) {
    constexpr float size = 13;
    note.size = size;
    note.text = fitted(note.text, TextStyle::caption, size, box.rect.width - 16);
    const float width = std::min(text_width(note.text, TextStyle::caption, size) + 12, box.rect.width - 8);
    note.rect = {box.rect.right() - 4 - width, box.rect.y - 12, width, 17};
    box.note = std::move(note);
}

/// The kernel's box, and under it one for each of its shared arrays.
void add_launch_boxes(const BoxContext& context, const Plan& plan, const Launch& launch, Picture& picture) {
    picture.boxes.push_back(kernel_box(context, launch, *plan.kernel));
    const SharedBoxes shared = shared_boxes(launch, plan.choices, plan.strip_lines);
    if (shared.heights.empty()) return;
    const MemoryState contents = shared_contents(*launch.report);
    const StepMemory memory{nullptr, contents, contents};
    const BoxContext inside{shared.regions, memory, {}, {}, shared.shapes, nullptr, true};
    for (RegionId id = 0; id < std::ssize(shared.heights); ++id) {
        const Rect rect{plan.kernel->x, picture.boxes.back().rect.bottom() + box_gap, plan.kernel->width, 0};
        Box& box = picture.boxes.emplace_back(region_box(inside, id, {rect, Side::device}, plan.strip_lines));
        box.region.reset();
        if (const auto note = note_for(*launch.report, launch.report->shared[id].target))
            set_note(box, *note);
    }
}

void add_boxes(const BoxContext& context, const Plan& plan, Picture& picture) {
    std::vector<Box> out_of_scope;
    for (const Slot& slot : plan.slots) {
        const auto id = occupant(slot, context.memory);
        if (!id) continue;
        Box box = region_box(context, *id, slot, plan.strip_lines);
        (box.ended && box.space == Space::host_variable ? out_of_scope : picture.boxes)
            .push_back(std::move(box));
    }
    if (plan.heap && !context.heap_blocks.empty()) picture.boxes.push_back(heap_box(*plan.heap));
    if (const Step* step = context.memory.step; step && step->launch && plan.kernel)
        add_launch_boxes(context, plan, *step->launch, picture);
    for (Box& box : out_of_scope) {
        if (box.region && (box.marked || is_pointed_to(picture, *box.region)))
            picture.boxes.push_back(std::move(box));
    }
}

void add_twin_bands(const Trace& trace, Picture& picture) {
    for (const Box& box : picture.boxes) {
        if (box.space != Space::stand_in || !box.region) continue;
        const auto& twin = trace.regions[*box.region].twin;
        const auto other = twin ? box_of(picture, *twin) : std::nullopt;
        if (!other || picture.boxes[*other].side != Side::device) continue;
        const float width = picture.boxes[*other].rect.right() - box.rect.x;
        picture.twin_bands.push_back({box.rect.x, box.rect.y, width, box.rect.height});
    }
}

void add_notes(const BoxContext& context, std::span<const AsynchronousCopy> copies, Picture& picture) {
    std::map<RegionId, Note> notes = notes_for(context.trace, context.memory);
    for (const AsynchronousCopy& copy : copies) {
        if (copy.pending && &context.trace.steps[copy.step] == context.memory.step)
            notes.erase(copy.target.region);
        if (copy.pending) notes.try_emplace(copy.target.region, Note{"copy pending"});
    }
    for (const AsynchronousCopy& copy : copies)
        notes.try_emplace(copy.target.region, Note{"copy has arrived"});
    for (auto& [id, note] : notes) {
        if (const auto index = box_of(picture, id)) set_note(picture.boxes[*index], std::move(note));
    }
}

void add_pointer_arrows(Picture& picture) {
    for (std::size_t from = 0; from < picture.boxes.size(); ++from) {
        for (const CellView& cell : picture.boxes[from].cells) {
            const auto to = cell.target          ? box_of(picture, cell.target->region)
                            : cell.leads_to_heap ? heap_of(picture)
                                                 : std::nullopt;
            if (!to) continue;
            const auto kind = cell.style == CellStyle::dangling     ? Arrow::Kind::dangling
                              : cell.style == CellStyle::wrong_side ? Arrow::Kind::wrong_side
                                                                    : Arrow::Kind::pointer;
            picture.arrows.push_back({kind, from, *to, {cell.rect.centre()}, cell.changed, cell.marked});
        }
    }
}

void add_copy_arrow(const Trace& trace, const Step& step, Picture& picture) {
    if (!step.transfer || !step.transfer->from || !step.transfer->to) return;
    const auto from = box_of(picture, step.transfer->from->region);
    const auto to = box_of(picture, step.transfer->to->region);
    if (!from || !to) return;
    const Rect& source = picture.boxes[*from].rect;
    const Point start{0, source.y + std::min(source.height - 8, title_height + cell_height / 2)};
    picture.arrows.push_back(
        {step.code == 0 ? Arrow::Kind::copy : Arrow::Kind::failed_copy, *from, *to, {start}});
    picture.arrows.back().pending = is_asynchronous_copy(trace, step);
}

std::string device_remark(const BoxContext& context, const Picture& picture) {
    if (context.memory.before_fault) return "as the kernel found it";
    for (const Box& box : picture.boxes) {
        if (std::ranges::count(box.cells, CellStyle::unreadable, &CellView::style) > 0 &&
            box.side != Side::host)
            return "unreadable after the fault";
    }
    return "the GPU's memory";
}

void add_headings(const BoxContext& context, const Plan& plan, Picture& picture) {
    const auto add = [&](Rect line, const char* heading, const std::string& remark) {
        const Rect name = line.cut_left(text_width(heading, TextStyle::heading, 14) + 8);
        picture.labels.push_back({heading, name, TextStyle::heading, 14});
        picture.labels.push_back(
            {fitted(remark, TextStyle::caption, 13, line.width), line, TextStyle::caption, 13});
    };
    const Channels& channels = plan.channels;
    const float width = channels.middle.x - channels.left.right();
    add({channels.left.right(), 2, width, heading_height - 6}, "HOST", "the CPU's memory");
    add({channels.middle.right(), 2, width + 20, heading_height - 6}, "DEVICE",
        device_remark(context, picture));
    if (plan.left_out == 0) return;
    picture.labels.push_back(
        {fmt::format("{} more are not drawn", plan.left_out),
         {channels.left.right(), plan.needed_height - footer_height - 6, width, footer_height},
         TextStyle::caption,
         13});
}

std::optional<Rect> focus_of(const Picture& picture) {
    const auto urgency = [](const Box& box) {
        if (box.marked && box.note) return 5;
        if (box.note) return 4;
        if (box.space == Space::argument) return 3;
        if (std::ranges::count(box.cells, true, &CellView::changed) > 0 ||
            (box.thumbnail && box.thumbnail->changed))
            return 2;
        return box.marked ? 1 : 0;
    };
    const auto box = std::ranges::max_element(picture.boxes, {}, urgency);
    if (box == picture.boxes.end() || urgency(*box) == 0) return std::nullopt;
    return box->rect;
}

}  // namespace

Picture lay_out(const Trace& trace, const Plan& plan, const Position& position, std::span<const Span> marks,
                const Thumbnails& thumbnails) {
    const StepMemory memory = step_memory(trace, position);
    const auto samples = thumbnails.find(position.step);
    const BoxContext context{trace,       memory,
                             marks,       heap_blocks_used(trace, position),
                             plan.shapes, samples != thumbnails.end() ? &samples->second : nullptr};
    Picture picture{.width = plan.width, .height = plan.height, .zones = plan.zones};
    add_boxes(context, plan, picture);
    add_twin_bands(trace, picture);
    const std::vector<AsynchronousCopy> copies = asynchronous_copies_at(trace, position.step);
    mark_cells(copies, trace, picture);
    add_notes(context, copies, picture);
    add_pointer_arrows(picture);
    if (memory.step) add_copy_arrow(trace, *memory.step, picture);
    route(plan.channels, picture.boxes, picture.arrows);
    add_headings(context, plan, picture);
    picture.focus = focus_of(picture);
    return picture;
}

}  // namespace tutor::picture
