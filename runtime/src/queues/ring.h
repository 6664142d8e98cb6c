// The items of one output. All queues that the output feeds read the same ring, so fan-out copies nothing.
//
// Only the writer's side changes a ring, under its lock. Growing copies nothing: it maps the same pages again
// among new ones, so a ring never holds more memory than its size. Windows into the old mapping may still be
// open on both sides, so that mapping stays until the readers have passed them.
#pragma once

#include "queues/mirrored_memory.h"
#include "queues/queue.h"

#include <list>

namespace danbi::runtime {

class MemoryBudget {
public:
    explicit MemoryBudget(std::uint64_t limit, std::vector<unsigned> nodes = {})
        : nodes(std::move(nodes)), limit_(limit)
    {}

    std::uint64_t limit() const { return limit_; }
    std::uint64_t left() const { return limit_ - used_.load(); }
    bool take(std::uint64_t bytes);
    void give_back(std::uint64_t bytes) { used_ -= bytes; }

    PagePool pages; // Each ring gets its first memory from here, while the run is assembled.
    // Any worker may use any part of a ring, so its pages are interleaved over these NUMA nodes.
    const std::vector<unsigned> nodes;

private:
    std::uint64_t limit_;
    std::atomic<std::uint64_t> used_{0};
};

class Ring {
public:
    Ring(std::size_t item_size, MemoryBudget &budget) : item_size(item_size), budget_(budget) {}

    void start_at(std::uint64_t position);
    std::uint64_t origin() const { return origin_; }

    // A reader loads `written` first, since any memory that is current after that has those items.
    char *readable(std::uint64_t position) const { return current_.load()->at(position * item_size); }
    char *writable(std::uint64_t position) const { return readable(position); }
    void prepare_until(std::uint64_t position) { current_.load()->prepare_until(position * item_size); }

    std::uint64_t slots() const { return slots_; }
    std::uint64_t most_slots() const; // The budget allows this many.

    // Returns false if the budget or the system refuses. Windows up to `reserved` stay valid.
    bool grow(std::uint64_t slots, std::uint64_t reserved);

    // Puts the longest queue's initial items before the origin, where a window that also holds later items
    // needs no copy.
    void store_initial_items();

    void publish(std::uint64_t position);

    // Moves `position` to the start of the memory, if no earlier item is needed. Nothing from there on may
    // have been written.
    void start_over_at(std::uint64_t position);

    const std::size_t item_size;
    std::vector<Queue *> queues;
    alignas(cache_line) Position written;

private:
    struct Outgrown {
        MirroredMemory *memory;
        std::uint64_t reserved; // No window at or after this position lies in the old memory.
    };

    std::uint64_t oldest_needed() const;
    void unmap_unused();

    alignas(cache_line) std::atomic<MirroredMemory *> current_{nullptr};
    std::uint64_t origin_ = 0;
    std::uint64_t slots_ = 0;
    MemoryBudget &budget_;
    std::vector<Outgrown> outgrown_;
    // Old ones are unmapped but never erased, since a reader may still look at one.
    std::list<MirroredMemory> memories_;
};

} // namespace danbi::runtime
