#include "execution/dynamic_kernel.h"

#include "execution/pause_state.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

DynamicKernel::DynamicKernel(Run &run, KernelDescription &description)
    : Kernel(run, description), robs(description.robs), next_ticket_(run.settings.tuning.first_position)
{
    for (InputPort &input : inputs)
        ports_.push_back({&input});
    for (OutputPort &output : outputs)
        ports_.push_back({&output});
}

std::size_t DynamicKernel::position_of(const Port &port) const
{
    return static_cast<std::size_t>(std::ranges::find(ports_, &port, &PortOrder::port) - ports_.begin());
}

void DynamicKernel::link(const Port &issuer, const Port &port)
{
    if (spec.parallel)
        ports_[position_of(port)].issuer = position_of(issuer);
}

void DynamicKernel::prepare()
{
    const bool drawn = std::ranges::any_of(ports_, &PortOrder::is_linked);
    if (!drawn && !spec.unordered && !is_source())
        for (const PortOrder &order : ports_)
            link(inputs[0], *order.port);

    // A source has no input to issue tickets, so only running alone keeps it in order.
    may_share_ = spec.parallel && (spec.unordered || !is_source());
    shares_ = may_share_;
    // The firings in flight are the window within which results may be out of order.
    most_in_flight_ = std::max<std::size_t>(64, 4 * unit->pool.size);
    idle_.push_back(&firings_.emplace_back(*this));
}

bool DynamicKernel::can_run(Waits &waits)
{
    bool congested = false;
    return resumable(waits, congested) || next_job(congested, waits) != Job::none;
}

Task *DynamicKernel::claim(Worker &worker)
{
    bool congested = false;
    if (Firing *firing = resumable(worker.waits, congested)) {
        std::erase(parked_, firing);
        return firing;
    }
    const Job job = next_job(congested, worker.waits);
    if (job == Job::none || (job == Job::fire && run.gate.stops_before(*this, begun_)))
        return nullptr;
    Firing *firing = idle_firing(worker);
    if (!firing)
        return nullptr;
    if (job != Job::fire)
        begin_hook();
    alone_ = job != Job::fire || !shares_ ? firing : nullptr;
    ++in_flight_;
    firing->begin(job, job == Job::fire ? begun_++ : never,
                  alone_ ? cost.firings_in(run.settings.tuning.slice) : 1);
    return firing;
}

Firing *DynamicKernel::resumable(Waits &waits, bool &congested)
{
    for (Firing *firing : parked_) {
        if (firing->can_resume(waits))
            return run.gate.holds_task(*this, waits) ? nullptr : firing;
        congested = congested || firing->holds_up_new_firings();
    }
    return nullptr;
}

Job DynamicKernel::next_job(bool congested, Waits &waits) const
{
    const Job job = due_job(ending_, in_flight_ == 0);
    const bool has_place = in_flight_ == 0 || (shares_ && !alone_ && !congested &&
                                               in_flight_ < most_in_flight_ && !run.gate.paused());
    if (!has_place || job == Job::none)
        return Job::none;
    return job != Job::init && run.gate.holds_task(*this, waits) ? Job::none : job;
}

Firing *DynamicKernel::idle_firing(const Worker &worker)
{
    try {
        if (idle_.empty())
            idle_.push_back(&firings_.emplace_back(*this));
    } catch (const Error &) {
        most_in_flight_ = in_flight_; // out of stacks: go on with those there are
    }
    return take_idle(idle_, &worker);
}

void DynamicKernel::retire(Firing &firing, WakeList &wakes)
{
    --in_flight_;
    alone_ = nullptr;
    idle_.push_back(&firing);
    if (firing.job == Job::fire)
        choose_how_to_run();
    else
        end_hook(firing.hook_succeeded(), wakes);
}

void DynamicKernel::choose_how_to_run()
{
    // Sharing itself costs time, which the lower threshold for going back allows for.
    const double threshold = static_cast<double>(run.settings.tuning.share_above) / (shares_ ? 2 : 1);
    constexpr double negligible_from = 16; // times the threshold
    constexpr Nanos least_stay = 5 * millisecond;
    // Between the two it is worth its cost only while a worker has nothing else to do.
    const bool is_needed =
        cost.per_firing() > threshold &&
        ((shares_ && cost.total() < began_sharing_at_ + least_stay) || unit->pool.has_idle_worker());
    if (!shares_)
        began_sharing_at_ = cost.total();
    // Whoever steps a parallel kernel wants to see its tickets.
    shares_ =
        may_share_ && (run.gate.engaged() || cost.per_firing() > negligible_from * threshold || is_needed);
}

void DynamicKernel::tick()
{
    if (alone_)
        alone_->recall();
}

bool DynamicKernel::has_unread_firing(const InputPort &input) const
{
    const std::size_t position = position_of(input);
    // What a firing took while it was only running ahead would, at one worker, still be in the queue.
    const auto holds_some = [&](const Firing *firing) {
        return firing->awaits_turn() ? firing->has_taken(position) : firing->has_reserved(position);
    };
    const auto was_refused = [&](const Firing &firing) { return firing.was_ever_refused(position); };
    return std::ranges::any_of(parked_, holds_some) ||
           (input.supply().items > 0 && std::ranges::none_of(firings_, was_refused));
}

void DynamicKernel::list_firings(std::vector<FiringState> &firings)
{
    const auto first = static_cast<std::ptrdiff_t>(firings.size());
    for (Firing *firing : parked_)
        firings.push_back(firing->state());
    std::ranges::sort(firings.begin() + first, firings.end(), {}, &FiringState::number);
    firings.insert(firings.end(), in_flight_ - parked_.size(), {.kernel = this});
}

bool DynamicKernel::holds_push() const
{
    return std::ranges::any_of(
        parked_, [](const Firing *firing) { return !firing->awaits_turn() && firing->holds_push(); });
}

} // namespace danbi::runtime
