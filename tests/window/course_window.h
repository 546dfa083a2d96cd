// The window with the shipped course, on the simulator.
#pragma once

#include <gtest/gtest.h>

#include "gui/sample_bench.h"
#include "support/local_workbench.h"
#include "window_driver/direct_driver.h"

namespace tutor::window_driver {

class CourseWindow : public testing::Test {
protected:
    CourseWindow() { bench.set_where(engine::Where::simulator); }

    void settle() {
        window.wait_for_result();
        window.wait_until(
            [&] {
                window.screen();
                return !bench.navigation().kernel() || !bench.navigation().kernel()->stepper().is_waiting();
            },
            "the replay");
    }

    const samples::OwnStateFolder state;
    test::LocalWorkbench bench{course::load_course()};
    DirectDriver window{bench};
};

}  // namespace tutor::window_driver
