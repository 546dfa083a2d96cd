#include "grading/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/csv.h"
#include "base/files.h"
#include "base/text.h"
#include "export/text_html.h"
#include "trace/json_writer.h"

namespace tutor::grading {
namespace {

using course::MarkedPart;
using course::marks_text;
using engine::Verdict;
using exporting::Markup;
using exporting::markup;

constexpr std::size_t most_findings_told = 5;
constexpr std::size_t most_name_bytes = 120;

const char* result_word(const Verdict& verdict) {
    constexpr const char* words[] = {"solved", "not solved", "not judged"};
    return words[static_cast<int>(verdict.kind)];
}

/// A submission that never ran has no parts of its own.
MarkedPart total_for(const course::Exercise& exercise, const Verdict& verdict) {
    return total_of(verdict.parts.empty() ? course::Marking(exercise, inputs_for(exercise, 1)).parts()
                                          : verdict.parts);
}

std::string summary_of(const course::Exercise& exercise, const Verdict& verdict) {
    if (verdict.kind == Verdict::Kind::not_judged) return "It could not be marked. " + verdict.reason;
    const MarkedPart total = total_for(exercise, verdict);
    return std::string(trim(fmt::format("{} of {} marks. {}", marks_text(total.marks),
                                        marks_text(total.out_of), verdict.reason)));
}

std::vector<Finding> findings_to_tell(const Verdict& verdict) {
    std::vector<Finding> findings = verdict.findings;
    std::erase_if(findings, [](const Finding& finding) { return finding.severity == Severity::note; });
    findings.resize(std::min(findings.size(), most_findings_told));
    return findings;
}

std::string finding_text(const Finding& finding, const Mark& mark) {
    const int file = finding.where.file;
    const std::string name =
        file > 0 && file < std::ssize(mark.sources) ? " of " + mark.sources[file].name : "";
    return fmt::format("Line {}{}: {} {}", finding.where.line, name, finding.message, finding.fix);
}

constexpr std::string_view feedback_style =
    "body{font:1rem/1.5 system-ui,sans-serif;max-width:52rem;margin:1rem auto;padding:0 1rem}"
    "table{border-collapse:collapse}td,th{padding:.3rem .8rem .3rem 0;border-bottom:1px solid #ccc;"
    "text-align:left;vertical-align:top}td:nth-child(2){white-space:nowrap}"
    ".listing{font:.85rem/1.4 monospace;overflow-x:auto;padding-left:6ch}.listing li{white-space:pre}"
    "ins{background:#ffe1dc;text-decoration:none;font-weight:bold}.comment{color:#5c6670}";

Markup feedback_page(const course::Exercise& exercise, const Mark& mark) {
    Markup body;
    for (const MarkedPart& part : mark.verdict.parts) {
        body += markup("<tr><td>{}</td><td>{} of {}</td><td>{}</td></tr>\n",
                       exporting::phrase_html(course::parse_markdown(part.name)), marks_text(part.marks),
                       marks_text(part.out_of), part.reason.empty() ? "Right." : part.reason);
    }
    if (!body.code.empty())
        body = markup("<table><tr><th>Part</th><th>Marks</th><th>Result</th></tr>\n{}</table>\n", body);
    const std::vector<Finding> findings = findings_to_tell(mark.verdict);
    if (!findings.empty()) body += markup("<h2>What went wrong</h2>\n");
    for (const Finding& finding : findings) body += markup("<p>{}</p>\n", finding_text(finding, mark));
    for (int file = 0; file < std::ssize(mark.sources); ++file) {
        std::set<int> lines;
        for (const Finding& finding : findings) {
            if (finding.where.file == file) lines.insert(finding.where.line);
        }
        body += markup("<h2>{}</h2>{}\n", mark.sources[file].name,
                       exporting::listing_html(mark.sources[file].text, lines, {lines.begin(), lines.end()}));
    }
    return markup(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}: {1}</title><style>{2}</style></head>
<body><h1>{0}</h1>
<p>For {1}, on <code>{3}</code>.</p>
<p><strong>{4}</strong></p>
{5}</body></html>
)",
                  exercise.title, mark.student, Markup{std::string(feedback_style)}, mark.submission,
                  summary_of(exercise, mark.verdict), body);
}

}  // namespace

std::string marks_csv(const course::Exercise& exercise, std::span<const Mark> marks) {
    std::vector<std::vector<std::string>> rows = {
        {"submission", "result", "inputs_passed", "inputs", "arguments", "reason"}};
    // Only with marks, so that what reads the released six columns finds no more.
    if (exercise.marks) rows[0].insert(rows[0].end(), {"student", "marks", "out_of"});
    for (const auto& [student, submission, verdict, sources] : marks) {
        rows.push_back({submission, result_word(verdict), std::to_string(verdict.inputs_passed),
                        std::to_string(exercise.inputs.size()),
                        fmt::to_string(fmt::join(verdict.arguments, " ")), verdict.reason});
        if (!exercise.marks) continue;
        const MarkedPart total = total_for(exercise, verdict);
        rows.back().insert(rows.back().end(),
                           {student, verdict.kind == Verdict::Kind::not_judged ? "" : marks_text(total.marks),
                            marks_text(total.out_of)});
    }
    return csv_text(rows);
}

void write_feedback(const course::Exercise& exercise, std::span<const Mark> marks,
                    const std::filesystem::path& folder) {
    std::set<std::string> taken;
    for (const Mark& mark : marks) {
        const std::string stem = replace_all(exporting::shortened(mark.student, most_name_bytes), "/", "-");
        std::string name = stem;
        for (int copy = 2; !taken.insert(lower_case(name)).second; ++copy)
            name = fmt::format("{}-{}", stem, copy);
        write_file(folder / (name + ".html"), feedback_page(exercise, mark).code);
    }
}

std::string gradescope_results(const course::Exercise& exercise, const Mark& mark) {
    std::string output = summary_of(exercise, mark.verdict);
    for (const Finding& finding : findings_to_tell(mark.verdict))
        output += "\n" + finding_text(finding, mark);
    JsonWriter json;
    json.object([&] {
        json("score", total_for(exercise, mark.verdict).marks)("output", output)("output_format", "text");
        json("test_output_format", "text")("test_name_format", "text");
        json.list("tests", mark.verdict.parts, [&](const MarkedPart& part) {
            json("name", part.name)("score", part.marks)("max_score", part.out_of);
            json("status", part.reason.empty() ? "passed" : "failed")("output", part.reason);
        });
    });
    return json.text() + "\n";
}

}  // namespace tutor::grading
