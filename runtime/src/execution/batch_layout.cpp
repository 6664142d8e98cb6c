#include "execution/batch_layout.h"

#include "execution/block_kernel.h"
#include "execution/compiled_loop.h"

#include <numeric>

namespace danbi::runtime {

namespace {

using Stage = BatchReservation::Stage;
using Stream = BatchReservation::Stream;
using Side = Script::Side;

class InteriorWriter {
public:
    InteriorWriter(BatchReservation &batch, ScriptRun &run, bool may_use_loops)
        : batch_(batch), run_(run), script_(run.script), may_use_loops_(may_use_loops)
    {
        free_buffers_.clear();
    }

    // A row of a chain takes all the stages that are cheap enough, and one of a region only a compiled loop.
    void add_rows()
    {
        for (std::span<const Stage> left = batch_.stages; !left.empty();) {
            const std::span<const Stage> cheap(left.begin(),
                                               std::ranges::find(left, false, &Stage::may_share_tiles));
            const std::size_t length =
                std::max<std::size_t>(batch_.is_region ? loop_length(cheap) : cheap.size(), 1);
            add_row(left.first(length));
            left = left.subspan(length);
        }
    }

private:
    // Returns how many of the first stages make up a compiled loop that can fire them, or 0.
    std::size_t loop_length(std::span<const Stage> stages) const
    {
        const CompiledLoop *loop = may_use_loops_ && !stages.empty() ? stages[0].kernel().loop : nullptr;
        if (!loop || stages[0].kernel().cycle || stages.size() < loop->members.size())
            return 0;
        std::array<const Stage *, CompiledLoop::most_members> of_member;
        for (const Stage &stage : stages.first(loop->members.size())) {
            if (stage.kernel().loop != loop || stage.boundary == stage.firings)
                return 0;
            of_member[stage.kernel().place_in_loop] = &stage;
        }
        // Each reader must take just what its writer makes, and nothing else may want those items.
        const auto is_passed_on = [&](const danbi_loop_link &link) {
            const Stage &reader = *of_member[link.reader];
            const Stream &stream = batch_.output_of(*of_member[link.writer], link.output);
            return !stream.window && reader.kernel().inputs[link.input].overlap == 0 &&
                   batch_.position(reader, link.input, reader.boundary) == stream.interior &&
                   batch_.position(reader, link.input, reader.firings) == stream.end;
        };
        return std::ranges::all_of(loop->links(), is_passed_on) ? loop->members.size() : 0;
    }

    void add_row(std::span<const Stage> row)
    {
        const std::size_t first_call = script_.calls.size(), first_loop = run_.loops.size();
        // A tile has been read by the time that its result is written. So the output of a chain's row may
        // take the place of its input, unless it is larger.
        const bool is_in_place =
            row.size() == 1 || (!batch_.is_region &&
                                (row.back().kernel().outputs.empty() || row.front().kernel().inputs.empty() ||
                                 output_bytes(row.back()) <= input_bytes(row.front())));
        free_tiles_.clear();
        tiles_ = 0;
        for (std::size_t i = 0, loop_start = 0, loop_end = 0; i < row.size(); ++i) {
            if (const std::size_t length = i < loop_end ? 0 : loop_length(row.subspan(i))) {
                run_.loops.push_back({row[i].kernel().loop, script_.calls.size()});
                loop_start = i;
                loop_end = i + length;
            }
            // A loop goes on reading the tile that enters it while its last member writes. So that tile is
            // kept until then, and it is reused at once only if writing cannot overtake reading.
            const bool ends_loop = i + 1 == loop_end;
            const bool reuses_tile = ends_loop && output_bytes(row[i]) <= input_bytes(row[loop_start]);
            if (reuses_tile)
                free_inputs(row[loop_start], Side::tile, free_tiles_);
            if (row[i].boundary < row[i].firings)
                add_call(row[i], row);
            if (i >= loop_end || i > loop_start)
                free_inputs(row[i], Side::tile, free_tiles_);
            if (ends_loop && !reuses_tile)
                free_inputs(row[loop_start], Side::tile, free_tiles_);
            if (is_in_place && i == 0)
                free_inputs(row[0], Side::buffer, free_buffers_);
        }
        for (std::size_t i = 0; !is_in_place && i < row.size(); ++i)
            free_inputs(row[i], Side::buffer, free_buffers_);
        if (row.size() > 1)
            choose_tile(row, first_call, std::span(run_.loops).subspan(first_loop));
    }

