#include "gui/editor/code_editor.h"

#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "base/files.h"
#include "gui/editor/caret.h"
#include "workbench/standalone.h"

namespace tutor::gui {

using workbench::Document;
using Purpose = FileChooser::Purpose;

namespace {

void draw_build_command(const Canvas& canvas, const Rect& row, const std::string& command) {
    const Theme& theme = canvas.theme();
    const Touch touch = canvas.touch("build command", row);
    canvas.fill(row, touch.held ? theme.accent.wash : theme.raised, 4);
    Rect line = row.inset(7, 0);
    const Pen label{Face::sans, small_text, theme.muted};
    line.cut_left(canvas.text(line, "Build it alone:", label) + 8);
    line.cut_left(canvas.text(line, command, {Face::mono, small_text, theme.text}) + 8);
    if (canvas.width_of("Copy", label) <= line.width)
        canvas.text(line, "Copy", {Face::sans, small_text, theme.accent.ink}, Align::right);
    if (touch.hovered) show_tooltip(canvas, "Click to copy: " + command);
    if (touch.clicked) ImGui::SetClipboardText(command.c_str());
}

std::string command_to_show(const workbench::Result* result) {
    if (!result) return "";
    return result->build_command.empty()
               ? workbench::build_command_of(result->trace->program, result->trace->inputs.build)
               : result->build_command;
}

}  // namespace

/// Null while the editor is hidden or behind a menu, so that keys cannot change it unseen.
Document* CodeEditor::editable_document() {
    return last_frame_in_front_ == ImGui::GetFrameCount() ? code_.document() : nullptr;
}

bool CodeEditor::take(const Input& input, bool typing) {
    const KeyEvent* event = pressed_key(input);
    const auto* typed = std::get_if<Typed>(&input);
    if (std::holds_alternative<ContextClick>(input) && is_pointed_at_ && editable_document()) {
        source_.start_editing();
        menu_.show();
    }
    if (!event && !typed) return false;
    if (menu_.is_shown()) {
        menu_.close();
        if (event && event->key == Key::escape) return true;
    }
    if (options_.is_shown()) {
        if (event) options_.take(*event);
        return true;
    }
    if (chooser_.is_shown()) {
        chooser_.take(input);
        return !event || !event->ctrl;
    }
    Document* document = editable_document();
    if (typing || !document) source_.stop_editing();
    if (source_.is_editing()) {
        if (find_.take(input, *document)) {
            source_.show_caret();
            return true;
        }
        const std::uint64_t before = document->buffer().revision();
        const bool taken = source_.take(input, *document);
        has_room_ = has_room_ || document->buffer().revision() != before;
        if (taken) return true;
    }
    if (event) return take_shortcut(*event, typing);
    if (!typing && document && typed->character == ';' && bench_.has_own_program()) show_options();
    if (typing || !document || (typed->character != 'e' && typed->character != 'E')) return false;
    start_editing();
    return true;
}

bool CodeEditor::take_shortcut(const KeyEvent& event, bool typing) {
    if (event.key == Key::escape) source_.stop_editing();
    if (!event.ctrl) return false;
    if (event.key == Key::o) choose(Purpose::open);
    Document* document = editable_document();
    if (!document) return event.key == Key::o;
    switch (event.key) {
        case Key::o: return true;
        case Key::enter: run(); return true;
        case Key::d: shows_diff_ = !shows_diff_; return true;
        case Key::r: reset(); return true;
        case Key::f: find(FindBar::Mode::find); return true;
        case Key::h: find(FindBar::Mode::replace); return true;
        case Key::g: find(FindBar::Mode::go_to_line); return true;
        case Key::s: event.shift ? choose(Purpose::save) : save(); return true;
        default: break;
    }
    bool taken = false;
    if (!typing)
        document->edit([&](workbench::TextBuffer& buffer) { taken = apply_history_key(buffer, event); });
    return taken;
}

void CodeEditor::start_editing() {
    source_.start_editing();
    has_room_ = true;
}

void CodeEditor::find(FindBar::Mode mode) {
    start_editing();
    find_.open(mode, *code_.document());
}

void CodeEditor::show_options() {
    source_.stop_editing();
    options_.show(bench_.file(), bench_.program_options()[bench_.file()]);
}

void CodeEditor::run() {
    problem_.clear();
    bench_.run_again();
}

void CodeEditor::reset() {
    Document& document = *code_.document();
    if (!document.is_edited()) return;
    document.reset();
    document.set_notice({Severity::note, "This is the file's own text again. Ctrl+Z brings your edit back."});
    run();
}

void CodeEditor::save() {
    Document& document = *code_.document();
    document.reload();
    // The chooser asks before it replaces what another program wrote.
    if (!code_.may_save() || document.is_in_conflict()) return choose(Purpose::save);
    try {
        // In a page, saving is how a file gets to the user's disk.
        if (document.is_edited() || document.is_missing() || pick_files_) document.save();
        run();
    } catch (const std::system_error& error) {
        problem_ = fmt::format("Not saved: {}.", error.what());
    }
}

/// Every exercise's program is called broken.cu, which is no name for its fix.
std::string CodeEditor::name_to_save() const {
    const std::filesystem::path& file = code_.document()->file();
    const bool is_exercise = !bench_.lesson() && !bench_.has_own_program();
    return is_exercise ? file.parent_path().filename().string() + ".cu" : file.filename().string();
}

void CodeEditor::choose(Purpose purpose) {
    if (purpose == Purpose::open && pick_files_) return pick_files_();
    std::error_code absent;
    std::filesystem::path folder = code_.may_save() ? bench_.file().parent_path() : last_folder_;
    if (!std::filesystem::is_directory(folder, absent)) folder = std::filesystem::current_path(absent);
    chooser_.show(purpose, folder, purpose == Purpose::save ? name_to_save() : "");
}

void CodeEditor::open_or_throw(const std::filesystem::path& file) {
    if (has_extension(file, ".json")) {
        bench_.open_trace(file);
    } else {
        bench_.storage().read_source(file);
        bench_.open_file(file);
    }
    last_folder_ = bench_.file().parent_path();
    problem_.clear();
    source_.stop_editing();
}

void CodeEditor::open(const std::filesystem::path& file) {
    try {
        open_or_throw(file);
        chooser_.close();
    } catch (const std::runtime_error& error) {
        problem_ = fmt::format("Not opened: {}.", error.what());
    }
}

/// A lesson or an exercise stays open, for its text. An edit of the user's own file moves to the new one.
void CodeEditor::save_as(const std::filesystem::path& file) {
    code_.save_as(file);
    last_folder_ = file.parent_path();
    if (code_.may_save()) {
        code_.document()->reset();
        bench_.program_options()[std::filesystem::absolute(file)] = bench_.program_options()[bench_.file()];
        bench_.open_file(file, bench_.runs().newest_job().arguments);
    }
    if (Document* document = code_.document())
        document->set_notice({Severity::note, fmt::format("Saved as {}.", file.string())});
}

bool CodeEditor::has_run() const {
    const workbench::Result* result = bench_.result();
    if (!result || !code_.document() || code_.selected() >= result->trace->program.sources.size())
        return true;
    return result->trace->program.sources[code_.selected()].text == code_.document()->text();
}

bool CodeEditor::wants_room() const {
    const workbench::Result* result = bench_.result();
    const bool failed = result && result->trace->ending.kind == Ending::Kind::not_compiled;
    return (source_.is_editing() && has_room_) || (code_.is_edited() && (failed || shows_diff_));
}

void CodeEditor::draw_caveat(const Canvas& window, Rect& column) const {
    if (!code_.is_edited()) return;
    const Banner banner{Severity::warning, "This text describes the original program, not your edit."};
    draw_banner(window.named("caveat"), column.cut_top(banner_height(window, column.width, banner)), banner);
    column.cut_top(4);
}

/// Beside errors, warnings shrink to tags. A lesson's own warnings stay hidden until the page about them.
SourceView::Warnings CodeEditor::warnings_shown() const {
    const course::Lesson* lesson = bench_.lesson();
    const workbench::Result* result = bench_.result();
    if (result && result->trace->ending.kind == Ending::Kind::not_compiled)
        return SourceView::Warnings::tagged;
    if (!lesson || code_.ran_an_edit()) return SourceView::Warnings::open;
    const bool withheld = bench_.navigation().hides_what_follows() &&
                          !bench_.lesson_state()->current_page().shows_compiler_messages;
    return withheld ? SourceView::Warnings::hidden : SourceView::Warnings::tagged;
}

std::vector<ActionButton> CodeEditor::title_actions(const SourceView& view) {
    std::vector<ActionButton> actions;
    const bool edited = code_.is_edited();
    if (view.folding != course::Folding{} && !edited && !source_.is_editing())
        actions.push_back({shows_all_ ? "Fold" : "Unfold",
                           {.tip = "Show or hide the lines that only read arguments or print"},
                           [this] { shows_all_ = !shows_all_; }});
    if (edited) {
        actions.push_back({"Diff",
                           {.primary = shows_diff_, .tip = "Also show the lines that you removed (Ctrl+D)"},
                           [this] { shows_diff_ = !shows_diff_; }});
        actions.push_back(
            {"Reset", {.tip = "Back to the file's own text; can be undone (Ctrl+R)"}, [this] { reset(); }});
    } else if (code_.document()) {
        actions.push_back(
            {"Edit", {.tip = "Edit this program (E, or click in it)"}, [this] { start_editing(); }});
    }
    if (edited && code_.may_save())
        actions.push_back({"Save", {.tip = "Write the file and run it (Ctrl+S)"}, [this] { save(); }});
    if (bench_.has_own_program())
        actions.push_back({"Options", {.tip = "More files, nvcc's options, arguments and input (;)"}, [this] {
                               show_options();
                           }});
    if (code_.document() && code_.selected() == 0)
        actions.push_back({"Save as", {.tip = "Write one file that builds alone (Ctrl+Shift+S)"}, [this] {
                               choose(Purpose::save);
                           }});
    actions.push_back(
        {"Open", {.tip = "Open a .cu file, or drop one here (Ctrl+O)"}, [this] { choose(Purpose::open); }});
    return actions;
}

std::vector<Banner> CodeEditor::banners() {
    std::vector<Banner> banners;
    const ActionButton run_now{"Run", {.primary = true}, [this] { run(); }};
    Document* document = code_.document();
    if (!has_run() && !bench_.runs().is_busy()) {
        banners.push_back({Severity::warning,
                           "The results shown are from before this edit. Ctrl+Enter runs it.",
                           {run_now}});
    } else if (source_.is_editing()) {
        banners.push_back(
            {Severity::note, "Ctrl+Enter runs. Esc gives the arrow keys back to stepping.", {run_now}});
    }
    if (document && document->is_in_conflict())
        banners.push_back({Severity::warning,
                           "The file changed on disk while you were editing.",
                           {{"Keep mine", {}, [document] { document->keep_edit(); }},
                            {"Load the file", {.tip = "Ctrl+Z undoes it"}, [this] { reset(); }}}});
    if (document && !document->notice().text.empty())
        banners.push_back({document->notice().severity,
                           document->notice().text,
                           {{"OK", {}, [document] { document->set_notice({}); }}}});
    if (!problem_.empty())
        banners.push_back({Severity::error, problem_, {{"OK", {}, [this] { problem_.clear(); }}}});
    return banners;
}

std::optional<Location> CodeEditor::draw(const Canvas& window, const Rect& rect, SourceView view) {
    if (ImGui::IsMouseClicked(0) && !rect.contains(window.pointer()) && !chooser_.is_shown() &&
        !menu_.is_shown())
        source_.stop_editing();
    is_pointed_at_ = rect.contains(window.pointer());
    if (!source_.is_editing()) find_.close();
    if (chooser_.is_shown() || menu_.is_shown() || !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        last_frame_in_front_ = ImGui::GetFrameCount();
    has_room_ = has_room_ && source_.is_editing();
    shows_diff_ = shows_diff_ && code_.is_edited();
    if (const workbench::Result* result = bench_.result()) view.messages = result->trace->program.messages;
    view.warnings = warnings_shown();
    code_.select(source_.file());
    view.document = code_.document();
    view.document_file = static_cast<int>(code_.selected());
    view.shows_diff = shows_diff_;

    const Canvas canvas = window.named("editor");
    draw_card(canvas, rect);
    if (source_.is_editing()) canvas.outline(rect, canvas.theme().accent.ink, corner_radius);
    Rect body = rect.inset(1, 3);
    // A presenter's room goes to the code, until they edit it.
    view.is_excerpt = view.is_excerpt && !source_.is_editing() && !code_.is_edited();
    if (!view.is_excerpt) {
        Rect title = body.cut_top(27).inset(5, 1);
        if (auto act = draw_actions(canvas, title, title_actions(view))) asked_ = std::move(act);
        source_.draw_name(window, title.inset(6, 0), view);
    }
    if (const std::string command = command_to_show(bench_.result());
        !command.empty() && !wants_room() && !view.is_stepping && !view.is_excerpt)
        draw_build_command(window.named("build"), body.cut_bottom(code_row_height).inset(3, 0), command);
    int count = 0;
    for (const Banner& banner : banners()) {
        const IdScope scope(std::to_string(++count));
        const Rect place = body.cut_bottom(banner_height(canvas, body.width - 6, banner)).inset(3, 0);
        if (auto act = draw_banner(canvas, place, banner)) asked_ = std::move(act);
        body.cut_bottom(3);
    }
    if (view.document && find_.draw(window, body, *view.document)) source_.show_caret();
    view.matches = find_.matches();
    if (shows_all_ && !view.is_excerpt) view.folding = {};
    return source_.draw_body(window, body, view);
}

void CodeEditor::draw_dialogs(const Canvas& window, const Rect& room) {
    if (const auto act = std::exchange(asked_, {})) act();
    const bool has_selection = code_.document() && !code_.document()->buffer().selection().empty();
    if (const auto key = menu_.draw(window, room, has_selection)) take(*key, false);
    if (auto options = options_.draw(window, room)) {
        bench_.program_options()[bench_.file()] = std::move(*options);
        run();
    }
    const auto file = chooser_.draw(window, room);
    if (!file) return;
    const bool opens = chooser_.purpose() == Purpose::open;
    try {
        opens ? open_or_throw(*file) : save_as(*file);
        chooser_.close();
    } catch (const std::runtime_error& error) {
        chooser_.refuse(fmt::format("Not {}: {}.", opens ? "opened" : "saved", error.what()));
    }
}

}  // namespace tutor::gui
