#include "execution/dynamic_kernel.h"

#include "execution/cycle_runner.h"
#include "execution/kernel_changes.h"
#include "execution/pause_state.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

DynamicKernel::DynamicKernel(Run &run, KernelDescription &description)
    : Kernel(run, description),
      buffers_(description.buffers),
      order_{.next_ticket = run.settings.tuning.first_position}
{
    for (InputPort &input : inputs)
        order_.ports.push_back({&input});
    for (OutputPort &output : outputs)
        order_.ports.push_back({&output});
    if (!order_.ports.empty())
        order_.ports[0].is_first = true;
}

std::size_t DynamicKernel::index_of(const Port &port) const
{
    return static_cast<std::size_t>(std::ranges::find(order_.ports, &port, &PortOrder::port) -
                                    order_.ports.begin());
}

void DynamicKernel::link(const Port &issuer, const Port &port)
{
    if (spec.parallel)
        order_.ports[index_of(port)].issuer = index_of(issuer);
}

// A kernel that settles late has its first firing already, so that a lack of memory for it shows at the
// start.
void DynamicKernel::take_settlement()
{
    Kernel::take_settlement();
    for (Firing &firing : firings_)
        firing.load_fields();
}

void DynamicKernel::prepare()
{
    assert_locked();
    const bool drawn = std::ranges::any_of(order_.ports, &PortOrder::is_linked);
    if (!drawn && !spec.unordered && !is_source())
        for (const PortOrder &order : order_.ports)
            link(inputs[0], *order.port);

    // A source has no input to issue tickets, so only running alone keeps it in order.
    order_.may_share = spec.parallel && (spec.unordered || !is_source());
    shares_ = order_.may_share;
    // The firings in flight are the window within which results may be out of order.
    most_in_flight_ = std::max<std::size_t>(64, 4 * unit->pool.size);
    idle_.push_back(&firings_.emplace_back(*this, order_, buffers_, CycleRunner::stack_for_others(*this)));
}

bool DynamicKernel::can_run(Waits &waits)
{
    assert_locked();
    bool congested = false;
    return resumable(waits, congested) || next_job(congested, waits) != Job::none;
}

Task *DynamicKernel::claim(Worker &worker)
{
    assert_locked();
    bool congested = false;
    if (Firing *firing = resumable(worker.waits, congested)) {
        std::erase(parked_, firing);
        return firing;
    }
    const Job job = next_job(congested, worker.waits);
    if (job == Job::none || (job == Job::fire && run.gate.stops_before(*this, firings_begun_)))
        return nullptr;
    if (job == Job::change) {
        ++in_flight_;
        return changes->begin(position(), 0);
    }
    Firing *firing = idle_firing(worker);
    if (!firing)
        return nullptr;
    newest_ = firing;
    if (job != Job::fire)
        begin_hook();
    alone_ = job != Job::fire || !shares_ ? firing : nullptr;
    ++in_flight_;
    assert(in_flight_ == 1 || !alone_);
    firing->begin(job, job == Job::fire ? firings_begun_++ : never,
                  alone_ ? cost.firings_in(run.settings.tuning.slice) : 1, alone_ != nullptr);
    return firing;
}

bool DynamicKernel::can_lend_firing() const
{
    assert_locked();
    return due_job(order_.is_ending, false, must_change()) == Job::fire &&
           (in_flight_ == 0 ? !shares_ : alone_ && parked_.size() == 1);
}

bool DynamicKernel::awaits_input() const
{
    assert_locked();
    return !parked_.empty() && parked_[0]->reserver.awaits_only_input();
}

Firing *DynamicKernel::lend_firing(const Worker &worker)
{
    assert_locked();
    if (!parked_.empty()) {
        parked_.clear();
        return alone_;
    }
    // The first firing has the stack for the whole cycle, and it is idle now like all the others.
    std::erase(idle_, &firings_.front());
    alone_ = &firings_.front();
    alone_->last_worker = &worker;
    ++in_flight_;
    alone_->begin(Job::fire, firings_begun_++, 1, true);
    return alone_;
}

Firing *DynamicKernel::resumable(Waits &waits, bool &congested)
{
    for (Firing *firing : parked_) {
        if (firing->can_resume(waits))
            return run.gate.holds_task(*this, waits) ? nullptr : firing;
        congested = congested || firing->reserver.holds_up_new_firings();
    }
    return nullptr;
}

Job DynamicKernel::next_job(bool congested, Waits &waits) const
{
    const Job job = due_job(order_.is_ending, in_flight_ == 0, must_change());
    const bool has_place =
        in_flight_ == 0 || (shares_ && !alone_ && !congested && in_flight_ < most_in_flight_ &&
                            !run.gate.paused() && knows_where_next_firing_starts());
    if (!has_place || job == Job::none)
        return Job::none;
    return job != Job::init && job != Job::change && run.gate.holds_task(*this, waits) ? Job::none : job;
}

PortCounts DynamicKernel::position() const
{
    PortCounts counts(std::max<std::size_t>(order_.ports.size(), 1));
    std::ranges::transform(order_.ports, counts.begin(),
                           [](const PortOrder &order) { return order.port->reserved() - order.origin; });
    return counts;
}

// Whether a scheduled change is due is known only once the firings in flight have ended.
bool DynamicKernel::must_change() const
{
    if (!changes || order_.is_ending)
        return false;
    if (changes->is_changing() || changes->has_staged())
        return true;
    if (order_.ports.empty())
        return changes->is_scheduled_at(position());
    const PortOrder &first = order_.ports[0];
    return first.port->reserved() >= first.change_at &&
           (in_flight_ > 0 || changes->is_scheduled_at(position()));
}

