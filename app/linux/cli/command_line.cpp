
#include <fmt/core.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <stop_token>

#include "base/files.h"
#include "base/paths.h"
#include "base/shell_words.h"
#include "cli/commands.h"
#include "desktop/window.h"
#include "grading/submissions.h"
#include "server/worker.h"
#include "system/event_loop.h"
#include "trace/nvcc_words.h"

namespace tutor::cli {
namespace {

constexpr int most_links = 10'000;
constexpr int most_jobs = 256;
constexpr int most_gpu_spares = 8;

void add_program_options(CLI::App& command, Options& options) {
    add_run_options(command, options);
    command.add_option("--set", options.assignments, "Set one of a lesson's parameters")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command.add_flag("--optimize", options.optimize, "Optimise kernels, as nvcc does without -G");
    const auto add_nvcc_option = [&](const char* flag, const char* type, const char* description,
                                     const char* word) {
        const auto take = [&options, word](const std::vector<std::string>& values) {
            for (const std::string& value : values) {
                const auto words =
                    *word != '\0' ? std::vector<std::string>{word, value} : split_shell_words(value);
                options.nvcc_words.insert(options.nvcc_words.end(), words.begin(), words.end());
            }
        };
        command.add_option_function<std::vector<std::string>>(flag, take, description)
            ->type_name(type)
            ->allow_extra_args(false)
            ->group("Building");
    };
    add_nvcc_option("-I", "FOLDER", "Look for headers here too", "-I");
    add_nvcc_option("-D", "NAME=VALUE", "Define a macro", "-D");
    add_nvcc_option("-l", "LIBRARY", "Link with a library", "-l");
    add_nvcc_option("--nvcc", "FLAG", "Any other option of nvcc's, as in --nvcc=-std=c++20", "");
}

/// Takes the further source files out of the words, since a command's other words may follow them.
void take_further_files(std::vector<std::string>& words, Options& options) {
    constexpr std::string_view builders[] = {"run", "step", "why", "cost", "export"};
    const auto is_file = [](const std::string& word) {
        return !word.starts_with('-') && is_source_name(word);
    };
    const auto first = std::ranges::find_if(words, is_file);
    if (first == words.end() ||
        (first != words.begin() && std::ranges::count(builders, words[0]) == 0 && !words[0].starts_with('-')))
        return;
    if (first != words.begin() && first[-1] == "--versus") return;
    const auto end = std::find_if_not(first + 1, words.end(), is_file);
    options.nvcc_words.assign(first + 1, end);
    words.erase(first + 1, end);
}

void describe_teaching_commands(CLI::App& app, Options& options) {
    CLI::App& exercise = *app.add_subcommand("exercise", "List the exercises, start one, or judge your fix");
    exercise.add_option("exercise", options.target, "Its id or its folder")->type_name("");
    exercise.add_option("file", options.work, "Your program, made if it is not there; by default ID.cu")
        ->type_name("");
    exercise.add_flag("--hint", options.hint, "Show one more hint");

    CLI::App& grade = *app.add_subcommand("grade", "Mark a folder of submissions, and print CSV");
    grade.add_option("exercise", options.target, "Its id or its folder")->required()->type_name("");
    grade.add_option("folder", options.work, "A folder or an archive of them; each is run in a sandbox")
        ->required()
        ->type_name("");
    grade.add_option("-j,--jobs", options.jobs, "Grade this many at once in each place that --on names")
        ->check(CLI::Range(1, most_jobs).description(""))
        ->type_name("N");
    grade.add_flag("--unconfined", options.unconfined, "Run submissions with your own rights, in no sandbox");
    grade.add_option("--feedback", options.feedback, "Write a page for each student here")
        ->type_name("FOLDER");
    grade
        .add_option("--gradescope", options.gradescope,
                    "Take the folder for one student's, and write Gradescope's results here")
        ->type_name("FILE");

    CLI::App& handout = *app.add_subcommand("handout", "Copy an exercise for students, without its solution");
    handout.add_option("exercise", options.target, "Its id or its folder")->required()->type_name("");
    handout.add_option("-o,--output", options.output, "The folder to make")->required()->type_name("FOLDER");
    for (CLI::App* command : {&exercise, &grade, &handout}) add_run_options(*command, options);

    CLI::App& start = *app.add_subcommand("new", "Start a lesson or an exercise of your own");
    start.add_option("folder", options.target, "Where to put it")->required()->type_name("");
    start.add_flag("--exercise", options.new_exercise, "An exercise, not a lesson");
}

void add_listen_options(CLI::App& command, Options& options, const char* address, const char* port) {
    command.add_option("--listen", options.serve.listen, address)->type_name("ADDRESS");
    command.add_option("--port", options.serve.port, port)->type_name("N");
}

void describe_serve(CLI::App& app, Options& options) {
    CLI::App& command =
        *app.add_subcommand("serve", "Give a class the live app in their browsers, and let it vote");
    command.add_option("folder", options.target, "Your own lessons and exercises, to serve beside the app's")
        ->type_name("");
    add_listen_options(command, options, "By default 127.0.0.1. Any other puts a token in the link",
                       "By default 8080; 0 picks a free one");
    command
        .add_option("--public-url", options.serve.public_url, "Where a proxy such as nginx shows this server")
        ->type_name("URL");
    command.add_flag("--new-token", options.serve.renews_token, "Make new links, and end the old ones");
    command.add_flag("--visitors-gpu", options.serve.visitors_get_gpu,
                     "Let visitors' own programs use the real GPU");
    command.add_option("-j,--jobs", options.jobs, "Compile and run this many visitors' programs at once")
        ->check(CLI::Range(1, most_jobs).description(""))
        ->type_name("N");
    add_where_options(command, options);
    add_limit_options(command, options);
    command.get_option("--memory-limit")->default_str("1G");
    command.get_option("--output-limit")->default_str("256K");

    // What serve starts in a Slurm job. With no group, it is left out of the help.
    app.add_subcommand("work")->group("")->add_option("idle-seconds", options.jobs)->required();

    app.add_flag("--vote", options.serve.votes, "Let the class vote on each question, from their phones");
    add_listen_options(app, options, "Where phones reach the window for votes; by default every address",
                       "The port for that; by default a free one");
}

void describe_export(CLI::App& app, Options& options) {
    CLI::App& command =
        *app.add_subcommand("export", "Write a recording as one offline HTML file, or a step as SVG");
    command
        .add_option("what", options.target,
                    "A lesson, a folder of lessons, FILE.cu or TRACE.json; by default the whole course")
        ->type_name("");
    command.add_option("-o,--output", options.output, "The file to write")
        ->required()
        ->type_name("OUT.html|OUT.svg");
    add_program_options(command, options);
    command
        .add_option("--step", options.step, "For SVG: a call's number or name, start, or end (the default)")
        ->type_name("STEP");
    command.add_flag("--dark", options.dark, "For SVG: the dark theme");
    command.footer("Words after -- go to the program.");
}

void describe_why(CLI::App& app, Options& options) {
    CLI::App& command = *app.add_subcommand("why", "Tell who wrote a value, and from which other values");
    command.add_option("what", options.target, "A lesson, FILE.cu or TRACE.json")->required()->type_name("");
    command.add_option("cell", options.cell, "Such as total, 'h[6]', 'a[2][3]' or 'p[1].x'")
        ->required()
        ->type_name("");
    command.add_option("--links", options.links, "The most links to print")
        ->check(CLI::Range(1, most_links).description(""))
        ->type_name("N")
        ->capture_default_str();
    add_program_options(command, options);
    command.add_flag("--json", options.json, "Print the chain as JSON");
    command.footer("Words after -- go to the program.");
}

void describe_cost(CLI::App& app, Options& options) {
    CLI::App& command = *app.add_subcommand("cost", "Count what each launch and each line asks of memory");
    command.add_option("what", options.target, "A lesson, FILE.cu or TRACE.json")->required()->type_name("");
    add_program_options(command, options);
    command.add_flag("--json", options.json, "Print the counts as JSON");
    CostOptions& cost = options.cost;
    command.add_option("--launch", cost.launch, "Only this launch, counted from 1")->type_name("N");
    const auto add_versus = [&](const char* flag, auto& value, const char* type, const char* description) {
        command.add_option(flag, value, description)
            ->type_name(type)
            ->allow_extra_args(false)
            ->group("Compare with a second run");
    };
    add_versus("--versus", cost.versus, "WHAT", "Of another lesson, program or trace");
    add_versus("--versus-set", cost.versus_assignments, "NAME=VALUE", "With another value for a parameter");
    add_versus("--versus-args", cost.versus_arguments, "WORDS",
               "With these words in place of those after --");
    add_versus("--versus-launch", cost.versus_launch, "N", "Counted at this launch");
    command.footer("Words after -- go to the program.");
}

void describe_step(CLI::App& app, Options& options) {
    CLI::App& command = *app.add_subcommand("step", "Follow one thread of a launch, line by line");
    command.add_option("what", options.target, "A lesson, FILE.cu or TRACE.json")->required()->type_name("");
    command.add_option("--launch", options.launch, "Which launch, counting from 1")
        ->type_name("N")
        ->capture_default_str();
    command.add_option("--block", options.block, "Its blockIdx")->type_name("X[,Y,Z]")->capture_default_str();
    command.add_option("--thread", options.thread, "Its threadIdx")
        ->type_name("X[,Y,Z]")
        ->capture_default_str();
    add_program_options(command, options);
    command.add_flag("--json", options.json, "Print every variable at every stop as JSON");
    command.footer("Words after -- go to the program.");
}

void describe_commands(CLI::App& app, Options& options) {
    app.set_version_flag("--version", fmt::format("cuda-tutor {}", release()));
    app.require_subcommand(0, 1);
    app.add_option("what", options.target, "A lesson, FILE.cu or TRACE.json to open in the window")
        ->type_name("");
    add_program_options(app, options);
    app.add_option("--spares", options.gpu_spares,
                   "GPU processes that the window keeps ready; each holds GPU memory")
        ->check(CLI::Range(0, most_gpu_spares).description(""))
        ->type_name("N")
        ->capture_default_str();

    CLI::App& run = *app.add_subcommand("run", "Run a lesson or a program, and tell what each CUDA call did");
    run.add_option("what", options.target, "A lesson, or FILE.cu and any further .cu and .cpp files")
        ->required()
        ->type_name("");
    add_program_options(run, options);
    run.add_flag("--json", options.json, "Print the trace as JSON");
    run.footer(
        "Words after -- go to the program.\nExit codes: 0 nothing is wrong, 1 something is, 2 bad usage or a "
        "compile error,\n"
        "3 it could not run to its end here.");

    describe_step(app, options);
    describe_why(app, options);
    describe_cost(app, options);

    app.add_subcommand("list", "List the lessons")
        ->add_flag("--json", options.json, "Print JSON, with their parameters");

    CLI::App& check = *app.add_subcommand("check", "Test that lessons behave as their text says");
    check
        .add_option("folder", options.target,
                    "A lesson's or an exercise's folder, or a folder of them; by default the app's lessons")
        ->type_name("");
    add_run_options(check, options);
    check.add_flag("--json", options.json, "Print each run and its problems as JSON");

    describe_teaching_commands(app, options);
    describe_export(app, options);
    describe_serve(app, options);
    add_where_options(*app.add_subcommand("doctor", "Show what this machine has, and what it lacks"),
                      options);
}

/// While it lives, the first Ctrl+C, SIGTERM or SIGHUP asks for a stop, so that nvcc and the runners are
/// ended and their files removed. The signal then takes its course when this is destroyed.
class Interruption {
public:
    Interruption() {
        const auto on_signal = [](uv_signal_t* watcher, int number) {
            auto& self = *static_cast<Interruption*>(watcher->loop->data);
            self.signal_ = number;
            self.stop_.request_stop();
        };
        uv_signal_t* watcher = watchers_.data();
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action = {};
            sigaction(number, nullptr, &action);
            uv_signal_init(loop_.get(), watcher);
            // Under nohup a signal is ignored, and must stay so.
            if (action.sa_handler != SIG_IGN) uv_signal_start_oneshot(watcher, on_signal, number);
            ++watcher;
        }
        loop_.start_thread();
    }

