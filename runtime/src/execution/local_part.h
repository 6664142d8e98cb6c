// The part of a graph that this process runs, when several processes share one run. Each of them assembles
// the whole graph, with a proxy in place of every kernel that runs elsewhere.
#pragma once

#include "policies/graph_shape.h"

#include <memory>

namespace danbi::runtime {

class Kernel;
class Run;
struct KernelDescription;

class LocalPart {
public:
    virtual bool is_local(KernelId kernel) const = 0;

    // The first process reports what all of them find, such as a fault at settling.
    virtual bool is_first() const = 0;

    // Whether the kernel's own process may hand its batches to others.
    virtual bool offloads(KernelId kernel) const = 0;

    virtual std::unique_ptr<Kernel> make_proxy(Run &run, KernelDescription &description) const = 0;

    // The least default capacity of a queue between processes. The arguments are as for default_capacity.
    virtual std::uint64_t least_capacity(const Run &run, std::size_t queues, std::size_t item_size,
                                         std::uint64_t firing) const = 0;

    // This completes the message that refuses a probe on a queue that has no end here.
    virtual const char *why_not_probed() const = 0;

protected:
    ~LocalPart() = default;
};

} // namespace danbi::runtime
