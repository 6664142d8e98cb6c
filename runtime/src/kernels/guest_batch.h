// A script that another rank has sent here to be performed. It owns copies of its inputs and outputs.
#pragma once

#include "base/aligned_bytes.h"
#include "base/workspace.h"
#include "kernels/script.h"
#include "scheduling/unit.h"

namespace danbi::runtime {

class RemoteKernel;
class Run;

class GuestBatch final : public Task {
public:
    explicit GuestBatch(Run &run) : run_(run) {}

    // Once the script is there. Makes areas of these sizes, and gives the first kernel.
    RemoteKernel &prepare(std::span<const std::uint64_t> input_bytes,
                          std::span<const std::uint64_t> output_bytes);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    Script script;
    Areas inputs, outputs;
    std::function<void()> when_done; // under the unit's lock

private:
    RemoteKernel &kernel_of(std::size_t call) const;

    Run &run_;
    Workspace memory_;
    std::vector<BlockContext *> contexts_; // of the calls so far
};

} // namespace danbi::runtime
