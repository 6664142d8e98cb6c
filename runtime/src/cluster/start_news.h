// Tells the other ranks what they need in order to settle and start their copies of this rank's kernels: the
// descriptions that those give, that their init hooks have run, and the paces of their clocks.
#pragma once

#include "cluster/messenger.h"
#include "cluster/proxy_kernel.h"

namespace danbi::runtime {

class StartNews {
public:
    StartNews(Run &run, Messenger &messenger, WakeList &wakes);

    bool send(); // This returns whether it told of an init hook.
    void read(Tag tag, MessageReader &message);

private:
    struct Awaited {
        const Kernel *kernel;
        std::size_t place;
    };

    struct Clock {
        const Kernel *kernel;
        std::optional<double> pace_sent;
    };

    Run &run_;
    Messenger &messenger_;
    WakeList &wakes_;
    std::vector<const Kernel *> unborn_;
    std::vector<Awaited> awaited_;
    std::vector<Clock> clocks_;
    std::size_t turns_seen_ = 0;
};

} // namespace danbi::runtime
