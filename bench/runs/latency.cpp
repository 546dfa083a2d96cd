// latency_bench [gpu]: from a parameter change to its laid-out picture, beside a fresh process.
#include <fmt/core.h>

#include <thread>

#include "base/files.h"
#include "base/paths.h"
#include "compiler/tool.h"
#include "compiler/toolkit.h"
#include "runs/lecture.h"
#include "runs/plain_executable.h"

namespace {

using namespace std::chrono_literals;
using namespace tutor;
using engine::Where;

/// The plain executable on a GPU. Without one there is none, so it is a one-shot `cuda-tutor run`.
double fresh_process_ms(const course::Lesson& lesson, Where where) {
    const TemporaryFolder folder(compiler::plain_temporary_root());
    std::vector<std::string> command{install_prefix() / "bin/cuda-tutor", "run", lesson.id, "--on",
                                     "simulator"};
    if (where == Where::gpu) {
        command = {bench::plain_executable(lesson, folder.path())};
    }
    std::vector<double> samples(3);
    for (double& sample : samples)
        sample = bench::milliseconds_for([&] { compiler::run_tool(command, folder.path()); });
    return bench::median(samples);
}

/// Each change is followed by a pause, in which a spare gets ready.
std::vector<double> change_times(bench::Lecture& lecture, double (bench::Lecture::*time_one)(),
                                 std::chrono::milliseconds pause) {
    std::vector<double> samples(std::max<std::size_t>(1s / pause, 2) + 1);
    for (double& sample : samples) {
        std::this_thread::sleep_for(pause);
        sample = (lecture.*time_one)();
    }
    return samples;
}

}  // namespace

int main(int argc, char** argv) try {
    const Where where = argc > 1 && std::string_view(argv[1]) == "gpu" ? Where::gpu : Where::simulator;
    const course::Course course = course::load_course();
    for (const std::string_view id : {"symbol-fix", "constant-memory", "kernel-arguments", "wrong-way"}) {
        const course::Lesson& lesson = *course::find_lesson(course, id);
        const bool costs_a_spare = where == Where::gpu && id == "wrong-way";
        const auto in_a_drag = costs_a_spare ? 1000ms : 10ms;
        bench::Lecture lecture(lesson, where);
        const auto samples = change_times(lecture, &bench::Lecture::time_to_first_picture, in_a_drag);
        // By then every thread has gone to sleep.
        const double after_a_rest = bench::median(
            change_times(lecture, &bench::Lecture::time_to_first_picture, std::max(in_a_drag, 100ms)));
        const double checked =
            bench::median(change_times(lecture, &bench::Lecture::time_a_change, in_a_drag));
        const double fresh = fresh_process_ms(lesson, where);
        const double median = bench::median(samples);
        fmt::print(
            "{:17} change to picture {:6.2f} ms (90th percentile {:6.2f}), after a rest {:6.2f} ms, with the "
            "checks "
            "{:6.2f} ms, fresh process {:7.1f} ms, {:.0f} times faster\n",
            id, median, bench::percentile(samples, 0.9), after_a_rest, checked, fresh, fresh / median);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
