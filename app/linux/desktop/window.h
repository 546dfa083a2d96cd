// The desktop window.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "desktop/class_access.h"
#include "local_engine/executor.h"

namespace tutor::gui {

/// What the window opens with. At most one of the first three is set; with none it opens the last lesson
/// used.
struct Options {
    std::optional<std::string> lesson;  ///< A lesson's id, or a folder of lessons.
    std::optional<std::filesystem::path> source_file;
    std::optional<std::filesystem::path> trace_file;
    engine::Where where = engine::Where::automatic;
    engine::Setup setup;
    Limits limits;
    InputLimits input_limits;
    std::vector<std::string> assignments;  ///< A lesson's parameters, as "NAME=VALUE".
    bool optimize = false;
    BuildOptions build;  ///< For the program in `source_file`.
    DeviceModel device;
    bool checks_every_block = false;
    std::vector<std::string> arguments;  ///< For the program in `source_file`.
    ClassOptions class_options;
};

/// Returns once the window is closed: 0, or after a message on stderr 2 for something that cannot be
/// opened and 3 when there is no display, or what it was to open is past a limit.
int open_window(const Options& options);

}  // namespace tutor::gui
