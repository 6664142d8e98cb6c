// The block kernels of one unit, which batches pass through without entering the queues between them.
//
// Every group makes its firings in the same kind of Batch. Only the choice of the next batch varies: a
// region's planner, if the group has one, is asked first, and else the kernel's own chain. The members stay
// ordinary kernels that can always fire one by one, so stepping, growth and the end of a stream need nothing
// further.
//
// All calls come under the unit's lock.
#pragma once

#include "execution/chain_planner.h"
#include "policies/grouping.h"

#include <memory>

namespace danbi::runtime {

class Batch;
class InputPort;
class OutputPort;
class RegionPlanner;
class Run;
class Task;
class Worker;

class FusedGroup {
public:
    static constexpr std::size_t outside = SIZE_MAX;

    struct Member {
        BlockKernel *kernel;
        std::vector<std::size_t> sources; // Each input reads an earlier member's stream, or from `outside`.
        std::size_t first_stream;         // Its outputs are the streams from here on.
        std::size_t first_port, end_port; // These count the inputs and outputs of all members.
    };

    // One output of a member.
    struct Stream {
        std::uint64_t oldest_unread() const; // The first position that some member has not reserved yet.

        OutputPort *port;
        std::vector<const InputPort *> readers; // Only members are listed, in their order.
    };

    enum class Next {
        wait,   // The kernel cannot fire, and has said what it waits for.
        chain,  // It can fire as planned.
        region, // Its firings belong to a batch of the whole region, which claim() gives.
    };

    // The kernels must be connected already.
    FusedGroup(Run &run, const GroupShape &shape);
    ~FusedGroup();

    Next plan(BlockKernel &kernel, ChainPlan &plan, Waits &waits) const;
    Batch &reserve(const BlockKernel &first, const ChainPlan &plan, const Worker *worker);

    // A task of the group as a whole, or null if it is up to the single kernels.
    Task *claim(Worker &worker) const;
    bool has_resumable_batch(const BlockKernel &kernel) const;

    // These are Kernel::tick and Kernel::stop_holding_back for the members.
    void tick(BlockKernel &kernel) const;
    bool stop_holding_back(BlockKernel &kernel, bool all_workers_rest) const;

    // `slots` is how many batches all other processes can hold at once. Returns null if none is ready.
    bool is_worth_offloading(const BlockKernel &kernel) const;
    Batch *reserve_for_offloading(BlockKernel &kernel, std::uint64_t slots, WakeList &wakes);

    // Reserving and committing write to other workers' reservations, so all are fetched at once beforehand.
    void prefetch_reservations(std::size_t first_member, std::size_t count) const;

    std::vector<Member> members; // They are listed upstream first.
    std::vector<Stream> streams;
    std::unique_ptr<RegionPlanner> region;

private:
    bool is_region_head(const BlockKernel &kernel) const;
};

} // namespace danbi::runtime
