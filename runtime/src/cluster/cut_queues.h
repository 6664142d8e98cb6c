// Queues whose ends are on different ranks. Each of the two has the queue, and they mirror its positions:
// items go one way, and how far they have been read comes back as credit. The writer's side keeps an item
// until it is read, so the capacity means what it means on one machine, and whatever is written can be sent
// at once. An output that feeds several queues on one rank sends its items there once.
#pragma once

#include "cluster/messenger.h"
#include "cluster/proxy_kernel.h"

#include <map>

namespace danbi::runtime {

class CutQueues {
public:
    CutQueues(Run &run, Messenger &post, WakeList &wakes);

    bool send(); // whether there was anything

    // Items, capacity or credit.
    void read(Note note, std::size_t from, MessageReader &message);

    // The end of a kernel here, after send(); and of one elsewhere, which takes effect once no transfer uses
    // its queues.
    void tell_of_end(const Kernel &kernel);
    void hear_of_end(MessageReader &message);
    void let_ends_take_effect();

private:
    struct Outlet {
        OutputPort *output;
        std::size_t rank;
        std::uint64_t sent;
        std::vector<Queue *> queues; // whose readers are not known to have ended
        std::size_t transfers = 0;
    };

    // What the other side was told last.
    struct Told {
        std::uint64_t capacity = 0, read = 0, request = 0, most = 0;
    };

    struct Ending {
        ProxyKernel *kernel;
        std::vector<std::uint64_t> written;
    };

    bool send_items(Outlet &outlet);
    void receive_items(std::size_t from, const Queue &queue, std::uint64_t count);
    void set_capacity(Queue &queue, std::uint64_t capacity);
    void take_credit(Queue &queue, std::uint64_t read, std::uint64_t request);
    bool can_end(const ProxyKernel &kernel) const;

    Run &run_;
    Messenger &messenger_;
    WakeList &wakes_;
    std::deque<Outlet> outlets_;
    std::vector<Outlet *> outlet_of_; // by queue
    std::vector<Queue *> inlets_;
    std::vector<Told> told_;             // by queue
    std::vector<std::size_t> receiving_; // transfers, by kernel
    std::vector<Ending> endings_;
};

} // namespace danbi::runtime
