// From counters to figures, and from figures to the bottleneck.
#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/live/units.h"

#include <gtest/gtest.h>

namespace danbi::studio {
namespace {

// a -> b -> c
RunFigures chain(std::array<double, 3> workers, double first_fill, double second_fill,
                 bool b_is_parallel = true)
{
    launch::RunStats stats{.workers = 4,
                           .seconds = 1,
                           .queues = {{.from = "a.out", .to = "b.in", .fill_seconds = first_fill},
                                      {.from = "b.out", .to = "c.in", .fill_seconds = second_fill}}};
    for (std::size_t i = 0; i < workers.size(); ++i) {
        const double active = std::min(1.0, workers[i]);
        stats.kernels.push_back({.name = {char('a' + i)},
                                 .parallel = i == 1 && b_is_parallel,
                                 .work_seconds = workers[i],
                                 .active_seconds = active,
                                 .empty_seconds = 1 - active});
    }
    return measure({}, stats);
}

std::string sentence(const RunFigures &run)
{
    return find_bottleneck(run).value_or(Bottleneck()).sentence;
}

TEST(Bottleneck, IsTheKernelWithTheMostWork)
{
    EXPECT_EQ(sentence(chain({0.5, 3, 0.5}, 0.97, 0)),
              "b is the bottleneck: it does 75% of the work and its input is 97% full.");
    EXPECT_EQ(sentence(chain({0.5, 3, 0.5}, 0, 0)), "b is the bottleneck: it does 75% of the work.");
}

TEST(Bottleneck, IsASaturatedSequentialKernelEvenIfAnotherWorksMore)
{
    EXPECT_EQ(sentence(chain({0.1, 2, 0.98}, 0.9, 0.95)),
              "c is the bottleneck: it is sequential and works 98% of the time, and its input is 95% full.");
}

TEST(Bottleneck, IsWhoeverWaitsForTheOutsideWhenWorkersIdle)
{
    EXPECT_EQ(sentence(chain({0.001, 0.02, 0.001}, 0, 0)),
              "a is the bottleneck: it waits for something outside the graph.");
    EXPECT_EQ(find_bottleneck(chain({0.02, 0.001, 0.001}, 1, 1, false)).value().kernel, "c");
}

TEST(Bottleneck, NamesALongTicketWait)
{
    RunFigures run = chain({0.1, 1.2, 0.1}, 1, 0);
    run.kernels[1].ticket_wait = 0.6;
    EXPECT_EQ(sentence(run),
              "b is the bottleneck: it does 86% of the work and waits for a ticket 60% of the time.");
}

TEST(Bottleneck, IsNobodyWhileTheGraphKeepsUpWithItsClock)
{
    RunFigures run = chain({0.01, 0.3, 0.01}, 1, 0, false);
    run.has_clock = true;
    EXPECT_EQ(sentence(run), ""); // The run is too short to judge.
    run.real_time_share = 0.3;
    EXPECT_TRUE(keeps_up(run));
    EXPECT_EQ(sentence(run), "");
    run.real_time_share = 1.4;
    EXPECT_TRUE(sentence(run).starts_with("b is the bottleneck"));

    // A device that sleeps in its driver is the clock itself, but any other kernel that never rests is not.
    run.real_time_share = 0.3;
    run.kernels[2].workers = 1;
    run.kernels[2].blocking = run.kernels[2].clock = true;
    EXPECT_EQ(sentence(run), "");
    run.kernels[2].clock = false;
    EXPECT_TRUE(sentence(run).starts_with("c is the bottleneck"));
}

TEST(Bottleneck, IsNobodyBeforeAnythingHappened)
{
    EXPECT_FALSE(find_bottleneck({}));
    EXPECT_FALSE(find_bottleneck(measure({}, {.kernels = {{.name = "a"}}})));
}

// The queue is full and fused for the first second, and empty from then on.
launch::RunStats sample_at(int tick)
{
    const int early = std::min(tick, 20);
    return {.seconds = tick / 20.0,
            .queues = {{.to = "b.in",
                        .item_size = 8,
                        .pushed = 50U * tick,
                        .fused_items = 50U * early,
                        .fill_seconds = early / 20.0}}};
}

TEST(LiveRun, ShowsThePresentWhileRunningAndTheMeansAfterwards)
{
    LiveRun run;
    run.feed(launch::Hello{});
    for (int tick = 1; tick <= 80; ++tick) {
        run.feed(launch::Sample{sample_at(tick)});
        EXPECT_TRUE(tick > 20 || run.queue_into("b.in")->fused);
    }
    EXPECT_EQ(run.queue_into("b.in")->fill, 0);
    EXPECT_FALSE(run.queue_into("b.in")->fused);
    EXPECT_DOUBLE_EQ(run.queue_into("b.in")->bytes_per_second, 8000);

    run.feed(launch::End{sample_at(80)});
    EXPECT_FALSE(run.is_running());
    EXPECT_DOUBLE_EQ(run.queue_into("b.in")->fill, 0.25);
    run.feed(launch::Hello{});
    EXPECT_EQ(run.queue_into("b.in"), nullptr);
}

TEST(LiveRun, KeepsABoundedHistoryOfTheWholeRun)
{
    LiveRun run;
    for (int tick = 1; tick <= 1500; ++tick)
        run.feed(launch::Sample{sample_at(tick)});
    const std::vector<float> history = run.fill_history("b.in");
    ASSERT_LE(history.size(), LiveRun::history_length);
    EXPECT_FLOAT_EQ(history.front(), 1);
    EXPECT_FLOAT_EQ(history.back(), 0);
}

TEST(Units, KeepTwoOrThreeDigits)
{
    EXPECT_EQ(format_rate(4100), "4.1 k/s");
    EXPECT_EQ(format_rate(999'700), "1.0 M/s");
    EXPECT_EQ(format_rate(0), "0 /s");
    EXPECT_EQ(format_count(7), "7");
    EXPECT_EQ(format_byte_rate(164e6), "164 MB/s");
    EXPECT_EQ(format_duration(88e-6), "88 µs");
}

} // namespace
} // namespace danbi::studio
