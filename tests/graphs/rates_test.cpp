// The warnings that declared rates allow.
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

// source feeds add directly and through `side`.
std::string diamond(const std::string &side, const std::string &pop_of_b)
{
    return "[params]\nn = 2\n" + block("source", "", "1") + side +
           "[[kernel]]\nname = 'add'\ninputs = [{ name = 'a', type = 'i64', pop = 2 }, { name = 'b', type = "
           "'i64', pop = " +
           pop_of_b + " }]" + queue("source.out", "add.a") + queue("source.out", "side.in") +
           queue("side.out", "add.b");
}

std::string ring(const std::string &a, const std::string &b, const std::string &initial)
{
    return a + b + queue("a.out", "b.in") + queue("b.out", "a.in", "feedback = true\ninitial = " + initial);
}

TEST_F(Checking, WarnsOfInconsistentRates)
{
    EXPECT_EQ(problems_of(diamond(block("side", "'$n'", "3"), "3")), "");
    context.overrides = {"n=1"};
    EXPECT_TRUE(contains(
        problems(), "warning: inconsistent rates: 'side.out' pushes 2 items for each one that 'add.b' pops"));
    EXPECT_TRUE(result.plan);
    context.overrides = {};
    EXPECT_TRUE(contains(problems_of(diamond(block("side", "1000000", "1000001"), "2")), "1.000001"));
}

TEST_F(Checking, SaysNothingOfRatesAcrossADynamicKernel)
{
    const std::string dynamic = replaced(replaced(block("a", "1", "1"), ", pop = 1", ""), ", push = 1", "");
    EXPECT_EQ(problems_of(diamond(replaced(dynamic, "\"a\"", "'side'"), "7")), "");
    EXPECT_EQ(problems_of(ring(dynamic, block("b", "1", "1"), "[]")), "");
}

TEST_F(Checking, WarnsOfACycleWithTooFewInitialItems)
{
    struct Case {
        std::string a, b, too_few, enough;
    };
    for (const Case &each : std::vector<Case>{
             {block("a", "1", "1"), block("b", "1", "1"), "[]", "[0]"},
             {block("a", "1, peek = 3", "1"), block("b", "1", "1"), "[0, 0]", "[0, 0, 0]"},
             {block("a", "1", "1"), block("b", "3", "3"), "[0, 0]", "[0, 0, 0]"},
             {block("a", "1", "1"), block("b", "4", "4"), "[0]", "[0, 0, 0, 0]"},
             {block("a", "2", "2"), block("b", "3", "3"), "[0, 0, 0]", "[0, 0, 0, 0]"},
         }) {
        EXPECT_EQ(problems_of(ring(each.a, each.b, each.enough)), "");
        EXPECT_TRUE(contains(problems_of(ring(each.a, each.b, each.too_few)),
                             "warning: this cycle has too few initial items"));
        result.problems.at(0).fix->apply(graph);
        EXPECT_EQ(write_value(graph.queues[1].initial), each.enough);
    }
}

TEST_F(Checking, ACycleThatGainsItemsIsOnlyInconsistent)
{
    EXPECT_TRUE(contains(problems_of(ring(block("a", "1", "1000"), block("b", "1", "1"), "[0]")),
                         "fills without bound"));
    EXPECT_EQ(result.problems.size(), 1U);
}

TEST_F(Checking, WarnsOfACapacityBelowOneFiring)
{
    EXPECT_EQ(problems_of(pipeline + "capacity = 5"), "");
    EXPECT_TRUE(contains(problems_of(pipeline + "capacity = '$n'"),
                         "capacity of 4, less than the 5 items of one firing of 'sink'; 7 would do"));
    result.problems.at(0).fix->apply(graph);
    EXPECT_EQ(graph.queues[1].capacity, Value(7));
}

TEST_F(Checking, ALongCycleNeedsNoDeepStack)
{
    constexpr int count = 20'000;
    graph = parsed(block("k0", "1", "1", "function = 'k'"));
    graph.kernels.resize(count, graph.kernels[0]);
    for (int i = 0; i < count; ++i) {
        graph.kernels[i].id = new_id();
        graph.kernels[i].name = "k" + std::to_string(i);
        graph.queues.push_back(
            {.from = {graph.kernels[i].name, "out"}, .to = {"k" + std::to_string((i + 1) % count), "in"}});
    }
    EXPECT_TRUE(contains(problems(), "k7 -> ... -> k0 needs"));
    graph.queues.back().feedback = true;
    graph.queues.back().initial = Value::array({0});
    EXPECT_EQ(problems(), "");
}

} // namespace
} // namespace danbi::graphs
