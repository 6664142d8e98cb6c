// What a run knows of real time: its latency, and what each kernel has said of its clock.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>

namespace danbi::runtime {

// A kernel's code writes these, and the supervisor reads them. A proxy gets them from the kernel's own rank.
struct KernelClock {
    std::atomic<double> pace{0}; // Each port passes this many items a second, or 0 if that is unknown.
    std::atomic<bool> can_wait{false};
    std::atomic<bool> is_initialised_elsewhere{false};
    std::atomic<std::uint64_t> dropped{0}, filled{0};
};

struct Pacing {
    // These two are fixed once the graph is assembled.
    double latency = 0;
    bool has_clock = false;

    std::deque<KernelClock> kernels;
};

} // namespace danbi::runtime
