#include "workbench/workbench.h"

#include "trace/edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "course/check.h"
#include "course/line_diff.h"
#include "trace/json.h"

namespace tutor::workbench {
namespace {

using engine::Where;

void mark_changed_lines(Result& labels, const std::filesystem::path& other) {
    if (other.empty()) return;
    try {
        labels.changed_lines =
            course::changed_lines(read_file(other), labels.job->build.sources.front().text);
        labels.compared_with = other.filename().string();
    } catch (const std::system_error&) {
        // The run is still worth showing with no lines marked.
    }
}

}  // namespace

Workbench::Workbench(course::Course course, std::unique_ptr<engine::Engine> engine,
                     std::unique_ptr<storage::Storage> storage)
    : course_(std::move(course)), storage_(std::move(storage)), engine_(std::move(engine)) {}

void Workbench::begin(std::unique_ptr<LessonState> lesson, std::filesystem::path file) {
    own_code_.close();
    runs_.clear();
    matrices_.clear();
    lesson_ = std::move(lesson);
    file_ = std::move(file);
    navigation_.start(lesson_.get());
}

void Workbench::open_lesson(course::Lesson lesson, const course::Values& settings) {
    begin(std::make_unique<LessonState>(std::move(lesson), settings), {});
    run_again();
}

void Workbench::replace_lesson(const course::Lesson& newer) {
    const int page = std::min(lesson_->page, static_cast<int>(newer.pages.size()) - 1);
    const auto bookmark = navigation_.own_bookmark();
    open_lesson(newer, lesson_->values_for(newer));
    if (page > 0) navigation_.open_page(page);
    if (bookmark) navigation_.go_to(*bookmark);
}

void Workbench::open_file(const std::filesystem::path& file, std::vector<std::string> arguments,
                          bool shipped) {
    begin(nullptr, std::filesystem::absolute(file));
    if (!shipped && !arguments.empty()) program_options_[file_].arguments = join_shell_words(arguments);
    options_.arguments = std::move(arguments);
    is_shipped_file_ = shipped;
    run_again();
}

void Workbench::open_trace(const std::filesystem::path& file) {
    auto trace = std::make_shared<const Trace>(load_trace(file, input_limits_));
    begin(nullptr, std::filesystem::absolute(file));
    runs_.show({std::move(trace), Result::Status::recording});
    navigation_.follow_result();
}

void Workbench::set_limits(const Limits& limits, const InputLimits& input_limits) {
    options_.limits = limits;
    input_limits_ = input_limits;
}

void Workbench::set_simulator(const DeviceModel& device, bool checks_every_block) {
    options_.device = device;
    options_.checks_every_block = checks_every_block;
}

void Workbench::set_value(const std::string& name, course::Value value) {
    if (!lesson_ || !lesson_->values.contains(name) || lesson_->values[name] == value) return;
    lesson_->values[name] = std::move(value);
    run_again();
}

void Workbench::set_optimize(bool optimize) {
    if (std::exchange(options_.build.optimize, optimize) != optimize) run_again();
}

void Workbench::set_where(Where where) {
    const auto link = runs_.link();
    // While a link is down the simulator stands in, which Where::gpu would forbid.
    if (link && where == Where::gpu) where = Where::automatic;
    const bool reconnects = link && link->state != LinkStatus::State::up && where != Where::simulator;
    if (std::exchange(options_.where, where) != where || reconnects) run_again(reconnects);
}

void Workbench::flip_where() {
    using State = LinkStatus::State;
    const engine::GpuStatus status = runs_.gpu_status().value_or(engine::GpuStatus{});
    const bool link_is_down =
        status.link && (status.link->state == State::failed || status.link->state == State::closed);
    const bool wants_gpu = where() == Where::simulator ? status.gpu || status.link : link_is_down;
    set_where(wants_gpu ? Where::gpu : Where::simulator);
}

void Workbench::pin_or_unpin() {
    runs_.pin_or_unpin();
    if (!runs_.pinned() || !lesson_) return;
    const auto& parameters = lesson_->lesson.parameters;
    const auto toggle =
        std::ranges::find(parameters, course::Parameter::Kind::toggle, &course::Parameter::kind);
    if (toggle != parameters.end())
        set_value(toggle->name, std::int64_t{runs_.pinned()->values.at(toggle->name) == course::Value(0)});
}

bool Workbench::can_apply_edits() const {
    const Document* const document = own_code_.document();
    if (document == nullptr || result() == nullptr || runs_.is_busy()) return false;
    const auto& sources = result()->trace->program.sources;
    return own_code_.selected() < sources.size() && sources[own_code_.selected()].text == document->text();
}

void Workbench::apply(const Edit& edit) {
    own_code_.select(edit.where.file);
    if (!can_apply_edits()) return;
    own_code_.document()->edit(
        [&](TextBuffer& buffer) { buffer.replace_text(edited_text(buffer.text(), edit)); });
    run_again();
}

void Workbench::run_again(bool reconnects) {
    if (runs_.is_recording() || (!lesson_ && file_.empty())) return;
    engine::Job job = options_;
    job.reconnects = reconnects;
    Result labels;
    course::Invocation invocation{.file = file_};
    if (lesson_) {
        invocation = invocation_of(lesson_->lesson, lesson_->values);
        job.build.defines = invocation.defines;
        job.build.optimize = job.build.optimize || invocation.optimize;
        job.arguments = invocation.arguments;
        job.count_cost = lesson_->lesson.asks_about_cost;
        job.unedited_lesson = is_shipped(lesson_->lesson);
        job.lesson = lesson_->lesson.id;
        job.settings = assignments_of(lesson_->lesson, lesson_->values);
        labels.values = lesson_->values;
        labels.build_command = fmt::to_string(fmt::join(invocation.build_command, " "));
    }
    try {
        if (has_own_program()) {
            const ProgramOptions& own = program_options_[file_];
            job.build.options = own.build_options(file_);
            job.arguments = split_shell_words(own.arguments);
            job.input = own.input;
        }
        own_code_.prepare(invocation.file, job, lesson_ || is_shipped_file_, input_limits_.source_bytes);
    } catch (const BadSource& error) {
        labels.trace = std::make_shared<const Trace>(
            Trace{.ending = {.kind = Ending::Kind::unavailable, .reason = error.what()}});
        runs_.show(std::move(labels));
        return navigation_.follow_result();
    }
    mark_changed_lines(runs_.submit(std::move(job), std::move(labels)), invocation.compare_with);
}

void Workbench::stop_run() {
    if (!runs_.is_busy() || !result()) return;
    Result stopped = *result();
    Trace trace = *stopped.trace;
    trace.progress.reset();
    if (trace.ending.kind == Ending::Kind::running)
        trace.ending = {.kind = Ending::Kind::cancelled, .reason = "The run was stopped."};
    trace.unchecked.emplace_back("The run was stopped before its kernels had been checked.");
    stopped.trace = std::make_shared<const Trace>(std::move(trace));
    stopped.status = Result::Status::final;
    runs_.show(std::move(stopped));
    navigation_.follow_result();
}

bool Workbench::poll() {
    if (own_code_.poll()) run_again();
    if (runs_.link_outdates_result()) run_again();
    const bool has_result = runs_.poll();
    if (has_result) navigation_.follow_result();
    navigation_.poll();
    matrices_.poll(lesson(), position());
    costs_.poll();
    return has_result;
}

}  // namespace tutor::workbench
