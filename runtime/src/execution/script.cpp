#include "execution/script.h"

#include "execution/block_context.h"
#include "execution/compiled_loop.h"
#include "execution/worker.h"

namespace danbi::runtime {

namespace {

// Each thread reuses the scratch that it freed last, since that is still in its cache. Scripts never run on a
// fiber, so they may use thread-local storage.
thread_local std::vector<Workspace> spare_scratch;
constexpr std::size_t most_spare_scratch = 2;

std::uint64_t firings_fed(const Script::Call &writer, std::uint64_t made, const Script::Call &reader)
{
    if (made == writer.firings)
        return reader.firings;
    return writer.firings == reader.firings
               ? made
               : static_cast<std::uint64_t>(static_cast<__uint128_t>(made) * reader.firings / writer.firings);
}

std::size_t end_of(const ScriptRun::Loop &loop)
{
    return loop.first_call + loop.code->members.size();
}

} // namespace

void ScriptRun::clear()
{
    script.calls.clear();
    script.windows.clear();
    script.copies.clear();
    script.buffers = script.buffer_bytes = script.tile_bytes = 0;
    script.tiles = 2;
    loops.clear();
    inputs.clear();
    outputs.clear();
    contexts.clear();
    next_call_ = next_copy_ = 0;
}

void ScriptRun::take_memory()
{
    // Buffers and tiles lie whole pages apart, where the CPU mistakes no load for one from a recent store.
    script.buffer_bytes = MirroredMemory::rounded(script.buffer_bytes);
    script.tile_bytes = MirroredMemory::rounded(script.tile_bytes);
    if (const std::size_t bytes = script.buffers * script.buffer_bytes + script.tiles * script.tile_bytes) {
        if (!spare_scratch.empty()) {
            scratch_ = std::move(spare_scratch.back());
            spare_scratch.pop_back();
        }
        scratch_.at_least(bytes);
    }
    addresses_.clear();
    for (const Script::Window &window : script.windows)
        addresses_.push_back(address_of(window.place));
    has_moving_window_.clear();
    for (std::size_t i = 0; i < script.calls.size(); ++i) {
        const std::size_t end =
            i + 1 < script.calls.size() ? script.calls[i + 1].first_window : script.windows.size();
        has_moving_window_.push_back(
            std::any_of(script.windows.begin() + script.calls[i].first_window, script.windows.begin() + end,
                        [](const Script::Window &window) { return window.firing_bytes != 0; }));
    }
}

char *ScriptRun::address_of(const Script::Place &place) const
{
    switch (place.side) {
    case Script::Side::input:
        return inputs[place.area].data() + place.offset;
    case Script::Side::output:
        return outputs[place.area].data() + place.offset;
    case Script::Side::buffer:
        return scratch_.data() + script.tiles * script.tile_bytes + place.area * script.buffer_bytes +
               place.offset;
    case Script::Side::tile:
        break;
    }
    return scratch_.data() + place.area * script.tile_bytes;
}

void ScriptRun::run_row(Worker &worker)
{
    if (next_call_ == 0)
        take_memory();
    const Script::Call &first = script.calls[next_call_];
    const Script::Call *before = next_call_ > 0 ? &first - 1 : nullptr;
    const std::uint64_t firings = before ? firings_fed(*before, before->made, first) : first.firings;
    const std::size_t row_end = next_call_ + first.row_length;
    const auto is_before = [](const Loop &loop, std::size_t call) { return loop.first_call < call; };
    const std::span<Loop> of_row(std::lower_bound(loops.begin(), loops.end(), next_call_, is_before),
                                 std::lower_bound(loops.begin(), loops.end(), row_end, is_before));
    if (firings > 0) {
        choose_loops(of_row);
        // A row that is one compiled loop needs no tiles, but for the firings that make no whole lap.
        const bool is_one_loop =
            !of_row.empty() && of_row[0].is_chosen && of_row[0].code->members.size() == first.row_length;
        const std::uint64_t lap = is_one_loop ? lap_of(of_row[0], next_call_) : 1;
        const std::uint64_t tile = is_one_loop && firings >= lap ? firings / lap * lap : first.tile_firings;
        // Reading the clock takes as long as a small call, so one tile tells how the row's kernels share the
        // time.
        const std::uint64_t timed = firings > 2 * tile ? tile : 0;
        worker.enter(contexts[next_call_]->kernel);
        for (std::uint64_t done = 0; done < firings; done += tile)
            run_tile(row_end, of_row, std::min(tile, firings - done), done == timed && first.row_length > 1,
                     worker);
        for (const Loop &loop : of_row)
            for (std::size_t i = loop.first_call; !loop.is_chosen && i < end_of(loop); ++i)
                loop.code->set_share(contexts[i]->kernel.place_in_loop, script.calls[i].duration);
        const Nanos duration = share_out_time(row_end, worker);
        for (const Loop &loop : of_row)
            loop.code->record(loop.is_chosen, duration,
                              script.calls[loop.first_call].made / lap_of(loop, loop.first_call));
    }
    for (; next_copy_ < script.copies.size() && script.copies[next_copy_].after_call < row_end;
         ++next_copy_) {
        const Script::Copy &copy = script.copies[next_copy_];
        std::memcpy(address_of(copy.to), address_of(copy.from), copy.bytes);
    }
    next_call_ = row_end;
    if (is_done() && scratch_.data()) {
        Workspace freed = std::exchange(scratch_, {});
        if (spare_scratch.size() < most_spare_scratch)
            spare_scratch.push_back(std::move(freed));
    }
}

inline void ScriptRun::set_windows(std::size_t call)
{
    const std::uint64_t made = script.calls[call].made;
    if (made > 0 && !has_moving_window_[call])
        return;
    BlockContext &context = *contexts[call];
    const danbi_function &function = context.kernel.function;
    std::size_t window = script.calls[call].first_window;
    const auto set_window = [&](const danbi_port_info &port) {
        context.set_field(port.field, addresses_[window] + made * script.windows[window].firing_bytes);
        ++window;
    };
    std::for_each_n(function.inputs, function.input_count, set_window);
    std::for_each_n(function.outputs, function.output_count, set_window);
}

void ScriptRun::run_tile(std::size_t row_end, std::span<const Loop> of_row, std::uint64_t firings,
                         bool is_timed, Worker &worker)
{
    Nanos clock = is_timed ? now() : 0;
    const auto time_taken = [&] {
        const Nanos before = std::exchange(clock, now());
        return clock - before;
    };
    auto loop = of_row.begin();
    for (std::size_t i = next_call_; i < row_end && firings > 0; ++i) {
        const Loop *here = loop != of_row.end() && loop->first_call == i ? &*loop++ : nullptr;
        std::uint64_t made = 0;
        if (here && here->is_chosen && firings % lap_of(*here, i) == 0) {
            const std::uint64_t laps = firings / lap_of(*here, i);
            i = end_of(*here) - 1;
            made = run_loop(*here, laps, worker) ? laps * lap_of(*here, i) : 0;
            if (is_timed)
                time_loop(*here, time_taken());
        } else {
            Script::Call &call = script.calls[i];
            set_windows(i);
            worker.pass_to(contexts[i]->kernel, *contexts[i]);
            made = contexts[i]->fire(call.first + call.made, firings);
            call.made += made;
            if (is_timed)
                call.duration = time_taken();
        }
        firings = i + 1 < row_end ? firings_fed(script.calls[i], made, script.calls[i + 1]) : 0;
    }
}

std::uint64_t ScriptRun::lap_of(const Loop &loop, std::size_t call) const
{
    return loop.code->firings_in_lap(contexts[call]->kernel.place_in_loop);
}

void ScriptRun::choose_loops(std::span<Loop> of_row)
{
    for (Loop &loop : of_row) {
        CompiledLoop::Call call;
        for (std::size_t i = loop.first_call; i < end_of(loop); ++i)
            call.structs[contexts[i]->kernel.place_in_loop] = contexts[i]->fields();
        loop.is_chosen = loop.code->is_chosen(call);
    }
}

// The members are parallel kernels, so only a failure stops the loop.
bool ScriptRun::run_loop(const Loop &loop, std::uint64_t laps, Worker &worker)
{
    if (contexts[loop.first_call]->kernel.run.cancelled())
        return false;
    CompiledLoop::Call call;
    for (std::size_t i = loop.first_call; i < end_of(loop); ++i) {
        BlockContext &context = *contexts[i];
        set_windows(i);
        context.begin(script.calls[i].first + script.calls[i].made);
        call.contexts[context.kernel.place_in_loop] = &context;
        call.structs[context.kernel.place_in_loop] = context.fields();
    }
    const bool made_all = loop.code->run(call, laps, worker);
    for (std::size_t i = loop.first_call; i < end_of(loop); ++i)
        script.calls[i].made += call.made[contexts[i]->kernel.place_in_loop];
    return made_all;
}

void ScriptRun::time_loop(const Loop &loop, Nanos duration)
{
    const auto share_of = [&](std::size_t call) {
        return static_cast<double>(loop.code->share_of(contexts[call]->kernel.place_in_loop) + 1);
    };
    double total = 0;
    for (std::size_t i = loop.first_call; i < end_of(loop); ++i)
        total += share_of(i);
    for (std::size_t i = loop.first_call; i < end_of(loop); ++i)
        script.calls[i].duration = static_cast<Nanos>(static_cast<double>(duration) * share_of(i) / total);
}

// Divides the row's time among its calls in the proportions of the tile that was timed, and returns it.
Nanos ScriptRun::share_out_time(std::size_t row_end, Worker &worker)
{
    const Nanos duration = worker.leave();
    Nanos left = duration;
    Nanos start = worker.entered_at(), sampled = 0;
    for (std::size_t i = next_call_; i < row_end; ++i)
        sampled += script.calls[i].duration + 1;
    for (std::size_t i = next_call_; i < row_end; ++i) {
        Script::Call &call = script.calls[i];
        const double share = static_cast<double>(call.duration + 1) / static_cast<double>(sampled);
        sampled -= call.duration + 1;
        call.duration = static_cast<Nanos>(share * static_cast<double>(left));
        worker.count(contexts[i]->kernel, call.made, start, call.duration);
        left -= call.duration;
        start += call.duration;
    }
    return duration;
}

} // namespace danbi::runtime
