// Visits the places where one element of a graph names another, so that no edit forgets one.
#pragma once

#include "graphs/model/graph.h"
#include "graphs/model/reference.h"

#include <unordered_set>

namespace danbi::graphs {

template <class AnyKernel, class Visit>
void for_each_port(AnyKernel &kernel, Visit visit)
{
    for (auto &port : kernel.inputs)
        visit(port);
    for (auto &port : kernel.outputs)
        visit(port);
}

// Calls `visit(list, owner)` with each list of ports, parameters, buffer uses and fields.
template <class AnyGraph, class Visit>
void for_each_part_list(AnyGraph &graph, Visit visit)
{
    for (auto &kernel : graph.kernels) {
        visit(kernel.inputs, kernel);
        visit(kernel.outputs, kernel);
        visit(kernel.params, kernel);
        visit(kernel.buffers, kernel);
    }
    for (auto &record : graph.records)
        visit(record.fields, record);
}

inline bool has_rate(const Port &port)
{
    return !port.pop.is_none() || !port.peek.is_none() || !port.push.is_none();
}

// Each of a port's Values that may be a reference.
template <class Visit>
void for_each_port_value(auto &port, Visit visit)
{
    for (auto *value :
         {&port.pop, &port.peek, &port.push, &port.pad_before, &port.pad_after, &port.max_channels,
          &port.sample_rate, &port.channels, &port.centre_frequency, &port.width, &port.height})
        visit(*value);
}

// Each Value of a kernel that may be a reference.
template <class Visit>
void for_each_kernel_value(auto &kernel, Visit visit)
{
    visit(kernel.firings);
    for (auto &param : kernel.params)
        visit(param.value);
    for_each_port(kernel, [&](auto &port) { for_each_port_value(port, visit); });
}

// Each PortRef.
template <class Visit>
void for_each_port_use(Graph &graph, Visit visit)
{
    for (Queue &queue : graph.queues) {
        visit(queue.from);
        visit(queue.to);
    }
    for (Ticket &ticket : graph.tickets) {
        visit(ticket.issuer);
        for (PortRef &server : ticket.servers)
            visit(server);
    }
    for (GraphInput &input : graph.inputs)
        for (PortRef &end : input.to)
            visit(end);
    for (GraphOutput &output : graph.outputs)
        visit(output.from);
}

// Each Value that may refer to the graph's parameters.
template <class Visit>
void for_each_param_use(auto &graph, Visit visit)
{
    visit(graph.latency);
    for (auto &kernel : graph.kernels)
        for_each_kernel_value(kernel, visit);
    for (auto &input : graph.inputs) {
        visit(input.sample_rate);
        visit(input.channels);
    }
    for (auto &queue : graph.queues)
        visit(queue.capacity);
}

// Gives a function that tells whether the graph refers to a parameter, or to its length.
inline auto refers_to_param(const Graph &graph)
{
    std::unordered_set<std::string> used;
    for_each_param_use(graph, [&](const Value &value) {
        map_names(value, [&](const std::string &name) { return *used.insert(name).first; });
    });
    return [used = std::move(used)](const Param &param) {
        return used.contains(param.name) || used.contains(param.name + "_count");
    };
}

// Each string that names an item type.
template <class Visit>
void for_each_type_use(Graph &graph, Visit visit)
{
    for (Kernel &kernel : graph.kernels) {
        visit(kernel.type);
        for_each_port(kernel, [&](Port &port) { visit(port.type); });
    }
    for (Buffer &buffer : graph.buffers)
        visit(buffer.type);
    for (Record &record : graph.records)
        for (Field &field : record.fields)
            visit(field.type);
}

// The same, and the parameters that give a library kernel's other ports their types. A graph alone cannot
// tell those from other strings, so this is only for finding the name of a record.
template <class Visit>
void for_each_record_use(Graph &graph, Visit visit)
{
    for_each_type_use(graph, visit);
    for (Kernel &kernel : graph.kernels) {
        for (Param &param : kernel.params) {
            if (kernel.type.empty() || !param.value.is_string() ||
                (param.name != "to" && param.name != "with"))
                continue;
            std::string type = param.value.string();
            visit(type);
            if (type != param.value.string())
                param.value = Value(type).spelled(param.value.spelling());
        }
    }
}

// Each string that names a buffer.
template <class Visit>
void for_each_buffer_use(Graph &graph, Visit visit)
{
    for (Kernel &kernel : graph.kernels)
        for (BufferUse &use : kernel.buffers)
            visit(use.buffer);
}

} // namespace danbi::graphs
