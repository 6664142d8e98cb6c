// Which unread items draw a warning.
#include "tests/runtime/every_way.h"

namespace danbi::test {
namespace {

class Leftovers : public testing::TestWithParam<std::size_t> {
protected:
    std::string warnings()
    {
        const Outcome outcome = graph.collect("sink", items).run(with_workers(GetParam()));
        EXPECT_EQ(outcome.status, runtime::exit_finished);
        return outcome.messages(Event::Kind::warning);
    }

    TestGraph &add_head(std::uint64_t count)
    {
        BlockKernel head = window_sum(1, 1);
        head.firings = count;
        return graph.add("head", head);
    }

    TestGraph &at_48_khz()
    {
        return graph.settled_by(
            [](void *, runtime::Settlement &settled) { settled.outputs[0].sample_rate = 48e3; });
    }

    TestGraph graph;
    Items items;
};

INSTANTIATE_TEST_SUITE_P(, Leftovers, testing::Values(1, 3));

TEST_P(Leftovers, APartOfABlockOfDataIsLost)
{
    graph.count("count", 200).add("sum", window_sum(64, 64)).chain({"count", "sum", "sink"});
    EXPECT_EQ(warnings(),
              "8 items left unread in count.out0 -> sum.in0: 'sum' ended when its input had too few for "
              "another firing\n");
}

TEST_P(Leftovers, ASignalMayEndWithinAFrame)
{
    graph.count("count", 200);
    at_48_khz().add("sum", window_sum(64, 64)).chain({"count", "sum", "sink"});
    EXPECT_EQ(warnings(), "");
}

TEST_P(Leftovers, ASignalThatIsShorterThanOneFrameIsLost)
{
    graph.count("count", 50);
    at_48_khz().add("sum", window_sum(64, 1)).chain({"count", "sum", "sink"});
    EXPECT_THAT(warnings(), HasSubstr("50 items left unread in count.out0 -> sum.in0: 'sum' never fired"));
}

TEST_P(Leftovers, ASlidingWindowLeavesItsTail)
{
    graph.count("count", 203).add("sum", window_sum(16, 8)).chain({"count", "sum", "sink"});
    EXPECT_EQ(warnings(), "");
}

TEST_P(Leftovers, WhatAHeadCutsOffIsNotMissed)
{
    add_head(3).count("count", 200).add("before", window_sum(64, 64)).add("after", window_sum(2, 2));
    graph.count("other", 1000).add("add", adder());
    graph.chain({"count", "before", "head", "after", "add", "sink"}).queue("other", "add.in1");
    EXPECT_EQ(warnings(), "");
}

TEST_P(Leftovers, AnEndlessSourceLosesNothing)
{
    graph.count("count", 200).count("endless", std::nullopt).add("relay", DynamicKernel{.fire = relay});
    graph.add("add", adder()).chain({"count", "add", "sink"}).chain({"endless", "relay", "add.in1"}, 16);
    EXPECT_EQ(warnings(), "");
}

TEST_P(Leftovers, TheRestOfALongerInputIsLostWhereverItWaits)
{
    for (const std::uint64_t length : {201, 100'000}) {
        graph = {};
        graph.count("short", 200).count("long", length).copy("copy").add("add", adder());
        graph.chain({"short", "add", "sink"}).chain({"long", "copy", "add.in1"}, 1);
        EXPECT_THAT(
            warnings(),
            HasSubstr(runtime::counted(length - 200, "item") +
                      " left unread in copy.out0 -> add.in1: 'add' ended with its shorter input 'in0'"));
    }
}

TEST_P(Leftovers, AWindowOnOneBranchExplainsWhatTheOtherLeaves)
{
    graph.count("count", 200).add("sum", window_sum(9, 1)).add("add", adder());
    graph.chain({"count", "sum", "add", "sink"}).queue("count", "add.in1", {.initial = {0, 0}});
    EXPECT_EQ(warnings(), "");
}

TEST_P(Leftovers, BranchesOfDifferentRatesLoseItems)
{
    graph.count("count", 200).add("sum", window_sum(2, 2)).add("add", adder());
    graph.chain({"count", "sum", "add", "sink"}).queue("count", "add.in1");
    EXPECT_THAT(warnings(), HasSubstr("100 items left unread in count.out0 -> add.in1"));
}

TEST_P(Leftovers, ACycleKeepsItsMemoryInAnyOfItsQueues)
{
    graph.count("count", 200).add("add", adder()).copy("copy").chain({"count", "add", "sink"});
    graph.queue("add", "copy", {.feedback = true, .initial = {0, 0, 0}}).queue("copy", "add.in1");
    EXPECT_EQ(warnings(), "");
}

} // namespace
} // namespace danbi::test
