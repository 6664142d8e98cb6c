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
    CutQueues(Run &run, Messenger &messenger, WakeList &wakes);

    bool send(); // This returns whether there was anything to send.

    // Reads a record of items, of a capacity or of credit.
    void read(Tag tag, std::size_t from, MessageReader &message);

    // A local kernel's end is sent after its last items. That of a remote one takes effect once no transfer
    // uses its queues.
    void send_end(const Kernel &kernel);
    void receive_end(MessageReader &message);
    void let_ends_take_effect();

private:
    struct Outlet {
        OutputPort *output;
        std::size_t rank;
        std::uint64_t sent;
        std::vector<Queue *> queues; // Only those whose readers may still be alive are listed.
        std::size_t transfers = 0;
    };

    // The other side of a queue was last sent these values.
    struct Sent {
        std::uint64_t capacity = 0, read = 0, request = 0, most = 0;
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
    std::vector<Outlet *> outlet_of_;
    std::vector<Queue *> inlets_;
    std::vector<Sent> last_sent_;
    std::vector<std::size_t> receiving_; // Each kernel has this many transfers under way.
    std::vector<ProxyKernel *> endings_;
};

} // namespace danbi::runtime
