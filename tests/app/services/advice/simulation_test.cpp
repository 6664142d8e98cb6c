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

// source -> left and right -> sum -> sink. The three in the middle take `nanoseconds` an item each.
Workload diamond(double nanoseconds)
{
    constexpr std::uint64_t count = 4'000'000;
    std::vector<Stage> stages;
    for (const char *name : {"source", "left", "right", "sum", "sink"})
        stages.push_back(
            {.name = name, .parallel = true, .firings = count, .seconds = nanoseconds * count / 1e9});
    stages.front().seconds = stages.back().seconds = 1e-5;
    std::vector<Link> links;
    for (const auto &[writer, reader] : {std::pair(0U, 1U), {0, 2}, {1, 3}, {2, 3}, {3, 4}})
        links.push_back({.writer = writer,
                         .reader = reader,
                         .from = stages[writer].name + ".out",
                         .item_size = 4,
                         .capacity = 1 << 17,
                         .pushed = count,
                         .popped = count});
    return {stages, links};
}

std::vector<bool> fused_queues(const Workload &workload, const std::string &scheduler = "danbi")
{
    const Prediction prediction = simulate(workload, {4, scheduler});
    std::vector<bool> fused;
    for (const launch::QueueStats &queue : prediction.stats().queues)
        fused.push_back(queue.fused_items > 0);
    return fused;
}

TEST(Simulation, FusesARegionWhereTheRuntimeWould)
{
    using testing::ElementsAre;
    EXPECT_THAT(fused_queues(diamond(5)), ElementsAre(false, false, true, true, false));
    EXPECT_THAT(fused_queues(diamond(100)), testing::Each(false));
    // A static plan has no regions, so only the chain from the sum to the sink is left.
    EXPECT_THAT(fused_queues(diamond(5), "static"), ElementsAre(false, false, false, false, true));
}

TEST(Simulation, TheBoundariesOfARegionFollowEachOther)
{
    const Trial trial{64, "danbi", {.line_nanoseconds = 0}};
    Workload region = diamond(10);
    EXPECT_LT(simulate(region, trial).seconds, region.work_seconds() / 32);
    // At 64 workers the queues allow batches of 1,024 items, so a tenth of each is now its boundary.
    region.links[2].overlap = 102;
    EXPECT_NEAR(simulate(region, trial).seconds, region.work_seconds() / 10, region.work_seconds() / 100);
}

// One item goes round, so each call makes one firing however large a call is planned.
TEST(Simulation, OfATightLoopMakesFewCallsAndStillGivesItsTime)
{
    constexpr std::uint64_t laps = 1'000'000'000;
    const auto link = [](std::size_t writer, std::size_t reader, bool feedback) {
        return Link{.writer = writer,
                    .reader = reader,
                    .from = std::to_string(writer),
                    .to = std::to_string(reader),
                    .capacity = 1024,
                    .feedback = feedback,
                    .initial = feedback ? 1U : 0U,
                    .pushed = laps,
                    .popped = laps};
    };
    Workload loop(
        {{.name = "add", .firings = laps, .seconds = 2}, {.name = "fade", .firings = laps, .seconds = 3}},
        {link(0, 1, false), link(1, 0, true)});
    for (const int workers : {1, 256}) {
        loop.links[1].closes_fused_cycle = workers > 1;
        const Prediction prediction = simulate(loop, {.workers = workers, .keeps_timeline = true});
        EXPECT_NEAR(prediction.seconds, 5, 0.25);
        std::size_t calls = 0;
        for (const launch::Message &message : prediction.messages)
            if (const auto *own = std::get_if<launch::Calls>(&message))
                calls += own->calls.size();
        EXPECT_LT(calls, 100'000);
    }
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
