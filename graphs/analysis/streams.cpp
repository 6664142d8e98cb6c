// Settles the kernels in the order that the runtime does, and hands out what their streams carry.
#include "graphs/analysis/digraph.h"
#include "graphs/analysis/flow.h"
#include "graphs/analysis/settling.h"

namespace danbi::graphs {

namespace {

Digraph digraph_of(const Unfolding &run)
{
    std::vector<Digraph::Arc> arcs;
    arcs.reserve(run.edges.size());
    for (const Edge &edge : run.edges)
        arcs.push_back({edge.writer, edge.reader});
    return {run.plan.kernels.size(), std::move(arcs)};
}

class StreamFlow {
public:
    StreamFlow(Unfolding &run, Settler &settler)
        : run_(run),
          settler_(settler),
          graph_(digraph_of(run)),
          component_(graph_.components()),
          arrivals_(component_.size()),
          awaited_(component_.size()),
          settled_(component_.size())
    {
        // Only the run can tell what the graph's own inputs carry.
        for (std::size_t kernel = 0; kernel < arrivals_.size(); ++kernel)
            arrivals_[kernel].resize(run.plan.kernels[kernel].inputs.size(),
                                     {.traced = {streams::Stream::late()}});
        for (const Edge &edge : run.edges) {
            arrivals_[edge.reader][edge.input] = {&edge};
            ++awaited_[edge.reader];
            run.plan.kernels[edge.reader].is_in_cycle |= component_[edge.writer] == component_[edge.reader];
        }
    }

    void flow()
    {
        std::unordered_map<std::size_t, std::vector<std::size_t>> cycles;
        for (std::size_t kernel = 0; kernel < component_.size(); ++kernel)
            if (run_.plan.kernels[kernel].is_in_cycle)
                cycles[component_[kernel]].push_back(kernel);
        // A cycle is settled at its first kernel in this order, which is that of the components.
        for (const std::size_t kernel : graph_.forward_order()) {
            if (!run_.plan.kernels[kernel].is_in_cycle)
                settle(kernel);
            else if (const auto cycle = cycles.extract(component_[kernel]))
                settle_cycle(cycle.mapped());
        }
    }

    void publish(const Scope &top, const Card &own_ports)
    {
        CheckResult &result = run_.result;
        const auto note = [](auto &map, const auto &key, const streams::Stream &stream) {
            if (!stream.is_unknown())
                map.emplace(key, stream);
        };
        for (Edge &edge : run_.edges) {
            const SettledPort &from = settled_[edge.writer].outputs[edge.output];
            const SettledPort &to = settled_[edge.reader].inputs[edge.input];
            edge.push = from.push;
            edge.pop = to.pop;
            edge.peek = to.peek;
            edge.pad_before = to.pad_before;
            if (!edge.scope->card)
                note(result.streams, edge.queue->id, from.traced.stream);
            for (const ElementId queue : edge.joined)
                note(result.streams, queue, from.traced.stream);
            if (const auto &inputs = function_of(edge.reader).inputs;
                edge.input < inputs.size() && !from.traced.stream.is_unknown())
                result.flat_streams.emplace(
                    run_.plan.kernels[edge.reader].name + '.' + inputs[edge.input].name, from.traced.stream);
        }
        for (std::size_t i = 0; i < own_ports.inputs.size(); ++i)
            for (const Route &route : own_ports.inputs[i].routes)
                note(result.streams, top.graph().inputs[i].id,
                     settled_[route.kernel].inputs[route.index].traced.stream);
        for (std::size_t i = 0; i < own_ports.outputs.size(); ++i)
            for (const Route &route : own_ports.outputs[i].routes)
                if (!route.is_own_input)
                    note(result.streams, top.graph().outputs[i].id,
                         settled_[route.kernel].outputs[route.index].traced.stream);
        for (std::size_t kernel = 0; kernel < settled_.size(); ++kernel)
            publish_params_of(kernel);
    }

    void publish_rates()
    {
        for (std::size_t kernel = 0; kernel < settled_.size(); ++kernel)
            publish_rates_of(kernel);
    }

private:
    const PlanFunction &function_of(std::size_t kernel) const
    {
        return run_.plan.functions[run_.plan.kernels[kernel].function];
    }

