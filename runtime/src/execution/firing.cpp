// A firing's life as a task: being started, parked and retired. What its code may call is in reserving.cpp.
#include "execution/firing.h"

#include "execution/dynamic_kernel.h"
#include "execution/pause_state.h"
#include "execution/worker.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr std::size_t default_stack_size = std::size_t{1} << 20;
constexpr std::uint64_t always_issued = DANBI_PORT_TRIED;

} // namespace

Firing::Firing(DynamicKernel &kernel)
    : Context(kernel),
      owner_(kernel),
      fiber_(MirroredMemory::rounded(std::max(kernel.spec.stack, default_stack_size)), body, this),
      accesses_(kernel.ports_.size())
{
    const std::size_t input_count = kernel.inputs.size();
    for (std::size_t i = 0; i < accesses_.size(); ++i) {
        Access &access = accesses_[i];
        PortOrder &order = kernel.ports_[i];
        access.firing = this;
        access.order = &order;
        access.input = i < input_count ? &kernel.inputs[i] : nullptr;
        access.output = i < input_count ? nullptr : &kernel.outputs[i - input_count];
        handles_.push_back(&access);
        if (kernel.function.form == DANBI_DYNAMIC) {
            const danbi_port_info &info =
                access.input ? kernel.function.inputs[i] : kernel.function.outputs[i - input_count];
            set_field(info.field, handles_.back());
        }
    }
    for (const BufferDescription &buffer : kernel.robs)
        rob_handles_.push_back(&robs_.emplace_back(danbi_rob{buffer, this}));
    interest_.kernel = &kernel;
}

void Firing::begin(Job next_job, std::uint64_t number, std::uint64_t most_firings)
{
    job = next_job;
    first_number_ = number;
    alone_ = owner_.alone_ == this;
    most_firings_ = most_firings;
    slice_.fired = counted_ = 0;
    slice_began_ = own_clock_;
    ends_kernel_ = false;
    recalled_.store(false, std::memory_order_relaxed);
    for (Access &access : accesses_) {
        access.ticketed = job == Job::fire && access.order->is_linked();
        const Access *issuer = access.ticketed ? &accesses_[access.order->issuer] : &access;
        access.issuer_use = issuer == &access ? &always_issued : &issuer->use;
    }
    reset_ports();
}

void Firing::reset_ports()
{
    for (Access &access : accesses_) {
        access.use = 0;
        access.use_after_commit = DANBI_PORT_MOVED | (access.ticketed ? DANBI_PORT_SPENT : 0);
        access.kept = access.consumed = access.refused = access.promised = false;
    }
    ticket_ = never;
    __atomic_store_n(&slice_.last, most_firings_ - 1, __ATOMIC_RELAXED);
}

void Firing::run(Worker &worker)
{
    worker_ = &worker;
    parked_ = should_make_way_ = false;
    if (kernel.run.gate.engaged())
        recall();
    worker.enter(kernel, fiber_.stack_bottom());
    fiber_.resume();
    const Nanos duration = worker.leave();
    own_clock_ += duration;
    if (job == Job::fire)
        worker.count(kernel, slice_.fired - counted_, worker.entered_at(), duration);
    counted_ = slice_.fired;
}

void Firing::body(void *firing)
{
    Firing &self = *static_cast<Firing *>(firing);
    if (self.job == Job::fire)
        return self.fire_slice();
    if (self.owner_.runs_hook(self.job)) {
        self.conclude_firing(self.call_hook(self.job));
        self.hook_succeeded_ = !self.kernel.has_failed();
    }
    if (self.job == Job::finish)
        for (Firing &each : self.owner_.firings_)
            each.release_scratch();
}

void Firing::fire_slice()
{
    for (;; reset_ports()) {
        if (kernel.firings_change_mode())
            mark_unusual();
        kernel.enter_code();
        const danbi_status status = fire_while_plain();
        kernel.leave_code(Job::fire);
        if (!conclude_firing(status) || slice_.fired >= most_firings_ ||
            recalled_.load(std::memory_order_relaxed))
            return;
    }
}

// The loop that short firings spend their time in. It leaves its last firing to be concluded.
danbi_status Firing::fire_while_plain()
{
    if (kernel.function.form == DANBI_PAPER)
        return fire_in_paper_style();
    if (kernel.function.repeat)
        return call_kernel<danbi_status(const void *, danbi_slice *)>(kernel.function.repeat, fields(),
                                                                      &slice_);
    danbi_status status{};
    do
        status = call_kernel<danbi_status(const void *)>(kernel.function.fire, fields());
    while (status == DANBI_OK && danbi_slice_goes_on(&slice_, handles_.data(), handles_.size()));
    return status;
}

danbi_status Firing::fire_in_paper_style()
{
    call_kernel<void(danbi_port **, danbi_port **, danbi_rob **)>(
        kernel.function.fire, handles_.data(), handles_.data() + kernel.inputs.size(), rob_handles_.data());
    // The function has no result, so this is how a source says that it has ended.
    return std::ranges::any_of(accesses_, [](const Access &access) { return Access::is_tried(access.use); })
               ? DANBI_OK
               : DANBI_DONE;
}

