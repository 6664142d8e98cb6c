#include "queues/port.h"

#include <algorithm>

namespace danbi::runtime {

const char *wanted_by(const Wait &wait)
{
    switch (wait.kind) {
    case Wait::Kind::items:
    case Wait::Kind::description:
        return "items";
    case Wait::Kind::room:
    case Wait::Kind::fusion:
        return "room";
    case Wait::Kind::turn:
        return "ticket";
    case Wait::Kind::readable:
    case Wait::Kind::writable:
    case Wait::Kind::host:
        return "descriptor";
    case Wait::Kind::step:
        break;
    }
    return "step";
}

void Port::claim(Reservation &reservation, std::uint64_t count)
{
    assert_locked();
    reservation.start = reserved_;
    reservation.count = reservation.shown = count;
    reserved_ += count;
    open_.push_back(reservation);
}

void Port::commit(Reservation &reservation, std::uint64_t used, Waker &wakes)
{
    assert_locked();
    assert(used <= reservation.count);
    if (is_last(reservation))
        reserved_ = reservation.start + used;
    else if (used < reservation.count)
        void_from_ = std::min(void_from_, reservation.start + used);
    open_.remove(reservation);

    if (open_.empty())
        reserved_ = std::min(reserved_, std::exchange(void_from_, never));
    publish(open_.empty() ? reserved_ : std::min(open_.front()->start, void_from_), wakes);
}

void Port::take_back(std::uint64_t position, Waker &wakes)
{
    assert_locked();
    assert(open_.empty() && position >= reserved_);
    if (position == reserved_)
        return;
    reserved_ = position;
    publish(position, wakes);
}

bool Port::is_last(const Reservation &reservation) const
{
    return open_.back() == &reservation && reservation.start + reservation.count == reserved_;
}

} // namespace danbi::runtime
