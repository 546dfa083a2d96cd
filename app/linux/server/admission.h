// What a server makes of a visitor's job: a lesson as written, or a stranger's code within limits.
#pragma once

#include "course/lesson.h"
#include "engine/job.h"

namespace tutor::server {

constexpr std::size_t most_visitor_files = 32;
constexpr std::size_t most_visitor_source_bytes = 256 << 10;
constexpr std::size_t most_visitor_input_bytes = 1 << 20;
/// Arguments, macros and flags together.
constexpr std::size_t most_visitor_words = 1200;
constexpr std::size_t most_visitor_word_bytes = 1024;

/// The operator's choices.
struct Policy {
    engine::Where where = engine::Where::automatic;
    Limits limits{
        .output_bytes = 256 << 10, .memory_bytes = std::uint64_t{1} << 30, .extra_kernel_seconds = 0};
    bool visitors_get_gpu = false;
};

/// The message is for the visitor.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The job to run in its place. It is `confined` unless it is one of the course's lessons, unedited and with
/// values that its parameters take. Throws Refusal.
engine::Job admit(const engine::Job& asked, const course::Course& course, const Policy& policy);

/// The same for an attempt at an exercise, which is never a lesson.
engine::Job admit_own_code(engine::Job asked, const Policy& policy);

/// One of the GPUs that the simulator stands for.
DeviceModel known_device(const DeviceModel& asked);

}  // namespace tutor::server
