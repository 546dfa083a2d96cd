// Programs as courses hand them out, built and run from a terminal.
#include <gmock/gmock.h>

#include <random>

#include "base/shell_words.h"
#include "base/text.h"
#include "support/terminal.h"
#include "trace/nvcc_words.h"

namespace tutor::test {
namespace {

using namespace testing;

class Building : public Terminal {
protected:
    Outcome run(const std::string& words) const { return shell("tutor run --on simulator " + words); }

    /// A kernel, its launcher and `main` in three files, with a header in a folder of its own.
    void write_project() const {
        write_file(at("my include/fill.h"), "void fill(int* device, int count);\n");
        write_file(at("src/fill.cu"),
                   "#include <fill.h>\n"
                   "__global__ void fill_kernel(int* p) {\n"
                   "    p[threadIdx.x] = VALUE;\n"
                   "}\n"
                   "void fill(int* device, int count) { fill_kernel<<<1, count>>>(device); }\n");
        write_file(at("src/main.cpp"), R"(#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <fill.h>
int main(int, char** argv) {
    int *device, host[4];
    cudaMalloc((void**)&device, sizeof host);
    fill(device, atoi(argv[1]));
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("got %d\n", host[3]);
    cudaFree(device);
}
)");
    }
};

TEST_F(Building, SeveralFilesRunAndAMistakeIsNamedInItsOwnFile) {
    write_project();
    const std::string project = "src/main.cpp src/fill.cu -I 'my include' -D VALUE=7";
    const Outcome right = run(project + " -- 4");
    EXPECT_EQ(right.exit_code, 0) << right.out << right.err;
    EXPECT_THAT(right.out, HasSubstr("got 7\n"));
    EXPECT_THAT(run(project + " -- 5").out, ContainsRegex("fill.cu:[35]: error: "));
    EXPECT_THAT(shell("tutor step " + project + " --thread 2 -- 4").out, HasSubstr("p[threadIdx.x] = VALUE"));
}

TEST_F(Building, ACompilationDatabaseGivesTheFilesAndTheFlags) {
    write_project();
    write_file(at("build/compile_commands.json"), R"([
{"directory": ".", "file": "../src/main.cpp", "command": "c++ \"-I../my include\" -o t.dir/main.o -c ../src/main.cpp"},
{"directory": ".", "file": "../src/fill.cu", "arguments": ["nvcc", "-DVALUE=9", "-o", "t.dir/f.o", "-c", "../src/fill.cu"]}])");
    const Outcome built = run("src/main.cpp -- 4");
    EXPECT_THAT(built.out, HasSubstr("got 9\n")) << built.err;
    write_file(at("build/compile_commands.json"), "[{");
    EXPECT_THAT(run("src/main.cpp").err, HasSubstr("compile_commands.json is no list"));
    EXPECT_EQ(shell("tutor new lesson && tutor check lesson --on simulator").exit_code, 0);
}

TEST_F(Building, AMissingFlagIsNamedAndThenTheProgramRuns) {
    write_file(at("a.cu"), R"(#include <cstdio>
#include <omp.h>
template <class F> __global__ void apply(F f) { f(); }
int main() {
    int threads = 0;
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == 0) threads = omp_get_num_threads();
    apply<<<1, 1>>>([=] __device__ { printf("%d threads\n", threads); });
    cudaDeviceSynchronize();
}
)");
    EXPECT_THAT(run("a.cu").out, HasSubstr("--nvcc=--extended-lambda"));
    EXPECT_THAT(run("a.cu --nvcc=--extended-lambda --nvcc=-Xcompiler=-fopenmp").out,
                HasSubstr("3 threads\n"));
}

TEST_F(Building, DeviceCodeIsLinkedAcrossFiles) {
    write_file(at("twice.cu"), "__device__ int twice(int x) { return 2 * x; }\n");
    write_file(at("a.cu"),
               "#include <cstdio>\n__device__ int twice(int);\n"
               "__global__ void show() { printf(\"got %d\\n\", twice(21)); }\n"
               "int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); }\n");
    EXPECT_THAT(run("a.cu twice.cu --nvcc=-rdc=true").out, HasSubstr("got 42\n"));
}

TEST_F(Building, CppFilesAreCudaIfNvccIsToldSo) {
    write_file(at("show.cpp"),
               "#include <cstdio>\n__global__ void kernel() { printf(\"got %d\\n\", 42); }\n"
               "void show() { kernel<<<1, 1>>>(); }\n");
    write_file(at("a.cu"), "void show();\nint main() { show(); cudaDeviceSynchronize(); }\n");
    EXPECT_EQ(run("a.cu show.cpp").exit_code, 2);
    EXPECT_THAT(run("a.cu show.cpp --nvcc=-x --nvcc=cu").out, HasSubstr("got 42\n"));
}

