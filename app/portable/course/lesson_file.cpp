// Reads lesson.toml and lesson.md.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "course/cost_facts.h"
#include "course/facts.h"
#include "course/lesson.h"
#include "course/page_text.h"
#include "course/toml_section.h"

namespace tutor::course {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t most_list_numbers = 1024;
constexpr std::size_t most_builds = 64;

bool is_identifier(std::string_view text) {
    return !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
           std::ranges::all_of(
               text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

void read_kind(const TomlSection& section, Parameter& parameter) {
    const std::string kind = section.text("kind");
    std::vector<std::string_view> keys = {"name", "label", "help", "kind", "default"};
    if (kind == "toggle") {
        parameter.kind = Parameter::Kind::toggle;
    } else if (kind == "choice") {
        parameter.kind = Parameter::Kind::choice;
        keys.emplace_back("choices");
        parameter.choices = section.texts("choices");
        if (parameter.choices.size() < 2) section.fail("choices", "expected two or more");
    } else if (kind == "integer" || kind == "numbers") {
        keys.insert(keys.end(), {"min", "max"});
        parameter.lowest = section.integer("min");
        parameter.highest = section.integer("max");
        if (parameter.highest < parameter.lowest) section.fail("max", "it is below min");
    } else {
        section.fail("kind", "expected integer, numbers, toggle or choice");
    }
    if (kind == "numbers") {
        parameter.kind = Parameter::Kind::numbers;
        keys.emplace_back("most");
        const std::int64_t most = section.integer("most");
        if (most < 1 || most > most_list_numbers)
            section.fail("most", fmt::format("expected 1 to {}", most_list_numbers));
        parameter.most_numbers = most;
    }
    section.allow_only(keys);
}

Parameter read_parameter(const TomlSection& section, const Lesson& lesson) {
    Parameter parameter = {.name = section.text("name")};
    if (!is_identifier(parameter.name)) section.fail("name", "expected a letter, then letters, digits and _");
    if (is_reserved_name(parameter.name) || find_parameter(lesson, parameter.name) != nullptr) {
        section.fail("name", fmt::format("\"{}\" is taken", parameter.name));
    }
    parameter.label = section.text_or("label", parameter.name);
    parameter.help = section.text_or("help", "");
    read_kind(section, parameter);
    parameter.initial = section.value("default", parameter);
    return parameter;
}

const Parameter& parameter_named(const TomlSection& section, std::string_view key, const Lesson& lesson,
                                 std::string_view name) {
    const Parameter* parameter = find_parameter(lesson, name);
    if (parameter == nullptr) section.fail(key, fmt::format("there is no parameter \"{}\"", name));
    return *parameter;
}

/// Its answer before any run.
Answer try_condition(const TomlSection& section, std::string_view key, const Lesson& lesson) {
    try {
        return section.has(key) ? evaluate(section.condition(key), lookup_for(lesson, {}, {})) : Answer(0.0);
    } catch (const BadExpression& error) {
        section.fail(key, error.what());
    }
}

std::string run_condition(const TomlSection& section, std::string_view key, const Lesson& lesson) {
    try_condition(section, key, lesson);
    return section.condition(key);
}

std::string parameter_condition(const TomlSection& section, std::string_view key, const Lesson& lesson) {
    if (!truth_of(try_condition(section, key, lesson)))
        section.fail(key, "this is needed before the run, so it can use only parameters");
    return section.condition(key);
}

LessonProgram read_program(const TomlSection& section, const Lesson& lesson) {
    section.allow_only(
        {"file", "when", "arguments", "defines", "compare_with", "optimize", "varies", "libraries"});
    LessonProgram program = {.file = section.existing_file("file"),
                             .when = parameter_condition(section, "when", lesson),
                             .arguments = section.texts("arguments"),
                             .optimize = parameter_condition(section, "optimize", lesson),
                             .varies = parameter_condition(section, "varies", lesson),
                             .libraries = section.texts("libraries")};
    if (!std::ranges::all_of(program.libraries, is_identifier))
        section.fail("libraries", "expected names such as \"cuda\"");
    for (const std::string& name : program.arguments) parameter_named(section, "arguments", lesson, name);
    const TomlSection defines = section.section("defines");
    std::size_t builds = 1;
    for (const std::string& macro : defines.keys()) {
        const Parameter& parameter = parameter_named(defines, macro, lesson, defines.text(macro));
        if (!is_identifier(macro)) defines.fail(macro, "this cannot be a macro's name");
        if (!has_few_settings(parameter)) defines.fail(macro, "only a toggle or a choice can set a macro");
        builds *= ends_of(parameter).size();
        if (builds > most_builds)
            defines.fail(macro, fmt::format("these make more than {} programs", most_builds));
        program.defines[macro] = parameter.name;
    }
    if (section.has("compare_with")) program.compare_with = section.existing_file("compare_with");
    return program;
}

/// Each `# Title` outside a code block starts a page.
std::vector<Page> split_pages(const fs::path& file, const InputLimits& limits) {
    // Text pasted from slides has no-break spaces, after which # would start no page.
    const std::string text = replace_all(read_lesson_text(file, limits), "\u00A0", " ");
    std::vector<Page> pages;
    bool in_code = false;
    int number = 0;
    for (const std::string_view line : split_lines(text)) {
        ++number;
        if (line.starts_with("```") || line.starts_with("~~~")) in_code = !in_code;
        if (!in_code && line.starts_with("# ")) {
            const std::string title(trim(line.substr(2)));
            if (std::ranges::count(pages, title, &Page::title) > 0)
                fail_at(file, number, "another page has this title");
            pages.push_back({.title = title, .line = number + 1});
        } else if (!pages.empty()) {
            pages.back().text.append(line).append("\n");
        } else if (!trim(line).empty()) {
            fail_at(file, number, "text comes before the first \"# Title\"");
        }
    }
    if (pages.empty()) fail_at(file, 1, "there is no page; start one with \"# Title\"");
    for (const Page& page : pages)
        require_nesting(file, page.line, passage_nesting(page.text), limits.nesting);
    return pages;
}

Anchor read_anchor(const TomlSection& section, std::string_view key) {
    if (auto anchor = parse_anchor(section.text_or(key, "start"))) return *anchor;
    section.fail(key, "expected start, end, or a call or kernel such as cudaMemcpy#2");
}

kernel::Landmark read_landmark(const TomlSection& section, std::string_view key,
                               const kernel::Landmark& near = {}) {
    if (auto landmark = kernel::parse_landmark(section.text(key), near)) return *landmark;
    section.fail(key,
                 "expected a place such as \"block 1,0 thread 2,3 line 20#2\", or one that ends in wait, "
                 "barrier, exit or fault");
}

/// The anchor under `key`, with the section's `inside`.
Anchor read_anchor_inside(const TomlSection& section, std::string_view key) {
    Anchor anchor = read_anchor(section, key);
    if (!section.has("inside")) return anchor;
    if (anchor.kind != Anchor::Kind::call)
        section.fail("inside", fmt::format("it needs {} to name a launch", key));
    anchor.inside = read_landmark(section, "inside");
    return anchor;
}

void read_steps_inside(const TomlSection& section, Page& page) {
    for (const std::string_view key : {"until", "follow"}) {
        if (section.has(key) && !page.at.inside) section.fail(key, "it needs inside");
    }
    if (section.has("until")) {
        if (page.through) section.fail("until", "a page has through or until, not both");
        page.through = page.at;
        page.through->inside = read_landmark(section, "until", *page.at.inside);
        if (page.through->inside->block != page.at.inside->block)
            section.fail("until", "it must be in the same block as inside");
    }
    const std::string follow = section.text_or("follow", "warp");
    if (follow != "thread" && follow != "warp" && follow != "block")
        section.fail("follow", "expected thread, warp or block");
    page.follow = follow == "thread" ? kernel::Follow::thread
                  : follow == "warp" ? kernel::Follow::warp
                                     : kernel::Follow::block;
}

Page::Panel read_panel(const TomlSection& section) {
    if (!section.has("panel")) return Page::Panel::usual;
    const std::string panel = section.text_or("panel", "");
    if (panel != "cost" && panel != "streams") section.fail("panel", "expected cost or streams");
    return panel == "cost" ? Page::Panel::cost : Page::Panel::streams;
}

Page& page_named(const TomlSection& section, std::string_view key, Lesson& lesson) {
    const auto page = std::ranges::find(lesson.pages, section.text(key), &Page::title);
    if (page == lesson.pages.end())
        section.fail(key, fmt::format("lesson.md has no \"# {}\"", section.text(key)));
    return *page;
}

void read_page(const TomlSection& section, Lesson& lesson) {
    section.allow_only({"title", "at", "through", "inside", "until", "follow", "set", "compiler_messages",
                        "lines", "panel"});
    Page& page = page_named(section, "title", lesson);
    page.at = read_anchor_inside(section, "at");
    if (section.has("through")) page.through = read_anchor(section, "through");
    read_steps_inside(section, page);
    page.shows_compiler_messages = section.flag("compiler_messages");
    page.panel = read_panel(section);
    page.lines = section.texts("lines");
    const TomlSection sets = section.section("set");
    for (const std::string& name : sets.keys())
        page.sets[name] = sets.value(name, parameter_named(sets, name, lesson, name));
}

Passage read_passage(const TomlSection& section, std::string_view key, const Lesson& lesson) {
    Passage passage = section.passage(key);
    try {
        unknowns_in(lesson, passage, {}, {});
    } catch (const LessonError& error) {
        std::string message = error.what();
        throw LessonError(
            message.insert(message.find(' ', passage.file.native().size()), fmt::format(" {}:", key)));
    }
    return passage;
}

void read_question(const TomlSection& section, Lesson& lesson) {
    section.allow_only({"page", "ask", "when", "reveal", "inside", "choice"});
    Page& page = page_named(section, "page", lesson);
    Question question = {.id = fmt::format("{}#{}", page.title, page.questions.size() + 1),
                         .ask = read_passage(section, "ask", lesson),
                         .when = run_condition(section, "when", lesson)};
    if (section.has("reveal") || section.has("inside"))
        question.reveal = read_anchor_inside(section, "reveal");
    for (const TomlSection& choice : section.sections("choice")) {
        choice.allow_only({"text", "answer", "right", "not_guaranteed"});
        question.choices.push_back({.text = read_passage(choice, "text", lesson),
                                    .answer = read_passage(choice, "answer", lesson),
                                    .right = run_condition(choice, "right", lesson),
                                    .not_guaranteed = run_condition(choice, "not_guaranteed", lesson)});
    }
    if (question.choices.size() < 2)
        section.fail("choice", "a question needs two or more [[question.choice]]");
    page.questions.push_back(std::move(question));
}

LessonMatrix read_matrix(const TomlSection& section, const Lesson& lesson) {
    section.allow_only({"buffers", "columns", "channels"});
    const std::int64_t channels = section.has("channels") ? section.integer("channels") : 0;
    if (section.has("channels") && (channels < 1 || channels > 4))
        section.fail("channels", "expected 1 to 4");
    if (section.texts("buffers").empty()) section.fail("buffers", "expected the names of one or more arrays");
    if (section.is_integer("columns"))
        return {section.texts("buffers"), std::to_string(section.integer("columns")),
                static_cast<int>(channels), section.line_of("columns")};
    try_condition(section, "columns", lesson);
    return {section.texts("buffers"), section.text("columns"), static_cast<int>(channels),
            section.line_of("columns")};
}

Expectation read_expectation(const TomlSection& section, const Lesson& lesson) {
    section.allow_only({"when", "that"});
    try_condition(section, "that", lesson);
    return {.when = run_condition(section, "when", lesson),
            .that = section.text("that"),
            .line = section.line_of("that")};
}

}  // namespace

Lesson load_lesson(const fs::path& folder, const InputLimits& limits) {
    Lesson lesson = {.id = name_of_folder(folder), .file = folder / "lesson.toml"};
    const toml::table table = parse_toml(lesson.file, limits);
    const TomlSection top(lesson.file, table, limits.nesting);
    top.require_version(lesson_version);
    top.allow_only({"version", "title", "summary", "unit", "order", "parameter", "program", "page",
                    "question", "expect", "matrix", "fold"});
    lesson.title = top.text("title");
    lesson.summary = top.text_or("summary", "");
    lesson.unit = top.text_or("unit", "");
    lesson.order = top.has("order") ? top.integer("order") : 0;
    for (const std::string& kind : top.texts("fold")) {
        if (kind != "arguments" && kind != "printing") top.fail("fold", "expected arguments or printing");
        (kind == "arguments" ? lesson.folding.arguments : lesson.folding.printing) = true;
    }
    for (const TomlSection& section : top.sections("parameter"))
        lesson.parameters.push_back(read_parameter(section, lesson));
    for (const TomlSection& section : top.sections("program"))
        lesson.programs.push_back(read_program(section, lesson));
    if (lesson.programs.empty()) top.fail("program", "a lesson needs a [[program]]");
    if (!lesson.programs.back().when.empty())
        top.sections("program").back().fail("when", "the last program is the default, so it takes none");
    lesson.pages = split_pages(text_file_of(lesson), limits);
    for (const TomlSection& section : top.sections("page")) read_page(section, lesson);
    for (const Page& page : lesson.pages) unknowns_in(lesson, passage_of(lesson, page), {}, {});
    for (const TomlSection& section : top.sections("question")) read_question(section, lesson);
    for (const TomlSection& section : top.sections("matrix"))
        lesson.matrices.push_back(read_matrix(section, lesson));
    for (const TomlSection& section : top.sections("expect"))
        lesson.expectations.push_back(read_expectation(section, lesson));
    lesson.asks_about_cost = names_a_cost_counter(read_lesson_text(lesson.file, limits)) ||
                             names_a_cost_counter(read_lesson_text(text_file_of(lesson), limits));
    return lesson;
}

}  // namespace tutor::course
