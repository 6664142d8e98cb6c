#include "engine/assembly.h"

#include "base/system_limits.h"
#include "engine/units.h"
#include "kernels/block_kernel.h"
#include "kernels/dynamic_kernel.h"
#include "kernels/edge_kernel.h"
#include "kernels/remote_kernel.h"
#include "queues/default_capacity.h"

#include <algorithm>
#include <unordered_set>

namespace danbi::runtime {

namespace {

class Assembly {
public:
    Assembly(Run &run, Description &description) : run_(run), description_(description), netlist_(description)
    {}

    void build()
    {
        for (KernelDescription &kernel : description_.kernels)
            add_kernel(kernel);
        for (std::size_t queue = 0; queue < netlist_.links.size(); ++queue)
            connect(description_.queues[queue], netlist_.links[queue]);
        const auto queues_here = static_cast<std::size_t>(std::ranges::count_if(run_.queues, is_here));
        for (Queue &queue : run_.queues)
            choose_capacity(queue, std::max<std::size_t>(queues_here, 1));
        for (const auto &kernel : run_.kernels)
            open_ports(*kernel);
        for (const TicketDescription &ticket : description_.tickets)
            link(ticket);

        find_cycles();
        form_units(run_, netlist_);
        for (const auto &kernel : run_.kernels)
            kernel->prepare();
    }

private:
    static bool is_here(const Queue &queue)
    {
        return !queue.writer->is_remote() || !queue.reader->is_remote();
    }

    void add_kernel(KernelDescription &description)
    {
        if (description.rank != run_.settings.rank)
            run_.kernels.push_back(std::make_unique<RemoteKernel>(run_, description));
        else if (description.is_edge)
            run_.kernels.push_back(std::make_unique<EdgeKernel>(run_, description));
        else if (description.spec.function->form == DANBI_BLOCK)
            run_.kernels.push_back(std::make_unique<BlockKernel>(run_, description));
        else
            run_.kernels.push_back(std::make_unique<DynamicKernel>(run_, description));
    }

    void connect(const QueueDescription &description, const Netlist::Link &link)
    {
        Kernel *writer = run_.kernels[link.writer].get(), *reader = run_.kernels[link.reader].get();
        OutputPort *output = &writer->outputs[link.output];
        InputPort *input = &reader->inputs[link.input];
        if (input->queue || input->item_size != output->item_size)
            throw Error(exit_invalid, "the queue from ", description.from, " does not fit ", description.to);

        Queue &queue = run_.queues.emplace_back();
        queue.index = run_.queues.size() - 1;
        queue.from = description.from;
        queue.to = description.to;
        queue.writer = writer;
        queue.reader = reader;
        queue.output = output;
        queue.input = input;
        queue.ring = &output->ring;
        queue.feedback = description.feedback;
        queue.sized_by_runtime = description.capacity == 0;
        queue.capacity = description.capacity;
        queue.initial = description.initial;
        input->queue = &queue;
        output->ring.queues.push_back(&queue);
        ++writer->open_queues;
        if (writer->rank != reader->rank)
            cut_rings_.insert(queue.ring);
    }

    void choose_capacity(Queue &queue, std::size_t queues) const
    {
        const std::size_t item_size = queue.input->item_size;
        const std::uint64_t initial = queue.initial.size() / item_size;
        if (!queue.sized_by_runtime) {
            queue.capacity = std::max(queue.capacity.load(), initial);
            return;
        }
        const std::uint64_t firing =
            queue.writer->items_per_firing(*queue.output) + queue.reader->items_per_firing(*queue.input);
        // The queues of one output share their memory, and a short one would keep a cut one from filling.
        const bool is_cut = cut_rings_.contains(queue.ring);
        queue.capacity =
            initial + std::max(default_capacity(run_.settings, queues, item_size, firing),
                               is_cut ? capacity_across_ranks(run_.settings, queues, item_size, firing) : 0);
    }

    void open_ports(Kernel &kernel)
    {
        for (const InputPort &input : kernel.inputs)
            if (!input.queue)
                throw Error(exit_invalid, "no queue leads to ", kernel.name, ".", input.name);
        for (OutputPort &output : kernel.outputs) {
            if (output.ring.queues.empty())
                throw Error(exit_invalid, "no queue leaves ", kernel.name, ".", output.name);
            open_ring(output);
        }
    }

    void open_ring(OutputPort &output)
    {
        std::uint64_t most_initial = 0;
        for (const Queue *queue : output.ring.queues)
            most_initial = std::max(most_initial, queue->initial.size() / output.item_size);
        const std::uint64_t origin = run_.settings.tuning.first_position + most_initial;
        output.start_at(origin);
        output.ring.start_at(origin);
        for (Queue *queue : output.ring.queues) {
            queue->start = origin - queue->initial.size() / output.item_size;
            queue->read.store(queue->start);
            queue->input->start_at(queue->start);
            queue->closed.store(!is_here(*queue));
        }
        std::vector<Queue *> &queues = output.ring.queues;
        std::erase_if(queues, [](const Queue *queue) { return !is_here(*queue); });
        if (queues.empty())
            return;
        Queue &longest =
            **std::ranges::max_element(queues, {}, [](const Queue *queue) { return queue->capacity.load(); });
        if (!output.grow(longest, longest.capacity))
            throw Error(exit_stuck, "the queue ", longest.name(), " cannot have its capacity of ",
                        counted(longest.capacity, "item"),
                        longest.capacity <= output.ring.most_slots()
                            ? ": " + limit_reached()
                            : concat(" within the memory limit of ", byte_size(run_.budget.limit()),
                                     "; lower it, or raise --memory-limit"));
        output.ring.store_initial_items();
    }

    void link(const TicketDescription &ticket)
    {
        const auto [index, input] = netlist_.input_named(ticket.issuer);
        auto *kernel = dynamic_cast<DynamicKernel *>(run_.kernels[index].get());
        if (!kernel) // block kernels are always ordered
            return;
        InputPort &issuer = kernel->inputs[input];
        kernel->link(issuer, issuer);
        for (const std::string &name : ticket.servers) {
            if (!name.starts_with(kernel->name + "."))
                throw Error(exit_invalid, "the ticket of ", ticket.issuer,
                            " cannot be served by another kernel's ", name);
            if (netlist_.is_input(name))
                kernel->link(issuer, kernel->inputs[netlist_.input_named(name).second]);
            else
                kernel->link(issuer, kernel->outputs[netlist_.output_named(name).second]);
        }
    }

    void find_cycles()
    {
        const std::vector<std::size_t> &components = netlist_.components;
        std::vector<Cycle *> cycles(components.size());
        for (Queue &queue : run_.queues) {
            const std::size_t component = components[queue.writer->index];
            if (component == components[queue.reader->index]) {
                if (!cycles[component])
                    cycles[component] = &run_.cycles.emplace_back();
                cycles[component]->inner.push_back(&queue);
            }
        }
        for (const auto &kernel : run_.kernels) {
            kernel->cycle = cycles[components[kernel->index]];
            if (kernel->cycle)
                kernel->cycle->kernels.push_back(kernel.get());
        }
        for (Queue &queue : run_.queues) {
            Cycle *from = queue.writer->cycle, *to = queue.reader->cycle;
            if (from && from != to)
                ++from->open_exits;
            if (to && from != to)
                to->entering.push_back(&queue);
        }
    }

    Run &run_;
    Description &description_;
    const Netlist netlist_;
    std::unordered_set<const Ring *> cut_rings_;
};

} // namespace

void assemble(Run &run, Description &description)
{
    Assembly(run, description).build();
}

} // namespace danbi::runtime
