// `danbi run --debug`, and what a crash says with it and without.
#include "tests/app/services/debug_client/debug_test.h"

#include "app/services/launch/run_stats.h"

#include <sstream>

namespace danbi::test {
namespace {

using DebugBuild = DebugTest;

TEST_F(DebugBuild, GivesTheSameBytesUnfused)
{
    const GraphText graph = ramp_graph("30000")
                                .kernel("middle", smoothing("3", "5", "2"))
                                .kernel("twice", uses("stutter"))
                                .kernel("sum", uses("plus"))
                                .queues("ramp > middle > twice > sum.left")
                                .queues("sum > write")
                                .queues("sum > sum.right", "feedback = true\ninitial = [5, -7, 11]");
    const std::string usual = output_of(graph);
    for (const char *workers : {"1", "3"}) {
        EXPECT_TRUE(output_of(graph, {"--debug", "--workers", workers, "--stats", "stats.json"}) == usual);
        std::string error;
        const launch::RunStats stats = launch::read_stats_file(folder / "stats.json", error).value();
        for (const launch::QueueStats &queue : stats.queues)
            EXPECT_EQ(queue.fused_items, 0U) << queue.to;
    }
}

// Each kernel of the chain has a function named `change`, which follows one of the `keywords`.
GraphText chain_of_namesakes(const TempFolder &folder, const std::vector<std::string> &keywords)
{
    GraphText graph = ramp_graph("100");
    std::string queues = "ramp";
    for (std::size_t i = 0; i < keywords.size(); ++i) {
        const std::string name = "add" + std::to_string(i);
        folder.write(name + ".c", "#include \"" + name + ".gen.h\"\n" + keywords[i] +
                                      " int64_t change(int64_t x) { return 10 * x + " + name.back() +
                                      "; }\ndanbi_status " + name + "_fire(const " + name +
                                      R"(_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = change(k->in[i]);
    return DANBI_OK;
}
)");
        graph.kernel(name, "inputs = [{ name = 'in', type = 'i64', pop = 1 }]\n"
                           "outputs = [{ name = 'out', type = 'i64', push = 1 }]");
        queues += " > " + name;
    }
    return graph.queues(queues + " > write");
}

TEST_F(DebugBuild, EachKernelKeepsItsOwnInlineFunctionOfOneName)
{
    const GraphText graph =
        chain_of_namesakes(folder, {"inline", "extern inline", "inline", "static inline", "__inline__"});
    EXPECT_TRUE(output_of(graph, {"--debug"}) == output_of(graph));
}

TEST_F(DebugBuild, AnUnusedHelperNeedsNoLibrary)
{
    const GraphText graph = chain_of_namesakes(
        folder, {"int absent(void);\nstatic inline int unused(void) { return absent(); }\ninline"});
    EXPECT_TRUE(output_of(graph, {"--debug"}) == output_of(graph));
}

TEST_F(DebugBuild, TwoGlobalFunctionsOfOneNameAreRefused)
{
    EXPECT_THAT(run(chain_of_namesakes(folder, {"extern", "extern inline"}), {"--debug"}),
                exits(3, "multiple definition of `change'"));
}

TEST_F(DebugBuild, ACrashNamesItsLineItsFiringAndItsItems)
{
    folder.write("pairs.c", R"(#include "pairs.gen.h"
danbi_status pairs_fire(const pairs_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (pair){k->in[i], 0.5F};
    return DANBI_OK;
}
)");
    folder.write("ratio.c", R"(#include "ratio.gen.h"
danbi_status ratio_fire(const ratio_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[2 * i].id == 9000 ? *(volatile int *)k->state : 0;
    return DANBI_OK;
}
)");
    const GraphText graph =
        ramp_graph("30000")
            .table("type",
                   "name = 'pair'\nfields = [{ name = 'id', type = 'i64' }, { name = 'x', type = 'f32' }]")
            .kernel("pairs", "inputs = [{ name = 'in', type = 'i64', pop = 1 }]\n"
                             "outputs = [{ name = 'out', type = 'pair', push = 1 }]")
            .kernel("ratio", "inputs = [{ name = 'in', type = 'pair', pop = 2, peek = 3 }]\n"
                             "outputs = [{ name = 'out', type = 'i64', push = 1 }]")
            .queues("ramp > pairs > ratio > write");
    EXPECT_THAT(
        run(graph, {"--debug"}),
        exits(1, "kernel 'ratio' crashed: SIGSEGV", "ratio.c:5\n", "  5 | k->out[i] = k->in[2 * i].id",
              "during firing 4500\n",
              "ratio.in gave items 9000 to 9002: {id = 9000, x = 0.5}, {id = 9001, x = 0.5}, {id = 9002"));

    const CommandResult optimised = run(graph);
    EXPECT_THAT(optimised, exits(1, "ratio.c:5\n", "a run with --debug tells"));
    std::uint64_t first = 0, last = 0;
    std::string word;
    std::istringstream(optimised.err.substr(optimised.err.find("one of firings ") + 15)) >> first >> word >>
        last;
    EXPECT_TRUE(first <= 4500 && 4500 <= last) << optimised.err;
}

TEST_F(DebugBuild, ItemsThatWereCommittedBeforeACrashAreStillShown)
{
    const GraphText graph = chain("1000", uses("misbehave", "params = { how = 'null' }"));
    EXPECT_THAT(run(graph, {"--debug"}),
                exits(1, "during firing 500\n", "middle.in had given item 500: 500\n"));
}

TEST_F(DebugBuild, AConditionJoinsComparisonsAsCDoes)
{
    // With a second worker, both items may become visible together, which is one pause.
    const CommandResult result =
        debug(chain("1000", smoothing("1")),
              "break middle if value == 3 || value > 10 && (value == 7 || value == 12)\n"
              "continue\ncontinue\ncontinue\n",
              {"--workers", "1"});
    EXPECT_THAT(result, exits(0, "Item 3 of", "Item 12 of"));
    EXPECT_THAT(result.err, Not(HasSubstr("Item 7 of")));
}

} // namespace
} // namespace danbi::test
