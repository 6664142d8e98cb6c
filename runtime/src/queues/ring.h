// The items of one output. All queues that the output feeds read the same ring, so fan-out copies nothing.
//
// Only the writer's side changes a ring, under its lock. Growing moves it to new memory while windows into
// the old may still be open on both sides: the old memory stays until they are committed, and what is
// written there is carried over when it is published.
#pragma once

#include "queues/mirrored_memory.h"
#include "queues/queue.h"

#include <list>

namespace danbi::runtime {

// What all rings together may use.
class MemoryBudget {
public:
    explicit MemoryBudget(std::uint64_t limit) : limit_(limit) {}

    std::uint64_t limit() const { return limit_; }
    std::uint64_t left() const { return limit_ - used_.load(); }
    bool take(std::uint64_t bytes);
    void give_back(std::uint64_t bytes) { used_ -= bytes; }

private:
    std::uint64_t limit_;
    std::atomic<std::uint64_t> used_{0};
};

class Ring {
public:
    Ring(std::size_t item_size, MemoryBudget &budget) : item_size(item_size), budget_(budget) {}

    void start_at(std::uint64_t position);
    std::uint64_t origin() const { return origin_; }

    // For readers, after they have loaded `written`: any memory that is current by then has those items.
    char *readable(std::uint64_t position) const { return current_.load()->at(position * item_size); }

    char *writable(std::uint64_t position) const;
    std::uint64_t slots() const { return slots_; }
    std::uint64_t most_slots() const; // that the budget allows

    // False if the budget or the system refuses. Windows up to `reserved` stay valid.
    bool grow(std::uint64_t slots, std::uint64_t reserved);

    // The writer has taken back its reservations from here on.
    void rewind(std::uint64_t reserved);

    void publish(std::uint64_t position);

    // Nothing from `position` on has been written to memory. If nothing before it is needed, it goes to the
    // start.
    void start_over_at(std::uint64_t position);

    const std::size_t item_size;
    std::vector<Queue *> queues;
    alignas(cache_line) Position written;

private:
    struct Outgrown {
        MirroredMemory *memory;
        std::uint64_t reserved; // the writer's windows below this are in it
        std::uint64_t written;  // and readers' windows below this may be
    };

    std::uint64_t oldest_needed() const;
    void copy(const MirroredMemory &from, const MirroredMemory &to, std::uint64_t begin,
              std::uint64_t end) const;
    void carry_over(std::uint64_t position);

    alignas(cache_line) std::atomic<MirroredMemory *> current_{nullptr};
    std::uint64_t origin_ = 0;
    std::uint64_t slots_ = 0;
    MemoryBudget &budget_;
    std::vector<Outgrown> outgrown_;
    std::list<MirroredMemory> memories_; // unmapped but never erased: a reader may still look at one
};

} // namespace danbi::runtime
