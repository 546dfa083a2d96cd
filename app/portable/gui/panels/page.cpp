#include "gui/panels/page.h"

#include <fmt/core.h>

#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

constexpr float page_title_height = 42;
constexpr float bare_title_height = 32;
constexpr float page_foot = 8;

float title_height(const PageView& view) {
    return view.has_buttons ? page_title_height : bare_title_height;
}

std::optional<int> draw_page_buttons(const Canvas& canvas, Rect& title, const PageView& view) {
    const auto count = static_cast<int>(view.lesson.pages.size());
    std::optional<int> asked;
    const bool is_last = view.page + 1 == count;
    if (view.has_buttons &&
        (is_last && view.next
             ? text_button(canvas, title.cut_right(100), "Next lesson", {.tip = view.next->title})
             : icon_button(canvas, title.cut_right(30), Icon::right, "next page",
                           {.enabled = !is_last, .tip = "Next page (Down)"})))
        asked = view.page + 1;
    canvas.text(title.cut_right(58), fmt::format("{} of {}", view.page + 1, count),
                {Face::sans, small_text, canvas.theme().muted},
                view.has_buttons ? Align::centre : Align::right);
    if (view.has_buttons && icon_button(canvas, title.cut_right(30), Icon::left, "previous page",
                                        {.enabled = view.page > 0, .tip = "Previous page (Up)"}))
        asked = view.page - 1;
    return asked;
}

}  // namespace

float page_height(const Canvas& window, float width, const PageView& view) {
    return title_height(view) + blocks_height(window, width - 2 * panel_padding, view.text, large_text) +
           page_foot;
}

std::optional<int> draw_page(const Canvas& window, const Rect& rect, const PageView& view) {
    const Canvas canvas = window.named("page");
    const Theme& theme = canvas.theme();
    draw_card(canvas, rect);
    Rect body = rect.inset(panel_padding, 0);
    Rect title = body.cut_top(title_height(view)).inset(0, 8);
    const std::optional<int> asked = draw_page_buttons(canvas, title, view);
    title.cut_right(8);
    canvas.text(title, view.lesson.pages[view.page].title, {Face::sans_bold, large_text, theme.accent.ink});
    const std::string id = fmt::format("page {} {}", view.lesson.id, view.page);
    ScrollArea area(canvas, id.c_str(),
                    {body.x, body.y, body.width + scrollbar_width + 1, body.height - page_foot + 2});
    area.set_length(draw_blocks(area.canvas(), {}, body.width, view.text, large_text));
    return asked;
}

}  // namespace tutor::gui
