// Shares the batches of heavy parallel kernels among the ranks. A rank with nothing of its own to do says how
// many it takes at once, and a rank whose workers are all busy sends it that many.
#pragma once

#include "cluster/post.h"
#include "kernels/block_kernel.h"
#include "kernels/guest_batch.h"

#include <map>

namespace danbi::runtime {

class Spreading {
public:
    Spreading(Run &run, Post &post, Pokes &pokes);

    // `idle` is the crew of the calling worker, if that has nothing to do. True if anything was sent.
    bool send(const Crew *idle, Nanos clock);

    // An appetite, a batch or a result.
    void read(Note note, std::size_t from, LetterReader &letter);

private:
    struct Helper {
        std::size_t appetite = 0, batches = 0;
    };

    struct Guest {
        explicit Guest(Run &run) : batch(run) {}

        GuestBatch batch;
        std::size_t home = 0;
        std::uint64_t number = 0;
    };

    void tell_of_appetite(const Crew *idle, Nanos clock);
    bool has_work_of_its_own() const;
    bool send_batches(const Crew *idle, Nanos clock);
    void send_batch(Outing &outing, std::size_t rank);
    void take_result(std::size_t from, LetterReader &letter);
    void take_guest(std::size_t from, LetterReader &letter);
    bool send_results();

    Run &run_;
    Post &post_;
    Pokes &pokes_;

    // At home.
    std::vector<BlockKernel *> spreadable_, heavy_;
    Nanos weighed_at_ = 0;
    std::vector<Helper> helpers_; // by rank
    std::map<std::uint64_t, Outing *> away_;
    std::uint64_t batches_sent_ = 0;

    // As a helper.
    bool may_help_ = false, is_hungry_ = false;
    Nanos unchanged_at_ = 0; // when it last stood as `is_hungry_` says
    std::deque<Guest> guests_;
    std::vector<Guest *> spare_guests_;
    Lock done_lock_;
    std::vector<Guest *> done_;
};

} // namespace danbi::runtime
