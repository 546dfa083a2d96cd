#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "support/runtimes.h"
#include "support/test_data.h"

namespace tutor::test {
namespace {

class Reuse : public OnEachRuntime {
protected:
    Trace run_as_lesson(const std::string& define, int n) {
        engine::Job job =
            engine::file_job({.file = tests_folder() / "runner/programs/repeated.cu", .defines = {define}},
                             {std::to_string(n)}, GetParam());
        job.unedited_lesson = true;
        return executor.run(job);
    }
};

TEST_P(Reuse, ALessonCannotTellThatItsProcessHasRunBefore) {
    std::set<std::string> processes;
    int runs = 0;
    for (const std::string define : {"QUIET", "GREETS", "ALLOCATES_EARLY", "FREES_LATE", "QUIET"}) {
        for (int n = 1; n <= 3; ++n, ++runs) {
            const Trace trace = run_as_lesson(define, n);
            EXPECT_EQ(trace.output, fmt::format("{}run 1 gives {}{}", define == "GREETS" ? "hello " : "",
                                                100 + n, define == "FREES_LATE" ? " bye 0" : ""));
            std::vector<std::string> calls;
            calls.reserve(trace.steps.size());
            for (const Step& step : trace.steps) calls.push_back(step.call);
            EXPECT_THAT(calls, testing::ElementsAre("cudaMalloc", testing::_, "cudaMemcpy", "cudaFree"));
            EXPECT_THAT(trace.findings, testing::IsEmpty());
            processes.insert(trace.error_output);
        }
    }
    EXPECT_EQ(processes.size(), on_gpu() ? 1 : runs);
}

TUTOR_ON_EACH_RUNTIME(Reuse);

}  // namespace
}  // namespace tutor::test
