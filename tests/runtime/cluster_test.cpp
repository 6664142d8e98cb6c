// The promises of a run, with its kernels on several ranks; and how kernels are placed.
#include "tests/runtime/test_graph.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <mutex>

namespace danbi::test {
namespace {

using runtime::concat;
using runtime::Event;
using runtime::Home;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Home> on(std::initializer_list<std::size_t> ranks)
{
    std::vector<Home> homes;
    for (const std::size_t rank : ranks)
        homes.push_back({rank, false});
    return homes;
}

BlockKernel adder()
{
    return {.inputs = {{1}, {1}}, .outputs = {1}, .fire = [](const Block *k, std::size_t n) {
                for (std::size_t i = 0; i < n; ++i)
                    k->out[0][i] = k->in[0][i] + k->in[1][i];
                return DANBI_OK;
            }};
}

// add.in0 must hold `lag` items before add.in1 gets its first.
void add_lagging_branch(TestGraph &graph, std::optional<std::uint64_t> firings, std::int64_t lag, Items &sums)
{
    const auto skip = [lag](const Dynamic *k) {
        const std::optional<std::int64_t> item = pop(k->in[0]);
        return item && (*item < lag || push(k->out[0], *item)) ? DANBI_OK : DANBI_DONE;
    };
    graph.count("count", firings)
        .add("skip", DynamicKernel{.fire = skip})
        .add("add", adder())
        .collect("sums", sums);
    graph.chain({"count", "skip", "add.in1"}, 8).queue("count", "add.in0", {8}).queue("add", "sums");
}

TEST(Ranks, AQueueGrowsForAWaitCycleAcrossRanks)
{
    for (const auto &homes : {on({0, 1, 0, 0}), on({1, 2, 0, 0}), on({2, 2, 1, 0})}) {
        TestGraph graph;
        Items sums;
        add_lagging_branch(graph, 203, 200, sums);
        const Outcome outcome = graph.run_on_ranks(with_workers(1), homes, 3);
        EXPECT_THAT(sums, ElementsAre(200, 202, 204));
        EXPECT_THAT(outcome.messages(Event::Kind::warning),
                    AllOf(HasSubstr("count.out0 -> add.in0 had to grow from 8 items"),
                          HasSubstr("200 items left unread in count.out0 -> add.in0")));
        EXPECT_EQ(outcome.queue("add.in0").left, 200U);
    }
}

TEST(Ranks, ACutQueueHoldsNoMoreThanItsCapacity)
{
    TestGraph graph;
    Items sums;
    add_lagging_branch(graph, 203, 9, sums);
    runtime::Settings settings = with_workers(2);
    settings.strict = true;
    const Outcome outcome = graph.run_on_ranks(settings, on({1, 2, 0, 0}), 3);
    EXPECT_EQ(outcome.status, runtime::exit_stuck);
    EXPECT_THAT(
        outcome.messages(Event::Kind::deadlock),
        AllOf(HasSubstr("'count' waits for room for 1 item in count.out0 -> add.in0, which holds 8 of 8"),
              HasSubstr("'skip' waits for 1 item"), HasSubstr("'add' waits for 1 item"),
              HasSubstr("--strict")));
}

TEST(Ranks, AWaitCycleIsFoundWhileOtherKernelsAreBusy)
{
    TestGraph graph;
    Items sums;
    add_lagging_branch(graph, 103, 100, sums);
    std::atomic<bool> has_sums{false};
    graph.add("watch", BlockKernel{.inputs = {{1}}, .fire = [&](const Block *, std::size_t) {
                                       return has_sums = true, DANBI_OK;
                                   }});
    graph.add("busy", DynamicKernel{.inputs = 0, .outputs = 0, .fire = [&](const Dynamic *) {
                                        return has_sums ? DANBI_DONE : DANBI_OK;
                                    }});
    graph.queue("add", "watch");
    EXPECT_EQ(graph.run_on_ranks(with_workers(2), on({0, 1, 0, 0, 0, 1}), 2).status, runtime::exit_finished);
    EXPECT_THAT(sums, ElementsAre(100, 102, 104));
}

TEST(Ranks, TheEndTravelsBackToAnEndlessSource)
{
    TestGraph graph;
    Items items;
    const auto fire = [](const Block *k, std::size_t n) {
        return std::copy_n(k->in[0], n, k->out[0]), DANBI_OK;
    };
    graph.count("count", std::nullopt).copy("copy");
    graph.add("head", BlockKernel{.inputs = {{1}}, .outputs = {1}, .firings = 1000, .fire = fire});
    graph.collect("sink", items).chain({"count", "copy", "head", "sink"});
    const Outcome outcome = graph.run_on_ranks(with_workers(1), on({2, 1, 0, 1}), 3);
    EXPECT_EQ(outcome.status, runtime::exit_finished);
    EXPECT_EQ(items, sequence(1000));
    EXPECT_EQ(outcome.messages(Event::Kind::warning), "");
    EXPECT_EQ(outcome.queue("head.in0").popped, 1000U);
    EXPECT_TRUE(outcome.queue("head.in0").cut);
    EXPECT_EQ(outcome.stats.workers, 3);
}

TEST(Ranks, HooksRunInTheFilesOrderAndSeeAFailureElsewhere)
{
    TestGraph graph;
    std::mutex mutex;
    std::vector<std::string> log;
    const auto note = [&](const std::string &line) {
        const std::scoped_lock hold(mutex);
        log.push_back(line);
        return DANBI_OK;
    };
    for (const std::string name : {"a", "b", "c", "d"})
        graph.add(
            name,
            DynamicKernel{
                .inputs = 0,
                .outputs = 0,
                .fire = [&](const Dynamic *) { return note("fired"), DANBI_DONE; },
                .init = [&, name](Dynamic *k) { return name == "c" ? danbi_fail(k, "no") : note(name); },
                .finish = [&](Dynamic *k) { return note(concat(+danbi_run_state(k))); }});
    const Outcome outcome = graph.run_on_ranks(with_workers(1), on({1, 0, 2, 0}), 3);
    EXPECT_EQ(outcome.status, runtime::exit_failed);
    EXPECT_EQ(outcome.messages(Event::Kind::failure), "c: no\n");
    EXPECT_THAT(log, ElementsAre("a", "b", concat(+DANBI_CANCELLED), concat(+DANBI_CANCELLED)));
}

TEST(Ranks, StoppingDrainsEveryRank)
{
    TestGraph graph;
    Items items;
    graph.count("count", std::nullopt)
        .copy("copy")
        .collect("sink", items)
        .chain({"count", "copy", "sink"}, 64);
    const Outcome outcome =
        graph.run_on_ranks(with_workers(1), on({2, 1, 0}), 3, [](runtime::Engine &engine) {
            if (engine.stats(false).queues[1].popped > 0)
                engine.stop();
        });
    EXPECT_EQ(outcome.status, runtime::exit_stopped);
    EXPECT_EQ(items, sequence(static_cast<std::int64_t>(outcome.kernel("count").firings)));
}

// It sleeps until some firing has been made by another rank, whose proxy has an init of its own.
struct Spread {
    explicit Spread(TestGraph &graph, bool fails_elsewhere = false)
    {
        const auto fire = [this, fails_elsewhere](const Block *k, std::size_t n) {
            const bool is_elsewhere = k->state != &inits;
            if (is_elsewhere && fails_elsewhere)
                return danbi_fail(k, "not here");
            has_spread = has_spread || is_elsewhere;
            usleep(has_spread ? 0 : 2000);
            for (std::size_t i = 0; i < n; ++i)
                k->out[0][i] = k->in[0][2 * i + 4] - static_cast<std::int64_t>(k->first + i);
            return DANBI_OK;
        };
        graph.count("count", 20'003);
        graph.add("heavy", BlockKernel{.inputs = {{2, 5}},
                                       .outputs = {1},
                                       .parallel = true,
                                       .fire = fire,
                                       .init =
                                           [this](Block *k) {
                                               return k->state = inits++ == 0 ? &inits : nullptr, DANBI_OK;
                                           },
                                       .finish = [this](Block *) { return ++finishes, DANBI_OK; }});
        graph.copy("copy").collect("sink", items).chain({"count", "heavy", "copy", "sink"});
    }

    const std::vector<Home> homes{{0, false}, {0, true}, {0, true}, {0, false}};
    std::atomic<int> inits{0}, finishes{0};
    std::atomic<bool> has_spread{false};
    Items items;
};

TEST(Ranks, AHeavyKernelIsSpreadWithItsPeekOverlapAndStaysInOrder)
{
    TestGraph graph;
    Spread spread(graph);
    const Outcome outcome = graph.run_on_ranks(with_workers(1), spread.homes, 3);
    EXPECT_EQ(spread.items, sequence(10'000, 4));
    EXPECT_EQ(outcome.kernel("heavy").firings, 10'000U);
    EXPECT_GT(outcome.kernel("heavy").spread_firings, 0U);
    EXPECT_EQ(spread.finishes, spread.inits);
}

TEST(Ranks, AFailureInASpreadBatchNamesItsKernel)
{
    TestGraph graph;
    Spread spread(graph, true);
    const Outcome outcome = graph.run_on_ranks(with_workers(1), spread.homes, 2);
    EXPECT_EQ(outcome.status, runtime::exit_failed);
    EXPECT_EQ(outcome.messages(Event::Kind::failure), "heavy: not here\n");
    EXPECT_EQ(spread.items, sequence(std::ssize(spread.items), 4));
}

class Placing : public testing::Test {
protected:
    // A source, the named sequential stages, and a sink.
    void add_pipeline(const std::vector<std::string> &stages)
    {
        graph.count("source", 1);
        for (const std::string &name : stages)
            graph.add(name, BlockKernel{.inputs = {{1}}, .outputs = {1}});
        graph.collect("sink", unused_);
        std::vector<std::string> ends = stages;
        ends.insert(ends.begin(), "source");
        ends.emplace_back("sink");
        graph.chain(ends);
    }

    runtime::Workload profile(const std::vector<double> &seconds, const std::vector<double> &items)
    {
        std::string json;
        for (std::size_t i = 0; i < seconds.size(); ++i)
            json += concat(R"({"name": ")", graph.description().kernels[i].spec.name,
                           R"(", "work_seconds": )", runtime::fixed(seconds[i], 3), "}");
        for (std::size_t i = 0; i < items.size(); ++i)
            json += concat(R"({"pushed":)", runtime::fixed(items[i], 0), ",\r\n", R"("to":")",
                           graph.description().queues[i].to, R"("})");
        return runtime::measured_workload(runtime::Netlist(graph.description(), 1), json, "stats.json");
    }

