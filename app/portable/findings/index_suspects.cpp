// Slips in the indices of a line, and in the bounds that guard it.
#include <fmt/format.h>

#include <charconv>

#include "findings/axes.h"
#include "findings/bounds.h"

namespace tutor::findings {
namespace {

/// A line, with the definitions and the bounds of the names in it.
class IndexedLine {
public:
    IndexedLine(const History& history, Location where)
        : code(history.source(where)),
          line(code.line(where.line)),
          definitions(code.definitions_behind(line)),
          bounds(bounds_at(code, line)) {
        std::erase_if(bounds, [&](const Bound& bound) {
            return std::ranges::none_of(bound.value, [&](const Token& token) { return uses(token); });
        });
    }

    /// The innermost upper bound of exactly this name.
    const Bound* bound_of(std::string_view name) const {
        const Bound* found = nullptr;
        for (const Bound& bound : bounds)
            found = bound.is_upper && text_of(bound.value) == name ? &bound : found;
        return found;
    }

    /// The axis along which the name differs from thread to thread, or 0.
    char axis_of(const Token& name) const {
        if (axis_at(name) != 0) return axis_at(name);
        for (const Definition& definition : code.definitions_behind({&name, 1})) {
            if (const Token* thread = find_token(definition.value, "threadIdx")) return axis_at(*thread);
        }
        return 0;
    }

    std::vector<Tokens> expressions() const {
        std::vector<Tokens> all{line};
        for (const Definition& definition : definitions) all.push_back(definition.value);
        return all;
    }

    const SourceCode& code;
    Tokens line;
    std::vector<Definition> definitions;
    std::vector<Bound> bounds;

private:
    bool uses(const Token& name) const {
        return name.is_word() && std::ranges::any_of(expressions(), [&](Tokens each) {
                   return find_token(each, name.text) != nullptr;
               });
    }
};

bool starts_at(const Bound& bound, std::string_view first) {
    const Tokens start = bound.guard ? bound.guard->start : Tokens();
    return start.size() >= 3 && start.back().is(first) && start[start.size() - 2].is("=") &&
           start[start.size() - 3].is(text_of(bound.value));
}

std::optional<Suspect> includes_its_limit(const IndexedLine& at, bool upper) {
    for (const Bound& bound : at.bounds) {
        const bool is_counted_loop =
            bound.guard && !bound.guard->start.empty() && at.axis_of(bound.value[0]) == 0;
        if (!bound.is_inclusive || bound.is_upper != upper || ends_in_minus_one(bound.limit) ||
            (is_counted_loop && !starts_at(bound, "0")) ||
            (!upper && (text_of(bound.limit) != "0" || bound.value.size() > 1)))
            continue;
        return as_inclusive(at.code, bound);
    }
    return std::nullopt;
}

std::optional<Suspect> stops_short(const IndexedLine& at) {
    for (const Bound& bound : at.bounds) {
        if (bound.is_upper && !bound.is_inclusive && ends_in_minus_one(bound.limit))
            return as_one_short(at.code, bound);
        if (starts_at(bound, "1") && !bound.is_inclusive &&
            split(inside(*(bound.guard->keyword + 1)), {"++", "+="}).size() > 1)
            return as_starting_at_one(at.code, bound);
    }
    return std::nullopt;
}

/// `row * stride + column`
struct RowIndex {
    const Token* row;
    const Token* stride;
    const Token* column;
};

std::vector<RowIndex> row_indices(const IndexedLine& at) {
    std::vector<RowIndex> found;
    for (const Tokens expression : at.expressions()) {
        for (const Token& times : expression) {
            if (!times.is("*") || &times < expression.data() + 1 || !(&times - 1)->is_word() ||
                !(&times + 1)->is_word())
                continue;
            const Token* const left = &times - 1;
            const Token* const right = &times + 1;
            const Token* column = (right + 1)->is("+") ? right + 2 : (left - 1)->is("+") ? left - 2 : nullptr;
            if (column == nullptr || at.bound_of(column->text) == nullptr) continue;
            if (at.bound_of(left->text) != nullptr) found.push_back({left, right, column});
            if (at.bound_of(right->text) != nullptr) found.push_back({right, left, column});
        }
    }
    return found;
}

class KernelLine {
public:
    KernelLine(const History& history, StepIndex step, Location where)
        : history_(history), step_(step), launch_(*history.step(step).launch), at_(history, where) {
        if (!at_.line.empty())
            body_ = SourceCode::function_around(at_.line.back().is("}") && at_.line.size() > 1
                                                    ? at_.line[at_.line.size() - 2]
                                                    : at_.line.back());
    }

