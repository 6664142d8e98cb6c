#include "execution/batch_layout.h"

#include "execution/block_kernel.h"

#include <numeric>

namespace danbi::runtime {

namespace {

using Stage = BatchReservation::Stage;
using Stream = BatchReservation::Stream;
using Side = Script::Side;

class InteriorWriter {
public:
    InteriorWriter(BatchReservation &batch, ScriptRun &run) : batch_(batch), run_(run), script_(run.script)
    {
        free_buffers_.clear();
    }

    void add_row(std::span<const Stage> row)
    {
        const std::size_t first_call = script_.calls.size();
        // A tile has been read by the time that its result is written. So the row's output may take the place
        // of its input, unless it is larger.
        const bool is_in_place = row.size() == 1 || row.back().kernel().outputs.empty() ||
                                 row.front().kernel().inputs.empty() ||
                                 bytes_of(batch_.output_of(row.back(), 0)) <= input_bytes(row.front());
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (row[i].boundary < row[i].firings)
                add_call(row[i], i + 1 < row.size() ? std::optional<std::uint32_t>(i % 2) : std::nullopt);
            if (is_in_place ? i == 0 : i + 1 == row.size())
                free_inputs(row.front());
        }
        if (row.size() > 1)
            choose_tile(row, script_.calls[first_call]);
    }

private:
    static std::uint64_t bytes_of(const Stream &stream)
    {
        return (stream.end - stream.interior) * stream.port->item_size;
    }

    static std::uint64_t input_bytes(const Stage &stage)
    {
        return stage.firings * stage.kernel().pops[0].pop * stage.kernel().inputs[0].item_size;
    }

    static Script::Place add_area(Side side, Areas &areas, char *start, std::size_t bytes)
    {
        areas.emplace_back(start, bytes);
        return {side, static_cast<std::uint32_t>(areas.size() - 1)};
    }

    void add_window(Script::Place place, std::uint64_t firing_bytes)
    {
        script_.windows.push_back({place, place.side == Side::tile ? 0 : firing_bytes});
    }

    // The stage writes to `tile` if there is one.
    void add_call(const Stage &stage, std::optional<std::uint32_t> tile)
    {
        const BlockKernel &kernel = stage.kernel();
        script_.calls.push_back({kernel.index, stage.first + stage.boundary, stage.firings - stage.boundary,
                                 script_.windows.size()});
        run_.contexts.push_back(stage.context);
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i)
            add_window(place_of_input(stage, i), kernel.pops[i].pop * kernel.inputs[i].item_size);
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
            Stream &stream = batch_.output_of(stage, i);
            stream.place = tile ? Script::Place{Side::tile, *tile} : place_for(stream);
            add_window(stream.place, kernel.pushes[i] * stream.port->item_size);
        }
    }

    Script::Place place_of_input(const Stage &stage, std::size_t input)
    {
        const std::size_t item_size = stage.kernel().inputs[input].item_size;
        const BatchReservation::PortHold &port = batch_.ports[stage.first_port + input];
        if (port.window)
            return add_area(Side::input, run_.inputs, port.window, port.reservation.shown * item_size);
        const Stream *source = batch_.source_of(stage, input);
        Script::Place place = source ? source->place : Script::Place{Side::input};
        place.offset += (batch_.position(stage, input, stage.boundary) -
                         (source ? source->interior : batch_.entry_from)) *
                        item_size;
        return place;
    }

    Script::Place place_for(const Stream &stream)
    {
        if (stream.window)
            return add_area(Side::output, run_.outputs,
                            stream.window + (stream.interior - stream.start) * stream.port->item_size,
                            bytes_of(stream));
        script_.buffer_bytes = std::max(script_.buffer_bytes, bytes_of(stream));
        if (free_buffers_.empty())
            return {Side::buffer, static_cast<std::uint32_t>(script_.buffers++)};
        // The buffer that was freed last is reused first, since it is still in the cache.
        const std::uint32_t buffer = free_buffers_.back();
        free_buffers_.pop_back();
        return {Side::buffer, buffer};
    }

    void free_inputs(const Stage &stage)
    {
        const BlockKernel &kernel = stage.kernel();
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
            const Stream *source = batch_.source_of(stage, i);
            if (source && source->place.side == Side::buffer &&
                batch_.group->streams[stage.member->sources[i]].readers.back() == &kernel.inputs[i])
                free_buffers_.push_back(source->place.area);
        }
    }

    // A tile is a whole number of firings of every stage in the row.
    void choose_tile(std::span<const Stage> row, Script::Call &first)
    {
        std::uint64_t units = 0, bytes = 0;
        for (const Stage &stage : row) {
            units = std::gcd(units, stage.firings);
            bytes = std::max(bytes, stage.firings * stage.kernel().widest_firing);
        }
        const std::uint64_t fitting = row[0].kernel().run.settings.tuning.tile_bytes / (bytes / units);
        const std::uint64_t tile = std::clamp(std::bit_floor(fitting), std::uint64_t{1}, units);
        first.row_length = row.size();
        first.tile_firings = first.firings / units * tile;
        script_.tile_bytes = std::max(script_.tile_bytes, bytes / units * tile);
    }

    BatchReservation &batch_;
    ScriptRun &run_;
    Script &script_;
    static inline thread_local std::vector<std::uint32_t>
        free_buffers_; // It is static to allocate only once.
};

} // namespace

void write_interior(BatchReservation &batch, ScriptRun &run)
{
    InteriorWriter writer(batch, run);
    for (auto first = batch.stages.begin(); first != batch.stages.end();) {
        const auto end =
            std::max(std::ranges::find(first, batch.stages.end(), false, &Stage::may_share_tiles), first + 1);
        writer.add_row({first, end});
        first = end;
    }
}

} // namespace danbi::runtime
