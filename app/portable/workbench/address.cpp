#include "workbench/address.h"

#include <fmt/core.h>

#include <cctype>

#include "base/numbers.h"
#include "base/text.h"
#include "course/check.h"
#include "remote/page_folders.h"
#include "workbench/standalone.h"

namespace tutor::workbench {
namespace {

namespace fs = std::filesystem;
using course::Anchor;

void add_address_part(std::string& address, std::string_view name, std::string_view value) {
    address.append(address.empty() ? "" : "&").append(name).append("=");
    for (const unsigned char letter : value) {
        const bool is_plain =
            letter < 0x80 &&
            (std::isalnum(letter) != 0 || contains("-_.,:/", std::string(1, static_cast<char>(letter))));
        address += is_plain        ? std::string(1, static_cast<char>(letter))
                   : letter == ' ' ? "+"
                                   : fmt::format("%{:02X}", letter);
    }
}

std::string percent_decoded(std::string_view text) {
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::uint8_t byte = 0;
        const char* digits = text.data() + at + 1;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            bytes += static_cast<char>(byte);
            at += 2;
        } else {
            bytes += text[at] == '+' ? ' ' : text[at];
        }
    }
    return bytes;
}

std::vector<std::string> address_parts(std::string_view address, std::string_view name) {
    std::vector<std::string> values;
    for (const std::string_view part : split_words(address, "&")) {
        if (part.starts_with(name) && part.substr(name.size()).starts_with('='))
            values.push_back(percent_decoded(part.substr(name.size() + 1)));
    }
    return values;
}

void add_position(std::string& address, const Workbench& bench) {
    const Anchor anchor = bench.navigation().lasting_bookmark().anchor;
    const Anchor opening =
        bench.lesson() ? bench.lesson_state()->current_page().at : Anchor{Anchor::Kind::call};
    if (anchor == opening) return;
    add_address_part(address, "at",
                     anchor.kind == Anchor::Kind::start ? "start"
                     : anchor.kind == Anchor::Kind::end ? "end"
                                                        : anchor.name);
    if (anchor.nth > 1) add_address_part(address, "nth", std::to_string(anchor.nth));
    if (anchor.inside) add_address_part(address, "inside", landmark_text(*anchor.inside));
}

void go_to_position(std::string_view address, Navigation& navigation) {
    const std::string at = address_part(address, "at");
    if (at.empty()) return;
    // A kernel's name may be more than an anchor's grammar takes, as a template's is.
    Anchor anchor = at == "start" ? Anchor{Anchor::Kind::start}
                    : at == "end" ? Anchor{Anchor::Kind::end}
                                  : Anchor{Anchor::Kind::call, at};
    anchor.nth = parse_number<int>(address_part(address, "nth")).value_or(1);
    anchor.inside = kernel::parse_landmark(address_part(address, "inside"));
    navigation.step_to({anchor});
}

void go_to_lesson(const std::string& id, std::string_view address, Workbench& bench, CourseState& state) {
    const course::Lesson* lesson = find_lesson(bench.course(), id);
    if (lesson == nullptr)
        throw std::runtime_error(fmt::format("There is no lesson \"{}\" here.", id.substr(0, 80)));
    course::Values values = initial_values(*lesson);
    std::string refusal;
    for (const std::string& assignment : address_parts(address, "set")) {
        try {
            assign(*lesson, assignment, values);
        } catch (const course::BadValue& error) {
            refusal = error.what();
        }
    }
    if (!bench.lesson() || bench.lesson()->id != id) state.open_lesson(*lesson, values);
    const int page = parse_number<int>(address_part(address, "page")).value_or(1);
    bench.navigation().open_page(std::clamp(page, 1, static_cast<int>(lesson->pages.size())) - 1);
    // An address with no setting at all, as one typed by hand, gets those of its page.
    if (!address_parts(address, "set").empty()) {
        for (auto& [name, value] : values) bench.set_value(name, std::move(value));
    }
    go_to_position(address, bench.navigation());
    if (!refusal.empty()) throw std::runtime_error(fmt::format("In this link, {}.", refusal.substr(0, 200)));
}

void go_to_exercise(const std::string& id, std::string_view address, Workbench& bench, CourseState& state) {
    const auto found = std::ranges::find(state.exercises(), id, &course::Exercise::id);
    if (found == state.exercises().end())
        throw std::runtime_error(fmt::format("There is no exercise \"{}\" here.", id.substr(0, 80)));
    ExerciseState& exercise = state.exercise();
    if (!exercise.exercise() || exercise.exercise()->id != id) exercise.open(*found);
    const std::size_t input = parse_number<std::size_t>(address_part(address, "input")).value_or(1) - 1;
    if (input != exercise.input()) exercise.choose_input(input);
    go_to_position(address, bench.navigation());
}

