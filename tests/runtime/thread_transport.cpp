#include "tests/runtime/thread_transport.h"

#include <algorithm>
#include <barrier>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <random>

namespace danbi::test {

namespace {

using runtime::Transport;

struct Message {
    std::optional<std::span<const char>> sent;
    std::optional<std::span<char>> wanted;
    bool is_copied = false;
};

// The messages of one lane from one rank to another that lack their other half.
struct Route {
    std::deque<std::shared_ptr<Message>> only_sent, only_wanted;
};

struct Network {
    explicit Network(std::size_t ranks) : given(ranks), meeting(static_cast<std::ptrdiff_t>(ranks)) {}

    std::mutex mutex;
    std::map<std::tuple<std::size_t, std::size_t, Transport::Lane>, Route> routes;
    std::minstd_rand random;
    std::vector<std::string> given;
    std::barrier<> meeting;
};

std::shared_ptr<Message> match(std::deque<std::shared_ptr<Message>> &others,
                               std::deque<std::shared_ptr<Message>> &own)
{
    if (others.empty())
        return own.emplace_back(std::make_shared<Message>());
    std::shared_ptr<Message> message = others.front();
    others.pop_front();
    return message;
}

class ThreadTransport final : public Transport {
public:
    ThreadTransport(std::shared_ptr<Network> network, std::size_t rank)
        : network_(std::move(network)), rank_(rank)
    {}

    std::size_t rank() const override { return rank_; }
    std::size_t ranks() const override { return network_->given.size(); }

    std::vector<std::string> exchange(const std::string &mine) override
    {
        network_->given[rank_] = mine;
        network_->meeting.arrive_and_wait();
        std::vector<std::string> all = network_->given;
        network_->meeting.arrive_and_wait();
        return all;
    }

    Transfer send(std::size_t to, Lane lane, std::span<const char> bytes) override
    {
        const std::scoped_lock hold(network_->mutex);
        Route &route = network_->routes[{rank_, to, lane}];
        (transfers_[++last_] = {match(route.only_wanted, route.only_sent), false}).message->sent = bytes;
        return last_;
    }

    Transfer receive(std::size_t from, Lane lane, std::span<char> bytes) override
    {
        const std::scoped_lock hold(network_->mutex);
        Route &route = network_->routes[{from, rank_, lane}];
        (transfers_[++last_] = {match(route.only_sent, route.only_wanted), true}).message->wanted = bytes;
        return last_;
    }

    bool is_done(Transfer transfer) override
    {
        const std::scoped_lock hold(network_->mutex);
        const auto &[message, receives] = transfers_.at(transfer);
        if (network_->random() % 4 == 0)
            return false;
        if (receives && message->sent && message->wanted) {
            if (message->sent->size() != message->wanted->size())
                std::abort();
            std::ranges::copy(*message->sent, message->wanted->begin());
            message->is_copied = true;
        }
        return message->is_copied && transfers_.erase(transfer) > 0;
    }

    std::optional<Arrival> next_message() override
    {
        const std::scoped_lock hold(network_->mutex);
        for (std::size_t from = 0; from < ranks(); ++from)
            if (const Route &route = network_->routes[{from, rank_, Lane::messages}];
                !route.only_sent.empty() && network_->random() % 4 != 0)
                return Arrival{from, route.only_sent.front()->sent.value_or(std::span<const char>()).size()};
        return std::nullopt;
    }

    void close() override
    {
        network_->meeting.arrive_and_wait();
        const std::scoped_lock hold(network_->mutex);
        for (const auto &[ends, route] : network_->routes)
            if (!route.only_sent.empty() || !route.only_wanted.empty() || !transfers_.empty())
                std::abort();
    }

private:
    struct Half {
        std::shared_ptr<Message> message;
        bool receives = false;
    };

    const std::shared_ptr<Network> network_;
    const std::size_t rank_;
    std::map<Transfer, Half> transfers_;
    Transfer last_ = 0;
};

} // namespace

std::vector<std::unique_ptr<Transport>> connected_transports(std::size_t ranks)
{
    const auto network = std::make_shared<Network>(ranks);
    std::vector<std::unique_ptr<Transport>> transports;
    transports.reserve(ranks);
    for (std::size_t rank = 0; rank < ranks; ++rank)
        transports.push_back(std::make_unique<ThreadTransport>(network, rank));
    return transports;
}

} // namespace danbi::test
