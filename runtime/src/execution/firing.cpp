#include "execution/firing.h"

#include "execution/dynamic_kernel.h"
#include "execution/kernel_changes.h"
#include "execution/pause_state.h"
#include "execution/tracked_call.h"
#include "execution/worker.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr std::size_t default_stack_size = std::size_t{1} << 20;

} // namespace

Firing::Firing(DynamicKernel &kernel, FiringOrder &order, std::span<const BufferDescription> buffers,
               std::size_t stack_for_cycle)
    : Context(kernel),
      reserver(*this, order),
      owner_(kernel),
      fiber_(MirroredMemory::rounded(std::max(kernel.spec.stack, default_stack_size) + stack_for_cycle), body,
             this),
      can_host_cycle_(stack_for_cycle > 0)
{
    for (PortHandle &handle : reserver.handles)
        handles_.push_back(&handle);
    load_fields();
    for (const BufferDescription &buffer : buffers)
        buffer_handles_.push_back(&buffers_.emplace_back(danbi_rob{buffer, this}));
    interest_.kernel = &kernel;
}

void Firing::load_fields()
{
    copy_fields();
    const danbi_function &function = kernel.function;
    for (std::size_t i = 0; function.form == DANBI_DYNAMIC && i < handles_.size(); ++i)
        set_field((i < function.input_count ? function.inputs[i] : function.outputs[i - function.input_count])
                      .field,
                  handles_[i]);
}

void Firing::begin(Job next_job, std::uint64_t number, std::uint64_t most_firings, bool alone)
{
    assert(state_ == State::idle && (alone || most_firings == 1));
    state_ = State::claimed;
    job = next_job;
    first_number_ = number;
    alone_ = alone;
    most_firings_ = most_firings;
    slice_.fired = counted_ = 0;
    slice_began_ = own_clock_;
    ends_kernel_ = false;
    recalled_.store(false, std::memory_order_relaxed);
    reserver.begin_task();
    begin_firing();
}

void Firing::begin_firing()
{
    reserver.begin_firing();
    __atomic_store_n(&slice_.last, most_firings_ - 1, __ATOMIC_RELAXED);
}

void Firing::run(Worker &worker)
{
    assert(state_ == State::claimed || state_ == State::parked);
    state_ = State::running;
    worker_ = &worker;
    should_yield = false;
    if (kernel.run.gate.engaged())
        recall();
    worker.enter(kernel, fiber_.stack_bottom());
    worker.pass_to(kernel, *this);
    fiber_.resume();
    const Nanos duration = worker.leave();
    count_time(worker.entered_at(), duration);
}

void Firing::count_time(Nanos start, Nanos duration)
{
    own_clock_ += duration;
    if (job == Job::fire)
        worker_->count(kernel, slice_.fired - counted_, start, duration);
    counted_ = slice_.fired;
}

void Firing::join_cycle(CycleMember &member, Worker &worker)
{
    in_cycle = &member;
    worker_ = &worker;
    most_firings_ = never;
    recalled_.store(false, std::memory_order_relaxed);
    if (is_unstarted())
        begin_firing();
}

void Firing::resume_in_cycle()
{
    state_ = State::running;
    should_yield = false;
    worker_->pass_to(kernel, *this);
    worker_->pass_to_stack(fiber_.stack_bottom());
    fiber_.resume();
    worker_->pass_to_stack(nullptr);
}

void Firing::leave_cycle(Nanos start, Nanos duration)
{
    in_cycle = nullptr;
    count_time(start, duration);
}

void Firing::body(void *firing)
{
    Firing &self = *static_cast<Firing *>(firing);
    if (self.job == Job::fire)
        return self.fire_slice();
    if (self.owner_.runs_hook(self.job)) {
        self.conclude_firing(self.call_hook(self.job));
        self.hook_succeeded_ = !self.kernel.has_failed();
        if (self.job == Job::init && self.hook_succeeded_ && self.kernel.changes)
            self.kernel.changes->check_scheduled();
    }
    if (self.job == Job::finish)
        self.owner_.release_scratch();
}

void Firing::fire_slice()
{
    for (;; begin_firing()) {
        if (kernel.firings_change_mode() || tracked)
            leave_inline_loop();
        if (tracked)
            tracked->begin();
        kernel.enter_code();
        const danbi_status status = fire_inline_loop();
        kernel.leave_code(Job::fire);
        if (tracked)
            tracked->change_to(CallRecord::State::ended);
        if (!conclude_firing(status) || slice_.fired >= most_firings_ ||
            recalled_.load(std::memory_order_relaxed))
            return;
    }
}

