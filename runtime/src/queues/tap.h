// A watcher of what an output pushes: a probe or a recording.
#pragma once

#include <cstdint>

namespace danbi::runtime {

// Both calls come under the writer's lock.
class Tap {
public:
    // While a tap wants items, the writer is not fused with its reader, so that they pass through the ring.
    virtual bool wants_items() const = 0;

    // The tap sees items in order, as they are published. Fused items are left out.
    virtual void see(std::uint64_t position, const char *items, std::uint64_t count) = 0;

protected:
    ~Tap() = default;
};

} // namespace danbi::runtime
