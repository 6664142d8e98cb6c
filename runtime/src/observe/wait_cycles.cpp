#include "observe/wait_cycles.h"

#include "base/components.h"
#include "execution/kernel.h"

#include <algorithm>
#include <tuple>

namespace danbi::runtime {

namespace {

// No reader can help a push that is larger than the queue.
bool is_oversized(const Wait &wait)
{
    return wait.kind == Wait::Kind::room && (!wait.watched || wait.count > wait.queue->capacity.load());
}

class WaitGraph {
public:
    WaitGraph(Run &run, const KernelStates &states) : run_(run), states_(states), edges_(states.size())
    {
        for (std::size_t kernel = 0; kernel < states.size(); ++kernel) {
            const KernelState &state = states[kernel];
            if (!state.is_blocked())
                continue;
            if (std::ranges::any_of(state.waits, is_oversized)) {
                edges_[kernel] = {kernel};
                continue;
            }
            for (const Wait &wait : state.waits)
                if (wait.kind == Wait::Kind::host)
                    edges_[kernel].push_back(wait.port->index);
                else if (wait.kind != Wait::Kind::turn)
                    edges_[kernel].push_back(
                        (wait.kind == Wait::Kind::room ? wait.queue->reader : wait.queue->writer)->index);
        }
    }

    WaitAnalysis analyse_waits()
    {
        for (;;) {
            const std::vector<bool> stuck = find_stuck();
            WaitAnalysis analysis{find_wait_cycles(stuck)};
            bool widened = false;
            for (WaitCycle &wait_cycle : analysis.wait_cycles)
                if (!plan_growth(wait_cycle) && !explain_deadlock(wait_cycle))
                    widened = widen_or_close(wait_cycle) || widened;
            if (widened)
                continue;
            for (std::size_t kernel = 0; kernel < stuck.size(); ++kernel)
                analysis.others_go_on = analysis.others_go_on || (!stuck[kernel] && !states_[kernel].ended);
            return analysis;
        }
    }

private:
    std::vector<bool> find_stuck() const
    {
        Edges waiters(edges_.size());
        std::vector<bool> stuck(edges_.size());
        std::vector<std::size_t> movable;
        for (std::size_t kernel = 0; kernel < edges_.size(); ++kernel) {
            stuck[kernel] = !edges_[kernel].empty();
            if (!stuck[kernel])
                movable.push_back(kernel);
            for (const std::size_t awaited : edges_[kernel])
                waiters[awaited].push_back(kernel);
        }
        for (std::size_t next = 0; next < movable.size(); ++next) {
            for (const std::size_t waiter : waiters[movable[next]]) {
                if (stuck[waiter])
                    movable.push_back(waiter);
                stuck[waiter] = false;
            }
        }
        return stuck;
    }

    std::vector<WaitCycle> find_wait_cycles(const std::vector<bool> &stuck) const
    {
        if (std::find(stuck.begin(), stuck.end(), true) == stuck.end())
            return {};
        const std::vector<std::size_t> components = strong_components(edges_);
        std::vector<bool> leads_on(edges_.size());
        for (std::size_t kernel = 0; kernel < edges_.size(); ++kernel)
            for (const std::size_t awaited : edges_[kernel])
                if (components[awaited] != components[kernel])
                    leads_on[components[kernel]] = true;

        std::vector<WaitCycle> wait_cycles(edges_.size());
        for (std::size_t kernel = 0; kernel < edges_.size(); ++kernel)
            if (stuck[kernel] && !leads_on[components[kernel]])
                wait_cycles[components[kernel]].kernels.push_back(run_.kernels[kernel].get());
        std::erase_if(wait_cycles, [](const WaitCycle &wait_cycle) { return wait_cycle.kernels.empty(); });
        return wait_cycles;
    }

