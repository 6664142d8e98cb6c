// danbi check: reports a graph's problems and what its streams carry, and compiles and runs nothing.
#include "app/cli/loading.h"
#include "app/cli/table.h"

#include <fmt/core.h>

#include <map>

namespace danbi::cli {
namespace {

template <class Key>
std::string carried_text(const std::unordered_map<Key, streams::Stream> &known, const Key &key)
{
    const auto found = known.find(key);
    if (found == known.end())
        return "unknown";
    std::string text = streams::stream_text(found->second);
    if (std::ranges::none_of(found->second.facts, &streams::Fact::is_late))
        return text;
    return text.empty() ? "known when it runs" : text + ", and more when it runs";
}

// Without a plan, the queues inside subgraphs have no list.
Table queue_table(const graphs::Graph &graph, const graphs::CheckResult &checked)
{
    Table table{"lll", {{"From", "To", "Carries"}}};
    for (const graphs::GraphInput &input : graph.inputs)
        for (const graphs::PortRef &end : input.to)
            table.add({input.name, end.text(), carried_text(checked.streams, input.id)});
    if (checked.plan) {
        for (const graphs::PlanQueue &queue : checked.plan->queues)
            table.add(
                {queue.from.text(), queue.to.text(), carried_text(checked.flat_streams, queue.to.text())});
    } else {
        for (const graphs::Queue &queue : graph.queues)
            table.add({queue.from.text(), queue.to.text(), carried_text(checked.streams, queue.id)});
    }
    for (const graphs::GraphOutput &output : graph.outputs)
        table.add({output.from.text(), output.name, carried_text(checked.streams, output.id)});
    return table;
}

Table inherited_table(const graphs::CheckResult &checked)
{
    Table table{"lll", {{"Parameter", "Value", "From"}}};
    for (const auto &[kernel, params] : std::map(checked.inherited.begin(), checked.inherited.end()))
        for (const auto &[param, value, origin] : params)
            table.add({kernel + '.' + param,
                       value.is_none() ? "known when it runs" : streams::number_text(value.real()),
                       !origin.empty()   ? origin
                       : value.is_none() ? ""
                                         : "its default"});
    return table;
}

} // namespace

int check(const RunArguments &arguments, bool lists_streams)
{
    if (!lists_streams) {
        load_graph_or_pack(arguments.graph, arguments.params);
        return success;
    }
    const auto [graph, checked, _] = load_with_problems(arguments.graph, arguments.params);
    fmt::print("{}", queue_table(graph, checked).text());
    if (!checked.inherited.empty())
        fmt::print("\n{}", inherited_table(checked).text());
    return checked.plan ? success : bad_input;
}

} // namespace danbi::cli
