// A script that another rank has sent here to be run. It owns copies of its inputs and outputs.
#pragma once

#include "base/aligned_bytes.h"
#include "base/workspace.h"
#include "execution/script.h"
#include "execution/unit.h"

#include <functional>

namespace danbi::runtime {

class ProxyKernel;
class Run;

class RemoteBatch final : public Task {
public:
    explicit RemoteBatch(Run &run) : run_(run) {}

    // Allocates areas of these sizes for the script that has arrived, and returns its first kernel.
    ProxyKernel &prepare(std::span<const std::uint64_t> input_bytes,
                         std::span<const std::uint64_t> output_bytes);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    ScriptRun calls;
    std::function<void()> when_done; // This is called under the unit's lock.

private:
    ProxyKernel &kernel_of(std::size_t call) const;

    Run &run_;
    Workspace memory_;
};

} // namespace danbi::runtime
