#include "cluster/post.h"

namespace danbi::runtime {

void Post::add(std::deque<Pending> &line, Pending pending)
{
    line.push_back(std::move(pending));
    ++transfers_;
}

void Post::send_parcel(std::size_t to, std::span<const char> bytes, Done done)
{
    add(peers_[to].parcels_out, {transport_.send(to, Transport::Lane::parcels, bytes), std::move(done)});
}

void Post::receive_parcel(std::size_t from, std::span<char> bytes, Done done)
{
    peers_[from].expected.push_back({bytes, std::move(done)});
    ++transfers_;
}

bool Post::dispatch(const std::string &head, bool even_empty)
{
    bool has_sent = false;
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
        Peer &peer = peers_[rank];
        if (rank == transport_.rank() || (peer.letter.bytes.empty() && !even_empty))
            continue;
        auto letter = std::make_unique<std::string>(head + peer.letter.bytes);
        peer.letter.bytes.clear();
        const Transport::Transfer transfer = transport_.send(rank, Transport::Lane::letters, *letter);
        add(peer.letters_out, {.transfer = transfer, .letter = std::move(letter)});
        has_sent = true;
    }
    return has_sent;
}

bool Post::conclude(std::deque<Pending> &line, const std::function<void(const std::string &)> &read)
{
    bool any = false;
    while (!line.empty() && transport_.is_done(line.front().transfer)) {
        const Pending pending = std::move(line.front());
        line.pop_front();
        --transfers_;
        if (pending.done)
            pending.done();
        if (read)
            read(*pending.letter);
        any = true;
    }
    return any;
}

bool Post::read_letters(const std::function<void(std::size_t, LetterReader &)> &read)
{
    while (const std::optional<Transport::Arrival> arrival = transport_.next_letter()) {
        auto letter = std::make_unique<std::string>(arrival->bytes, '\0');
        const Transport::Transfer transfer =
            transport_.receive(arrival->from, Transport::Lane::letters, *letter);
        add(peers_[arrival->from].letters_in, {.transfer = transfer, .letter = std::move(letter)});
    }
    bool any = false;
    for (std::size_t rank = 0; rank < ranks() && has_transfers(); ++rank) {
        Peer &peer = peers_[rank];
        const auto read_letter = [&](const std::string &bytes) {
            LetterReader reader(bytes);
            read(rank, reader);
        };
        any = conclude(peer.letters_in, read_letter) || any;
        conclude(peer.letters_out);
    }
    return any;
}

bool Post::move_parcels(std::size_t bytes_at_once)
{
    bool any = false;
    for (std::size_t rank = 0; rank < ranks() && has_transfers(); ++rank) {
        Peer &peer = peers_[rank];
        std::size_t coming = 0;
        for (const Pending &parcel : peer.parcels_in)
            coming += parcel.bytes;
        for (; !peer.expected.empty() && coming < bytes_at_once; peer.expected.pop_front()) {
            auto &[bytes, done] = peer.expected.front();
            coming += bytes.size();
            peer.parcels_in.push_back({.transfer = transport_.receive(rank, Transport::Lane::parcels, bytes),
                                       .done = std::move(done),
                                       .bytes = bytes.size()});
        }
        any = conclude(peer.parcels_in) || any;
        any = conclude(peer.parcels_out) || any;
    }
    return any;
}

} // namespace danbi::runtime
