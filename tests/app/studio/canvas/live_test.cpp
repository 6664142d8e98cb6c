// From counters to figures, and from figures to the verdict.
#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/live/units.h"

#include <gtest/gtest.h>

namespace danbi::studio {
namespace {

// a -> b -> c, on four workers, as statistics were before they told CPU time.
launch::RunStats chain(std::array<double, 3> workers, double first_fill, double second_fill,
                       double seconds = 1)
{
    launch::RunStats stats{
        .workers = 4,
        .seconds = seconds,
        .queues = {{.from = "a.out", .to = "b.in", .fill_seconds = first_fill * seconds},
                   {.from = "b.out", .to = "c.in", .fill_seconds = second_fill * seconds}}};
    for (std::size_t i = 0; i < workers.size(); ++i) {
        const double active = std::min(1.0, workers[i]);
        stats.kernels.push_back({.name = {char('a' + i)},
                                 .parallel = i == 1,
                                 .work_seconds = workers[i] * seconds,
                                 .active_seconds = active * seconds,
                                 .empty_seconds = (1 - active) * seconds});
    }
    return stats;
}

std::string sentence(const launch::RunStats &stats)
{
    LiveRun run;
    run.feed(launch::End{stats});
    return run.sentence().toStdString();
}

TEST(Verdict, NamesTheKernelWithTheMostWork)
{
    EXPECT_EQ(sentence(chain({0.5, 3, 0.5}, 0.97, 0)),
              "b is the bottleneck: it does 75% of the work and its input is 97% full.");
    EXPECT_EQ(sentence(chain({0.5, 3, 0.5}, 0, 0)), "b is the bottleneck: it does 75% of the work.");
}

TEST(Verdict, NamesASaturatedSequentialKernelEvenIfAnotherWorksMore)
{
    EXPECT_EQ(sentence(chain({0.1, 2, 0.98}, 0.9, 0.95)),
              "c is the bottleneck: it is sequential and works 98% of the time, and its input is 95% full.");
}

TEST(Verdict, NamesWhoeverWaitsForTheOutsideWhenWorkersIdle)
{
    EXPECT_EQ(sentence(chain({0.01, 0.02, 0.001}, 0, 0)),
              "a is the bottleneck: it waits for something outside the graph 99% of the time.");
}

TEST(Verdict, NamesALongTicketWait)
{
    launch::RunStats stats = chain({0.1, 1.2, 0.1}, 1, 0);
    stats.kernels[1].active_seconds = 0.4;
    stats.kernels[1].ticket_seconds = 0.6;
    EXPECT_EQ(sentence(stats),
              "b is the bottleneck: it does 86% of the work and waits for a ticket 60% of the time.");
}

TEST(Verdict, NamesTheRuntimesOwnWorkWhereThatIsMost)
{
    launch::RunStats stats = chain({0.2, 0.6, 0.2}, 0, 0);
    stats.breakdown = {.kernel_seconds = 1, .queue_seconds = 2, .scheduler_seconds = 1};
    EXPECT_EQ(sentence(stats), "b is the bottleneck: its calls are so short that queues and scheduling take "
                               "75% of the workers' time.");
}

TEST(Verdict, BlamesNobodyWhileTheGraphKeepsUpWithItsClock)
{
    // The device sleeps in its driver.
    launch::RunStats stats = chain({0.01, 0.4, 1}, 1, 0);
    launch::KernelStats &device = stats.kernels[2];
    device.blocking = device.clock = true;
    device.cpu_seconds = 0.01;
    device.signal_seconds = 1;
    EXPECT_EQ(sentence(stats), "The graph keeps up with its clock, with 90% of the time to spare.");

    device.work_seconds = device.active_seconds = 0.01;
    device.empty_seconds = 0.99;
    device.signal_seconds = 0.7;
    stats.kernels[1].work_seconds = 3.9;
    stats.kernels[1].cpu_seconds = 3.9;
    EXPECT_TRUE(sentence(stats).starts_with("The graph falls behind its clock. b is the bottleneck"));

    stats.kernels[1].cpu_seconds = stats.kernels[1].core_wait_seconds = 1.95;
    EXPECT_EQ(sentence(stats), "The graph would keep up with its clock on a quiet machine. The machine is "
                               "busy: the kernels waited for a core 50% of their time.");
}

TEST(Verdict, IsNoneForAShortRunOrBeforeAnythingHappened)
{
    EXPECT_EQ(sentence(chain({0.1, 2, 0.98}, 0.9, 0.95, 98e-6)), "The run is too short to judge.");
    EXPECT_EQ(sentence({}), "");
    EXPECT_EQ(
        sentence({.seconds = 1, .kernels = {{.name = "a"}}, .queues = {{.from = "no.out", .to = "a.in"}}}),
        "");
}

TEST(LiveRun, TakesAStandInThatNobodyReadsToBeStandingBy)
{
    const auto full = [](const char *name) { return launch::KernelStats{.name = name, .full_seconds = 1}; };
    LiveRun run;
    run.feed(launch::Sample{{.seconds = 1,
                             .kernels = {full("radio"), full("tone"), full("station"), full("choose")},
                             .queues = {{.from = "radio.out", .to = "choose.in0", .pushed = 9, .popped = 5},
                                        {.from = "tone.out", .to = "station.in", .pushed = 9, .popped = 5},
                                        {.from = "station.out", .to = "choose.in1", .pushed = 5}}}});
    for (const std::string name : {"radio", "tone", "station", "choose"}) {
        const bool is_spare = name == "tone" || name == "station";
        EXPECT_EQ(run.kernel(name)->standing_by, is_spare) << name;
        EXPECT_EQ(run.kernel(name)->output_full, is_spare ? 0 : 1) << name;
    }
    EXPECT_TRUE(run.queue_into("station.in")->standing_by);
    EXPECT_FALSE(run.queue_into("choose.in0")->standing_by);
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
