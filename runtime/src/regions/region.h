// Light parallel kernels that a worker, or another rank, takes a whole slab of the stream through. Unlike a
// chain, they may peek, fan out and join.
//
// The members stay ordinary kernels of one unit. They fire on their own whenever the region does not, so that
// stepping, growth and the end of the stream need nothing further. All is under the unit's lock.
#pragma once

#include "regions/outline.h"
#include "regions/slab.h"

namespace danbi::runtime {

class Run;

class Region {
public:
    // The kernels are connected. They become members.
    Region(Run &run, RegionOutline outline);

    // For the heads, which are the members that read the entry alone: its items for a slab now, or 0 if they
    // should wait for one. None if they fire on their own.
    std::optional<std::uint64_t> judge(Waits &waits) const;
    Slab *resumable() const;
    bool stop_holding_back(bool all_workers_rest);
    void tick();

    Task *claim(Worker &worker);

    // A member's own batch is reserved, or has been committed.
    void batch_begins() { ++batches_; }
    void batch_ends(const BlockKernel &first, Pokes &pokes);

    // `places` is how many slabs all other ranks can hold.
    bool is_worth_spreading() const;
    Outing *slab_for_other_rank(std::uint64_t places, Pokes &pokes);

    BlockKernel &leader() const { return *members_.front().kernel; } // the head that sets the pace

private:
    friend class Slab;

    static constexpr std::size_t entry = SIZE_MAX;

    struct Member {
        BlockKernel *kernel;
        std::vector<std::size_t> sources; // by input: a stream, or `entry`
        std::size_t first_stream;         // its outputs are this one and the next
        std::size_t first_port;           // counting the inputs and outputs of all members
    };

    // One output of a member.
    struct Stream {
        bool must_be_stored() const { return leaves || port->is_tapped(); }
        std::uint64_t oldest_unread() const; // by the members
        std::uint64_t room(bool is_stored) const;

        OutputPort *port;
        double items;                           // for each item of the entry
        std::vector<const InputPort *> readers; // those that are members
        bool leaves = false;                    // it has others too
        std::size_t buffer = 0;                 // streams that are never needed at once share one
    };

    void assign_buffers();

    bool makes_slabs() const;
    bool has_too_many_slabs() const;
    Task *claim_from_laggard(Worker &worker);
    Slab &reserve(std::uint64_t items, const Worker *worker);
    void slab_ends(Slab &slab, Pokes &pokes);
    void weigh(Pokes &pokes);
    void fit_queues(Pokes &pokes);

    Run &run_;
    const RegionOutline outline_;
    std::vector<Member> members_;
    std::vector<Stream> streams_;
    std::vector<const Stream *> exits_;
    std::size_t ports_ = 0, buffers_ = 0;

    std::deque<Slab> slabs_;
    std::vector<Slab *> idle_slabs_;
    Line<Slab> in_flight_;
    std::size_t away_ = 0, batches_ = 0; // in flight
    std::uint64_t batches_ended_ = 0;
    std::uint64_t reserved_ = 0; // slabs

    double nanos_ = 0;         // for each item
    std::uint64_t wanted_ = 0; // items of a slab; 0 while the members are better run apart
    std::uint64_t places_ = 0, fitted_items_ = 0, fitting_items_ = 0;

    std::uint64_t resumes_at_ = 0; // a firing of the leader
    std::uint64_t releases_ = 0;
    std::uint64_t reserved_at_tick_ = never;
    bool stands_still_ = false;

    // Read without the lock, by the slab whose turn it is.
    alignas(cache_line) Position committed_; // slabs
    bool is_broken_ = false;                 // a call was not made, so later seams would lack their items
};

} // namespace danbi::runtime
