#include "app/studio/canvas/live/bottleneck.h"

#include "app/services/advice/bottleneck.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace danbi::studio {
namespace {

constexpr double worth_saying = 0.5; // of a queue's capacity
constexpr double long_ticket_wait = 0.25;

// The fullest queue on each side of a kernel.
struct Sides {
    std::optional<double> input;
    std::optional<double> output;
};

using SidesByKernel = std::unordered_map<std::string_view, Sides>;

SidesByKernel fullest_queues(const RunFigures &run)
{
    SidesByKernel sides;
    for (const QueueFigures &queue : run.queues)
        for (auto *side : {&sides[kernel_of(queue.to)].input, &sides[kernel_of(queue.from)].output})
            *side = std::max(side->value_or(0), queue.fill);
    return sides;
}

std::string percent(double share)
{
    return std::to_string(std::lround(100 * std::min(share, 1.0))) + "%";
}

Bottleneck blame(const KernelFigures &kernel, const Sides &sides, std::string reason)
{
    const std::string joint = reason.find(" and ") == std::string::npos ? " and " : ", and ";
    if (kernel.ticket_wait >= long_ticket_wait)
        reason += joint + "waits for a ticket " + percent(kernel.ticket_wait) + " of the time";
    else if (sides.input.value_or(0) >= worth_saying)
        reason += joint + "its input is " + percent(*sides.input) + " full";
    return {kernel.name, kernel.name + " is the bottleneck: " + reason + "."};
}

std::string reason_for(advice::Bottleneck::Cause cause, const KernelFigures &kernel)
{
    if (cause == advice::Bottleneck::Cause::work)
        return "it does " + percent(kernel.work_share) + " of the work";
    if (cause == advice::Bottleneck::Cause::outside)
        return "it waits for something outside the graph";
    return (kernel.blocking ? "it waits for something outside the graph, or computes, "
                            : "it is sequential and works ") +
           percent(kernel.workers) + " of the time";
}

} // namespace

bool keeps_up(const RunFigures &run)
{
    // The share covers the whole run and no blocking kernel, so it may miss a kernel that never rests now.
    constexpr double all_the_time = 0.97;
    const auto never_rests = [&](const KernelFigures &kernel) {
        return !kernel.clock && kernel.workers >= all_the_time * (kernel.parallel ? run.workers : 1);
    };
    return run.real_time_share && *run.real_time_share < all_the_time &&
           std::ranges::none_of(run.kernels, never_rests);
}

std::optional<Bottleneck> find_bottleneck(const RunFigures &run)
{
    if (keeps_up(run) || (run.has_clock && !run.real_time_share))
        return std::nullopt;
    SidesByKernel sides = fullest_queues(run);
    std::vector<advice::KernelLoad> loads;
    for (const KernelFigures &kernel : run.kernels) {
        const auto [input, output] = sides[kernel.name];
        const bool is_waiting = kernel.input_empty + kernel.output_full + kernel.ticket_wait > 0;
        loads.push_back({kernel.clock && kernel.blocking ? 0 : kernel.workers, kernel.parallel,
                         kernel.blocking, is_waiting ? input.value_or(1) - output.value_or(0) : 0});
    }
    const std::optional<advice::Bottleneck> found = advice::find_bottleneck(loads, run.workers);
    if (!found)
        return std::nullopt;
    const KernelFigures &kernel = run.kernels[found->kernel];
    return blame(kernel, sides[kernel.name], reason_for(found->cause, kernel));
}

} // namespace danbi::studio
