#include "liveness/diagnosis.h"

#include "base/components.h"
#include "kernels/kernel.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// No reader can help a push that is larger than the queue.
bool is_oversized(const Wait &wait)
{
    return wait.kind == Wait::Kind::room && (!wait.watched || wait.count > wait.queue->capacity.load());
}

class Examination {
public:
    Examination(Run &run, const Standings &standings)
        : run_(run), standings_(standings), edges_(standings.size())
    {
        for (std::size_t kernel = 0; kernel < standings.size(); ++kernel) {
            const Standing &standing = standings[kernel];
            if (!standing.is_blocked())
                continue;
            if (std::ranges::any_of(standing.waits, is_oversized)) {
                edges_[kernel] = {kernel};
                continue;
            }
            for (const Wait &wait : standing.waits)
                if (wait.kind == Wait::Kind::host)
                    edges_[kernel].push_back(wait.port->index);
                else if (wait.kind != Wait::Kind::turn)
                    edges_[kernel].push_back(
                        (wait.kind == Wait::Kind::items ? wait.queue->writer : wait.queue->reader)->index);
        }
    }

    Diagnosis diagnose()
    {
        for (;;) {
            const std::vector<bool> stuck = find_stuck();
            Diagnosis diagnosis{find_knots(stuck)};
            bool widened = false;
            for (Knot &knot : diagnosis.knots)
                if (!prescribe_growth(knot) && !condemn(knot))
                    widened = widen_or_close(knot) || widened;
            if (widened)
                continue;
            for (std::size_t kernel = 0; kernel < stuck.size(); ++kernel)
                diagnosis.others_go_on =
                    diagnosis.others_go_on || (!stuck[kernel] && !standings_[kernel].ended);
            return diagnosis;
        }
    }

private:
    std::vector<bool> find_stuck() const
    {
        Edges waiters(edges_.size());
        std::vector<bool> stuck(edges_.size());
        std::vector<std::size_t> hopeful;
        for (std::size_t kernel = 0; kernel < edges_.size(); ++kernel) {
            stuck[kernel] = !edges_[kernel].empty();
            if (!stuck[kernel])
                hopeful.push_back(kernel);
            for (const std::size_t awaited : edges_[kernel])
                waiters[awaited].push_back(kernel);
        }
        for (std::size_t next = 0; next < hopeful.size(); ++next) {
            for (const std::size_t waiter : waiters[hopeful[next]]) {
                if (stuck[waiter])
                    hopeful.push_back(waiter);
                stuck[waiter] = false;
            }
        }
        return stuck;
    }

    std::vector<Knot> find_knots(const std::vector<bool> &stuck) const
    {
        if (std::find(stuck.begin(), stuck.end(), true) == stuck.end())
            return {};
        const std::vector<std::size_t> components = strong_components(edges_);
        std::vector<bool> leads_on(edges_.size());
        for (std::size_t kernel = 0; kernel < edges_.size(); ++kernel)
            for (const std::size_t awaited : edges_[kernel])
                if (components[awaited] != components[kernel])
                    leads_on[components[kernel]] = true;

        std::vector<Knot> knots(edges_.size());
        for (std::size_t kernel = 0; kernel < edges_.size(); ++kernel)
            if (stuck[kernel] && !leads_on[components[kernel]])
                knots[components[kernel]].kernels.push_back(run_.kernels[kernel].get());
        std::erase_if(knots, [](const Knot &knot) { return knot.kernels.empty(); });
        return knots;
    }

    // The smallest full queue, as in Parks's rule for process networks: it keeps memory bounded if any
    // capacities would.
    bool prescribe_growth(Knot &knot) const
    {
        const auto urgency = [](const Wait &wait) {
            return std::pair(!is_oversized(wait), wait.queue->capacity.load());
        };
        const Wait *smallest = nullptr;
        for (const Kernel *kernel : knot.kernels)
            for (const Wait &wait : standings_[kernel->index].waits)
                if (wait.kind == Wait::Kind::room && (!smallest || urgency(wait) < urgency(*smallest)))
                    smallest = &wait;
        if (!smallest)
            return false;

        Queue &queue = *smallest->queue;
        const std::uint64_t read = queue.read.load();
        knot.remedy = Knot::Remedy::grow;
        knot.queue = &queue;
        knot.needed =
            is_oversized(*smallest) ? smallest->count : smallest->position + queue.capacity.load() - read;
        knot.foreseen = knot.needed;
        // The queue is full because some reader in the knot still lacks items. With equal rates, it takes as
        // many more here.
        for (const Kernel *kernel : knot.kernels)
            for (const Wait &wait : standings_[kernel->index].waits)
                if (wait.kind == Wait::Kind::items && !wait.is_over())
                    knot.foreseen =
                        std::max(knot.foreseen, knot.needed + wait.position - wait.watched->load() - 1);
        return true;
    }

    // With only waits for items, the knot lies in a cycle of the graph. Can that cycle never run dry?
    bool condemn(Knot &knot) const
    {
        for (const Kernel *kernel : knot.kernels) {
            const Standing &standing = standings_[kernel->index];
            if (standing.unread_entry)
                knot.cause =
                    concat("The cycle has no items left to go round, while ", standing.unread_entry->name(),
                           " still has input for it. Give its feedback queue enough initial items.");
            else if (standing.holds_push)
                knot.cause = concat("'", kernel->name,
                                    "' holds an uncommitted push while it waits for items from its own "
                                    "cycle. Commit the push first, or pop before you reserve it.");
        }
        return !knot.cause.empty();
    }

    // The knot now waits for its cycle to run dry, and so for whatever keeps the cycle from that. True if
    // those are kernels that it did not point at yet.
    bool widen_or_close(Knot &knot)
    {
        bool widened = false;
        for (const Kernel *member : knot.kernels) {
            Cycle *cycle = member->cycle;
            if (!cycle || cycle == knot.cycle)
                continue;
            knot.cycle = cycle;
            const auto await = [&](const Kernel &kernel) {
                if (standings_[kernel.index].ended ||
                    std::ranges::binary_search(knot.kernels, kernel.index, {}, &Kernel::index))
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
            judge_dry(knot);
        return widened;
    }

    static void judge_dry(Knot &knot)
    {
        const auto has_moved = [](const Queue *queue) {
            return queue->read.load() > queue->start || queue->ring->written.load() > queue->ring->origin();
        };
        const auto is_open_feedback = [](const Queue *queue) {
            return queue->feedback && queue->end.load() == never;
        };
        if (!knot.cycle || std::ranges::none_of(knot.cycle->inner, is_open_feedback))
            knot.cause = "The cycle has no feedback queue that could end it.";
        else if (knot.cycle->entering.empty() && std::ranges::none_of(knot.cycle->inner, has_moved))
            knot.cause = "Nothing enters this cycle and it never moved an item. Give its feedback queue "
                         "enough initial items.";
        else
            knot.remedy = Knot::Remedy::close_feedback;
    }

    Run &run_;
    const Standings &standings_;
    Edges edges_; // from each blocked kernel to those it waits for
};

} // namespace

Diagnosis diagnose(Run &run, const Standings &standings)
{
    return Examination(run, standings).diagnose();
}

} // namespace danbi::runtime
