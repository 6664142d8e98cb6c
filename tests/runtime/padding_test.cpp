// Zero items that an input reads before and behind its stream.
#include "tests/runtime/every_way.h"

namespace danbi::test {
namespace {

DANBI_TEST_EVERY_WAY(Padding);

Items sums_of_padded(Items stream, std::size_t before, std::size_t after, std::size_t peek, std::size_t pop)
{
    stream.insert(stream.begin(), before, 0);
    stream.insert(stream.end(), after, 0);
    Items sums;
    for (std::size_t first = 0; first + peek <= stream.size(); first += pop)
        sums.push_back(std::accumulate(&stream[first], &stream[first] + peek, std::int64_t{0}));
    return sums;
}

TEST_P(Padding, ABlockKernelReadsZerosThatItsQueueDoesNotCount)
{
    struct Case {
        std::size_t length, before, after, peek, pop;
    };
    for (const auto [length, before, after, peek, pop] : {Case{3000, 4, 0, 5, 1},
                                                          {3000, 4, 4, 5, 1},
                                                          {1001, 2, 6, 9, 4},
                                                          {2, 30, 30, 40, 1},
                                                          {50, 700, 3, 2, 2}}) {
        graph = {};
        items.clear();
        graph.count("count", length)
            .add("sum", window_sum(peek, pop))
            .padded(before, after)
            .collect("sink", items);
        graph.chain({"count", "sum", "sink"}, 48);
        const runtime::QueueStats queue = finish().queue("sum.in0");
        EXPECT_EQ(items, sums_of_padded(sequence(length), before, after, peek, pop));
        EXPECT_EQ(queue.pushed, length);
        EXPECT_EQ(queue.popped, std::min(length, items.size() * pop - std::min(before, items.size() * pop)));
    }
}

TEST_P(Padding, OtherReadersOfTheOutputDoNotSeeIt)
{
    Items plain;
    graph.count("count", 5000).collect("padded", items).padded(3, 2).collect("plain", plain);
    graph.queue("count", "padded", {.capacity = 16, .initial = {7, 8}}).queue("count", "plain", {16});
    finish();
    Items wanted = sequence(5000);
    EXPECT_EQ(plain, wanted);
    wanted.insert(wanted.begin(), {7, 8});
    EXPECT_EQ(items, sums_of_padded(wanted, 3, 2, 1, 1));
}

TEST_P(Padding, AParallelDynamicKernelReadsItInOrder)
{
    graph.count("count", 20'000)
        .add("relay", DynamicKernel{.parallel = true, .fire = relay})
        .padded(100, 200);
    graph.collect("sink", items).chain({"count", "relay", "sink"});
    EXPECT_EQ(finish().queue("relay.in0").popped, 20'000U);
    EXPECT_EQ(items, sums_of_padded(sequence(20'000), 100, 200, 1, 1));
}

TEST_P(Padding, AnEmptyStreamStaysEmpty)
{
    graph.count("count", 0).add("relay", DynamicKernel{.fire = relay}).padded(5, 5);
    graph.collect("sink", items).padded(5, 5).chain({"count", "relay", "sink"});
    finish();
    EXPECT_THAT(items, IsEmpty());
}

TEST_P(Padding, AFilterInACycleStartsAtRest)
{
    graph.count("count", 6)
        .add("add", adder())
        .add("sum", window_sum(2, 1))
        .padded(1, 0)
        .collect("sink", items);
    graph.chain({"count", "add", "sum"}).queue("sum", "add.in1", {.feedback = true, .initial = {0}});
    graph.queue("add", "sink");
    finish();
    EXPECT_THAT(items, ElementsAre(0, 1, 3, 7, 14, 26));
}

TEST_P(Padding, AStoppedStreamGetsItsEnd)
{
    graph.count("count", std::nullopt).collect("sink", items).padded(0, 3).chain({"count", "sink"}, 64);
    const Outcome outcome = graph.run(settings, [](runtime::Engine &engine) {
        if (engine.stats(false).queues[0].pushed > 0)
            engine.stop();
    });
    EXPECT_EQ(items, sums_of_padded(sequence(outcome.queue("sink.in0").pushed), 0, 3, 1, 1));
}

TEST_P(Padding, ADelayedBranchNeedsNoGrowth)
{
    settings.strict = true;
    settings.tuning.batch_bytes = 256;
    graph.count("count", 30'000).copy("delay").padded(10'000, 0).add("add", adder()).collect("sink", items);
    graph.chain({"count", "delay", "add.in1"}).chain({"count", "add", "sink"});
    finish();
    ASSERT_EQ(items.size(), 30'000U);
    EXPECT_EQ(items.back(), 29'999 + 19'999);
}

TEST_P(Padding, ChainsAndRegionsStillFuse)
{
    settings.tuning.fuse_below = 1e9;
    settings.tuning.slice = runtime::second;
    settings.tuning.batch_bytes = 8192;
    constexpr std::size_t length = 200'000;
    graph.count("count", length).add("first", window_sum(5, 1)).padded(4, 0);
    graph.add("second", window_sum(7, 1)).padded(6, 6).add("third", window_sum(3, 1)).padded(1, 1);
    graph.add("relay", DynamicKernel{.fire = relay}).copy("copy").add("fours", window_sum(4, 4)).padded(3, 3);
    graph.collect("sink", items).chain({"count", "first", "second", "third", "relay"});
    graph.chain({"relay", "copy", "fours", "sink"}, 256);
    const Outcome outcome = finish();
    const Items third =
        sums_of_padded(sums_of_padded(sums_of_padded(sequence(length), 4, 0, 5, 1), 6, 6, 7, 1), 1, 1, 3, 1);
    EXPECT_EQ(items, sums_of_padded(third, 3, 3, 4, 4));
    for (const char *queue : {"second.in0", "third.in0", "fours.in0"})
        EXPECT_GT(outcome.queue(queue).fused_items, 0U) << queue;
}

// The source ends in the middle of a call, and leaves `threes` a partial firing.
TEST_P(Padding, ItFollowsAKernelThatEndsItself)
{
    settings.tuning.fuse_below = 1e9;
    settings.tuning.slice = runtime::second;
    settings.tuning.batch_bytes = 1024;
    constexpr std::size_t length = 100'001;
    const auto count = [](const Block *k, std::size_t n) {
        const std::size_t made = std::min<std::size_t>(n, length - k->first);
        std::iota(k->out[0], k->out[0] + made, static_cast<std::int64_t>(k->first));
        return made < n ? danbi_done_after(k, made) : DANBI_OK;
    };
    const auto number = [](const Block *k, std::size_t n) {
        std::iota(k->out[0], k->out[0] + n, static_cast<std::int64_t>(k->first));
        return DANBI_OK;
    };
    const BlockKernel numbers{.inputs = {{3, 3}}, .outputs = {1}, .parallel = true, .fire = number};
    const Items sums = sums_of_padded(sequence(length), 0, 7, 3, 3);
    for (const auto &[threes, wanted] :
         {std::pair{window_sum(3, 3), sums}, {numbers, sequence(sums.size())}}) {
        graph = {};
        items.clear();
        graph.add("count", BlockKernel{.outputs = {1}, .fire = count}).copy("copy");
        graph.add("threes", threes).padded(0, 7).collect("sink", items);
        graph.chain({"count", "copy", "threes", "sink"}, 1024);
        EXPECT_GT(finish().queue("threes.in0").fused_items, 0U);
        EXPECT_EQ(items, wanted);
    }
}

TEST(PaddingLimits, MoreThanTheMemoryAllowsIsRefused)
{
    TestGraph graph;
    Items items;
    graph.count("count", 1).collect("sink", items).padded(std::uint64_t{1} << 40, 0).queue("count", "sink");
    EXPECT_THAT([&] { graph.run(with_workers(1)); },
                testing::ThrowsMessage<runtime::Error>(HasSubstr("sink.in0 cannot be padded with")));
}

} // namespace
} // namespace danbi::test
