// Shares the batches of heavy parallel kernels among the ranks. A rank with nothing of its own to do says how
// many it takes at once, and a rank whose workers are all busy sends it that many.
#pragma once

#include "cluster/change_news.h"
#include "cluster/messenger.h"
#include "cluster/proxy_kernel.h"
#include "execution/batch.h"
#include "execution/block_kernel.h"

#include <map>

namespace danbi::runtime {

class Offloader {
public:
    Offloader(Run &run, Messenger &messenger, ChangeNews &change_news, WakeList &wakes);

    // `idle` is the calling worker's pool, if that worker has nothing to do. Returns whether anything was
    // sent.
    bool send(const WorkerPool *idle, Nanos clock);

    // Reads a record of slots, of a batch or of a result.
    void read(Tag tag, std::size_t from, MessageReader &message);

private:
    struct Peer {
        std::size_t slots = 0, batches = 0;
    };

    struct Incoming {
        explicit Incoming(Run &run) : batch(run) {}

        RemoteBatch batch;
        std::size_t home = 0;
        std::uint64_t number = 0;
    };

    void advertise_slots(const WorkerPool *idle, Nanos clock);
    bool has_work_of_its_own() const;
    bool send_batches(const WorkerPool *idle, Nanos clock);
    void send_batch(Batch &batch, std::size_t rank);
    void receive_result(std::size_t from, MessageReader &message);
    void receive_batch(std::size_t from, MessageReader &message);
    bool send_results();

    Run &run_;
    Messenger &messenger_;
    ChangeNews &change_news_;
    WakeList &wakes_;

    // These serve the batches that this rank sends away.
    std::vector<BlockKernel *> offloadable_, heavy_;
    Nanos costs_checked_at_ = 0;
    std::vector<Peer> peers_;
    std::map<std::uint64_t, Batch *> offloaded_;
    std::uint64_t batches_sent_ = 0;

    // These serve the batches that other ranks send here.
    bool may_help_ = false, wants_batches_ = false;
    Nanos unchanged_at_ = 0; // The workers last agreed with `wants_batches_` at this time.
    std::deque<Incoming> incoming_;
    std::vector<Incoming *> spare_incoming_;
    Lock done_lock_{Lock::Level::leaf};
    std::vector<Incoming *> done_ DANBI_GUARDED_BY(done_lock_);
};

} // namespace danbi::runtime
