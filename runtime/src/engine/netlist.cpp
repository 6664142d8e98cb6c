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
        kernels[writer].outputs.push_back(queues.size());
        kernels[reader].inputs.push_back(queues.size());
        queues.push_back({.writer = writer,
                          .reader = reader,
                          .initial = queue.initial.size() / item_size,
                          .output = output,
                          .input = input,
                          .item_size = item_size,
                          .capacity = queue.capacity,
                          .feedback = queue.feedback});
    }
    for (KernelId kernel = 0; kernel < kernels.size(); ++kernel)
        read_rates(kernel);
    find_cycles();
}

void Netlist::read_rates(KernelId kernel)
{
    const KernelDescription &own = description.kernels[kernel];
    for (const QueueId queue : kernels[kernel].inputs) {
        Edge &edge = queues[queue];
        const InputRate rate = input_rate(own, edge.input);
        edge.pop = rate.pop;
        edge.peek = rate.peek;
        const bool is_settled = own.settlement.state == Settlement::State::settled;
        edge.pad_before = is_settled ? own.settlement.inputs[edge.input].pad_before : 0;
        edge.pad_after = is_settled ? own.settlement.inputs[edge.input].pad_after : 0;
    }
    for (const QueueId queue : kernels[kernel].outputs)
        queues[queue].push = output_rate(own, queues[queue].output);
}

Netlist::End Netlist::find(const Ends &ends, const std::string &name)
{
    const auto found = ends.find(name);
    if (found == ends.end())
        throw Error(exit_invalid, "the wiring names ", name, ", which is no such port");
    return found->second;
}

} // namespace danbi::runtime
