#include "gui/panels/question.h"

#include <algorithm>

#include "base/text.h"
#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

using workbench::QuestionState;

constexpr float choice_gap = 6;
constexpr float choice_indent = 32;
constexpr float choice_padding = 5;

/// Why the learner's pick is right or wrong. With no pick, why the right choice is right.
std::vector<course::MarkdownBlock> reason_for(const QuestionState& asked) {
    const auto explained = asked.picked ? asked.picked : asked.posed.right;
    if (!asked.revealed || !explained) return {};
    std::vector<course::MarkdownBlock> reason = asked.posed.choices[*explained].answer;
    if (asked.picked && asked.posed.right && !reason.empty()) {
        auto& runs = reason.front().runs;
        runs.insert(runs.begin(), {asked.picked == asked.posed.right ? "Right. " : "No. ", true});
    }
    return reason;
}

float widest_word(const Canvas& canvas, const QuestionState& asked) {
    float widest = 0;
    for (const auto& choice : asked.posed.choices) {
        const std::string text = course::plain_text(choice.text);
        for (const std::string_view word : split_words(text, " \n"))
            widest = std::max(widest, canvas.width_of(word, {Face::mono, normal_text}));
    }
    return widest;
}

/// All in one row, unless that would break a word, or two to a row take less height.
std::vector<Rect> place_choices(const Canvas& canvas, Rect room, const QuestionState& asked) {
    const auto& choices = asked.posed.choices;
    const auto width_for = [&](std::size_t abreast) {
        return (room.width + choice_gap) / static_cast<float>(abreast) - choice_gap;
    };
    const auto tallest = [&](std::size_t first, std::size_t abreast) {
        float height = 0;
        for (std::size_t at = first; at < std::min(first + abreast, choices.size()); ++at)
            height = std::max(height, blocks_height(canvas, width_for(abreast) - choice_indent - 4,
                                                    choices[at].text, normal_text));
        return height;
    };
    const auto row_height = [&](std::size_t first, std::size_t abreast) {
        return tallest(first, abreast) + 2 * choice_padding + choice_gap;
    };
    float in_pairs = 0;
    for (std::size_t at = 0; at < choices.size(); at += 2) in_pairs += row_height(at, 2);
    const bool is_one_line = tallest(0, choices.size()) <= line_spacing(normal_text);
    const bool can_wrap = width_for(choices.size()) - choice_indent - 4 >= widest_word(canvas, asked);
    const std::size_t abreast =
        is_one_line || (can_wrap && row_height(0, choices.size()) <= in_pairs) ? choices.size() : 2;
    std::vector<Rect> places;
    Rect row;
    for (std::size_t at = 0; at < choices.size(); ++at) {
        if (at % abreast == 0) row = room.cut_top(row_height(at, abreast));
        places.push_back(row.cut_left(width_for(abreast)).cut_top(row.height - choice_gap));
        row.cut_left(choice_gap);
    }
    return places;
}

bool draw_choice(const Canvas& canvas, const Rect& rect, const QuestionState& asked, std::size_t index) {
    const Theme& theme = canvas.theme();
    const std::string number = std::to_string(index + 1);
    const Touch touch = asked.revealed ? Touch{} : canvas.touch("choice " + number, rect);
    const bool right = asked.revealed && asked.posed.right == index;
    const bool wrong = asked.posed.right && asked.picked == index && !right;
    const Tone tone = right ? theme.good : wrong ? theme.bad : theme.accent;
    const bool lit = right || asked.picked == index || touch.hovered;
    canvas.fill(rect, lit ? tone.wash : theme.raised, 6);
    canvas.outline(rect, lit ? tone.ink : theme.border, 6, lit ? 2 : 1);
    const Rect disc{rect.x + 6, rect.y + choice_padding, 20, 20};
    canvas.disc(disc.centre(), 10, asked.revealed && !lit ? theme.strong_border : tone.ink);
    if (right || wrong) {
        draw_icon(canvas, right ? Icon::tick : Icon::cross, disc.centre(), theme.on_ink);
        canvas.describe(disc, right ? "right:" : "wrong:");
    } else {
        canvas.text(disc, std::string(1, static_cast<char>('A' + index)),
                    {Face::sans_bold, small_text, theme.on_ink}, Align::centre);
    }
    draw_blocks(canvas, {rect.x + choice_indent, rect.y + choice_padding}, rect.width - choice_indent - 4,
                asked.posed.choices[index].text, normal_text);
    return touch.clicked;
}

std::vector<course::MarkdownBlock> in_bold(std::vector<course::MarkdownBlock> blocks) {
    for (course::MarkdownBlock& block : blocks) {
        for (course::TextRun& run : block.runs) run.bold = true;
    }
    return blocks;
}

}  // namespace

float question_height(const Canvas& window, float width, const QuestionState& asked) {
    width -= 2 * panel_padding;
    const float top = blocks_height(window, width, in_bold(asked.posed.ask), large_text) + choice_gap;
    const auto places = place_choices(window, {0, top, width, 0}, asked);
    return (places.empty() ? top : places.back().bottom()) + choice_gap +
           blocks_height(window, width, reason_for(asked), normal_text);
}

float presenters_question_zoom(const Canvas& window, const Rect& room, QuestionState asked) {
    asked.revealed = true;
    for (const float zoom : {11.F / 9, 10.F / 9}) {
        if (zoom * question_height(window.moved({}, zoom), room.width / zoom, asked) <= room.height)
            return zoom;
    }
    return 1;
}

std::optional<std::size_t> draw_question(const Canvas& window, const Rect& rect, const QuestionState& asked) {
    ScrollArea area(window.named("question"), "question", rect);
    const Canvas& canvas = area.canvas();
    const float width = rect.width - 2 * panel_padding;
    float y =
        draw_blocks(canvas, {panel_padding, 0}, width, in_bold(asked.posed.ask), large_text) + choice_gap;
    const auto places = place_choices(canvas, {panel_padding, y, width, 0}, asked);
    std::optional<std::size_t> clicked;
    for (std::size_t index = 0; index < places.size(); ++index) {
        if (draw_choice(canvas, places[index], asked, index)) clicked = index;
        y = places[index].bottom() + choice_gap;
    }
    area.set_length(y + draw_blocks(canvas, {panel_padding, y}, width, reason_for(asked), normal_text));
    return clicked;
}

}  // namespace tutor::gui
