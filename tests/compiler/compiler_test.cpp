#include "compiler/compiler.h"
#include "support/compile_file.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <thread>

#include "base/files.h"
#include "base/text.h"
#include "compiler/store.h"
#include "compiler/tool.h"
#include "compiler/toolkit.h"

namespace tutor::compiler {
namespace {

namespace fs = std::filesystem;
using namespace testing;

/// Gives each test its own cache and its own temporary folder, which must be empty afterwards.
class Compiler : public Test {
protected:
    void SetUp() override {
        fs::create_directory(at("tmp"));
        set("TMPDIR", at("tmp"));
        set("XDG_CACHE_HOME", at("cache"));
    }

    void TearDown() override {
        EXPECT_TRUE(fs::is_empty(at("tmp")));
        for (const char* name : {"TMPDIR", "XDG_CACHE_HOME", "CUDA_TUTOR_NVCC"}) unsetenv(name);
    }

    static void set(const char* name, const fs::path& value) { setenv(name, value.c_str(), 1); }
    fs::path at(const std::string& name) const { return folder_.path() / name; }

    fs::path write(const std::string& name, std::string_view text) const {
        write_file(at(name), text);
        return at(name);
    }

    /// Puts a script in nvcc's place, which answers the dry run itself.
    void fake_nvcc(const std::string& on_compile) const {
        const fs::path script =
            write("bin/nvcc",
                  "#!/bin/sh\nif [ \"$1\" = --dryrun ]; then echo __CUDACC_VER_MAJOR__=13; exit; fi\n"
                  "echo run >>" +
                      at("runs").string() + "\n" + on_compile);
        fs::permissions(script, fs::perms::owner_all);
        set("CUDA_TUTOR_NVCC", script);
    }

    /// One that rejects line 1 of whatever it is given.
    void fake_failing_nvcc() const {
        fake_nvcc(
            "for word; do case $word in *.cu) echo \"$word(1): error: bad $word\";; esac; done; exit 1");
    }

