// Block kernels: batches, peek windows, fusion, hooks and ending on their data.
#include "tests/runtime/every_way.h"

#include <numeric>

namespace danbi::test {
namespace {

DANBI_TEST_EVERY_WAY(Blocks);

TEST_P(Blocks, PeekWindowsAreContiguousAcrossTheEndOfTheRing)
{
    graph.count("count", 5001)
        .add("sum", window_sum(5, 2))
        .collect("sink", items)
        .chain({"count", "sum", "sink"}, 7);
    EXPECT_EQ(finish().queue("sum.in0").left, 3U);
    ASSERT_EQ(items.size(), 2499U);
    for (std::size_t i = 0; i < items.size(); ++i)
        ASSERT_EQ(items[i], 10 * i + 10);
}

TEST_P(Blocks, ACheapChainIsFusedAndStillCounted)
{
    settings.tuning.fuse_below = 1e9;
    graph.count("count", 400'003).copy("copy").add("sum", window_sum(4, 4)).collect("sink", items);
    // A chain that the supervisor finds standing still runs unfused for a few capacities. Those are small
    // here, so that no slow sink or lost core can keep it unfused to the end.
    const Outcome outcome = graph.chain({"count", "copy", "sum", "sink"}, 256).run(settings);

    ASSERT_EQ(items.size(), 100'000U);
    for (std::size_t i = 0; i < items.size(); ++i)
        ASSERT_EQ(items[i], 16 * i + 6);
    EXPECT_GT(outcome.queue("sum.in0").fused_items, 0U);
    EXPECT_EQ(outcome.queue("sum.in0").pushed, 400'003U);
    EXPECT_EQ(outcome.queue("sum.in0").popped, 400'000U);
    EXPECT_EQ(outcome.kernel("sum").firings, 100'000U);
    EXPECT_THAT(outcome.messages(Event::Kind::warning),
                HasSubstr("3 items left unread in copy.out0 -> sum.in0"));
}

TEST_P(Blocks, ACostlyKernelIsNotFused)
{
    settings.tuning.fuse_below = 0;
    graph.count("count", 50'000).copy("copy").collect("sink", items).chain({"count", "copy", "sink"});
    EXPECT_EQ(finish().queue("copy.in0").fused_items, 0U);
    EXPECT_EQ(items, sequence(50'000));
}

TEST_P(Blocks, DoneAfterEndsAFusedChainInTheMiddle)
{
    settings.tuning.fuse_below = 1e9;
    constexpr std::uint64_t limit = 70'001;
    graph.count("count", std::nullopt).copy("after").collect("sink", items);
    graph.add("head",
              BlockKernel{.inputs = {{1}}, .outputs = {1}, .fire = [=](const Block *k, std::size_t n) {
                              std::copy_n(k->in[0], n, k->out[0]);
                              return k->first + n < limit ? DANBI_OK : danbi_done_after(k, limit - k->first);
                          }});
    graph.chain({"count", "head", "after", "sink"});
    const Outcome outcome = finish();
    EXPECT_EQ(items, sequence(limit));
    EXPECT_EQ(outcome.kernel("head").firings, limit);
    EXPECT_EQ(outcome.queue("after.in0").pushed, limit);
}

TEST_P(Blocks, InitCanSetTheNumberOfFirings)
{
    BlockKernel sum = window_sum(1, 1);
    sum.init = [](Block *k) { return danbi_set_firings(k, 3), DANBI_OK; };
    graph.count("count", std::nullopt).add("sum", sum).collect("sink", items).chain({"count", "sum", "sink"});
    finish();
    EXPECT_THAT(items, ElementsAre(0, 1, 2));
}

TEST_P(Blocks, EachQueueOfOneOutputHasItsOwnInitialItems)
{
    Items sums;
    graph.count("count", 4).add("sum", window_sum(3, 1)).collect("sums", sums).collect("sink", items);
    graph.queue("count", "sum", {.initial = {100, 200}})
        .queue("count", "sink", {.initial = {7}})
        .queue("sum", "sums");
    EXPECT_EQ(finish().queue("sum.in0").pushed, 6U);
    EXPECT_THAT(sums, ElementsAre(300, 201, 3, 6));
    EXPECT_THAT(items, ElementsAre(7, 0, 1, 2, 3));
}

TEST_P(Blocks, ScratchIsZeroedKeptAndReleasedOnce)
{
    static std::atomic<std::uint64_t> released;
    released = 0;
    graph.count("count", 20'000)
        .add("sink",
             BlockKernel{.inputs = {{1}}, .parallel = true, .fire = [](const Block *k, std::size_t n) {
                             const auto release = [](void *memory) {
                                 released += *static_cast<std::uint64_t *>(memory);
                             };
                             *static_cast<std::uint64_t *>(danbi_scratch(k, 8 + k->first, release)) += n;
                             return DANBI_OK;
                         }});
    graph.queue("count", "sink", {64});
    finish();
    EXPECT_EQ(released, 20'000U);
}

TEST_P(Blocks, AllInitHooksRunInOrderBeforeAnyFiring)
{
    std::vector<std::string> calls;
    const auto note = [&calls](const char *call) {
        return [&calls, call](auto...) { return calls.emplace_back(call), DANBI_OK; };
    };
    graph.add("source",
              BlockKernel{.outputs = {1}, .firings = 1, .fire = note("fire"), .init = note("init source")});
    graph.add("sink", BlockKernel{.inputs = {{1}}, .init = note("init sink"), .finish = note("finish sink")})
        .queue("source", "sink");
    finish();
    EXPECT_THAT(calls, ElementsAre("init source", "init sink", "fire", "finish sink"));
}

TEST_P(Blocks, AFailedInitFinishesOnlyTheKernelsBeforeIt)
{
    std::vector<std::string> calls;
    const auto note = [&calls](const char *call) {
        return [&calls, call](auto...) { return calls.emplace_back(call), DANBI_OK; };
    };
    graph.add("source", BlockKernel{.outputs = {1}, .fire = note("fire"), .finish = note("finish source")});
    graph.add("middle", BlockKernel{.inputs = {{1}},
                                    .outputs = {1},
                                    .init = [](Block *k) { return danbi_fail(k, "no %s", "file"); },
                                    .finish = note("finish middle")});
    graph.add("sink", BlockKernel{.inputs = {{1}}, .init = note("init sink"), .finish = note("finish sink")});
    const Outcome outcome = graph.chain({"source", "middle", "sink"}).run(settings);
    EXPECT_EQ(outcome.status, runtime::exit_failed);
    EXPECT_EQ(outcome.messages(Event::Kind::failure), "middle: no file\n");
    EXPECT_THAT(calls, ElementsAre("finish source"));
}

TEST_P(Blocks, PositionsAndTicketsPassTwoToThe31And32)
{
    for (const int bits : {31, 32}) {
        settings.tuning.first_position = (std::uint64_t{1} << bits) - 100;
        items.clear();
        TestGraph crossing;
        crossing.count("count", 3000)
            .copy("copy")
            .add("relay", DynamicKernel{.parallel = true, .fire = relay})
            .collect("sink", items);
        EXPECT_EQ(
            crossing.chain({"count", "copy", "relay", "sink"}, 50).run(settings).queue("sink.in0").pushed,
            3000U);
        EXPECT_EQ(items, sequence(3000));
    }
}

TEST(Firings, AreNumberedPastTwoToThe32)
{
    constexpr std::uint64_t total = (std::uint64_t{1} << 32) + 5;
    std::uint64_t next = 0;
    TestGraph graph;
    graph.add("ticks", BlockKernel{.firings = total, .fire = [&](const Block *k, std::size_t n) {
                                       return std::exchange(next, next + n) == k->first
                                                  ? DANBI_OK
                                                  : danbi_fail(k, "a gap");
                                   }});
    EXPECT_EQ(graph.run(with_workers(1)).kernel("ticks").firings, total);
    EXPECT_EQ(next, total);
}

} // namespace
} // namespace danbi::test
