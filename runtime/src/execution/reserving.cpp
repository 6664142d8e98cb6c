// Reserves, commits and waits that the inline code of <danbi/port.h> leaves to the runtime.
#include "execution/dynamic_kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// A firing that loops without ever waiting lets others run this often.
constexpr Nanos longest_turn = 2 * millisecond;

// No queue can be longer, and positions stay far from overflow.
constexpr std::uint64_t most_items = std::uint64_t{1} << 60;

} // namespace

void Firing::check_reserve(const Access &access, const Demand &demand)
{
    const std::string &port = access.order->port->name;
    if (job == Job::init)
        misuse("it reserved on port '", port,
               "' in init, before any items can flow; reserve in the fire function");
    if (access.is_open())
        misuse("it reserved on port '", port, "' with a reservation still open there; commit that one first");
    if (demand.taken > demand.most)
        misuse("it asked port '", port, "' to pop ", demand.taken, " items but peek only ", demand.most,
               "; pop may not exceed peek");
    if (!demand.got && demand.most > most_items / access.order->port->item_size)
        misuse("it asked port '", port, "' for ", demand.most,
               " items, a size that overflows; was the count negative?");
    if (access.consumed)
        misuse("it reserved on port '", port,
               "' after danbi_consume_ticket gave up its turn there; consume the ticket last");
    if (access.is_spent())
        misuse("it reserved twice on port '", port,
               "' in one firing, and the first reserve passed its turn on; "
               "call danbi_keep_ticket on the port before the first");
    if (!Access::is_tried(*access.issuer_use)) {
        const std::string &issuer = accesses_[access.order->issuer].order->port->name;
        misuse("it reserved on port '", port, "' before port '", issuer,
               "', which issues its ticket; reserve on '", issuer,
               "' first, or draw a ticket link with another issuer");
    }
}

void *Firing::reserve(Access &access, Demand demand)
{
    check_reserve(access, demand);
    demand.least = std::min<std::uint64_t>(demand.least, most_items);
    if (should_make_way_)
        park();
    access.use |= DANBI_PORT_TRIED;
    mark_unusual();
    Nanos began = worker_->begin_reserving();
    Gate &gate = kernel.run.gate;
    Lock &lock = kernel.unit->lock;
    kernel.run.jitter();
    lock.lock();
    settle(access, worker_->wakes);
    if (!alone_ && access.order->is_linked() && ticket_ == never)
        take_ticket();
    if (access.input)
        access.input->mention_request(demand.least, worker_->wakes);

    Verdict verdict{};
    while ((verdict = judge(access, demand, nullptr)) == Verdict::wait || gate.holds(kernel)) {
        worker_->end_reserving(std::exchange(began, 0));
        wait({.port = &access, .demand = demand});
    }
    access.promised = false;
    void *window = nullptr;
    if (verdict == Verdict::granted)
        window = grant(access, demand);
    else
        refuse(access, demand);
    gate.note({window ? StepEvent::Kind::reserve : StepEvent::Kind::refusal, &kernel, access.order->port,
               access.reservation.shown});
    lock.unlock();
    tell_others(0);
    worker_->end_reserving(began);
    return window;
}

// Under the unit's lock, which it lets go of meanwhile.
void Firing::wait(const Awaited &awaited)
{
    awaited_ = awaited;
    kernel.unit->lock.unlock();
    park();
    kernel.unit->lock.lock();
    awaited_ = {};
}

Firing::Verdict Firing::judge(Access &access, const Demand &demand, Waits *waits)
{
    // An item that danbi_wait_any announced is given whatever has happened since.
    if ((kernel.is_called_off() && !access.promised) ||
        (access.ticketed && !alone_ && ticket_ > owner_.last_valid_ticket_))
        return Verdict::refused;
    if (access.is_listed() && access.order->turns.front() != &access) {
        if (waits)
            waits->push_back(
                {Wait::Kind::turn, access.input ? access.input->queue : access.output->ring.queues[0]});
        return Verdict::wait;
    }
    if (access.ticketed && access.order->exhausted)
        return Verdict::refused;
    return access.input ? judge_input(access, demand, waits) : judge_output(access, demand, waits);
}

Firing::Verdict Firing::judge_input(const Access &access, const Demand &demand, Waits *waits) const
{
    const InputPort::Supply supply = access.input->supply();
    if (supply.items >= demand.least || (supply.ended && demand.got && supply.items > 0))
        return Verdict::granted;
    // A firing that has not really begun must not keep a kernel that has ended waiting for input.
    const bool superfluous =
        job == Job::fire && owner_.ending_ && ticket_ == never && !has_moved() &&
        std::ranges::none_of(accesses_, [](const Access &other) { return other.input && other.is_open(); });
    if (supply.ended || superfluous || kernel.is_called_off())
        return Verdict::refused;
    if (waits)
        waits->push_back(access.input->wait_for(demand.least));
    return Verdict::wait;
}

