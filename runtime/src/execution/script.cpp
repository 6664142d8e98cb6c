#include "execution/script.h"

#include "execution/block_context.h"
#include "execution/kernel.h"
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

} // namespace

void ScriptRun::clear()
{
    script.calls.clear();
    script.windows.clear();
    script.copies.clear();
    script.buffers = script.buffer_bytes = script.tile_bytes = 0;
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
    if (const std::size_t bytes = script.buffers * script.buffer_bytes + 2 * script.tile_bytes) {
        if (!spare_scratch.empty()) {
            scratch_ = std::move(spare_scratch.back());
            spare_scratch.pop_back();
        }
        scratch_.at_least(bytes);
    }
    addresses_.clear();
    for (const Script::Window &window : script.windows)
        addresses_.push_back(address_of(window.place));
}

char *ScriptRun::address_of(const Script::Place &place) const
{
    switch (place.side) {
    case Script::Side::input:
        return inputs[place.area].data() + place.offset;
    case Script::Side::output:
        return outputs[place.area].data() + place.offset;
    case Script::Side::buffer:
        return scratch_.data() + 2 * script.tile_bytes + place.area * script.buffer_bytes + place.offset;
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
    if (firings > 0) {
        // Reading the clock takes as long as a small call, so one tile tells how the row's kernels share the
        // time.
        const std::uint64_t tile = first.tile_firings, timed = firings > 2 * tile ? tile : 0;
        worker.enter(contexts[next_call_]->kernel);
        for (std::uint64_t done = 0; done < firings; done += tile)
            run_tile(row_end, std::min(tile, firings - done), done == timed && first.row_length > 1, worker);
        share_out_time(row_end, worker);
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

void ScriptRun::run_tile(std::size_t row_end, std::uint64_t firings, bool is_timed, Worker &worker)
{
    Nanos clock = is_timed ? now() : 0;
    for (std::size_t i = next_call_; i < row_end && firings > 0; ++i) {
        Script::Call &call = script.calls[i];
        BlockContext &context = *contexts[i];
        const danbi_function &function = context.kernel.function;
        std::size_t window = call.first_window;
        const auto set_window = [&](const danbi_port_info &port) {
            context.set_field(port.field,
                              addresses_[window] + call.made * script.windows[window].firing_bytes);
            ++window;
        };
        std::for_each_n(function.inputs, function.input_count, set_window);
        std::for_each_n(function.outputs, function.output_count, set_window);

        worker.pass_to(context.kernel);
        const std::uint64_t made = context.fire(call.first + call.made, firings);
        call.made += made;
        firings = i + 1 < row_end ? firings_fed(call, made, script.calls[i + 1]) : 0;
        if (is_timed) {
            const Nanos before = std::exchange(clock, now());
            call.duration = clock - before;
        }
    }
}

// Divides the row's time among its calls in the proportions of the tile that was timed.
void ScriptRun::share_out_time(std::size_t row_end, Worker &worker)
{
    Nanos left = worker.leave();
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
}

} // namespace danbi::runtime
