// Picks a file to open, or a name to save under, without leaving the window.
#pragma once

#include <filesystem>

#include "gui/basics/canvas.h"
#include "gui/basics/input.h"
#include "workbench/editing/text_buffer.h"

namespace tutor::gui {

class FileChooser {
public:
    enum class Purpose { open, save };

    void show(Purpose purpose, const std::filesystem::path& folder, const std::string& name = {});
    void close() { shown_ = false; }
    bool is_shown() const { return shown_; }
    Purpose purpose() const { return purpose_; }
    /// Says why the choice did not work.
    void refuse(std::string reason) { problem_ = std::move(reason); }

    /// While it is shown, the keyboard is its own.
    void take(const Input& input);
    /// Returns a file once it is chosen; one that would be overwritten, only after asking. It stays shown.
    std::optional<std::filesystem::path> draw(const Canvas& window, const Rect& room);

private:
    struct Entry {
        bool is_file = false;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    void enter(const std::filesystem::path& folder);
    void pick(std::size_t index);
    void accept();
    void cancel();
    void draw_list(const Canvas& canvas, const Rect& rect);
    void draw_foot(const Canvas& canvas, Rect rect);

    Purpose purpose_ = Purpose::open;
    bool shown_ = false;
    bool must_pop_up_ = false;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::optional<std::size_t> picked_;
    bool must_reveal_ = false;
    workbench::TextBuffer name_;
    std::string file_name_;  ///< The name to save under, kept while a folder is picked.
    std::string problem_;
    std::optional<std::filesystem::path> to_replace_;
    std::optional<std::filesystem::path> chosen_;
};

}  // namespace tutor::gui