    // The calls of a row pass items to each other in tiles.
    bool stays_in(std::span<const Stage> row, const Stage &stage, std::size_t output) const
    {
        const auto leaves_here = [&](const danbi_loop_link &link) {
            return link.writer == stage.kernel().place_in_loop && link.output == output;
        };
        return &stage != &row.back() &&
               (!batch_.is_region || std::ranges::any_of(stage.kernel().loop->links(), leaves_here));
    }

    Script::Place take_tile()
    {
        if (free_tiles_.empty()) {
            script_.tiles = std::max<std::uint64_t>(script_.tiles, tiles_ + 1);
            return {Side::tile, tiles_++};
        }
        const std::uint32_t tile = free_tiles_.back();
        free_tiles_.pop_back();
        return {Side::tile, tile};
    }

    static std::uint64_t bytes_of(const Stream &stream)
    {
        return (stream.end - stream.interior) * stream.port->item_size;
    }

    std::uint64_t output_bytes(const Stage &stage) const { return bytes_of(batch_.output_of(stage, 0)); }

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

    void add_call(const Stage &stage, std::span<const Stage> row)
    {
        const BlockKernel &kernel = stage.kernel();
        script_.calls.push_back({kernel.index, stage.first + stage.boundary, stage.firings - stage.boundary,
                                 script_.windows.size()});
        run_.contexts.push_back(stage.context);
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i)
            add_window(place_of_input(stage, i), kernel.pops[i].pop * kernel.inputs[i].item_size);
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
            Stream &stream = batch_.output_of(stage, i);
            stream.place = stays_in(row, stage, i) ? take_tile() : place_for(stream);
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

    void free_inputs(const Stage &stage, Side side, std::vector<std::uint32_t> &freed)
    {
        const BlockKernel &kernel = stage.kernel();
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
            const Stream *source = batch_.source_of(stage, i);
            if (source && source->place.side == side &&
                batch_.group->streams[stage.member->sources[i]].readers.back() == &kernel.inputs[i])
                freed.push_back(source->place.area);
        }
    }

    // A tile is a whole number of firings of every stage in the row, and of laps of its loops.
    void choose_tile(std::span<const Stage> row, std::size_t first_call,
                     std::span<const ScriptRun::Loop> loops)
    {
        std::uint64_t units = 0, bytes = 0, grain = 1;
        for (const Stage &stage : row) {
            units = std::gcd(units, stage.firings - stage.boundary);
            bytes = std::max(bytes, (stage.firings - stage.boundary) * stage.kernel().widest_firing);
        }
        for (const ScriptRun::Loop &loop : loops) {
            const std::uint64_t lap =
                loop.code->firings_in_lap(run_.contexts[loop.first_call]->kernel.place_in_loop);
            grain = std::lcm(grain, lap / std::gcd(lap, script_.calls[loop.first_call].firings / units));
        }
        const std::uint64_t fitting = row[0].kernel().run.settings.tuning.tile_bytes / (bytes / units);
        const std::uint64_t most = units < grain ? units : units / grain * grain;
        const std::uint64_t tile =
            std::min(std::max<std::uint64_t>(std::bit_floor(fitting / grain), 1) * grain, most);
        Script::Call &first = script_.calls[first_call];
        first.row_length = row.size();
        first.tile_firings = first.firings / units * tile;
        script_.tile_bytes = std::max(script_.tile_bytes, bytes / units * tile);
    }

    BatchReservation &batch_;
    ScriptRun &run_;
    Script &script_;
    const bool may_use_loops_;
    std::uint32_t tiles_ = 0; // The present row has taken this many.
    // These are static to allocate only once.
    static inline thread_local std::vector<std::uint32_t> free_buffers_, free_tiles_;
};

} // namespace

void write_interior(BatchReservation &batch, ScriptRun &run, bool is_local)
{
    InteriorWriter(batch, run, is_local).add_rows();
}

} // namespace danbi::runtime
