#include "engine/settler.h"

#include "engine/assembly.h"
#include "execution/kernel.h"

#include <algorithm>
#include <numeric>

namespace danbi::runtime {

Settler::Settler(Run &run, Description &description)
    : run_(run),
      description_(description),
      netlist_(description, run.settings.placement.workers),
      pending_streams_(netlist_.queues.size())
{
    std::iota(pending_streams_.begin(), pending_streams_.end(), QueueId{0});
    std::vector<KernelId> wave = flow_.advance([](KernelId) { return false; });
    for (const KernelId kernel : wave)
        if (const std::optional<std::string> &fault = description.kernels[kernel].settlement.fault)
            throw Error(exit_invalid, *fault);
    for (KernelId kernel = 0; kernel < netlist_.kernels.size(); ++kernel)
        netlist_.read_rates(kernel);
    assemble(run, description, netlist_);
    admit(std::move(wave));
}

AwaitedSignal::State Settler::conclusion_of(const Awaited &awaited) const
{
    using enum AwaitedSignal::State;
    Kernel &kernel = *awaited.kernel;
    AwaitedSignal &signal = kernel.awaited[awaited.place];
    const Ring &ring = kernel.outputs[kernel.description.described_outputs[awaited.place]].ring;
    if (!kernel.is_proxy()) {
        const bool has_ended = ring.queues.front()->end.load() != never;
        if (ring.written.load() > ring.origin())
            signal.conclude(withheld);
        else if (has_ended)
            signal.conclude(run_.state() == DANBI_RUNNING ? withheld : abandoned);
    }
    // All ranks must start with the same waves, though another may be firing already.
    const AwaitedSignal::State state = signal.state.load();
    return run_.started() || state == given_in_init ? state : pending;
}

bool Settler::has_news() const
{
    if (!run_.startup.may_settle() || (!refused_.empty() && !run_.cancelled()))
        return false;
    return run_.startup.is_settling_due() || std::ranges::any_of(awaited_, [this](const Awaited &each) {
               return conclusion_of(each) != AwaitedSignal::State::pending;
           });
}

std::vector<KernelId> Settler::settle()
{
    run_.startup.begin_settling();
    std::erase_if(awaited_, [this](const Awaited &each) {
        const AwaitedSignal::State state = conclusion_of(each);
        if (state == AwaitedSignal::State::pending)
            return false;
        const AwaitedSignal &signal = each.kernel->awaited[each.place];
        flow_.conclude(each.kernel->index, each.kernel->description.described_outputs[each.place], state,
                       signal.is_given() ? signal.signal : danbi_signal{});
        return true;
    });
    // One rank alone may not skip a kernel, or it could be sent batches of it.
    std::vector<KernelId> wave = flow_.advance([this](KernelId kernel) {
        return run_.settings.part ? run_.cancelled() : run_.kernels[kernel]->is_called_off();
    });
    wave.insert(wave.end(), refused_.begin(), refused_.end());
    refused_.clear();
    const bool skips = is_refused(wave);
    if (skips && !run_.cancelled()) {
        refused_ = std::move(wave);
        run_.startup.ask_for_settling();
        return {};
    }
    if (!wave.empty())
        assemble_or_skip(wave, skips);
    admit(wave);
    return wave;
}

// Later faults are mostly echoes of the first.
bool Settler::is_refused(const std::vector<KernelId> &wave)
{
    for (const KernelId kernel : wave) {
        const KernelDescription &own = description_.kernels[kernel];
        if (own.settlement.fault && reports())
            run_.end_with(exit_invalid, {Event::Kind::failure, own.spec.name, *own.settlement.fault});
        if (own.settlement.fault)
            return true;
    }
    return false;
}

// Even kernels that are skipped need their units, in order to end.
void Settler::assemble_or_skip(const std::vector<KernelId> &wave, bool skips)
{
    for (const KernelId kernel : wave) {
        if (skips)
            flow_.skip(kernel);
        netlist_.read_rates(kernel);
    }
    try {
        assemble_late(run_, description_, netlist_, wave);
    } catch (const Error &error) {
        run_.end_with(error.status, {Event::Kind::failure, "", error.what()});
        assemble_or_skip(wave, true);
    }
}

void Settler::admit(std::vector<KernelId> wave)
{
    std::erase_if(pending_streams_, [this](QueueId queue) {
        const auto &[state, signal] = flow_.stream(queue);
        if (state == SignalFlow::Stream::State::described) {
            run_.signals[queue].signal = signal;
            run_.signals[queue].conclude(AwaitedSignal::State::given);
        }
        if (state == SignalFlow::Stream::State::abandoned)
            run_.signals[queue].conclude(AwaitedSignal::State::abandoned);
        return state != SignalFlow::Stream::State::pending;
    });
    std::ranges::sort(wave);
    std::vector<Kernel *> kernels;
    for (const KernelId index : wave) {
        Kernel &kernel = *kernels.emplace_back(run_.kernels[index].get());
        for (const std::string &warning : kernel.description.settlement.warnings)
            if (reports())
                run_.log.add({Event::Kind::warning, kernel.name, warning});
        for (std::size_t place = 0; !kernel.is_skipped() && place < kernel.awaited.size(); ++place)
            awaited_.push_back({&kernel, place});
    }
    run_.startup.add_wave(kernels);
}

} // namespace danbi::runtime
