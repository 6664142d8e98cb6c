#include "execution/descriptor_watch.h"

#include "execution/wake_list.h"

#include <algorithm>

namespace danbi::runtime {

void DescriptorWatch::add(Interest &interest)
{
    interest.ready.store(false);
    {
        const LockGuard hold(lock_);
        entries_.push_back({&interest, serials_++});
    }
    doorbell_.ring();
}

void DescriptorWatch::remove(Interest &interest)
{
    const LockGuard hold(lock_);
    std::erase_if(entries_, [&](const Entry &entry) { return entry.interest == &interest; });
}

void DescriptorWatch::poll(std::span<pollfd> others, Nanos timeout)
{
    std::vector<pollfd> polled;
    std::vector<std::uint64_t> serials;
    {
        const LockGuard hold(lock_);
        for (const Entry &entry : entries_) {
            polled.push_back({entry.interest->descriptor, entry.interest->events, 0});
            serials.push_back(entry.serial);
        }
    }
    polled.insert(polled.end(), others.begin(), others.end());
    polled.push_back({doorbell_.descriptor(), POLLIN, 0});

    const timespec time{.tv_sec = timeout / second, .tv_nsec = timeout % second};
    ppoll(polled.data(), polled.size(), &time, nullptr);
    if (polled.back().revents != 0)
        doorbell_.silence();
    for (std::size_t i = 0; i < others.size(); ++i)
        others[i].revents = polled[serials.size() + i].revents;

    WakeList wakes;
    {
        const LockGuard hold(lock_);
        std::erase_if(entries_, [&](const Entry &entry) {
            const auto found = std::ranges::lower_bound(serials, entry.serial);
            if (found == serials.end() ||
                polled[static_cast<std::size_t>(found - serials.begin())].revents == 0)
                return false;
            entry.interest->ready.store(true);
            wakes.add(*entry.interest->kernel);
            return true;
        });
    }
    wakes.flush();
}

} // namespace danbi::runtime
