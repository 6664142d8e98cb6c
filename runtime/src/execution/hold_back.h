// A fused group fires only when a batch can pass all the way through it, which leaves the queues inside
// empty. The graph may need the room in those queues to go on. So a group that stands still is released, and
// its kernels fire one by one for a while.
#pragma once

#include "queues/queue.h"

#include <utility>

namespace danbi::runtime {

class HoldBack {
public:
    bool applies_at(std::uint64_t position) const { return position >= resumes_at_; }

    // The supervisor calls this every few milliseconds, with any count that rises while the group moves.
    void note_progress(std::uint64_t count, bool is_busy)
    {
        stands_still_ = std::exchange(count_at_last_tick_, count) == count && !is_busy;
    }

    // Each release lasts twice as long as the one before, so a graph that always needs the room soon keeps
    // it.
    bool release(std::uint64_t position, std::uint64_t stride, bool all_workers_rest)
    {
        if (!all_workers_rest && !std::exchange(stands_still_, false))
            return false;
        constexpr std::uint64_t for_ever = 20;
        resumes_at_ = ++releases_ < for_ever ? position + (stride << releases_) : never;
        return true;
    }

    void shorten_next_release() { releases_ -= releases_ > 0 ? 1 : 0; }

private:
    std::uint64_t resumes_at_ = 0;
    std::uint64_t releases_ = 0;
    std::uint64_t count_at_last_tick_ = never;
    bool stands_still_ = false;
};

} // namespace danbi::runtime
