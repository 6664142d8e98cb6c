// Four causes, in order: a blocking kernel that never rests, a sequential one that never does,
// a wait for the world outside the graph, and plain work.
#include "app/studio/canvas/live/bottleneck.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace danbi::studio {
namespace {

constexpr double saturated = 0.85;   // of the one worker that a sequential kernel can use
constexpr double mostly_idle = 0.15; // workers, of all kernels together
constexpr double worth_saying = 0.5; // of a queue's capacity
constexpr double long_ticket_wait = 0.25;

// The fullest queue on each side of a kernel.
struct Sides {
    std::optional<double> input;
    std::optional<double> output;

    // Near 1 if items pile up before the kernel and those after it go hungry.
    double pressure() const { return input.value_or(1) - output.value_or(0); }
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

template <typename Measure>
const KernelFigures &highest(const RunFigures &run, Measure measure)
{
    return *std::ranges::max_element(run.kernels, {}, measure);
}

} // namespace

std::optional<Bottleneck> find_bottleneck(const RunFigures &run)
{
    if (run.kernels.empty())
        return std::nullopt;
    SidesByKernel sides = fullest_queues(run);

    const auto blocked = [](const KernelFigures &kernel) { return kernel.blocking ? kernel.workers : 0; };
    if (const auto &kernel = highest(run, blocked); blocked(kernel) >= saturated)
        return blame(kernel, sides[kernel.name],
                     "it waits for something outside the graph, or computes, " + percent(kernel.workers) +
                         " of the time");

    const auto serial_load = [](const KernelFigures &kernel) { return kernel.parallel ? 0 : kernel.workers; };
    if (const auto &kernel = highest(run, serial_load); run.workers > 1 && serial_load(kernel) >= saturated)
        return blame(kernel, sides[kernel.name],
                     "it is sequential and works " + percent(kernel.workers) + " of the time");

    const KernelFigures &busiest = highest(run, &KernelFigures::workers);
    if (busiest.workers <= mostly_idle * busiest.work_share) {
        const auto holds_back = [&](const KernelFigures &kernel) {
            const bool is_waiting = kernel.input_empty + kernel.output_full + kernel.ticket_wait > 0;
            return is_waiting ? sides[kernel.name].pressure() : 0;
        };
        if (const auto &kernel = highest(run, holds_back); holds_back(kernel) >= worth_saying)
            return blame(kernel, sides[kernel.name], "it waits for something outside the graph");
    }

    if (busiest.workers == 0)
        return std::nullopt;
    return blame(busiest, sides[busiest.name], "it does " + percent(busiest.work_share) + " of the work");
}

} // namespace danbi::studio