    std::vector<std::size_t> ranks(const std::vector<std::size_t> &workers,
                                   const std::optional<runtime::Workload> &workload = {})
    {
        std::vector<std::size_t> ranks;
        const runtime::Netlist netlist(graph.description(), 1);
        for (const Home home : runtime::distribute(
                 netlist, workload.value_or(runtime::estimate_workload(netlist)), workers, {}))
            ranks.push_back(home.rank);
        return ranks;
    }

    TestGraph graph;

private:
    Items unused_;
};

TEST_F(Placing, WorkIsSharedByWorkersAndTheEndsStayOnRankZero)
{
    add_pipeline({"a", "b", "c", "d"});
    EXPECT_THAT(ranks({1, 1}), ElementsAre(0, 0, 0, 1, 1, 0));
    EXPECT_THAT(ranks({1, 1}, profile({0, 1, 1, 1, 3, 0}, {9, 9, 9, 9, 9})), ElementsAre(0, 0, 0, 0, 1, 0));
    EXPECT_THAT(ranks({1, 3}, profile({0, 1, 1, 1, 1, 0}, {9, 9, 9, 9, 9})), ElementsAre(0, 0, 1, 1, 1, 0));
}

TEST_F(Placing, TheThinnestQueuesAreCut)
{
    add_pipeline({"a", "b", "c", "d"});
    EXPECT_THAT(ranks({1, 1}, profile({0, 1, 1, 1, 1, 0}, {1e9, 9, 1e9, 9, 1e9})),
                ElementsAre(0, 0, 1, 1, 0, 0));
    EXPECT_THAT(ranks({1, 1}, profile({0, 1, 1, 1, 1, 0}, {1e10, 1e10, 1e10, 1e10, 1e10})), testing::Each(0));
}

TEST_F(Placing, ASmallQueueIsCutOnlyIfItsItemsAreWorthTheRoundTrips)
{
    add_pipeline({"a", "b", "c", "d"});
    for (runtime::QueueDescription &queue : graph.description().queues)
        queue.capacity = 64;
    const std::vector<double> items(5, 1e8);
    EXPECT_THAT(ranks({1, 1}), testing::Each(0));
    EXPECT_THAT(ranks({1, 1}, profile({0, 5, 5, 5, 5, 0}, items)), testing::Each(0));
    EXPECT_THAT(ranks({1, 1}, profile({0, 200, 200, 200, 200, 0}, items)), testing::Contains(1));
    EXPECT_THAT(ranks({40, 40}, profile({0, 200, 200, 200, 200, 0}, items)), testing::Each(0));
}

TEST_F(Placing, ACycleFollowsTheRankOfAnyOfItsKernels)
{
    Items items;
    graph.count("source", 1).add("add", adder()).copy("delay").collect("sink", items);
    graph.chain({"source", "add", "delay", "sink"})
        .queue("delay", "add.in1", {.feedback = true, .initial = {0}});
    danbi_kernel_spec &delay = graph.description().kernels[2].spec;
    delay.placed = true;
    delay.rank = 2;
    EXPECT_THAT(ranks({1, 1, 1}), ElementsAre(0, 2, 2, 0));
    EXPECT_THAT([&] { ranks({1, 1}); },
                testing::ThrowsMessage<runtime::Error>(HasSubstr("'delay' has rank = 2")));
}

TEST_F(Placing, AProfileOfAnotherGraphIsRefused)
{
    add_pipeline({"a"});
    EXPECT_THAT([&] { profile({1, 1}, {1, 1}); }, testing::ThrowsMessage<runtime::Error>(HasSubstr(
                                                      "stats.json has no figures for the kernel 'sink'")));
}

} // namespace
} // namespace danbi::test
