// One call each of one or more block kernels in a row. Between two of them the items live in the batch's
// own memory, which stays in the cache of the worker that carries it; the queue only counts them.
//
// Everything is reserved at the start and committed at the end. In between, a batch needs no lock: it only
// waits its turn at sequential kernels, and parks if that takes long.
#pragma once

#include "base/workspace.h"
#include "kernels/kernel.h"
#include "kernels/script.h"
#include "scheduling/unit.h"

#include <array>
#include <span>

namespace danbi::runtime {

class BlockKernel;

class BlockContext final : public Context {
public:
    using Context::Context;

    danbi_status done_after(std::uint64_t count);

    struct Fired {
        std::uint64_t firings;
        bool is_done;
    };

    // `next` gives the inputs' windows one by one, and then the outputs'.
    void set_windows(auto next)
    {
        for (const danbi_port_info &port : std::span(kernel.function.inputs, kernel.function.input_count))
            set_field(port.field, next());
        for (const danbi_port_info &port : std::span(kernel.function.outputs, kernel.function.output_count))
            set_field(port.field, next());
    }

    // Calls the kernel, whose windows have been set.
    Fired fire(std::uint64_t first, std::uint64_t firings);

private:
    std::uint64_t offered_ = 0;  // firings of the present call
    std::uint64_t made_ = never; // what danbi_done_after said
};

class Batch final : public Task, public Outing {
public:
    // Under the unit's lock. `firings` are those of `first` and of the kernels chained after it.
    static Batch &reserve(BlockKernel &first, std::span<const std::uint64_t> firings, bool gated,
                          const Worker *worker);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    std::uint64_t awaited_firing() const { return stages_[next_].first; }

    // In batch_spreading.cpp: another rank runs it. Leaving and coming home are under the unit's lock.
    void leave_home();
    void come_home(std::span<const StageCall> made, Pokes &pokes) override;

    // Of a gated batch, which has one stage.
    std::uint64_t first_firing() const { return stages_[0].first; }
    std::vector<OpenWindow> windows() const;

private:
    struct Window {
        Reservation reservation;
        char *items = nullptr; // between two stages, not set until the batch runs
        std::size_t firing_bytes = 0;
    };

    struct Stage {
        BlockKernel *kernel = nullptr;
        BlockContext *context = nullptr;
        std::uint64_t first = 0;
        std::uint64_t reserved = 0; // firings
        std::uint64_t made = 0;
        Nanos duration = 0;
        std::size_t windows = 0; // where its inputs, then its outputs, start in windows_
        bool is_light = false;   // memory would hold it up
    };

    struct Tiling {
        std::uint64_t firings; // of the first stage
        std::uint64_t bytes;   // of the widest window
    };

    void reserve_stage(BlockKernel &kernel, std::uint64_t firings, bool is_last, const Worker *worker);
    void commit(Stage &stage, Pokes &pokes);
    void recycle(Pokes &pokes);

    // In batch_running.cpp. A row is one stage, or several that take turns on tiles.
    static bool has_turn(const Stage &stage, Worker &worker);
    void pass_turn(const Stage &stage, Worker &worker) const;
    std::size_t row_length() const;
    static std::uint64_t firings_fed(const Stage &writer, std::uint64_t made, const Stage &reader);
    static Tiling tiling_for(std::span<const Stage> row);
    void run_row(std::span<Stage> row, std::uint64_t firings, Worker &worker);
    void run_tile(std::span<Stage> row, std::uint64_t done, std::uint64_t firings, bool timed,
                  Worker &worker);
    std::uint64_t call(Stage &stage, std::uint64_t firings, std::uint64_t read, std::uint64_t written);
    static void share_out_time(std::span<Stage> row, Worker &worker);

    std::vector<Stage> stages_;
    std::vector<Window> windows_;
    std::size_t windows_used_ = 0;
    std::size_t next_ = 0;
    bool gated_ = false;
    std::array<Workspace, 2> between_;
    Workspace tiles_;
};

} // namespace danbi::runtime
