// Programs print through the probe what they printed alone on a real GPU: on the simulator, and on a GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/files.h"
#include "base/shell_words.h"
#include "base/text.h"
#include "local_engine/executor.h"
#include "local_engine/jobs.h"
#include "support/cases.h"
#include "trace/nvcc_words.h"

namespace tutor::test {
namespace {

using engine::Where;

/// What a program of questions printed, by question.
std::map<std::string, std::string> read_answers(const std::filesystem::path& file) {
    std::map<std::string, std::string> answers;
    const std::string text = read_file(file);
    std::string question;
    for (const auto& line : split_lines(text)) {
        if (line.starts_with(' ')) {
            answers[question].append(line).append("\n");
        } else if (!line.empty()) {
            question = line;
        }
    }
    return answers;
}

/// What a first line `// nvcc: FLAGS` asks for.
BuildOptions options_of(const std::filesystem::path& file) {
    constexpr std::string_view mark = "// nvcc: ";
    const std::string text = read_file(file);
    if (!text.starts_with(mark)) return {};
    return parse_nvcc_words(split_shell_words(text.substr(mark.size(), text.find('\n') - mark.size())));
}

/// These rest on where memory happens to lie, and are no promise of CUDA's.
bool is_lucky(const std::string& question) {
    const std::set<std::string> lucky{"write_1_mib_past",
                                      "write_2_mib_past",
                                      "write_1_gib_past",
                                      "kernel_after_freeing_only_block",
                                      "constant_index_far_past_end",
                                      "heap_default"};
    return lucky.contains(question);
}

/// Only the simulator is held to these.
bool varies_on_a_gpu(const std::string& question) {
    const std::set<std::string> varying{
        "managed_read_without_wait",  // A race between the host and a kernel of 50 microseconds.
        "memory_info",                // Other processes take memory too.
        "free_of_cuda_malloc",        // Undefined, and the GPU has both faulted and not.
    };
    return varying.contains(question);
}

bool is_before_cuda_13(const Trace& trace) {
    return toolkit_number(trace.program.toolkit_version) < 13000;
}

using Subject = std::tuple<Where, std::string>;

class Recorded : public testing::TestWithParam<Subject> {
protected:
    void SetUp() override {
        if (where() == Where::gpu && !executor_.gpu_status().gpu)
            GTEST_SKIP() << executor_.gpu_status().reason;
    }

    static Where where() { return std::get<Where>(GetParam()); }
    static const std::string& name() { return std::get<std::string>(GetParam()); }

    Trace run(const std::filesystem::path& file, std::vector<std::string> arguments = {}) {
        engine::Job job =
            engine::file_job({.file = file, .options = options_of(file)}, std::move(arguments), where());
        job.limits.seconds = 30;
        Trace trace = executor_.run(job);
        EXPECT_EQ(trace.ran_on.kind, where() == Where::gpu ? Runtime::gpu : Runtime::simulator);
        return trace;
    }

private:
    engine::Executor executor_;
};

using Cases = Recorded;
using Questions = Recorded;

TEST_P(Cases, PrintWhatTheGpuPrinted) {
    const Case one{name()};
    const Trace trace = run(one.file(".cu"));
    const bool crashed_on_gpu = name() == "mem_host_reads_device_pointer" || name() == "host_exception" ||
                                name() == "thrust_sort_raw_pointer";
    EXPECT_EQ(trace.ending.kind, crashed_on_gpu ? Ending::Kind::crashed : Ending::Kind::exited)
        << trace.ending.reason;
    std::string printed = read_file(one.file(".out"));
    if (is_before_cuda_13(trace) && name() == "mem_block_too_large") {
        printed = replace_all(printed, "InvalidValue", "InvalidConfiguration");  // As launch_shapes recorded.
    }
    EXPECT_EQ(trace.output, printed);
}

TEST_P(Questions, GetTheGpusAnswers) {
    const std::filesystem::path program = tests_folder() / "hardware/questions" / (name() + ".cu");
    const auto answers = read_answers(std::filesystem::path(program).replace_extension(".answers"));
    const Trace listing = run(program);
    for (const CompilerMessage& message : listing.program.messages) {
        // conda's nvcc comes without the libraries' headers.
        for (const char* header :
             {"curand_kernel.h: No such file", "cublas_v2.h: No such file", "nvrtc.h: No such file"}) {
            if (contains(message.text, header)) GTEST_SKIP() << message.text;
        }
    }
    ASSERT_EQ(split_words(listing.output).size(), answers.size()) << listing.ending.reason;
    auto older = read_answers(program.parent_path() / "before_cuda_13.answers");
    if (!is_before_cuda_13(listing)) older.clear();
    for (const auto& [question, answer] : answers) {
        if (is_lucky(question) || (where() == Where::gpu && varies_on_a_gpu(question))) continue;
        const Trace trace = run(program, {question});
        EXPECT_EQ(trace.output, older.contains(question) ? older[question] : answer) << question;
        EXPECT_EQ(trace.ending.kind, Ending::Kind::exited) << question << ": " << trace.ending.reason;
    }
}

std::vector<std::string> repeatable_cases() {
    std::vector<std::string> names;
    for (const Case& one : read_cases()) {
        // That one needs more than the default simulated GPU has. tests/findings runs it on a larger one.
        if (!one.races && one.name != "ok_large_shared_memory") names.push_back(one.name);
    }
    return names;
}

std::string subject_name(const testing::TestParamInfo<Subject>& info) {
    return (std::get<Where>(info.param) == Where::gpu ? "gpu_" : "simulator_") +
           std::get<std::string>(info.param);
}

const auto runtimes = testing::Values(Where::simulator, Where::gpu);

INSTANTIATE_TEST_SUITE_P(Hardware, Cases, testing::Combine(runtimes, testing::ValuesIn(repeatable_cases())),
                         subject_name);
INSTANTIATE_TEST_SUITE_P(Hardware, Questions,
                         testing::Combine(runtimes,
                                          testing::Values("facts", "runtime", "driver", "device", "features",
                                                          "children", "libraries", "compiling")),
                         subject_name);

}  // namespace
}  // namespace tutor::test