// Short firings spend their time in this loop. The caller concludes the last of them.
danbi_status Firing::fire_inline_loop()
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
    call_kernel<void(danbi_port **, danbi_port **, danbi_rob **)>(kernel.function.fire, handles_.data(),
                                                                  handles_.data() + kernel.inputs.size(),
                                                                  buffer_handles_.data());
    // The function has no result, so a source says that it has ended by reserving nothing.
    return std::ranges::any_of(reserver.handles, &PortHandle::is_tried) ? DANBI_OK : DANBI_DONE;
}

// Returns whether the next firing may follow at once, without the lock.
bool Firing::conclude_firing(danbi_status status)
{
    check(status);
    const auto left_open = std::ranges::find_if(reserver.handles, &PortHandle::is_open);
    if (status == DANBI_OK && left_open != reserver.handles.end())
        status = fail(concat("it returned with a reservation open on port '", left_open->port().name,
                             "'; call ", left_open->input ? "danbi_commit_pop" : "danbi_commit_push",
                             " first, or return DANBI_DONE"));
    if (job != Job::fire)
        return false;

    const bool refused = std::ranges::any_of(reserver.handles, &PortHandle::refused);
    const bool came_to_nothing = refused && !reserver.has_moved();
    slice_.fired += came_to_nothing ? 0 : 1;
    ends_kernel_ = status != DANBI_OK || came_to_nothing;
    return !ends_kernel_ && !refused;
}

void Firing::leave_with(danbi_status status)
{
    kernel.leave_code(job);
    if (tracked)
        tracked->change_to(CallRecord::State::ended);
    conclude_firing(status);
    fiber_.abandon();
}

void Firing::park()
{
    assert(state_ == State::running);
    state_ = State::parked;
    leave_inline_loop();
    // Boost.Context switches the mode along with the stack on some processors, but not on all.
    const DefaultFloatMode while_parked;
    if (tracked)
        tracked->change_to(CallRecord::State::waiting);
    fiber_.suspend();
    if (tracked)
        tracked->change_to(CallRecord::State::running);
}

Kernel &Firing::retire(Worker &worker)
{
    assert(state_ == State::running || state_ == State::parked);
    for (PortHandle &handle : reserver.handles)
        handle.return_span(worker.wakes);
    if (state_ == State::running) {
        state_ = State::idle;
        if (job == Job::fire) {
            kernel.cost.record(own_clock_ - slice_began_, slice_.fired);
            kernel.run.gate.note(
                {StepEvent::Kind::firing, &kernel, nullptr, first_number_ + further_firings()});
        }
    }
    owner_.retire(*this, worker.wakes);
    return kernel;
}

void Firing::recall()
{
    recalled_.store(true, std::memory_order_relaxed);
    leave_inline_loop();
    for (PortHandle &handle : reserver.handles)
        __atomic_store_n(&handle.limit, 0, __ATOMIC_RELAXED);
}

bool Firing::can_resume(Waits &waits) const
{
    assert(is_parked());
    if (descriptor_wait_ == DescriptorWait::none)
        return reserver.can_resume(waits);
    if (interest_.ready.load() || gives_up_waiting(descriptor_wait_ == DescriptorWait::until_cancel))
        return true;
    waits.push_back({interest_.events & POLLOUT ? Wait::Kind::writable : Wait::Kind::readable});
    return false;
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
    descriptor_wait_ = draining ? DescriptorWait::until_cancel : DescriptorWait::until_stop;
    park();
    descriptor_wait_ = DescriptorWait::none;
    kernel.run.descriptors.remove(interest_);
    return !gives_up_waiting(draining);
}

void Firing::describe_call(CallRecord &record, std::vector<CallWindow> &windows) const
{
    Context::describe_call(record, windows);
    if (job == Job::fire) {
        record.first = first_number_ + slice_.fired;
        record.firings = 1;
    }
    for (const PortHandle &handle : reserver.handles)
        if (handle.is_open())
            windows.push_back(handle.open_window());
}

FiringState Firing::describe() const
{
    FiringState state{.kernel = &kernel, .wants = "step"};
    if (job == Job::fire)
        state.number = first_number_ + slice_.fired;
    reserver.describe(state);
    if (Waits waits; !can_resume(waits) && !waits.empty()) {
        state.wants = wanted_by(waits[0]);
        state.queue = waits[0].queue;
        state.count = std::max(state.count, waits[0].count);
    }
    return state;
}

} // namespace danbi::runtime
