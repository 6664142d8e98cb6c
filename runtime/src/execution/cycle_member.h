// One kernel of a cycle, while a CycleRunner has it.
//
// The runner borrows a span of each of the kernel's ports, as a dynamic kernel does when it runs alone. Every
// commit is then one plain store, but the queues always show their true positions. So any queue may lead to a
// kernel that the runner does not have, and a dynamic firing may turn to the ordinary runtime at any time.
#pragma once

#include "execution/block_context.h"
#include "execution/port_handle.h"
#include "execution/worker_activity.h"

#include <danbi/loop.h>

namespace danbi::runtime {

class CycleRunner;

// A block kernel's span of one port.
struct Cursor {
    void show_window() const { std::memcpy(field, static_cast<const void *>(&window), sizeof window); }

    // The store releases, since whoever sees the position may use the items, or the room, before it.
    void advance(std::uint64_t firings)
    {
        position += firings * rate.pop;
        window += firings * firing_bytes;
        __atomic_store_n(published, position, __ATOMIC_RELEASE);
    }

    std::uint64_t position, limit; // The items, or the room, are known to reach `limit`.
    std::uint64_t start, end;      // The memory is contiguous for these positions.
    InputRate rate;                // An output has its push as both pop and peek.
    std::size_t firing_bytes;
    char *window;
    void *field; // The kernel's struct has its pointer to the window here.
    std::uint64_t *published;
    const Position *written;  // An input has this if the runner has its writer too.
    const OutputPort *output; // This is null for an input.
};

class CycleMember {
public:
    enum class Role {
        absent, // The kernel is busy elsewhere, or has something to do that is no plain firing.
        block,
        copier, // The runner copies its items itself, while its firing stays parked.
        dynamic,
    };

    CycleMember(CycleRunner &runner, Kernel &kernel);

    // The caller holds the lock of the kernel's unit.
    bool can_join() const;

    // seize() and release() take that lock. All members are seized before any borrows, since until then a
    // ring may still grow.
    void seize(Worker &worker);
    void borrow();
    void release(Worker &worker, Nanos start, Nanos duration);

    // ---- A block kernel or a copier ----

    // Makes one call of as many firings as the queues and `most` allow, and returns how many that were.
    std::uint64_t fire(std::uint64_t most, WorkerActivity &worker);

    // Sets the struct for a compiled loop, and returns it.
    void *begin_laps();
    std::span<Cursor> inputs() { return std::span(cursors_).first(writers.size()); }
    std::span<Cursor> outputs() { return std::span(cursors_).subspan(writers.size()); }

    // ---- A dynamic kernel ----

    // Returns false if the runner cannot serve this port, and else makes sure that it has a span.
    bool borrow(PortHandle &handle) const;

    // Extends the span as far as the queues allow, and returns how many items or slots it then has.
    static std::uint64_t extend(PortHandle &handle);

    CycleRunner &runner;
    Kernel &kernel;
    std::vector<const CycleMember *> writers; // Each input has its writer here, or null if that is outside.

    Role role = Role::absent;
    bool has_stopped = false; // A call has ended the kernel or has failed, or its slice is over.
    bool trusts_float_mode = false;
    BlockContext *context = nullptr;
    std::uint64_t made = 0, left = 0; // These count firings, but `made` counts a dynamic kernel's turns.

    Firing *firing = nullptr;
    PortHandle *awaited = nullptr; // The firing has yielded to the runner until this port has enough.
    std::uint64_t awaited_count = 0;

    // A few calls are timed, to tell how the members share the runner's time.
    double sampled_nanos = 1, sampled_firings = 1;

private:
    bool is_fed_by_runner(std::size_t input) const
    {
        return writers[input] && writers[input]->role != Role::absent;
    }
    void widen_rings();

    std::vector<Cursor> cursors_; // The inputs come first.
    std::uint64_t first_ = 0, longest_call_ = 1;
    bool has_widened_rings_ = false;
    danbi_copy copy_{};
};

// Returns the position up to which the output may be written, as far as the queues go that `counts` accepts.
inline std::uint64_t end_of_room(const OutputPort &output, auto counts)
{
    std::uint64_t end = output.reserved() + output.ring.slots();
    for (const Queue *queue : output.ring.queues)
        if (!queue->closed.load() && counts(*queue))
            end = std::min(end, queue->read.load() + queue->capacity.load());
    return end;
}

inline std::uint64_t end_of_room(const OutputPort &output)
{
    return end_of_room(output, [](const Queue &) { return true; });
}

[[gnu::always_inline]] inline std::uint64_t CycleMember::fire(std::uint64_t most, WorkerActivity &worker)
{
    std::uint64_t firings = std::min({most, left - made, longest_call_});
    for (Cursor &cursor : cursors_) {
        if (cursor.written)
            cursor.limit = std::min(cursor.written->load(), cursor.end);
        if (cursor.limit + cursor.rate.pop < cursor.position + firings * cursor.rate.pop + cursor.rate.peek) {
            if (cursor.output)
                cursor.limit = std::max(cursor.position, end_of_room(*cursor.output));
            const std::uint64_t there = cursor.limit - cursor.position;
            firings = std::min(firings, there == cursor.rate.peek ? 1 : cursor.rate.firings_in(there));
            if (firings == 0)
                return 0;
        }
        cursor.show_window();
    }
    if (role == Role::copier) {
        std::memcpy(copy_.out, copy_.in, firings * cursors_[0].firing_bytes);
    } else if (firings > 0) {
        worker.pass_to(kernel, *context);
        const std::uint64_t offered =
            std::exchange(firings, context->fire(first_ + made, firings, trusts_float_mode));
        has_stopped = firings < offered || kernel.has_said_done();
    }
    for (Cursor &cursor : cursors_)
        cursor.advance(firings);
    made += firings;
    return firings;
}

inline std::uint64_t CycleMember::extend(PortHandle &handle)
{
    const std::uint64_t limit = std::min(
        handle.farthest_limit,
        handle.written ? handle.written->load() : std::max(handle.position, end_of_room(*handle.output)));
    // The store is relaxed, since another thread only ever clears the limit, to have the span returned soon.
    __atomic_store_n(&handle.limit, limit, __ATOMIC_RELAXED);
    return limit - handle.position;
}

} // namespace danbi::runtime
