// A policy chooses a worker's next kernel. It sees the graph and how full its queues are, and knows nothing
// of threads or clocks, so the same code steers real workers and simulated ones.
//
// No policy can hang a run, since a worker whose chosen kernel cannot fire takes any that can.
#pragma once

#include "base/waiting.h"
#include "policies/graph_shape.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace danbi::runtime {

using WorkerId = std::size_t;

constexpr KernelId no_kernel = SIZE_MAX;
constexpr WorkerId no_worker = SIZE_MAX;

class GraphView : public GraphShape {
public:
    enum class Traffic { cache_line, message };

    virtual ~GraphView() = default;
    virtual std::uint64_t items(QueueId queue) const = 0;
    virtual std::uint64_t capacity(QueueId queue) const = 0;
    virtual bool has_ended(KernelId kernel) const = 0;
    virtual double fill(QueueId queue) const; // The result is from 0 to 1.

    // Ends that worker's wait, so that it asks its policy again.
    virtual void notify(WorkerId worker) = 0;

    // A policy reports the traffic between cores that it causes. Only a simulation counts it.
    virtual void charge(Traffic) {}

    // Workers that share more of their caches are closer. The unit does not matter.
    virtual std::size_t distance(WorkerId from, WorkerId to) const;
};

// What came of a worker's last choice.
struct Outcome {
    enum class Reason {
        fired,
        input_empty,
        output_full,
        waiting_for_turn,
        refused, // The chosen kernel could not fire.
        idle,    // The worker has just started, slept or waited.
    };

    bool follows_task() const { return reason != Reason::refused && reason != Reason::idle; }

    KernelId kernel = no_kernel;
    Reason reason = Reason::fired;
    QueueId queue = 0;         // This is the queue that was empty or full.
    std::uint64_t firings = 0; // The task made this many firings of its first kernel.
    Nanos work = 0;
};

// A choice comes from the DANBI paper's queue events (QES), speculation (PSS) or random moves (PRS), from
// another worker's tasks, or from the worker itself when its policy has no kernel that can fire.
enum class Rule { qes, pss, prs, steal, fallback, none };

struct Choice {
    KernelId kernel = no_kernel;
    Rule rule = Rule::none;
    std::uint64_t most_firings = UINT64_MAX;
    bool waits = false; // There is no kernel yet, and the worker should wait until another notifies it.
};

// Each worker has a policy of its own, and writes it at every choice, so no two share a cache line.
class alignas(cache_line) Policy {
public:
    virtual ~Policy() = default;
    virtual Choice next(const Outcome &last) = 0;

    // Just before and after each task, the worker offers the kernels that it has given something to do.
    virtual void offer(std::span<const KernelId>) {}

    // Answers other workers in the middle of a task, which takes hardware that only a simulation has.
    virtual void poll() {}
};

using Policies = std::vector<std::unique_ptr<Policy>>;

struct Scheduler {
    std::string_view name;
    Policies (*make_policies)(GraphView &graph); // This throws Error for a graph that it cannot run.
    bool dispatches = false; // Its policies list tasks, so they are offered kernels and told of refusals.
    bool plans = false;      // It follows a static plan of all kernels, and fuses only what it replicates.
    Nanos patience = 0;      // A worker that is told to wait gives up after this time.
};

std::span<const Scheduler> schedulers();                 // The default comes first.
const Scheduler &scheduler_named(std::string_view name); // This throws Error for an unknown name.
std::string scheduler_names();

} // namespace danbi::runtime