    ~Interruption() {
        loop_.stop_thread();
        if (signal_ == 0 || is_expected_) return;
        std::fflush(stdout);
        std::raise(signal_);
    }

    /// For a command that has no other way to end, and so has not failed.
    void expect() { is_expected_ = true; }
    std::stop_token token() const { return stop_.get_token(); }

private:
    std::stop_source stop_;
    int signal_ = 0;
    bool is_expected_ = false;
    std::array<uv_signal_t, 3> watchers_{};
    EventLoop loop_{this};
};

int show_window(const Options& options) {
    gui::Options window = {.where = options.where,
                           .setup = setup_for(options),
                           .limits = options.limits,
                           .input_limits = options.input_limits,
                           .assignments = options.assignments,
                           .optimize = options.optimize,
                           .build = build_options_of(options),
                           .device = options.device,
                           .checks_every_block = options.checks_every_block,
                           .arguments = options.arguments,
                           .class_options = {options.server, options.serve.listen.value_or("0.0.0.0"),
                                             options.serve.port.value_or(0), options.serve.votes}};
    if (has_extension(options.target, ".json")) {
        window.trace_file = options.target;
    } else if (!options.target.empty()) {
        // The window reads a folder itself: it may hold several lessons, or one that is being put right.
        if (std::filesystem::is_directory(options.target) || lesson_named(options)) {
            window.lesson = options.target;
        } else {
            window.source_file = options.target;
        }
    }
    for (const std::string& assignment : options.assignments) {
        if (assignment.find('=') == std::string::npos)
            throw UsageError(fmt::format("expected NAME=VALUE, not \"{}\"", assignment));
    }
    return gui::open_window(window);
}

int dispatch(const CLI::App& app, const Options& options) {
    if (options.routes.size() > 1 && !app.got_subcommand("grade"))
        throw UsageError(
            "only grade takes more than one --on; for Slurm behind a login node: --on ssh:HOST+slurm");
    if (app.get_subcommands().empty()) return show_window(options);
    if (options.server) throw UsageError("only the window takes a class's link after --on");
    if (app.got_subcommand("work")) return server::work_on_stdin(std::chrono::seconds(options.jobs));
    if (app.count("what") > 0) throw UsageError("the command comes first, as in: cuda-tutor run FILE.cu");
    // The commands that run one program are those that take --optimize.
    if (!options.arguments.empty() && app.get_subcommands()[0]->get_option_no_throw("--optimize") == nullptr)
        throw UsageError("only a command that runs one program, such as run, takes words after --");
    if (app.got_subcommand("list")) return list_lessons(options);

    if (app.got_subcommand("new")) return start_lesson(options);
    Interruption interruption;
    if (app.got_subcommand("serve")) {
        interruption.expect();
        return serve_class(options, interruption.token());
    }
    if (app.got_subcommand("step")) return step_through(options, interruption.token());
    if (app.got_subcommand("why")) return explain_value(options, interruption.token());
    if (app.got_subcommand("doctor")) return diagnose(options, interruption.token());
    if (app.got_subcommand("exercise")) return work_on_exercise(options, interruption.token());
    if (app.got_subcommand("grade")) return grade_submissions(options, interruption.token());
    if (app.got_subcommand("handout")) return hand_out(options, interruption.token());
    if (app.got_subcommand("cost")) return print_cost(options, interruption.token());
    if (app.got_subcommand("export")) return export_file(options, interruption.token());
    return app.got_subcommand("run") ? run_program(options, interruption.token())
                                     : check_lessons(options, interruption.token());
}

int complain(std::string_view problem, int exit_code) {
    std::fputs(fmt::format("cuda-tutor: {}\n", problem).c_str(), stderr);
    return exit_code;
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
    Options options;
    if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
        options.arguments.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }
    take_further_files(words, options);
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    CLI::App app("CUDA Tutor shows how data reaches a GPU. With no command, it opens the window.",
                 "cuda-tutor");
    try {
        describe_commands(app, options);
        app.parse(words);
        resolve_where(options);
        const int exit_code = dispatch(app, options);
        return std::fflush(stdout) == 0 ? exit_code : complain("cannot write the output", exit_cannot_run);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_fine : exit_bad_usage;
    } catch (const UsageError& error) {
        return complain(error.what(), exit_bad_usage);
    } catch (const grading::NoSubmissions& error) {
        return complain(error.what(), exit_bad_usage);
    } catch (const course::BadValue& error) {
        return complain(error.what(), exit_bad_usage);
    } catch (const course::LessonError& error) {
        return complain(error.what(), exit_bad_usage);
    } catch (const BadSource& error) {
        return complain(error.what(), exit_bad_usage);
    } catch (const std::exception& error) {
        return complain(error.what(), exit_cannot_run);
    }
}

}  // namespace tutor::cli
