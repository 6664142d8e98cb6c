// The sizes of the calls of kernels whose times are made up.
#include "execution/wake_list.h"
#include "policies/batch_sizing.h"
#include "queues/port.h"
#include "tests/runtime/every_way.h"

#include <random>

namespace danbi::runtime {
namespace {

// Makes `firings` in calls of the sizes that a lone kernel would get.
struct SizedCalls {
    void make(std::uint64_t firings, const std::function<Nanos(std::uint64_t)> &time_of)
    {
        for (calls = time = longest = 0; firings > 0; ++calls) {
            const std::uint64_t size = std::min(ideal_firings(cost, 1, 1, {}), firings);
            cost.take_trial();
            const Nanos duration = time_of(size);
            cost.record_call(duration, size);
            time += duration;
            longest = std::max(longest, duration);
            firings -= size;
        }
    }

    Cost cost;
    Nanos calls = 0, time = 0, longest = 0;
};

TEST(BatchSizing, OverheadOfAnySizeStaysASmallShare)
{
    constexpr std::uint64_t firings = 2'000'000;
    for (Nanos overhead = 10; overhead < 20 * millisecond; overhead += overhead / 3) {
        SizedCalls kernel;
        kernel.make(firings, [&](Nanos size) { return overhead + size * microsecond; });
        EXPECT_LT(kernel.calls * overhead, kernel.time / 4) << overhead;
        EXPECT_LT(kernel.longest, std::max(2 * Tuning().slice, 12 * overhead)) << overhead;
    }
}

TEST(BatchSizing, OverheadIsFoundWhenItComesLateOrCallsLoseTheirCore)
{
    constexpr Nanos overhead = millisecond / 3;
    SizedCalls late;
    late.make(1'000'000, [](Nanos size) { return 50 + size * 100; });
    late.make(1'000'000, [](Nanos size) { return overhead + size * 100; });
    EXPECT_LT(late.calls, 1000);

    for (const int every : {2, 3, 5}) {
        SizedCalls disturbed;
        disturbed.make(20'000, [&](Nanos) { return overhead * (disturbed.calls % every == 0 ? 10 : 1); });
        EXPECT_LT(disturbed.calls, 200) << every;
    }
}

TEST(BatchSizing, HeavyFiringsStayOneToACall)
{
    std::mt19937 random(1);
    for (const Nanos spread : {Nanos{0}, millisecond / 10, millisecond / 2}) {
        SizedCalls kernel;
        kernel.make(10'000, [&](std::uint64_t size) {
            Nanos time = 0;
            for (; size > 0; --size)
                time += millisecond + std::uniform_int_distribution(-spread, spread)(random);
            return time;
        });
        EXPECT_GT(kernel.calls, 9'500) << spread;
    }
}

TEST(BatchSizing, TinyCallsAreFusedAndCallsWithOverheadGetNoTiles)
{
    const Tuning tuning;
    Cost tiny, heavy;
    tiny.record_call(60, 1);
    heavy.record_call(6000, 100);
    EXPECT_TRUE(is_cheap_enough_to_fuse(tiny, 4, tuning));
    EXPECT_FALSE(is_cheap_enough_to_fuse(heavy, 4, tuning));

    for (const Nanos overhead : {50, 2000}) {
        SizedCalls kernel;
        kernel.make(10'000'000,
                    [&](Nanos size) { return (kernel.calls < 8 ? 30'000 : overhead) + size / 10; });
        EXPECT_EQ(is_cheap_in_tiles(kernel.cost, 1, tuning.tile_below), overhead == 50);
    }
}

TEST(BatchSizing, AFrameLongerThanABatchIsFusedWithItsNeighbours)
{
    constexpr std::size_t frame = 1000;
    const auto fire = [](const test::Block *k, std::size_t n) {
        return std::copy_n(k->in[0], n * frame, k->out[0]), DANBI_OK;
    };
    Settings settings = test::with_workers(1);
    settings.tuning.batch_bytes = 1024;
    settings.tuning.fuse_below = 1e9;
    test::Items items;
    test::TestGraph graph;
    graph.count("count", 100 * frame)
        .add("frames", test::BlockKernel{.inputs = {{frame}}, .outputs = {frame}, .fire = fire})
        .copy("copy")
        .collect("sink", items);
    const test::Outcome outcome = graph.chain({"count", "frames", "copy", "sink"}).run(settings);
    EXPECT_EQ(items, test::sequence(100 * frame));
    EXPECT_GT(outcome.queue("frames.in0").fused_items, 50 * frame);
    EXPECT_GT(outcome.queue("copy.in0").fused_items, 50 * frame);
}

TEST(BatchSizing, ASpanHoldsAWindowOfMostOfTheQueue)
{
    MemoryBudget budget(1 << 20);
    Ring ring(1, budget);
    InputPort input("in", 1);
    Queue queue{.input = &input, .ring = &ring, .capacity = 1000};
    input.queue = &queue;
    ASSERT_TRUE(ring.grow(1000, 0));
    ring.written.store(1000);
    Reservation window;
    input.reserve(window, 600, 1);
    WakeList wakes;
    input.commit(window, 1, wakes);
    EXPECT_EQ(input.lend(100).count, 699U);
}

TEST(BatchSizing, AKernelThatSleepsInEveryCallGetsManyFiringsToEach)
{
    for (const std::size_t workers : {1, 3}) {
        test::TestGraph graph;
        std::atomic<int> calls{0};
        const auto fire = [&](const test::Block *, std::size_t) {
            ++calls;
            usleep(333);
            return DANBI_OK;
        };
        graph.count("count", 20'000)
            .add("sleeper", test::BlockKernel{.inputs = {{1}}, .parallel = workers > 1, .fire = fire});
        const test::Outcome outcome = graph.chain({"count", "sleeper"}).run(test::with_workers(workers));
        EXPECT_EQ(outcome.kernel("sleeper").firings, 20'000U);
        EXPECT_LT(calls, 2'000);
    }
}

} // namespace
} // namespace danbi::runtime
