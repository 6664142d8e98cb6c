// The key `rank`: its range, subgraphs and cycles.
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

std::string cycle(const std::string &on_a, const std::string &on_b)
{
    return "format = 1\n" + block("a", "1", "1", on_a) + block("b", "1", "1", on_b) +
           block("sink", "1", "", "rank = 3") + queue("a.out", "b.in") + queue("b.out", "sink.in") +
           queue("b.out", "a.in", "feedback = true\ninitial = [0]");
}

TEST_F(Checking, ARankIsAWholeNumberBelowTheLimit)
{
    const auto with = [](const std::string &rank) {
        return replaced(pipeline, "parallel = true", "rank = " + rank);
    };
    EXPECT_EQ(plan_of(with("0")).kernels[1].rank, 0);
    EXPECT_EQ(plan_of(with("4095")).kernels[1].rank, 4095);
    EXPECT_EQ(result.plan->kernels[0].rank, std::nullopt);
    for (const char *rank : {"-1", "4096", "1.0", "\"$n\"", "true"})
        EXPECT_EQ(problems_of(with(rank)),
                  "graph.danbi:14:1: error: the rank of 'square' must be a whole number from 0 to 4095\n");
}

TEST_F(Checking, ACardGivesItsRankToTheKernelsThatHaveNone)
{
    folder.write("inner.danbi", replaced(pipeline, "parallel = true", "rank = 1"));
    const Plan plan =
        plan_of(R"(kernel = [{ name = "card", use = "./inner.danbi", rank = 2 }, { name = "k" }])");
    std::vector<std::optional<std::size_t>> ranks(plan.kernels.size());
    std::ranges::transform(plan.kernels, ranks.begin(), &PlanKernel::rank);
    EXPECT_EQ(ranks, (decltype(ranks){2, 1, 2, std::nullopt}));
}

TEST_F(Checking, ACycleStaysOnOneRank)
{
    EXPECT_EQ(problems_of(cycle("rank = 1", "rank = 1")), "");
    EXPECT_EQ(problems_of(cycle("", "rank = 1")), "");
    EXPECT_TRUE(
        contains(problems_of(cycle("rank = 0", "rank = 1")),
                 "graph.danbi:13:1: error: 'a' is on rank 0 and 'b' on rank 1, but they are in one cycle"));
}

} // namespace
} // namespace danbi::graphs
