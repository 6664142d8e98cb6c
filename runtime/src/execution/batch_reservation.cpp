#include "execution/batch_reservation.h"

#include "execution/block_kernel.h"
#include "execution/worker_pool.h"

namespace danbi::runtime {

void BatchReservation::reset(const FusedGroup &of_group, std::size_t first, std::size_t count, bool of_region)
{
    group = &of_group;
    first_member = first;
    is_region = of_region;
    entry_from = never;
    entry_to = 0;
    stages.clear();
    streams.clear();
    // A reservation must not move once its port lists it, so there is room for all of them from the start.
    const std::size_t needed = group->members[first + count - 1].end_port - group->members[first].first_port;
    if (ports.size() < needed)
        ports.resize(needed);
}

const BatchReservation::Stream *BatchReservation::source_of(const Stage &stage, std::size_t input) const
{
    const std::size_t source = stage.member->sources[input],
                      first = group->members[first_member].first_stream;
    return source != FusedGroup::outside && source >= first ? &streams[source - first] : nullptr;
}

BatchReservation::Stream &BatchReservation::output_of(const Stage &stage, std::size_t output)
{
    return streams[stage.member->first_stream - group->members[first_member].first_stream + output];
}

std::uint64_t BatchReservation::position(const Stage &stage, std::size_t input, std::uint64_t firing) const
{
    return ports[stage.first_port + input].reservation.start + firing * stage.kernel().pops[input].pop;
}

std::span<char> BatchReservation::entry_window() const
{
    const InputPort &entry = stages.front().kernel().inputs[0];
    return {entry.queue->ring->readable(entry_from), (entry_to - entry_from) * entry.item_size};
}

void BatchReservation::add_stage(std::uint64_t firings, const std::function<bool(std::size_t)> &is_stored,
                                 const Worker *worker)
{
    const FusedGroup::Member &member = group->members[first_member + stages.size()];
    BlockKernel &kernel = *member.kernel;
    // A sequential kernel in a row of tiles would keep other workers out for as long as the whole row takes.
    const bool may_share_tiles = kernel.is_cheaper_than(kernel.run.settings.tuning.tile_below) &&
                                 (kernel.spec.parallel || kernel.unit->pool.size == 1);
    Stage &stage = stages.emplace_back(Stage{&member, nullptr,
                                             member.first_port - group->members[first_member].first_port,
                                             kernel.claimed(), firings, 0, may_share_tiles});
    if (firings > 0)
        stage.context = &kernel.begin_call(firings, worker);

    PortHold *port = ports.data() + stage.first_port;
    for (std::size_t i = 0; firings > 0 && i < kernel.inputs.size(); ++i, ++port) {
        InputPort &input = kernel.inputs[i];
        const auto [pop, peek] = kernel.pops[i];
        const Stream *source = source_of(stage, i);
        port->window = nullptr;
        if (source || is_region)
            input.claim(port->reservation, firings * pop);
        else
            port->window = input.reserve(port->reservation, (firings - 1) * pop + peek, firings * pop);

        const std::uint64_t start = port->reservation.start;
        assert(is_region || !source || (start == source->start && input.reserved() == source->end));
        if (source && start < source->interior)
            stage.boundary = std::clamp((source->interior - start + pop - 1) / pop, stage.boundary, firings);
        if (!source && is_region) {
            entry_from = std::min(entry_from, start);
            entry_to = std::max(entry_to, input.reserved() + input.overlap);
        }
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i, ++port) {
        OutputPort &output = kernel.outputs[i];
        const std::uint64_t start = output.reserved(), push = kernel.pushes[i];
        char *window = nullptr;
        if (firings > 0 && is_stored(i))
            window = output.reserve(port->reservation, firings * push);
        else if (firings > 0)
            output.bypass(port->reservation, firings * push);
        streams.push_back({&output, window, start, start + stage.boundary * push, start + firings * push});
    }
}

// The stages commit upstream first, so that no queue ever shows more items read than written.
void BatchReservation::commit(Waker &wakes)
{
    for (const Stage &stage : stages) {
        if (!stage.context)
            continue;
        assert(stage.made <= stage.firings);
        BlockKernel &kernel = stage.kernel();
        PortHold *port = ports.data() + stage.first_port;
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i, ++port) {
            const std::uint64_t items = stage.made * kernel.pops[i].pop, start = port->reservation.start;
            kernel.inputs[i].commit(port->reservation, items, wakes);
            if (const Stream *source = source_of(stage, i); source && !source->window)
                kernel.inputs[i].queue->count_fused(items - std::min(items, source->start - start));
        }
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i, ++port)
            kernel.outputs[i].commit(port->reservation, stage.made * kernel.pushes[i], wakes);
        kernel.end_call(*stage.context, stage.duration, stage.made);
    }
}

} // namespace danbi::runtime