    std::optional<Suspect> suspect(Symptom symptom) const {
        using enum Symptom;
        std::optional<Suspect> found =
            suspect_swap(history_, step_, symptom == unwritten || symptom == past_the_end);
        if (!found) found = suspect_axis(at_.code, body_, launch_);
        if (!found && symptom != gap) found = includes_its_limit(at_, symptom != before_the_start);
        if (!found && symptom != before_the_start) found = wrong_stride(symptom);
        if (!found && (symptom == gap || symptom == unwritten)) found = stops_short(at_);
        if (!found && (symptom == past_the_end || symptom == overlap)) found = lacks_bound(symptom);
        if (!found && symptom == overlap) found = ignores_block();
        return found;
    }

private:
    std::optional<std::uint64_t> value_of(Tokens expression) const {
        if (expression.size() != 1) return std::nullopt;
        for (const RegionId id : launch_.arguments) {
            if (expression[0].is(history_.region(id).name)) return history_.value({id}, after(step_));
        }
        if (const auto constant = at_.code.definition_of(expression[0])) return value_of(constant->value);
        const std::string_view digits = expression[0].text;
        std::uint64_t number = 0;
        return std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc()
                   ? std::optional(number)
                   : std::nullopt;
    }

    bool is_integer(RegionId id) const {
        const TypeKind kind = history_.type(history_.region(id).type).kind;
        return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
    }

    /// Whether the grid was made for this many along the axis.
    bool fits(std::optional<std::uint64_t> count, char axis) const {
        return axis != 0 && count && threads_along(launch_, axis) - *count < size_along(launch_.block, axis);
    }

    Suspect wrong_limit(const Bound& bound, std::string_view right) const {
        return {at_.code.where(*bound.comparison),
                fmt::format("{} compares with the wrong size.", text_of(bound.whole())),
                fmt::format("Compare {} with {}.", text_of(bound.value), right),
                at_.code.replace(bound.limit, right)};
    }

    /// A size that the kernel is given and never uses.
    std::string_view unused_size() const {
        for (const RegionId id : launch_.arguments) {
            if (is_integer(id) && find_token(body_, history_.region(id).name) == nullptr)
                return history_.region(id).name;
        }
        return {};
    }

    std::optional<Suspect> wrong_stride(Symptom symptom) const {
        for (const auto [row, stride, column] : row_indices(at_)) {
            const Bound& rows = *at_.bound_of(row->text);
            const Bound& columns = *at_.bound_of(column->text);
            const auto step = value_of({stride, 1});
            const auto width = value_of(columns.limit);
            const bool share_limit = text_of(rows.limit) == text_of(columns.limit);
            if (share_limit && step == width && !unused_size().empty())
                return wrong_limit(rows, unused_size());
            const bool steps_by_height = text_of(rows.limit) == stride->text;
            // A longer step leaves padding, which is often meant.
            const bool is_grid_for_step =
                !fits(width, at_.axis_of(*column)) && fits(step, at_.axis_of(*column));
            if (!step || !width || step == width ||
                (*step > *width && symptom == Symptom::gap && !steps_by_height &&
                 !(share_limit && is_grid_for_step)))
                continue;
            if (share_limit) return wrong_limit(columns, stride->text);
            if (steps_by_height && is_grid_for_step)
                return Suspect{at_.code.where(*columns.comparison),
                               fmt::format("{} and {} have each other's bounds.", row->text, column->text),
                               fmt::format("Compare {} with {}, and {} with {}.", column->text, stride->text,
                                           row->text, text_of(columns.limit))};
            const bool may_be_swapped = steps_by_height && at_.axis_of(*row) == 'x';
            Suspect suspect{
                at_.code.where(*stride),
                fmt::format("This index steps from one {} to the next by {} ({}), but {} runs up to {} ({}).",
                            row->text, stride->text, *step, column->text, text_of(columns.limit), *width),
                fmt::format("Write {} * {} + {}.", row->text, text_of(columns.limit), column->text)};
            if (may_be_swapped) {
                suspect.fix = fmt::format("Write {0} * {1} + {2}, or for a transpose {2} * {3} + {0}.",
                                          column->text, stride->text, row->text, text_of(columns.limit));
            } else {
                suspect.edit = at_.code.replace({stride, 1}, text_of(columns.limit));
            }
            return suspect;
        }
        return std::nullopt;
    }

