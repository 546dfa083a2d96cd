#include "course/page_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "course/facts.h"

namespace tutor::course {
namespace {

/// Holds an answer's place while the Markdown is parsed, so that the answer is never read as Markdown.
/// Unicode keeps these two characters for private use.
std::string marker_for(std::size_t index) {
    return fmt::format("\uE000{}\uE001", index);
}

struct FilledText {
    std::string markdown;
    std::vector<std::string> answers;
    std::vector<std::string> unknowns;
};

class PlaceholderFiller {
public:
    explicit PlaceholderFiller(NameLookup lookup) : lookup_(std::move(lookup)) {}

    void read_line(std::string_view line) {
        const std::size_t before = filled_.markdown.size();
        const bool has_tag = contains(line, "{{");
        for (std::size_t open = 0; (open = line.find("{{")) != std::string_view::npos;) {
            const std::size_t close = line.find("}}", open);
            if (close == std::string_view::npos) throw BadExpression("{{ has no }} on its line");
            write(line.substr(0, open));
            read_tag(trim(line.substr(open + 2, close - open - 2)));
            line.remove_prefix(close + 2);
        }
        write(line);
        // A line that holds only `if`, `else` or `end` must not end a paragraph.
        if (has_tag && trim(std::string_view(filled_.markdown).substr(before)).empty()) {
            filled_.markdown.resize(before);
        } else {
            write("\n");
        }
    }

    FilledText finish() {
        if (!branches_.empty()) throw BadExpression("an {{if}} from here on has no {{end}}");
        return std::move(filled_);
    }

private:
    struct Branch {
        bool shown = false;
        bool settled = false;  ///< No later `else` may be shown.
    };

    void write(std::string_view text) {
        if (is_shown()) filled_.markdown += text;
    }

    bool is_shown() const { return branches_.empty() || branches_.back().shown; }

    Answer ask(std::string_view expression, bool needed) {
        Answer answer = evaluate(expression, lookup_);
        if (needed && !truth_of(answer)) filled_.unknowns.emplace_back(trim(expression));
        return answer;
    }

    void choose(std::string_view condition) {
        Branch& branch = branches_.back();
        const auto truth = truth_of(ask(condition, !branch.settled));
        branch.shown = !branch.settled && truth == true;
        branch.settled = branch.settled || truth != false;
    }

    void read_tag(std::string_view tag) {
        const bool is_else = tag == "else" || tag.starts_with("else if ");
        if (branches_.empty() && (is_else || tag == "end"))
            throw BadExpression(fmt::format("{{{{{}}}}} has no {{{{if}}}}", tag));
        if (tag.starts_with("if ")) {
            branches_.push_back({.settled = !is_shown()});
            choose(tag.substr(3));
        } else if (is_else) {
            choose(tag == "else" ? "1" : tag.substr(8));
        } else if (tag == "end") {
            branches_.pop_back();
        } else {
            write(marker_for(filled_.answers.size()));
            filled_.answers.push_back(answer_text(ask(tag, is_shown())));
        }
    }

    NameLookup lookup_;
    FilledText filled_;
    std::vector<Branch> branches_;
};

FilledText fill(const Lesson& lesson, const Passage& passage, const Values& values, const Trace& trace) {
    PlaceholderFiller filler(lookup_for(lesson, values, trace));
    int number = passage.line;
    try {
        for (const std::string_view line : split_lines(passage.text)) {
            filler.read_line(line);
            ++number;
        }
        number = passage.line;
        return filler.finish();
    } catch (const BadExpression& mistake) {
        throw LessonError(fmt::format("{}:{}: {}", passage.file.string(), number, mistake.what()));
    }
}

}  // namespace

std::vector<MarkdownBlock> passage_text(const Lesson& lesson, const Passage& passage, const Values& values,
                                        const Trace& trace) {
    const FilledText filled = fill(lesson, passage, values, trace);
    std::vector<MarkdownBlock> blocks = parse_markdown(filled.markdown);
    const auto put_answers = [&](std::vector<TextRun>& runs) {
        for (TextRun& run : runs) {
            for (std::size_t index = 0; index < filled.answers.size() && contains(run.text, "\uE000");
                 ++index) {
                run.text = replace_all(std::move(run.text), marker_for(index), filled.answers[index]);
            }
        }
    };
    for (MarkdownBlock& block : blocks) {
        put_answers(block.runs);
        for (std::vector<TextRun>& cell : block.cells) put_answers(cell);
    }
    return blocks;
}

std::vector<Parameter> parameters_named(const Lesson& lesson, const Page& page) {
    std::string words = page.text;
    for (const Question& question : page.questions) {
        words += question.ask.text;
        for (const Choice& choice : question.choices) words += choice.answer.text;
    }
    // A label may be broken over two lines.
    words = replace_all(std::move(words), "\n", " ");
    std::vector<Parameter> named = lesson.parameters;
    std::erase_if(named, [&](const Parameter& each) { return !contains(words, "*" + each.label + "*"); });
    return named;
}

Passage passage_of(const Lesson& lesson, const Page& page) {
    return {text_file_of(lesson), page.line, page.text};
}

std::vector<MarkdownBlock> page_text(const Lesson& lesson, const Page& page, const Values& values,
                                     const Trace& trace) {
    return passage_text(lesson, passage_of(lesson, page), values, trace);
}

std::vector<std::string> unknowns_in(const Lesson& lesson, const Passage& passage, const Values& values,
                                     const Trace& trace) {
    return fill(lesson, passage, values, trace).unknowns;
}

}  // namespace tutor::course
