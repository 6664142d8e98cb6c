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
        std::uint64_t serial; // an Interest is used again, perhaps for another descriptor
    };

    const Doorbell &doorbell_;
    Lock lock_;
    std::vector<Entry> entries_;
    std::uint64_t serials_ = 0;
};

} // namespace danbi::runtime
