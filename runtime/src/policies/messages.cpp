// This is the workers' side of work stealing by messages. Each has a task list that no other touches, and
// gives half of it away when a manager asks.
#include "policies/factories.h"
#include "policies/manager_tree.h"

#include <algorithm>
#include <utility>

namespace danbi::runtime {

namespace {

class MessagePolicy final : public Policy {
public:
    MessagePolicy(GraphView &graph, WorkerId self, std::shared_ptr<ManagerTree> tree, bool oldest_first)
        : self_(self), tree_(std::move(tree)), listed_(graph.kernels.size()), oldest_first_(oldest_first)
    {}

    void offer(std::span<const KernelId> kernels) override
    {
        is_idle_ = is_unblocked_ = false;
        for (const KernelId kernel : kernels)
            list(kernel);
        poll();
    }

    void poll() override
    {
        // An update may be answered at once, by a request for the tasks that it reports.
        do {
            read_messages();
            if (load().differs_much_from(reported_))
                report(StealMessage::Kind::update);
        } while (!tree_->mailbox(self_).is_empty());
    }

    Choice next(const Outcome &) override
    {
        read_messages();
        const KernelId kernel = tasks_.empty() ? no_kernel : unlist(oldest_first_);
        is_idle_ = kernel == no_kernel;
        if (load().differs_much_from(reported_))
            report(StealMessage::Kind::update);
        if (is_idle_)
            return {.waits = !is_unblocked_};
        return {kernel, std::exchange(has_stolen_, false) ? Rule::steal : Rule::none};
    }

private:
    Load load() const
    {
        const bool needs_task = is_idle_ && tasks_.empty();
        return {tasks_.size(), needs_task ? self_ : no_worker, needs_task};
    }

    void report(StealMessage::Kind kind, std::size_t level = 0)
    {
        reported_ = load();
        tree_->tell_manager(self_, {kind, level, reported_});
    }

    void list(KernelId kernel)
    {
        if (kernel == no_kernel || listed_[kernel])
            return;
        listed_[kernel] = true;
        tasks_.push_back(kernel);
    }

    KernelId unlist(bool oldest)
    {
        const KernelId kernel = oldest ? tasks_.front() : tasks_.back();
        oldest ? tasks_.pop_front() : tasks_.pop_back();
        listed_[kernel] = false;
        return kernel;
    }

    void read_messages()
    {
        if (tree_->mailbox(self_).is_empty())
            return;
        tree_->mailbox(self_).take_all(inbox_);
        for (const StealMessage &message : inbox_) {
            if (message.kind == StealMessage::Kind::steal)
                give_half(message);
            else if (message.kind == StealMessage::Kind::task)
                receive(message);
            else
                is_unblocked_ = true;
        }
    }

    void give_half(const StealMessage &steal)
    {
        std::size_t left = (tasks_.size() + 1) / 2;
        do {
            const KernelId kernel = left > 0 ? unlist(true) : no_kernel;
            left -= std::min<std::size_t>(left, 1);
            tree_->tell_worker(steal.stealer, {.kind = StealMessage::Kind::task,
                                               .level = steal.level,
                                               .kernel = kernel,
                                               .is_last = left == 0});
        } while (left > 0);
        report(StealMessage::Kind::victim_update, steal.level);
    }

    void receive(const StealMessage &task)
    {
        list(task.kernel);
        has_stolen_ = has_stolen_ || task.kernel != no_kernel;
        if (!task.is_last)
            return;
        // The task that this worker is about to run is not for a third worker to take.
        reported_ = {tasks_.size() - (is_idle_ && !tasks_.empty() ? 1 : 0), load().idle_worker,
                     load().all_idle};
        tree_->tell_manager(self_, {StealMessage::Kind::stealer_update, task.level, reported_});
    }

    WorkerId self_;
    std::shared_ptr<ManagerTree> tree_;
    std::deque<KernelId> tasks_;
    std::vector<bool> listed_;
    std::vector<StealMessage> inbox_;
    Load reported_;
    bool oldest_first_;
    bool is_idle_ = false;
    bool is_unblocked_ = false; // No worker has a task, so waiting for one is in vain.
    bool has_stolen_ = false;
};

} // namespace

Policies make_lifo_messages(GraphView &graph)
{
    return one_for_each_worker<MessagePolicy>(graph, std::make_shared<ManagerTree>(graph), false);
}

Policies make_fifo_messages(GraphView &graph)
{
    return one_for_each_worker<MessagePolicy>(graph, std::make_shared<ManagerTree>(graph), true);
}

} // namespace danbi::runtime
