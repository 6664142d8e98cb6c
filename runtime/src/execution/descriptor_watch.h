// The descriptors that parked firings wait for. The supervisor polls them, so no worker has to.
#pragma once

#include "base/waiting.h"

#include <poll.h>

#include <span>
#include <vector>

namespace danbi::runtime {

class Kernel;

class DescriptorWatch {
public:
    struct Interest {
        int descriptor = -1;
        short events = 0;
        const Kernel *kernel = nullptr;
        std::atomic<bool> ready{false};
    };

    explicit DescriptorWatch(const Doorbell &doorbell) : doorbell_(doorbell) {}

    void add(Interest &interest);
    void remove(Interest &interest);

    // Sleeps until the doorbell rings, a descriptor is ready, or the time is up. Fills in `others`.
    void poll(std::span<pollfd> others, Nanos timeout);

private:
    struct Entry {
        Interest *interest;
        // An Interest is reused, perhaps for another descriptor, so its address is no identity.
        std::uint64_t serial;
    };

    const Doorbell &doorbell_;
    Lock lock_{Lock::Level::leaf};
    std::vector<Entry> entries_ DANBI_GUARDED_BY(lock_);
    std::uint64_t serials_ DANBI_GUARDED_BY(lock_) = 0;
};

} // namespace danbi::runtime
