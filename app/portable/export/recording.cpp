#include "export/recording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "course/line_diff.h"
#include "course/page_text.h"

namespace tutor::exporting {
namespace {

using Folders = std::vector<std::string>;

/// Each ends in a slash. The longest come first, so that a subfolder goes whole.
Folders folders_of(const Program& program) {
    Folders folders;
    const auto add = [&](const std::filesystem::path& file) {
        if (file.is_absolute() && file.parent_path() != "/")
            folders.push_back(file.parent_path().string() + "/");
    };
    add(program.library);
    for (const SourceFile& source : program.sources) add(source.debug_path);
    std::ranges::sort(folders, std::greater(), &std::string::size);
    return folders;
}

std::string without_folders(std::string text, const Folders& folders) {
    for (const std::string& folder : folders) text = replace_all(std::move(text), folder, "");
    return text;
}

/// A path starts a word with a slash and a letter, which neither a division nor a comment's start does.
std::string with_bare_names(std::string text) {
    for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos; ++at) {
        const bool starts_word = at == 0 || contains(" \t\n\"'`(=", text.substr(at - 1, 1));
        if (!starts_word || std::isalpha(static_cast<unsigned char>(text[at + 1])) == 0) continue;
        const std::size_t last = text.rfind('/', text.find_first_of(" \t\n\"'`(),:", at));
        if (last > at) text.erase(at, last + 1 - at);
    }
    return text;
}

/// Piece by piece, so that each step still knows how much had been printed.
void clean_output(Trace& trace, const Folders& folders) {
    std::string cleaned;
    std::uint64_t taken = 0;
    const auto take_up_to = [&](std::uint64_t end) {
        end = std::clamp<std::uint64_t>(end, taken, trace.output.size());
        cleaned += without_folders(trace.output.substr(taken, end - taken), folders);
        taken = end;
        return cleaned.size();
    };
    for (Step& step : trace.steps) {
        step.output_begin = take_up_to(step.output_begin);
        step.output_end = take_up_to(step.output_end);
    }
    take_up_to(trace.output.size());
    trace.output = std::move(cleaned);
}

using course::Parameter;
using course::Values;

std::size_t find_or_add(std::vector<Values>& list, const Values& values) {
    const std::size_t index = std::ranges::find(list, values) - list.begin();
    if (index == list.size()) list.push_back(values);
    return index;
}

bool is_named(const course::Lesson& lesson, const Parameter& parameter) {
    return std::ranges::any_of(lesson.pages, [&](const course::Page& page) {
        return std::ranges::count(parameters_named(lesson, page), parameter.name, &Parameter::name) > 0;
    });
}

void add_variations(const course::Lesson& lesson, std::vector<Values>& list) {
    const Values first = list.front();
    const auto vary = [&](const Parameter& parameter, const course::Value& value) {
        Values values = first;
        values[parameter.name] = value;
        if (list.size() < most_presets) find_or_add(list, values);
    };
    for (const Parameter& parameter : lesson.parameters) {
        if (!has_few_settings(parameter)) continue;
        for (const course::Value& value : ends_of(parameter)) vary(parameter, value);
    }
    // Two are enough to show that the numbers matter, unless the text asks the reader to move more.
    const std::size_t enough = list.size() + 2;
    for (const bool named : {true, false}) {
        for (const Parameter& parameter : lesson.parameters) {
            if (parameter.kind != Parameter::Kind::integer || is_named(lesson, parameter) != named) continue;
            const bool at_top = value_of(parameter, first) == course::Value(parameter.highest);
            if (named || list.size() < enough) vary(parameter, at_top ? parameter.lowest : parameter.highest);
        }
    }
}

/// Each recorded number with each recorded switch or choice.
void add_combinations(const course::Lesson& lesson, std::vector<Values>& list) {
    const std::vector<Values> single = list;
    for (const Values& numbers : single) {
        for (Values both : single) {
            for (const Parameter& parameter : lesson.parameters) {
                if (!has_few_settings(parameter)) both[parameter.name] = numbers.at(parameter.name);
            }
            if (list.size() < most_combined_presets) find_or_add(list, both);
        }
    }
}

std::string label_for(const course::Lesson& lesson, const Values& values) {
    std::vector<std::string> changes;
    for (const Parameter& parameter : lesson.parameters) {
        const course::Value& value = value_of(parameter, values);
        if (value != parameter.initial)
            changes.push_back(fmt::format("{}: {}", parameter.label, value_text(parameter, value)));
    }
    return changes.empty() ? "Defaults" : fmt::format("{}", fmt::join(changes, "; "));
}

Preset preset_for(const course::Lesson& lesson, const Values& values, const RunLesson& run,
                  const ReplayLesson& replay) {
    const auto trace = std::make_shared<const Trace>(run(values));
    Preset preset{label_for(lesson, values), values, without_local_paths(*trace)};
    if (replay) preset.inside = record_kernel_stops(lesson, trace, std::bind_front(replay, values, trace));
    preset.shapes = course::shape_choices(lesson, values, preset.trace);
    if (replay)
        preset.thumbnails = fetch_thumbnails(*trace, preset.shapes, std::bind_front(replay, values, trace));
    const course::Invocation invocation = invocation_of(lesson, values);
    preset.build_command = fmt::to_string(fmt::join(invocation.build_command, " "));
    const std::filesystem::path& other = invocation.compare_with;
    if (other.empty() || preset.trace.program.sources.empty()) return preset;
    preset.marked_lines = course::changed_lines(read_file(other), preset.trace.program.sources.front().text);
    preset.compared_with = other.filename();
    return preset;
}

}  // namespace

