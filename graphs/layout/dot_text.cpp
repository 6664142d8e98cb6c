// Labels are plain quoted strings, never records or HTML, so that one escape keeps any text as text.
#include "graphs/layout/dot_text.h"

#include "graphs/model/kernel_state.h"
#include "graphs/model/lookup.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

std::string dot_string(std::string_view text)
{
    std::string result = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            result += {'\\', c};
        else if (c == '\n')
            result += "\\n";
        else if (c == '&')
            result += "&amp;";
        else
            result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    return result + '"';
}

std::string node(const std::string &id, const std::string &label, std::string_view style)
{
    return fmt::format("    {} [label={}{}];\n", dot_string(id), dot_string(label), style);
}

std::string arrow(const std::string &from, const std::string &to, const std::string &label,
                  std::string_view style = {})
{
    return fmt::format("    {} -> {} [label={}{}];\n", dot_string(from), dot_string(to), dot_string(label),
                       style);
}

std::string kernel_node(const Kernel &kernel, const Interface *interface, std::optional<double> heat)
{
    std::string label = fmt::format("{}\n{}", kernel.label.empty() ? kernel.name : kernel.label,
                                    kernel.use.empty() ? kernel.source_name() : kernel.use);
    std::string style = interface && interface->parallel ? ", peripheries=2" : "";
    if (const KernelState state = state_of(kernel); state != KernelState::enabled) {
        label += state == KernelState::disabled ? "\ndisabled" : "\nbypassed";
        style += ", color=gray60, fontcolor=gray45";
    }
    if (heat) {
        const double share = std::clamp(*heat, 0.0, 1.0);
        label += fmt::format("\n{:.0f}%", 100 * share);
        style += fmt::format(", fillcolor=\"0.07 {:.3f} 1\"", 0.8 * share);
    }
    return node(kernel.name, label, style);
}

std::string queue_arrow(const Queue &queue, const Interface *writer, const CheckResult &checked)
{
    std::string label = fmt::format("{} \u2192 {}", queue.from.port, queue.to.port);
    if (const ResolvedPort *port = writer ? find_name(writer->outputs, queue.from.port) : nullptr)
        label += '\n' + port->type;
    if (const auto stream = checked.streams.find(queue.id); stream != checked.streams.end())
        if (const std::string text = streams::stream_text(stream->second); !text.empty())
            label += '\n' + text;
    if (!queue.initial.items().empty())
        label += fmt::format("\n{} initial", queue.initial.items().size());
    return arrow(queue.from.kernel, queue.to.kernel, label,
                 queue.feedback ? ", style=dashed, constraint=false" : "");
}

std::string surroundings(const Graph &graph)
{
    std::string text;
    for (const GraphInput &input : graph.inputs) {
        text += node("input." + input.name, input.name, ", shape=cds, style=filled");
        for (const PortRef &end : input.to)
            text += arrow("input." + input.name, end.kernel, end.port);
    }
    for (const GraphOutput &output : graph.outputs) {
        text += node("output." + output.name, output.name, ", shape=cds, style=filled");
        text += arrow(output.from.kernel, "output." + output.name, output.from.port);
    }
    for (const Buffer &buffer : graph.buffers)
        text +=
            node("buffer." + buffer.name, buffer.name + '\n' + buffer.type, ", shape=cylinder, style=filled");
    for (const Kernel &kernel : graph.kernels)
        for (const BufferUse &use : kernel.buffers)
            text += arrow("buffer." + use.buffer, kernel.name, use.field, ", style=dotted, arrowhead=none");
    for (const Sticky &sticky : graph.stickies)
        text +=
            node("sticky." + sticky.name, sticky.text, ", shape=note, style=filled, fillcolor=lightyellow");
    return text;
}

} // namespace

std::string dot_text(const Graph &graph, const CheckResult &checked,
                     const std::unordered_map<std::string, double> &heat)
{
    std::string text = fmt::format(
        "digraph {} {{\n"
        "    rankdir=LR;\n"
        "    node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=\"sans-serif\"];\n"
        "    edge [fontname=\"sans-serif\", fontsize=10];\n",
        dot_string(checked.plan ? checked.plan->name : graph.name));
    std::unordered_map<std::string_view, const Interface *> interfaces;
    for (const Kernel &kernel : graph.kernels) {
        const auto found = checked.interfaces.find(kernel.id);
        const auto tint = heat.find(kernel.name);
        const Interface *interface = interfaces[kernel.name] =
            found == checked.interfaces.end() ? nullptr : &found->second;
        text +=
            kernel_node(kernel, interface, tint == heat.end() ? std::nullopt : std::optional(tint->second));
    }
    for (const Queue &queue : graph.queues)
        text += queue_arrow(queue, interfaces[queue.from.kernel], checked);
    return text + surroundings(graph) + "}\n";
}

} // namespace danbi::graphs
