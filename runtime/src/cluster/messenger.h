// Keeps the transfers to and from each rank. Messages are small, and are copied. Payloads are items, which go
// straight from one window into another, and a record in a message announces each.
#pragma once

#include "cluster/message.h"
#include "cluster/rank_part.h"
#include "cluster/transport.h"

#include <deque>
#include <functional>
#include <memory>

namespace danbi::runtime {

class Messenger {
public:
    using Done = std::function<void()>;

    explicit Messenger(Transport &transport) : transport_(transport), peers_(transport.ranks()) {}

    std::size_t ranks() const { return peers_.size(); }
    Message &message_to(std::size_t rank) { return peers_[rank].message; }

    template <typename... Values>
    void broadcast(const Values &...values)
    {
        for (std::size_t rank = 0; rank < ranks(); ++rank)
            if (rank != transport_.rank())
                message_to(rank)(values...);
    }

    // The payloads of one rank and one direction complete in the order of these calls.
    void send_payload(std::size_t to, std::span<const char> bytes, Done done = {});
    void receive_payload(std::size_t from, std::span<char> bytes, Done done = {});

    // Sends the messages that have a record, or with `even_empty` all of them, each behind `head`.
    bool dispatch(const std::string &head, bool even_empty);

    // Both return whether there was anything. Receiving may be copying, so only a few payloads are taken from
    // each rank at a time, and their reader can make room while the next ones come.
    bool read_messages(const std::function<void(std::size_t from, MessageReader &)> &read);
    bool move_payloads(std::size_t bytes_at_once);

    bool has_transfers() const { return transfers_ > 0; }

private:
    struct Pending {
        Transport::Transfer transfer;
        Done done;
        std::unique_ptr<std::string> message;
        std::size_t bytes = 0; // An incoming payload has this size.
    };

    struct Expected {
        std::span<char> bytes;
        Done done;
    };

    struct Peer {
        Message message;
        std::deque<Pending> messages_out, messages_in, payloads_out, payloads_in;
        std::deque<Expected> expected;
    };

    void add(std::deque<Pending> &list, Pending pending);
    bool conclude(std::deque<Pending> &list, const std::function<void(const std::string &)> &read = {});

    Transport &transport_;
    std::deque<Peer> peers_;
    std::size_t transfers_ = 0;
};

} // namespace danbi::runtime
