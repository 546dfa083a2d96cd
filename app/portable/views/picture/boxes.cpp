#include "views/picture/boxes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "views/picture/wording.h"

namespace tutor::picture {
namespace {

constexpr float name_size = 16;
constexpr float value_size = 16;
constexpr float small_value_size = 13;
constexpr float small_size = 13;
constexpr float index_size = 11;
constexpr float pointer_width = 104;
constexpr float narrow_pointer_width = 86;
constexpr float least_cell_width = 22;
constexpr float widest_cell = 64;

/// Takes the text's width from the left of `line`.
void add_label(Box& box, Rect& line, std::string_view text, TextStyle style, float size) {
    std::string shown = fitted(text, style, size, line.width);
    // A shortened type would mislead: "float*" would lose its star.
    if ((shown.empty() || (style == TextStyle::type && shown != text)) && !box.labels.empty()) return;
    const float width = text_width(shown, style, size);
    box.labels.push_back({std::move(shown), line.cut_left(width), style, size});
    line.cut_left(8);
}

/// A caption is shown whole or not at all.
void add_caption(Box& box, const Rect& line, std::string text, Align align) {
    const bool is_keyword =
        !box.shared && (box.space == Space::device_symbol || box.space == Space::constant_symbol);
    const TextStyle style = is_keyword ? TextStyle::type : TextStyle::caption;
    if (box.space == Space::stand_in && text_width(text, style, small_size) > line.width) text = "stand-in";
    if (!text.empty() && text_width(text, style, small_size) <= line.width)
        box.labels.push_back({std::move(text), line, style, small_size, align});
}

void describe_pointer(const BoxContext& context, Address pointer, CellView& view) {
    view.style = pointer == 0 ? CellStyle::null : CellStyle::pointer;
    view.target = resolve_pointer(context.trace, context.memory.now, pointer);
    if (!view.target) {
        view.leads_to_heap = std::ranges::any_of(
            context.heap_blocks, [&](const Target& block) { return pointer - block.base < block.size; });
        return;
    }
    const Region& target = context.trace.regions[view.target->region];
    if (context.memory.now[view.target->region].life == Life::ended) {
        view.style = CellStyle::dangling;
        view.text = "dangling";
    } else if (is_on_device(context.trace.regions[view.region].space) && !kernel_can_reach(target.space)) {
        const bool reachable = context.trace.ran_on.pageable_memory_access;
        view.style = reachable ? CellStyle::pointer : CellStyle::wrong_side;
        view.text = "to host";
    } else if (view.target->offset != 0) {
        view.text = "to " + cell_at(context.trace.types, target, view.target->offset).path;
    }
}

CellView view_of(const BoxContext& context, RegionId id, Cell cell) {
    const auto& types = context.trace.types;
    const Contents& contents = context.memory.now[id];
    CellView view{.region = id, .cell = std::move(cell), .text_size = value_size};
    const auto offset = static_cast<std::int64_t>(view.cell.offset);
    view.marked = touches(context.marks, id, offset, types[view.cell.type].size);
    if (view.cell.offset >= context.trace.regions[id].size) {
        view.style = CellStyle::outside;
        view.text = "×";
        return view;
    }
    view.text = short_cell_text(types, contents, view.cell);
    view.changed = context.trace.regions[id].space != Space::argument &&
                   has_changed(types, context.memory.earlier[id], contents, view.cell);
    if (const auto bits = bits_of(types, contents, view.cell)) {
        if (types[view.cell.type].kind == TypeKind::pointer) describe_pointer(context, *bits, view);
    } else {
        const bool unwritten = state_of(types, contents, view.cell) == ByteState::unwritten;
        view.style = unwritten ? CellStyle::unwritten : CellStyle::unreadable;
    }
    return view;
}

void place_cell(Box& box, CellView view, const Rect& rect) {
    view.rect = rect;
    if (text_width(view.text, TextStyle::code, view.text_size) > rect.width - 3)
        view.text_size = small_value_size;
    view.text = fitted(view.text, TextStyle::code, view.text_size, rect.width - 2);
    box.cells.push_back(std::move(view));
}

/// Takes the cell from the right of `line`.
void add_row_cell(Box& box, Rect& line, CellView view, float least_width = pointer_width) {
    const float wanted = text_width(view.text, TextStyle::code, small_value_size) + 8;
    const Rect room = line.cut_right(std::clamp(wanted, least_width, std::max(least_width, line.width - 60)));
    place_cell(box, std::move(view), room.inset(0, std::floor((room.height - cell_height) / 2)));
    line.cut_right(6);
}

void add_row(Box& box, Rect& body, std::string_view name, CellView view) {
    Rect line = body.cut_top(row_height);
    add_row_cell(box, line, std::move(view));
    add_label(box, line, name, TextStyle::code, name_size - 1);
}

void add_more(Box& box, Rect& body) {
    box.labels.push_back(
        {"and more", body.cut_top(more_height), TextStyle::caption, index_size, Align::right});
}

/// The cell that must be seen even if it lies far along: one that is marked, else the first that changed.
std::optional<Cell> cell_to_keep(const BoxContext& context, RegionId id) {
    const Region& region = context.trace.regions[id];
    const auto size = static_cast<std::int64_t>(region.size);
    std::optional<std::int64_t> offset;
    for (const Span& mark : context.marks) {
        if (mark.region != id || offset) continue;
        const bool overruns = mark.offset >= 0 && mark.offset < size &&
                              mark.size > static_cast<std::uint64_t>(size - mark.offset);
        offset = overruns ? size : mark.offset;
    }
    if (!offset) offset = first_change(context.memory.earlier[id], context.memory.now[id]);
    if (!offset || (*offset >= static_cast<std::int64_t>(preview_bytes) && *offset < size))
        return std::nullopt;
    return cell_at(context.trace.types, region, *offset);
}

/// As many cells from the start as fit in `room`, then a gap if the region goes on, and the kept cell.
std::vector<CellView> strip_cells(const BoxContext& context, RegionId id, const std::vector<CellView>& head,
                                  std::size_t room) {
    const Region& region = context.trace.regions[id];
    const auto keep = cell_to_keep(context, id);
    const bool outside = keep && keep->offset >= region.size;
    const CellView gap{.region = id, .text = "…", .text_size = value_size, .style = CellStyle::gap};
    std::vector<CellView> cells = head;
    if (head.size() + (outside ? 1 : 0) > room) {
        const bool far = keep && (outside || keep->offset > head[room - 2].cell.offset);
        cells.resize(room - (far ? 2 : 1));
        cells.push_back(gap);
        if (far && !outside) cells.push_back(view_of(context, id, *keep));
    }
    if (outside) {
        const bool before_start = static_cast<std::int64_t>(keep->offset) < 0;
        cells.insert(before_start ? cells.begin() : cells.end(), view_of(context, id, *keep));
    }
    return cells;
}

void fill_strip(const BoxContext& context, RegionId id, const BoxForm& form, Rect body, Box& box) {
    const int lines = form.lines;
    const auto most_a_line = static_cast<std::size_t>(body.width / least_cell_width);
    std::vector<CellView> head;
    for (Cell& cell : cells_of(context.trace.types, context.trace.regions[id], most_a_line * lines + 1))
        head.push_back(view_of(context, id, std::move(cell)));
    for (CellView& view : head) {
        if (view.style == CellStyle::unreadable) view.text = "–";
    }
    const auto widest_text = [](const std::vector<CellView>& cells, float size) {
        float widest = 0;
        for (const CellView& view : cells)
            widest = std::max(widest, text_width(view.text, TextStyle::code, size));
        return widest;
    };
    float least = least_cell_width;
    for (const CellView& view : head)
        least = std::clamp(text_width(index_text(view.cell.path), TextStyle::type, index_size) + 4, least,
                           widest_cell);
    // Smaller digits are worth it only if every cell then fits.
    const auto fit = [&](float needed) {
        return std::max<std::size_t>(3, static_cast<std::size_t>(body.width / std::max(needed, least)));
    };
    const std::size_t tight = fit(widest_text(head, small_value_size) + 3);
    const std::size_t loose = fit(std::max(widest_text(head, value_size) + 8, 30.F));
    const auto cells = strip_cells(context, id, head, (head.size() <= tight * lines ? tight : loose) * lines);
    const std::size_t a_line = std::max<std::size_t>(1, (cells.size() + lines - 1) / lines);
    const float width = std::floor(std::min(body.width / static_cast<float>(a_line),
                                            std::max(widest_cell, widest_text(cells, value_size) + 8)));
    const bool small = widest_text(cells, value_size) > width - 4;
    Rect line;
    for (std::size_t at = 0; at < cells.size(); ++at) {
        if (at % a_line == 0) line = body.cut_top(cell_height + index_height);
        Rect room = line.cut_left(width);
        const Rect under = room.cut_bottom(index_height);
        CellView view = cells[at];
        if (small) view.text_size = small_value_size;
        const std::string index = fitted(index_text(view.cell.path), TextStyle::type, index_size, width + 4);
        if (form.indexed && !index.empty())
            box.labels.push_back({index, under, TextStyle::type, index_size, Align::centre});
        place_cell(box, std::move(view), room);
    }
}

std::string caption_of(const BoxContext& context, RegionId id) {
    return context.is_shared ? "shared, block 0" : region_caption(context.trace.regions[id]);
}

void fill_grid(const BoxContext& context, RegionId id, const MatrixShape& shape, Rect body, Box& box) {
    const float width = std::floor(std::min(widest_cell, body.width / static_cast<float>(shape.columns)));
    for (std::int64_t row = 0; row < shape.rows; ++row) {
        Rect line = body.cut_top(grid_row_height);
        line.height += 1;
        for (std::int64_t column = 0; column < shape.columns && shape.offset_of(row, column) < shape.bytes;
             ++column) {
            const Cell cell{fmt::format("[{}][{}]", row, column), shape.offset_of(row, column), shape.scalar};
            place_cell(box, view_of(context, id, cell), line.cut_left(width));
        }
    }
}

/// A large matrix may change beyond the bytes that the trace holds.
bool is_written_by(const Step* step, RegionId id) {
    if (!step || step->code != 0) return false;
    if (step->transfer) return step->transfer->to && step->transfer->to->region == id;
    return step->launch && step->launch->report &&
           std::ranges::any_of(step->launch->report->footprints, [&](const Footprint& footprint) {
               return footprint.write && footprint.target.region == id;
           });
}

Thumbnail thumbnail_of(const BoxContext& context, RegionId id, const MatrixShape& shape, const Rect& room) {
    const Type& scalar = context.trace.types[shape.scalar];
    const auto recorded = stored_bytes(context.memory.now[id]);
    const bool is_sampled = !recorded->bytes.empty() && !context.memory.before_fault && context.samples &&
                            context.samples->contains(id) && !context.samples->at(id)->bytes.empty();
    const Matrix matrix = is_sampled
                              ? matrix_of(thumbnail_sample(shape).shape, scalar, context.samples->at(id))
                              : matrix_of(shape, scalar, recorded);
    const float cell = std::min(
        {room.width / static_cast<float>(shape.columns), room.height / static_cast<float>(shape.rows), 14.F});
    const float width = std::round(std::max(cell * static_cast<float>(shape.columns), 10.F));
    const float height = std::round(std::max(cell * static_cast<float>(shape.rows), 10.F));
    Thumbnail thumbnail{{room.right() - width, std::round(room.centre().y - height / 2), width, height},
                        raster_of(matrix, {0, 0, matrix.rows, matrix.columns}, static_cast<int>(width),
                                  static_cast<int>(height))};
    thumbnail.changed = first_change(context.memory.earlier[id], context.memory.now[id]) ||
                        (shape.bytes > preview_bytes && is_written_by(context.memory.step, id));
    const MatrixSummary& summary = matrix.summary;
    thumbnail.words = summary.known > 0 ? fmt::format("from {:.4g} to {:.4g}{}", summary.low, summary.high,
                                                      summary.unwritten > 0 ? ", partly never written" : "")
                      : summary.unwritten > 0 ? "never written"
                                              : "unreadable";
    if (summary.known == 0 && summary.unwritten > 0) thumbnail.sign = "?";
    if (summary.unreadable > 0 && !recorded->bytes.empty()) {
        thumbnail.sign = "…";
        thumbnail.words = "only its start was recorded: " + thumbnail.words;
    }
    if (is_sampled && context.trace.ran_on.kind == Runtime::gpu) {
        thumbnail.sign = summary.known > 0 ? "simulated" : thumbnail.sign;
        thumbnail.words += ", simulated";
    }
    return thumbnail;
}

/// Its words stand to the left of its picture.
void fill_thumbnail(const BoxContext& context, RegionId id, const MatrixShape& shape, Rect body, Box& box) {
    body = body.inset(0, 7);
    box.thumbnail =
        thumbnail_of(context, id, shape, Rect(body).cut_right(std::min(100.F, body.width * 0.42F)));
    body.cut_right(box.thumbnail->rect.width + 6);
    Rect title = body.cut_top(21);
    Rect second = body.cut_top(18);
    add_label(box, title, region_title_at(context.trace, id, context.memory.now), TextStyle::name, name_size);
    add_label(box, second, shape_text(shape), TextStyle::code, small_size);
    const std::size_t before = box.labels.size();
    add_label(box, second, context.trace.types[shape.scalar].name, TextStyle::type, small_size);
    if (box.labels.size() == before && !context.is_shared)
        add_label(box, body, context.trace.types[shape.scalar].name, TextStyle::type, small_size);
    add_caption(box, body, caption_of(context, id), Align::left);
}

void fill_single(const BoxContext& context, RegionId id, Rect body, Box& box) {
    const Region& region = context.trace.regions[id];
    // The type tells a pointer from the array of the same name, so it is worth smaller digits.
    const float beside_words =
        body.width - 14 - text_width(region_title(context.trace, id), TextStyle::name, name_size) -
        text_width(type_text(context.trace.types, region), TextStyle::type, small_size);
    const bool makes_room = beside_words < pointer_width && beside_words >= narrow_pointer_width;
    if (!box.ended)
        add_row_cell(box, body, view_of(context, id, {"", 0, region.type}),
                     makes_room ? narrow_pointer_width : pointer_width);
    const std::string caption = box.ended ? "out of scope" : caption_of(context, id);
    body = body.inset(0, 4);
    const Rect under = caption.empty() || body.height < 32 ? Rect{} : body.cut_bottom(16);
    add_label(box, body, region_title(context.trace, id), TextStyle::name, name_size);
    add_label(box, body, type_text(context.trace.types, region), TextStyle::type, small_size);
    add_caption(box, under, fitted(caption, TextStyle::caption, small_size, under.width), Align::left);
}

Rect cut_title(Rect& body) {
    Rect line = body.cut_top(title_height);
    line.cut_top(4);
    return line;
}

}  // namespace

Box region_box(const BoxContext& context, RegionId id, const Slot& slot, int strip_lines) {
    const Region& region = context.trace.regions[id];
    Box box{.rect = slot.rect, .side = slot.side, .space = region.space, .region = id};
    box.ended = context.memory.now[id].life == Life::ended;
    box.marked = std::ranges::count(context.marks, id, &Span::region) > 0;
    const MatrixShape* shape = shape_of(context.shapes, id);
    box.is_matrix = shape != nullptr;
    if (context.is_shared) box.shared = id;
    const BoxForm form = form_of(context.trace.types, region, strip_lines, shape);
    box.rect.height = height_of(form);
    Rect body = box.rect.inset(box_padding, 0);
    if (form.kind == BoxKind::single && (!box.ended || region.space == Space::host_variable)) {
        fill_single(context, id, body, box);
        return box;
    }
    if (form.kind == BoxKind::thumbnail && !box.ended) {
        fill_thumbnail(context, id, *shape, body, box);
        return box;
    }
    Rect title = cut_title(body);
    add_label(box, title, region_title_at(context.trace, id, context.memory.now), TextStyle::name, name_size);
    // That it is shared matters more than its type.
    if (context.is_shared)
        add_caption(box, title.cut_right(text_width(caption_of(context, id), TextStyle::caption, small_size)),
                    caption_of(context, id), Align::right);
    add_label(box, title,
              shape ? shape_text(*shape) + " " + context.trace.types[shape->scalar].name
                    : type_text(context.trace.types, region),
              TextStyle::type, small_size);
    if (!context.is_shared) add_caption(box, title, caption_of(context, id), Align::right);
    if (box.ended) {
        const char* fate = region.space == Space::host_variable ? "out of scope" : "freed";
        box.labels.push_back({fate, body, TextStyle::caption, name_size, Align::centre});
    } else if (form.kind == BoxKind::grid) {
        fill_grid(context, id, *shape, body, box);
    } else if (form.kind == BoxKind::strip) {
        fill_strip(context, id, form, body, box);
    } else {
        for (const Cell& cell : form.rows) add_row(box, body, cell.path, view_of(context, id, cell));
        if (form.more) add_more(box, body);
    }
    return box;
}

Box heap_box(const Rect& rect) {
    Box box{.rect = rect, .side = Side::device, .space = Space::allocation};
    Rect body = rect.inset(box_padding, 4);
    const Rect under = body.cut_bottom(16);
    add_label(box, body, "kernels' heap", TextStyle::name, name_size);
    // No count: a trace tells only of the blocks that kernels read or wrote, not of all that they were given.
    add_caption(box, under, "for malloc in a kernel", Align::left);
    return box;
}

Box kernel_box(const BoxContext& context, const Launch& launch, const Rect& room) {
    const ArgumentRows arguments = argument_rows(context.trace, launch);
    Box box{.rect = room, .side = Side::device, .space = Space::argument};
    box.rect.height = rows_height(arguments.rows.size(), arguments.more);
    Rect body = box.rect.inset(box_padding, 0);
    Rect title = cut_title(body);
    const std::string whole = launch_text(launch);
    const bool fits = text_width(whole, TextStyle::name, name_size) <= title.width;
    add_label(box, title, fits ? whole : launch.kernel, TextStyle::name, name_size);
    add_caption(box, title, launch.arguments.empty() ? "no arguments" : "arguments", Align::right);
    for (const ArgumentRow& row : arguments.rows) {
        add_row(box, body, context.trace.regions[row.region].name + row.cell.path,
                view_of(context, row.region, row.cell));
    }
    if (arguments.more) add_more(box, body);
    return box;
}

}  // namespace tutor::picture
