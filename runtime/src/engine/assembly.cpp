#include "engine/assembly.h"

#include "base/system_limits.h"
#include "engine/fusing.h"
#include "execution/block_kernel.h"
#include "execution/dynamic_kernel.h"
#include "execution/fused_group.h"
#include "execution/host_port.h"
#include "execution/wake_list.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

class Assembly {
public:
    Assembly(Run &run, Description &description, const Netlist &netlist)
        : run_(run), description_(description), netlist_(netlist)
    {}

    void build()
    {
        run_.shape = netlist_;
        run_.pacing.latency = run_.settings.latency.value_or(description_.latency);
        for (KernelDescription &kernel : description_.kernels)
            add_kernel(kernel);
        for (const auto &kernel : run_.kernels)
            if (!is_waiting(*kernel) || !kernel->description.settle)
                kernel->take_settlement();
        for (std::size_t queue = 0; queue < netlist_.queues.size(); ++queue)
            connect(description_.queues[queue], netlist_.queues[queue]);
        count_queues_here();
        for (Queue &queue : run_.queues)
            queue.capacity = queue.full_capacity = wanted_capacity(queue);
        for (const auto &kernel : run_.kernels)
            open_ports(*kernel);
        for (const TicketDescription &ticket : description_.tickets)
            link(ticket);

        find_cycles();
        form_units();
        add_loops_and_runners(run_, description_);
        for (const auto &kernel : run_.kernels) {
            if (!is_waiting(*kernel))
                set_up_ports(*kernel);
            if (!is_waiting(*kernel) || !is_groupable(*kernel))
                prepare(*kernel);
        }
    }

    void add_late(const std::vector<KernelId> &wave)
    {
        for (const KernelId kernel : wave)
            run_.kernels[kernel]->take_settlement();
        count_queues_here();
        std::vector<int> teams(run_.kernels.size());
        for (const KernelId index : wave) {
            Kernel &kernel = *run_.kernels[index];
            set_up_ports(kernel);
            for (const auto *queues : {&netlist_.kernels[index].inputs, &netlist_.kernels[index].outputs})
                for (const QueueId queue : *queues)
                    widen(run_.queues[queue]);
            teams[index] = team_of(kernel);
        }
        for (const GroupShape &shape : groups_of(teams))
            if (const KernelId head = shape.chains[0][0]; teams[head] != 0)
                fill_unit(*run_.kernels[head]->unit, shape);
        for (const KernelId kernel : wave)
            if (is_groupable(*run_.kernels[kernel]))
                prepare(*run_.kernels[kernel]);
    }

private:
    static bool is_waiting(const Kernel &kernel)
    {
        return kernel.description.settlement.state == Settlement::State::waiting;
    }

    static bool is_groupable(const Kernel &kernel)
    {
        return dynamic_cast<const BlockKernel *>(&kernel) != nullptr;
    }

    // A region is offloaded as a whole, so its members must all allow that or all forbid it.
    static int team_of(const Kernel &kernel)
    {
        return is_waiting(kernel) || !is_groupable(kernel) ? 0 : 1 + int{kernel.offloads};
    }

    static void prepare(Kernel &kernel)
    {
        const LockGuard hold(kernel.unit->lock);
        kernel.prepare();
    }

    void count_queues_here()
    {
        queues_here_ = std::max<std::size_t>(std::ranges::count_if(run_.queues, is_here), 1);
    }

    static bool is_here(const Queue &queue) { return !queue.writer->is_proxy() || !queue.reader->is_proxy(); }

    void add_kernel(KernelDescription &description)
    {
        run_.pacing.kernels.emplace_back();
        run_.pacing.has_clock = run_.pacing.has_clock || description.spec.clock;
        if (const LocalPart *part = run_.settings.part; part && !part->is_local(run_.kernels.size()))
            run_.kernels.push_back(part->make_proxy(run_, description));
        else if (description.is_host_port)
            run_.kernels.push_back(std::make_unique<HostPort>(run_, description));
        else if (description.spec.function->form == DANBI_BLOCK)
            run_.kernels.push_back(std::make_unique<BlockKernel>(run_, description));
        else
            run_.kernels.push_back(std::make_unique<DynamicKernel>(run_, description));
    }