Firing::Verdict Firing::judge_output(const Access &access, const Demand &demand, Waits *waits) const
{
    if (owner_.is_told_to_end())
        return Verdict::refused;
    access.output->fit_requests(demand.least, 2 * kernel.run.settings.placement.workers);
    if (access.output->room() >= demand.least)
        return Verdict::granted;
    if (waits)
        access.output->wait_for(demand.least, *waits);
    return Verdict::wait;
}

void *Firing::grant(Access &access, const Demand &demand)
{
    const std::size_t count = std::min<std::uint64_t>(demand.most, access.input ? access.input->supply().items
                                                                                : access.output->room());
    if (demand.got)
        *demand.got = count;
    char *window = access.input ? access.input->reserve(access.reservation, count, count - demand.peeked())
                                : access.output->reserve(access.reservation, count);
    access.use |= access.use_after_commit & DANBI_PORT_SPENT;
    if (!access.kept)
        pass_turn(access, worker_->wakes);
    return window;
}

// The firing keeps its turn: it may still ask for the shorter tail.
void Firing::refuse(Access &access, const Demand &demand)
{
    access.refused = access.ever_refused = true;
    if (access.input)
        access.input->overlap = std::max<std::uint64_t>(access.input->overlap, demand.peeked());
    if (demand.got)
        *demand.got = 0;
}

void Firing::take_ticket()
{
    ticket_ = owner_.next_ticket_++;
    for (Access &access : accesses_)
        if (access.order->is_linked() && !access.consumed)
            access.order->turns.push_back(access);
}

void Firing::pass_turn(Access &access, WakeList &wakes)
{
    PortOrder &order = *access.order;
    // Only a refusal in turn speaks for the later tickets; one out of turn came from the kernel's end.
    const bool had_turn = access.is_listed() ? order.turns.front() == &access : alone_;
    if (access.refused && had_turn && access.ticketed)
        order.exhausted = true;
    if (!access.is_listed())
        return;
    order.turns.remove(access);
    if (had_turn && !order.turns.empty() && order.turns.front()->firing->awaited_.port == order.turns.front())
        wakes.add(kernel);
}

void Firing::check_commit(const Access &access, std::optional<std::size_t> some)
{
    const std::string &port = access.order->port->name;
    if (!access.is_open())
        misuse("it committed on port '", port,
               "' with no reservation open; commit once after each reserve that succeeds");
    if (!some)
        return;
    const std::uint64_t reserved = access.open_inline() > 0 ? access.open_inline() : access.reservation.count;
    if (*some > reserved)
        misuse("it committed ", *some, " items on port '", port, "' but had reserved ", reserved,
               "; commit at most that many");
    if (job == Job::fire && owner_.may_share_ && !access.kept)
        misuse("it committed part of a reservation on port '", port,
               "', where a later firing may have reserved already; ",
               access.order->is_linked()
                   ? "call danbi_keep_ticket on the port before the reserve"
                   : "put the port in a ticket link and keep the ticket, or set parallel = false");
}

void Firing::commit(Access &access, std::optional<std::size_t> some)
{
    check_commit(access, some);
    Nanos running_for = now() - worker_->entered_at();
    Nanos began = worker_->begin_reserving();
    kernel.run.jitter();
    {
        const LockGuard hold(kernel.unit->lock);
        settle(access, worker_->wakes);
        const std::uint64_t used = some.value_or(access.reservation.count);
        access.use |= used > 0 ? DANBI_PORT_MOVED : 0;
        Port &port = *access.order->port;
        const auto commit_now = [&] { port.commit(access.reservation, used, worker_->wakes); };
        while (!kernel.run.gate.pass({StepEvent::Kind::commit, &kernel, &port, used}, commit_now)) {
            wait({});
            running_for = began = 0;
        }
        if (alone_)
            lend(access, used, own_clock_ + running_for);
        else if (access.output && access.output->discards()) // no reader will report the room
            worker_->wakes.add(kernel);
    }
    should_make_way_ = running_for > longest_turn && alone_;
    tell_others(running_for);
    worker_->end_reserving(began);
}

