// The terminal's commands. Each prints its result and returns the exit code.
#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "course/exercise.h"
#include "course/lesson.h"
#include "engine/job_queue.h"
#include "local_engine/executor.h"
#include "local_engine/jobs.h"
#include "network/url.h"
#include "trace/program.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace tutor::cli {

constexpr int exit_fine = 0;
constexpr int exit_wrong = 1;
constexpr int exit_bad_usage = 2;
constexpr int exit_cannot_run = 3;

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Which launch the cost command counts, and how a second run, for comparison, differs from the first.
struct CostOptions {
    std::optional<std::int64_t> launch;  ///< From 1.
    std::optional<std::string> versus;
    std::vector<std::string> versus_assignments;
    std::optional<std::string> versus_arguments;
    std::optional<std::int64_t> versus_launch;
};

struct ServeOptions {
    std::optional<std::string> listen;
    std::optional<std::uint16_t> port;
    std::string public_url;
    bool renews_token = false;
    bool visitors_get_gpu = false;
    bool votes = false;  ///< The window's own.
};

struct Options {
    std::string target;  ///< A lesson's id, a file or a folder.
    std::string work;    ///< An attempt at an exercise, or a folder of them.
    bool hint = false;
    engine::Where where = engine::Where::automatic;
    std::vector<std::string> on;     ///< As given to --on. resolve_where() makes `where` and `routes` of it.
    launcher::Route route_settings;  ///< What every route shares.
    std::vector<launcher::Route> routes;  ///< Only grade takes more than one.
    std::optional<network::Url> server;   ///< Only the window takes one.
    ServeOptions serve;
    int gpu_spares = engine::default_gpu_spares;
    int jobs = 0;  ///< How many submissions are graded at once on each route; 0 to choose.
    bool unconfined = false;
    std::string feedback;    ///< The folder for grade's pages.
    std::string gradescope;  ///< Where grade writes results.json.
    bool new_exercise = false;
    std::vector<std::string> assignments;  ///< "NAME=VALUE"
    bool optimize = false;
    std::vector<std::string> nvcc_words;  ///< Further files and nvcc's options, as typed.
    DeviceModel device;
    bool checks_every_block = false;
    bool json = false;
    std::string output;  ///< The file that export writes.
    std::string step;
    bool dark = false;
    std::string cell;  ///< What why explains, in at most this many links.
    std::size_t links = 200;
    bool count_cost = false;
    std::string input;  ///< The program's stdin, if an earlier run has read it already.
    CostOptions cost;
    std::string launch = "1";  ///< These three are what step follows, as typed.
    std::string block = "0";
    std::string thread = "0";
    Limits limits;
    InputLimits input_limits;
    std::vector<std::string> arguments;  ///< For the program.
};

/// The lesson with the target's id or in its folder; empty if it should be a file. Throws UsageError if it is
/// neither.
std::optional<course::Lesson> lesson_named(const Options& options);
/// The same for an exercise, which it must be.
course::Exercise exercise_named(const Options& options);
/// The same, but not a copy for students.
course::Exercise exercise_with_solution(const Options& options);
/// The lessons in the folder that the options name, or else the app's own.
course::Course course_named(const Options& options);

/// For the first of the options' routes, if they have any.
engine::Setup setup_for(const Options& options);
/// With the runtime, limits and optimisation that the options ask for. Throw BadSource and OverLimit.
engine::Job job_for(compiler::Request source, const Options& options);
engine::Job job_for(const course::Lesson& lesson, const course::Values& values, const Options& options);

/// Runs the lesson or the file that the options name.
Trace trace_of(const Options& options, const std::stop_token& stop, const engine::EarlyResult& early = {});
/// How the options ask for their file to be built. Throws BadSource.
BuildOptions build_options_of(const Options& options);
/// Loads the trace that they name. Throws UsageError.
Trace saved_trace(const Options& options);

int run_program(const Options& options, const std::stop_token& stop);
int print_cost(const Options& options, const std::stop_token& stop);
int step_through(const Options& options, const std::stop_token& stop);
int explain_value(const Options& options, const std::stop_token& stop);
int list_lessons(const Options& options);
int check_lessons(const Options& options, const std::stop_token& stop);
int start_lesson(const Options& options);
int work_on_exercise(const Options& options, const std::stop_token& stop);
int hand_out(const Options& options, const std::stop_token& stop);
/// What is wrong with an exercise: its solution must pass, and its broken program must not.
std::vector<std::string> check_exercise(const course::Exercise& exercise, engine::Executor& executor,
                                        const Options& options, const std::stop_token& stop);
/// Throws UsageError if there is anything in it.
void require_new_folder(const std::filesystem::path& folder);
int grade_submissions(const Options& options, const std::stop_token& stop);
int export_file(const Options& options, const std::stop_token& stop);
/// Until it is stopped.
int serve_class(const Options& options, const std::stop_token& stop);
int diagnose(const Options& options, const std::stop_token& stop);

/// Does what the words after the program's name ask for, and returns the exit code. Never throws.
int run_command_line(std::vector<std::string> words);

void add_where_options(CLI::App& command, Options& options);
void add_limit_options(CLI::App& command, Options& options);
/// Both, and the choice of a simulated device.
void add_run_options(CLI::App& command, Options& options);

/// After parsing, works out `where` and `routes`. Throws UsageError.
void resolve_where(Options& options);

/// What a program gets as its stdin.
struct Input {
    std::string bytes;
    std::string notice;  ///< Why it is not all that there was.
};

/// Whether the compiled program imports any way to read stdin. Other programs leave it for the next command.
bool may_read_input(const Program& program);

/// Reads to the end, or until nothing has come for `silence_limit`. Takes nothing from a terminal.
Input read_input(int descriptor, std::chrono::milliseconds silence_limit, const std::stop_token& stop);

}  // namespace tutor::cli
