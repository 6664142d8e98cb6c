// Files each problem under the element of the checked graph that it concerns.
#include "graphs/analysis/unfolding.h"

#include "graphs/model/edits.h"
#include "graphs/model/limits.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

Problem problem_at(const Site &site, Severity severity, std::string message, std::optional<Fix> fix)
{
    Position position = site.part ? site.part->where(site.field) : Position{};
    if (!position.line && site.element)
        position = site.element->where(site.field);
    return {.severity = severity,
            .message = std::move(message),
            .position = position,
            .element = site.element ? site.element->id : 0,
            .part = site.part ? site.part->id : 0,
            .field = std::string(site.field),
            .port = std::string(site.port),
            .fix = std::move(fix)};
}

void Scope::error(const Site &site, std::string message, std::optional<Fix> fix) const
{
    if (!message.empty())
        report(problem_at(site, Severity::error, std::move(message), std::move(fix)));
}

void Scope::warning(const Site &site, std::string message, std::optional<Fix> fix) const
{
    if (!message.empty())
        report(problem_at(site, Severity::warning, std::move(message), std::move(fix)));
}

void Scope::unfinished(const Site &site, std::string message) const
{
    Problem problem = problem_at(site, Severity::error, std::move(message));
    problem.is_unfinished = true;
    report(std::move(problem));
}

void Scope::report(Problem problem) const
{
    const bool is_first_error = problem.severity == Severity::error && !run.has_errors;
    run.has_errors |= is_first_error;
    if (run.result.problems.size() >= limits::problems) {
        if (!is_first_error)
            return;
        run.result.problems.pop_back(); // a warning, which must not hide why the check fails
    }
    if (problem.file.empty())
        problem.file = source.shown_path;
    if (problem.element == graph().id)
        problem.element = 0;
    if (card) {
        if (!run.reported_inside.insert(fmt::format("{} {}", card, to_string(problem))).second)
            return;
        problem = {.severity = problem.severity,
                   .message = fmt::format("{} (in '{}')", problem.message, path),
                   .file = problem.file,
                   .position = problem.position,
                   .element = card,
                   .is_told_by_program = problem.is_told_by_program,
                   .is_unfinished = problem.is_unfinished};
    }
    run.result.problems.push_back(std::move(problem));
}

void Scope::refuse(const Site &site, std::string message) const
{
    run.result.problems.clear();
    error(site, std::move(message));
    throw TooLarge{};
}

void Scope::refuse_as_larger_than(const std::string &limit) const
{
    refuse({&graph()}, "with its subgraphs unfolded, the graph has more than " + limit);
}

void Scope::count_pins(std::size_t pins) const
{
    run.pins += pins;
    if (run.pins > limits::pins)
        refuse_as_larger_than(
            fmt::format("{} queues, ports, parameters and terms of arithmetic", limits::pins));
}

std::string Scope::suggest(std::string_view name,
                           const std::function<std::vector<std::string_view>()> &candidates) const
{
    if (run.suggestions_left == 0)
        return {};
    --run.suggestions_left;
    return nearest_name(name, candidates());
}

Fix removal_of(ElementId id, std::string title)
{
    return {std::move(title), [id](Graph &graph) { remove_elements(graph, {&id, 1}); }};
}

Fix renaming_of(ElementId id, const std::string &name)
{
    return {"Give it a name that is allowed", [=](Graph &graph) {
                if (!find_element(graph, id))
                    return;
                std::string wanted = to_identifier(name);
                if (!name_fault(wanted + '0', NameUse::member).empty())
                    wanted = "my_" + wanted;
                rename_element(graph, id, unique_name(wanted, [&](const std::string &tried) {
                                   return !rename_fault(graph, id, tried).empty();
                               }));
            }};
}

} // namespace danbi::graphs
