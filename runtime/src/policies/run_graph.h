// The graph that a run's statistics describe, with its kernels and queues numbered as they are there.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace danbi::runtime {

struct Stats;

class RunGraph {
public:
    struct Node {
        std::vector<std::size_t> inputs, outputs;
        std::size_t component = 0; // The kernels of one cycle share this number.
        bool stands_by = false;    // All its outputs do.
    };
    struct Link {
        std::size_t writer = 0, reader = 0;
        // Its items wait for a reader that has so far done without them, as those of a stand-in source do.
        bool stands_by = false;
    };
    using Path = std::vector<std::size_t>; // These are queues, in the order of the flow.

    // The statistics cover the run from its start. A queue whose ends are no kernels is in no node's lists.
    explicit RunGraph(const Stats &whole);

    // Returns the path over forward queues whose weights have the greatest sum. It starts at `from` and ends
    // at `to`, or else anywhere. A queue without a weight is not taken.
    Path heaviest_path(const std::function<std::optional<double>(std::size_t queue)> &weight,
                       std::optional<std::size_t> from = {}, std::optional<std::size_t> to = {}) const;

    std::vector<Node> kernels;
    std::vector<Link> queues;

private:
    void find_standby(const Stats &whole);

    std::vector<std::size_t> order_; // Each kernel comes after those that feed it through forward queues.
    std::vector<bool> is_forward_;
};

} // namespace danbi::runtime
