#include "engine/signal_flow.h"

#include "base/components.h"
#include "base/text.h"

#include <algorithm>
#include <set>

namespace danbi::runtime {

Settlement blank_settlement(const KernelDescription &kernel)
{
    return {.inputs = std::vector<Settlement::Input>(kernel.spec.function->input_count),
            .outputs = std::vector<danbi_signal>(kernel.spec.function->output_count),
            .output_deals = std::vector<std::vector<streams::Deal>>(kernel.spec.function->output_count)};
}

SignalFlow::SignalFlow(Description &description, const GraphShape &shape)
    : description_(description), shape_(shape), streams_(shape.queues.size())
{
    for (KernelDescription &kernel : description.kernels)
        kernel.settlement = blank_settlement(kernel);
    std::vector<std::size_t> place_of(shape.components.size(), SIZE_MAX);
    for (const KernelId kernel : upstream_first(shape.components)) {
        std::size_t &place = place_of[shape.components[kernel]];
        if (place == SIZE_MAX) {
            place = waiting_.size();
            waiting_.emplace_back();
        }
        waiting_[place].push_back(kernel);
    }
}

void SignalFlow::conclude(KernelId kernel, std::size_t output, AwaitedSignal::State state,
                          const danbi_signal &given)
{
    for (const QueueId queue : shape_.kernels[kernel].outputs) {
        Stream &stream = streams_[queue];
        if (shape_.queues[queue].output == output)
            stream = {state == AwaitedSignal::State::abandoned ? Stream::State::abandoned
                                                               : Stream::State::described,
                      state == AwaitedSignal::State::withheld ? stream.signal : given};
    }
}

bool SignalFlow::is_waiting(KernelId kernel) const
{
    return description_.kernels[kernel].settlement.state == Settlement::State::waiting;
}

// The host must be able to wait at one of the graph's outputs, and to close it, from the start.
bool SignalFlow::has_input(KernelId kernel, Stream::State state) const
{
    return !description_.kernels[kernel].is_host_port &&
           std::ranges::any_of(shape_.kernels[kernel].inputs,
                               [&](QueueId queue) { return streams_[queue].state == state; });
}

bool SignalFlow::waits_for_outside(KernelId kernel) const
{
    return has_input(kernel, Stream::State::pending) &&
           std::ranges::any_of(shape_.kernels[kernel].inputs, [&](QueueId queue) {
               const KernelId writer = shape_.queues[queue].writer;
               return streams_[queue].state == Stream::State::pending &&
                      (!is_waiting(writer) || shape_.components[writer] != shape_.components[kernel]);
           });
}

// The best informed kernel of a cycle is settled next.
int SignalFlow::ignorance_of(KernelId kernel) const
{
    const auto tells_something = [this](QueueId queue) {
        return streams_[queue].state == Stream::State::described && says_anything(streams_[queue].signal);
    };
    if (!has_input(kernel, Stream::State::pending))
        return 0;
    return std::ranges::any_of(shape_.kernels[kernel].inputs, tells_something) ? 1 : 2;
}

std::vector<KernelId> SignalFlow::advance(const std::function<bool(KernelId)> &is_unwanted)
{
    std::vector<KernelId> wave;
    const auto is_lost = [&](KernelId kernel) {
        return is_unwanted(kernel) || has_input(kernel, Stream::State::abandoned);
    };
    for (std::vector<KernelId> &members : waiting_) {
        if (std::ranges::none_of(members, is_lost)) {
            advance_component(members, wave);
            continue;
        }
        for (const KernelId kernel : std::exchange(members, {}))
            skip(wave.emplace_back(kernel));
    }
    std::erase_if(waiting_, [](const std::vector<KernelId> &members) { return members.empty(); });
    return wave;
}

void SignalFlow::advance_component(std::vector<KernelId> &members, std::vector<KernelId> &wave)
{
    if (std::ranges::any_of(members, [this](KernelId kernel) { return waits_for_outside(kernel); }))
        return;
    // A kernel's ignorance only falls, so its older entries come up after it has been settled.
    std::set<std::pair<int, KernelId>> candidates;
    for (const KernelId kernel : members)
        candidates.emplace(ignorance_of(kernel), kernel);
    std::vector<KernelId> ill_informed;
    for (bool must_wait = false; !must_wait && !candidates.empty();) {
        const auto [ignorance, kernel] = candidates.extract(candidates.begin()).value();
        if (!is_waiting(kernel))
            continue;
        if (ignorance > 0)
            ill_informed.push_back(kernel);
        settle(wave.emplace_back(kernel));
        for (const QueueId queue : shape_.kernels[kernel].outputs) {
            const KernelId reader = shape_.queues[queue].reader;
            if (shape_.components[reader] == shape_.components[kernel] && is_waiting(reader)) {
                candidates.emplace(ignorance_of(reader), reader);
                must_wait = must_wait || streams_[queue].state == Stream::State::pending;
            }
        }
    }
    std::erase_if(members, [this](KernelId kernel) { return !is_waiting(kernel); });
    for (const KernelId kernel : ill_informed)
        review(kernel);
}

Settlement SignalFlow::work_out(KernelId kernel, void *fields) const
{
    const KernelDescription &own = description_.kernels[kernel];
    Settlement settlement = blank_settlement(own);
    settlement.state = Settlement::State::settled;
    for (const QueueId queue : shape_.kernels[kernel].inputs) {
        if (streams_[queue].state != Stream::State::described)
            continue;
        const auto &ends = shape_.queues[queue];
        settlement.inputs[ends.input].signal = streams_[queue].signal;
        settlement.inputs[ends.input].deals =
            description_.kernels[ends.writer].settlement.output_deals[ends.output];
    }
    if (own.settle)
        own.settle(fields, settlement);
    for (std::size_t output = 0; output < settlement.outputs.size() && !settlement.fault; ++output)
        if (!is_valid(settlement.outputs[output]))
            settlement.fault =
                concat(own.spec.name, ".", own.spec.function->outputs[output].name,
                       " has a sample rate that is negative, or a frequency that is not finite");
    return settlement;
}

void SignalFlow::settle(KernelId kernel)
{
    KernelDescription &own = description_.kernels[kernel];
    own.settlement = work_out(kernel, own.fields.data());
    for (const QueueId queue : shape_.kernels[kernel].outputs) {
        const std::size_t output = shape_.queues[queue].output;
        const bool is_awaited = std::ranges::count(own.described_outputs, output) > 0;
        streams_[queue] = {is_awaited ? Stream::State::pending : Stream::State::described,
                           own.settlement.outputs[output]};
    }
}

// What has come round a cycle can no longer change the kernel, but it may contradict the other inputs.
void SignalFlow::review(KernelId kernel)
{
    KernelDescription &own = description_.kernels[kernel];
    AlignedBytes copy;
    const std::size_t size = own.spec.function->kernel_size;
    std::memcpy(copy.at_least(size), own.fields.data(), size);
    const Settlement informed = work_out(kernel, copy.data());
    Settlement &kept = own.settlement;
    if (!kept.fault)
        kept.fault = informed.fault;
    for (const std::string &warning : informed.warnings)
        if (std::ranges::count(kept.warnings, warning) == 0)
            kept.warnings.push_back(warning);
    for (std::size_t input = 0; input < kept.inputs.size(); ++input)
        if (!says_anything(kept.inputs[input].signal))
            kept.inputs[input].signal = informed.inputs[input].signal;
}

void SignalFlow::skip(KernelId kernel)
{
    KernelDescription &own = description_.kernels[kernel];
    own.settlement = blank_settlement(own);
    own.settlement.state = Settlement::State::skipped;
    for (const QueueId queue : shape_.kernels[kernel].outputs)
        streams_[queue] = {Stream::State::abandoned};
}

void estimate_rates(Description &description)
{
    const Netlist netlist(description, 1);
    SignalFlow flow(description, netlist);
    for (std::vector<KernelId> wave; !(wave = flow.advance([](KernelId) { return false; })).empty();)
        for (const KernelId kernel : wave)
            for (const std::size_t output : description.kernels[kernel].described_outputs)
                flow.conclude(kernel, output, AwaitedSignal::State::withheld, {});
}

} // namespace danbi::runtime
