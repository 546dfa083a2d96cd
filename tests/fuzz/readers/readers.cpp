#include "fuzz/readers/readers.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/files.h"
#include "base/input_limits.h"
#include "base/text.h"
#include "course/check.h"
#include "course/marking.h"
#include "course/page_text.h"
#include "course/question.h"
#include "disk_storage/progress_file.h"
#include "export/html.h"
#include "export/svg.h"
#include "findings/findings.h"
#include "support/test_data.h"
#include "trace/json.h"
#include "trace/protocol.h"
#include "views/account/changes.h"
#include "views/kernel/accesses.h"
#include "views/kernel/finding_threads.h"
#include "views/kernel/grid.h"
#include "views/picture/comparison.h"

namespace tutor::fuzz {
namespace {

void require(bool holds, const char* fact) {
    if (!holds) throw std::logic_error(std::string("it is not so that ") + fact);
}

/// What `read` returns, or nothing if it throws Refusal or OverLimit.
template <typename Refusal>
auto unless_refused(auto read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Refusal&) {
        return std::nullopt;
    } catch (const OverLimit&) {
        return std::nullopt;
    }
}

void show_threads(const Trace& trace, StepIndex step) {
    if (!kernel::can_step_into(trace, step)) return;
    const Launch& launch = *trace.steps[step].launch;
    const kernel::Grid grid(launch, *launch.report);
    grid.tiles(launch.grid.count() / 64 + 1);
    const ThreadId notable = grid.most_notable();
    grid.threads_of(notable.block);
    coordinates_text(notable.block, launch.grid);
    kernel::counts_text(grid.totals());
    for (const Finding& finding : trace.findings) kernel::threads_in_launch(trace, finding, step);
    if (!launch.report->log) return;
    const kernel::AccessList list = kernel::accesses_in(*launch.report->log, trace, step, {}, {notable});
    for (const kernel::Access& access : list.accesses) {
        list.arrays.at(access.array).cell_name(access.offset);
        kernel::value_text(list, access);
        kernel::trouble_with(list, access, *launch.report, ThreadState::raced);
    }
}

/// To show every step, or to export, takes many times as long as all the rest, so `dice` picks.
void show_trace(Trace trace, std::size_t dice) {
    std::vector<Finding> found = findings::explain(trace);
    if (dice % 2 == 0) trace.findings = std::move(found);
    validate(trace);
    MemoryState memory(trace.regions.size());
    for (const Step& step : trace.steps) {
        account::describe_changes(trace, step.lead_up, memory);
        account::describe_changes(trace, step.effect, memory);
        if (step.launch) show_threads(trace, static_cast<StepIndex>(&step - trace.steps.data()));
    }
    const StepIndex position = static_cast<StepIndex>(dice / 32 % (trace.steps.size() + 2)) - 1;
    if (const auto region = picture::region_to_compare(trace, position)) {
        picture::compare_step(trace, *region, position);
        picture::compare_run(trace, *region);
    }
    require(contains(exporting::step_svg(trace, position, picture::light_theme()), "</svg>"),
            "an SVG is whole");
    if (dice / 2 % 16 != 0) return;
    require(trace_from_json(trace_to_json(trace)).steps.size() == trace.steps.size(), "a saved trace opens");
    const std::array recordings{exporting::record_run(std::move(trace))};
    require(exporting::html_document(recordings).ends_with("</html>\n"), "an export is whole");
}

std::size_t dice_for(std::string_view input) {
    return std::hash<std::string_view>()(input);
}

bool accepts_trace(std::string_view input) {
    auto trace = unless_refused<FormatError>([&] { return trace_from_json(input); });
    if (trace) show_trace(std::move(*trace), dice_for(input));
    return trace.has_value();
}

/// As a launcher receives it, but for the program, which a request in the stream gives.
Trace trace_of_stream(std::string_view stream) {
    Trace trace;
    for (const std::string_view line : split_lines(stream)) {
        Message message = decode(line);
        if (auto* request = std::get_if<RunRequest>(&message)) trace.program = std::move(request->program);
        if (auto* update = std::get_if<Update>(&message)) apply(std::move(*update), trace);
    }
    validate(trace);
    return trace;
}

bool accepts_stream(std::string_view input) {
    auto trace = unless_refused<FormatError>([&] { return trace_of_stream(input); });
    if (trace) show_trace(std::move(*trace), dice_for(input));
    return trace.has_value();
}

std::string stream_of_trace(std::string_view seed) {
    if (!seed.starts_with("{\"version\"")) return std::string(seed);
    auto trace = unless_refused<FormatError>([&] { return trace_from_json(seed); });
    if (!trace) return std::string(seed);
    Update first = {.types = trace->types};
    for (const Region& region : trace->regions)
        first.regions.push_back({static_cast<RegionId>(first.regions.size()), region});
    std::string stream = encode(Hello{protocol_version, trace->ran_on}) +
                         encode(RunRequest{.program = trace->program}) + encode(first);
    StepIndex index = 0;
    for (Step& step : trace->steps) {
        Amendment later = {.step = index++, .effect = std::exchange(step.effect.changes, {})};
        if (step.launch) later.report = std::exchange(step.launch->report, {});
        stream += encode(Update{.steps = {step}}) + encode(Update{.amendments = {later}});
    }
    return stream +
           encode(Update{.host_facts = trace->host_facts, .output = trace->output, .ending = trace->ending});
}

const Trace& sample_run() {
    static const Trace trace = load_trace(test::tests_folder() / "trace/version-1.json");
    return trace;
}

/// Writes a file beside the programs that the seeds name, and returns its folder.
std::filesystem::path folder_with(const char* name, std::string_view text) {
    static const TemporaryFolder folder;
    for (const char* program : {"a.cu", "b.cu"}) {
        if (!std::filesystem::exists(folder.path() / program)) write_file(folder.path() / program, "");
    }
    write_file(folder.path() / name, text);
    return folder.path();
}

void show_lesson(const course::Lesson& lesson, std::size_t dice) {
    require(!builds_of(lesson).empty(), "a lesson has a program");
    const std::vector<course::Values> cases = cases_of(lesson);
    const course::Values& values = cases.at(dice % cases.size());
    invocation_of(lesson, values);
    assignments_of(lesson, values);
    check_run(lesson, values, sample_run());
    for (const course::Page& page : lesson.pages) {
        page_text(lesson, page, values, sample_run());
        for (const course::Question& question : page.questions) pose(lesson, question, values, sample_run());
    }
    if (dice / 1024 % 32 != 0) return;
    const auto run = [](const course::Values&) { return sample_run(); };
    exporting::html_document(std::array{exporting::record_lesson(lesson, {}, run)});
}

bool accepts_lesson(std::string_view input) {
    const std::size_t split = std::min(input.find('\f'), input.size());
    folder_with("lesson.toml", input.substr(0, split));
    const auto folder = folder_with("lesson.md", input.substr(std::min(split + 1, input.size())));
    const auto lesson = unless_refused<course::LessonError>([&] { return course::load_lesson(folder); });
    if (lesson) show_lesson(*lesson, dice_for(input));
    return lesson.has_value();
}

bool accepts_exercise(std::string_view input) {
    const auto folder = folder_with("exercise.toml", input);
    const auto exercise = unless_refused<course::LessonError>([&] { return course::load_exercise(folder); });
    if (!exercise) return false;
    require(inputs_for(*exercise, 1).size() >= 2, "an exercise has two inputs");
    Trace clean_run = sample_run();
    clean_run.findings.clear();
    clean_run.ending = {Ending::Kind::exited};
    course::Marking(*exercise, inputs_for(*exercise, 1)).add(0, clean_run, {clean_run.output});
    course::parse_markdown(exercise->task);
    for (const std::string& hint : exercise->hints) course::parse_markdown(hint);
    return true;
}

bool accepts_progress(std::string_view input) {
    const auto file = folder_with("progress.toml", input) / "progress.toml";
    const course::LoadedProgress read = course::load_progress(file);
    if (!read.notice.empty()) {
        const std::string aside = file.string() + ".set-aside-1";
        require(read_file(aside) == input && std::filesystem::remove(aside), "damaged progress is kept");
        return false;
    }
    course::update_progress([](course::Progress&) {}, file);
    const course::LoadedProgress again = course::load_progress(file);
    require(again.notice.empty() && again.progress == read.progress, "saved progress reads the same");
    return true;
}

}  // namespace

const Reader& reader_named(std::string_view name) {
    static const std::array readers{Reader{"trace", accepts_trace},
                                    Reader{"protocol", accepts_stream, stream_of_trace},
                                    Reader{"lesson", accepts_lesson}, Reader{"exercise", accepts_exercise},
                                    Reader{"progress", accepts_progress}};
    const auto* found = std::ranges::find(readers, name, &Reader::name);
    if (found == readers.end()) throw std::invalid_argument("there is no reader called " + std::string(name));
    return *found;
}

}  // namespace tutor::fuzz
