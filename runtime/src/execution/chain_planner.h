// Chooses a batch that starts at one block kernel: how many firings, and how far down its chain. Each stage
// takes exactly what the one before it pushes, so such a batch has no boundary. All calls come under the
// unit's lock.
#pragma once

#include "policies/grouping.h"
#include "queues/wait.h"

#include <array>

namespace danbi::runtime {

class BlockKernel;
class WakeList;

struct ChainPlan {
    explicit ChainPlan(std::uint64_t allotment = never) : allotment(allotment) { firings[0] = 1; }

    std::size_t length = 1;
    std::array<std::uint64_t, longest_chain> firings; // Only the first `length` are set.
    std::uint64_t allotment;                          // The policy allows the first kernel this many firings.
    bool is_gated = false;                            // The run is being stepped, so this is a single firing.
};

// Returns false if the kernel cannot fire now, and then adds what it waits for.
bool plan_chain(BlockKernel &first, ChainPlan &plan, Waits &waits);

// These do the same for a batch that another process will make. `slots` is how many those can hold at once.
bool is_chain_worth_offloading(const BlockKernel &first);
bool plan_offloaded_chain(BlockKernel &first, std::uint64_t slots, ChainPlan &plan, WakeList &wakes);

} // namespace danbi::runtime
