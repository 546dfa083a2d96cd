#include "gui/editor/file_chooser.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"
#include "gui/editor/caret.h"
#include "gui/editor/line_field.h"
#include "workbench/editing/letters.h"

namespace tutor::gui {
namespace {

namespace fs = std::filesystem;

constexpr const char* chooser_id = "chooser";
constexpr float file_row_height = 26;

fs::path typed_path(const fs::path& folder, std::string_view typed) {
    const char* home = std::getenv("HOME");
    if (home && (typed == "~" || typed.starts_with("~/"))) return home + std::string(typed.substr(1));
    return folder / typed;
}

/// The end of a path says more than its start.
std::string tail_that_fits(const Canvas& canvas, const std::string& text, float width, const Pen& pen) {
    if (canvas.width_of(text, pen) <= width) return text;
    std::size_t start = 0;
    while (start < text.size() && canvas.width_of("…" + text.substr(start), pen) > width)
        start = workbench::next_letter(text, start);
    return "…" + text.substr(start);
}

}  // namespace

void FileChooser::show(Purpose purpose, const fs::path& folder, const std::string& name) {
    *this = {};
    purpose_ = purpose;
    shown_ = must_pop_up_ = true;
    file_name_ = name;
    enter(folder);
}

void FileChooser::enter(const fs::path& folder) {
    std::error_code error;
    const fs::path whole = fs::canonical(folder, error);
    fs::directory_iterator each = error ? fs::directory_iterator() : fs::directory_iterator(whole, error);
    if (error) return refuse(fmt::format("Cannot read {}: {}.", folder.string(), error.message()));
    folder_ = whole;
    entries_.clear();
    for (; each != fs::directory_iterator(); each.increment(error)) {
        const Entry entry{!each->is_directory(error), each->path().filename()};
        if (!entry.name.starts_with('.') && (!entry.is_file || entry.name.ends_with(".cu")))
            entries_.push_back(entry);
    }
    std::ranges::sort(entries_);
    if (folder_ != folder_.root_path()) entries_.insert(entries_.begin(), {false, ".."});
    picked_.reset();
    must_reveal_ = true;
    name_ = selected_line(file_name_);
}

void FileChooser::pick(std::size_t index) {
    if (index >= entries_.size()) return;
    picked_ = index;
    must_reveal_ = true;
    to_replace_.reset();
    name_ = selected_line(entries_[index].name);
}

void FileChooser::accept() {
    problem_.clear();
    if (to_replace_) {
        chosen_ = std::exchange(to_replace_, std::nullopt);
        return;
    }
    if (name_.text().empty()) return;
    std::error_code absent;
    fs::path file = typed_path(folder_, name_.text());
    if (fs::is_directory(file, absent)) return enter(file);
    if (purpose_ == Purpose::save) {
        if (!fs::is_directory(file.parent_path(), absent))
            return refuse(fmt::format("There is no folder {}.", file.parent_path().string()));
        if (file.extension() != ".cu") file += ".cu";
    }
    (purpose_ == Purpose::save && fs::exists(file, absent) ? to_replace_ : chosen_) = file;
}

void FileChooser::cancel() {
    if (!std::exchange(to_replace_, std::nullopt)) close();
}

void FileChooser::take(const Input& input) {
    if (const KeyEvent* event = pressed_key(input)) {
        if (event->key == Key::escape) return cancel();
        // A held Enter repeats, so it never answers the question that it raised.
        if (event->key == Key::enter && !to_replace_) return accept();
        if (event->key == Key::down) return pick(picked_ ? *picked_ + 1 : 0);
        if (event->key == Key::up) return pick(picked_.value_or(entries_.size()) - 1);
    }
    if (to_replace_) {
        const auto* typed = std::get_if<Typed>(&input);
        if (typed && (typed->character == 'y' || typed->character == 'Y')) accept();
        if (typed && (typed->character == 'n' || typed->character == 'N')) cancel();
        return;
    }
    const std::uint64_t before = name_.revision();
    apply_line_input(name_, input);
    if (name_.revision() == before) return;
    if (purpose_ == Purpose::save && !contains(name_.text(), "/") && name_.text().ends_with(".cu"))
        file_name_ = name_.text();
    picked_.reset();
    problem_.clear();
}

void FileChooser::draw_list(const Canvas& canvas, const Rect& rect) {
    const Theme& theme = canvas.theme();
    canvas.outline(rect, theme.border, 5);
    std::optional<std::size_t> clicked;
    ScrollArea area(canvas, "files", rect.inset(2, 2));
    area.set_length(static_cast<float>(entries_.size()) * file_row_height);
    const auto row_at = [&](std::size_t index) {
        return Rect{0, static_cast<float>(index) * file_row_height, rect.width - 4 - scrollbar_width,
                    file_row_height};
    };
    if (const Rect row = row_at(picked_.value_or(0)); std::exchange(must_reveal_, false))
        area.reveal(row.y, row.bottom());
    for (auto index = static_cast<std::size_t>(area.view_start() / file_row_height);
         index < entries_.size() && row_at(index).y < area.view_end(); ++index) {
        const Entry& entry = entries_[index];
        const Touch touch = area.canvas().touch(std::to_string(index), row_at(index));
        if (index == picked_ || touch.hovered)
            area.canvas().fill(row_at(index), index == picked_ ? theme.accent.wash : theme.raised, 4);
        area.canvas().text(row_at(index).inset(8, 0), entry.name + (entry.is_file ? "" : "/"),
                           {entry.is_file ? Face::sans_bold : Face::sans, normal_text, theme.text});
        if (touch.clicked) clicked = index;
    }
    if (!clicked) return;
    pick(*clicked);
    if (purpose_ == Purpose::open || !entries_[*clicked].is_file) accept();
}

void FileChooser::draw_foot(const Canvas& canvas, Rect rect) {
    const char* action = to_replace_ ? "Replace (Y)" : purpose_ == Purpose::open ? "Open" : "Save";
    if (text_button(canvas, rect.cut_right(96), action, {.primary = true})) accept();
    rect.cut_right(6);
    if (text_button(canvas, rect.cut_right(76), to_replace_ ? "Keep (N)" : "Cancel")) cancel();
    rect.cut_right(10);
    if (!to_replace_) return draw_line_field(canvas, rect, name_, "Type a name or a path");
    const Pen pen{Face::sans_bold, normal_text, canvas.theme().warning.ink};
    const std::string question = fmt::format("{} exists. Replace it?", to_replace_->filename().string());
    canvas.text(rect, tail_that_fits(canvas, question, rect.width, pen), pen);
}

std::optional<fs::path> FileChooser::draw(const Canvas& window, const Rect& room) {
    if (std::exchange(must_pop_up_, false)) Popup::open(chooser_id);
    const Rect rect = room.inset(std::max(0.F, room.width - 660) / 2, std::max(0.F, room.height - 460) / 2);
    const Popup popup(window, chooser_id, rect);
    if (!popup || !shown_) {
        popup.close();
        shown_ = false;
        return std::nullopt;
    }
    const Canvas canvas = window.named(chooser_id);
    const Theme& theme = canvas.theme();
    Rect rest = rect.inset(16, 14);
    canvas.text(rest.cut_top(26),
                purpose_ == Purpose::open ? "Open a .cu file" : "Save as one file that builds alone",
                {Face::sans_bold, large_text, theme.text});
    const Pen muted{Face::sans, normal_text, theme.muted};
    canvas.text(rest.cut_top(30), tail_that_fits(canvas, folder_.string(), rest.width, muted), muted);
    draw_foot(canvas, rest.cut_bottom(30));
    rest.cut_bottom(10);
    if (!problem_.empty()) {
        const Pen pen{Face::sans, normal_text, theme.bad.ink};
        const Rect place =
            rest.cut_bottom(std::min(wrapped_height(canvas, rest.width, problem_, pen), rest.height / 2));
        draw_wrapped(canvas, {place.x, place.y + 4}, place.width, problem_, pen);
    }
    draw_list(canvas, rest);
    return std::exchange(chosen_, std::nullopt);
}

}  // namespace tutor::gui
