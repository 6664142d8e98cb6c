// Which kernel holds a run back. The diagram asks this of a real run, and the advice of an ideal one.
#pragma once

#include <optional>
#include <span>

namespace danbi::advice {

struct KernelLoad {
    double workers = 0; // This is the mean number of workers in the kernel's code.
    bool parallel = false;
    bool blocking = false;
    // A waiting kernel's pressure is near 1 if items pile up before it, and the kernels after it get none.
    double pressure = 0;
};

struct Bottleneck {
    enum class Cause {
        saturation, // It is sequential or blocking, and the threads that it can use hardly ever rest.
        outside,    // The workers are idle, and it waits for something outside the graph.
        work,       // It does the most work.
    };

    std::size_t kernel;
    Cause cause;
};

// Returns nothing if there is neither work nor a kernel that the others wait for.
std::optional<Bottleneck> find_bottleneck(std::span<const KernelLoad> kernels, int workers);

} // namespace danbi::advice
