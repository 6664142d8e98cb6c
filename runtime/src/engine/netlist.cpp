#include "engine/netlist.h"

#include "base/error.h"

namespace danbi::runtime {

Netlist::Netlist(const Description &description)
    : description(description),
      entering(description.kernels.size()),
      leaving(description.kernels.size()),
      in_cycle(description.kernels.size())
{
    for (std::size_t kernel = 0; kernel < description.kernels.size(); ++kernel) {
        const danbi_kernel_spec &spec = description.kernels[kernel].spec;
        for (std::size_t i = 0; i < spec.function->input_count; ++i)
            inputs_[concat(spec.name, ".", spec.function->inputs[i].name)] = {kernel, i};
        for (std::size_t i = 0; i < spec.function->output_count; ++i)
            outputs_[concat(spec.name, ".", spec.function->outputs[i].name)] = {kernel, i};
    }

    Edges edges(description.kernels.size());
    for (const QueueDescription &queue : description.queues) {
        const auto [writer, output] = output_named(queue.from);
        const auto [reader, input] = input_named(queue.to);
        leaving[writer].push_back(links.size());
        entering[reader].push_back(links.size());
        links.push_back({writer, output, reader, input});
        edges[writer].push_back(reader);
    }
    components = strong_components(edges);
    for (const Link &link : links)
        if (components[link.writer] == components[link.reader])
            in_cycle[link.writer] = true;
}

Netlist::End Netlist::find(const Ends &ends, const std::string &name)
{
    const auto found = ends.find(name);
    if (found == ends.end())
        throw Error(exit_invalid, "the wiring names ", name, ", which is no such port");
    return found->second;
}

std::size_t Netlist::item_size(std::size_t queue) const
{
    const Link &link = links[queue];
    return description.kernels[link.writer].spec.function->outputs[link.output].item_size;
}

bool Netlist::can_be_bypassed(std::size_t queue) const
{
    const Link &link = links[queue];
    const auto is_plain_block = [this](std::size_t index) {
        const KernelDescription &kernel = description.kernels[index];
        return !kernel.is_edge && kernel.spec.function->form == DANBI_BLOCK && !kernel.spec.blocking;
    };
    const auto [pop, peek] = input_rate(description.kernels[link.reader], link.input);
    return is_plain_block(link.writer) && is_plain_block(link.reader) && leaving[link.writer].size() == 1 &&
           entering[link.reader].size() == 1 && peek == pop && !description.queues[queue].feedback &&
           description.queues[queue].initial.empty();
}

} // namespace danbi::runtime
