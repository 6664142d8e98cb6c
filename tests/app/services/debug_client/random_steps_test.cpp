// A thousand random pauses and steps change no output, and each pause shows queues that add up.
#include "app/services/launch/run_stats.h"
#include "tests/app/services/debug_client/debug_test.h"

#include <algorithm>
#include <map>
#include <random>
#include <sstream>

namespace danbi::test {
namespace {

constexpr int usual_actions = 1000;
constexpr int most_continues = 200;

// After each action it prints the queues, and the items that `ramp` has put into `middle.in`.
std::string random_script(unsigned seed, const Words &kernels, int firings_between_breakpoints,
                          int actions = usual_actions)
{
    std::mt19937 random(seed);
    std::string script;
    // However slow this machine is, the run then cannot end before the script does.
    if (firings_between_breakpoints > 0)
        for (int i = 1; i <= most_continues; ++i)
            script += "break ramp firing " + std::to_string(i * firings_between_breakpoints) + '\n';
    for (int i = 0, continues = 0; i < actions; ++i) {
        if (random() % 8 == 0 && ++continues < most_continues / 4 * 3)
            script += "continue 0.000" + std::to_string(random() % 5);
        else
            script += (random() % 2 ? "step firing " : "step op ") +
                      (random() % 3 ? kernels[random() % kernels.size()] : "");
        script += "\nqueues\nitems middle.in 3\n";
    }
    return script;
}

void expect_ledgers_to_add_up(const std::string &said, int actions = usual_actions)
{
    std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> before;
    int pauses = 0, items_seen = 0;
    std::istringstream lines(said);
    for (std::string line; std::getline(lines, line);) {
        std::string from, to;
        std::uint64_t pushed = 0, popped = 0, left = 0, capacity = 0, number = 0, value = 0;
        if (std::istringstream(line) >> from >> to >> pushed >> popped >> left >> capacity) {
            pauses += to == "middle.in";
            ASSERT_EQ(pushed, popped + left) << line;
            ASSERT_LE(left, capacity) << line;
            ASSERT_GE(pushed, before[to].first) << line;
            ASSERT_GE(popped, before[to].second) << line;
            before[to] = {pushed, popped};
        } else if (std::istringstream(line) >> number >> value) {
            ++items_seen;
            ASSERT_EQ(value, number) << line;
            ASSERT_GE(number, before["middle.in"].second) << line;
            ASSERT_LT(number, before["middle.in"].first) << line;
        }
    }
    EXPECT_EQ(pauses, actions);
    EXPECT_GT(items_seen, 0);
}

class RandomSteps : public DebugTest, public ::testing::WithParamInterface<int> {
protected:
    static constexpr auto firings = "30000";

    Items stepped_output(std::string_view graph, const Words &kernels) const
    {
        const CommandResult result =
            debug(graph, random_script(GetParam(), kernels, 100), {"--workers", std::to_string(GetParam())});
        EXPECT_EQ(result.status, 0) << result.err.substr(result.err.size() -
                                                         std::min<size_t>(result.err.size(), 2000));
        expect_ledgers_to_add_up(result.err);
        return items_in(result.out);
    }
};

TEST_P(RandomSteps, OfKeptAndDrawnTickets)
{
    const GraphText graph = ramp_graph(firings)
                                .kernel("middle", uses("stutter"))
                                .kernel("steps", uses("ramp"))
                                .kernel("leap", uses("leap"))
                                .queues("ramp > middle > leap > write", "capacity = 16")
                                .queues("steps > leap.steps", "capacity = 16")
                                .table("ticket", "issuer = 'leap.steps'\nservers = ['leap.in', 'leap.out']");
    EXPECT_EQ(stepped_output(graph, {"ramp", "middle", "steps", "leap", "write"}),
              items_in(output_of(graph)));
}

TEST_P(RandomSteps, OfAFeedbackQueueWithInitialItems)
{
    const GraphText graph = ramp_graph(firings)
                                .kernel("middle", smoothing("1", "3"))
                                .kernel("sum", uses("plus"))
                                .queues("ramp > middle > sum.left", "capacity = 16")
                                .queues("sum > write")
                                .queues("sum > sum.right", "feedback = true\ninitial = [5, -7, 11]");
    EXPECT_EQ(stepped_output(graph, {"ramp", "middle", "sum", "write"}), items_in(output_of(graph)));
}

TEST_P(RandomSteps, OfACycleThatEndsWhenItRunsDry)
{
    const GraphText graph = record_loop(firings);
    EXPECT_EQ(stepped_output(graph, {"ramp", "middle", "write"}), items_in(output_of(graph)));
}

// With no breakpoint, each `continue` goes back to batches and fusion.
TEST_P(RandomSteps, OfAFusedChain)
{
    const auto graph = [](const std::string &count) {
        return ramp_graph(count)
            .kernel("middle", smoothing("3"))
            .kernel("fold", smoothing("1", "70", "64"))
            .queues("ramp > middle > fold > write");
    };
    const CommandResult result =
        debug(graph(""), random_script(GetParam(), {"ramp", "middle", "fold", "write"}, 0) + "stop\n",
              {"--workers", std::to_string(GetParam()), "--stats", "stats.json"});
    ASSERT_EQ(result.status, 130);
    expect_ledgers_to_add_up(result.err);
    std::string error;
    const std::uint64_t made =
        launch::read_stats_file(folder / "stats.json", error).value().queues.at(0).pushed;
    EXPECT_TRUE(result.out == output_of(graph(std::to_string(made))));
}

#ifdef DANBI_HAS_RANKS
class SteppedRanks : public DebugTest {
protected:
    // Rank 0 has neither end of the queue into `middle`.
    const GraphText graph = GraphText()
                                .kernel("ramp", uses("ramp", "firings = 30000\nrank = 1"))
                                .kernel("middle", uses("stutter", "rank = 2"))
                                .io("write", "-", "i64")
                                .queues("ramp > middle > write", "capacity = 16");
    const Words flags{"--ranks", "3", "--workers", "1"};
};

TEST_F(SteppedRanks, RandomStepsChangeNothing)
{
    const CommandResult result = debug(graph, random_script(1, {"ramp", "middle", "write"}, 100, 150), flags);
    ASSERT_EQ(result.status, 0);
    expect_ledgers_to_add_up(result.err, 150);
    EXPECT_TRUE(result.out == output_of(graph));
}

TEST_F(SteppedRanks, EachStepAndBreakpointActsOnItsKernelsRank)
{
    EXPECT_THAT(debug(graph,
                      "step middle\nstep ramp 3\nitems middle.in\nstep op middle\nfirings\n"
                      "break middle.in if value == 700 || value == 20000\ncontinue\ncontinue\n"
                      "break middle firing 25000\ncontinue\nquit\n",
                      flags),
                exits(0, "Paused before the first firing", "'middle' waits for 1 item",
                      "'ramp' made firing 2", "middle.in holds 3 of 16", "'middle' reserved 1 item",
                      "pops item 0 of middle.in", "Item 700 of", "  700   700", "Item 20000 of",
                      "20000  20000", "'middle' is about to make firing 25000"));
}
#endif

INSTANTIATE_TEST_SUITE_P(Workers, RandomSteps, ::testing::Values(1, 2, 7),
                         ::testing::PrintToStringParamName());

} // namespace
} // namespace danbi::test
