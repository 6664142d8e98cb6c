// The managers of Sanchez, Yoo and Kozyrakis (ASPLOS 2010, section 4.1), and the mail between them and the
// workers. Managers hold no tasks: they know roughly who has how many, and pair those who have none with
// those who have most.
#pragma once

#include "base/waiting.h"
#include "policies/policy.h"

#include <deque>

namespace danbi::runtime {

// What a manager is told of a worker, or of all the workers below another manager.
struct Holding {
    // Counts are reported only when they pass a power of two, which keeps the managers from being flooded.
    bool is_news_after(const Holding &told) const;

    std::size_t tasks = 0;
    WorkerId hungry = nobody; // one that waits for a task
    bool all_hungry = false;
};

struct Message {
    enum class Kind { update, steal, task, victim_update, stealer_update, unblock };

    Kind kind;
    std::size_t level = 0; // of the manager that began the steal
    Holding holding;       // in the three updates
    WorkerId stealer = nobody;
    KernelId kernel = nobody; // in a task; nobody if the victim had none left
    bool is_last = false;     // of a steal's tasks
};

class Mailbox {
public:
    void post(const Message &message);
    bool is_empty() const { return !has_mail_.load(); }
    void take_all(std::vector<Message> &messages);

private:
    alignas(cache_line) Lock lock_;
    std::vector<Message> messages_;
    std::atomic<bool> has_mail_{false};
};

class ManagerTree {
public:
    static constexpr std::size_t radix = 8;

    explicit ManagerTree(GraphView &graph);

    // The paper's hardware interrupts a manager's thread. Here the sender runs the manager's handler.
    void tell_manager(WorkerId from, const Message &message) { handle(0, from, message); }

    void tell_worker(WorkerId to, const Message &message);
    Mailbox &mailbox(WorkerId worker) { return mailboxes_[worker]; }

private:
    struct Child {
        Holding holding;
        bool gives = false, takes = false; // in a steal that this manager began
    };
    struct Manager {
        Lock lock;
        std::vector<Child> children;
        Holding told;
    };

    void handle(std::size_t level, std::size_t from, Message message);
    void pass_steal_down(std::size_t level, std::size_t to, const Message &steal);

    GraphView &graph_;
    std::deque<Mailbox> mailboxes_;
    std::deque<std::deque<Manager>> levels_; // the lowest first
};

} // namespace danbi::runtime