    void connect(const QueueDescription &description, const GraphShape::Edge &link)
    {
        Kernel *writer = run_.kernels[link.writer].get(), *reader = run_.kernels[link.reader].get();
        OutputPort *output = &writer->outputs[link.output];
        InputPort *input = &reader->inputs[link.input];
        if (input->queue || input->item_size != output->item_size)
            throw Error(exit_invalid, "the queue from ", description.from, " does not fit ", description.to);

        Queue &queue = run_.queues.emplace_back();
        run_.signals.emplace_back();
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
    }

    std::uint64_t wanted_capacity(const Queue &queue) const
    {
        const GraphShape::Edge &edge = netlist_.queues[queue.index];
        if (!queue.sized_by_runtime)
            return std::max(edge.capacity, edge.initial);
        const Settings &settings = run_.settings;
        const std::uint64_t firing = edge.push + edge.peek;
        const bool has_slow_end =
            queue.writer->function.has_slow_calls || queue.reader->function.has_slow_calls;
        std::uint64_t room = default_capacity(
            has_slow_end ? settings.tuning.for_slow_calls() : settings.tuning, settings.placement.workers,
            settings.memory_limit, queues_here_, edge.item_size, firing);
        // The queues of one output share their memory, and a short one would keep one to another process from
        // filling.
        const auto is_cut = [](const Queue *each) { return Run::is_cut(*each); };
        if (settings.part && std::ranges::any_of(queue.ring->queues, is_cut))
            room = std::max(room, settings.part->least_capacity(run_, queues_here_, edge.item_size, firing));
        const std::uint64_t plenty = settings.memory_limit / 4 / queues_here_ / edge.item_size;
        if (queue.writer->spec.clock && queue.writer->is_source() && !is_waiting(*queue.reader))
            room = std::max(room, std::min(slack_for(edge), plenty));
        return edge.initial + room + std::min(edge.padding_delay(), plenty);
    }

    // A source that cannot wait loses nothing while its reader stalls for half a second.
    std::uint64_t slack_for(const GraphShape::Edge &edge) const
    {
        constexpr std::uint64_t bytes_at_unknown_rate = 4 << 20;
        const std::vector<Settlement::Input> &inputs = description_.kernels[edge.reader].settlement.inputs;
        const double rate = edge.input < inputs.size() ? items_a_second(inputs[edge.input].signal) : 0;
        return rate > 0 ? static_cast<std::uint64_t>(std::min(rate / 2, 1e18))
                        : bytes_at_unknown_rate / edge.item_size;
    }

    // A writer that is at work may have a span on loan, so it is left to widen the queue itself. If there is
    // no memory, the deadlock detector will say so once it matters.
    void widen(Queue &queue) const
    {
        const std::uint64_t wanted = wanted_capacity(queue);
        if (queue.writer->is_proxy())
            return;
        WakeList wakes;
        if (const LockGuard hold(queue.writer->unit->lock); wanted > queue.full_capacity.load()) {
            if (queue.writer->is_busy())
                queue.input->mention_request(wanted / (2 * netlist_.workers) + 1, wakes);
            else if (queue.output->grow(queue, wanted))
                queue.writer->schedule();
        }
        wakes.flush();
    }