TEST_F(Building, ASumOverLanesOutsideItsMaskIsANoteAndAMinimumAWarning) {
    write_file(at("a.cu"), R"(__global__ void fold(int* out, bool least, unsigned mask) {
    int value = threadIdx.x + 1;
    for (int gap = 16; gap > 0; gap /= 2) {
        int other = __shfl_down_sync(mask, value, gap);
        if (least) value = min(value, other); else value += other;
    }
    if (threadIdx.x == 0) *out = value;
}
int main(int, char** argv) {
    int *out, result;
    cudaMalloc(&out, 4);
    fold<<<1, 8>>>(out, *argv[1] == 'l', *argv[1] == 'w' ? ~0u : 0xff);
    cudaMemcpy(&result, out, 4, cudaMemcpyDeviceToHost);
}
)");
    EXPECT_THAT(run("a.cu -- sum").out, HasSubstr("a.cu:4: note: This shuffle reads from lanes"));
    for (const std::string mistake : {"least", "wide-mask"})
        EXPECT_THAT(run("a.cu -- " + mistake).out, HasSubstr("a.cu:4: warning: This shuffle")) << mistake;
}

TEST_F(Building, AnUnusedUnwrittenShortDoesNotSpoilItsNeighbour) {
    write_file(at("a.cu"), R"(__global__ void add(int* out, int from) {
    __shared__ short counts[4];
    counts[0] = 1;
    counts[1] = counts[2] + counts[0];
    *out = counts[from];
}
int main(int argc, char**) {
    int *out, result;
    cudaMalloc(&out, 4);
    add<<<1, 1>>>(out, argc - 1);
    cudaMemcpy(&result, out, 4, cudaMemcpyDeviceToHost);
}
)");
    EXPECT_EQ(run("a.cu").exit_code, 0);
    EXPECT_THAT(run("a.cu -- used").out, HasSubstr("counts[2] before anything was written"));
}

TEST_F(Building, WhatPastingLeftIsExplained) {
    for (const auto& [text, explanation] : std::initializer_list<std::pair<std::string, std::string>>{
             {"int\u00a0main() {}\n", "non-breaking"},
             {"const char* a = \u201ca\u201d;\n", "curly quotes"},
             {"%%writefile a.cu\nint main() {}\n", "Colab"}}) {
        write_file(at("a.cu"), text);
        const Outcome pasted = run("a.cu");
        EXPECT_EQ(pasted.exit_code, 2) << text;
        EXPECT_THAT(pasted.out, HasSubstr(explanation));
    }
}

TEST_F(Building, NvccsVariablesArePartOfTheCachesKey) {
    write_file(at("a.cu"), "#include <iostream>\nint main() { std::cout << \"got \" << VALUE << '\\n'; }\n");
    const std::string line = " tutor run --on simulator a.cu";
    EXPECT_THAT(shell("NVCC_APPEND_FLAGS=-DVALUE=1" + line).out, HasSubstr("got 1\n"));
    EXPECT_THAT(shell("NVCC_APPEND_FLAGS=-DVALUE=2" + line).out, HasSubstr("got 2\n"));
}

TEST_F(Building, TheSimulatedDeviceIsChosen) {
    write_file(at("a.cu"), R"(#include <cstdio>
__global__ void use() { extern __shared__ char pool[]; pool[99999] = 1; }
int main() {
    int count;
    cudaDeviceProp device;
    cudaGetDeviceCount(&count);
    cudaSetDevice(count - 1);
    cudaGetDeviceProperties(&device, count - 1);
    cudaFuncSetAttribute(use, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
    use<<<1, 1, 100000>>>();
    printf("%d of %d.%d, error %d\n", count, device.major, device.minor, cudaGetLastError());
    cudaDeviceSynchronize();
}
)");
    EXPECT_THAT(run("a.cu").out, HasSubstr("1 of 7.5, error 1\n"));
    const Outcome newer = run("a.cu --device H100 --devices 2");
    EXPECT_THAT(newer.out, HasSubstr("2 of 9.0, error 0\n"));
    EXPECT_EQ(newer.exit_code, 0) << newer.out;
}

TEST_F(Building, AProgramThatGivesUpOnTheDeviceIsToldWhatItLacks) {
    write_file(at("a.cu"), R"(int main(int, char** argv) {
    int clusters = 0;
    cudaDeviceProp device;
    if (*argv[1] == 'a') cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, 0);
    if (*argv[1] == 'p') cudaGetDeviceProperties(&device, 0);
    if (*argv[1] == 's') cudaSetDevice(1);
    return 2;
}
)");
    EXPECT_THAT(run("a.cu -- attribute").out, HasSubstr("does not support thread block clusters"));
    EXPECT_THAT(run("a.cu -- properties").out, HasSubstr("persisting data in the L2 cache"));
    EXPECT_THAT(run("a.cu -- second").out, HasSubstr("--devices N simulates several"));
    EXPECT_THAT(run("a.cu -- nothing").out, testing::Not(HasSubstr("clusters")));
}

