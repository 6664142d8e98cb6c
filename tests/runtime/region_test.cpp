// Kernels that are fused across fan-out, peeks and joins.
#include "execution/kernel.h"
#include "execution/worker_pool.h"
#include "policies/regions.h"
#include "tests/runtime/every_way.h"

namespace danbi::test {
namespace {

using runtime::Engine;

// count -> thin -> widen -> join.in0
//       -> smooth --------> join.in1
//
// The source counts, so each kernel can tell from a firing's number what its window must hold.
class Diamond {
public:
    static constexpr std::size_t members = 4;

    Diamond(TestGraph &graph, std::optional<std::uint64_t> count)
    {
        graph.count("count", count);
        add(graph, "thin", {{2, 6}}, 1, 2);
        add(graph, "widen", {{1, 3}}, 2, 1);
        add(graph, "smooth", {{1, 10}}, 1, 1);
        add(graph, "join", {{1}, {1}}, 1, 1);
        graph.chain({"count", "thin", "widen", "join.in0"}).chain({"count", "smooth", "join.in1"});
    }

    static void tune(runtime::Settings &settings)
    {
        settings.tuning.slice = runtime::second;
        settings.tuning.fuse_below = 1e9;
        settings.tuning.batch_bytes = 8192;
    }

    std::function<danbi_status(const Block *, const std::string &)> before_call;
    std::atomic<std::uint64_t> firings{0};

private:
    // Item i of its output is `step` times i.
    void add(TestGraph &graph, const std::string &name, const std::vector<Rate> &inputs, std::size_t push,
             std::size_t step)
    {
        const auto fire = [=, this](const Block *k, std::size_t n) {
            if (before_call && before_call(k, name) != DANBI_OK)
                return DANBI_FAILED;
            for (std::size_t port = 0; port < inputs.size(); ++port) {
                const auto [pop, peek] = inputs[port];
                for (std::size_t i = 0; i < (n - 1) * pop + peek; ++i)
                    if (std::cmp_not_equal(k->in[port][i], (k->first * pop + i) * push * step / pop))
                        return danbi_fail(k, "a window holds other items");
            }
            for (std::size_t i = 0; i < n * push; ++i)
                k->out[0][i] = static_cast<std::int64_t>((k->first * push + i) * step);
            firings += n;
            return DANBI_OK;
        };
        graph.add(name, BlockKernel{.inputs = inputs, .outputs = {push}, .parallel = true, .fire = fire});
    }
};

class Regions : public testing::TestWithParam<std::size_t> {
protected:
    Regions() { Diamond::tune(settings); }