fs::path carried_program(std::string_view address, Workbench& bench, const KeepFile& keep) {
    const std::optional<std::string> text = normalize_text(address_part(address, "program"));
    if (!text) throw std::runtime_error("The program in this link is not text.");
    const fs::path name = fs::path(address_part(address, "name")).filename();
    fs::path file = keep(is_source_name(name) ? name.string() : "program.cu", *text);
    bench.program_options()[file] = {address_part(address, "build"), address_part(address, "arguments"),
                                     address_part(address, "stdin")};
    return file;
}

}  // namespace

std::string address_part(std::string_view address, std::string_view name) {
    const std::vector<std::string> values = address_parts(address, name);
    return values.empty() ? "" : values.front();
}

std::string page_address_of(Workbench& bench, CourseState& course) {
    std::string address;
    if (const LessonState* state = bench.lesson_state()) {
        add_address_part(address, "lesson", state->lesson.id);
        add_address_part(address, "page", std::to_string(state->page + 1));
    } else if (const course::Exercise* exercise = course.exercise().exercise()) {
        add_address_part(address, "exercise", exercise->id);
    } else if (!bench.file().empty()) {
        add_address_part(address, "file", bench.file().lexically_relative(remote::page_own_folder).string());
    }
    return address;
}

std::string address_of(Workbench& bench, CourseState& course) {
    std::string address = page_address_of(bench, course);
    if (address.empty()) return address;
    if (const LessonState* state = bench.lesson_state()) {
        // A value that a page has set is named even if the user has put it back.
        for (const course::Parameter& parameter : state->lesson.parameters) {
            const course::Value& value = value_of(parameter, state->values);
            const bool is_set =
                std::any_of(state->lesson.pages.begin(), state->lesson.pages.begin() + state->page + 1,
                            [&](const course::Page& page) { return page.sets.contains(parameter.name); });
            if (is_set || value != parameter.initial)
                add_address_part(address, "set", parameter.name + "=" + value_text(parameter, value));
        }
    } else if (course.exercise().exercise() && course.exercise().input() > 0) {
        add_address_part(address, "input", std::to_string(course.exercise().input() + 1));
    }
    add_position(address, bench);
    return address;
}

std::string address_with_program(Workbench& bench, CourseState& course) {
    const engine::Job& job = bench.runs().newest_job();
    const Document* document = bench.own_code().document();
    if (!document || job.build.sources.empty() || (!bench.has_own_program() && !document->is_edited()))
        return address_of(bench, course);
    Build build = job.build;
    build.sources.at(bench.own_code().selected()).text = document->text();
    std::string address;
    add_address_part(address, "name", build.sources.front().name);
    const std::string options = bench.has_own_program() ? bench.program_options()[bench.file()].build : "";
    for (const auto& [name, value] : {std::pair{"build", options},
                                      {"arguments", join_shell_words(job.arguments)},
                                      {"stdin", job.input}}) {
        if (!value.empty()) add_address_part(address, name, value);
    }
    add_position(address, bench);
    add_address_part(address, "program", as_single_file(build));
    return address;
}

bool go_to_address(std::string_view address, Workbench& bench, CourseState& course, const KeepFile& keep) {
    if (const std::string id = address_part(address, "lesson"); !id.empty()) {
        go_to_lesson(id, address, bench, course);
        return true;
    }
    if (const std::string id = address_part(address, "exercise"); !id.empty()) {
        go_to_exercise(id, address, bench, course);
        return true;
    }
    const std::string name = address_part(address, "file");
    const bool carries_program = !address_parts(address, "program").empty();
    if (!keep || (name.empty() && !carries_program)) return false;
    const fs::path file = carries_program ? carried_program(address, bench, keep)
                                          : (remote::page_own_folder / fs::path(name)).lexically_normal();
    if (std::error_code absent; !fs::is_regular_file(file, absent))
        throw std::runtime_error(
            fmt::format("This browser has no file {}. To share a program, use Link.", name.substr(0, 80)));
    if (bench.file() != file || carries_program) bench.open_file(file);
    go_to_position(address, bench.navigation());
    return true;
}

}  // namespace tutor::workbench
