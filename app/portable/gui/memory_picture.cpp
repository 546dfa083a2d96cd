#include "gui/memory_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/basics/areas.h"
#include "gui/basics/canvas_surface.h"
#include "gui/basics/widgets.h"
#include "gui/panels/call.h"
#include "views/picture/layout.h"
#include "views/picture/plan.h"
#include "views/picture/wording.h"

namespace tutor::gui {
namespace {

using picture::Arrow;
using picture::Box;
using picture::CellStyle;
using picture::CellView;

std::string cell_tip(const Trace& trace, const Box& box, const CellView& cell) {
    const std::string name =
        (box.shared ? box.labels.front().text : picture::region_title(trace, cell.region)) + cell.cell.path;
    const std::string target = cell.target ? picture::region_title(trace, cell.target->region) : "";
    switch (cell.style) {
        case CellStyle::unwritten: return name + " has never been written.";
        case CellStyle::unreadable: return name + " cannot be read after the fault.";
        case CellStyle::pending: return name + " is the target of a copy that nothing has waited for yet.";
        case CellStyle::null: return name + " is a null pointer.";
        case CellStyle::dangling: return fmt::format("{} points to {}, which is gone.", name, target);
        case CellStyle::wrong_side:
            return fmt::format("{} points to {} on the host, which a kernel cannot reach.", name, target);
        case CellStyle::outside: return name + " lies outside this memory.";
        case CellStyle::gap: return "Click to see every value below.";
        case CellStyle::pointer:
            if (cell.leads_to_heap) return name + " points into the heap of a kernel's malloc.";
            return fmt::format("{} points to {}.", name, cell.target ? target : "no memory that is known");
        default: return fmt::format("{} = {}{}", name, cell.text, box.region ? "\nClick to see why." : "");
    }
}

void explain_box(const Canvas& canvas, const Trace& trace, const Box& box) {
    std::string summary = box.labels.front().text + (box.space == Space::stand_in ? " (stand-in):" : ":");
    for (const CellView& cell : box.cells) {
        summary += " " + cell.text + (cell.changed ? "*" : "") + (cell.marked ? "!" : "");
        if (canvas.is_hovered(cell.rect)) show_tooltip(canvas, cell_tip(trace, box, cell));
    }
    if (box.thumbnail) {
        summary += " " + box.thumbnail->words;
        if (canvas.is_hovered(box.rect)) show_tooltip(canvas, summary + ". Click to see it large (V).");
    }
    canvas.describe(box.rect, summary);
}

/// Keeps HOST and DEVICE in view over a picture that has scrolled.
void paint_headings(const Canvas& canvas, const picture::Picture& whole) {
    picture::Picture strip{.width = whole.width, .height = picture::heading_height - 4, .zones = whole.zones};
    std::ranges::copy_if(whole.labels, std::back_inserter(strip.labels),
                         [&](const picture::Label& label) { return label.rect.y < strip.height; });
    canvas.fill({0, 0, strip.width, strip.height}, canvas.theme().panel);
    CanvasSurface surface(canvas);
    paint_background(surface, strip, strip.height);
    canvas.line({0, strip.height}, {strip.width, strip.height}, canvas.theme().border);
}

/// A plan keeps room for the boxes of every step, so one step's picture may need less than it.
float height_in_use(const picture::Picture& picture) {
    float bottom = picture::heading_height;
    for (const Box& box : picture.boxes) bottom = std::max(bottom, box.rect.bottom() + picture::box_gap);
    return std::min(bottom, picture.height);
}

/// `has_moved`: it shows another step than in the last frame. Returns the box that was clicked.
const Box* draw_memory(const Canvas& window, const Rect& rect, const Trace& trace,
                       const picture::Picture& picture, float zoom, bool has_moved,
                       std::optional<Span>& clicked_cell) {
    ScrollArea area(window.named("memory"), "memory", rect);
    area.set_length(height_in_use(picture) * zoom);
    if (has_moved && picture.focus)
        area.reveal((picture.focus->y - 36) * zoom, (picture.focus->bottom() + 12) * zoom);
    const Canvas canvas = area.canvas().moved({}, zoom);
    CanvasSurface surface(canvas);
    paint_background(surface, picture, rect.height / zoom);
    const Box* clicked = nullptr;
    for (const Box& box : picture.boxes) {
        if (!canvas.is_visible(box.rect)) continue;
        paint_box(surface, box);
        explain_box(canvas, trace, box);
        if ((box.region || box.shared) &&
            canvas.touch(std::to_string(box.region.value_or(-1 - box.shared.value_or(0))), box.rect).clicked)
            clicked = &box;
        for (const CellView& cell : box.cells) {
            const bool has_value =
                box.region && cell.style != CellStyle::gap && cell.style != CellStyle::outside;
            if (clicked == &box && has_value && cell.rect.contains(canvas.pointer()))
                clicked_cell = {cell.region, static_cast<std::int64_t>(cell.cell.offset),
                                trace.types[cell.cell.type].size};
        }
    }
    for (const Arrow& arrow : picture.arrows) paint_arrow(surface, arrow);
    for (const Box& box : picture.boxes) {
        if (box.note) paint_note(surface, *box.note);
    }
    if (area.view_start() > 0) paint_headings(canvas.moved({0, area.view_start() / zoom}), picture);
    return clicked;
}

/// What the cells' looks mean, from the right of `line`; or `instead`, if that is not empty.
void draw_legend(const Canvas& canvas, Rect line, std::string_view instead) {
    const Pen pen{Face::sans, small_text, canvas.theme().muted};
    if (!instead.empty()) {
        canvas.text(line, instead, {Face::sans, small_text, canvas.theme().accent.ink}, Align::right);
        return;
    }
    CanvasSurface surface(canvas);
    const auto add = [&](CellView sample, std::string_view meaning) {
        const float width = canvas.width_of(meaning, pen);
        if (width + 40 > line.width) return;
        canvas.text(line.cut_right(width), meaning, pen);
        sample.rect = line.cut_right(24).inset(0, 3).cut_left(18);
        sample.text_size = small_text;
        paint_cell(surface, sample);
        line.cut_right(14);
    };
    add({.style = CellStyle::unreadable}, "unreadable");
    add({.text = "?", .style = CellStyle::unwritten}, "never written");
    add({.changed = true}, "just changed");
}

constexpr float legend_height = 26;
constexpr float least_whole_zoom = 0.625F;
constexpr float scrolling_zoom = 0.8125F;
/// A run whose boxes all fit at this zoom keeps it from page to page.
constexpr float least_steady_zoom = 0.875F;
constexpr StepIndex most_steps_measured = 24;

float height_of_steps(const Trace& trace, const picture::Plan& plan, std::pair<StepIndex, StepIndex> steps) {
    if (steps.second - steps.first > most_steps_measured || plan.left_out > 0) return plan.needed_height;
    float height = 0;
    for (StepIndex step = steps.first; step <= steps.second; ++step)
        height = std::max(height, height_in_use(picture::lay_out(trace, plan, step)));
    return height;
}

std::vector<Span> marks_in_view(const PictureInput& view) {
    const bool has_happened =
        view.finding && view.position.step >= view.finding->step.value_or(end_of(*view.result.trace).step);
    return has_happened ? view.finding->marks : std::vector<Span>{};
}

bool shows_simulated_accesses(const PictureInput& view) {
    const Step* step = step_of(*view.result.trace, view.position);
    return step && step->launch && step->launch->report;
}

}  // namespace

std::vector<RegionId> MemoryPicture::regions_shown() const {
    std::vector<RegionId> regions;
    for (const picture::Box& box : picture_.boxes) {
        if (box.region) regions.push_back(*box.region);
    }
    return regions;
}

/// A picture that is a little too tall shrinks; one that is much too tall scrolls.
float MemoryPicture::make_plan(const Trace& trace, const PlanKey& key) {
    const picture::PlanOptions& room = key.room;
    const float largest = std::min(1.F, std::floor(room.width / picture::least_width * 16) / 16);
    const auto plan_at = [&](float zoom) {
        zoom_ = std::max(zoom, 0.25F);
        plan_ = picture::plan_for(trace,
                                  {room.width / zoom_, room.height / zoom_, room.all_variables, room.shapes});
    };
    const auto zoom_for = [&](float height) { return std::floor(room.height / height * 16) / 16; };
    plan_at(largest);
    float fitting = zoom_for(plan_.needed_height);
    if (key.page_steps && fitting < least_steady_zoom)
        fitting = zoom_for(height_of_steps(trace, plan_, *key.page_steps));
    if (fitting < largest) plan_at(std::min(largest, fitting >= least_whole_zoom ? fitting : scrolling_zoom));
    plan_.height = plan_.needed_height;
    // Only the background extends under the scrollbar, so that the scrollbar hides no arrow.
    plan_.zones.back().rect.width += scrollbar_width / zoom_;
    laid_out_.reset();
    return fitting;
}

float MemoryPicture::prepare(const Canvas& window, float width, float most_height, const PictureInput& view) {
    const Trace& trace = *view.result.trace;
    notices_height_ = notices_height(window, width - 2, trace, !view.hides_ending);
    // By a text's width, so that it is measured again once its font has been baked.
    const std::pair measured(view.result.serial,
                             width - view.corner_width + window.width_of("0", {Face::mono_bold, small_text}));
    if (std::exchange(call_measured_, measured) != measured)
        call_height_ = call_height(window, width - 2 - view.corner_width, trace);
    const float frame = call_height_ + notices_height_ + legend_height;
    PlanKey key{view.result.serial,
                {width - 2 - scrollbar_width, most_height - frame, all_variables_,
                 view.matrices ? view.matrices->choices() : picture::ShapeChoices{}},
                view.page_steps,
                view.reserve};
    if (std::exchange(planned_, key) != key) {
        takes_reserve_ = make_plan(trace, key) < least_steady_zoom && key.reserve > 0;
        key.room.height += key.reserve;
        if (takes_reserve_) make_plan(trace, key);
    }
    return frame + std::ceil(plan_.needed_height * zoom_);
}

const picture::Box* MemoryPicture::draw(const Canvas& window, const Rect& rect, const PictureInput& view) {
    const Canvas canvas = window.named("stage");
    const Trace& trace = *view.result.trace;
    draw_card(canvas, rect);
    Rect body = rect.inset(1, 0);
    Rect call = body.cut_top(call_height_);
    call.cut_right(view.corner_width);
    draw_call(canvas, call, trace, view.position);
    if (notices_height_ > 0) draw_notices(canvas, body.cut_top(notices_height_), trace, !view.hides_ending);

    if (nothing_ran(trace)) {
        picture_ = {};
        draw_placeholder(canvas, body, "There is no memory to show.");
        return nullptr;
    }
    Rect foot = body.cut_bottom(legend_height).inset(panel_padding - 1, 2);
    if (check_box(canvas, foot.cut_left(150), "All host variables", all_variables_))
        all_variables_ = !all_variables_;
    const char* legend =
        shows_simulated_accesses(view) ? "What the kernel read and wrote is from the simulator." : "";
    draw_legend(canvas, foot, legend);

    std::pair wanted(view.position, marks_in_view(view));
    const bool has_moved = laid_out_ != wanted;
    static const picture::Thumbnails no_thumbnails;
    const std::uint64_t revision = view.matrices ? view.matrices->revision() : 0;
    if (std::exchange(matrices_revision_, revision) != revision || has_moved)
        picture_ = picture::lay_out(trace, plan_, wanted.first, wanted.second,
                                    view.matrices ? view.matrices->thumbnails() : no_thumbnails);
    laid_out_ = std::move(wanted);
    return draw_memory(canvas, body, trace, picture_, zoom_, has_moved, clicked_cell_);
}

}  // namespace tutor::gui
