#include "kernels/guest_batch.h"

#include "kernels/remote_kernel.h"
#include "scheduling/worker.h"

#include <numeric>

namespace danbi::runtime {

RemoteKernel &GuestBatch::kernel_of(std::size_t call) const
{
    return static_cast<RemoteKernel &>(*run_.kernels[script.calls[call].kernel]);
}

RemoteKernel &GuestBatch::prepare(std::span<const std::uint64_t> input_bytes,
                                  std::span<const std::uint64_t> output_bytes)
{
    const auto total = [](std::span<const std::uint64_t> sizes) {
        return std::transform_reduce(sizes.begin(), sizes.end(), std::uint64_t{0}, std::plus(), whole_lines);
    };
    char *place = memory_.at_least(total(input_bytes) + total(output_bytes));
    const auto lay_out = [&place](std::span<const std::uint64_t> sizes, Areas &areas) {
        areas.clear();
        for (const std::uint64_t size : sizes)
            areas.emplace_back(std::exchange(place, place + whole_lines(size)), size);
    };
    lay_out(input_bytes, inputs);
    lay_out(output_bytes, outputs);
    return kernel_of(0);
}

void GuestBatch::run(Worker &worker)
{
    contexts_.clear();
    const auto context_for = [&](std::size_t call) -> BlockContext & {
        return *contexts_.emplace_back(&kernel_of(call).take_context(worker));
    };
    script.perform(inputs, outputs, context_for, worker);
    for (std::size_t call = 0; call < contexts_.size(); ++call)
        kernel_of(call).give_back(*contexts_[call]);
}

Kernel &GuestBatch::retire(Worker &)
{
    RemoteKernel &first = kernel_of(0);
    --first.in_flight_;
    when_done();
    return first;
}

} // namespace danbi::runtime
