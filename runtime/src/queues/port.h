// A kernel's end of its queues, shared by all its firings and guarded by its unit's lock.
//
// Open reservations are listed in the order in which they were made. A commit just leaves the list, so it
// never waits, and the other side is shown everything before the oldest one that is still open
// (tests/models/commit_order.pml). So on every queue, read <= written <= the writer's reserved position.
#pragma once

#include "base/aligned_bytes.h"
#include "base/caches.h"
#include "base/intrusive_list.h"
#include "queues/ring.h"
#include "queues/wait.h"
#include "queues/waker.h"

namespace danbi::runtime {

class Tap;

struct OpenWindow {
    const Queue *queue;
    bool pops;
    std::uint64_t first, count, shown;
};

struct Reservation : ListNode<Reservation> {
    std::uint64_t start = 0;
    std::uint64_t count = 0; // A whole commit moves this many items.
    std::uint64_t shown = 0; // The window has this many, with those that are only peeked at.
    AlignedBytes stitched;   // A window that is not all in the ring is a copy in here.
};

// A span holds items or slots that the only firing at a port may move without telling the port.
struct Span {
    char *items = nullptr;
    std::uint64_t count = 0;
    std::uint64_t *published = nullptr;
};

class Port {
public:
    Port(const Port &) = delete;
    Port &operator=(const Port &) = delete;
    virtual ~Port() = default;

    std::uint64_t reserved() const { return reserved_; }
    void start_at(std::uint64_t position) { reserved_ = position; }
    void guard_with(const Lock &lock) { lock_ = &lock; }

    // Takes the next `count` positions, with no window on them.
    void claim(Reservation &reservation, std::uint64_t count);

    // Moves the first `used` items. If that is not all, whatever was reserved later is void.
    void commit(Reservation &reservation, std::uint64_t used, Waker &wakes);

    // Cancels the reservation, and leaves later ones as they are.
    virtual void withdraw(Reservation &reservation, Waker &wakes) = 0;

    virtual void list_windows(const Reservation &reservation, std::vector<OpenWindow> &windows) const = 0;

    // Lends a span from reserved() on, and later learns how far its holder got. No reservation may be open.
    virtual Span lend(std::uint64_t most) = 0;
    void take_back(std::uint64_t position, Waker &wakes);

    template <typename Lister>
    void list_shared(Lister &lister) const
    {
        lister.add_shared(&reserved_, &void_from_ + 1);
    }

    // Prefetches the reservations of other workers that joining or leaving the list will write to.
    void fetch_reservations() const
    {
        if (open_.empty())
            return;
        fetch_for_writing(open_.front());
        fetch_for_writing(open_.back());
    }

    const std::string name;
    const std::size_t item_size;

protected:
    Port(std::string name, std::size_t item_size) : name(std::move(name)), item_size(item_size) {}

    // A port has no lock yet while the graph is being assembled.
    void assert_locked() const { assert(!lock_ || lock_->is_held()); }
    bool is_last(const Reservation &reservation) const;
    virtual void publish(std::uint64_t frontier, Waker &wakes) = 0;

    // Every reservation writes these, so they share one cache line.
    alignas(cache_line) std::uint64_t reserved_ = 0;
    IntrusiveList<Reservation> open_;

private:
    std::uint64_t void_from_ = never; // A partial commit has voided the reservations from here on.
    const Lock *lock_ = nullptr;
};

// An input may be padded with zero items, which are in no ring. Its positions then begin before its queue's
// start and go on past its end, and the queue hears only of those between.
class InputPort final : public Port {
public:
    // Positions start this high where a reader may be padded.
    static constexpr std::uint64_t most_padding = std::uint64_t{1} << 32;

    struct Supply {
        std::uint64_t items;
        bool ended;         // No more items will come.
        std::uint64_t real; // This leaves out the padding behind the last item.
    };

    InputPort(std::string name, std::size_t item_size) : Port(std::move(name), item_size) {}

    Supply supply() const;
    Wait wait_for(std::uint64_t count) const;
    char *reserve(Reservation &reservation, std::uint64_t peek, std::uint64_t pop);
    void withdraw(Reservation &reservation, Waker &wakes) override;
    Span lend(std::uint64_t most) override;

    void list_windows(const Reservation &reservation, std::vector<OpenWindow> &windows) const override;

    // Tells the writer how much this reader asks for at once.
    void mention_request(std::uint64_t count, Waker &wakes) const;

    bool is_before_start() const { return reserved_ < queue->start; }
    std::uint64_t zeros_ahead() const; // The kernel is sure to read this many more.

    Queue *queue = nullptr;
    std::uint64_t overlap = 0; // A window reads this many items beyond those that it removes: peek - pop.
    std::uint64_t pad_before = 0, pad_after = 0;

private:
    std::uint64_t real_position(std::uint64_t position) const;
    char *stitch(Reservation &reservation) const;
    void publish(std::uint64_t frontier, Waker &wakes) override;

    std::uint64_t peeked_ = 0; // The last window showed this many items that it did not remove.
};

class OutputPort final : public Port {
public:
    OutputPort(std::string name, std::size_t item_size, MemoryBudget &budget)
        : Port(std::move(name), item_size), ring(item_size, budget)
    {}

    std::uint64_t room() const;
    std::uint64_t least_capacity() const;
    bool discards() const; // This is true once all readers have ended.
    void wait_for(std::uint64_t count, Waits &waits) const;
    char *reserve(Reservation &reservation, std::uint64_t count);
    void withdraw(Reservation &reservation, Waker &wakes) override;
    Span lend(std::uint64_t most) override;

    void list_windows(const Reservation &reservation, std::vector<OpenWindow> &windows) const override;

    // Takes positions for items that go to the reader without entering the ring.
    void bypass(Reservation &reservation, std::uint64_t count);
    // Returns a window for bypassed items that the readers have left for later. The readers are in the same
    // unit.
    char *store_late(std::uint64_t position);
    std::uint64_t first_stored() const { return std::max(ring.origin(), bypassed_until_); }

    // A proxy whose readers have all ended skips ahead, so that their queues count the items that were never
    // sent.
    void skip_to(std::uint64_t position)
    {
        assert_locked();
        assert(discards() && open_.empty());
        reserved_ = position;
        ring.written.store(position);
    }

    void add(Tap &tap);
    void remove(Tap &tap);
    bool is_tapped() const;

    // Raises the full capacity, or returns false if there is no memory for it. No span may be on loan.
    bool grow(Queue &queue, std::uint64_t capacity);

    // A queue that holds more than its new limit just has no room until it is read.
    void limit(Queue &queue, std::uint64_t items) const;

    // Widens queues that the graph left unsized, so that `windows` requests of this writer's size or of
    // their readers' fit side by side.
    void fit_requests(std::uint64_t count, std::uint64_t windows);

    Ring ring;
    std::atomic<std::uint64_t> expected_items{0}; // A kernel that knows its stream's length gives it here.

private:
    struct Hole {
        std::uint64_t start, count;
    };

    void publish(std::uint64_t frontier, Waker &wakes) override;
    void close_holes();
    void show_taps(std::uint64_t frontier);

    std::vector<Hole> holes_; // These reservations were withdrawn from the middle, and are sorted by start.
    std::uint64_t bypassed_until_ = 0, stored_until_ = 0;
    std::vector<Tap *> taps_;
    std::uint64_t tapped_until_ = 0;
};

} // namespace danbi::runtime
