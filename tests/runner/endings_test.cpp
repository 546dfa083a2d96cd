#include <gmock/gmock.h>

#include <csignal>

#include "base/files.h"
#include "support/runtimes.h"
#include "support/test_data.h"

namespace tutor::test {
namespace {

using testing::HasSubstr;
using Kind = Ending::Kind;

class Endings : public OnEachRuntime {
protected:
    static engine::Job job(const std::string& way) {
        return engine::file_job({tests_folder() / "runner/programs/endings.cu"}, {way}, GetParam());
    }

    /// Also checks that the steps so far stay, and that the next run works.
    Trace end_by(const engine::Job& asked, Kind kind, int exit_code, const std::stop_token& stop = {},
                 const engine::EarlyResult& early = {}) {
        Trace trace = executor.run(asked, stop, early);
        EXPECT_EQ(trace.ending.kind, kind) << trace.ending.reason;
        EXPECT_EQ(engine::exit_code_for(trace), exit_code);
        EXPECT_EQ(trace.steps.empty() ? "" : trace.steps.front().call, "cudaMalloc");
        const Trace next = executor.run(job("plainly"));
        EXPECT_EQ(next.output, "started\n");
        EXPECT_EQ(engine::exit_code_for(next), 0);
        return trace;
    }

    static engine::Job endless(const std::string& way) {
        engine::Job limited = job(way);
        limited.limits.seconds = on_gpu() ? 4 : 1;
        return limited;
    }
};

TEST_P(Endings, ExitKeepsItsCodeAndLine) {
    const Trace trace = end_by(job("exit"), Kind::exited, 1);
    EXPECT_EQ(trace.ending.exit_code, 7);
    EXPECT_EQ(trace.ending.where.line, 19);
    EXPECT_EQ(end_by(job("quick_exit"), Kind::exited, 1).ending.exit_code, 8);
}

TEST_P(Endings, ACrashIsNamedWithItsLine) {
    const Trace trace = end_by(job("null"), Kind::crashed, 1);
    EXPECT_EQ(trace.ending.signal, SIGSEGV);
    EXPECT_EQ(trace.ending.where.line, 21);
    EXPECT_THAT(trace.ending.reason, HasSubstr("null pointer"));
    EXPECT_EQ(trace.output, "started\n");
    EXPECT_THAT(end_by(job("recursion"), Kind::crashed, 1).ending.reason, HasSubstr("stack overflowed"));
    EXPECT_THAT(end_by(job("throw"), Kind::crashed, 1).error_output, HasSubstr("thrown"));
}

TEST_P(Endings, AnEndlessLoopStopsAtTheLimitOnItsLine) {
    EXPECT_EQ(end_by(endless("loop"), Kind::limit, 3).ending.where.line, 24);
    const Trace trace = end_by(endless("kernel_loop"), Kind::limit, 3);
    EXPECT_EQ(trace.ending.where.line, 26);
    EXPECT_THAT(trace.ending.reason, HasSubstr("kernel was still running"));
}

TEST_P(Endings, AFloodOfOutputIsCutAtTheLimit) {
    EXPECT_EQ(end_by(job("flood"), Kind::limit, 3).output.size(), Limits{}.output_bytes);
}

TEST_P(Endings, AKernelsFaultCountsWhetherOrNotACallReportsIt) {
    EXPECT_EQ(end_by(job("fault"), Kind::exited, 1).ending.device_error, "cudaErrorIllegalAddress");
    EXPECT_EQ(end_by(job("unseen_fault"), Kind::exited, 1).ending.device_error, "cudaErrorIllegalAddress");
}

TEST_P(Endings, WhatIsNotSimulatedIsRefusedByNameAndLineAndRunsOnAGpu) {
    const Trace trace = end_by(job("bus"), on_gpu() ? Kind::exited : Kind::not_simulated, on_gpu() ? 0 : 3);
    if (on_gpu()) return;
    EXPECT_EQ(trace.ending.reason, "The simulator does not support cudaDeviceGetPCIBusId.");
    EXPECT_EQ(trace.ending.where.line, 30);
}

TEST_P(Endings, ALostRunnerIsReplaced) {
    EXPECT_EQ(executor.run(job("kill_runner")).ending.reason, "The runner was lost.");
    EXPECT_EQ(executor.run(job("plainly")).output, "started\n");
}

TEST_P(Endings, ASlowRunShowsItsStepsAndCanBeStopped) {
    const std::stop_source stop;
    end_by(job("loop"), Kind::cancelled, 3, stop.get_token(), [&](const Trace& early) {
        if (!early.steps.empty()) stop.request_stop();
    });
}

TEST_P(Endings, InputAndRawOutputPassUnchanged) {
    engine::Job reading = job("input");
    reading.input = "21\n";
    EXPECT_EQ(executor.run(reading).output, "started\n42\n");
    EXPECT_EQ(executor.run(job("latin1")).output, "started\ncaf\xe9\n");
}

TEST_P(Endings, FilesAreLeftAsOneRunLeavesThem) {
    const TemporaryFolder folder;
    engine::Executor({.directory = folder.path()}).run(job("append"));
    EXPECT_EQ(read_file(folder.path() / "log.txt"), "once\n");
}

TUTOR_ON_EACH_RUNTIME(Endings);

}  // namespace
}  // namespace tutor::test
