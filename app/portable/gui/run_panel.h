// A view of the run that fills the window's right-hand column. run_panels.cpp lists them.
#pragma once

#include "gui/basics/canvas.h"
#include "gui/basics/input.h"
#include "workbench/workbench.h"

namespace tutor::gui {

/// What the user asked of a panel. The panel starts nothing itself: RunColumn carries these out.
struct PanelRequest {
    std::optional<std::size_t> finding;
    const Remark* remark = nullptr;  ///< The consequence of that finding to go to, if not its cause.
    std::optional<Position> position;
    std::optional<Location> line;       ///< To be shown in the source.
    std::string line_tag;               ///< Words to mark that line with.
    std::optional<std::size_t> choice;  ///< An answer to the page's question.
    bool advance = false;
    bool ask_again = false;
    std::optional<kernel::Move> kernel_move;
    bool allow_replay = false;
    workbench::MatrixRequest matrices;
    bool open_matrix = false;
    bool open_why = false;
    std::optional<Span> why;                 ///< A cell to explain at once,
    std::optional<CellQuery> why_in_kernel;  ///< or once the user turns to that panel.
    const KernelReport* cost_of = nullptr;   ///< A launch whose counts are wanted.
    /// The picture as SVG, and its pixels, for saving.
    std::optional<std::pair<std::string, Rect>> picture;
    std::optional<Edit> edit;  ///< A finding's, to be applied.
};

struct PanelInput {
    const workbench::Workbench& bench;  ///< It has a result.
    bool presenting = false;
    float corner_width = 0;  ///< To be left free at the top right, for the switch between panels.
};

class RunPanel {
public:
    virtual ~RunPanel() = default;

    virtual PanelRequest draw(const Canvas& window, const Rect& rect, const PanelInput& input) = 0;
    /// A lower-case letter that no shortcut of the window took.
    virtual void take_letter(char letter, const workbench::Workbench& bench) = 0;
    /// A key that is no letter, before the window has had it. True if the panel took it.
    virtual bool take_key(const KeyEvent& /*event*/, const workbench::Workbench& /*bench*/) { return false; }
    /// False keeps it out of the switch between panels, until its key chooses it.
    virtual bool is_offered() const { return true; }
    /// Called in each frame in which it is not drawn.
    virtual void hide() {}
    virtual bool is_animating() const { return false; }
};

constexpr char cost_panel_key = '$';
constexpr char streams_panel_key = 'q';

struct RunPanelKind {
    const char* title;
    char key;         ///< Flips between this panel and the first.
    const char* tip;  ///< For its place in the switch.
    /// Whether it has anything to show at the workbench's position.
    bool (*applies)(const workbench::Workbench& bench);
    std::unique_ptr<RunPanel> (*make)();
};

/// The first two are the host's memory and the debugger. Whether the position is inside a kernel says which
/// of them shows. The first always applies.
std::span<const RunPanelKind> run_panel_kinds();

}  // namespace tutor::gui
