#include "execution/boundary.h"

#include "execution/block_kernel.h"

namespace danbi::runtime {

void Boundary::measure(const BatchReservation &batch)
{
    overlaps_.clear();
    for (std::size_t i = 0; i < batch.streams.size(); ++i)
        overlaps_.push_back(
            {batch.streams[i].start, batch.streams[i].interior, batch.group->streams[i].oldest_unread()});
    for (const BatchReservation::Stage &stage : batch.stages) {
        for (std::size_t i = 0; stage.boundary > 0 && i < stage.kernel().inputs.size(); ++i) {
            if (!batch.source_of(stage, i))
                continue;
            Overlap &read = overlaps_[stage.member->sources[i]];
            read.from = std::min(read.from, batch.position(stage, i, 0));
            read.to = std::max(read.to,
                               batch.position(stage, i, stage.boundary) + stage.kernel().inputs[i].overlap);
        }
    }
}

void Boundary::add_copies(const BatchReservation &batch, ScriptRun &interior)
{
    const auto area = static_cast<std::uint32_t>(interior.outputs.size());
    std::size_t bytes = 0, call = 0, index = 0;
    for (const BatchReservation::Stage &stage : batch.stages) {
        for (const std::size_t end = index + stage.kernel().outputs.size(); index < end; ++index) {
            const BatchReservation::Stream &stream = batch.streams[index];
            if (stream.place.side != Script::Side::buffer)
                continue;
            const auto save = [&](std::uint64_t from, std::uint64_t to) {
                const std::size_t size = stream.port->item_size;
                if (from < to)
                    interior.script.copies.push_back(
                        {call,
                         {Script::Side::buffer, stream.place.area, (from - stream.interior) * size},
                         {Script::Side::output, area, bytes},
                         (to - from) * size});
                return std::exchange(bytes, bytes + (to - from) * size);
            };
            Overlap &overlap = overlaps_[index];
            overlap.head = save(stream.interior, overlap.to);
            overlap.tail = save(std::max(overlap.unread, stream.interior), stream.end);
        }
        call += stage.boundary < stage.firings ? 1 : 0;
    }
    interior.outputs.emplace_back(saved_.at_least(bytes), bytes);
}

std::size_t Boundary::offset_of(const BatchReservation &batch, const BatchReservation::Stream &stream,
                                std::uint64_t position) const
{
    const Overlap &overlap = overlaps_[static_cast<std::size_t>(&stream - batch.streams.data())];
    return overlap.offset + (position - overlap.from) * stream.port->item_size;
}

// Each stream gets a gap for what the boundary writes, between the items in its ring and the head of its
// interior.
std::span<char> Boundary::gather(const BatchReservation &batch)
{
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < overlaps_.size(); ++i) {
        overlaps_[i].offset = bytes;
        bytes += whole_lines((overlaps_[i].to - overlaps_[i].from) * batch.streams[i].port->item_size);
    }
    char *const gathered = gathered_.at_least(bytes);
    for (std::size_t i = 0; i < overlaps_.size(); ++i) {
        const Overlap &overlap = overlaps_[i];
        const BatchReservation::Stream &stream = batch.streams[i];
        const std::size_t size = stream.port->item_size;
        if (overlap.from < stream.start)
            std::memcpy(gathered + overlap.offset, stream.port->ring.readable(overlap.from),
                        (stream.start - overlap.from) * size);
        if (stream.interior < overlap.to)
            std::memcpy(gathered + offset_of(batch, stream, stream.interior),
                        stream.window ? stream.window + (stream.interior - stream.start) * size
                                      : saved_.data() + overlap.head,
                        (overlap.to - stream.interior) * size);
    }
    return {gathered, bytes};
}

bool Boundary::make(BatchReservation &batch, ScriptRun &run, Worker &worker)
{
    const std::span<char> entry = run.inputs.front();
    run.clear();
    run.inputs.push_back(entry);
    run.outputs.push_back(gather(batch));
    const auto add_window = [&](const BatchReservation::Stream *stream, std::uint64_t position,
                                const Port &port) {
        const Script::Place place =
            stream ? Script::Place{Script::Side::output, 0, offset_of(batch, *stream, position)}
                   : Script::Place{Script::Side::input, 0, (position - batch.entry_from) * port.item_size};
        run.script.windows.push_back({place, 0});
    };
    for (const BatchReservation::Stage &stage : batch.stages) {
        if (stage.boundary == 0)
            continue;
        const BlockKernel &kernel = stage.kernel();
        run.script.calls.push_back({kernel.index, stage.first, stage.boundary, run.script.windows.size()});
        run.contexts.push_back(stage.context);
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i)
            add_window(batch.source_of(stage, i), batch.position(stage, i, 0), kernel.inputs[i]);
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
            add_window(&batch.output_of(stage, i), batch.output_of(stage, i).start, kernel.outputs[i]);
    }
    while (!run.is_done())
        run.run_row(worker);
    for (const BatchReservation::Stream &stream : batch.streams)
        if (stream.window)
            std::memcpy(stream.window, gathered_.data() + offset_of(batch, stream, stream.start),
                        (stream.interior - stream.start) * stream.port->item_size);
    return run.made_all();
}

void Boundary::store_unread(const BatchReservation &batch) const
{
    for (std::size_t i = 0; i < overlaps_.size(); ++i) {
        const BatchReservation::Stream &stream = batch.streams[i];
        const std::uint64_t first = std::max(overlaps_[i].unread, stream.start);
        const std::uint64_t of_interior = std::max(first, stream.interior);
        if (stream.window || first == stream.end)
            continue;
        const std::size_t size = stream.port->item_size;
        char *const window = stream.port->store_late(first);
        if (first < of_interior)
            std::memcpy(window, gathered_.data() + offset_of(batch, stream, first),
                        (of_interior - first) * size);
        if (of_interior < stream.end)
            std::memcpy(window + (of_interior - first) * size, saved_.data() + overlaps_[i].tail,
                        (stream.end - of_interior) * size);
    }
}

} // namespace danbi::runtime
