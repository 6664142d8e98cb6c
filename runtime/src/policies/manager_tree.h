// The managers of Sanchez, Yoo and Kozyrakis (ASPLOS 2010, section 4.1), and the messages between them and
// the workers. Managers hold no tasks: they know roughly who has how many, and pair those who have none with
// those who have most.
#pragma once

#include "base/waiting.h"
#include "policies/policy.h"

#include <deque>

namespace danbi::runtime {

// What a manager knows of a worker, or of all the workers below another manager.
struct Load {
    // Counts are reported only when they pass a power of two, which keeps the managers from being flooded.
    bool differs_much_from(const Load &reported) const;

    std::size_t tasks = 0;
    WorkerId idle_worker = no_worker; // This is one of the workers that wait for a task.
    bool all_idle = false;
};

struct StealMessage {
    enum class Kind { update, steal, task, victim_update, stealer_update, unblock };

    Kind kind;
    std::size_t level = 0; // The manager that began the steal is on this level.
    Load load;             // Only the three kinds of update carry a load.
    WorkerId stealer = no_worker;
    KernelId kernel = no_kernel; // A task has no kernel if the victim had none left.
    bool is_last = false;        // This task is the last of its steal.
};

class Mailbox {
public:
    void post(const StealMessage &message);
    bool is_empty() const { return !has_messages_.load(); }
    void take_all(std::vector<StealMessage> &messages);

private:
    alignas(cache_line) Lock lock_;
    std::vector<StealMessage> messages_;
    std::atomic<bool> has_messages_{false};
};

class ManagerTree {
public:
    static constexpr std::size_t radix = 8;

    explicit ManagerTree(GraphView &graph);

    // The paper's hardware interrupts a manager's thread. Here the sender runs the manager's handler.
    void tell_manager(WorkerId from, const StealMessage &message) { handle(0, from, message); }

    void tell_worker(WorkerId to, const StealMessage &message);
    Mailbox &mailbox(WorkerId worker) { return mailboxes_[worker]; }

private:
    struct Child {
        Load load;
        bool gives = false, takes = false; // The child is the victim, or the thief, of an open steal.
    };
    struct Manager {
        Lock lock;
        std::vector<Child> children;
        Load reported;
    };

    void handle(std::size_t level, std::size_t from, StealMessage message);
    void pass_steal_down(std::size_t level, std::size_t to, const StealMessage &steal);

    GraphView &graph_;
    std::deque<Mailbox> mailboxes_;
    std::deque<std::deque<Manager>> levels_; // The level next to the workers comes first.
};

} // namespace danbi::runtime
