// A batch that another rank has sent here to be run. It owns copies of its windows.
#pragma once

#include "kernels/batch.h"

#include <functional>

namespace danbi::runtime {

class RemoteKernel;
class Run;

class GuestBatch final : public Task {
public:
    explicit GuestBatch(Run &run) : run_(run) {}

    // Gives the first kernel, and makes the windows.
    RemoteKernel &prepare(std::vector<StageCall> wanted);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    std::vector<StageCall> calls; // afterwards as they were made: all their firings, or none
    std::vector<std::span<char>> inputs, outputs;
    std::function<void()> when_done; // under the unit's lock

private:
    RemoteKernel &kernel_of(const StageCall &call) const;
    bool make(StageCall &call, std::span<const std::span<char>> read,
              std::span<const std::span<char>> written, Worker &worker) const;

    Run &run_;
    std::vector<std::span<char>> between_; // after each stage but the last
    AlignedBytes memory_;
};

} // namespace danbi::runtime
