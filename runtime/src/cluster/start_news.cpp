#include "cluster/start_news.h"

namespace danbi::runtime {

StartNews::StartNews(Run &run, Messenger &messenger, WakeList &wakes)
    : run_(run), messenger_(messenger), wakes_(wakes)
{
    for (const auto &kernel : run.kernels) {
        if (kernel->is_proxy())
            continue;
        unborn_.push_back(kernel.get());
        if (kernel->spec.clock)
            clocks_.push_back({kernel.get()});
        for (std::size_t place = 0; place < kernel->awaited.size(); ++place)
            awaited_.push_back({kernel.get(), place});
    }
}

// Init hooks are looked at first and told of last, so that what one has described arrives before it.
bool StartNews::send()
{
    std::vector<const Kernel *> initialised;
    if (const std::size_t turns = run_.startup.turns_ended(); std::exchange(turns_seen_, turns) != turns)
        std::erase_if(unborn_, [&](const Kernel *kernel) {
            return kernel->is_initialised() && (initialised.push_back(kernel), true);
        });
    std::erase_if(awaited_, [this](const Awaited &each) {
        const AwaitedSignal &awaited = each.kernel->awaited[each.place];
        if (awaited.is_pending())
            return false;
        messenger_.broadcast(Tag::signal, each.kernel->index, each.place, awaited.signal,
                             awaited.state.load());
        return true;
    });
    for (auto &[kernel, pace_sent] : clocks_) {
        if (!kernel->is_initialised())
            continue;
        const KernelClock &clock = run_.pacing.kernels[kernel->index];
        if (const double pace = clock.pace.load(); std::exchange(pace_sent, pace) != pace)
            messenger_.broadcast(Tag::clock, kernel->index, pace, clock.can_wait.load());
    }
    for (const Kernel *kernel : initialised)
        messenger_.broadcast(Tag::init, kernel->index);
    return !initialised.empty();
}

void StartNews::read(Tag tag, MessageReader &message)
{
    auto &kernel = static_cast<ProxyKernel &>(*run_.kernels[message.next<std::size_t>()]);
    if (tag == Tag::init)
        return kernel.allow(Job::init, wakes_);
    if (tag == Tag::clock) {
        KernelClock &clock = run_.pacing.kernels[kernel.index];
        clock.pace.store(message.next<double>());
        clock.can_wait.store(message.next<bool>());
        clock.is_initialised_elsewhere.store(true);
        return run_.doorbell.ring();
    }
    AwaitedSignal &awaited = kernel.awaited[message.next<std::size_t>()];
    message(awaited.signal);
    awaited.conclude(message.next<AwaitedSignal::State>());
    run_.startup.ask_for_settling();
}

} // namespace danbi::runtime
