#include "gui/panels/vote.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gui/basics/areas.h"
#include "gui/basics/prose.h"
#include "gui/basics/widgets.h"

namespace tutor::gui {
namespace {

using remote::Ballot;

/// Dark on light in either theme, with a margin and whole pixels, as a camera needs it.
void draw_qr_code(const Canvas& canvas, const Rect& room, const std::vector<std::string>& rows) {
    constexpr float margin = 2;
    const auto modules = static_cast<float>(rows.size());
    const float side = std::min(room.width, room.height);
    const float module =
        std::max(1.F, std::floor(side * canvas.scale() / (modules + 2 * margin))) / canvas.scale();
    canvas.fill({room.centre().x - side / 2, room.centre().y - side / 2, side, side}, {0xFFFFFF}, 4);
    const Canvas code =
        canvas.moved({room.centre().x - module * modules / 2, room.centre().y - module * modules / 2});
    for (std::size_t y = 0; y < rows.size(); ++y) {
        for (std::size_t x = 0; x < rows[y].size(); ++x) {
            if (rows[y][x] == '1')
                code.fill({module * static_cast<float>(x), module * static_cast<float>(y), module, module},
                          {0});
        }
    }
    canvas.describe(room, "QR code");
}

std::string votes_text(std::uint64_t count) {
    return fmt::format("{} vote{}", count, count == 1 ? "" : "s");
}

void draw_invitation(const Canvas& canvas, Rect body, const remote::ClassState& state, const Ballot& ballot) {
    const Theme& theme = canvas.theme();
    const std::string round = ballot.round > 1 ? fmt::format("Round {}: ", ballot.round) : "";
    canvas.text(body.cut_top(30), round + votes_text(ballot.count) + " so far",
                {Face::sans_bold, title_text, theme.accent.ink});
    canvas.text(body.cut_top(24), "Vote on your phone:", {Face::sans, large_text, theme.text});
    draw_wrapped(canvas, {body.x, body.y}, body.width, state.link,
                 {Face::mono_bold, normal_text, theme.text});
}

/// The round before, if there was one, is a thin outline above each bar.
void draw_vote_bars(const Canvas& canvas, Rect body, const Ballot& ballot, std::optional<std::size_t> right) {
    const Theme& theme = canvas.theme();
    const bool has_earlier = ballot.earlier_votes.size() == ballot.votes.size();
    const auto share = [](const std::vector<std::uint64_t>& votes, std::size_t choice) {
        return static_cast<float>(votes[choice]) /
               static_cast<float>(std::max<std::uint64_t>(1, std::reduce(votes.begin(), votes.end())));
    };
    canvas.text(body.cut_top(20),
                has_earlier ? fmt::format("{} in round {}, and round {} in outline", votes_text(ballot.count),
                                          ballot.round, ballot.round - 1)
                            : votes_text(ballot.count),
                {Face::sans_bold, normal_text, theme.text});
    const float pitch =
        std::min(30.F, body.height / static_cast<float>(std::max<std::size_t>(1, ballot.votes.size())));
    for (std::size_t choice = 0; choice < ballot.votes.size(); ++choice) {
        Rect row = body.cut_top(pitch);
        const Colour ink = choice == right ? theme.good.ink : theme.accent.ink;
        canvas.text(row.cut_left(20), std::string(1, static_cast<char>('A' + choice)),
                    {Face::sans_bold, large_text, theme.text});
        const Rect tick = row.cut_left(18);
        if (choice == right) draw_icon(canvas, Icon::tick, tick.centre(), ink);
        const std::string before = has_earlier ? fmt::format("{} → ", ballot.earlier_votes[choice]) : "";
        canvas.text(
            row.cut_right(has_earlier ? 140 : 96),
            fmt::format("{}{} ({:.0f}%)", before, ballot.votes[choice], 100 * share(ballot.votes, choice)),
            {Face::sans_bold, normal_text, theme.text}, Align::right);
        row = row.inset(2, 2);
        if (has_earlier) {
            const Rect thin = row.cut_top(row.height * 0.36F);
            canvas.outline(
                Rect(thin).cut_left(std::max(2.F, thin.width * share(ballot.earlier_votes, choice))),
                theme.muted);
            row.cut_top(1);
        }
        canvas.fill(row.cut_left(std::max(2.F, row.width * share(ballot.votes, choice))), ink, 2);
    }
}

}  // namespace

VoteRequest draw_vote(const Canvas& window, const Rect& rect, const workbench::ClassLink& link,
                      std::optional<std::size_t> right) {
    const Canvas canvas = window.named("vote");
    draw_card(canvas, rect);
    const remote::ClassState& state = link.state();
    if (!link.is_connected() || !state.ballot) {
        draw_placeholder(canvas, rect, link.is_connected() ? "No vote is open." : "Connecting to the class…");
        return {};
    }
    const Ballot& ballot = *state.ballot;
    VoteRequest request;
    Rect body = rect.inset(6, 6);
    Rect buttons = body.cut_right(92);
    body.cut_right(10);
    const bool pressed =
        text_button(canvas, buttons.cut_top(30), ballot.is_open ? "Show bars" : "Vote again",
                    {.primary = ballot.is_open,
                     .tip = ballot.is_open ? "End this round. The right answer stays hidden."
                                           : "Another round, after the class has talked it over"});
    (ballot.is_open ? request.reveal : request.again) = pressed;
    buttons.cut_top(6);
    request.save =
        text_button(canvas, buttons.cut_top(30), "Save CSV", {.tip = "The tallies of every round so far"});
    if (!ballot.is_open) {
        draw_vote_bars(canvas, body.inset(6, 0), ballot, right);
        return request;
    }
    const Rect code = body.cut_left(body.height);
    draw_qr_code(canvas, code, state.qr_code);
    const Touch touch = canvas.touch("QR code", code);
    if (touch.hovered) show_tooltip(canvas, "Click to enlarge it");
    request.enlarge = touch.clicked;
    body.cut_left(10);
    draw_invitation(canvas, body, state, ballot);
    return request;
}

void draw_large_qr_code(const Canvas& window, const Rect& room, const remote::ClassState& state) {
    const Overlay overlay("large QR code");
    const Canvas canvas = window.named("large code");
    draw_card(canvas, room);
    Rect body = room.inset(16, 12);
    canvas.text(body.cut_bottom(26),
                votes_text(state.ballot.value_or(Ballot()).count) + " so far. Any key goes back.",
                {Face::sans, large_text, canvas.theme().muted}, Align::centre);
    canvas.text(body.cut_bottom(36), state.link, {Face::mono_bold, title_text, canvas.theme().text},
                Align::centre);
    draw_qr_code(canvas, body, state.qr_code);
}

}  // namespace tutor::gui
