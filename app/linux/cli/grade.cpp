#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <random>
#include <string_view>
#include <thread>
#include <utility>

#include "base/input_limits.h"
#include "cli/commands.h"
#include "grading/reports.h"
#include "grading/submissions.h"
#include "local_engine/judge.h"

namespace tutor::cli {
namespace {

using engine::Verdict;
using grading::Mark;

/// Each runs nvcc, and on a GPU holds a context.
constexpr unsigned most_default_jobs = 8;

/// On stderr, and only if that is a terminal. Any thread may use it.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t total) : total_(total), visible_(isatty(STDERR_FILENO) != 0) { draw(); }

    void show(std::size_t done) {
        const std::lock_guard lock(mutex_);
        done_ = done;
        draw();
    }

    /// A line of its own, above the bar, whether or not there is one.
    void say(std::string_view line) {
        const std::lock_guard lock(mutex_);
        fmt::print(stderr, "{}{}\n", visible_ ? "\r\033[K" : "", line);
        draw();
    }

    /// Leaves the bar as it stands, and starts a new line.
    void finish() {
        const std::lock_guard lock(mutex_);
        if (std::exchange(visible_, false)) fmt::print(stderr, "\n");
    }

private:
    void draw() const {
        constexpr std::size_t width = 40;
        if (!visible_) return;
        const std::size_t filled = width * done_ / std::max<std::size_t>(total_, 1);
        fmt::print(stderr, "\r[{:-<{}}] {} of {} ", std::string(filled, '#'), width, done_, total_);
    }

    std::size_t total_;
    std::size_t done_ = 0;
    bool visible_;
    std::mutex mutex_;
};

/// One for each submission that is graded at the same time.
std::vector<engine::Setup> graders_for(const Options& options, std::size_t submissions) {
    const unsigned cores = std::clamp(std::thread::hardware_concurrency(), 1U, most_default_jobs);
    std::vector<engine::Setup> graders;
    // Each login may ask for a password, and each Slurm job takes a GPU, so a route gets one grader by
    // default.
    const int jobs = options.jobs > 0 ? options.jobs : options.routes.empty() ? static_cast<int>(cores) : 1;
    for (int job = 0; job < jobs; ++job) {
        if (options.routes.empty()) graders.emplace_back();
        for (const launcher::Route& route : options.routes) graders.push_back({.route = route});
    }
    graders.resize(std::min(graders.size(), std::max(submissions, options.routes.size())));
    return graders;
}

/// Hands the submissions out to graders, each on a thread of its own, and collects their verdicts.
class Grading {
public:
    Grading(const Options& options, const course::Exercise& exercise, const grading::Submissions& submissions)
        : options_(options),
          exercise_(exercise),
          submissions_(submissions),
          count_(std::ranges::count_if(submissions.students(),
                                       [](const grading::Student& each) { return !each.programs.empty(); })),
          marks_(count_),
          bar_(count_) {}

    void run(const std::stop_token& stop) {
        if (count_ == 0) return;
        const std::stop_callback on_stop(stop, [this] { over_.request_stop(); });
        std::vector<std::jthread> threads;
        for (const engine::Setup& setup : graders_for(options_, count_))
            threads.emplace_back([this, setup] { work(setup); });
        threads.clear();
        bar_.finish();
    }

    /// Those whose mark is missing through a fault of the machine's, or of the link's.
    std::ptrdiff_t failures() const {
        return std::ranges::count_if(marks_, [](const std::optional<Mark>& mark) {
            return !mark || is_machines_fault(mark->verdict);
        });
    }
    bool has_begun() const { return handed_out_ > 0 || count_ == 0; }
    /// Why each grader that gave up did so.
    const std::vector<std::string>& errors() const { return errors_; }

    /// One for every student.
    std::vector<Mark> marks() const {
        std::vector<Mark> marks;
        for (const grading::Student& student : submissions_.students()) {
            const bool has_program = marks.size() < count_;
            const Mark unmarked{student.name,
                                student.submission,
                                {.kind = Verdict::Kind::not_judged,
                                 .reason = has_program ? "Grading ended before its turn." : student.reason}};
            marks.push_back(has_program ? marks_[marks.size()].value_or(unmarked) : unmarked);
        }
        return marks;
    }

private:
    static bool is_machines_fault(const Verdict& verdict) {
        return verdict.kind == Verdict::Kind::not_judged && !verdict.refused;
    }

    void work(engine::Setup setup) try {
        setup.on_status = [this](const engine::GpuStatus& status) {
            if (status.is_queued()) bar_.say(status.reason);
        };
        engine::Executor executor(std::move(setup));
        engine::Judge judge(executor, exercise_, seed_);
        // If the solution itself cannot pass there, no mark would mean anything.
        const auto passes_trial = [&] {
            const Verdict trial = judge_program(judge, {.file = exercise_.solution}, {}).verdict;
            if (trial.kind != Verdict::Kind::solved) give_up(trial.reason, trial.failure);
            return trial.kind == Verdict::Kind::solved;
        };
        if (!passes_trial()) return;
        while (const auto index = take_next()) {
            const grading::Student& student = submissions_.students()[*index];
            Mark mark = judge_student(judge, student);
            // The fault may be the link's, and not the submission's.
            if (is_machines_fault(mark.verdict)) {
                if (!passes_trial()) return put_back(*index);
                mark = judge_student(judge, student);
            }
            record(*index, std::move(mark));
        }
    } catch (const std::exception& error) {
        give_up(error.what());
    }

