// Simulations and advice for workloads whose answers can be worked out by hand.
#include "app/services/advice/advice.h"

#include <gmock/gmock.h>

namespace danbi::advice {
namespace {

constexpr std::uint64_t items = 2000;

// read -> first -> second -> write, at 0.1, 4, 3.8 and 0.1 ms an item.
Workload pipeline(bool second_is_parallel = true)
{
    std::vector<Stage> stages{
        {.name = "read", .firings = items, .seconds = 0.2},
        {.name = "first", .parallel = true, .firings = items, .seconds = 8},
        {.name = "second", .parallel = second_is_parallel, .firings = items, .seconds = 7.6},
        {.name = "write", .firings = items, .seconds = 0.2}};
    std::vector<Link> links;
    for (std::size_t i = 1; i < stages.size(); ++i)
        links.push_back({.writer = i - 1,
                         .reader = i,
                         .from = stages[i - 1].name + ".out",
                         .to = stages[i].name + ".in",
                         .capacity = 4096,
                         .pushed = items,
                         .popped = items});
    return {stages, links};
}

double seconds(const Workload &workload, int workers)
{
    return simulate(workload, {workers}).seconds;
}

TEST(Simulation, EverySchedulerDoesAllTheWorkAndSharesItOut)
{
    for (const std::string &scheduler : scheduler_names()) {
        SCOPED_TRACE(scheduler);
        EXPECT_NEAR(simulate(pipeline(), {1, scheduler}).seconds, 16, 0.1);
        const Prediction eight = simulate(pipeline(), {8, scheduler});
        EXPECT_THAT(eight.seconds, testing::AllOf(testing::Ge(2), testing::Lt(3)));
        EXPECT_NEAR(eight.stats().breakdown.kernel_seconds, 16, 0.01);
        EXPECT_EQ(eight.stats().queues.back().popped, items);
        EXPECT_GE(simulate(pipeline(), {most_workers, scheduler}).seconds, 0.2);
    }
}

TEST(Simulation, SmallQueuesAndSlowHardwareCostTime)
{
    Workload cramped = pipeline();
    for (Link &link : cramped.links)
        link.capacity = 2;
    EXPECT_GT(seconds(cramped, 16), 2 * seconds(pipeline(), 16));

    const auto with_messages = [](const Hardware &hardware) {
        return simulate(pipeline(), {16, "messages", hardware}).seconds;
    };
    EXPECT_GT(with_messages({.message_nanoseconds = 1e6}), 1.1 * with_messages({}));
    EXPECT_GT(with_messages({.line_nanoseconds = 1e5}), 1.1 * with_messages({}));
}

TEST(Simulation, ACycleWithOneItemTakesAsLongOnAnyMachine)
{
    Workload cycle = pipeline();
    cycle.links.push_back({.writer = 2,
                           .reader = 1,
                           .capacity = 16,
                           .feedback = true,
                           .initial = 1,
                           .pushed = items,
                           .popped = items});
    EXPECT_NEAR(seconds(cycle, 32), 15.6, 0.2);
    EXPECT_EQ(advise(cycle, {.workers = {}}).useful_workers, 1);
}

TEST(Simulation, UnevenFiringsAddUpToTheMeasuredTime)
{
    const Workload few({{.name = "alone", .firings = 3, .seconds = 1, .histogram = {1, 0, 1, 0, 0, 1}}}, {});
    EXPECT_NEAR(seconds(few, 1), 1, 1e-3);
}

TEST(Advice, NamesTheSerialKernelAndWhereWorkersAreWasted)
{
    const Advice advice = advise(pipeline(false), {.workers = {2, 40}});
    EXPECT_EQ(advice.bottleneck, "second");
    EXPECT_EQ(advice.useful_workers, 3);
    EXPECT_NEAR(advice.forecasts[0].seconds, 8, 0.8);
    EXPECT_NEAR(advice.forecasts[1].seconds, 7.6, 0.1);
    EXPECT_NEAR(advice.forecasts[1].stealing_seconds, 7.6, 0.01);
}

TEST(Advice, ItsCapacitiesAreSmallAndKeepTheSpeed)
{
    Workload sized = pipeline();
    const std::vector<Capacity> capacities = advise(sized, {.workers = {}, .sized_for = 16}).capacities;
    ASSERT_EQ(capacities.size(), 3);
    for (std::size_t i = 0; i < capacities.size(); ++i) {
        EXPECT_LT(capacities[i].advised, 64);
        sized.links[i].capacity = capacities[i].advised;
    }
    EXPECT_LT(seconds(sized, 16), 1.05 * seconds(pipeline(), 16));

    sized.stages[0].dynamic = true;
    sized.stages[0].firings = 1234;
    EXPECT_EQ(advise(sized, {.workers = {}, .sized_for = 16}).capacities.size(), 2);
}

TEST(WhatIf, AKernelIsFasterOrParallel)
{
    Workload faster = pipeline(false), parallel = faster;
    faster.speed_up("second", 2);
    parallel.make_parallel("second");
    EXPECT_NEAR(seconds(faster, 16), 3.8, 0.1);
    EXPECT_NEAR(seconds(parallel, 16), 1, 0.05);
    EXPECT_THROW(faster.speed_up("third", 2), Error);
}

TEST(WhatIf, CollapsedKernelsAreAsSerialAsAnyOfThem)
{
    Workload workload = pipeline(false);
    EXPECT_THROW(workload.collapse({"read", "write"}), Error);
    workload.collapse({"first", "second"});
    EXPECT_EQ(advise(workload, {.workers = {}}).bottleneck, "first+second");
    EXPECT_NEAR(seconds(workload, 16), 15.6, 0.1);
}

} // namespace
} // namespace danbi::advice
