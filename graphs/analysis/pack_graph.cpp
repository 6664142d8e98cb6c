#include "graphs/analysis/pack_graph.h"

#include "graphs/model/lookup.h"

#include <algorithm>

namespace danbi::graphs {

namespace {

Kernel use_of(const Pack &pack, const PackKernel &library)
{
    Kernel kernel;
    kernel.name = library.name;
    kernel.use = pack.name + '.' + library.name;
    if (library.is_generic())
        kernel.type =
            library.types.empty() || std::ranges::count(library.types, "f32") ? "f32" : library.types.front();
    return kernel;
}

// What a kernel needs is left to whoever might use the subgraph.
void supply(Graph &graph, Kernel &kernel, const PackKernel &library, const Interface &interface)
{
    const auto own_name = [&](const std::string &name) { return kernel.name + "__" + name; };
    for (const Setting &setting : interface.params) {
        const bool is_needed = std::ranges::count(library.needs_one_of, setting.name) > 0 &&
                               !find_name(library.buffers, setting.name);
        if (!setting.default_value.is_none() && !is_needed)
            continue;
        graph.params.push_back({.name = own_name(setting.name), .type = setting.type});
        kernel.params.push_back({.name = setting.name, .value = '$' + own_name(setting.name)});
    }
    for (const Setting &setting : interface.buffers) {
        Buffer &buffer = graph.buffers.emplace_back();
        buffer.name = own_name(setting.name);
        buffer.type = setting.type;
        buffer.values = Value::array({});
        kernel.buffers.push_back({.field = setting.name, .buffer = buffer.name});
    }
    for (const ResolvedPort &port : interface.inputs) {
        GraphInput &input = graph.inputs.emplace_back();
        input.name = own_name(port.name);
        input.to = {{kernel.name, port.name}};
    }
    for (const ResolvedPort &port : interface.outputs) {
        GraphOutput &output = graph.outputs.emplace_back();
        output.name = own_name(port.name);
        output.from = {kernel.name, port.name};
    }
}

} // namespace

Graph graph_of_pack(const Pack &pack, CheckContext &context)
{
    Graph graph;
    for (const PackKernel &library : pack.kernels)
        graph.kernels.push_back(use_of(pack, library));
    const CheckResult unwired = check(graph, context);
    for (Kernel &kernel : graph.kernels)
        supply(graph, kernel, *find_name(pack.kernels, kernel.name), unwired.interfaces.at(kernel.id));
    return graph;
}

} // namespace danbi::graphs