    runtime::Settings settings = with_workers(GetParam());
    TestGraph graph;
    Items items;
};

INSTANTIATE_TEST_SUITE_P(, Regions, testing::ValuesIn(worker_counts));

TEST_P(Regions, NoFiringIsMadeTwiceAndEveryQueueIsCounted)
{
    const Diamond diamond(graph, 100'008);
    const Outcome outcome = graph.collect("sink", items).queue("join", "sink").run(settings);
    EXPECT_EQ(outcome.messages(Event::Kind::failure), "");
    EXPECT_EQ(items, sequence(99'999));
    EXPECT_EQ(diamond.firings, 50'002U + 50'000U + 99'999U + 99'999U);
    EXPECT_EQ(outcome.kernel("widen").firings, 50'000U);
    EXPECT_EQ(outcome.queue("widen.in0").pushed, 50'002U);
    EXPECT_EQ(outcome.queue("widen.in0").left, 2U);
    EXPECT_EQ(outcome.queue("join.in0").left, 1U);
    for (const char *inside : {"widen.in0", "join.in0", "join.in1"})
        EXPECT_GT(outcome.queue(inside).fused_items, 0U) << inside;
}

TEST_P(Regions, AStreamThatAlsoLeavesArrivesWhole)
{
    const Diamond diamond(graph, 50'009);
    Items smoothed;
    graph.collect("sink", items).queue("join", "sink").collect("aside", smoothed).queue("smooth", "aside");
    EXPECT_GT(graph.run(settings).queue("join.in0").fused_items, 0U);
    EXPECT_EQ(items, sequence(50'000));
    EXPECT_EQ(smoothed, items);
}

TEST_P(Regions, CostlyKernelsAreRunApart)
{
    settings.tuning.fuse_below = 0;
    const Diamond diamond(graph, 20'009);
    const Outcome outcome = graph.collect("sink", items).queue("join", "sink").run(settings);
    EXPECT_EQ(items, sequence(20'000));
    EXPECT_EQ(outcome.queue("join.in0").fused_items, 0U);
}

// The sink takes nothing until the source is further than the queues at the border would let it get.
TEST_P(Regions, TheQueuesInsideLendTheirRoomBeforeAnyGrows)
{
    constexpr std::int64_t room = 4096, lag = 3 * room;
    settings.strict = true;
    const Diamond diamond(graph, 60'009);
    graph.add("late", DynamicKernel{.fire = [](const Dynamic *k) {
                  const std::optional<std::int64_t> item = pop(k->in[0]);
                  return item && (*item < lag || push(k->out[0], lag)) ? DANBI_OK : DANBI_DONE;
              }});
    graph.add("add", adder()).collect("sink", items);
    graph.queue("join", "add.in0").chain({"count", "late", "add.in1"}).queue("add", "sink");
    for (runtime::QueueDescription &queue : graph.description().queues)
        queue.capacity = queue.to.starts_with("join.") ? 4 * room : room;
    const Outcome outcome = graph.run(settings);
    EXPECT_EQ(outcome.messages(Event::Kind::deadlock), "");
    EXPECT_EQ(items, sequence(60'009 - lag, lag));
}

TEST_P(Regions, AFailureNamesItsMemberAndWhatArrivedIsInOrder)
{
    Diamond diamond(graph, std::nullopt);
    diamond.before_call = [](const Block *k, const std::string &name) {
        return name == "widen" && k->first > 30'000 ? danbi_fail(k, "too far") : DANBI_OK;
    };
    const Outcome outcome = graph.collect("sink", items).queue("join", "sink").run(settings);
    EXPECT_EQ(outcome.messages(Event::Kind::failure), "widen: too far\n");
    EXPECT_EQ(items, sequence(std::ssize(items)));
}

TEST_P(Regions, AQueueInsideCanBeProbedAndIsThereInAPause)
{
    const Diamond diamond(graph, std::nullopt);
    graph.add("sink", BlockKernel{.inputs = {{1}}}).queue("join", "sink");
    std::optional<runtime::Probe> probe;
    bool has_caught = false, has_paused = false;
    const Outcome outcome = graph.run(settings, [&](Engine &engine) {
        const runtime::Queue &thinned = engine.run().queues[1], &widened = engine.run().queues[2];
        if (!probe && !has_caught && engine.stats(false).queues[2].fused_items > 0)
            probe.emplace(widened, 3000, 7);
        if (const auto caught = probe ? probe->take() : std::nullopt) {
            EXPECT_EQ(as_items(*caught), sequence(3000, static_cast<std::int64_t>(caught->first)));
            probe.reset();
            has_caught = true;
            engine.stepper().pause();
        }
        if (engine.stepper().poll()) {
            const auto next = static_cast<std::int64_t>(engine.stats(false).queues[1].popped);
            EXPECT_THAT(as_items(items_in(thinned, static_cast<std::uint64_t>(next), 2)),
                        ElementsAre(2 * next, 2 * next + 2));
            has_paused = true;
            engine.stop();
        }
    });
    EXPECT_TRUE(has_paused);
    EXPECT_EQ(outcome.status, runtime::exit_stopped) << outcome.messages(Event::Kind::failure);
}

// With room for the whole stream in every queue, so that none holds the batches back.
class RoomyRegion : public testing::Test {
protected:
    static constexpr std::int64_t length = 200'000;

    Outcome run(std::size_t workers, const std::function<void(Engine &)> &meanwhile = {})
    {
        runtime::Settings settings = with_workers(workers);
        Diamond::tune(settings);
        graph.collect("sink", items).queue("join", "sink");
        for (runtime::QueueDescription &queue : graph.description().queues)
            queue.capacity = 2 * length;
        return graph.run(settings, meanwhile);
    }

    TestGraph graph;
    Items items;
    Diamond diamond{graph, length + 9};
};

TEST_F(RoomyRegion, OnlyAFewBatchesPassOneThatIsSlow)
{
    std::atomic<std::uint64_t> firings_at_stall{0};
    std::atomic<bool> may_go_on{false};
    diamond.before_call = [&](const Block *k, const std::string &name) {
        if (std::uint64_t none = 0; name == "join" && k->first > length / 4 &&
                                    firings_at_stall.compare_exchange_strong(none, diamond.firings))
            may_go_on.wait(false);
        return DANBI_OK;
    };
    std::uint64_t firings_meanwhile = 0;
    run(2, [&](Engine &engine) {
        if (firings_at_stall == 0 || may_go_on || !engine.run().pools[0]->has_idle_worker())
            return;
        firings_meanwhile = diamond.firings - firings_at_stall;
        may_go_on = true;
        may_go_on.notify_all();
    });
    EXPECT_EQ(items, sequence(length));
    EXPECT_LT(firings_meanwhile, length / 4);
}

TEST_F(RoomyRegion, AMemberThatStopsFinishesBeforeTheNextBatch)
{
    std::uint64_t at_last_call = 0, at_finish = 0;
    const auto fire = [&](const Block *, std::size_t) { return at_last_call = diamond.firings, DANBI_OK; };
    const auto finish = [&](Block *) { return at_finish = diamond.firings, DANBI_OK; };
    graph.add("early", BlockKernel{.inputs = {{1}},
                                   .outputs = {1},
                                   .parallel = true,
                                   .firings = length / 4,
                                   .fire = fire,
                                   .finish = finish});
    graph.add("drop", BlockKernel{.inputs = {{1}}}).chain({"smooth", "early", "drop"});
    run(1);
    EXPECT_EQ(items, sequence(length));
    constexpr std::uint64_t firings_of_a_batch = 3 * 512;
    EXPECT_LE(at_finish - at_last_call, firings_of_a_batch);
}

class SpreadRegion : public testing::Test {
protected:
    SpreadRegion()
    {
        Diamond::tune(settings);
        settings.tuning.offload_above = 0;
        graph.collect("sink", items).queue("join", "sink");
    }

    // Until another rank has made a firing.
    Outcome run(std::size_t ranks)
    {
        const runtime::Netlist netlist(graph.description(), settings.placement.workers);
        const std::vector<runtime::Home> homes = runtime::distribute(
            netlist, runtime::estimate_workload(netlist), std::vector<std::size_t>(ranks, 1), settings);
        return graph.run_on_ranks(settings, homes, ranks, [](Engine &engine) {
            if (engine.stats(false).kernels[4].spread_firings > 5000)
                engine.stop();
        });
    }

    runtime::Settings settings = with_workers(1);
    TestGraph graph;
    Items items;
    Diamond diamond{graph, std::nullopt};
};

TEST_F(SpreadRegion, StaysOnOneRankWhileOthersMakeItsBatches)
{
    const Outcome outcome = run(3);
    EXPECT_EQ(outcome.status, runtime::exit_stopped) << outcome.messages(Event::Kind::failure);
    EXPECT_EQ(items, sequence(std::ssize(items)));
    std::uint64_t firings = 0;
    for (const char *member : {"thin", "widen", "smooth", "join"}) {
        EXPECT_GT(outcome.kernel(member).spread_firings, 0U) << member;
        firings += outcome.kernel(member).firings;
    }
    EXPECT_EQ(diamond.firings, firings);
    for (const char *inside : {"widen.in0", "join.in0", "join.in1"})
        EXPECT_FALSE(outcome.queue(inside).cut) << inside;
}

std::vector<std::size_t> region_sizes(TestGraph &graph)
{
    const runtime::Netlist netlist(graph.description(), 1);
    const std::vector<int> teams(graph.description().kernels.size(), 1);
    std::vector<std::size_t> sizes;
    for (const runtime::RegionShape &region : runtime::find_regions(netlist, teams, with_workers(1).tuning))
        sizes.push_back(region.members.size());
    return sizes;
}

TEST(RegionShape, TakesInAWholeDiamond)
{
    TestGraph graph;
    const Diamond diamond(graph, 1);
    graph.add("sink", BlockKernel{.inputs = {{1}}}).queue("join", "sink");
    EXPECT_THAT(region_sizes(graph), ElementsAre(Diamond::members));
}

TEST(RegionShape, LeavesAPlainChainAndRatesThatDisagree)
{
    TestGraph chain, uneven;
    chain.count("count", 1).copy("a").copy("b").add("sink", BlockKernel{.inputs = {{1}}});
    EXPECT_THAT(region_sizes(chain.chain({"count", "a", "b", "sink"})), IsEmpty());

    uneven.count("count", 1).copy("a").copy("b").add("sink", BlockKernel{.inputs = {{1}}});
    uneven.add("join", BlockKernel{.inputs = {{1}, {2}}, .outputs = {1}, .parallel = true});
    uneven.chain({"count", "a", "join.in0"}).chain({"count", "b", "join.in1"}).queue("join", "sink");
    EXPECT_THAT(region_sizes(uneven), IsEmpty());
}

} // namespace
} // namespace danbi::test
