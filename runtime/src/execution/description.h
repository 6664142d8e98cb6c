// A graph and the settings of a run, as plain values.
#pragma once

#include "base/aligned_bytes.h"
#include "base/file_guard.h"
#include "base/machine.h"
#include "base/run_flags.h"
#include "execution/local_part.h"
#include "execution/settlement.h"
#include "policies/batch_sizing.h"

#include <danbi/loop.h>

#include <deque>
#include <functional>
#include <memory>

namespace danbi::runtime {

struct BufferDescription {
    const void *items;
    std::size_t item_size, count;
};

struct KernelDescription {
    struct BlockForm {
        danbi_function function;
        danbi_port_info port;
    };

    danbi_kernel_spec spec;
    AlignedBytes fields; // This is its FUNCTION_kernel struct, with params, rates and buffers filled in.
    std::vector<BufferDescription> buffers; // Only a kernel in the paper's style lists its buffers here.
    bool takes_path = false;
    bool uses_files = false; // One of its paths is not empty.
    bool is_host_port = false;
    std::string input_path; // This is the first file that it reads.

    // `settle` fills in the fields that depend on the descriptions of the inputs, and the settlement.
    std::function<void(void *fields, Settlement &)> settle;
    std::vector<std::size_t> described_outputs; // The kernel describes these itself, as it runs.
    Settlement settlement;
    std::unique_ptr<BlockForm> block_form; // If the kernel has taken that form, `spec` points into this.
};

inline bool has_rates(const KernelDescription &kernel)
{
    const Settlement &settlement = kernel.settlement;
    const bool is_settled = settlement.state == Settlement::State::settled && !settlement.fault;
    return kernel.spec.function->form == DANBI_BLOCK && settlement.state != Settlement::State::skipped &&
           (is_settled || !kernel.settle);
}

// Rates that are not known, as those of a dynamic kernel, count as 1.
inline InputRate input_rate(const KernelDescription &kernel, std::size_t input)
{
    InputRate rate;
    if (has_rates(kernel))
        std::memcpy(&rate, kernel.fields.data() + kernel.spec.function->inputs[input].rates, sizeof rate);
    return rate;
}

inline std::size_t output_rate(const KernelDescription &kernel, std::size_t output)
{
    std::size_t push = 1;
    if (has_rates(kernel))
        std::memcpy(&push, kernel.fields.data() + kernel.spec.function->outputs[output].rates, sizeof push);
    return push;
}

struct QueueDescription {
    std::string from, to;
    std::uint64_t capacity = 0; // With 0, the runtime chooses.
    bool feedback = false;
    std::vector<char> initial;
};

struct TicketDescription {
    std::string issuer;
    std::vector<std::string> servers;
};

struct LoopDescription {
    const danbi_loop *code;
    std::vector<std::string> kernels;
};

struct Description {
    std::deque<KernelDescription> kernels;
    std::vector<QueueDescription> queues;
    std::vector<TicketDescription> tickets;
    std::vector<LoopDescription> loops;
    FileGuard files;
    double latency = default_latency;
};

struct Settings {
    Placement placement;
    std::string scheduler = "danbi";
    bool strict = false;
    std::uint64_t memory_limit = std::uint64_t{1} << 30;
    Tuning tuning{placement.caches};
    bool paused = false;             // The run pauses once the init hooks have run.
    const LocalPart *part = nullptr; // It is null if this process runs the whole graph.
    std::optional<double> latency;   // It overrides the graph's.
    bool debug = false;              // Each call makes one firing, and keeps a record for a debugger.
};

} // namespace danbi::runtime
