#include "engine/change_checker.h"

#include "execution/kernel.h"
#include "execution/kernel_changes.h"

namespace danbi::runtime {

ChangeChecker::~ChangeChecker()
{
    if (thread_.joinable())
        thread_.join();
}

std::optional<std::string> ChangeChecker::check(Kernel &kernel, const LiveValues &values)
{
    if (!kernel.function.check_change)
        return kernel.changes->check(values);
    const auto no_answer = [this] {
        return concat("'", kernel_->name, "' does not return from its check_change");
    };
    if (overdue())
        return no_answer();
    if (thread_.joinable())
        thread_.join();

    kernel_ = &kernel;
    is_running_.store(true);
    try {
        thread_ = std::thread([this, &kernel, values] {
            refusal_ = kernel.changes->check(values);
            is_running_.store(false);
            kernel.run.doorbell.ring();
        });
    } catch (const std::system_error &error) {
        is_running_.store(false);
        return concat("there is no thread to check the change of '", kernel.name, "': ", error.what());
    }
    // Devices are served meanwhile. A thread that has crashed waits five seconds for the supervisor's report.
    for (const Nanos deadline = now() + 3 * second; overdue() && now() < deadline;)
        kernel.run.descriptors.poll({}, 100 * millisecond);
    kernel.run.doorbell.ring(); // It may have rung for other news too.
    return overdue() ? no_answer() : refusal_;
}

} // namespace danbi::runtime
