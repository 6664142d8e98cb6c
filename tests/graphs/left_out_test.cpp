// What the editor gets of disabled and bypassed kernels. tests/library runs such graphs.
#include "tests/graphs/fixture.h"

#include "graphs/model/kernel_state.h"

namespace danbi::graphs {
namespace {

class LeavingOut : public Checking {
protected:
    static std::string chain(const std::string &middle_keys, const std::string &last_keys = {})
    {
        return "format = 2\n" +
               replaced(block("first", "", "1"), "push = 1", "push = 1, sample_rate = 8000") +
               block("middle", "2", "3", middle_keys) + block("last", "1", "", last_keys) +
               queue("first.out", "middle.in") + queue("middle.out", "last.in");
    }

    KernelState state(const std::string &name) { return state_of(*find_name(graph.kernels, name)); }
};

TEST_F(LeavingOut, ABypassedKernelKeepsItsCardAndBothItsWires)
{
    const Plan plan = plan_of(chain("bypass = true"));
    EXPECT_EQ(interface_of("middle").outputs.at(0).push, 3);
    ASSERT_EQ(plan.queues.size(), 1U);
    EXPECT_EQ(plan.queues[0].legs, (std::vector<QueueLeg>{{"", {"first", "out"}, {"middle", "in"}},
                                                          {"", {"middle", "out"}, {"last", "in"}}}));
    for (const Queue &drawn : graph.queues)
        EXPECT_EQ(result.streams.at(drawn.id), result.flat_streams.at("last.in"));
}

TEST_F(LeavingOut, TheFixBypassesADisabledKernelInAChain)
{
    problems_of(chain("enabled = false"));
    result.problems.at(0).fix.value().apply(graph);
    EXPECT_EQ(state("middle"), KernelState::bypassed);
    EXPECT_EQ(problems(), "");
}

TEST_F(LeavingOut, TheFixDisablesWhatOnlyFedADisabledKernel)
{
    problems_of(chain("", "enabled = false"));
    for (const char *next : {"middle", "first"}) {
        ASSERT_EQ(result.problems.size(), 1U);
        result.problems[0].fix.value().apply(graph);
        EXPECT_EQ(state(next), KernelState::disabled);
        problems();
    }
    EXPECT_TRUE(result.problems.empty());
}

} // namespace
} // namespace danbi::graphs