    // The smallest full queue grows, as in Parks's rule for process networks, which keeps memory bounded if
    // any capacities would. A limit that the runtime has set for the latency gives way before that.
    bool plan_growth(WaitCycle &wait_cycle) const
    {
        const auto urgency = [](const Wait &wait) {
            return std::tuple(!is_oversized(wait), !wait.queue->is_limited(), wait.queue->capacity.load());
        };
        const Wait *smallest = nullptr;
        for (const Kernel *kernel : wait_cycle.kernels)
            for (const Wait &wait : states_[kernel->index].waits)
                if (wait.kind == Wait::Kind::room && (!smallest || urgency(wait) < urgency(*smallest)))
                    smallest = &wait;
        if (!smallest)
            return false;

        Queue &queue = *smallest->queue;
        const std::uint64_t read = queue.read.load();
        wait_cycle.remedy = WaitCycle::Remedy::grow;
        wait_cycle.queue = &queue;
        wait_cycle.needed =
            is_oversized(*smallest) ? smallest->count : smallest->position + queue.capacity.load() - read;
        wait_cycle.foreseen = wait_cycle.needed;
        // The queue is full because some reader in the wait cycle still lacks items. With equal rates, this
        // queue must hold as many more.
        for (const Kernel *kernel : wait_cycle.kernels)
            for (const Wait &wait : states_[kernel->index].waits)
                if (wait.kind == Wait::Kind::items && !wait.is_over())
                    wait_cycle.foreseen = std::max(wait_cycle.foreseen, wait_cycle.needed + wait.position -
                                                                            wait.watched->load() - 1);
        return true;
    }

    // A wait cycle with only waits for items lies in a cycle of the graph. Returns true, and gives the cause,
    // if that cycle can never run dry.
    bool explain_deadlock(WaitCycle &wait_cycle) const
    {
        for (const Kernel *kernel : wait_cycle.kernels) {
            const KernelState &state = states_[kernel->index];
            if (state.unread_entry)
                wait_cycle.cause =
                    concat("The cycle has no items left to go round, while ", state.unread_entry->name(),
                           " still has input for it. Give its feedback queue enough initial items.");
            else if (state.holds_push)
                wait_cycle.cause = concat("'", kernel->name,
                                          "' holds an uncommitted push while it waits for items from its own "
                                          "cycle. Commit the push first, or pop before you reserve it.");
        }
        return !wait_cycle.cause.empty();
    }

    // Makes the wait cycle wait for whatever keeps its cycle from running dry. Returns true if that added
    // edges.
    bool widen_or_close(WaitCycle &wait_cycle)
    {
        bool widened = false;
        for (const Kernel *member : wait_cycle.kernels) {
            Cycle *cycle = member->cycle;
            if (!cycle || cycle == wait_cycle.cycle)
                continue;
            wait_cycle.cycle = cycle;
            const auto await = [&](const Kernel &kernel) {
                if (states_[kernel.index].ended ||
                    std::ranges::binary_search(wait_cycle.kernels, kernel.index, {}, &Kernel::index))
                    return;
                edges_[member->index].push_back(kernel.index);
                widened = true;
            };
            for (const Kernel *kernel : cycle->kernels)
                await(*kernel);
            for (const Queue *queue : cycle->entering)
                if (!queue->closed.load())
                    await(*queue->writer);
        }
        if (!widened)
            close_if_dry(wait_cycle);
        return widened;
    }

    static void close_if_dry(WaitCycle &wait_cycle)
    {
        const auto has_moved = [](const Queue *queue) {
            return queue->read.load() > queue->start || queue->ring->written.load() > queue->ring->origin();
        };
        const auto is_open_feedback = [](const Queue *queue) {
            return queue->feedback && queue->end.load() == never;
        };
        if (!wait_cycle.cycle || std::ranges::none_of(wait_cycle.cycle->inner, is_open_feedback))
            wait_cycle.cause = "The cycle has no feedback queue that could end it.";
        else if (wait_cycle.cycle->entering.empty() &&
                 std::ranges::none_of(wait_cycle.cycle->inner, has_moved))
            wait_cycle.cause =
                "Nothing enters this cycle and it never moved an item. Give its feedback queue "
                "enough initial items.";
        else
            wait_cycle.remedy = WaitCycle::Remedy::close_feedback;
    }

    Run &run_;
    const KernelStates &states_;
    Edges edges_; // Each blocked kernel points at those that it waits for.
};

} // namespace

WaitAnalysis analyse_waits(Run &run, const KernelStates &states)
{
    return WaitGraph(run, states).analyse_waits();
}

} // namespace danbi::runtime
