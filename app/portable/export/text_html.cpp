#include "export/text_html.h"

#include <algorithm>

#include "views/picture/syntax.h"

namespace tutor::exporting {
namespace {

using course::MarkdownBlock;
using picture::CodeSpan;

constexpr std::size_t most_line_bytes = 300;
constexpr std::size_t listing_bytes = 200'000;
constexpr int context_lines = 2;

std::string_view class_of(CodeSpan::Kind kind) {
    switch (kind) {
        case CodeSpan::Kind::keyword: return "keyword";
        case CodeSpan::Kind::cuda_word: return "cuda";
        case CodeSpan::Kind::literal: return "literal";
        default: return "comment";
    }
}

Markup code_html(const picture::CodeLine& line) {
    Markup html;
    for (const CodeSpan& token : line.tokens) {
        const std::string text =
            shortened(line.text.substr(token.begin, token.end - token.begin), most_line_bytes - token.begin);
        html += token.kind == CodeSpan::Kind::plain
                    ? markup("{}", text)
                    : markup(R"(<span class="{}">{}</span>)", class_of(token.kind), text);
        if (token.end > most_line_bytes) break;
    }
    return html;
}

Markup code_block_html(const MarkdownBlock& block) {
    Markup lines;
    for (const picture::CodeLine& line : picture::highlight(course::plain_text({block})))
        lines += markup("{}\n", code_html(line));
    return markup("<pre><code>{}</code></pre>", lines);
}

Markup runs_html(const std::vector<course::TextRun>& runs) {
    Markup html;
    for (const course::TextRun& run : runs) {
        Markup piece = run.text == "\n" ? markup("<br>") : markup("{}", run.text);
        if (run.code) piece = markup("<code>{}</code>", piece);
        if (run.italic) piece = markup("<em>{}</em>", piece);
        html += run.bold ? markup("<strong>{}</strong>", piece) : piece;
    }
    return html;
}

Markup runs_html(const MarkdownBlock& block) {
    Markup html = runs_html(block.runs);
    for (const auto& cell : block.cells) html += markup("{} ", runs_html(cell));
    return html;
}

/// The table that starts at `at`. Leaves `at` after it.
Markup table_html(const std::vector<MarkdownBlock>& blocks, std::size_t& at) {
    Markup rows;
    do {
        Markup cells;
        for (const auto& cell : blocks[at].cells)
            cells += markup("<{0}>{1}</{0}>", blocks[at].level == 1 ? "th" : "td", runs_html(cell));
        rows += markup("<tr>{}</tr>", cells);
    } while (++at < blocks.size() && blocks[at].kind == MarkdownBlock::Kind::table_row &&
             blocks[at].level == 0);
    return markup("<table>{}</table>", rows);
}

/// The list that starts at `at`, with the deeper lists inside it. Leaves `at` after them.
Markup list_html(const std::vector<MarkdownBlock>& blocks, std::size_t& at) {
    const MarkdownBlock& first = blocks[at];
    const auto item_level = [&] {
        return at < blocks.size() && blocks[at].kind == MarkdownBlock::Kind::list_item ? blocks[at].level
                                                                                       : -1;
    };
    Markup items;
    while (item_level() == first.level && (blocks[at].number == 0) == (first.number == 0)) {
        Markup item = runs_html(blocks[at++]);
        while (item_level() > first.level) item += list_html(blocks, at);
        items += markup("<li>{}</li>", item);
    }
    return first.number == 0 ? markup("<ul>{}</ul>", items)
                             : markup(R"(<ol start="{}">{}</ol>)", first.number, items);
}

}  // namespace

Markup prose_html(const std::vector<MarkdownBlock>& blocks) {
    Markup html;
    for (std::size_t at = 0; at < blocks.size();) {
        switch (blocks[at].kind) {
            case MarkdownBlock::Kind::list_item: html += list_html(blocks, at); break;
            case MarkdownBlock::Kind::table_row: html += table_html(blocks, at); break;
            case MarkdownBlock::Kind::code: html += code_block_html(blocks[at++]); break;
            case MarkdownBlock::Kind::heading: html += markup("<h4>{}</h4>", runs_html(blocks[at++])); break;
            case MarkdownBlock::Kind::paragraph: html += markup("<p>{}</p>", runs_html(blocks[at++])); break;
        }
    }
    return html;
}

Markup phrase_html(const std::vector<MarkdownBlock>& blocks) {
    Markup html;
    for (const MarkdownBlock& block : blocks)
        html += markup("{}{}", html.code.empty() ? "" : " ", runs_html(block));
    return html;
}

Markup listing_html(std::string_view source, const std::set<int>& visited, const std::vector<int>& marked,
                    std::span<const course::Fold> folds) {
    Markup items;
    int number = 0;
    bool skipping = false;
    for (const picture::CodeLine& line : picture::highlight(source)) {
        const auto nearest = visited.lower_bound(++number - context_lines);
        const bool is_near = nearest != visited.end() && *nearest <= number + context_lines;
        if (items.code.size() > (is_near ? 2 : 1) * listing_bytes) {
            if (!skipping) items += markup(R"(<li class="gap">Lines are left out here.</li>)");
            skipping = true;
            continue;
        }
        skipping = false;
        const bool is_marked = std::ranges::binary_search(marked, number);
        if (!folds.empty() && number > folds.front().last) folds = folds.subspan(1);
        const bool is_folded = !folds.empty() && number >= folds.front().first;
        if (is_folded && number == folds.front().first && !folds.front().summary.empty())
            items += markup(R"(<li class="fold">{}</li>)", folds.front().summary);
        items += markup(R"(<li value="{0}"{3}><{1}>{2}</{1}></li>)", number, is_marked ? "ins" : "code",
                        code_html(line), is_folded ? markup(R"( class="folded")") : Markup());
    }
    return markup(R"(<ol class="listing" tabindex="0" aria-label="Source code">{}</ol>)", items);
}

}  // namespace tutor::exporting
