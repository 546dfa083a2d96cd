#include "gui/kernel/debugger_controls.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

constexpr float picker_height = 34;
constexpr float most_share_of_variables = 0.39F;

/// A warp's 32 columns need the whole width at the normal size. A few threads with few variables can be
/// larger.
float presenters_variables_zoom(const kernel::Debugger& debugger) {
    if (!debugger.page() || debugger.stepper().launch().block.count() > 16) return 8.F / 9;
    const std::size_t rows = debugger.page()->most_variable_rows;
    return rows <= 3 ? 11.F / 9 : rows <= 5 ? 10.F / 9 : 8.F / 9;
}

}  // namespace

void DebuggerControls::move(const kernel::Move& move) {
    steps_.pause();
    navigation_.move_in_kernel(move);
}

std::string DebuggerControls::draw_variables(const Canvas& window, Rect& room, bool presenting) {
    const kernel::Debugger& debugger = navigation_.kernel()->debugger();
    const float zoom = presenting ? presenters_variables_zoom(debugger) : 1;
    const Canvas canvas = window.moved({room.x, room.y}, zoom);
    Rect body{0, 0, room.width / zoom, room.height / zoom};
    const Rect whole = body;
    const float wanted =
        picker_height +
        table_.wanted_height(debugger, body.height * most_share_of_variables - picker_height) + 4;
    const Rect card = body.cut_bottom(height_.value_or(wanted));
    if (const auto dragged = splitter(canvas, "variables", body.cut_bottom(panel_gap)))
        height_ = std::round(std::clamp(whole.bottom() - dragged->y - panel_gap / 2, 100.F,
                                        std::max(100.F, whole.height - 200)));
    room.height = body.height * zoom;
    draw_card(canvas, card);
    Rect rest = card.inset(panel_padding - 2, 0);
    rest.cut_bottom(4);
    std::optional<kernel::Move> asked =
        picker_.draw(canvas, rest.cut_top(picker_height).inset(0, 5), debugger);
    if (const auto thread = table_.draw(canvas, rest, debugger))
        asked = kernel::PickThread{{debugger.stepper().thread().block, *thread}};
    if (asked) move(*asked);
    return picker_.take_complaint();
}

void DebuggerControls::draw_bar(const Canvas& canvas, const Rect& rect, bool leads) {
    const StepRequest request = steps_.draw(canvas, rect, navigation_.kernel()->debugger(), leads);
    if (request.move) navigation_.move_in_kernel(*request.move);
    if (request.leave) navigation_.leave_kernel();
}

bool DebuggerControls::take_key(const KeyEvent& event) {
    const auto direction = event.key == Key::right || event.key == Key::end ? kernel::Direction::forwards
                                                                            : kernel::Direction::backwards;
    if (event.key == Key::right || event.key == Key::left) {
        move(kernel::TakeStep{event.shift ? kernel::StepKind::over : kernel::StepKind::into, direction});
    } else if (event.key == Key::home || event.key == Key::end) {
        move(kernel::RunToEnd{direction});
    } else {
        return false;
    }
    return true;
}

void DebuggerControls::pick_nearby(std::int64_t blocks, std::int64_t threads) {
    const kernel::Stepper& stepper = navigation_.kernel()->stepper();
    const auto within = [](std::int64_t index, const Dim3& shape) {
        return static_cast<std::uint64_t>(
            std::clamp<std::int64_t>(index, 0, static_cast<std::int64_t>(shape.count() - 1)));
    };
    const ThreadId picked = stepper.thread();
    move(kernel::PickThread{
        {within(static_cast<std::int64_t>(picked.block) + blocks, stepper.launch().grid),
         static_cast<std::uint32_t>(within(picked.thread + threads, stepper.launch().block))}});
}

void DebuggerControls::pick_other_thread_of_finding() {
    const auto& threads = navigation_.kernel()->finding_threads();
    if (threads.empty()) return;
    const bool is_on_first = navigation_.kernel()->stepper().thread() == threads.front().subject.thread;
    const kernel::FindingThread& other = (is_on_first ? threads.back() : threads.front()).subject;
    move(kernel::GoToGoal{other.thread.block, other.goal});
}

bool DebuggerControls::take_letter(char letter) {
    const auto direction =
        std::isupper(letter) != 0 ? kernel::Direction::backwards : kernel::Direction::forwards;
    const auto follow = static_cast<int>(navigation_.kernel()->stepper().follow());
    switch (std::tolower(letter)) {
        case 'b': move(kernel::TakeStep{kernel::StepKind::barrier, direction}); break;
        case 'u': move(kernel::TakeStep{kernel::StepKind::out, direction}); break;
        case 'v': move(static_cast<kernel::Follow>((follow + 1) % 3)); break;
        case ',': pick_nearby(0, -1); break;
        case '.': pick_nearby(0, 1); break;
        case '<': pick_nearby(0, -lanes_per_warp); break;
        case '>': pick_nearby(0, lanes_per_warp); break;
        case '{': pick_nearby(-1, 0); break;
        case '}': pick_nearby(1, 0); break;
        case 'j': picker_.focus(ThreadPicker::Field::block); break;
        case 'i': picker_.focus(ThreadPicker::Field::thread); break;
        case 'r': picker_.focus(ThreadPicker::Field::line); break;
        case 'o': pick_other_thread_of_finding(); break;
        case ' ': steps_.play_or_pause(); break;
        default: return false;
    }
    return true;
}

}  // namespace tutor::gui
