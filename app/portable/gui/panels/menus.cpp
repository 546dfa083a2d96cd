#include "gui/panels/menus.h"

#include <algorithm>
#include <array>
#include <utility>

#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

constexpr float entry_height = 25;
constexpr int menu_columns = 3;

struct MenuPlace {
    int column = 0;
    int row = 0;
    bool has_heading = false;  ///< In the row above.
};

/// The lessons take two columns, broken between units if that leaves them near even. Exercises take the
/// third.
std::vector<MenuPlace> places_in(const CourseView& view) {
    std::vector<MenuPlace> places;
    MenuPlace place{.row = -1};
    for (std::size_t index = 0; index < view.entries.size(); ++index) {
        const bool begins_unit = index == 0 || view.entries[index].unit != view.entries[index - 1].unit;
        const bool is_past_middle = 2 * index >= view.lessons;
        const int column = index >= view.lessons                                              ? 2
                           : (is_past_middle && begins_unit) || 3 * index >= 2 * view.lessons ? 1
                                                                                              : place.column;
        if (column != place.column) place = {column, -1};
        place.has_heading = begins_unit || place.row < 0;
        place.row += place.has_heading ? 2 : 1;
        places.push_back(place);
    }
    return places;
}

/// The entry nearest to the same row in the next column that way, or `from` if there is none.
int entry_across(const std::vector<MenuPlace>& places, int from, int across) {
    const int column = places[from].column + across;
    const auto distance = [&](const MenuPlace& place) {
        return std::pair(place.column != column, std::abs(place.row - places[from].row));
    };
    const auto nearest = std::ranges::min_element(places, {}, distance);
    return nearest->column == column ? static_cast<int>(nearest - places.begin()) : from;
}

bool draw_entry(const Canvas& canvas, Rect rect, const CourseEntry& entry, std::size_t number, bool lit) {
    const Theme& theme = canvas.theme();
    const bool clicked = canvas.touch(std::to_string(number) + entry.title, rect).clicked;
    if (lit) canvas.fill(rect, theme.accent.wash, 6);
    if (lit) canvas.outline(rect, theme.accent.ink, 6);
    const Rect disc = rect.cut_left(38);
    canvas.disc(disc.centre(), 11, entry.done ? theme.good.ink : theme.border);
    if (entry.done) {
        draw_icon(canvas, Icon::tick, disc.centre(), theme.on_ink);
        canvas.describe(disc, "done:");
    } else {
        canvas.text(disc, std::to_string(number), {Face::sans_bold, small_text, theme.text}, Align::centre);
    }
    canvas.text(rect, entry.title, {Face::sans, normal_text, theme.text});
    return clicked;
}

constexpr auto key_list = std::to_array<std::pair<const char*, const char*>>({
    {"PageDown, PageUp", "On through the lesson, or back"},
    {"Right, Left", "Next call, previous call"},
    {"Down, Up", "Next page, previous page"},
    {"Home, End", "Start of the run, its end"},
    {"A, B, C or 1, 2, 3", "Answer an open question"},
    {"L", "List lessons and exercises"},
    {"F", "Flip the lesson's switch"},
    {"[ ] and - +", "Choose a parameter or input, set it"},
    {"D", "Next tab under the picture"},
    {"B, R", "Next buffer, whole run"},
    {"V", "Matrices and images, large"},
    {"Z, X, 0", "Zoom a matrix in, out, to numbers"},
    {"Shift and arrows, U", "Pick a cell, one never written"},
    {", . and < >", "Another block's tile"},
    {"N", "Next finding"},
    {"G", "Step inside a launch"},
    {"$, then M, Z", "Its cost: next access, compare"},
    {"Q and , .", "Streams, and from bar to bar"},
    {"Y", "Why is this value?"},
    {"C", "Compare two runs"},
    {"W, F5", "GPU or simulator, run again"},
    {"H, K", "A hint, check my fix"},
    {"E, Esc", "Edit the program, stop editing"},
    {"Ctrl and Enter", "Run your edit"},
    {"Ctrl and D, R", "Show its diff, reset it"},
    {"Ctrl and F, H, G", "Find, replace, go to a line"},
    {"Ctrl and /", "Comment lines out, or back in"},
    {"Ctrl and O, S", "Open a file, save it"},
    {"S", "Save this step for a slide"},
    {"A", "Show all host variables"},
    {"P, F11", "Present, full screen"},
    {"T", "Light or dark"},
    {"Ctrl and +, -, 0", "Zoom in, out, back to normal"},
    {"?", "This list"},
    {"Ctrl and Q", "Quit"},
});

constexpr auto kernel_key_list = std::to_array<std::pair<const char*, const char*>>({
    {"Right, Left", "Next line, previous line"},
    {"Shift and Right, Left", "The same, over functions"},
    {"U, Shift and U", "Out of the function, or back out"},
    {"B, Shift and B", "Next barrier, previous barrier"},
    {"Home, End", "First line, last line"},
    {"PageDown, PageUp", "A clicker's next and previous"},
    {"Space", "Play the steps"},
    {"V", "Follow thread, warp or block"},
    {"R", "Type a line to run to"},
    {"G, Esc", "Leave, and get the other keys"},
    {", and .", "Previous thread, next thread"},
    {"< and >", "Previous warp, next warp"},
    {"{ and }", "Previous block, next block"},
    {"J, I", "Type a block, type a thread"},
    {"D", "Next tab"},
    {"A", "Each array alone, in turn"},
    {"Y", "Why is the clicked cell's value?"},
    {"N, O", "Next finding, its other thread"},
    {"P, T", "Present, light or dark"},
});

}  // namespace

