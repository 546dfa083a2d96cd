#include <gmock/gmock.h>

#include "base/csv.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/account.h"
#include "cli/commands.h"
#include "course/lesson.h"
#include "support/terminal.h"
#include "system/descriptor.h"
#include "trace/json.h"

namespace tutor::cli {
namespace {

namespace fs = std::filesystem;
using namespace testing;

using test::Outcome;
using test::Terminal;

TEST_F(Terminal, AWorkingLessonTellsItsChangesAndExitsZero) {
    const Outcome run = shell("tutor run symbol-fix --on simulator --set n=3 --set values=1.5,2");
    EXPECT_EQ(run.exit_code, 0) << run.err;
    EXPECT_THAT(run.out,
                AllOf(HasSubstr("ran on the simulator"), HasSubstr("add_one<<<1, 254>>>  ->  cudaSuccess"),
                      HasSubstr("N (GPU constant memory) = 3, was 0"),
                      HasSubstr("g_array (on the GPU) points to d_array: float[3] (GPU allocation"),
                      ContainsRegex("before +1.5 +2 +1.5\n +after +2.5 +3 +2.5\n"),
                      HasSubstr("h_array: 5 6 5\n"), HasSubstr("exited with code 0")));
}

TEST_F(Terminal, AFailingLessonNamesTheCauseAndExitsOne) {
    const Outcome run = shell("tutor run wrong-way --on simulator");
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.out, AllOf(HasSubstr("\nwrong_way.cu:32: warning: a __device__ variable"),
                               HasSubstr("FAILED: cudaErrorIllegalAddress (700)"),
                               HasSubstr("\nwrong_way.cu:30: error: "), HasSubstr("\n  fix ")));
}

TEST_F(Terminal, ACompileErrorStandsAtItsLineAndExitsTwo) {
    const Outcome run = shell("tutor run constant-memory --set kernel_writes=on");
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.out, AllOf(HasSubstr("\nconstant_memory.cu:15: error: "), Not(HasSubstr("ran on"))));
}

TEST_F(Terminal, JsonIsTheWholeOutputAndReadsBack) {
    const Trace trace = trace_from_json(shell("tutor run --json --on simulator wrong-way").out);
    EXPECT_EQ(trace.steps.back().result, "cudaErrorIllegalAddress");
}

TEST_F(Terminal, ALessonsFileRunsUnderAnyNameWithoutNvcc) {
    write_file(at("my work/é.cu"),
               replace_all(read_file(data_folder() / "kernels/wrong_way.cu"), "\n", "\r\n"));
    const Outcome run = shell("CUDA_TUTOR_NVCC=none tutor run 'my work/é.cu' --on simulator -- 2 1 1 -7");
    EXPECT_THAT(run.out, AllOf(HasSubstr("\nmy work/é.cu:30: error: "), HasSubstr("h_array: -7 -7\n")));
}

TEST_F(Terminal, NewCodeWithoutNvccSaysWhatToInstallAndExitsThree) {
    const Outcome run = shell("echo 'int main() { return 77; }' >a.cu; CUDA_TUTOR_NVCC=none tutor run a.cu");
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_THAT(run.out, AllOf(HasSubstr("Install the CUDA toolkit"), Not(HasSubstr("simulated"))));
}

TEST_F(Terminal, AProgramGetsItsInputAndIsHeldToTheTimeLimit) {
    write_file(at("a.cu"),
               "#include <cstdio>\nint main() {\n  volatile int x = 0;\n  scanf(\"%d\", &x);\n"
               "  while (x == 1) {}\n  printf(\"got %d\\n\", x);\n}\n");
    EXPECT_THAT(shell("echo 42 | tutor run a.cu --on simulator").out, HasSubstr("got 42\n"));
    EXPECT_EQ(shell("echo 1 | tutor run a.cu --on simulator --time-limit 0.2").exit_code, 3);
}