    // Each side of a queue reads only its own rates in the run's shape.
    void set_up_ports(Kernel &kernel)
    {
        for (InputPort &input : kernel.inputs) {
            const GraphShape::Edge &edge = netlist_.queues[input.queue->index];
            GraphShape::Edge &shown = run_.shape.queues[input.queue->index];
            shown.pop = edge.pop;
            shown.peek = edge.peek;
            shown.pad_before = edge.pad_before;
            shown.pad_after = edge.pad_after;
            input.overlap = edge.peek - edge.pop;
            if (input.pad_before > 0)
                input.start_at(input.queue->start - input.pad_before);
        }
        for (const QueueId queue : netlist_.kernels[kernel.index].outputs)
            run_.shape.queues[queue].push = netlist_.queues[queue].push;
        // The first push wakes readers that wait for a description, since none can come after it.
        for (const std::size_t output : kernel.description.described_outputs)
            for (Queue *queue : kernel.outputs[output].ring.queues)
                if (is_waiting(*queue->reader))
                    queue->items_alarm.set(queue->ring->origin() + 1);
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
        std::uint64_t most_initial = 0, most_padding = 0;
        for (const Queue *queue : output.ring.queues) {
            most_initial = std::max(most_initial, queue->initial.size() / output.item_size);
            most_padding = queue->reader->description.settle ? InputPort::most_padding : most_padding;
        }
        const std::uint64_t origin = run_.settings.tuning.first_position + most_padding + most_initial;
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
        if (!kernel) // Block kernels are always ordered.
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

    // Units are numbered from upstream to downstream, the order in which a fair round visits them.
    void form_units()
    {
        const Placement &placement = run_.settings.placement;
        run_.pools.push_back(
            std::make_unique<WorkerPool>(run_, placement.workers, placement.crowded ? 0 : 30 * microsecond));
        std::vector<int> teams(run_.kernels.size());
        for (const auto &kernel : run_.kernels)
            teams[kernel->index] = team_of(*kernel);
        for (const GroupShape &shape : groups_of(teams))
            add_unit(shape);
    }

    std::vector<GroupShape> groups_of(const std::vector<int> &teams) const
    {
        return find_groups(netlist_, teams, run_.settings.tuning, run_.scheduler.plans,
                           [this](QueueId queue) { return affords_scratch(netlist_.queues[queue]); });
    }

    // A fused batch keeps a queue's items in scratch memory. That is as small as the cache unless one firing
    // is larger, and then it counts towards the memory limit. Fusing only saves time, so it gets a small
    // share.
    bool affords_scratch(const GraphShape::Edge &queue) const
    {
        constexpr std::uint64_t negligible_bytes = 1 << 20, buffers_per_batch = 2, share = 16;
        const std::uint64_t items = std::max(queue.push, queue.peek);
        if (items <= negligible_bytes / queue.item_size)
            return true;
        const std::uint64_t bytes_per_item = queue.item_size * buffers_per_batch * (2 * netlist_.workers + 1);
        return items <= run_.budget.left() / share / bytes_per_item &&
               run_.budget.take(items * bytes_per_item);
    }

    void add_unit(const GroupShape &shape)
    {
        Kernel &head = *run_.kernels[shape.chains[0][0]];
        const bool has_own_threads = head.spec.blocking && (!head.is_proxy() || head.offloads);
        if (has_own_threads)
            run_.pools.push_back(std::make_unique<WorkerPool>(
                run_, head.spec.parallel ? run_.settings.placement.workers : 1, 0));
        fill_unit((has_own_threads ? run_.pools.back() : run_.pools.front())->add_unit(), shape);
    }

    void fill_unit(Unit &unit, const GroupShape &shape)
    {
        for (const std::vector<KernelId> &chain : shape.chains)
            for (const KernelId kernel : chain)
                run_.kernels[kernel]->join(unit);
        if (team_of(*unit.kernels.front()) != 0)
            unit.group = run_.groups.emplace_back(std::make_unique<FusedGroup>(run_, shape)).get();
    }

    Run &run_;
    Description &description_;
    const Netlist &netlist_;
    std::size_t queues_here_ = 1;
};

} // namespace

void assemble(Run &run, Description &description, const Netlist &netlist)
{
    Assembly(run, description, netlist).build();
}

void assemble_late(Run &run, Description &description, const Netlist &netlist,
                   const std::vector<KernelId> &wave)
{
    Assembly(run, description, netlist).add_late(wave);
}

} // namespace danbi::runtime
