// The choice of the next kernel. A policy sees the graph and its queue fills, and knows nothing of threads
// or clocks, so the same code can steer a real worker or a simulated one.
//
// Its answer is advice: if that kernel cannot run, the worker takes any that can.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace danbi::runtime {

using KernelId = std::size_t;
using QueueId = std::size_t;

class GraphView {
public:
    struct Node {
        std::vector<QueueId> inputs, outputs;
    };
    struct Edge {
        KernelId writer, reader;
    };

    virtual ~GraphView() = default;
    virtual double fill(QueueId queue) const = 0; // from 0 to 1

    std::vector<Node> kernels;
    std::vector<Edge> queues;
};

// Why a worker stopped running a kernel.
struct Pause {
    enum class Reason { fired, input_empty, output_full, waiting_for_turn };

    KernelId kernel = 0;
    Reason reason = Reason::fired;
    QueueId queue = 0; // the empty or full one
};

// Which of the paper's rules made a choice: queue events, speculation on fill, or a random move.
enum class Rule { qes, pss, prs, none };

struct Choice {
    KernelId kernel;
    Rule rule = Rule::none;
};

// One for each worker.
class Policy {
public:
    virtual ~Policy() = default;
    virtual Choice next(const Pause &pause) = 0;
};

std::vector<std::string_view> policy_names();

// Null for an unknown name.
std::unique_ptr<Policy> make_policy(std::string_view name, const GraphView &graph, std::uint64_t seed);

} // namespace danbi::runtime
