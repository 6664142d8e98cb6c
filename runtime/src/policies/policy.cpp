#include "policies/policy.h"

#include "base/error.h"
#include "policies/factories.h"

#include <algorithm>
#include <array>
#include <bit>

namespace danbi::runtime {

namespace {

constexpr Nanos answer_time = 200 * microsecond; // A victim reads its messages about once a slice.

constexpr std::array all_schedulers{
    Scheduler{"danbi", make_danbi},
    Scheduler{"qes-pss", make_qes_pss},
    Scheduler{"qes", make_qes},
    Scheduler{.name = "steal", .make_policies = make_random_stealing, .dispatches = true},
    Scheduler{.name = "steal-nearest", .make_policies = make_nearest_stealing, .dispatches = true},
    Scheduler{
        .name = "messages", .make_policies = make_lifo_messages, .dispatches = true, .patience = answer_time},
    Scheduler{.name = "messages-fifo",
              .make_policies = make_fifo_messages,
              .dispatches = true,
              .patience = answer_time},
    Scheduler{.name = "occupancy", .make_policies = make_occupancy, .dispatches = true},
    Scheduler{.name = "static",
              .make_policies = make_static,
              .dispatches = true,
              .plans = true,
              .patience = 250 * millisecond},
};

} // namespace

double GraphView::fill(QueueId queue) const
{
    return std::min(static_cast<double>(items(queue)) / static_cast<double>(capacity(queue)), 1.0);
}

// The default is a machine whose cores share caches in pairs, fours and so on.
std::size_t GraphView::distance(WorkerId from, WorkerId to) const
{
    return std::bit_width(from ^ to);
}

std::span<const Scheduler> schedulers()
{
    return all_schedulers;
}

const Scheduler &scheduler_named(std::string_view name)
{
    const auto *found = std::ranges::find(all_schedulers, name, &Scheduler::name);
    if (found == all_schedulers.end())
        throw Error(exit_invalid, "there is no scheduler '", name, "'; --scheduler takes one of ",
                    scheduler_names());
    return *found;
}

std::string scheduler_names()
{
    std::string names;
    for (const Scheduler &scheduler : all_schedulers)
        names += concat(names.empty() ? "" : ", ", scheduler.name);
    return names;
}

} // namespace danbi::runtime