// True if the next firing may follow at once, without the lock.
bool Firing::conclude_firing(danbi_status status)
{
    check(status);
    const auto left_open = std::ranges::find_if(accesses_, &Access::is_open);
    if (status == DANBI_OK && left_open != accesses_.end())
        status = fail(concat("it returned with a reservation open on port '", left_open->order->port->name,
                             "'; call ", left_open->input ? "danbi_commit_pop" : "danbi_commit_push",
                             " first, or return DANBI_DONE"));
    if (job != Job::fire)
        return false;

    const bool refused = std::ranges::any_of(accesses_, &Access::refused);
    const bool came_to_nothing = refused && !has_moved();
    slice_.fired += came_to_nothing ? 0 : 1;
    ends_kernel_ = status != DANBI_OK || came_to_nothing;
    return !ends_kernel_ && !refused;
}

void Firing::leave_with(danbi_status status)
{
    kernel.leave_code(job);
    conclude_firing(status);
    fiber_.abandon();
}

void Firing::park()
{
    parked_ = true;
    mark_unusual();
    // Boost.Context switches the mode along with the stack on some processors, but not on all.
    const DefaultFloatMode while_parked;
    fiber_.suspend();
}

Kernel &Firing::retire(Worker &worker)
{
    for (Access &access : accesses_)
        settle(access, worker.wakes);
    if (parked_) {
        // Only now, off its stack, may another worker find it.
        owner_.parked_.push_back(this);
        return kernel;
    }
    if (job == Job::fire) {
        owner_.cost.record(own_clock_ - slice_began_, slice_.fired);
        const std::uint64_t further = std::max<std::uint64_t>(slice_.fired, 1) - 1;
        owner_.begun_ += further;
        kernel.run.gate.note({StepEvent::Kind::firing, &kernel, nullptr, first_number_ + further});
    }
    end_firing(worker.wakes);
    owner_.retire(*this, worker.wakes);
    return kernel;
}

void Firing::end_firing(WakeList &wakes)
{
    if (ends_kernel_) {
        const auto ran_out = [](const Access &access) { return access.input && access.ever_refused; };
        const auto saw_end = [&](const Firing &firing) {
            return std::ranges::any_of(firing.accesses_, ran_out);
        };
        if (!owner_.ending_)
            owner_.chose_to_end_ = std::ranges::none_of(owner_.firings_, saw_end);
        owner_.ending_ = true;
        owner_.last_valid_ticket_ = std::min(owner_.last_valid_ticket_, ticket_);
    }
    for (Access &access : accesses_) {
        // On a linked port, what later tickets reserved goes too: one worker would never have begun them.
        if (access.reservation.is_listed() && access.order->is_linked())
            access.order->port->commit(access.reservation, 0, wakes);
        else if (access.reservation.is_listed())
            access.order->port->withdraw(access.reservation, wakes);
        pass_turn(access, wakes);
    }
}

void Firing::recall()
{
    recalled_.store(true, std::memory_order_relaxed);
    mark_unusual();
    for (Access &access : accesses_)
        __atomic_store_n(&access.limit, 0, __ATOMIC_RELAXED);
}

bool Firing::can_resume(Waits &waits)
{
    if (awaited_.port)
        return judge(*awaited_.port, awaited_.demand, &waits) != Verdict::wait;
    if (awaited_.any_input)
        return first_with_item(&waits).has_value();
    if (!awaited_.descriptor || interest_.ready.load() || gives_up_waiting(awaited_.draining))
        return true;
    waits.push_back({interest_.events & POLLOUT ? Wait::Kind::writable : Wait::Kind::readable});
    return false;
}

FiringState Firing::state()
{
    FiringState state{.kernel = &kernel, .ticket = ticket_, .wants = "step"};
    if (job == Job::fire)
        state.number = first_number_ + slice_.fired;
    if (const Access *at = awaited_.port) {
        state.queue = at->input ? at->input->queue : at->output->ring.queues[0];
        state.count = awaited_.demand.least;
    }
    if (Waits waits; !can_resume(waits) && !waits.empty()) {
        state.wants = wanted_by(waits[0]);
        state.queue = waits[0].queue;
        state.count = std::max(state.count, waits[0].count);
    }
    for (const Access &access : accesses_)
        if (access.reservation.is_listed())
            access.order->port->list_windows(access.reservation, state.windows);
    return state;
}

bool Firing::awaits_turn() const
{
    return awaited_.port && awaited_.port->is_listed() &&
           awaited_.port->order->turns.front() != awaited_.port;
}

// A new firing would only queue up behind one that lacks items or room, or cannot even get at the issuer.
bool Firing::holds_up_new_firings() const
{
    return awaited_.port && (!awaits_turn() || awaited_.port == &accesses_[awaited_.port->order->issuer]);
}

bool Firing::holds_push() const
{
    return std::ranges::any_of(accesses_,
                               [](const Access &access) { return access.output && access.is_open(); });
}

bool Firing::has_taken(std::size_t port) const
{
    return accesses_[port].has_moved() || accesses_[port].is_open();
}

bool Firing::has_moved() const
{
    return std::ranges::any_of(accesses_, &Access::has_moved);
}

} // namespace danbi::runtime
