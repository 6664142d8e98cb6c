#include "engine/units.h"

#include "kernels/block_kernel.h"
#include "regions/region.h"
#include "scheduling/crew.h"

namespace danbi::runtime {

namespace {

class Grouping {
public:
    Grouping(Run &run, const Netlist &netlist) : run_(run), netlist_(netlist), region_of_(run.kernels.size())
    {}

    // Units are numbered from upstream to downstream, the order in which a fair round visits them.
    void form_units()
    {
        const Placement &placement = run_.settings.placement;
        run_.crews.push_back(
            std::make_unique<Crew>(run_, placement.workers, placement.crowded ? 0 : 30 * microsecond));
        if (!run_.scheduler.plans) // a plan is made of single kernels' firings
            outline_regions();

        const std::vector<std::size_t> order = upstream_first(netlist_.components);
        std::vector<bool> follows(order.size());
        for (const std::size_t kernel : order)
            if (const Kernel *reader = chained_reader(*run_.kernels[kernel]))
                follows[reader->index] = true;
        for (const bool heads : {true, false}) // what is left over are the later parts of long chains
            for (const std::size_t kernel : order)
                if (!run_.kernels[kernel]->unit && (!heads || !follows[kernel]))
                    form_unit(*run_.kernels[kernel]);
    }

private:
    void outline_regions()
    {
        std::vector<int> teams(run_.kernels.size());
        for (const auto &kernel : run_.kernels) // a region spreads as a whole
            teams[kernel->index] = kernel->is_remote() ? 0 : 1 + int{kernel->spreads};
        outlines_ = find_regions(netlist_, teams, run_.settings);
        for (const RegionOutline &outline : outlines_)
            for (const RegionOutline::Member &member : outline.members)
                region_of_[member.kernel] = &outline;
    }

    BlockKernel *chained_reader(const Kernel &writer) const
    {
        const std::vector<std::size_t> &queues = netlist_.leaving[writer.index];
        if (queues.empty() || !netlist_.can_be_bypassed(queues[0]))
            return nullptr;
        Kernel &reader = *run_.queues[queues[0]].reader;
        const bool is_allowed = !writer.is_remote() && !reader.is_remote() &&
                                region_of_[writer.index] == region_of_[reader.index] &&
                                (!run_.scheduler.plans || (writer.spec.parallel && reader.spec.parallel));
        return is_allowed ? &static_cast<BlockKernel &>(reader) : nullptr;
    }

    void form_unit(Kernel &head)
    {
        const bool has_own_threads = head.spec.blocking && (!head.is_remote() || head.spreads);
        if (has_own_threads)
            run_.crews.push_back(
                std::make_unique<Crew>(run_, head.spec.parallel ? run_.settings.placement.workers : 1, 0));
        Unit &unit = (has_own_threads ? run_.crews.back() : run_.crews.front())->add_unit();
        const RegionOutline *outline = region_of_[head.index];
        if (!outline)
            return add_chain(head, unit);
        for (const RegionOutline::Member &member : outline->members)
            if (Kernel &kernel = *run_.kernels[member.kernel]; !kernel.unit)
                add_chain(kernel, unit);
        unit.region = run_.regions.emplace_back(std::make_unique<Region>(run_, *outline)).get();
    }

    // A fused batch keeps a queue's items in scratch memory. That is as small as the cache unless one firing
    // is larger, and then it counts towards the memory limit. Fusing only saves time, so it gets a small
    // share.
    bool affords_scratch(const Queue &queue) const
    {
        constexpr std::uint64_t negligible_bytes = 1 << 20, buffers_per_batch = 2, share = 16;
        const std::uint64_t items = std::max(queue.writer->items_per_firing(*queue.output),
                                             queue.reader->items_per_firing(*queue.input));
        if (items <= negligible_bytes / queue.ring->item_size)
            return true;
        const std::uint64_t batches = 2 * run_.settings.placement.workers + 1;
        const std::uint64_t bytes_per_item = queue.ring->item_size * buffers_per_batch * batches;
        return items <= run_.budget.left() / share / bytes_per_item &&
               run_.budget.take(items * bytes_per_item);
    }

    void add_chain(Kernel &head, Unit &unit) const
    {
        const auto add = [&unit](Kernel &kernel) {
            kernel.unit = &unit;
            unit.kernels.push_back(&kernel);
        };
        add(head);
        if (!chained_reader(head))
            return;
        std::vector<BlockKernel *> chain{&static_cast<BlockKernel &>(head)};
        for (BlockKernel *reader = chained_reader(head);
             reader && !reader->unit && chain.size() < BlockKernel::longest_chain &&
             affords_scratch(*reader->inputs[0].queue);
             reader = chained_reader(*reader))
            add(*chain.emplace_back(reader));
        BlockKernel::form_chain(chain);
    }

    Run &run_;
    const Netlist &netlist_;
    std::vector<RegionOutline> outlines_;
    std::vector<const RegionOutline *> region_of_; // by kernel
};

} // namespace

void form_units(Run &run, const Netlist &netlist)
{
    Grouping(run, netlist).form_units();
}

} // namespace danbi::runtime
