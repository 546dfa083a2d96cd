#include "export/html.h"

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "export/page_html.h"
#include "export/run_html.h"
#include "export/svg_surface.h"
#include "export/text_html.h"

namespace tutor::exporting {
namespace {

constexpr std::size_t listings_bytes = 600'000;

/// A source file, which several presets may share.
struct Listing {
    const SourceFile* file = nullptr;
    std::vector<int> marked;
    std::string compared_with;
    std::set<int> visited;
};

std::set<int> visited_lines(const Trace& trace, int file) {
    std::set<int> lines;
    const auto visit = [&](Location where) {
        if (where.file == file && where.line != 0) lines.insert(where.line);
    };
    for (const Step& step : trace.steps) visit(step.where);
    for (const CompilerMessage& message : trace.program.messages) visit(message.where);
    for (const Finding& finding : trace.findings) {
        visit(finding.where);
        for (const Remark& remark : finding.consequences) visit(remark.where);
    }
    visit(trace.ending.where);
    return lines;
}

std::string listing_id(std::string_view id, std::size_t index) {
    return fmt::format("{}-source-{}", id, index + 1);
}

/// Returns the id of each of the preset's sources.
std::vector<std::string> add_listings(const Preset& preset, std::string_view id,
                                      std::vector<Listing>& listings) {
    std::vector<std::string> ids;
    for (const SourceFile& file : preset.trace.program.sources) {
        Listing listing{&file};
        if (ids.empty()) listing = {&file, preset.marked_lines, preset.compared_with};
        const std::size_t index =
            std::ranges::find_if(listings,
                                 [&](const Listing& other) {
                                     return *other.file == file &&
                                            other.compared_with == listing.compared_with;
                                 }) -
            listings.begin();
        if (index == listings.size()) listings.push_back(listing);
        listings[index].visited.merge(visited_lines(preset.trace, static_cast<int>(ids.size())));
        for (const KernelStop& stop : preset.inside.stops) {
            if (stop.scene.line.file == std::ssize(ids)) listings[index].visited.insert(stop.scene.line.line);
        }
        ids.push_back(listing_id(id, index));
    }
    return ids;
}

/// An export's source is the same on every page, so it spares every line that any page needs.
std::vector<course::Fold> folds_of(const Listing& listing, const course::Lesson& lesson) {
    std::vector<int> needed(listing.visited.begin(), listing.visited.end());
    for (const course::Page& page : lesson.pages)
        std::ranges::copy(course::lines_holding(listing.file->text, page.lines), std::back_inserter(needed));
    return folds_sparing(course::outline_of(listing.file->text, lesson.folding).folds, needed);
}

Markup listings_html(const Recording& recording, const std::vector<Listing>& listings, std::string_view id) {
    Markup html;
    for (std::size_t index = 0; index < listings.size(); ++index) {
        const Listing& listing = listings[index];
        const auto folds =
            recording.lesson ? folds_of(listing, *recording.lesson) : std::vector<course::Fold>();
        Markup key = listing.marked.empty()
                         ? Markup()
                         : markup(" <small>+ differs from {}</small>", listing.compared_with);
        if (!folds.empty()) key += markup(R"(<label><input type="checkbox" class="unfold"> Unfold</label>)");
        const Markup lines = html.code.size() < listings_bytes
                                 ? listing_html(listing.file->text, listing.visited, listing.marked, folds)
                                 : markup("<p>This file is left out, to keep the export small.</p>");
        html += markup("<section class=\"source\" id=\"{}\"><h3>{}{}</h3>{}</section>\n",
                       listing_id(id, index), listing.file->name, key, lines);
    }
    return html;
}

Markup run_heading(const Recording& recording, const Preset& preset) {
    if (recording.lesson) {
        Markup values;
        for (const course::Parameter& parameter : recording.lesson->parameters) {
            values += markup(R"(<data value="{}" data-label="{}"{}></data>)",
                             value_text(parameter, value_of(parameter, preset.values)), parameter.label,
                             parameter.kind == course::Parameter::Kind::integer ? " data-slides" : "");
        }
        return markup("<h3>The run: <span>{}</span>{}</h3>", preset.label, values);
    }
    std::string arguments;
    for (const std::string& argument : preset.trace.arguments) arguments += " " + argument;
    return markup("<h3>The run{}{}</h3>", arguments.empty() ? "" : " with", shortened(arguments, 200));
}

std::string title_of(const Recording& recording) {
    if (recording.lesson) return recording.lesson->title;
    const auto& sources = recording.presets.front().trace.program.sources;
    return sources.empty() ? "A CUDA program" : sources.front().name;
}

/// Every id in it starts with `id`. Its runs share `step_bytes` for their steps.
Markup lesson_html(const Recording& recording, const std::string& id, std::size_t step_bytes,
                   PictureParts& parts) {
    std::vector<Listing> listings;
    Markup runs;
    for (std::size_t index = 0; index < recording.presets.size(); ++index) {
        const Preset& preset = recording.presets[index];
        runs += run_html(preset.trace,
                         {run_id(id, index), run_heading(recording, preset), preset.build_command,
                          add_listings(preset, id, listings), page_positions(recording, preset.trace),
                          step_bytes / recording.presets.size(), recording.lesson.has_value(), &preset.inside,
                          preset.shapes, preset.thumbnails},
                         parts);
    }
    const Markup summary = recording.lesson ? markup("<p>{}</p>", recording.lesson->summary) : Markup();
    return markup(R"(<article class="lesson" id="{}"><header><h2>{}</h2>{}</header>
{}<div class="runs">{}</div><div class="sources">{}</div></article>
)",
                  id, title_of(recording), summary, pages_html(recording, id, parts), runs,
                  listings_html(recording, listings, id));
}

constexpr std::size_t lesson_step_bytes = 1'500'000;
constexpr std::size_t course_step_bytes = 8'000'000;

Markup asset(std::string_view name) {
    return {read_file(data_folder() / "export" / name)};
}

std::string lesson_id(std::size_t index) {
    return fmt::format("lesson-{}", index + 1);
}

Markup contents_html(std::span<const Recording> recordings) {
    if (recordings.size() < 2) return {};
    Markup items;
    for (std::size_t index = 0; index < recordings.size(); ++index)
        items += markup(R"(<li><a href="#{}">{}</a></li>)", lesson_id(index), title_of(recordings[index]));
    return markup(R"(<nav class="contents" aria-label="Lessons"><ol>{}</ol></nav>)", items);
}

}  // namespace

std::string html_document(std::span<const Recording> recordings) {
    PictureParts parts;
    Markup lessons;
    for (std::size_t index = 0; index < recordings.size(); ++index) {
        const std::size_t share = std::min(lesson_step_bytes, course_step_bytes / recordings.size());
        lessons += lesson_html(recordings[index], lesson_id(index), share, parts);
    }
    const std::string title =
        recordings.size() == 1 ? title_of(recordings.front()) : "How data reaches a GPU";
    // The policy has the browser refuse any request, whatever the file may come to hold.
    return markup(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0} · CUDA Tutor</title>
<style>
{1}
{2}</style>
<script>document.documentElement.className = "loading";</script>
</head>
<body>
<svg class="parts" aria-hidden="true"><defs>
{3}</defs></svg>
<header class="top"><h1>{0}</h1>
<p class="about">A recording made by CUDA Tutor. Nothing here runs code.</p></header>
{4}<main>
{5}</main>
{6}<script>
{7}</script>
</body>
</html>
)",
                  title, palette_css(), asset("export.css"), parts.definitions(), contents_html(recordings),
                  lessons, asset("controls.html"), asset("export.js"))
        .code;
}

}  // namespace tutor::exporting