TEST_F(Building, AThrustCallIsOneStepOnTheUsersLine) {
    write_file(at("a.cu"), R"(#include <thrust/device_ptr.h>
#include <thrust/reduce.h>
int main() {
    int* p;
    cudaMalloc(&p, 400);
    cudaMemset(p, 0, 400);
    int sum = thrust::reduce(thrust::device_pointer_cast(p), thrust::device_pointer_cast(p + 100), 5);
    cudaFree(p);
    return sum - 5;
}
)");
    const Outcome thrust = run("a.cu");
    EXPECT_EQ(thrust.exit_code, 0) << thrust.out;
    EXPECT_THAT(thrust.out, AllOf(ContainsRegex("line +7 +thrust::reduce"),
                                  Not(HasSubstr("cudaGetLastError")), Not(HasSubstr("cudaPeekAtLastError"))));
}

TEST_F(Building, WhatALibraryWroteIsNotCalledUnwritten) {
    write_file(at("a.cu"), R"(#include <cublas_v2.h>
int main() {
    float *device, host[2] = {1, 2};
    cudaMalloc(&device, sizeof host);
    cublasSetVector(2, sizeof(float), host, 1, device, 1);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(device);
}
)");
    const Outcome library = run("a.cu -l cublas");
    if (contains(library.out, "cublas_v2.h: No such file")) GTEST_SKIP() << "This toolkit has no cuBLAS.";
    EXPECT_EQ(library.exit_code, 0) << library.out;
}

TEST_F(Building, ADeeplyNestedStructRunsAndTooMuchInputIsRefused) {
    std::string text = "#include <cstdio>\nstruct S0 { int x; };\n";
    for (int depth = 1; depth <= 80; ++depth)
        text += "struct S" + std::to_string(depth) + " { S" + std::to_string(depth - 1) + " in; };\n";
    write_file(at("a.cu"), text + "int main() { S80 deep{}; getchar(); cudaFree(0); }\n");
    const Outcome deep = run("a.cu");
    EXPECT_EQ(deep.exit_code, 0) << deep.out;
    const Outcome flooded = shell("head -c 17M /dev/zero | tutor run --on simulator a.cu");
    EXPECT_EQ(flooded.exit_code, 3);
    EXPECT_THAT(flooded.out + flooded.err, HasSubstr("16 MiB"));
}

TEST_F(Building, ARecursionThatOverflowsTheStackIsNamedWithItsLimit) {
    write_file(at("a.cu"),
               "__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }\n"
               "__global__ void deep() { depth(500); }\n"
               "int main() { deep<<<1, 1>>>(); cudaDeviceSynchronize(); }\n");
    EXPECT_THAT(run("a.cu").out, HasSubstr("goes deeper than a thread's stack of 1024 bytes"));
}

TEST_F(Terminal, WordsMayBeInCapitalsAndATimeInMinutes) {
    EXPECT_EQ(shell("tutor run wrong-way --on Simulator --set fixed=ON --time-limit 2m").exit_code, 0);
}

TEST(BuildOptions, RandomWordsSurviveQuotingAndASecondReading) {
    const std::vector<std::string> choices{
        "-I../my include", "-DN=a'b\"c", "-lm",        "-L/opt/x y",  "-arch=sm_80",    "-rdc=true",
        "-std=c++20",      "b é.cu",     "more/c.cpp", "-DEMPTY=$\\", "--use_fast_math"};
    std::mt19937 random(1);
    for (int turn = 0; turn < 200; ++turn) {
        std::vector<std::string> words;
        std::ranges::sample(choices, std::back_inserter(words), static_cast<int>(random() % 8), random);
        std::ranges::shuffle(words, random);
        ASSERT_EQ(split_shell_words(join_shell_words(words)), words);
        const BuildOptions options = parse_nvcc_words(words);
        EXPECT_EQ(options.relocatable, std::ranges::count(words, "-rdc=true") == 1);
        EXPECT_TRUE(parse_nvcc_words(nvcc_words(options)) == options) << join_shell_words(words);
    }
}

}  // namespace
}  // namespace tutor::test
