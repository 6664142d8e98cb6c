#include "cluster/remote_batch.h"

#include "cluster/proxy_kernel.h"
#include "execution/worker.h"

#include <numeric>

namespace danbi::runtime {

ProxyKernel &RemoteBatch::kernel_of(std::size_t call) const
{
    return static_cast<ProxyKernel &>(*run_.kernels[calls.script.calls[call].kernel]);
}

ProxyKernel &RemoteBatch::prepare(std::span<const std::uint64_t> input_bytes,
                                  std::span<const std::uint64_t> output_bytes)
{
    const auto total = [](std::span<const std::uint64_t> sizes) {
        return std::transform_reduce(sizes.begin(), sizes.end(), std::uint64_t{0}, std::plus(), whole_lines);
    };
    char *place = memory_.at_least(total(input_bytes) + total(output_bytes));
    const auto lay_out = [&place](std::span<const std::uint64_t> sizes, Areas &areas) {
        for (const std::uint64_t size : sizes)
            areas.emplace_back(std::exchange(place, place + whole_lines(size)), size);
    };
    lay_out(input_bytes, calls.inputs);
    lay_out(output_bytes, calls.outputs);
    return kernel_of(0);
}

void RemoteBatch::run(Worker &worker)
{
    for (std::size_t call = 0; call < calls.script.calls.size(); ++call)
        calls.contexts.push_back(&kernel_of(call).take_context(worker));
    while (!calls.is_done()) {
        calls.run_row(worker);
        worker.poll();
    }
    for (std::size_t call = 0; call < calls.contexts.size(); ++call)
        kernel_of(call).give_back(*calls.contexts[call]);
}

Kernel &RemoteBatch::retire(Worker &)
{
    ProxyKernel &first = kernel_of(0);
    first.retire_batch();
    when_done();
    return first;
}

} // namespace danbi::runtime
