// Tells of changes that this rank's kernels have met: rank 0 for its record, and every rank if that may be
// sent batches of the kernel. A batch follows the changes before it in the same stream of messages.
#pragma once

#include "cluster/messenger.h"
#include "execution/wake_list.h"

namespace danbi::runtime {

class Run;

class ChangeNews {
public:
    ChangeNews(Run &run, Messenger &messenger, WakeList &wakes)
        : run_(run), messenger_(messenger), wakes_(wakes)
    {}

    void send();
    void read(MessageReader &message);

private:
    Run &run_;
    Messenger &messenger_;
    WakeList &wakes_;
};

} // namespace danbi::runtime
