// What a run computes: order, windows, tickets, cycles, buffers, subgraphs, and how streams end.
#include "app/services/launch/run_stats.h"
#include "tests/end_to_end/graphs.h"

#include <algorithm>
#include <bit>

namespace danbi::test {
namespace {

using Streams = EndToEnd;

GraphText through(const std::string &firings, const std::string &kernel, std::string_view queue = {})
{
    return ramp_graph(firings).kernel("middle", kernel).queues("ramp > middle > write", queue);
}

TEST_F(Streams, AParallelBlockKernelKeepsTheOrder)
{
    for (const std::size_t count : {0, 1, 60'000})
        expect_items(through(std::to_string(count), smoothing("3")), sequence(0, count, 3));
}

TEST_F(Streams, OverlappingWindowsAreWholeInATinyQueue)
{
    expect_items(through("9001", smoothing("1", "4", "3"), "capacity = 5"), sequence(6, 3000, 12));
}

TEST_F(Streams, ParallelFiringsMayPushNoneOneOrSeveral)
{
    Items expected;
    for (const std::int64_t item : sequence(0, 30'000))
        expected.insert(expected.end(), item % 3, item);
    expect_items(through("30000", uses("stutter")), expected);
}

TEST_F(Streams, ADrawnTicketKeepsTwoInputsInStep)
{
    const GraphText graph =
        through("", uses("leap"))
            .kernel("steps", uses("ramp", "firings = 8000"))
            .queues("steps > middle.steps")
            .table("ticket", "issuer = 'middle.steps'\nservers = ['middle.in', 'middle.out']");
    Items expected;
    for (std::int64_t step = 0, taken = 0; step < 8000; ++step)
        expected.push_back((taken += step % 4 + 1) - 1);
    expect_items(graph, expected);
}

TEST_F(Streams, AFeedbackQueueStartsWithItsInitialItems)
{
    Items expected = sequence(0, 10'000);
    expected[0] += 100;
    expected[1] -= 7;
    for (std::size_t i = 2; i < expected.size(); ++i)
        expected[i] += expected[i - 2];
    expect_items(ramp_graph("10000")
                     .kernel("plus", uses("plus"))
                     .queues("ramp > plus.left")
                     .queues("plus > write")
                     .queues("plus > plus.right", "feedback = true\ninitial = [100, -7]"),
                 expected);
}

TEST_F(Streams, ACycleOfRecordsEndsWhenItRunsDry)
{
    const GraphText graph =
        through("700", uses("bit_length"))
            .table(
                "type",
                "name = 'task'\nfields = [{ name = 'bits', type = 'u8' }, { name = 'rest', type = 'i64' }]")
            .queues("middle.again > middle.pending", "feedback = true\ninitial = [{ rest = 1, bits = 50 }]");
    Items expected;
    for (unsigned item = 0; item < 700; ++item)
        expected.push_back(std::bit_width(item));
    expected.push_back(51);
    Items lengths = items_in(output_of(graph));
    std::ranges::sort(lengths);
    EXPECT_EQ(lengths, expected);
}

TEST_F(Streams, BuffersAreTypedOutOrMapped)
{
    const auto graph = [](const std::string &contents) {
        return through("", uses("translate", "buffers.table = 'words'"))
            .table("buffer", "name = 'words'\ntype = 'i64'\n" + contents);
    };
    expect_items(graph("values = [5, -9223372036854775808, 9223372036854775807]"), {5, INT64_MIN, INT64_MAX});

    const Items many = sequence(1000, 5000, -1);
    std::string listed;
    for (const std::int64_t item : many)
        listed += std::to_string(item) + ',';
    expect_items(graph("values = [" + listed + "]"), many);

    folder.write("data/words.i64", bytes_of(many));
    expect_items(graph("file = 'data/words.i64'"), many);
    folder.write("data/words.i64", "seven b");
    EXPECT_THAT(run(graph("file = 'data/words.i64'")), exits(2, "words.i64"));
}

TEST_F(Streams, TheShortTailIsReadAndFinishMayPush)
{
    expect_items(through("13", uses("batches", "params.size = 5")), {5, 5, 3, 0});
}

TEST_F(Streams, AnEndlessSourceEndsWithItsLastReader)
{
    expect_items(through("", uses("slice", "params = { from = 5, to = 25 }")), sequence(5, 20));
}

TEST_F(Streams, OneReaderThatEndsTakesNothingFromAnother)
{
    expect_items(ramp_graph("80000")
                     .kernel("few", uses("slice", "params = { from = 0, to = 3 }"))
                     .kernel("tally", uses("tally"))
                     .queues("ramp > few > tally", "capacity = 32")
                     .queues("ramp > write", "capacity = 32"),
                 sequence(0, 80'000));
}

TEST_F(Streams, ParametersReachFiringsRatesAndCapacities)
{
    const GraphText graph = ramp_graph("'$(3 * n - 1)'", "[params]\nn = 2\nwidth = 1")
                                .kernel("smooth", smoothing("'$(-n)'", "'$width'"))
                                .queues("ramp > smooth > write", "capacity = '$(width * 4)'");
    expect_items(graph, sequence(0, 5, -2));
    expect_items(graph, sequence(-3, 7, -6), {"--param", "n=3", "--param=width=2"});
    EXPECT_THAT(run(graph, {"--param", "width=0"}), exits(2, "smooth"));
}

TEST_F(Streams, AKernelInThePapersStyleMayBeCalledMain)
{
    expect_items(through("4000", uses("main", "buffers.offsets = 'offsets'"))
                     .table("buffer", "name = 'offsets'\ntype = 'i16'\nvalues = [0, 41]"),
                 Items(3999, 42));
}

TEST_F(Streams, SubgraphsNestAndTakeParameters)
{
    const auto with_ports = [](GraphText graph, const std::string &first, const std::string &last) {
        return graph.table("input", "name = 'in'\nto = ['" + first + ".in']")
            .table("output", "name = 'out'\nfrom = '" + last + ".out'");
    };
    folder.write(
        "parts/scale.danbi",
        with_ports(GraphText("[params]\nby = 2").kernel("smooth", smoothing("'$by'")), "smooth", "smooth"));
    folder.write("parts/twice.danbi",
                 with_ports(GraphText("[params]\nby = 1")
                                .kernel("a", "use = './scale.danbi'")
                                .kernel("b", "use = './scale.danbi'\nparams.by = '$(by + 1)'")
                                .queues("a > b"),
                            "a", "b"));
    const GraphText graph = ramp_graph("100", "[params]\ngain = 4")
                                .kernel("both", "use = './parts/twice.danbi'\nparams.by = '$gain'")
                                .queues("ramp > both > write");
    expect_items(graph, sequence(0, 100, 10));
    expect_items(graph, sequence(0, 100, 14), {"--param", "gain=6", "--stats", "stats.json"});
    EXPECT_THAT(folder.read("stats.json"), HasSubstr("both/b/smooth"));
    EXPECT_THAT(danbi({"run", "parts/scale.danbi"}), exits(2, "ports of its own"));
}

TEST_F(Streams, StatisticsAccountForEveryItem)
{
    const CommandResult result = run(through("1003", smoothing("1", "10", "10")), {"--stats", "stats.json"});
    EXPECT_THAT(result, exits(0, "middle.in"));
    std::string error;
    const auto stats = launch::read_stats_file(folder / "stats.json", error);
    ASSERT_TRUE(stats) << error;
    EXPECT_EQ(stats->status, launch::RunStatus::finished);
    EXPECT_EQ(stats->kernels.at(0).firings, 1003U);
    EXPECT_EQ(stats->kernels.at(2).firings, 100U);
    const launch::QueueStats &queue = stats->queues.at(0);
    EXPECT_EQ(std::tuple(queue.to, queue.pushed, queue.popped, queue.left),
              std::tuple("middle.in", 1003U, 1000U, 3U));
}

} // namespace
} // namespace danbi::test
