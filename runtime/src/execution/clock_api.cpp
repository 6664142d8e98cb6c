// The C functions behind the calls of <danbi/kernel.h> that concern real time.
#include "execution/kernel.h"

#include <cmath>

namespace {

danbi::runtime::KernelClock &clock_of(danbi_firing *firing)
{
    const danbi::runtime::Kernel &kernel = danbi::runtime::Context::of(firing).kernel;
    return kernel.run.pacing.kernels[kernel.index];
}

} // namespace

extern "C" {

double danbi_firing_latency(danbi_firing *firing)
{
    return danbi::runtime::Context::of(firing).kernel.run.pacing.latency;
}

void danbi_firing_set_pace(danbi_firing *firing, double items_per_second)
{
    const double pace = std::isfinite(items_per_second) && items_per_second > 0 ? items_per_second : 0;
    if (clock_of(firing).pace.exchange(pace) != pace)
        danbi::runtime::Context::of(firing).kernel.run.doorbell.ring();
}

void danbi_firing_can_wait(danbi_firing *firing)
{
    clock_of(firing).can_wait.store(true);
}

void danbi_firing_count_dropped(danbi_firing *firing, uint64_t items)
{
    clock_of(firing).dropped += items;
}

void danbi_firing_count_filled(danbi_firing *firing, uint64_t items)
{
    clock_of(firing).filled += items;
}

} // extern "C"
