// Makes a batch's calls. Cheap kernels in a row take turns on tiles that fit the first-level cache.
#include "kernels/block_kernel.h"
#include "scheduling/crew.h"
#include "scheduling/worker.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace danbi::runtime {

void Batch::run(Worker &worker)
{
    while (next_ < stages_.size() && has_turn(stages_[next_], worker)) {
        const std::span<Stage> row = std::span(stages_).subspan(next_, row_length());
        const std::uint64_t firings =
            next_ == 0 ? row[0].reserved : firings_fed(stages_[next_ - 1], stages_[next_ - 1].made, row[0]);
        if (firings > 0)
            run_row(row, firings, worker);
        next_ += row.size();
        for (const Stage &stage : row)
            pass_turn(stage, worker);
    }
}

bool Batch::has_turn(const Stage &stage, Worker &worker)
{
    const BlockKernel &kernel = *stage.kernel;
    const auto has_come = [&] { return kernel.fired_.load() == stage.first; };
    if (kernel.spec.parallel || has_come())
        return true;
    // Worth a wait: if another worker goes on with this batch, it must fetch it from this core.
    const bool came = spin_until(
        kernel.run.settings.placement.crowded ? 0 : kernel.run.settings.tuning.turn_patience, has_come);
    worker.book(Account::stall);
    return came;
}

void Batch::pass_turn(const Stage &stage, Worker &worker) const
{
    BlockKernel &kernel = *stage.kernel;
    if (kernel.spec.parallel)
        return;
    kernel.run.jitter();
    kernel.fired_.store(stage.first + stage.reserved);
    // After the last stage, retiring looks at the whole unit anyway.
    if (kernel.turn_alarm_.rings_at(stage.first + stage.reserved) && next_ < stages_.size()) {
        worker.pokes.add(kernel);
        if (!kernel.unit->is_brief())
            worker.pokes.flush();
    }
}

// The stages from next_ on that share tiles. A sequential one among them would keep other workers out for
// as long as they all take.
std::size_t Batch::row_length() const
{
    const auto shares_tiles = [](const Stage &stage) {
        return stage.is_light && (stage.kernel->spec.parallel || stage.kernel->unit->crew.size == 1);
    };
    const auto first = stages_.begin() + static_cast<std::ptrdiff_t>(next_);
    return std::max<std::size_t>(std::find_if_not(first, stages_.end(), shares_tiles) - first, 1);
}

std::uint64_t Batch::firings_fed(const Stage &writer, std::uint64_t made, const Stage &reader)
{
    const std::uint64_t push = writer.kernel->pushes_[0], pop = reader.kernel->pops_[0].pop;
    return push == pop ? made : made * push / pop;
}

// A tile is a whole number of firings of every stage.
Batch::Tiling Batch::tiling_for(std::span<const Stage> row)
{
    std::uint64_t units = 0, bytes = 0;
    for (const Stage &stage : row) {
        units = std::gcd(units, stage.reserved);
        bytes = std::max(bytes, stage.reserved * stage.kernel->widest_firing_);
    }
    const std::uint64_t fitting = row[0].kernel->run.settings.tuning.tile_bytes / (bytes / units);
    const std::uint64_t tile =
        row.size() == 1 ? units : std::clamp(std::bit_floor(fitting), std::uint64_t{1}, units);
    return {row[0].reserved / units * tile, bytes / units * tile};
}

void Batch::run_row(std::span<Stage> row, std::uint64_t firings, Worker &worker)
{
    // Between rows the whole batch is kept; a row reads one buffer and writes the other.
    const Stage &last = row.back();
    const std::size_t last_output = last.windows + last.kernel->inputs.size();
    if (next_ > 0)
        windows_[row[0].windows].items = between_[0].data();
    if (next_ + row.size() < stages_.size()) {
        // A tile has been read by the time that its result is written, so that may take its place.
        const auto bytes_of = [this](std::size_t window, const Stage &stage) {
            return windows_[window].firing_bytes * stage.reserved;
        };
        if (next_ > 0 && (row.size() == 1 || bytes_of(last_output, last) > bytes_of(row[0].windows, row[0])))
            std::swap(between_[0], between_[1]);
        windows_[last_output].items = between_[0].at_least(bytes_of(last_output, last));
    }
    // The same holds for tiles. They are whole pages apart, where no load is mistaken for a recent store's.
    const Tiling tiling = tiling_for(row);
    const std::size_t stride = row.size() > 1 ? MirroredMemory::rounded(tiling.bytes) : 0;
    char *const tiles = tiles_.at_least(2 * stride);
    for (std::size_t i = 1; i < row.size(); ++i)
        windows_[row[i].windows - 1].items = windows_[row[i].windows].items = tiles + i % 2 * stride;

    // Reading the clock takes as long as a small call, so one tile tells how the stages share the time.
    const std::uint64_t timed = firings > 2 * tiling.firings ? tiling.firings : 0;
    worker.enter(*row[0].kernel);
    for (std::uint64_t done = 0; done < firings; done += tiling.firings)
        run_tile(row, done, std::min(tiling.firings, firings - done), done == timed && row.size() > 1,
                 worker);
    share_out_time(row, worker);
}

void Batch::run_tile(std::span<Stage> row, std::uint64_t done, std::uint64_t firings, bool timed,
                     Worker &worker)
{
    Nanos clock = timed ? now() : 0;
    for (std::size_t i = 0; i < row.size() && firings > 0; ++i) {
        Stage &stage = row[i];
        const bool is_last = i + 1 == row.size();
        worker.pass_to(*stage.kernel);
        const std::uint64_t made = call(stage, firings, i == 0 ? done : 0, is_last ? stage.made : 0);
        firings = is_last ? 0 : firings_fed(stage, made, row[i + 1]);
        if (timed) {
            const Nanos before = std::exchange(clock, now());
            stage.duration = clock - before;
        }
    }
}

// The windows start so many firings into the stage's inputs and outputs. Gives the firings made.
std::uint64_t Batch::call(Stage &stage, std::uint64_t firings, std::uint64_t read, std::uint64_t written)
{
    BlockKernel &kernel = *stage.kernel;
    if (kernel.done_.load() || kernel.run.cancelled())
        return 0;
    BlockContext &context = *stage.context;
    const danbi_function &function = kernel.function;
    const Window *window = &windows_[stage.windows];
    for (std::size_t i = 0; i < function.input_count; ++i, ++window)
        context.set_field(function.inputs[i].field, window->items + read * window->firing_bytes);
    for (std::size_t i = 0; i < function.output_count; ++i, ++window)
        context.set_field(function.outputs[i].field, window->items + written * window->firing_bytes);
    const auto [made, is_done] = context.fire(stage.first + stage.made, firings);
    if (is_done)
        kernel.done_.store(true);
    stage.made += made;
    return made;
}

void Batch::share_out_time(std::span<Stage> row, Worker &worker)
{
    Nanos left = worker.leave();
    Nanos start = worker.entered_at(), sampled = 0;
    for (const Stage &stage : row)
        sampled += stage.duration + 1;
    for (Stage &stage : row) {
        const double share = static_cast<double>(stage.duration + 1) / static_cast<double>(sampled);
        sampled -= stage.duration + 1;
        stage.duration = static_cast<Nanos>(share * static_cast<double>(left));
        worker.count(*stage.kernel, stage.made, start, stage.duration);
        left -= stage.duration;
        start += stage.duration;
    }
}

} // namespace danbi::runtime