    std::size_t nvcc_runs() const { return split_lines(read_file(at("runs"))).size(); }

private:
    TemporaryFolder folder_;
};

TEST_F(Compiler, AnAwkwardlyNamedFileWithLocalIncludesBecomesALibrary) {
    write("my course/común.h", "__device__ int twice(int x) { return 2 * x; }\r\n");
    const std::string name = "l'été $(x) \"1\"; a.cu";
    const fs::path file =
        write("my course/week 1/" + name,
              "\xEF\xBB\xBF#include <cstdio>\r\n#include <cuda.h>\r\n#include \"../común.h\"\r\n"
              "__device__ int g;\r\n__global__ void k() { g = twice(SIZE); }\r\n"
              "int main() {\r\n  int x = g;\r\n  puts(\"<\" __FILE__ \">\");\r\n"
              "  free(malloc(x)); cuInit(0); k<<<1, 1>>>();\r\n}\r\n");
    const Request request = {.file = file, .defines = {"SIZE=(1 + 2)"}};
    const Program program = compile_file(request, {.gpu_architecture = 90});
    ASSERT_NE(program.library, "") << program.messages.at(0).text;
    EXPECT_THAT(program.sources,
                ElementsAre(Field(&SourceFile::name, name), Field(&SourceFile::name, "../común.h")));
    EXPECT_THAT(program.messages,
                ElementsAre(FieldsAre(Severity::warning, Location{0, 7}, "20091-D",
                                      EndsWith("cannot be directly read in a host function"), _)));
    EXPECT_THAT(program.gpu_libraries, ElementsAre(MatchesRegex("/.*/libcudart.so.*"), "libcuda.so.1"));

    const std::string bytes = read_file(program.library);
    EXPECT_TRUE(contains(bytes, "<" + name + ">"));
    EXPECT_TRUE(contains(bytes, ".target sm_75, debug"));
    // The library itself, then native code for sm_75 and for sm_90.
    EXPECT_EQ(bytes.size() - replace_all(bytes, "\177ELF", "ELF").size(), 3U);
    EXPECT_TRUE(contains(bytes, " \"" + program.sources[0].debug_path + "\""));
    const std::string dynamic = run_tool({"readelf", "-dsW", program.library}, at("tmp")).output;
    EXPECT_THAT(dynamic, AllOf(HasSubstr("__wrap_malloc"), HasSubstr("__tsan_read4"), HasSubstr("SYMBOLIC"),
                               Not(HasSubstr("libcuda")), Not(HasSubstr("libtsan")), Not(HasSubstr("NOW"))));
    EXPECT_EQ(compile_file(request, {.gpu_architecture = 90}), program);
}

TEST_F(Compiler, AnUndefinedFunctionAndAMissingMainAreErrors) {
    const Program program =
        compile_file({.file = write("a.cu", "void absent();\nvoid f() {\n  absent();\n  cudaFree(0);\n}\n")});
    EXPECT_EQ(program.library, "");
    // Under nvcc 12 the linker may name a temporary file in place of the source.
    const bool named = toolkit_number(program.toolkit_version) >= 13000;
    const auto where = AnyOf(Location{0, 3}, named ? Location{0, 3} : Location{});
    EXPECT_THAT(program.messages,
                ElementsAre(Field(&CompilerMessage::text, HasSubstr("no main")),
                            FieldsAre(Severity::error, where, "", "undefined reference to `absent()'", _)));
}

TEST_F(Compiler, TooMuchConstantMemoryIsRejectedAsByPlainNvcc) {
    const Program program =
        compile_file({.file = write("a.cu",
                                    "__constant__ char big[80000];\n"
                                    "__global__ void k(char* c) { *c = big[*c]; }\nint main() {}\n"),
                      .optimize = true});
    EXPECT_EQ(program.library, "");
    EXPECT_THAT(program.messages,
                ElementsAre(Field(&CompilerMessage::text, HasSubstr("too much global constant"))));
}

TEST_F(Compiler, AKernelThatLaunchesAKernelIsDeviceLinked) {
    const Program program = compile_file(
        {.file =
             write("a.cu",
                   "__global__ void child() {}\n"
                   "__global__ void parent() { child<<<1, 1>>>(); }\nint main() { parent<<<1, 1>>>(); }\n")});
    EXPECT_THAT(program.messages, IsEmpty());
    EXPECT_NE(program.library, "");
}

TEST_F(Compiler, TheCacheGoesByContentNotByNameOrLineEnds) {
    fake_failing_nvcc();
    compile_file({.file = write("a.cu", "one\n")});
    const Program renamed = compile_file({.file = write("elsewhere/b.cu", "one\r\n")});
    EXPECT_EQ(nvcc_runs(), 1);
    EXPECT_EQ(renamed.sources[0].name, "b.cu");
    EXPECT_EQ(renamed.messages.at(0).text, "bad b.cu");
}

TEST_F(Compiler, AnythingThatChangesTheProgramMissesTheCache) {
    fake_failing_nvcc();
    const std::string text = "#include \"x.h\"\n__FILE__";
    const fs::path file = write("a.cu", text);
    compile_file({.file = file});
    write("x.h", "1");
    compile_file({.file = file});
    write("x.h", "2");
    compile_file({.file = file});
    compile_file({.file = file, .text = "edited"});
    compile_file({.file = file, .defines = {"A=1"}});
    compile_file({.file = file, .optimize = true});
    compile_file({.file = write("b.cu", text)});
    EXPECT_EQ(nvcc_runs(), 7);
}

TEST_F(Compiler, ACrashOfNvccIsReportedAndNotRemembered) {
    fake_nvcc("echo Killed; exit 137");
    const Request request = {.file = write("a.cu", "")};
    EXPECT_THAT(compile_file(request).messages.at(0).text, HasSubstr("Killed"));
    compile_file(request);
    EXPECT_EQ(nvcc_runs(), 2);
}

TEST_F(Compiler, AnUnwritableCacheStillServes) {
    fake_failing_nvcc();
    write("cache", "a file where the folder should be");
    unsetenv("TMPDIR");  // The stand-in cache lasts as long as the process.
    const Request request = {.file = write("a.cu", "")};
    compile_file(request);
    EXPECT_EQ(compile_file(request).messages.size(), 1);
    EXPECT_EQ(nvcc_runs(), 1);
}

TEST_F(Compiler, AStopEndsNvccAndItsChildren) {
    fake_nvcc("sleep 1000 & touch \"$TMPDIR/litter\" " + at("started").string() + "; wait");
    std::stop_source stop;
    const std::jthread stopper([&](const std::stop_token& done) {
        while (!fs::exists(at("started")) && !done.stop_requested()) usleep(5000);
        stop.request_stop();
    });
    const Program program = compile_file({.file = write("a.cu", "")}, {}, stop.get_token());
    EXPECT_EQ(program.library, "");
    EXPECT_THAT(program.messages, IsEmpty());
}

TEST_F(Compiler, WithoutNvccTheErrorSaysWhatToInstall) {
    set("CUDA_TUTOR_NVCC", at("none"));
    EXPECT_THAT([&] { compile_file({.file = write("a.cu", "")}); },
                ThrowsMessage<NoCompiler>(HasSubstr("cuda-nvcc")));
}

TEST_F(Compiler, ATemporaryFolderThatAShellWouldMisreadIsNotUsed) {
    fs::create_directory(at("a b"));
    set("TMPDIR", at("a b"));
    EXPECT_EQ(plain_temporary_root(), fs::canonical("/tmp"));
}

TEST_F(Compiler, WhatIsNotATextFileIsBadSource) {
    ASSERT_EQ(mkfifo(at("pipe.cu").c_str(), 0600), 0);
    for (const fs::path& file :
         {at("absent.cu"), at("tmp"), at("pipe.cu"), write("nul.cu", std::string("a\0b", 3))}) {
        EXPECT_THAT([&] { compile_file({.file = file}); },
                    ThrowsMessage<BadSource>(HasSubstr(file.string())));
    }
}

TEST_F(Compiler, EveryWayOfSavingATextReadsAlike) {
    using namespace std::string_literals;
    for (const std::string& bytes :
         {"é€\nb\n"s, "\xEF\xBB\xBFé€\r\nb\r\n"s, "\xE9\x80\rb\r"s, "\xFF\xFE\xE9\0\xAC\x20\n\0b\0\n\0"s}) {
        EXPECT_EQ(storage::read_source(write("a.cu", bytes)), "é€\nb\n");
    }
}

TEST_F(Compiler, IncludesAreFollowedThroughFoldersMacrosAndCycles) {
    write("lib/a.h", "#include \"b.h\"");
    write("lib/b.h", "  #  include \"a.h\"\n#include \"../c.h\" // \"d.h\"");
    for (const char* name : {"c.h", "d.h", "e.h"}) write(name, "");
    const auto sources =
        storage::gather_sources({.file = write("m.cu",
                                               "#include \"lib/a.h\"\n#include \"cuda.h\"\n"
                                               "// #include \"d.h\"\n#define E \"e.h\"\n#include E")});
    std::vector<std::string> names(sources.size());
    std::ranges::transform(sources, names.begin(), &SourceFile::name);
    EXPECT_THAT(names, ElementsAre("m.cu", "lib/a.h", "e.h", "lib/b.h", "c.h"));
}

TEST_F(Compiler, AStoreKeepsTheFirstOfTwoWritersAndCanBeMoved) {
    Program program = {.library = write("first.so", "first"), .sources = {{.name = "a.cu"}}};
    save_program(at("store"), "key", program);
    program.library = write("second.so", "second");
    EXPECT_EQ(read_file(save_program(at("store"), "key", program).library), "first");
    fs::rename(at("store"), at("moved"));
    EXPECT_EQ(read_file(load_program(at("moved"), "key").value().library), "first");
}

TEST_F(Compiler, ADamagedEntryIsAMissAndIsReplaced) {
    const Program program = {.library = write("a.so", "whole"), .sources = {{.name = "a.cu"}}};
    write_file(save_program(at("store"), "key", program).library, "cut");
    EXPECT_FALSE(load_program(at("store"), "key"));
    EXPECT_EQ(read_file(save_program(at("store"), "key", program).library), "whole");
    write("store/key/program.json", "{");
    EXPECT_FALSE(load_program(at("store"), "key"));
}

TEST_F(Compiler, AFullStoreDropsWhatWasUnusedForLongest) {
    const Program program = {.library = write("a.so", std::string(10000, 'x')),
                             .sources = {{.name = "a.cu"}}};
    int hours = 10;
    for (const char* key : {"a", "b", "c"}) {
        save_program(at("store"), key, program);
        fs::last_write_time(at("store") / key,
                            fs::file_time_type::clock::now() - std::chrono::hours(--hours));
    }
    load_program(at("store"), "a");
    trim_store(at("store"), 25000);
    EXPECT_TRUE(fs::exists(at("store/a")));
    EXPECT_FALSE(fs::exists(at("store/b")));
    EXPECT_TRUE(fs::exists(at("store/c")));
}

}  // namespace
}  // namespace tutor::compiler
