#include "findings/bounds.h"

namespace tutor::findings {
namespace {

void add_bounds(Tokens condition, const std::optional<Guard>& guard, std::vector<Bound>& bounds) {
    const bool negated = guard && guard->exit != nullptr;
    for (Tokens part : split(condition, {"&&", "||"})) {
        if (!part.empty() && part[0].closer == &part.back()) {
            add_bounds(inside(part[0]), guard, bounds);
            continue;
        }
        const auto sides = split(part, {"<", "<=", ">", ">="});
        if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) continue;
        const Token* const comparison = sides[1].data() - 1;
        bounds.push_back({sides[0], comparison, sides[1], comparison->text.starts_with('<') != negated,
                          comparison->text.ends_with('=') != negated, guard});
    }
}

}  // namespace

bool ends_in_minus_one(Tokens limit) {
    return limit.size() >= 3 && limit.back().is("1") && limit[limit.size() - 2].is("-");
}

std::vector<Bound> bounds_at(const SourceCode& code, Tokens line) {
    std::vector<Bound> bounds;
    if (line.empty()) return bounds;
    const Token* last = &line.back();
    while (last > line.data() && last->is("}")) --last;
    for (const Guard& guard : code.guards_of(*last)) add_bounds(guard.condition, guard, bounds);
    if (const Token* const question = find_token(line, "?")) {
        const Token* first = question;
        while (first > line.data() && first - 1 != question->parent && !(first - 1)->is("=")) --first;
        add_bounds({first, question}, std::nullopt, bounds);
    }
    return bounds;
}

}  // namespace tutor::findings
