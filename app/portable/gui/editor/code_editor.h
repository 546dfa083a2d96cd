// The source panel and its commands: running an edit, resetting, opening and saving.
#pragma once

#include "gui/editor/banner.h"
#include "gui/editor/context_menu.h"
#include "gui/editor/file_chooser.h"
#include "gui/editor/find_bar.h"
#include "gui/editor/options_dialog.h"
#include "gui/panels/source.h"
#include "workbench/editing/own_code.h"
#include "workbench/workbench.h"

namespace tutor::gui {

class CodeEditor {
public:
    explicit CodeEditor(workbench::Workbench& bench) : bench_(bench), code_(bench.own_code()) {}

    /// Offer it each input first. True if nothing else should have it. `typing`: a field has the keyboard.
    bool take(const Input& input, bool typing);
    /// A program or a trace. If it cannot be opened, says why and leaves what is open.
    void open(const std::filesystem::path& file);

    /// In a page, the browser chooses the files to open.
    void set_file_picker(std::function<void()> pick) { pick_files_ = std::move(pick); }
    /// Whether letters would be typed into something.
    bool has_keyboard() const { return source_.is_editing() || chooser_.is_shown(); }

    /// A lesson's page should give way to the source.
    bool wants_room() const;
    /// Above a lesson's page, taken from the top of the column: says so if the text is not about this
    /// program.
    void draw_caveat(const Canvas& window, Rect& column) const;
    /// Adds the edit and nvcc's messages to the view. Returns the line whose number was clicked.
    std::optional<Location> draw(const Canvas& window, const Rect& rect, SourceView view);
    /// Last, with the menus. Anything that it or draw() was asked to do is done here.
    void draw_dialogs(const Canvas& window, const Rect& room);

private:
    workbench::Document* editable_document();
    bool take_shortcut(const KeyEvent& event, bool typing);
    bool has_run() const;
    SourceView::Warnings warnings_shown() const;
    std::vector<ActionButton> title_actions(const SourceView& view);
    std::string name_to_save() const;
    void find(FindBar::Mode mode);
    std::vector<Banner> banners();
    void start_editing();
    void show_options();
    void run();
    void reset();
    void save();
    void choose(FileChooser::Purpose purpose);
    void open_or_throw(const std::filesystem::path& file);
    void save_as(const std::filesystem::path& file);

    workbench::Workbench& bench_;
    workbench::OwnCode& code_;
    SourcePanel source_;
    FileChooser chooser_;
    OptionsDialog options_;
    std::function<void()> pick_files_;
    FindBar find_;
    ContextMenu menu_;
    bool is_pointed_at_ = false;
    bool shows_all_ = false;  ///< The user has unfolded the source.
    std::filesystem::path last_folder_;
    std::string problem_;
    std::function<void()> asked_;  ///< Kept until the frame no longer reads the workbench's result.
    int last_frame_in_front_ = -1;
    bool shows_diff_ = false;
    bool has_room_ = false;
};

}  // namespace tutor::gui
