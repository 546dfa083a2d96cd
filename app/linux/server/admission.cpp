#include "server/admission.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "local_engine/jobs.h"
#include "trace/nvcc_words.h"

namespace tutor::server {
namespace {

using engine::Job;
using engine::Where;

/// Others can start programs (-ccbin, -Xcompiler), or read and write files (-include, -keep-dir).
constexpr std::string_view allowed_flags[] = {"-std=c++11",
                                              "-std=c++14",
                                              "-std=c++17",
                                              "-std=c++20",
                                              "--extended-lambda",
                                              "--expt-extended-lambda",
                                              "--expt-relaxed-constexpr",
                                              "--use_fast_math",
                                              "--default-stream=per-thread",
                                              "--x=cu",
                                              "-w",
                                              "-Xcompiler=-Wall",
                                              "-Xcompiler=-Wextra"};
constexpr std::string_view allowed_libraries[] = {"m", "pthread", "cuda", "cudart", "cublas", "curand"};

/// nvcc takes most of its options with one dash or two.
std::string_view without_dashes(std::string_view flag) {
    return flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
}

bool is_plain_text(std::string_view word) {
    return word.size() <= most_visitor_word_bytes &&
           std::ranges::none_of(word, [](unsigned char letter) { return letter < ' '; });
}

void require_inside(const std::string& name) {
    const std::filesystem::path path = name;
    if (name.empty() || !is_plain_text(name) || path.is_absolute() || std::ranges::count(path, "..") > 0)
        throw Refusal(
            fmt::format("On this server a program's files must lie in or below its folder, and \"{}\" "
                        "does not.",
                        name.substr(0, 80)));
}

void check_sources(const Build& build) {
    if (build.sources.empty() || build.sources.size() > most_visitor_files)
        throw Refusal(fmt::format("This server takes a program of 1 to {} files.", most_visitor_files));
    std::size_t bytes = 0;
    for (const SourceFile& source : build.sources) {
        require_inside(source.name);
        bytes += source.text.size();
    }
    if (bytes > most_visitor_source_bytes)
        throw Refusal(
            fmt::format("This server takes at most {} of source.", round_size(most_visitor_source_bytes)));
    const std::vector<std::string>& files = build.options.files;
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (index + 1 >= build.sources.size() || build.sources[index + 1].name != files[index])
            throw Refusal("A further file was named, and not sent.");
        // Its folder's name reaches nvcc's shell.
        if (contains(files[index], "/") &&
            !std::ranges::all_of(std::filesystem::path(files[index]).parent_path().string(),
                                 [](unsigned char letter) {
                                     return std::isalnum(letter) != 0 ||
                                            contains("_-./", std::string(1, static_cast<char>(letter)));
                                 }))
            throw Refusal("On this server the folder of a further file needs a plain name.");
    }
}

void check_options(const BuildOptions& options) {
    std::ranges::for_each(options.include_folders, require_inside);
    if (!options.library_folders.empty()) throw Refusal("This server does not take -L.");
    for (const std::string& library : options.libraries) {
        if (std::ranges::count(allowed_libraries, library) == 0)
            throw Refusal(fmt::format("This server does not link with {}. It allows {}.",
                                      library.substr(0, 80), fmt::join(allowed_libraries, ", ")));
    }
    for (const std::string& flag : options.flags) {
        if (!flag.starts_with('-') ||
            std::ranges::count(allowed_flags, without_dashes(flag), without_dashes) == 0)
            throw Refusal(
                fmt::format("This server does not pass {} to nvcc. It allows -D, -I, -arch, -rdc, "
                            "-fopenmp, {}.",
                            flag.substr(0, 80), fmt::join(allowed_flags, ", ")));
    }
    if (options.architecture < 0 || options.architecture > 200)
        throw Refusal("There is no such architecture.");
}

void check_words(const Job& job) {
    const BuildOptions& options = job.build.options;
    std::size_t count = 0;
    for (const auto* words : {&job.arguments, &job.build.defines, &options.defines, &options.flags,
                              &options.libraries, &options.include_folders}) {
        count += words->size();
        if (count > most_visitor_words || !std::ranges::all_of(*words, is_plain_text))
            throw Refusal(
                fmt::format("This server takes at most {} arguments and options, each one line of at "
                            "most {} bytes.",
                            most_visitor_words, most_visitor_word_bytes));
    }
    if (job.input.size() > most_visitor_input_bytes)
        throw Refusal(
            fmt::format("This server takes at most {} of input.", round_size(most_visitor_input_bytes)));
}

/// What a visitor may choose about any run.
Job with_choices(Job job, const Job& asked, const Policy& policy) {
    const bool is_visitors_choice = asked.where == Where::simulator || policy.where == Where::automatic;
    job.where = is_visitors_choice ? asked.where : policy.where;
    job.limits = policy.limits;
    job.device = known_device(asked.device);
    job.start_time = std::clamp<std::int64_t>(asked.start_time, 0, std::int64_t{1} << 40);
    job.count_cost = job.count_cost || asked.count_cost;
    job.checks_every_block = asked.checks_every_block;
    return job;
}

/// Empty unless the server's own files give the very job that was asked for.
std::optional<Job> lesson_as_written(const Job& asked, const course::Course& course) try {
    const course::Lesson* lesson = find_lesson(course, asked.lesson);
    if (lesson == nullptr || !asked.input.empty() || asked.settings.size() > lesson->parameters.size())
        return std::nullopt;
    course::Values values;
    for (const std::string& setting : asked.settings) assign(*lesson, setting, values);
    Job job = engine::lesson_job(*lesson, values);
    if (job.build != asked.build || job.arguments != asked.arguments) return std::nullopt;
    return job;
} catch (const std::runtime_error&) {
    return std::nullopt;
}

}  // namespace

DeviceModel known_device(const DeviceModel& asked) {
    return {asked.architecture >= 90 ? 90 : 75, std::clamp(asked.count, 1, most_simulated_devices)};
}

Job admit_own_code(Job asked, const Policy& policy) {
    check_sources(asked.build);
    check_words(asked);
    check_options(asked.build.options);
    Job job = with_choices({.build = std::move(asked.build), .arguments = std::move(asked.arguments)}, asked,
                           policy);
    for (SourceFile& source : job.build.sources) source.debug_path.clear();
    job.input = std::move(asked.input);
    job.confined = true;
    if (!policy.visitors_get_gpu) job.where = Where::simulator;
    return job;
}

Job admit(const Job& asked, const course::Course& course, const Policy& policy) {
    std::optional<Job> lesson = lesson_as_written(asked, course);
    return lesson ? with_choices(std::move(*lesson), asked, policy) : admit_own_code(asked, policy);
}

}  // namespace tutor::server