TEST_F(Terminal, EachLimitHasAFlagAndPastItTheExitCodeIsThree) {
    shell("tutor run wrong-way --json >trace.json; tutor new mine");
    for (const auto& [words, flag] : std::initializer_list<std::pair<std::string, std::string>>{
             {"run symbol-fix --step-limit 2", "--step-limit"},
             {"run symbol-fix --output-limit 8", "--output-limit"},
             {"run symbol-fix --memory-limit 1K --set n=512", "--memory-limit"},
             {"run symbol-fix --source-limit 100", "--source-limit"},
             {"exercise half-a-copy mine/program.cu --source-limit 100", "--source-limit"},
             {"check mine --lesson-limit 100", "--lesson-limit"},
             {"export trace.json -o a.html --trace-limit 1k", "--trace-limit"},
             {"export trace.json -o a.html --nesting-limit 2", "--nesting-limit"},
             {"trace.json --trace-limit 1KiB", "--trace-limit"}}) {
        const Outcome run = shell("tutor " + words + " --on simulator");
        EXPECT_EQ(run.exit_code, 3) << words;
        EXPECT_THAT(run.out + run.err, HasSubstr(flag)) << words;
    }
}

TEST_F(Terminal, ASignalWhileCompilingLeavesNoFiles) {
    const Outcome run = shell(
        "mkdir tmp; echo \"int main() {} // $PWD\" >a.cu; TMPDIR=$PWD/tmp \"$app\" run a.cu &\n"
        "until compgen -G 'tmp/*/tmpxft*' >/dev/null || ! kill -0 $!; do sleep 0.02; done; kill $!; wait $!");
    EXPECT_EQ(run.exit_code, 128 + SIGTERM);
    EXPECT_TRUE(fs::is_empty(at("tmp")));
}

TEST_F(Terminal, BadUsageSaysWhyOnStderrAndExitsTwo) {
    for (const auto& [words, why] : std::initializer_list<std::pair<std::string, std::string>>{
             {"run", "required"},
             {"run nope", "wrong-way, symbol-fix"},
             {"run nope.cu", "cannot read nope.cu"},
             {"run wrong-way --set n=0", "from 1 to 512"},
             {"run wrong-way --set m=1", "it has n, blocks"},
             {"run wrong-way --on moon", "simulator"},
             {"run a.cu --set n=1", "for lessons"},
             {"run wrong-way -- 1", "--set"},
             {"run wrong-way --time-limit nan", "--time-limit"},
             {"run wrong-way --memory-limit 0", "--memory-limit"},
             {"run wrong-way --output-limit 5X", "64K"},
             {"run wrong-way --step-limit -1", "--step-limit"},
             {"run wrong-way --trace-limit 99999999999999999G", "--trace-limit"},
             {"run wrong-way --on ssh:-oProxyCommand=x", "not a host's name"},
             {"run wrong-way --on 'ssh:a;b'", "not a host's name"},
             {"run wrong-way --on slurm --on simulator", "no other --on"},
             {"run wrong-way --on slurm --on ssh:a", "ssh:HOST+slurm"},
             {"run wrong-way --srun '-p gpu'", "--srun is for"},
             {"run wrong-way --on slurm --srun '-o log'", "cut the runner off"},
             {"run wrong-way --on slurm --remote-prefix apps", "absolute"},
             {"grade half-a-copy nope", "cannot read the folder nope"},
             {"check .", "no lesson.toml"},
             {"lsit", "not a command"}}) {
        const Outcome run = shell("tutor " + words);
        EXPECT_EQ(run.exit_code, 2) << words;
        EXPECT_EQ(run.out, "") << words;
        EXPECT_THAT(run.err, HasSubstr(why)) << words;
    }
}

TEST_F(Terminal, ListGivesIdsAndTitles) {
    EXPECT_THAT(shell("tutor list").out, HasSubstr("wrong-way: The wrong way\n"));
    EXPECT_THAT(shell("tutor list --json").out,
                AllOf(StartsWith("["), HasSubstr("\"id\": \"kernel-arguments\"")));
}

TEST_F(Terminal, CheckPassesATrueLessonAndFailsAFalseClaim) {
    fs::copy(data_folder() / "kernels", at("kernels"));
    fs::create_directory(at("lessons"));
    fs::copy(course::shipped_lessons_folder() / "symbol-fix", at("lessons/mine"));
    EXPECT_EQ(shell("tutor check lessons --on simulator").exit_code, 0);
    const Outcome check = shell(
        "sed -i 's/+ 1) \\* 2/+ 1) * 3/' lessons/mine/lesson.toml; tutor check lessons/mine --on simulator");
    EXPECT_EQ(check.exit_code, 1);
    EXPECT_THAT(check.out, AllOf(ContainsRegex("lessons/mine/lesson.toml:[0-9]+: expected"),
                                 HasSubstr("value(h_array[0]) is 2")));
}

