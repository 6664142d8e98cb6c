#include "engine/netlist.h"

#include "base/error.h"

namespace danbi::runtime {

Netlist::Netlist(const Description &description, std::size_t workers)
    : GraphShape{.workers = workers}, description(description)
{
    for (std::size_t kernel = 0; kernel < description.kernels.size(); ++kernel) {
        const danbi_kernel_spec &spec = description.kernels[kernel].spec;
        kernels.push_back({.name = spec.name,
                           .parallel = spec.parallel,
                           .blocking = spec.blocking,
                           .dynamic = spec.function->form != DANBI_BLOCK});
        for (std::size_t i = 0; i < spec.function->input_count; ++i)
            inputs_[concat(spec.name, ".", spec.function->inputs[i].name)] = {kernel, i};
        for (std::size_t i = 0; i < spec.function->output_count; ++i)
            outputs_[concat(spec.name, ".", spec.function->outputs[i].name)] = {kernel, i};
    }

    for (const QueueDescription &queue : description.queues) {
        const auto [writer, output] = output_named(queue.from);
        const auto [reader, input] = input_named(queue.to);
        const KernelDescription &from = description.kernels[writer];
        const std::size_t item_size = from.spec.function->outputs[output].item_size;
        const auto [pop, peek] = input_rate(description.kernels[reader], input);
        kernels[writer].outputs.push_back(queues.size());
        kernels[reader].inputs.push_back(queues.size());
        queues.push_back({writer, reader, output_rate(from, output), pop, peek,
                          queue.initial.size() / item_size, output, input, item_size, queue.capacity,
                          queue.feedback});
    }
    find_cycles();
}

Netlist::End Netlist::find(const Ends &ends, const std::string &name)
{
    const auto found = ends.find(name);
    if (found == ends.end())
        throw Error(exit_invalid, "the wiring names ", name, ", which is no such port");
    return found->second;
}

} // namespace danbi::runtime
