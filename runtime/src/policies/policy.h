// The choice of the next kernel. A policy sees the graph and its queue fills, and knows nothing of threads
// or clocks, so the same code steers real workers and simulated ones.
//
// No policy can hang a run: a worker that gets no kernel that can fire takes any that can.
#pragma once

#include "base/clock.h"
#include "policies/graph_shape.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace danbi::runtime {

using WorkerId = std::size_t;

constexpr KernelId nobody = SIZE_MAX;

class GraphView : public GraphShape {
public:
    enum class Traffic { cache_line, message };

    virtual ~GraphView() = default;
    virtual std::uint64_t items(QueueId queue) const = 0;
    virtual std::uint64_t capacity(QueueId queue) const = 0;
    virtual bool has_ended(KernelId kernel) const = 0;
    virtual double fill(QueueId queue) const; // from 0 to 1

    // Ends that worker's wait, so that it asks its policy again.
    virtual void notify(WorkerId worker) = 0;

    // The asking worker has caused this. Only a simulation counts it.
    virtual void charge(Traffic) {}

    // Any measure in which workers that share more of their caches are closer.
    virtual std::size_t distance(WorkerId from, WorkerId to) const;
};

// Why a worker asks.
struct Pause {
    enum class Reason {
        fired,
        input_empty,
        output_full,
        waiting_for_turn,
        refused, // the chosen kernel could not fire
        idle,    // it has just started, slept or waited
    };

    bool follows_task() const { return reason != Reason::refused && reason != Reason::idle; }

    KernelId kernel = nobody;
    Reason reason = Reason::fired;
    QueueId queue = 0;         // the empty or full one
    std::uint64_t firings = 0; // that the task made, of the kernel at which it began
    Nanos work = 0;
};

// What made a choice: the DANBI paper's queue events, speculation and random moves; a task from another
// worker; or the worker itself, for want of a choice.
enum class Rule { qes, pss, prs, steal, fallback, none };

struct Choice {
    KernelId kernel = nobody;
    Rule rule = Rule::none;
    std::uint64_t most_firings = UINT64_MAX;
    bool waits = false; // with nobody: another worker will have news
};

// One for each worker.
class Policy {
public:
    virtual ~Policy() = default;
    virtual Choice next(const Pause &pause) = 0;

    // Just before and after each task: the kernels to which this worker has given something to do.
    virtual void offer(std::span<const KernelId>) {}

    // Answers other workers in the middle of a task, which takes hardware that only a simulation has.
    virtual void attend() {}
};

using Policies = std::vector<std::unique_ptr<Policy>>;

struct Scheduler {
    std::string_view name;
    Policies (*make_policies)(GraphView &graph); // throws Error for a graph that it cannot run
    bool dispatches = false; // it keeps lists of work, so it is offered kernels and is told of refusals
    bool plans = false;      // it visits every kernel by itself, and fuses only what it replicates
    Nanos patience = 0;      // how long a worker waits when it is told to
};

std::span<const Scheduler> schedulers();                 // the default first
const Scheduler &scheduler_named(std::string_view name); // throws Error
std::string scheduler_names();

} // namespace danbi::runtime