// Inline commits wake nobody, so a span is sized to be used up well within a slice.
void Firing::lend(Access &access, std::uint64_t just_moved, Nanos own_clock)
{
    std::uint64_t &span = access.order->span;
    const Nanos took = own_clock - std::exchange(access.lent_at, own_clock);
    const Nanos slice = kernel.run.settings.tuning.slice;
    if (took < slice / 8)
        span = std::min(2 * span + just_moved, most_items);
    else if (took > slice / 2)
        span /= 4;
    if (span == 0 || kernel.spec.blocking || access.refused || access.order->exhausted || job != Job::fire ||
        kernel.run.gate.engaged() || access.order->port->reserved() < DANBI_PORT_OPEN)
        return;

    const Span lent = access.order->port->lend(span);
    span = std::min(span, 4 * (lent.count + just_moved));
    access.on_loan = true;
    access.published = lent.published;
    access.position = access.order->port->reserved();
    access.base =
        reinterpret_cast<std::uintptr_t>(lent.items) - access.position * access.order->port->item_size;
    __atomic_store_n(&access.limit, access.position + lent.count, __ATOMIC_RELAXED);
}

// Ends the loan: the port learns what was committed inline, and takes over an open reservation.
void Firing::settle(Access &access, WakeList &wakes)
{
    if (!std::exchange(access.on_loan, false))
        return;
    __atomic_store_n(&access.limit, 0, __ATOMIC_RELAXED);
    Port &port = *access.order->port;
    port.take_back(access.position, wakes);
    if (access.open_inline() == 0)
        return;
    port.claim(access.reservation, access.open_inline());
    access.use = (access.has_moved() ? DANBI_PORT_MOVED : 0) | DANBI_PORT_TRIED |
                 (access.use_after_commit & DANBI_PORT_SPENT);
    access.moved_before = 0;
    mark_unusual();
}

void Firing::tell_others(Nanos running_for)
{
    if (running_for > Unit::brief || !kernel.unit->is_brief() || kernel.spec.blocking)
        worker_->wakes.flush();
}

void Firing::keep_ticket(Access &access)
{
    // Too late once the turn has passed on: the next reserve will say so.
    if (!access.ticketed || access.is_spent() || access.open_inline() > 0)
        return;
    access.kept = true;
    access.use_after_commit = DANBI_PORT_MOVED;
    mark_unusual();
}

void Firing::consume_ticket(Access &access)
{
    if (!access.ticketed)
        return;
    access.consumed = true;
    if (access.open_inline() == 0)
        access.use |= DANBI_PORT_SPENT;
    access.use_after_commit |= DANBI_PORT_SPENT;
    mark_unusual();
    access.kept = false;
    if (ticket_ == never)
        return;
    {
        const LockGuard hold(kernel.unit->lock);
        pass_turn(access, worker_->wakes);
    }
    tell_others(0);
}

int Firing::wait_any()
{
    const std::vector<Access *> &inputs = listed_inputs_;
    if (job == Job::init)
        misuse("it called danbi_wait_any in init, before any items can flow; call it in the fire function");
    for (const Access *access : inputs) {
        if (!access->input)
            misuse("it passed the output port '", access->order->port->name,
                   "' to danbi_wait_any; list inputs only");
        if (job == Job::fire && kernel.spec.parallel)
            misuse("it called danbi_wait_any on port '", access->order->port->name,
                   "', where another firing could take the item first; set parallel = false");
    }
    mark_unusual();
    std::optional<int> found;
    Lock &lock = kernel.unit->lock;
    lock.lock();
    while (!(found = first_with_item(nullptr)))
        wait({.any_input = true});
    if (*found >= 0)
        inputs[static_cast<std::size_t>(*found)]->promised = true;
    else
        for (Access *access : inputs)
            refuse(*access, {});
    lock.unlock();
    return *found;
}

std::optional<int> Firing::first_with_item(Waits *waits) const
{
    if (kernel.is_called_off())
        return -1;
    bool all_ended = true;
    for (std::size_t i = 0; i < listed_inputs_.size(); ++i) {
        const Access &access = *listed_inputs_[i];
        const InputPort::Supply supply = access.input->supply();
        const std::uint64_t taken_inline =
            access.on_loan ? access.position + access.open_inline() - access.input->reserved() : 0;
        if (supply.items > taken_inline)
            return static_cast<int>(i);
        all_ended = all_ended && supply.ended;
        if (waits && !supply.ended)
            waits->push_back(access.input->wait_for(1));
    }
    return all_ended ? std::optional(-1) : std::nullopt;
}

bool Firing::wait_for_descriptor(int descriptor, short events, bool draining)
{
    if (gives_up_waiting(draining))
        return false;
    if (is_ready(descriptor, events, 0))
        return true;
    interest_.descriptor = descriptor;
    interest_.events = events;
    kernel.run.descriptors.add(interest_);
    awaited_.descriptor = true;
    awaited_.draining = draining;
    park();
    awaited_.descriptor = false;
    kernel.run.descriptors.remove(interest_);
    return !gives_up_waiting(draining);
}

} // namespace danbi::runtime
