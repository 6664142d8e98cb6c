// Asks kernels whether they take a change. Their hooks run on a thread of their own, so that one that hangs
// or crashes leaves the supervisor free to end the run in good order. Only the supervisor calls this.
#pragma once

#include "execution/live_values.h"

#include <atomic>
#include <optional>
#include <thread>

namespace danbi::runtime {

class Kernel;

class ChangeChecker {
public:
    ChangeChecker() = default;
    ~ChangeChecker();
    ChangeChecker(const ChangeChecker &) = delete;
    ChangeChecker &operator=(const ChangeChecker &) = delete;

    // Returns why the kernel refuses the values.
    std::optional<std::string> check(Kernel &kernel, const LiveValues &values);

    const Kernel *overdue() const { return is_running_.load() ? kernel_ : nullptr; }

private:
    const Kernel *kernel_ = nullptr;
    std::optional<std::string> refusal_; // The thread writes this before it clears `is_running_`.
    std::atomic<bool> is_running_{false};
    std::thread thread_;
};

} // namespace danbi::runtime