    void settle(std::size_t kernel)
    {
        settled_[kernel] = settler_.settle(kernel, arrivals_[kernel]);
        for (const std::size_t arc : graph_.arcs_from(kernel)) {
            const Edge &edge = run_.edges[arc];
            arrivals_[edge.reader][edge.input].traced = settled_[kernel].outputs[edge.output].traced;
            --awaited_[edge.reader];
        }
    }

    // A kernel that cannot wait for all its inputs is settled without some, and checked again at the end.
    void settle_cycle(const std::vector<std::size_t> &kernels)
    {
        std::set<std::size_t> ready, informed, unsettled(kernels.begin(), kernels.end());
        const auto rank = [&](std::size_t kernel, const Arrival &arrival) {
            if (awaited_[kernel] == 0)
                ready.insert(kernel);
            if (!arrival.traced.stream.is_unknown())
                informed.insert(kernel);
        };
        for (const std::size_t kernel : kernels)
            for (const Arrival &arrival : arrivals_[kernel])
                rank(kernel, arrival);

        std::vector<std::size_t> early;
        while (!unsettled.empty()) {
            const std::size_t kernel = *(!ready.empty()      ? ready
                                         : !informed.empty() ? informed
                                                             : unsettled)
                                            .begin();
            if (awaited_[kernel] > 0)
                early.push_back(kernel);
            for (std::set<std::size_t> *set : {&ready, &informed, &unsettled})
                set->erase(kernel);
            settle(kernel);
            for (const std::size_t arc : graph_.arcs_from(kernel))
                if (const Edge &edge = run_.edges[arc]; unsettled.contains(edge.reader))
                    rank(edge.reader, arrivals_[edge.reader][edge.input]);
        }
        for (const std::size_t kernel : early)
            settler_.settle(kernel, arrivals_[kernel]);
    }

    void publish_params_of(std::size_t kernel)
    {
        SettledKernel &settled = settled_[kernel];
        if (!settled.inherited.empty())
            run_.result.inherited.emplace(run_.plan.kernels[kernel].name, std::move(settled.inherited));
        if (settled.params.empty())
            return;
        std::vector<Setting> &settings = run_.result.interfaces.at(run_.homes[kernel].kernel->id).params;
        for (Entry &param : settled.params)
            if (Setting *setting = find_name(settings, param.key))
                setting->value = std::move(param.value);
    }

    void publish_rates_of(std::size_t kernel)
    {
        const SettledKernel &settled = settled_[kernel];
        const auto interface = run_.result.interfaces.find(run_.homes[kernel].kernel->id);
        if (run_.homes[kernel].scope->card || interface == run_.result.interfaces.end())
            return;
        const auto show = [](std::vector<ResolvedPort> &shown, const std::vector<PlanField> &fields,
                             const std::vector<SettledPort> &ports) {
            std::size_t next = 0;
            for (ResolvedPort &port : shown) {
                if (next >= std::min(fields.size(), ports.size()) || fields[next].name != port.name)
                    continue;
                const SettledPort &counts = ports[next++];
                port.pop = port.pop ? port.pop : counts.pop;
                port.peek = port.peek ? port.peek : counts.peek;
                port.push = port.push ? port.push : counts.push;
            }
        };
        show(interface->second.inputs, function_of(kernel).inputs, settled.inputs);
        show(interface->second.outputs, function_of(kernel).outputs, settled.outputs);
    }

    Unfolding &run_;
    Settler &settler_;
    Digraph graph_; // its arcs are the edges
    std::vector<std::size_t> component_;
    std::vector<std::vector<Arrival>> arrivals_;
    std::vector<std::size_t> awaited_; // for each kernel, the inputs whose writers are not settled
    std::vector<SettledKernel> settled_;
};

} // namespace

void settle_streams(const Scope &top, const Card &edge)
{
    for (const Pin &pin : edge.inputs)
        for (const Route &route : pin.routes)
            plan_claims(top.run.plan, route);
    Settler settler(top.run);
    std::optional<StreamFlow> flow(std::in_place, top.run, settler);
    flow->flow();
    // Cards leave out the rates that only a run finds, or they would grow over their wires at each run.
    flow->publish_rates();
    if (!top.run.context.found.empty()) {
        settler.takes_found = true;
        flow.emplace(top.run, settler).flow();
    }
    flow->publish(top, edge);
}

} // namespace danbi::graphs
