#include "cluster/messenger.h"

namespace danbi::runtime {

void Messenger::add(std::deque<Pending> &list, Pending pending)
{
    list.push_back(std::move(pending));
    ++transfers_;
}

void Messenger::send_payload(std::size_t to, std::span<const char> bytes, Done done)
{
    add(peers_[to].payloads_out, {transport_.send(to, Transport::Lane::payloads, bytes), std::move(done)});
}

void Messenger::receive_payload(std::size_t from, std::span<char> bytes, Done done)
{
    peers_[from].expected.push_back({bytes, std::move(done)});
    ++transfers_;
}

bool Messenger::dispatch(const std::string &head, bool even_empty)
{
    bool has_sent = false;
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
        Peer &peer = peers_[rank];
        if (rank == transport_.rank() || (peer.message.bytes.empty() && !even_empty))
            continue;
        auto message = std::make_unique<std::string>(head + peer.message.bytes);
        peer.message.bytes.clear();
        const Transport::Transfer transfer = transport_.send(rank, Transport::Lane::messages, *message);
        add(peer.messages_out, {.transfer = transfer, .message = std::move(message)});
        has_sent = true;
    }
    return has_sent;
}

bool Messenger::conclude(std::deque<Pending> &list, const std::function<void(const std::string &)> &read)
{
    bool any = false;
    while (!list.empty() && transport_.is_done(list.front().transfer)) {
        const Pending pending = std::move(list.front());
        list.pop_front();
        --transfers_;
        if (pending.done)
            pending.done();
        if (read)
            read(*pending.message);
        any = true;
    }
    return any;
}

bool Messenger::read_messages(const std::function<void(std::size_t, MessageReader &)> &read)
{
    while (const std::optional<Transport::Arrival> arrival = transport_.next_message()) {
        auto message = std::make_unique<std::string>(arrival->bytes, '\0');
        const Transport::Transfer transfer =
            transport_.receive(arrival->from, Transport::Lane::messages, *message);
        add(peers_[arrival->from].messages_in, {.transfer = transfer, .message = std::move(message)});
    }
    bool any = false;
    for (std::size_t rank = 0; rank < ranks() && has_transfers(); ++rank) {
        Peer &peer = peers_[rank];
        const auto read_message = [&](const std::string &bytes) {
            MessageReader reader(bytes);
            read(rank, reader);
        };
        any = conclude(peer.messages_in, read_message) || any;
        conclude(peer.messages_out);
    }
    return any;
}

bool Messenger::move_payloads(std::size_t bytes_at_once)
{
    bool any = false;
    for (std::size_t rank = 0; rank < ranks() && has_transfers(); ++rank) {
        Peer &peer = peers_[rank];
        std::size_t coming = 0;
        for (const Pending &payload : peer.payloads_in)
            coming += payload.bytes;
        for (; !peer.expected.empty() && coming < bytes_at_once; peer.expected.pop_front()) {
            auto &[bytes, done] = peer.expected.front();
            coming += bytes.size();
            peer.payloads_in.push_back(
                {.transfer = transport_.receive(rank, Transport::Lane::payloads, bytes),
                 .done = std::move(done),
                 .bytes = bytes.size()});
        }
        any = conclude(peer.payloads_in) || any;
        any = conclude(peer.payloads_out) || any;
    }
    return any;
}

} // namespace danbi::runtime