TEST_F(Terminal, DoctorTriesTheSimulatorAndDoesNotNeedNvcc) {
    const Outcome doctor = shell("CUDA_TUTOR_NVCC=none tutor doctor");
    EXPECT_EQ(doctor.exit_code, 0);
    EXPECT_THAT(doctor.out, AllOf(ContainsRegex("simulator +ok"), ContainsRegex("nvcc +none"),
                                  ContainsRegex("cache +ok")));
}

TEST_F(Terminal, ANewLessonPassesCheckAndOverwritesNothing) {
    const Outcome check = shell("tutor new 'my lesson' && tutor check 'my lesson' --on simulator");
    EXPECT_EQ(check.exit_code, 0) << check.out << check.err;
    EXPECT_EQ(shell("tutor new 'my lesson'").exit_code, 2);
}

TEST_F(Terminal, AnExerciseIsStartedHintedAtJudgedAndRemembered) {
    const std::string exercise = "tutor exercise half-a-copy --on simulator";
    EXPECT_THAT(shell(exercise).out, HasSubstr("half-a-copy.cu"));
    EXPECT_THAT(shell(exercise).out, HasSubstr("Word 3 of the output"));
    EXPECT_THAT(shell(exercise + " --hint").out, Not(HasSubstr("Hint 2")));
    EXPECT_THAT(shell(exercise + " --hint").out, HasSubstr("Hint 2 of 3"));
    EXPECT_EQ(shell("sed -i 's/d_data, n, /d_data, bytes, /' half-a-copy.cu; " + exercise).exit_code, 0);
    EXPECT_THAT(shell("tutor exercise").out, ContainsRegex("half-a-copy +solved"));
}

TEST_F(Terminal, ABadSubmissionCostsOneRow) {
    write_file(at("in/=loop.cu"), "int main() { for (volatile int on = 1; on;) {} }");
    write_file(at("in/ann/crash.cu"), "int main() { return *(volatile int*)0; }");
    write_file(at("in/binary.cu"), std::string(4, '\0'));
    write_file(at("in/printed.cu"),
               "#include <cstdio>\nint main() { puts(\"-1 -8 -15 -22 -29 -36 -43 -50\"); }");
    write_file(at("in/yan.cu"), "#include \"zoe.cu\"\n");
    fs::copy(data_folder() / "exercises/half-a-copy/solution.cu", at("in/zoe.cu"));
    EXPECT_THAT(split_lines(shell("tutor grade half-a-copy in --on simulator --time-limit 2").out),
                ElementsAre(StartsWith("submission,result"), StartsWith("'=loop.cu,not solved,0,4"),
                            StartsWith("ann/crash.cu,not solved,0,4"), HasSubstr("not a text file"),
                            StartsWith("printed.cu,not solved,0,4"), HasSubstr("includes zoe.cu"),
                            StartsWith("zoe.cu,solved,4,4")));
}