// A firing keeps the values that it starts with. So while a change is scheduled, one starts only when all
// others have taken their share of the first port.
bool DynamicKernel::knows_where_next_firing_starts() const
{
    return order_.ports.empty() || order_.ports[0].change_at == never ||
           (order_.ports[0].is_linked() && (!newest_ || newest_->reserver.has_had_turn_at_first_port()));
}

// The schedule moves on only while nothing is in flight, so a running firing never sees its ports' limits
// move.
void DynamicKernel::expect_change()
{
    assert_locked();
    if (alone_ && changes->has_staged())
        alone_->recall();
    const PortCounts *scheduled = changes->next_position();
    for (std::size_t i = 0; in_flight_ == 0 && i < order_.ports.size(); ++i) {
        PortOrder &order = order_.ports[i];
        order.change_at = scheduled && i < scheduled->size() ? order.origin + (*scheduled)[i] : never;
        order.least_cut = 1;
    }
}

void DynamicKernel::load_live_values()
{
    for (const Firing &firing : firings_)
        copy_live_fields(function, fields.data(), firing.fields());
}

void DynamicKernel::end_change()
{
    assert_locked();
    --in_flight_;
}

Firing *DynamicKernel::idle_firing(const Worker &worker)
{
    try {
        if (idle_.empty())
            idle_.push_back(&firings_.emplace_back(*this, order_, buffers_));
    } catch (const Error &) {
        // There is no memory for more stacks, so the kernel goes on with those it has.
        most_in_flight_ = in_flight_;
    }
    return take_idle(idle_, &worker);
}

// A parked firing is listed only now that its fiber has been left, since another worker may then resume it.
void DynamicKernel::retire(Firing &firing, WakeList &wakes)
{
    assert_locked();
    assert(in_flight_ > parked_.size());
    if (firing.is_parked())
        return parked_.push_back(&firing);
    if (firing.ends_kernel() && !order_.is_ending)
        chose_to_end_ = !is_called_off() &&
                        std::ranges::none_of(firings_, &Reserver::has_seen_end_of_input, &Firing::reserver);
    firing.reserver.release(firing.ends_kernel(), wakes);
    --in_flight_;
    alone_ = nullptr;
    idle_.push_back(&firing);
    if (newest_ == &firing)
        newest_ = nullptr;
    for (std::size_t i = 0; firing.job == Job::init && i < order_.ports.size(); ++i)
        order_.ports[i].origin = order_.ports[i].port->reserved();
    if (firing.job != Job::fire)
        return end_hook(firing.hook_succeeded(), wakes);
    firings_begun_ += firing.further_firings();
    choose_how_to_run();
}

void DynamicKernel::release_scratch()
{
    for (Firing &firing : firings_)
        firing.release_scratch();
}

bool DynamicKernel::is_busy() const
{
    assert_locked();
    return in_flight_ > parked_.size();
}

void DynamicKernel::choose_how_to_run()
{
    // Sharing itself makes firings slower, so the threshold for going back to running alone is lower.
    const double threshold = static_cast<double>(run.settings.tuning.share_above) / (shares_ ? 2 : 1);
    constexpr double negligible_from = 16;
    constexpr Nanos least_stay = 5 * millisecond;
    // Below `negligible_from` times the threshold, sharing pays only while a worker has nothing else to do.
    const bool is_needed =
        cost.per_firing() > threshold &&
        ((shares_ && cost.total() < began_sharing_at_ + least_stay) || unit->pool.has_idle_worker());
    if (!shares_)
        began_sharing_at_ = cost.total();
    // A parallel kernel shares while it is stepped, since the user wants to see its tickets.
    shares_ = order_.may_share &&
              (run.gate.engaged() || cost.per_firing() > negligible_from * threshold || is_needed);
}

void DynamicKernel::tick()
{
    assert_locked();
    if (alone_)
        alone_->recall();
    if (changes)
        changes->tick();
    if (alone_ && changes && changes->has_staged() && !order_.ports.empty())
        changes->note_delay(order_.ports[0].port->reserved());
}

bool DynamicKernel::has_unread_firing(const InputPort &input) const
{
    assert_locked();
    const std::size_t port = index_of(input);
    // A firing that awaits its turn has only run ahead. With one worker, its items would still be in the
    // queue.
    const auto holds_some = [&](const Firing *firing) {
        const PortHandle &handle = firing->reserver.handles[port];
        return firing->reserver.awaits_turn()
                   ? handle.has_moved() || handle.is_open()
                   : handle.reservation.is_listed() && handle.reservation.count > 0;
    };
    return std::ranges::any_of(parked_, holds_some) || (input.supply().items > 0 && !was_refused_at(port));
}

bool DynamicKernel::was_refused_at(std::size_t port) const
{
    return std::ranges::any_of(
        firings_, [&](const Firing &firing) { return firing.reserver.handles[port].ever_refused; });
}

void DynamicKernel::note_ending()
{
    Kernel::note_ending();
    for (std::size_t port = 0; port < inputs.size(); ++port)
        ending.inputs[port].was_refused = was_refused_at(port);
}

void DynamicKernel::list_firings(std::vector<FiringState> &firings)
{
    assert_locked();
    const auto first = static_cast<std::ptrdiff_t>(firings.size());
    for (Firing *firing : parked_)
        firings.push_back(firing->describe());
    std::ranges::sort(firings.begin() + first, firings.end(), {}, &FiringState::number);
    firings.insert(firings.end(), in_flight_ - parked_.size(), {.kernel = this});
}

bool DynamicKernel::holds_push() const
{
    assert_locked();
    return std::ranges::any_of(parked_, [](const Firing *firing) {
        return !firing->reserver.awaits_turn() && firing->reserver.holds_push();
    });
}

} // namespace danbi::runtime
