// One call each of one or more block kernels in a row. Between two of them the items live in the batch's
// own memory, which stays in the cache of the worker that carries it; the queue only counts them.
//
// Everything is reserved at the start and committed at the end. In between, a batch needs no lock: it only
// waits its turn at sequential kernels, and parks if that takes long.
#pragma once

#include "kernels/context.h"
#include "queues/port.h"
#include "scheduling/unit.h"

#include <array>
#include <span>

namespace danbi::runtime {

class BlockKernel;

class BlockContext final : public Context {
public:
    using Context::Context;

    danbi_status done_after(std::uint64_t count);

    std::uint64_t offered = 0;  // firings of the present call
    std::uint64_t made = never; // what danbi_done_after said
};

class Batch final : public Task {
public:
    // Under the unit's lock. `firings` are those of `first` and of the kernels chained after it.
    static Batch &reserve(BlockKernel &first, std::span<const std::uint64_t> firings, bool gated,
                          Worker &worker);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    std::uint64_t awaited_firing() const { return stages_[next_].first; }

    // Of a gated batch, which has one stage.
    std::uint64_t first_firing() const { return stages_[0].first; }
    std::vector<OpenWindow> windows() const;

private:
    struct Window {
        Reservation reservation;
        char *items = nullptr; // null between two stages, until the batch runs
    };

    struct Stage {
        BlockKernel *kernel = nullptr;
        BlockContext *context = nullptr;
        std::uint64_t first = 0;
        std::uint64_t reserved = 0; // firings
        std::uint64_t made = 0;
        Nanos duration = 0;
        std::size_t windows = 0; // where its inputs, then its outputs, start in windows_
    };

    void reserve_stage(BlockKernel &kernel, std::uint64_t firings, bool is_last, const Worker &worker);
    static bool has_turn(const Stage &stage, Worker &worker);
    std::uint64_t firings_possible(std::size_t stage) const;
    void call(Stage &stage, std::uint64_t firings, Worker &worker);
    void commit(Stage &stage, Pokes &pokes);

    std::vector<Stage> stages_;
    std::vector<Window> windows_;
    std::size_t windows_used_ = 0;
    std::size_t next_ = 0;
    bool gated_ = false;
    std::array<AlignedBytes, 2> between_; // a stage reads one and writes the other
};

} // namespace danbi::runtime
