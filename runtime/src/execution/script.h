// The kernel calls of a batch, as data. Windows are given as places and not as addresses, so that another
// process can make the same calls in memory of its own.
#pragma once

#include "base/clock.h"
#include "base/workspace.h"

#include <span>
#include <vector>

namespace danbi::runtime {

class BlockContext;
class CompiledLoop;
class Worker;

struct Script {
    // Inputs and outputs are memory of the batch's owner. Buffers and tiles are scratch, which holds the
    // items between two calls: a buffer those of the whole batch, and a tile a part that fits the first-level
    // cache.
    enum class Side : std::uint32_t { input, output, buffer, tile };

    struct Place {
        Side side;
        std::uint32_t area = 0; // This says which input, output, buffer or tile.
        std::uint64_t offset = 0;
    };

    struct Window {
        Place place;
        std::uint64_t firing_bytes; // The window moves on by this much with each firing; a tile stays.
    };

    // Calls are made in rows. A row is one call, or several that take turns on one tile after another.
    struct Call {
        std::uint64_t kernel = 0, first = 0, firings = 0;
        std::uint64_t first_window = 0; // Its inputs start here, and its outputs follow.
        std::uint64_t row_length = 1, tile_firings = firings; // Only those of a row's first call count.
        std::uint64_t made = 0;
        Nanos duration = 0;
    };

    // A copy saves items from a buffer before a later call reuses that.
    struct Copy {
        std::uint64_t after_call;
        Place from, to;
        std::uint64_t bytes;
    };

    std::vector<Call> calls;
    std::vector<Window> windows;
    std::vector<Copy> copies;
    std::uint64_t buffers = 0, buffer_bytes = 0, tiles = 2, tile_bytes = 0;
};

using Areas = std::vector<std::span<char>>;

// A script together with the memory and the contexts that it runs on. Running it needs no lock.
class ScriptRun {
public:
    // From `first_call` on, the calls of one row are those of a loop's members, in any order.
    struct Loop {
        CompiledLoop *code;
        std::size_t first_call;
        bool is_chosen = false;
    };

    void clear();

    bool is_done() const { return next_call_ == script.calls.size(); }
    bool made_all() const
    {
        return script.calls.empty() || script.calls.back().made == script.calls.back().firings;
    }
    std::size_t next_call() const { return next_call_; }

    // Makes the next row's calls. Where a call makes fewer firings than planned, the later ones get as much
    // less.
    void run_row(Worker &worker);

    Script script;
    Areas inputs, outputs;
    std::vector<BlockContext *> contexts; // There is one for each call.
    std::vector<Loop> loops;

private:
    void take_memory();
    char *address_of(const Script::Place &place) const;
    void run_tile(std::size_t row_end, std::span<const Loop> of_row, std::uint64_t firings, bool is_timed,
                  Worker &worker);
    void set_windows(std::size_t call);
    void choose_loops(std::span<Loop> of_row);
    std::uint64_t lap_of(const Loop &loop, std::size_t call) const; // This gives the call's firings in a lap.
    bool run_loop(const Loop &loop, std::uint64_t laps, Worker &worker);
    void time_loop(const Loop &loop, Nanos duration);
    Nanos share_out_time(std::size_t row_end, Worker &worker);

    std::size_t next_call_ = 0, next_copy_ = 0;
    std::vector<char *> addresses_;       // There is one for each window.
    std::vector<char> has_moving_window_; // A call that uses only tiles needs its windows set only once.
    Workspace scratch_;
};

} // namespace danbi::runtime
