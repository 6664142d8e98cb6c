#include "execution/compiled_loop.h"

#include "execution/block_context.h"
#include "execution/kernel.h"
#include "execution/worker.h"

#include <algorithm>

namespace danbi::runtime {

CompiledLoop::CompiledLoop(const danbi_loop &code, std::vector<Kernel *> kernels)
    : members(std::move(kernels)),
      code_(code),
      firings_in_lap_(members.size()),
      marks_(members.begin(), members.end()),
      shares_(members.size())
{
    for (const danbi_loop_step &step : steps())
        firings_in_lap_[step.member] += step.firings;
    for (std::size_t i = 0; i < members.size(); ++i) {
        members[i]->loop = this;
        members[i]->place_in_loop = i;
    }
}

bool CompiledLoop::is_chosen(const Call &call)
{
    if (fitness_.load(relaxed) == Fitness::unknown) {
        danbi_laps none{.kernels = call.structs.data()};
        fitness_.store(code_.run(&none) ? Fitness::fit : Fitness::unfit, relaxed);
    }
    if (fitness_.load(relaxed) == Fitness::unfit ||
        !std::ranges::all_of(members, &Kernel::has_default_float_mode))
        return false;

    const double separate = separate_.lap_nanos.load(relaxed), compiled = compiled_.lap_nanos.load(relaxed);
    if (separate == 0 || compiled == 0)
        return separate != 0;
    // The slower way is tried again now and then, in case its figure is out of date. That is likeliest at
    // first, when calls are short and memory is fresh, and in the end it gets a hundredth of the time.
    constexpr Nanos rarest = 100;
    const Nanos one_in = one_in_.load(relaxed);
    const bool is_faster = compiled <= separate;
    const Nanos trial =
        std::min((is_faster ? separate_ : compiled_).last_duration.load(relaxed), millisecond);
    if (since_trial_.load(relaxed) < one_in * trial)
        return is_faster;
    since_trial_.store(0, relaxed);
    one_in_.store(std::min(one_in + one_in / 2, rarest), relaxed);
    return !is_faster;
}

void CompiledLoop::record(bool was_compiled, Nanos duration, std::uint64_t laps)
{
    if (laps == 0)
        return;
    Way &way = was_compiled ? compiled_ : separate_;
    // A figure rises only step by step, since a worker that has lost its core would spoil it.
    constexpr double steepest_rise = 1.125;
    const double sample = static_cast<double>(duration + 1) / static_cast<double>(laps);
    const double before = way.lap_nanos.load(relaxed);
    way.lap_nanos.store(before == 0 ? sample : std::min(sample, steepest_rise * before), relaxed);
    way.last_duration.store(duration, relaxed);
    since_trial_.store(since_trial_.load(relaxed) + duration, relaxed);
}

bool CompiledLoop::run(Call &call, std::uint64_t laps, Worker &worker) const
{
    assert(Lock::none_held() && fitness_.load(relaxed) != Fitness::unknown);
    danbi_laps done{.kernels = call.structs.data(),
                    .is_tight = call.is_tight,
                    .marks = marks_.data(),
                    .running = worker.mark(),
                    .count = laps};
    for (std::size_t i = 0; i < members.size(); ++i)
        if (call.contexts[i])
            call.contexts[i]->offer(laps * firings_in_lap_[i]);
    worker.contexts_in_loop = call.contexts.data();
    code_.run(&done);
    worker.contexts_in_loop = nullptr;
    for (std::size_t i = 0; i < members.size(); ++i)
        call.made[i] = done.count * firings_in_lap_[i];

    if (leave_float_mode() != FloatMode()) [[unlikely]]
        members[0]->fail_for_float_mode();
    if (done.status == DANBI_OK)
        return true;
    for (const danbi_loop_step &step : steps().first(done.step))
        call.made[step.member] += step.firings;
    const auto [member, firings] = steps()[done.step];
    call.made[member] += call.contexts[member]->conclude(done.status, firings);
    return false;
}

} // namespace danbi::runtime
