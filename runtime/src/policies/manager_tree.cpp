#include "policies/manager_tree.h"

#include <algorithm>
#include <bit>

namespace danbi::runtime {

bool Load::differs_much_from(const Load &reported) const
{
    return std::bit_width(tasks) != std::bit_width(reported.tasks) || idle_worker != reported.idle_worker ||
           all_idle != reported.all_idle;
}

void Mailbox::post(const StealMessage &message)
{
    const LockGuard hold(lock_);
    messages_.push_back(message);
    has_messages_.store(true);
}

void Mailbox::take_all(std::vector<StealMessage> &messages)
{
    messages.clear();
    const LockGuard hold(lock_);
    messages.swap(messages_);
    has_messages_.store(false);
}

ManagerTree::ManagerTree(GraphView &graph) : graph_(graph), mailboxes_(graph.workers)
{
    std::size_t below = graph.workers;
    do {
        std::deque<Manager> &level = levels_.emplace_back();
        for (std::size_t first = 0; first < below; first += radix)
            level.emplace_back().children.resize(std::min(radix, below - first));
        below = level.size();
    } while (below > 1);
}

void ManagerTree::tell_worker(WorkerId to, const StealMessage &message)
{
    graph_.charge(GraphView::Traffic::message);
    mailboxes_[to].post(message);
    graph_.notify(to);
}

// `from` counts the workers, or the managers one level down. Locks are taken from the bottom up, so that
// updates arrive in order; a steal goes down once they have been let go.
void ManagerTree::handle(std::size_t level, std::size_t from, StealMessage message)
{
    std::vector<std::pair<std::size_t, StealMessage>> steals;
    std::deque<LockGuard> holds;
    bool phase_is_over = false;
    for (; level < levels_.size(); ++level, from /= radix) {
        graph_.charge(GraphView::Traffic::message);
        Manager &manager = levels_[level][from / radix];
        holds.emplace_back(manager.lock);
        std::vector<Child> &children = manager.children;
        Child &sender = children[from % radix];
        sender.load = message.load;
        const bool ends_steal = message.kind != StealMessage::Kind::update && message.level == level;
        if (ends_steal) {
            (message.kind == StealMessage::Kind::victim_update ? sender.gives : sender.takes) = false;
            message.kind = StealMessage::Kind::update;
        }

        Load sum{.all_idle = true};
        for (Child &child : children) {
            const Child *victim = &*std::ranges::max_element(
                children, {}, [](const Child &other) { return other.gives ? 0 : other.load.tasks; });
            const bool needs_task =
                child.load.idle_worker != no_worker && child.load.tasks == 0 && !child.takes;
            if (needs_task && !victim->gives && victim->load.tasks > 0) {
                const auto position = static_cast<std::size_t>(victim - children.data());
                children[position].gives = child.takes = true;
                steals.push_back(
                    {from - from % radix + position,
                     {.kind = StealMessage::Kind::steal, .level = level, .stealer = child.load.idle_worker}});
            }
            sum.tasks += child.load.tasks;
            sum.all_idle = sum.all_idle && child.load.all_idle;
            if (sum.idle_worker == no_worker && !child.takes)
                sum.idle_worker = child.load.idle_worker;
        }
        if (message.kind == StealMessage::Kind::update && !sum.differs_much_from(manager.reported))
            break;
        phase_is_over = level + 1 == levels_.size() && sum.all_idle && !manager.reported.all_idle;
        message.load = manager.reported = sum;
    }
    holds.clear();

    for (const auto &[victim, steal] : steals)
        pass_steal_down(steal.level, victim, steal);
    for (WorkerId worker = 0; phase_is_over && worker < mailboxes_.size(); ++worker)
        tell_worker(worker, {StealMessage::Kind::unblock});
}

// Each manager on the way passes the steal to its child with the most tasks.
void ManagerTree::pass_steal_down(std::size_t level, std::size_t to, const StealMessage &steal)
{
    while (level-- > 0) {
        graph_.charge(GraphView::Traffic::message);
        Manager &manager = levels_[level][to];
        const LockGuard hold(manager.lock);
        const auto richest = std::ranges::max_element(manager.children, {},
                                                      [](const Child &child) { return child.load.tasks; });
        to = to * radix + static_cast<std::size_t>(richest - manager.children.begin());
    }
    tell_worker(to, steal);
}

} // namespace danbi::runtime
