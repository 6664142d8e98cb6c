// What a graph file says apart from its kernels and queues: keys, libraries, stickies and layout.
#include "graphs/analysis/sheet.h"

#include "graphs/file/decode.h"
#include "graphs/file/unread.h"
#include "graphs/model/characters.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

namespace danbi::graphs {

namespace {

void check_stickies(const Scope &scope)
{
    std::unordered_set<std::string_view> names;
    for (const Sticky &sticky : scope.graph().stickies) {
        check_name(scope, sticky, "sticky", names.insert(sticky.name).second);
        if (sticky.width && *sticky.width < 1)
            scope.error({&sticky, nullptr, "width"}, "the width must be at least 1");
    }
}

void check_layout(const Scope &scope)
{
    const Graph &graph = scope.graph();
    if (graph.layout.unread.empty())
        return;
    std::unordered_map<std::string, const Node *> nodes;
    for_each_node_list(graph, [&]<class T>(const std::vector<T> &list) {
        for (const T &node : list)
            nodes.emplace(std::string(layout_prefix<T>) + node.name, &node);
    });
    for (const Entry &entry : graph.layout.unread) {
        const auto node = nodes.find(entry.key);
        if (node != nodes.end() && node->second->position)
            continue;
        const bool is_stale = node == nodes.end();
        scope.report(
            {.severity = is_stale ? Severity::warning : Severity::error,
             .message = is_stale ? fmt::format("[layout] places '{}', which is not in the graph", entry.key)
                                 : fmt::format("the position of '{}' must be two numbers, [x, y]", entry.key),
             .position = entry.value.spelling().position,
             .element = is_stale ? 0 : node->second->id,
             .field = "layout",
             .fix = Fix{"Remove the line",
                        [key = entry.key](Graph &edited) { mark_read(edited.layout, key); }}});
    }
}

} // namespace

void check_name(const Scope &scope, const Node &node, std::string_view noun, bool is_first)
{
    if (is_first && is_identifier(node.name))
        return;
    scope.error({&node, nullptr, "name"},
                node.name.empty()          ? fmt::format("this {} needs a name", noun)
                : is_identifier(node.name) ? fmt::format("another {} is named '{}'", noun, node.name)
                                           : identifier_fault(node.name),
                renaming_of(node.id, node.name.empty() ? std::string(noun) : node.name));
}

void add_libraries(const Scope &scope, const Site &site, const std::vector<std::string> &libraries)
{
    const auto is_allowed = [](char c) { return is_name_character(c) || c == '-' || c == '+' || c == '.'; };
    std::vector<std::string> &all = scope.run.plan.libraries;
    for (const std::string &name : libraries) {
        if (name.empty() || !is_name_character(name.front()) || !std::ranges::all_of(name, is_allowed))
            scope.error(site,
                        fmt::format("'{}' is not the pkg-config name of a library, such as \"zlib\"", name));
        else if (scope.run.libraries.insert(name).second)
            all.push_back(name);
    }
}

// The value is a parameter of the plan, so that changing it compiles nothing.
void check_latency(const Sheet &sheet)
{
    const Scope &scope = sheet.scope;
    const Value &latency = scope.graph().latency;
    if (latency.is_none() || scope.card) // The latency is the run's, so a subgraph's own has no say.
        return;
    const Subject subject{{&scope.graph(), nullptr, "latency"}, "the latency"};
    const auto reference = reference_in(latency);
    const Bound bound = reference ? bind_arithmetic(scope, sheet.params, *reference, "f64", subject)
                                  : bind_literal(scope, latency, "f64", "(graph).latency", subject);
    if (const double seconds = bound.value.real();
        bound.value.is_number() && (seconds <= 0 || !std::isfinite(seconds)))
        scope.error(subject.site,
                    fmt::format("the latency must be a number of seconds above 0, not {}", seconds));
    scope.run.plan.latency = bound.expression;
}

void check_header(const Scope &scope)
{
    for (Problem &problem : unread_problems(scope.graph()))
        scope.report(std::move(problem));
    add_libraries(scope, {&scope.graph(), nullptr, "libraries"}, scope.graph().libraries);
    check_building(scope);
    check_stickies(scope);
    check_layout(scope);
}

} // namespace danbi::graphs
