#include "export/page_html.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "course/bookmark.h"
#include "course/page_text.h"
#include "course/question.h"
#include "export/kernel_html.h"
#include "export/run_html.h"
#include "export/step_view.h"
#include "export/text_html.h"
#include "views/picture/layout.h"

namespace tutor::exporting {
namespace {

using course::Page;

Position opening_of(const Page& page, const Trace& trace) {
    return course::position_of({page.at}, trace);
}

Position closing_of(const Page& page, const Trace& trace) {
    return course::position_of({page.through.value_or(page.at)}, trace);
}

/// Where the anchor leads from this page, as the script numbers positions.
std::string number_of(const course::Anchor& anchor, std::size_t page, const Preset& preset) {
    const auto stop = preset.inside.find(page, anchor);
    return stop ? stop_number(preset.inside, *stop)
                : std::to_string(course::position_of({anchor}, preset.trace).step);
}

/// Each choice opens to its own answer, which needs no script.
Markup question_html(const course::Lesson& lesson, const course::Question& question, std::size_t page,
                     const Preset& preset) {
    const auto posed = pose(lesson, question, preset.values, preset.trace);
    if (!posed || !posed->right) return {};
    Markup choices;
    for (std::size_t index = 0; index < posed->choices.size(); ++index) {
        const bool right = index == posed->right;
        choices += markup(
            R"(<li><details class="choice {}"><summary>{}</summary><p><strong>{}</strong> {}</p></details></li>)",
            right ? "right" : "wrong", phrase_html(posed->choices[index].text), right ? "Right." : "No.",
            phrase_html(posed->choices[index].answer));
    }
    const Markup reveal = question.reveal
                              ? markup(R"( data-reveal="{}")", number_of(*question.reveal, page, preset))
                              : Markup();
    return markup(R"(<section class="question"{}><div class="ask">{}</div><ol>{}</ol></section>)", reveal,
                  prose_html(posed->ask), choices);
}

/// Presets for which the page reads alike share one text. Only the page's own is shown at first.
Markup page_versions_html(const Recording& recording, const course::Lesson& lesson, std::size_t number) {
    std::map<Markup, std::vector<std::size_t>> presets_by_text;
    for (std::size_t index = 0; index < recording.presets.size(); ++index) {
        const Preset& preset = recording.presets[index];
        const Page& page = lesson.pages[number];
        Markup text = prose_html(page_text(lesson, page, preset.values, preset.trace));
        for (const course::Question& question : page.questions)
            text += question_html(lesson, question, number, preset);
        presets_by_text[text].push_back(index);
    }
    Markup html;
    for (const auto& [text, presets] : presets_by_text) {
        const bool is_own = std::ranges::count(presets, recording.page_presets[number]) > 0;
        html += markup(R"(<div class="telling" data-runs="{}"{}>{}</div>)",
                       fmt::to_string(fmt::join(presets, " ")), is_own ? "" : " hidden", text);
    }
    return html;
}

/// A page may tell its reader to move a control, and a recording has only a few of its settings.
Markup recorded_settings_html(const Recording& recording, const course::Lesson& lesson, const Page& page) {
    Markup html;
    for (const course::Parameter& parameter : parameters_named(lesson, page)) {
        std::set<course::Value> values;
        for (const Preset& preset : recording.presets) values.insert(value_of(parameter, preset.values));
        if (has_few_settings(parameter) && values.size() == ends_of(parameter).size()) continue;
        std::vector<std::string> texts;
        texts.reserve(values.size());
        for (const course::Value& value : values) texts.push_back(value_text(parameter, value));
        html += markup(R"(<p class="recorded">This recording has <em>{}</em> only at {}.</p>)",
                       parameter.label, fmt::to_string(fmt::join(texts, " or ")));
    }
    return html;
}

/// Without a script the runs are far below, so each page brings its own picture.
Markup still_html(const Page& page, std::size_t number, const Preset& preset, std::string_view run,
                  PictureParts& parts) {
    const Trace& trace = preset.trace;
    const bool asks = !page.questions.empty();
    if (const auto index = preset.inside.find(number, asks ? page.at : page.through.value_or(page.at))) {
        const KernelStop& stop = preset.inside.stops[*index];
        return markup(R"(<noscript><div class="still">{}{}</div></noscript>)", stop_caption_html(trace, stop),
                      stop_html(stop));
    }
    if (asks && trace.steps.empty()) return {};
    const Position position = asks ? opening_of(page, trace) : closing_of(page, trace);
    return markup(
        R"(<noscript><div class="still">{}{}</div><p><a href="#{}">This step in the run</a></p></noscript>)",
        caption_html(trace, position),
        parts.add(lay_out(trace, compact_plan(trace, page_picture_width, preset.shapes), position, {},
                          preset.thumbnails)),
        step_id(run, position));
}

Markup page_html(const Recording& recording, const course::Lesson& lesson, std::size_t number,
                 std::string_view id, PictureParts& parts) {
    const Page& page = lesson.pages[number];
    std::vector<std::string> openings;
    std::vector<std::string> closings;
    for (const Preset& preset : recording.presets) {
        openings.push_back(number_of(page.at, number, preset));
        closings.push_back(number_of(page.through.value_or(page.at), number, preset));
    }
    const std::size_t own = recording.page_presets[number];
    const bool withholds = page.through || page.at.kind == course::Anchor::Kind::start;
    return markup(
        "<section class=\"page\" id=\"{}-page-{}\" data-run=\"{}\" data-at=\"{}\" data-through=\"{}\"{}{}>"
        "<h3>{} <small>page {} of {}</small></h3>{}{}{}</section>\n",
        id, number + 1, own, fmt::to_string(fmt::join(openings, " ")),
        fmt::to_string(fmt::join(closings, " ")), withholds ? " data-withholds" : "",
        page.shows_compiler_messages ? " data-messages" : "", page.title, number + 1, lesson.pages.size(),
        page_versions_html(recording, lesson, number), recorded_settings_html(recording, lesson, page),
        still_html(page, number, recording.presets[own], run_id(id, own), parts));
}

}  // namespace

Markup pages_html(const Recording& recording, std::string_view id, PictureParts& parts) {
    if (!recording.lesson) return {};
    Markup pages;
    for (std::size_t number = 0; number < recording.lesson->pages.size(); ++number)
        pages += page_html(recording, *recording.lesson, number, id, parts);
    return markup(R"(<div class="pages">{}</div>)", pages);
}

std::vector<Position> page_positions(const Recording& recording, const Trace& trace) {
    std::vector<Position> positions;
    if (!recording.lesson) return positions;
    for (const Page& page : recording.lesson->pages) {
        positions.insert(positions.end(), {opening_of(page, trace), closing_of(page, trace)});
        for (const course::Question& question : page.questions) {
            if (question.reveal) positions.push_back(course::position_of({*question.reveal}, trace));
        }
    }
    return positions;
}

}  // namespace tutor::exporting
