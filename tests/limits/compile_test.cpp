// Sources that make nvcc run away or pry, and an app whose machine lets it down.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <map>

#include "base/input_limits.h"
#include "base/paths.h"
#include "compiler/compiler.h"
#include "compiler/store.h"
#include "compiler/toolkit.h"
#include "limits/rig.h"
#include "support/compile_file.h"
#include "support/test_data.h"
#include "system/processes.h"

namespace tutor::test {
namespace {

namespace fs = std::filesystem;
using compiler::compile;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Compiling : public testing::Test {
protected:
    void SetUp() override { fs::create_directory(at("tmp")); }

    void TearDown() override {
        for (const auto& [name, value] : changed_)
            value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
        EXPECT_TRUE(fs::is_empty(at("tmp")));
    }

    void set(const std::string& name, const std::string& value) {
        const char* old = std::getenv(name.c_str());
        changed_.emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
        setenv(name.c_str(), value.c_str(), 1);
    }

    /// For the compilations of this process.
    void use_own_folders() {
        set("TMPDIR", at("tmp"));
        set("XDG_CACHE_HOME", at("cache"));
    }

    std::string at(const std::string& name) const { return folder_.path() / name; }

    fs::path write(const std::string& name, std::string_view text) const {
        write_file(at(name), text);
        return at(name);
    }

    void fake_nvcc(const std::string& on_compile) {
        write_script(at("nvcc"),
                     "if [ \"$1\" = --dryrun ]; then echo __CUDACC_VER_MAJOR__=13; exit; fi\n" + on_compile);
        set("CUDA_TUTOR_NVCC", at("nvcc"));
    }

    /// `cuda-tutor run`, after any command that is to start it.
    static Words app(const fs::path& file, Words before = {}, const std::string& argument = "") {
        before.insert(before.end(), {install_prefix() / "bin/cuda-tutor", "run", file, "--on", "simulator",
                                     "--", argument});
        return before;
    }

private:
    TemporaryFolder folder_;
    std::map<std::string, std::optional<std::string>> changed_;
};

TEST_F(Compiling, TheSourceLimitCountsIncludesAndUnsavedText) {
    write("half.h", std::string(600, ' '));
    const fs::path large = write("large.cu", std::string(1025, ' '));
    const fs::path both = write("both.cu", "#include \"half.h\"" + std::string(600, ' '));
    for (compiler::Request request : {compiler::Request{large}, {both}, {at("new.cu"), read_file(large)}}) {
        request.most_source_bytes = 1024;
        EXPECT_THAT([&] { compiler::compile_file(request); },
                    ThrowsMessage<OverLimit>(HasSubstr("source limit of 1 KiB (--source-limit)")));
    }
}

TEST_F(Compiling, ASourceThatMakesNvccRunAwayIsStopped) {
    use_own_folders();
    Child witness({"true"});
    std::string text = "#define A0 x\n";
    for (int level = 1; level < 40; ++level)
        text += fmt::format("#define A{0} A{1} A{1}\n", level, level - 1);
    const compiler::Request request = {write("macros.cu", text + "A39")};
    for (const auto& [limits, reason] :
         {std::pair{compiler::CompileLimits{.seconds = 0.3}, "time limit of 0.3 s"},
          {{.memory_bytes = 64 << 20}, "memory limit of 64 MiB"},
          {{.file_bytes = 1 << 20}, "1 MiB of temporary files"}}) {
        const compiler::Conditions conditions{.limits = limits};
        const auto attempt = [&] { compiler::compile_file(request, conditions); };
        EXPECT_THAT(attempt, ThrowsMessage<OverLimit>(HasSubstr(reason)));
        EXPECT_TRUE(witness.leaves_nothing());
    }
}

TEST_F(Compiling, AConfinedSourceSeesOnlyItsOwnFolder) {
    if (!can_make_sandboxes()) GTEST_SKIP() << "bubblewrap does not work here";
    use_own_folders();
    // A wrapper that cannot work in the sandbox.
    write("home/settings", "real='" + compiler::find_nvcc().value().string() + "'");
    write_script(at("home/bin/nvcc"), ". " + at("home/settings") + "; exec \"$real\" \"$@\"");
    set("CUDA_TUTOR_NVCC", at("home/bin/nvcc"));
    const fs::path secret = write("secret.h", "#error read");
    write("own/lib/main.h", "int main() {}");
    fs::create_symlink(secret, at("own/link.h"));
    fs::create_directory_symlink("..", at("own/up"));
    std::string text = "#include \"lib/main.h\"\n";
    for (const std::string& name : Words{"\"../secret.h\"", "\"link.h\"", "\"up/secret.h\"",
                                         '"' + secret.string() + '"', '<' + secret.string() + '>'})
        text += fmt::format("#if __has_include({0})\n#include {0}\n#endif\n", name);
    const Program program = compiler::compile_file({.file = write("own/a.cu", text), .confined = true});
    EXPECT_NE(program.library, "") << program.messages.at(0).text;
    EXPECT_EQ(program.sources.size(), 2U);
    EXPECT_THROW(compiler::compile_file({.file = at("own/link.h"), .confined = true}), BadSource);
}

TEST_F(Compiling, NeitherTheCacheNorALackOfBubblewrapIsAWayRound) {
    use_own_folders();
    fake_nvcc("for word; do case $word in *.cu) read -r line <" + write("notes", "secret\n").string() +
              "; echo \"$word(1): error: read $line.\";; esac; done 2>/dev/null; exit 1");
    compiler::Request request = {write("own/a.cu", "")};
    EXPECT_EQ(compiler::compile_file(request).messages.at(0).text, "read secret.");
    request.confined = true;
    if (can_make_sandboxes()) {
        EXPECT_EQ(compiler::compile_file(request).messages.at(0).text, "read .");
    }
    request.text = "// not in the cache";
    set("PATH", at("tools"));
    for (const char* cause : {"bwrap is not on PATH", "not allowed"}) {
        EXPECT_THAT([&] { compiler::compile_file(request); },
                    ThrowsMessage<compiler::NoCompiler>(HasSubstr(cause)));
        write_script(at("tools/bwrap"), "echo 'bwrap: not allowed' >&2; exit 1");
    }
}

TEST_F(Compiling, TwoUsersOfOneStoreNeverTrimWhatTheOtherIsAboutToRun) {
    const auto use = [&](const std::string& user) {
        for (int turn = 0; turn < 40; ++turn) {
            const std::string key = std::to_string(turn);
            const Program saved =
                compiler::save_program(at("store"), key, {.library = write(user, key), .sources = {{}}});
            compiler::trim_store(at("store"), 1);
            EXPECT_EQ(read_file(saved.library), key);
        }
    };
    for (const char* stale : {"store/old", "store/cuda-tutor-draft"}) {
        write(stale + std::string("/file"), "left behind");
        fs::last_write_time(at(stale), fs::file_time_type::clock::now() - std::chrono::hours(1));
    }
    auto other = std::async(std::launch::async, use, "other");
    use("one");
    other.get();
    EXPECT_EQ(std::distance(fs::directory_iterator(at("store")), {}), 40);
}

TEST_F(Compiling, AnAppThatIsInterruptedOrKilledLeavesNothing) {
    const fs::path program = tests_folder() / "limits/programs/unruly.cu";
    unruly({});
    for (const bool while_compiling : {false, true}) {
        if (while_compiling) fake_nvcc("sleep 100 & touch litter; wait");
        for (const int signal : {SIGINT, SIGKILL}) {
            Child child(app(program, {}, "daemon_and_loop"));
            child.close_input();
            // The guard, nvcc and its child; or the runner's two, the worker and its daemon.
            ASSERT_TRUE(
                eventually([&] { return descendants_of(child.id()).size() >= (while_compiling ? 3U : 4U); }));
            const auto has_littered = [&] {
                std::error_code gone;
                for (const auto& folder : fs::directory_iterator(child.temporary(), gone)) {
                    if (fs::exists(folder.path() / "litter", gone)) return true;
                }
                return false;
            };
            ASSERT_TRUE(!while_compiling || eventually(has_littered));
            kill(-child.id(), signal);
            EXPECT_EQ(child.status(), W_EXITCODE(0, signal));
            ASSERT_TRUE(child.leaves_nothing()) << signal << (while_compiling ? " while compiling" : "");
        }
    }
}

TEST_F(Compiling, AReadOnlyHomeAndAFullCacheStillRunNewCodeAndAFullDiskSaysSo) {
    if (!can_make_sandboxes()) GTEST_SKIP() << "bubblewrap does not work here";
    const fs::path source = write("home/a.cu", "int main() { return 0; }");
    const auto exit_code_with = [&](const std::string& full, const Words& variables,
                                    const std::string& says) {
        fs::create_directories(full);
        Child child(app(source, {"bwrap", "--dev-bind", "/", "/", "--ro-bind", at("home"), at("home"),
                                 "--size", "16384", "--tmpfs", full}),
                    variables);
        child.close_input();
        EXPECT_THAT(child.all_output(), HasSubstr(says));
        const int status = child.status();
        EXPECT_TRUE(child.leaves_nothing());
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    };
    set("HOME", at("home"));
    set("XDG_STATE_HOME", "");
    set("XDG_CACHE_HOME", at("cache"));
    EXPECT_EQ(exit_code_with(at("cache"), {}, ""), 0);
    EXPECT_EQ(exit_code_with(at("disk"), {"XDG_CACHE_HOME=", "TMPDIR=" + at("disk")}, "No space left"), 3);
}

}  // namespace
}  // namespace tutor::test