TEST_F(Terminal, NoStudentGoesUnmarkedInSilenceOrIsMarkedForALink) {
    const std::string solution = read_file(data_folder() / "exercises/half-a-copy/solution.cu");
    for (const char* name :
         {"in/ANN.CU", "elsewhere/main.cu", "in/dave/main.cpp", "in/eve.cu.txt", "in/fay.zip",
          "in/gil/report.pdf", "in/.ipynb_checkpoints/ann.cu", "in/dave/__MACOSX/main.cu", "in/common.h"})
        write_file(at(name), solution);
    const Outcome graded = shell(
        "ln -s ../elsewhere in/carol; ln -s ANN.CU in/bo.cu; tutor grade half-a-copy in --on simulator");
    EXPECT_EQ(graded.exit_code, 0);
    EXPECT_THAT(
        split_lines(graded.out),
        ElementsAre(_, StartsWith("ANN.CU,solved"), StartsWith("bo.cu,not solved"),
                    StartsWith("carol/main.cu,solved"), StartsWith("dave/main.cpp,solved"),
                    StartsWith("eve.cu.txt,solved"), StartsWith("fay.zip,not judged,0,4,,It is an archive"),
                    StartsWith("gil,not judged")));
    EXPECT_THAT(graded.err, HasSubstr("gil has no mark"));

    // The machine can no longer compile, but the solution is in the cache.
    const Outcome failed = shell(R"sh(cp -L "$(command -v bwrap)" real; mkdir bin; echo "// $PWD" >>in/ANN.CU
        printf '#!/bin/sh\ncase "$*" in *" --bind "*) echo "bwrap: out of order" >&2; exit 1;; esac\nexec %s/real "$@"' "$PWD" >bin/bwrap
        chmod +x bin/bwrap; PATH=$PWD/bin:$PATH tutor grade half-a-copy in --on simulator)sh");
    EXPECT_EQ(failed.exit_code, 3);
    EXPECT_THAT(failed.out, AllOf(HasSubstr("ANN.CU,not judged"), HasSubstr("carol/main.cu,solved")));
    EXPECT_THAT(failed.err, HasSubstr("1 could not be judged"));
}

TEST_F(Terminal, GradeRefusesWithoutASandboxUnlessToldOtherwise) {
    write_file(at("bin/bwrap"),
               "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n");
    fs::permissions(at("bin/bwrap"), fs::perms::owner_all);
    write_file(at("in/zoe.cu"), read_file(data_folder() / "exercises/half-a-copy/solution.cu"));
    const std::string grade = "PATH=$PWD/bin:$PATH tutor grade half-a-copy in --on simulator";
    const Outcome refused = shell(grade);
    EXPECT_EQ(refused.exit_code, 3);
    EXPECT_EQ(refused.out, "");
    EXPECT_THAT(refused.err, HasSubstr("--unconfined"));
    EXPECT_THAT(shell(grade + " --unconfined").out, HasSubstr("zoe.cu,solved"));
}

TEST(Account, AQueryThatIsNotReadyHasNotFailed) {
    Trace trace{.program = {.sources = {{"a.cu", "\n"}}}, .ending = {Ending::Kind::exited}};
    trace.steps = {{.call = "cudaStreamQuery", .result = "cudaErrorNotReady", .code = 600}};
    EXPECT_THAT(account_of(trace, ""), AllOf(HasSubstr("cudaErrorNotReady"), Not(HasSubstr("FAILED"))));
    trace.steps = {{.call = "cudaStreamQuery", .result = "cudaErrorInvalidValue", .code = 1}};
    EXPECT_THAT(account_of(trace, ""), HasSubstr("FAILED"));
}

TEST(Csv, NoCellIsAFormulaOrBreaksItsRow) {
    EXPECT_EQ(csv_text({{"\t=1+1", "@a", "a\nb", "x;=y", "\"q\""}}),
              "'=1+1,'@a,a b,\"x;=y\",\"\"\"q\"\"\"\r\n");
    EXPECT_EQ(csv_text({{"Zo\xEB"}}), "\xEF\xBB\xBFZoë\r\n");
}

TEST(Input, AnIdleOpenPipeGivesWhatHasComeAndSaysSo) {
    const auto ends = make_socket_pair();
    write_all(ends.first.get(), "12");
    const Input input = read_input(ends.second.get(), std::chrono::milliseconds(10), {});
    EXPECT_EQ(input.bytes, "12");
    EXPECT_THAT(input.notice, HasSubstr("2 bytes"));
}

TEST_F(Terminal, StdinGoesOnlyToAProgramThatImportsAWayToReadIt) {
    write_file(at("names.cu"), R"(#include <cstdio>
        int main() { int cin, read = sscanf("4", "%d", &cin); printf("got %d from no stdin\n", cin * read); })");
    write_file(at("reads.cu"), R"(#include <iostream>
        #define JOIN(a, b) a##b
        int main() { int n = 0; std::JOIN(c, in) >> n; std::cout << "got " << n << "\n"; })");
    EXPECT_THAT(
        shell("echo 21 | { tutor run names.cu --on simulator; tutor run reads.cu --on simulator; }").out,
        AllOf(HasSubstr("got 4 from"), HasSubstr("got 21\n")));
}

}  // namespace
}  // namespace tutor::cli
