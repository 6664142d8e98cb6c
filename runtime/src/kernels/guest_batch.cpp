#include "kernels/guest_batch.h"

#include "kernels/remote_kernel.h"
#include "scheduling/worker.h"

namespace danbi::runtime {

RemoteKernel &GuestBatch::kernel_of(const StageCall &call) const
{
    return static_cast<RemoteKernel &>(*run_.kernels[call.kernel]);
}

RemoteKernel &GuestBatch::prepare(std::vector<StageCall> wanted)
{
    calls = std::move(wanted);
    RemoteKernel &first = kernel_of(calls.front());
    std::vector<std::size_t> sizes;
    for (std::size_t i = 0; i < first.inputs.size(); ++i) {
        const auto [pop, peek] = input_rate(first.description, i);
        sizes.push_back(((calls.front().firings - 1) * pop + peek) * first.inputs[i].item_size);
    }
    for (const StageCall &call : calls) {
        const RemoteKernel &kernel = kernel_of(call);
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
            sizes.push_back(call.firings * output_rate(kernel.description, i) * kernel.outputs[i].item_size);
    }

    const auto aligned = [](std::size_t size) { return (size + cache_line - 1) / cache_line * cache_line; };
    std::size_t total = 0;
    for (const std::size_t size : sizes)
        total += aligned(size);
    char *place = memory_.at_least(total);
    inputs.clear();
    between_.clear();
    outputs.clear();
    for (const std::size_t size : sizes) {
        (inputs.size() < first.inputs.size()  ? inputs
         : between_.size() + 1 < calls.size() ? between_
                                              : outputs)
            .emplace_back(place, size);
        place += aligned(size);
    }
    return first;
}

bool GuestBatch::make(StageCall &call, std::span<const std::span<char>> read,
                      std::span<const std::span<char>> written, Worker &worker) const
{
    RemoteKernel &kernel = kernel_of(call);
    if (run_.cancelled())
        return false;
    BlockContext &context = kernel.take_context(worker);
    for (std::size_t i = 0; i < read.size(); ++i)
        context.set_field(kernel.function.inputs[i].field, read[i].data());
    for (std::size_t i = 0; i < written.size(); ++i)
        context.set_field(kernel.function.outputs[i].field, written[i].data());
    worker.enter(kernel);
    const std::uint64_t made = kernel.has_failed() ? 0 : context.fire(call.first, call.firings).firings;
    call.duration = worker.leave();
    worker.count(kernel, made, worker.entered_at(), call.duration);
    kernel.give_back(context);
    return made == call.firings;
}

void GuestBatch::run(Worker &worker)
{
    bool is_whole = true;
    for (std::size_t i = 0; is_whole && i < calls.size(); ++i)
        is_whole = make(calls[i], i == 0 ? inputs : std::span(&between_[i - 1], 1),
                        i == between_.size() ? outputs : std::span(&between_[i], 1), worker);
    for (StageCall &call : calls)
        call.firings = is_whole ? call.firings : 0;
}

Kernel &GuestBatch::retire(Worker &)
{
    RemoteKernel &first = kernel_of(calls.front());
    --first.in_flight_;
    when_done();
    return first;
}

} // namespace danbi::runtime