void CourseMenu::open(std::size_t current) {
    opening_ = open_ = true;
    lit_ = static_cast<int>(current);
}

std::optional<std::size_t> CourseMenu::draw(const Canvas& window, const Rect& room, const CourseView& view,
                                            const MenuKeys& keys) {
    const auto count = static_cast<int>(view.entries.size());
    const auto lessons = static_cast<int>(view.lessons);
    const std::vector<MenuPlace> places = places_in(view);
    const int rows = places.empty() ? 1 : std::ranges::max(places, {}, &MenuPlace::row).row + 1;
    const float length = entry_height * static_cast<float>(rows);
    const Rect rect{room.x, room.y, std::min(room.width, 1080.F), std::min(room.height, length + 86)};
    const bool opening = std::exchange(opening_, false);
    if (opening) Popup::open(lesson_menu);
    const Popup popup(window, lesson_menu, rect);
    open_ = static_cast<bool>(popup);
    if (!open_) return std::nullopt;
    const Canvas canvas = window.named(lesson_menu);
    const Theme& theme = canvas.theme();
    const bool pointing = std::exchange(pointer_, canvas.pointer()) != canvas.pointer() && !opening;
    lit_ = std::clamp(lit_ + keys.down, 0, std::max(0, count - 1));
    if (count > 0) lit_ = entry_across(places, lit_, keys.across);
    std::optional<std::size_t> chosen;
    if (keys.choose && count > 0) chosen = lit_;
    Rect body = rect.inset(12, 8);
    const Rect foot = body.cut_bottom(64);
    {
        ScrollArea area(canvas, "list", body);
        area.set_length(length);
        const float width = (body.width - scrollbar_width) / menu_columns;
        const Pen heading{Face::sans_bold, small_text, theme.muted};
        for (int index = 0; index < count; ++index) {
            const int number = index < lessons ? index : index - lessons;
            const auto [column, row, has_heading] = places[index];
            const Rect place{width * static_cast<float>(column), entry_height * static_cast<float>(row),
                             width - 8, entry_height};
            if (has_heading)
                area.canvas().text({place.x + 8, place.y - entry_height, place.width - 8, entry_height},
                                   view.entries[index].unit, heading);
            if (pointing && area.canvas().is_hovered(place)) lit_ = index;
            if (index == lit_ && (keys.down != 0 || keys.across != 0))
                area.reveal(place.y - entry_height, place.bottom());
            if (draw_entry(area.canvas(), place, view.entries[index], number + 1, index == lit_))
                chosen = index;
        }
    }
    canvas.line({foot.x, foot.y + 6}, {foot.right(), foot.y + 6}, theme.border);
    if (count > 0)
        canvas.text({foot.x + 8, foot.y + 12, foot.width - 16, 26}, view.entries[lit_].summary,
                    {Face::sans, normal_text, theme.text});
    canvas.text({foot.x + 8, foot.y + 38, foot.width - 16, 22},
                view.errors.empty() ? "Arrow keys choose, Enter opens." : view.errors.front(),
                {Face::sans, small_text, view.errors.empty() ? theme.muted : theme.bad.ink});
    if (chosen || keys.dismiss) popup.close();
    return chosen;
}

void draw_key_menu(const Canvas& window, const Rect& room, bool dismiss, bool in_kernel) {
    using Keys = std::span<const std::pair<const char*, const char*>>;
    const Keys keys = in_kernel ? Keys(kernel_key_list) : Keys(key_list);
    const std::size_t depth = (keys.size() + 1) / 2;
    constexpr float pitch = 26;
    const float width = std::min(room.width, 820.F);
    const Rect rect{room.right() - width, room.y, width, pitch * static_cast<float>(depth) + 20};
    const Popup popup(window, key_menu, rect);
    if (!popup) return;
    const Canvas canvas = window.named(key_menu);
    Rect rest = rect.inset(16, 10);
    Rect column;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (index % depth == 0) column = rest.cut_left((width - 32) / 2);
        Rect line = column.cut_top(pitch);
        canvas.text(line.cut_left(160), keys[index].first,
                    {Face::sans_bold, normal_text, canvas.theme().text});
        canvas.text(line, keys[index].second, {Face::sans, normal_text, canvas.theme().muted});
    }
    if (dismiss) popup.close();
}

std::optional<bool> draw_trust_question(const Canvas& window, const Rect& room,
                                        const std::filesystem::path& folder) {
    const Canvas canvas = window.named("trust");
    const Pen pen{Face::sans, large_text, canvas.theme().text};
    const std::string text =
        folder.string() +
        "\n\nA lesson or an exercise is a program. It runs on this computer and can do whatever you "
        "can. If you trust this folder, you will not be asked about it again.";
    const float width = std::min(room.width, 620.F);
    const Rect card{room.centre().x - width / 2, room.y + room.height / 6, width,
                    wrapped_height(canvas, width - 48, text, pen) + 134};
    draw_card(canvas, card);
    Rect body = card.inset(24, 18);
    canvas.text(body.cut_top(40), "Run the lessons in this folder?",
                {Face::sans_bold, title_text, pen.colour});
    draw_wrapped(canvas, {body.x, body.y + 4}, body.width, text, pen);
    Rect buttons = body.cut_bottom(34);
    if (text_button(canvas, buttons.cut_right(150), "Trust and run (Y)", {.primary = true})) return true;
    buttons.cut_right(8);
    return text_button(canvas, buttons.cut_right(120), "Not now (Esc)") ? std::optional(false) : std::nullopt;
}

void draw_message(const Canvas& window, const Rect& room, std::string_view text) {
    show_tooltip(window, text, Point{room.x, room.bottom()});
}

}  // namespace tutor::gui
