// Slips in the host's arithmetic: sizes, and numbers of blocks.
#include <fmt/format.h>

#include "findings/suspects.h"

namespace tutor::findings {
namespace {

/// Each function, and which of its arguments is a size in bytes.
constexpr std::pair<std::string_view, std::size_t> sized_calls[] = {{"malloc", 0},
                                                                    {"realloc", 1},
                                                                    {"memcpy", 2},
                                                                    {"memset", 2},
                                                                    {"cudaMalloc", 1},
                                                                    {"cudaMallocHost", 1},
                                                                    {"cudaHostAlloc", 1},
                                                                    {"cudaMallocManaged", 1},
                                                                    {"cudaMallocAsync", 1},
                                                                    {"cudaMemcpy", 2},
                                                                    {"cudaMemcpyAsync", 2},
                                                                    {"cudaMemset", 2},
                                                                    {"cudaMemsetAsync", 2},
                                                                    {"cudaMemcpyToSymbol", 2},
                                                                    {"cudaMemcpyFromSymbol", 2},
                                                                    {"cudaMemPrefetchAsync", 1}};

/// Whether the variable is only ever given as a size in bytes, so that it cannot be meant as a count.
bool is_only_a_size(const SourceCode& code, const Definition& variable) {
    const Tokens scope = variable.name->parent != nullptr ? inside(*variable.name->parent) : code.all();
    return std::ranges::all_of(scope, [&](const Token& use) {
        if (!use.is(variable.name->text) || &use == variable.name) return true;
        const bool is_shared_size = (&use - 1)->is(",") &&
                                    find_token(code.line(use.line), "<<<") != nullptr &&
                                    find_token(Tokens(&use, 4), ">>>") != nullptr;
        return is_shared_size || (use.parent != nullptr &&
                                  std::ranges::count(sized_calls, (use.parent - 1)->text,
                                                     &std::pair<std::string_view, std::size_t>::first) > 0);
    });
}

std::string as_operand(Tokens expression) {
    const bool is_sum = split(expression, {"+", "-", "<<", ">>", "?"}).size() > 1;
    return fmt::format(fmt::runtime(is_sum ? "({})" : "{}"), text_of(expression));
}

std::optional<Suspect> rounds_down(const SourceCode& code, Tokens expression) {
    if (expression.size() > 3 && expression[0].is("dim3")) expression = inside(expression[1]);
    for (const Tokens side : split(expression, {","})) {
        const auto terms = split(side, {"/"});
        if (terms.size() != 2 || terms[0].empty() || terms[1].empty() || split(side, {"+"}).size() > 1 ||
            find_token(terms[0], "+") != nullptr)
            continue;
        const std::string rounded =
            fmt::format("({0} + {1} - 1) / {1}", text_of(terms[0]), text_of(terms[1]));
        return Suspect{code.where(side.front()), fmt::format("{} rounds down.", text_of(side)),
                       fmt::format("Round the number of blocks up: {}.", rounded),
                       code.replace(side, rounded)};
    }
    return std::nullopt;
}

Edit swapped(const SourceCode& code, Tokens one, Tokens other) {
    const Tokens between(one.data() + one.size(), other.data());
    return code.replace({one.data(), other.data() + other.size()},
                        fmt::format("{}{} {}", text_of(other), text_of(between), text_of(one)));
}

/// The number of blocks is the one that is worked out by a division, and a kernel for one block reads no
/// blockIdx.
std::optional<Suspect> swaps_configuration(const History& history, const Step& step) {
    const SourceCode& code = history.source(step.where);
    const Launch& launch = *step.launch;
    const auto given = code.arguments_of(step.where.line, "<<<");
    if (given.size() < 2 || given[0].empty() || given[1].empty()) return std::nullopt;
    const SourceCode& kernel_code = history.source(launch.declared);
    const Tokens head = kernel_code.line(launch.declared.line);
    const Token* const open =
        head.empty() ? nullptr : find_token({head.data(), &kernel_code.all().back()}, "{");
    const Tokens body = open != nullptr ? inside(*open) : Tokens();
    const bool is_for_one_block = launch.block.count() == 1 && launch.grid.count() > 1 &&
                                  find_token(body, "threadIdx") != nullptr &&
                                  find_token(body, "blockIdx") == nullptr;
    constexpr std::uint64_t warp_threads = 32;
    const bool has_sizes_crossed = launch.grid.count() % warp_threads == 0 &&
                                   launch.block.count() % warp_threads != 0 &&
                                   code.depends_on(given[1], "/") && !code.depends_on(given[0], "/");
    if (!is_for_one_block && !has_sizes_crossed) return std::nullopt;
    return Suspect{step.where,
                   fmt::format("This launches {} of {} each.", counted(launch.grid.count(), "block"),
                               counted(launch.block.count(), "thread")),
                   "The order is <<<blocks, threads>>>: swap the two.", swapped(code, given[0], given[1])};
}

enum class Number { none, boolean, integer, real };

Number number_of(const Type& type) {
    switch (type.kind) {
        case TypeKind::boolean: return Number::boolean;
        case TypeKind::signed_integer:
        case TypeKind::unsigned_integer: return Number::integer;
        case TypeKind::floating: return Number::real;
        default: return Number::none;
    }
}

/// Of a literal, or of a local variable of the function that launches.
Number number_of(const History& history, StepIndex launch, Tokens argument) {
    const auto& stack = history.step(launch).stack;
    if (argument.size() != 1 || stack.empty()) return Number::none;
    const Token& token = argument[0];
    if (token.kind == Token::Kind::number)
        return token.text.find('.') != std::string_view::npos ? Number::real : Number::integer;
    if (is_one_of(token, {"true", "false"})) return Number::boolean;
    const auto variable = history.local_named(token.text, stack.front().function, before(launch));
    return variable ? number_of(history.type(history.region(*variable).type)) : Number::none;
}

}  // namespace

std::optional<Suspect> suspect_crossed_types(const History& history, StepIndex launch) {
    const Step& step = history.step(launch);
    const SourceCode& code = history.source(step.where);
    const auto given = code.arguments_of(step.where.line, ">>>");
    if (given.size() != step.launch->arguments.size()) return std::nullopt;
    const auto parameter = [&](std::size_t index) -> const Region& {
        return history.region(step.launch->arguments[index]);
    };
    const auto wanted = [&](std::size_t index) { return number_of(history.type(parameter(index).type)); };
    const auto received = [&](std::size_t index) {
        const Type& type = history.type(parameter(index).type);
        const auto bits = history.value({step.launch->arguments[index]}, after(launch));
        return fmt::format("{} as {} {}{}", text_of(given[index]), type.name, parameter(index).name,
                           bits ? ", which becomes " + value_text(type, *bits) : "");
    };
    for (std::size_t one = 0; one < given.size(); ++one) {
        for (std::size_t other = one + 1; other < given.size(); ++other) {
            const bool is_misplaced =
                text_of(given[one]) == parameter(other).name || text_of(given[other]) == parameter(one).name;
            if (!is_misplaced || wanted(one) == wanted(other) || wanted(one) == Number::none ||
                wanted(other) == Number::none || number_of(history, launch, given[one]) != wanted(other) ||
                number_of(history, launch, given[other]) != wanted(one))
                continue;
            return Suspect{step.where, fmt::format("It passes {}, and {}.", received(one), received(other)),
                           "Give the arguments in the order of the kernel's parameters.",
                           swapped(code, given[one], given[other])};
        }
    }
    return std::nullopt;
}

std::optional<Suspect> suspect_swap(const History& history, StepIndex launch, bool pointers_too) {
    const Step& step = history.step(launch);
    const SourceCode& code = history.source(step.where);
    const auto given = code.arguments_of(step.where.line, ">>>");
    const auto parameter = [&](std::size_t index) -> const Region& {
        return history.region(step.launch->arguments[index]);
    };
    const auto is_named_for = [&](std::size_t argument, std::size_t index) {
        const std::string& name = parameter(index).name;
        return !given[argument].empty() &&
               (text_of(given[argument]) == name || text_of(given[argument]).ends_with("_" + name));
    };
    for (std::size_t one = 0; given.size() == step.launch->arguments.size() && one < given.size(); ++one) {
        if (!pointers_too && history.type(parameter(one).type).kind == TypeKind::pointer) continue;
        for (std::size_t other = one + 1; other < given.size(); ++other) {
            if (!is_named_for(one, other) || !is_named_for(other, one)) continue;
            return Suspect{step.where,
                           fmt::format("This passes {} as {}, and {} as {}.", text_of(given[one]),
                                       parameter(one).name, text_of(given[other]), parameter(other).name),
                           "Give the arguments in the order of the kernel's parameters.",
                           swapped(code, given[one], given[other])};
        }
    }
    return swaps_configuration(history, step);
}

Finding blame(Finding finding, const std::optional<Suspect>& suspect) {
    if (!suspect) return finding;
    const bool moves = suspect->where != finding.where;
    if (!suspect->why.empty())
        finding.message = moves ? suspect->why + " " + finding.message : finding.message + " " + suspect->why;
    finding.where = suspect->where;
    if (!suspect->fix.empty()) finding.fix = suspect->fix;
    finding.edit = suspect->edit;
    return finding;
}

Tokens size_argument(const History& history, Location call) {
    for (const auto& [function, index] : sized_calls) {
        const auto arguments = history.source(call).arguments_of(call.line, function);
        if (index < arguments.size()) return arguments[index];
    }
    return {};
}

std::optional<Suspect> suspect_size(const History& history, Location call, std::string_view element) {
    const SourceCode& code = history.source(call);
    Tokens size = size_argument(history, call);
    if (size.empty() || find_token(size, "?") != nullptr || find_token(size, "sizeof") != nullptr)
        return std::nullopt;
    std::string why;
    if (const auto variable = size.size() == 1 ? code.definition_of(size[0]) : std::nullopt) {
        if (variable->value.empty() || find_token(variable->value, "sizeof") != nullptr) return std::nullopt;
        if (is_only_a_size(code, *variable) &&
            variable->value.size() + (variable->value[0].is_word() ? 1 : 0) > 1) {
            size = variable->value;
            why = fmt::format("{} counts elements, and line {} uses it as a number of bytes.",
                              variable->name->text, call.line);
        }
    }
    const std::string bytes = fmt::format("{} * sizeof({})", as_operand(size), element);
    return Suspect{why.empty() ? call : code.where(size.front()), why,
                   fmt::format("Sizes are in bytes: write {}.", bytes), code.replace(size, bytes)};
}

std::optional<Suspect> suspect_grid(const History& history, StepIndex launch) {
    const Location where = history.step(launch).where;
    const SourceCode& code = history.source(where);
    const auto configuration = code.arguments_of(where.line, "<<<");
    if (configuration.empty()) return std::nullopt;
    if (auto suspect = rounds_down(code, configuration[0])) return suspect;
    const auto definitions = code.definitions_behind(configuration[0]);
    for (const Definition& definition : definitions) {
        if (auto suspect = rounds_down(code, definition.value)) return suspect;
        if (find_token(definition.value, "/") == nullptr) continue;
        return Suspect{code.where(*definition.name), fmt::format("{} is too small for the launch on line {}.",
                                                                 definition.name->text, where.line)};
    }
    return std::nullopt;
}

}  // namespace tutor::findings
