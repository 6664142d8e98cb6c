// A graph's kernels and queues as plain numbers: all that grouping and scheduling know of it before it runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace danbi::runtime {

using KernelId = std::size_t;
using QueueId = std::size_t;

struct GraphShape {
    struct Node {
        std::vector<QueueId> inputs, outputs;
        std::string name;
        bool parallel = false;
        bool blocking = false; // A blocking kernel has threads of its own, which no policy steers.
        bool dynamic = false;
        bool in_cycle = false;
    };

    struct Edge {
        // Padding that is longer than a window's overlap delays the reader, as initial items do.
        std::uint64_t padding_delay() const
        {
            return pad_before > peek - pop ? pad_before - (peek - pop) : 0;
        }

        KernelId writer, reader;
        std::uint64_t push = 1, pop = 1, peek = 1; // The rates of a dynamic kernel count as 1.
        std::uint64_t initial = 0;
        std::size_t output = 0, input = 0; // These number the ports of the writer and of the reader.
        std::size_t item_size = 1;
        std::uint64_t capacity = 0; // This is the graph's own choice, or 0 if it leaves that to the runtime.
        bool feedback = false;
        std::uint64_t pad_before = 0, pad_after = 0;
    };

    // Sets `components` and each kernel's `in_cycle`, once all queues are there.
    void find_cycles();

    // Whether a batch could carry the items from one block kernel to the next without entering the queue.
    bool can_be_bypassed(QueueId queue) const;

    std::vector<Node> kernels;
    std::vector<Edge> queues;
    std::vector<std::size_t> components; // The kernels of one cycle share a number here.
    std::size_t workers = 1;
};

} // namespace danbi::runtime
