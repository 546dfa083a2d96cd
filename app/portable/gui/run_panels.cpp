// The panels of the right-hand column. A new one needs only a row here.
#include <array>

#include "gui/cost/cost_panel.h"
#include "gui/kernel/kernel_panel.h"
#include "gui/matrix/matrix_panel.h"
#include "gui/memory_panel.h"
#include "gui/streams_panel.h"
#include "gui/why_panel.h"

namespace tutor::gui {
namespace {

template <typename Panel>
constexpr RunPanelKind panel_kind(const char* title, char key, const char* tip) {
    return {title, key, tip, &Panel::applies,
            []() -> std::unique_ptr<RunPanel> { return std::make_unique<Panel>(); }};
}

}  // namespace

std::span<const RunPanelKind> run_panel_kinds() {
    static constexpr std::array kinds{
        panel_kind<MemoryPanel>("Memory", 0, ""),
        panel_kind<KernelPanel>("Step inside", 'g', "Step through this launch's threads, line by line (G)"),
        panel_kind<CostPanel>("Cost", cost_panel_key, "What this launch asks of memory, line by line ($)"),
        panel_kind<StreamsPanel>("Streams", streams_panel_key,
                                 "What is queued, what may overlap, and each wait (Q)"),
        panel_kind<MatrixPanel>("Matrix", matrix_panel_key, "Buffers as matrices and images (V)"),
        panel_kind<WhyPanel>("Why", why_panel_key, "Why a value is what it is (Y)"),
    };
    return kinds;
}

}  // namespace tutor::gui
