#include "execution/reserver.h"

#include "execution/firing.h"
#include "execution/kernel.h"
#include "execution/pause_state.h"
#include "execution/tracked_call.h"
#include "execution/worker.h"

#include <algorithm>

namespace danbi::runtime {

Reserver::Reserver(Firing &firing, FiringOrder &order)
    : handles(order.ports.size()),
      firing_(firing),
      kernel_(firing.kernel),
      order_(order),
      lock_(kernel_.unit->lock)
{
    const std::size_t inputs = kernel_.inputs.size();
    for (std::size_t i = 0; i < handles.size(); ++i) {
        handles[i].firing = &firing;
        handles[i].order = &order.ports[i];
        handles[i].input = i < inputs ? &kernel_.inputs[i] : nullptr;
        handles[i].output = i < inputs ? nullptr : &kernel_.outputs[i - inputs];
    }
}

void Reserver::begin_task()
{
    static constexpr std::uint64_t always_issued = DANBI_PORT_TRIED;
    for (PortHandle &handle : handles) {
        assert(!handle.is_listed() && !handle.reservation.is_listed() && !handle.on_loan);
        handle.ticketed = firing_.job == Job::fire && handle.order->is_linked();
        const PortHandle *issuer = handle.ticketed ? &handles[handle.order->issuer] : &handle;
        handle.issuer_use = issuer == &handle ? &always_issued : &issuer->use;
    }
}

void Reserver::begin_firing()
{
    for (PortHandle &handle : handles) {
        handle.use = 0;
        handle.use_after_commit = DANBI_PORT_MOVED | (handle.ticketed ? DANBI_PORT_SPENT : 0);
        handle.kept = handle.consumed = handle.refused = handle.promised = false;
    }
    ticket_ = never;
}

void *Reserver::reserve(PortHandle &handle, Request request)
{
    handle.check_reserve(request);
    request.least = std::min<std::uint64_t>(request.least, most_requested_items);
    // A firing that a debugger follows has only been slow because it was stopped.
    if (firing_.should_yield && (!firing_.tracked || firing_.tracked->record().is_followed == 0))
        firing_.park();
    handle.use |= DANBI_PORT_TRIED;
    firing_.leave_inline_loop();

    Nanos began = firing_.worker().begin_reserving();
    Gate &gate = kernel_.run.gate;
    void *window = nullptr;
    kernel_.run.jitter();
    {
        const LockGuard hold(lock_);
        handle.return_span(firing_.worker().wakes);
        if (!firing_.runs_alone() && handle.order->is_linked() && ticket_ == never)
            take_ticket();
        if (handle.input)
            handle.input->mention_request(request.least, firing_.worker().wakes);

        Answer given{};
        while ((given = answer(handle, request, nullptr)) == Answer::wait || gate.holds(kernel_)) {
            firing_.worker().end_reserving(std::exchange(began, 0));
            awaited_ = &handle;
            awaited_request_ = request;
            park_unlocked();
        }
        handle.promised = false;
        if (given == Answer::granted) {
            window = handle.grant(request);
            if (!handle.kept)
                pass_turn(handle, firing_.worker().wakes);
        } else {
            handle.refuse(request);
        }
        gate.note({window ? StepEvent::Kind::reserve : StepEvent::Kind::refusal, &kernel_, &handle.port(),
                   handle.reservation.shown});
    }
    flush_wakes(0);
    firing_.worker().end_reserving(began);
    if (firing_.tracked)
        firing_.tracked->refresh();
    return window;
}

void Reserver::park_unlocked()
{
    lock_.unlock();
    firing_.park();
    lock_.lock();
    awaited_ = nullptr;
    awaits_any_ = false;
}

Reserver::Answer Reserver::answer(const PortHandle &handle, const Request &request, Waits *waits) const
{
    // An item that danbi_wait_any has promised is granted, whatever has happened since.
    if ((kernel_.is_called_off() && !handle.promised) ||
        (handle.ticketed && !firing_.runs_alone() && ticket_ > order_.last_valid_ticket))
        return Answer::refused;
    if (handle.awaits_turn()) {
        if (waits)
            waits->push_back({Wait::Kind::turn, handle.queue()});
        return Answer::wait;
    }
    if (handle.ticketed && handle.order->exhausted)
        return Answer::refused;
    return handle.input ? answer_input(handle, request, waits) : answer_output(handle, request, waits);
}

Reserver::Answer Reserver::answer_input(const PortHandle &handle, const Request &request, Waits *waits) const
{
    const InputPort::Supply supply = handle.input->supply();
    if (supply.items >= request.least || (supply.ended && request.got && supply.items > 0))
        return Answer::granted;
    // A firing that has not really begun must not keep a kernel that has ended waiting for input.
    const bool superfluous =
        firing_.job == Job::fire && order_.is_ending && ticket_ == never && !has_moved() &&
        std::ranges::none_of(handles, [](const PortHandle &other) { return other.input && other.is_open(); });
    if (supply.ended || superfluous || kernel_.is_called_off())
        return Answer::refused;
    if (waits)
        waits->push_back(handle.input->wait_for(request.least));
    return Answer::wait;
}

Reserver::Answer Reserver::answer_output(const PortHandle &handle, const Request &request, Waits *waits) const
{
    if (kernel_.is_told_to_end())
        return Answer::refused;
    if (!firing_.in_cycle) // A cycle's runner has spans on the ring, which must not grow under them.
        handle.output->fit_requests(request.least, 2 * kernel_.run.settings.placement.workers);
    if (handle.output->room() >= request.least)
        return Answer::granted;
    if (waits)
        handle.output->wait_for(request.least, *waits);
    return Answer::wait;
}

void Reserver::take_ticket()
{
    assert(ticket_ == never && order_.may_share);
    ticket_ = order_.next_ticket++;
    for (PortHandle &handle : handles) {
        IntrusiveList<PortHandle> &turns = handle.order->turns;
        assert(turns.empty() || turns.back()->firing->reserver.ticket_ < ticket_);
        if (handle.order->is_linked() && !handle.consumed)
            turns.push_back(handle);
    }
}

void Reserver::pass_turn(PortHandle &handle, Waker &wakes)
{
    PortOrder &order = *handle.order;
    // Only a firing that was refused in its turn exhausts the port. A refusal out of turn came from the
    // kernel's end.
    const bool had_turn = handle.is_listed() ? order.turns.front() == &handle : firing_.runs_alone();
    if (handle.refused && had_turn && handle.ticketed)
        order.exhausted = true;
    if (!handle.is_listed())
        return;
    order.turns.remove(handle);
    const bool lets_new_firing_start = order.is_first && order.change_at != never;
    if (lets_new_firing_start || (had_turn && !order.turns.empty() &&
                                  order.turns.front()->firing->reserver.awaited_ == order.turns.front()))
        wakes.add(kernel_);
}

void Reserver::commit(PortHandle &handle, std::optional<std::size_t> some)
{
    // A firing that loops without ever waiting yields its worker this often.
    constexpr Nanos longest_turn = 2 * millisecond;
    handle.check_commit(some, firing_.job == Job::fire && order_.may_share);
    if (firing_.tracked && handle.input) {
        CallWindow popped = handle.open_window();
        popped.count = some.value_or(popped.count);
        firing_.tracked->keep(popped, handle.port().item_size);
    }
    Nanos running_for = now() - firing_.worker().entered_at();
    Nanos began = firing_.worker().begin_reserving();
    kernel_.run.jitter();
    {
        const LockGuard hold(lock_);
        handle.return_span(firing_.worker().wakes);
        const std::uint64_t used = some.value_or(handle.reservation.count);
        handle.use |= used > 0 ? DANBI_PORT_MOVED : 0;
        Port &port = handle.port();
        const auto commit_now = [&] { port.commit(handle.reservation, used, firing_.worker().wakes); };
        while (!kernel_.run.gate.pass({StepEvent::Kind::commit, &kernel_, &port, used}, commit_now)) {
            park_unlocked();
            running_for = began = 0;
        }
        if (firing_.runs_alone())
            handle.lend(used, firing_.own_clock() + running_for);
        else if (handle.output && handle.output->discards()) // No reader is left to report the new room.
            firing_.worker().wakes.add(kernel_);
    }
    firing_.should_yield = running_for > longest_turn && firing_.runs_alone();
    flush_wakes(running_for);
    firing_.worker().end_reserving(began);
    if (firing_.tracked)
        firing_.tracked->refresh();
}

void Reserver::flush_wakes(Nanos running_for) const
{
    if (running_for > Unit::brief || !kernel_.unit->is_brief() || kernel_.spec.blocking)
        firing_.worker().wakes.flush();
}

void Reserver::keep_ticket(PortHandle &handle)
{
    // It is too late to keep the ticket once the turn has passed on, and the next reserve will say so.
    if (!handle.ticketed || handle.is_spent() || handle.open_inline() > 0)
        return;
    handle.kept = true;
    handle.use_after_commit = DANBI_PORT_MOVED;
    firing_.leave_inline_loop();
}

void Reserver::consume_ticket(PortHandle &handle)
{
    if (!handle.ticketed)
        return;
    handle.consumed = true;
    if (handle.open_inline() == 0)
        handle.use |= DANBI_PORT_SPENT;
    handle.use_after_commit |= DANBI_PORT_SPENT;
    firing_.leave_inline_loop();
    handle.kept = false;
    if (ticket_ == never)
        return;
    {
        const LockGuard hold(lock_);
        pass_turn(handle, firing_.worker().wakes);
    }
    flush_wakes(0);
}

int Reserver::wait_any()
{
    const std::vector<PortHandle *> &inputs = watched_inputs;
    if (firing_.job == Job::init)
        firing_.misuse(
            "it called danbi_wait_any in init, before any items can flow; call it in the fire function");
    for (const PortHandle *handle : inputs) {
        if (!handle->input)
            firing_.misuse("it passed the output port '", handle->port().name,
                           "' to danbi_wait_any; list inputs only");
        if (firing_.job == Job::fire && kernel_.spec.parallel)
            firing_.misuse("it called danbi_wait_any on port '", handle->port().name,
                           "', where another firing could take the item first; set parallel = false");
    }
    firing_.leave_inline_loop();
    std::optional<int> found;
    const LockGuard hold(lock_);
    while (!(found = first_with_item(nullptr))) {
        awaits_any_ = true;
        park_unlocked();
    }
    if (*found >= 0)
        inputs[static_cast<std::size_t>(*found)]->promised = true;
    else
        for (PortHandle *handle : inputs)
            handle->refuse({});
    return *found;
}

std::optional<int> Reserver::first_with_item(Waits *waits) const
{
    if (kernel_.is_called_off())
        return -1;
    bool all_ended = true;
    for (std::size_t i = 0; i < watched_inputs.size(); ++i) {
        const PortHandle &handle = *watched_inputs[i];
        const InputPort::Supply supply = handle.input->supply();
        const std::uint64_t taken_inline =
            handle.on_loan ? handle.position + handle.open_inline() - handle.input->reserved() : 0;
        if (supply.items > taken_inline)
            return static_cast<int>(i);
        all_ended = all_ended && supply.ended;
        if (waits && !supply.ended)
            waits->push_back(handle.input->wait_for(1));
    }
    return all_ended ? std::optional(-1) : std::nullopt;
}

bool Reserver::can_resume(Waits &waits) const
{
    lock_.assert_held();
    if (awaited_)
        return answer(*awaited_, awaited_request_, &waits) != Answer::wait;
    return !awaits_any_ || first_with_item(&waits).has_value();
}

void Reserver::describe(FiringState &state) const
{
    state.ticket = ticket_;
    if (awaited_) {
        state.queue = awaited_->queue();
        state.count = awaited_request_.least;
    }
    for (const PortHandle &handle : handles)
        if (handle.reservation.is_listed())
            handle.port().list_windows(handle.reservation, state.windows);
}

void Reserver::release(bool ends_kernel, Waker &wakes)
{
    lock_.assert_held();
    if (ends_kernel) {
        order_.is_ending = true;
        order_.last_valid_ticket = std::min(order_.last_valid_ticket, ticket_);
    }
    for (PortHandle &handle : handles) {
        // On a linked port, what later tickets have reserved is void too: one worker would never have begun
        // them.
        if (handle.reservation.is_listed() && handle.order->is_linked())
            handle.port().commit(handle.reservation, 0, wakes);
        else if (handle.reservation.is_listed())
            handle.port().withdraw(handle.reservation, wakes);
        pass_turn(handle, wakes);
    }
}

bool Reserver::awaits_only_input() const
{
    return awaited_ && awaited_->input && std::ranges::none_of(handles, &PortHandle::is_open);
}

// A new firing would only queue up behind one that lacks items or room, or that still waits at the issuer.
bool Reserver::holds_up_new_firings() const
{
    return awaited_ && (!awaits_turn() || awaited_ == &handles[awaited_->order->issuer]);
}

bool Reserver::has_seen_end_of_input() const
{
    return std::ranges::any_of(handles,
                               [](const PortHandle &handle) { return handle.input && handle.ever_refused; });
}

bool Reserver::holds_push() const
{
    return std::ranges::any_of(handles,
                               [](const PortHandle &handle) { return handle.output && handle.is_open(); });
}

bool Reserver::has_moved() const
{
    return std::ranges::any_of(handles, &PortHandle::has_moved);
}

} // namespace danbi::runtime