    /// A thread's index that nothing compares, along an axis that has spare threads.
    std::optional<Suspect> lacks_bound(Symptom symptom) const {
        for (const Definition& index : at_.definitions) {
            const Token* const thread = find_token(index.value, "blockIdx");
            const auto is_bounded = [&](const Bound& bound) {
                return bound.is_upper && at_.code.depends_on(bound.value, index.name->text);
            };
            if (thread == nullptr || std::ranges::any_of(at_.bounds, is_bounded)) continue;
            const std::string_view size = size_for(axis_at(*thread));
            if (size.empty()) continue;
            const std::string_view name = index.name->text;
            const std::string check = fmt::format("{} < {}", name, size);
            Suspect suspect{at_.code.where(at_.line[0]),
                            fmt::format("Nothing keeps {} below {}.", name, size),
                            fmt::format("Check the index before using it: if ({}).", check)};
            for (const Bound& other : at_.bounds) {
                if (!other.is_upper || at_.axis_of(other.value[0]) == 0 || other.comparison < index.name ||
                    (other.guard && other.guard->is_loop()))
                    continue;
                const bool exits = other.guard && other.guard->exit != nullptr;
                suspect.where = at_.code.where(*other.comparison);
                suspect.edit = at_.code.replace(
                    other.whole(), exits ? fmt::format("{} || {} >= {}", text_of(other.whole()), name, size)
                                         : fmt::format("{} && {}", text_of(other.whole()), check));
                return suspect;
            }
            if (symptom == Symptom::overlap) continue;
            // Threads that have returned would miss a barrier.
            if (find_token(body_, "__syncthreads") == nullptr &&
                !at_.code.depends_on(at_.line, "__shfl_down_sync")) {
                suspect.edit = at_.code.insert_after(at_.code.statement_apart_from(*index.name, nullptr),
                                                     fmt::format("if ({} >= {}) return;", name, size));
            }
            return suspect;
        }
        return std::nullopt;
    }

    /// The parameter that the grid was rounded up from.
    std::string_view size_for(char axis) const {
        std::string_view found;
        for (const RegionId id : launch_.arguments) {
            const std::string& name = history_.region(id).name;
            const auto value = history_.value({id}, after(step_));
            if (!is_integer(id) || !fits(value, axis) || value == threads_along(launch_, axis)) continue;
            const bool is_taken = std::ranges::any_of(
                at_.bounds, [&](const Bound& bound) { return text_of(bound.limit) == name; });
            if (found.empty() || !is_taken) found = name;
        }
        return found;
    }

    std::optional<Suspect> ignores_block() const {
        for (const Definition& index : at_.definitions) {
            if (launch_.grid.count() == 1 || find_token(body_, "blockIdx") != nullptr ||
                text_of(index.value) != "threadIdx.x")
                continue;
            constexpr std::string_view right = "blockIdx.x * blockDim.x + threadIdx.x";
            return Suspect{at_.code.where(*index.name),
                           fmt::format("{} is the same in every block.", index.name->text),
                           fmt::format("Give each thread its own index: {}.", right),
                           at_.code.replace(index.value, right)};
        }
        return std::nullopt;
    }

    const History& history_;
    StepIndex step_;
    const Launch& launch_;
    IndexedLine at_;
    Tokens body_;
};

}  // namespace

Suspect as_inclusive(const SourceCode& code, const Bound& bound) {
    const std::string_view written = bound.comparison->text;
    const std::string right =
        written.size() == 2 ? std::string(written.substr(0, 1)) : std::string(written) + "=";
    return {code.where(*bound.comparison),
            fmt::format("{} lets {} reach {}.", text_of(bound.whole()), text_of(bound.value),
                        text_of(bound.limit)),
            fmt::format("Write {} {} {}.", text_of(bound.value), right, text_of(bound.limit)),
            code.replace({bound.comparison, 1}, right)};
}

Suspect as_one_short(const SourceCode& code, const Bound& bound) {
    const std::string_view limit = text_of(bound.limit.first(bound.limit.size() - 2));
    return {code.where(*bound.comparison),
            fmt::format("{} stops one short of {}.", text_of(bound.whole()), limit),
            fmt::format("Compare with {}.", limit), code.replace(bound.limit, limit)};
}

Suspect as_starting_at_one(const SourceCode& code, const Bound& bound) {
    return {code.where(bound.value[0]), fmt::format("This loop starts {} at 1.", text_of(bound.value)),
            "The first element is number 0: start there.", code.replace(bound.guard->start.last(1), "0")};
}

std::optional<Suspect> suspect_index(const History& history, StepIndex launch, Location access,
                                     Symptom symptom) {
    if (history.source(access).line(access.line).empty()) return std::nullopt;
    return KernelLine(history, launch, access).suspect(symptom);
}

std::optional<Suspect> suspect_host_loop(const History& history, Location access, Symptom symptom) {
    const IndexedLine at(history, access);
    return symptom == Symptom::past_the_end ? includes_its_limit(at, true) : stops_short(at);
}

}  // namespace tutor::findings