    Mark judge_student(engine::Judge& judge, const grading::Student& student) const {
        const auto rank = [](const Mark& mark) {
            return std::pair(mark.verdict.kind == Verdict::Kind::solved, total_of(mark.verdict.parts).marks);
        };
        Mark best;
        for (const grading::Candidate& program : student.programs) {
            Mark mark = judge_program(judge, program, options_.limits);
            const bool is_last =
                mark.verdict.kind == Verdict::Kind::solved || is_machines_fault(mark.verdict);
            if (is_last || &program == student.programs.data() || rank(mark) > rank(best))
                best = std::move(mark);
            if (is_last) break;
        }
        best.student = student.name;
        return best;
    }

    Mark judge_program(engine::Judge& judge, const grading::Candidate& program, const Limits& limits) const {
        const compiler::Request source{.file = program.file,
                                       .most_source_bytes = options_.input_limits.source_bytes,
                                       .confined = !options_.unconfined,
                                       .options = {.files = program.further_files}};
        Mark mark{.submission = program.name};
        try {
            if (const auto other = submissions_.borrowed_by(source))
                throw BadSource(
                    fmt::format("It includes {}, another submission, or is a link to it.", *other));
            engine::Job job = job_for(source, options_);
            job.limits = limits;
            if (!options_.feedback.empty() || !options_.gradescope.empty()) mark.sources = job.build.sources;
            mark.verdict = judge.judge(std::move(job), over_.get_token());
        } catch (const BadSource& error) {
            mark.verdict = {.reason = error.what()};
        } catch (const OverLimit& error) {
            mark.verdict = {.reason = error.what()};
        } catch (const std::exception& error) {
            mark.verdict = {.kind = Verdict::Kind::not_judged, .reason = error.what()};
        }
        return mark;
    }

    /// Waits while another grader has the last submission, since that grader may fail and hand it back.
    std::optional<std::size_t> take_next() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, over_.get_token(), [&] { return handed_out_ < count_ || !returned_.empty(); });
        if (over_.stop_requested()) return std::nullopt;
        if (returned_.empty()) return handed_out_++;
        const std::size_t index = returned_.back();
        returned_.pop_back();
        return index;
    }

    void put_back(std::size_t index) {
        const std::lock_guard lock(mutex_);
        returned_.push_back(index);
        changed_.notify_all();
    }

    void record(std::size_t index, Mark mark) {
        std::unique_lock lock(mutex_);
        if (over_.stop_requested()) return;
        marks_[index] = std::move(mark);
        bar_.show(++marked_);
        if (marked_ < count_) return;
        lock.unlock();
        // That also takes a grader that never got its turn out of the queue.
        over_.request_stop();
    }

    void give_up(std::string reason, Failure failure = Failure::unspecified) {
        if (failure == Failure::no_sandbox)
            reason += " To run submissions with your own rights, add --unconfined.";
        const std::lock_guard lock(mutex_);
        if (!over_.stop_requested() && std::ranges::count(errors_, reason) == 0) errors_.push_back(reason);
    }

    const Options& options_;
    const course::Exercise& exercise_;
    const grading::Submissions& submissions_;
    std::size_t count_;  ///< Of the students who have a program.
    std::uint32_t seed_ = std::random_device()();
    std::stop_source over_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::vector<std::optional<Mark>> marks_;
    std::size_t handed_out_ = 0;
    std::vector<std::size_t> returned_;
    std::size_t marked_ = 0;
    std::vector<std::string> errors_;
    ProgressBar bar_;
};

}  // namespace

int grade_submissions(const Options& options, const std::stop_token& stop) {
    using Whose = grading::Submissions::Whose;
    const course::Exercise exercise = exercise_with_solution(options);
    const grading::Submissions submissions(options.work,
                                           options.gradescope.empty() ? Whose::a_class : Whose::one_student);
    for (const grading::Student& each : submissions.students()) {
        if (each.programs.empty())
            fmt::print(stderr, "cuda-tutor: {} has no mark. {}\n", each.submission, each.reason);
    }
    Grading grading(options, exercise, submissions);
    grading.run(stop);
    for (const std::string& error : grading.errors()) {
        fmt::print(stderr, "cuda-tutor: {}. {}\n",
                   grading.has_begun() ? "a grader gave up" : "cannot grade here", error);
    }
    if (!grading.has_begun()) return exit_cannot_run;
    const std::vector<Mark> marks = grading.marks();
    fmt::print("{}", marks_csv(exercise, marks));
    if (!options.feedback.empty()) write_feedback(exercise, marks, options.feedback);
    // A fault of the machine's must not reach a student as a zero.
    if (!options.gradescope.empty() && grading.failures() == 0)
        write_file(std::filesystem::absolute(options.gradescope),
                   gradescope_results(exercise, marks.front()));
    if (grading.failures() == 0) return exit_fine;
    fmt::print(stderr, "cuda-tutor: {} could not be judged; their rows say why\n", grading.failures());
    return exit_cannot_run;
}

}  // namespace tutor::cli