Trace without_local_paths(Trace trace) {
    const Folders folders = folders_of(trace.program);
    const auto clean = [&](std::string& text) { text = with_bare_names(without_folders(text, folders)); };
    clean_output(trace, folders);
    trace.error_output = without_folders(trace.error_output, folders);
    clean(trace.ending.reason);
    for (std::string& notice : trace.notices) clean(notice);
    for (std::string& argument : trace.arguments) clean(argument);
    for (CompilerMessage& message : trace.program.messages) clean(message.text);
    for (SourceFile& source : trace.program.sources) clean(source.name);
    for (Step& step : trace.steps) {
        for (Argument& argument : step.arguments) clean(argument.text);
    }
    for (Finding& finding : trace.findings) {
        clean(finding.message);
        for (Remark& remark : finding.consequences) clean(remark.message);
    }
    return trace;
}

Recording record_lesson(const course::Lesson& lesson, const Values& settings, const RunLesson& run,
                        const ReplayLesson& replay) {
    Recording recording{lesson};
    recording.lesson->is_live = false;
    Values due = initial_values(lesson);
    for (const auto& [name, value] : settings) due[name] = value;
    std::vector<Values> list;
    for (const course::Page& page : lesson.pages) {
        for (const auto& [name, value] : page.sets) due[name] = value;
        recording.page_presets.push_back(find_or_add(list, due));
    }
    add_variations(lesson, list);
    add_combinations(lesson, list);
    for (const Values& values : list) recording.presets.push_back(preset_for(lesson, values, run, replay));
    // Other presets may well lack a page's thread or line.
    for (std::size_t page = 0; page < lesson.pages.size(); ++page) {
        Preset& own = recording.presets[recording.page_presets[page]];
        if (own.inside.problems.contains(page))
            own.trace.notices.push_back(with_bare_names(own.inside.problems[page]));
    }
    return recording;
}

Recording record_run(Trace trace) {
    Recording recording;
    recording.presets.push_back({.trace = without_local_paths(std::move(trace))});
    return recording;
}

picture::Thumbnails fetch_thumbnails(const Trace& trace, const picture::ShapeChoices& choices,
                                     const kernel::Ask& ask) {
    constexpr std::size_t most_samples = 400;
    const picture::MatrixShapes shapes = picture::matrix_shapes(trace, choices);
    const auto steps = static_cast<StepIndex>(trace.steps.size());
    ReplayQuestion question{.launch = no_launch};
    for (StepIndex taken = 0; taken < steps && question.memory.size() < most_samples; ++taken) {
        const StepIndex step = taken % 2 == 0 ? taken / 2 : steps - 1 - taken / 2;
        std::ranges::copy(picture::thumbnail_queries(shapes, step), std::back_inserter(question.memory));
    }
    picture::Thumbnails thumbnails;
    if (question.memory.empty()) return thumbnails;
    ReplayAnswer answer = ask(question);
    for (std::size_t index = 0; index < std::min(answer.memory.size(), question.memory.size()); ++index) {
        const MemoryQuery& query = question.memory[index];
        thumbnails[query.step][query.region] =
            std::make_shared<const StoredBytes>(std::move(answer.memory[index]));
    }
    return thumbnails;
}

}  // namespace tutor::exporting
