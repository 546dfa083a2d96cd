// One run of a program, as plain values. It names no file, so it can be sent to an engine anywhere.
#pragma once

#include "trace/build.h"
#include "trace/run_request.h"

namespace tutor::engine {

/// With a route to another machine, `automatic` is that machine.
enum class Where { automatic, gpu, simulator };

struct Job {
    Build build;
    std::vector<std::string> arguments;
    Where where = Where::automatic;
    std::string input;  ///< Its stdin.
    Limits limits;
    /// Only the app's own programs are known to leave nothing behind in a runner, which can then be reused.
    bool unedited_lesson = false;
    std::int64_t start_time = 0;     ///< As in RunRequest.
    bool in_scratch_folder = false;  ///< The files that it writes are removed when it ends.
    bool confined = false;    ///< Other people's code: it compiles and runs in a sandbox, or not at all.
    bool count_cost = false;  ///< As in RunRequest.
    bool reconnects = false;  ///< The user asks to try a link that is down.
    bool checks_every_block = false;  ///< As in RunRequest.
    DeviceModel device;               ///< For the simulator, unless it runs beside a GPU.
    /// The lesson that it was made from, and its parameters as "NAME=VALUE". A server makes the job again
    /// from these, to see whether it is the lesson as written.
    std::string lesson;
    std::vector<std::string> settings;
};

}  // namespace tutor::engine
