// Shares the batches of heavy parallel kernels among the ranks. A rank with nothing of its own to do says how
// many it takes at once, and a rank whose workers are all busy sends it that many.
#pragma once

#include "cluster/messenger.h"
#include "cluster/remote_batch.h"
#include "execution/batch.h"
#include "execution/block_kernel.h"

#include <map>

namespace danbi::runtime {

class Offloader {
public:
    Offloader(Run &run, Messenger &post, WakeList &wakes);

    // `idle` is the crew of the calling worker, if that has nothing to do. True if anything was sent.
    bool send(const WorkerPool *idle, Nanos clock);

    // An appetite, a batch or a result.
    void read(Note note, std::size_t from, MessageReader &message);

private:
    struct Helper {
        std::size_t appetite = 0, batches = 0;
    };

    struct Guest {
        explicit Guest(Run &run) : batch(run) {}

        RemoteBatch batch;
        std::size_t home = 0;
        std::uint64_t number = 0;
    };

    void tell_of_appetite(const WorkerPool *idle, Nanos clock);
    bool has_work_of_its_own() const;
    bool send_batches(const WorkerPool *idle, Nanos clock);
    void send_batch(Batch &batch, std::size_t rank);
    void take_result(std::size_t from, MessageReader &message);
    void take_guest(std::size_t from, MessageReader &message);
    bool send_results();

    Run &run_;
    Messenger &messenger_;
    WakeList &wakes_;

    // At home.
    std::vector<BlockKernel *> spreadable_, heavy_;
    Nanos weighed_at_ = 0;
    std::vector<Helper> helpers_; // by rank
    std::map<std::uint64_t, Batch *> away_;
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
