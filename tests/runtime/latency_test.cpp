// Graphs with a clock. No test here waits for real time: its clocks only state a pace.
#include "base/descriptor.h"
#include "policies/latency_plan.h"
#include "tests/runtime/every_way.h"

#include <poll.h>
#include <sys/eventfd.h>

namespace danbi::test {
namespace {

using runtime::QueueTiming;
using testing::DoubleEq;
using testing::Each;

constexpr double queues_latency = 0.05 * 3 / 4;

// A shape to plan for. Its kernels have fixed rates unless a test says otherwise.
struct Sketch {
    explicit Sketch(std::size_t count) : kernels(count, {.has_rates = true}) { shape.kernels.resize(count); }

    Sketch &link(runtime::GraphShape::Edge edge, runtime::TimedQueue queue = {})
    {
        edge.output = shape.kernels[edge.writer].outputs.size();
        shape.kernels[edge.writer].outputs.push_back(queues.size());
        shape.kernels[edge.reader].inputs.push_back(queues.size());
        shape.queues.push_back(edge);
        queues.push_back(queue);
        return *this;
    }

    Sketch &clock(std::size_t kernel, double pace, bool cannot_wait = false)
    {
        kernels[kernel] = {.is_clock = true, .is_started = true, .cannot_wait = cannot_wait, .pace = pace};
        return *this;
    }

    template <typename Value>
    std::vector<Value> planned(Value QueueTiming::*field)
    {
        shape.find_cycles();
        std::vector<Value> values;
        for (const QueueTiming &timing : plan_latency(shape, kernels, queues, 0.05))
            values.push_back(timing.*field);
        return values;
    }

    runtime::GraphShape shape;
    std::vector<runtime::TimedKernel> kernels;
    std::vector<runtime::TimedQueue> queues;
};

TEST(LatencyPlan, APaceIsCarriedBothWaysThroughFixedRatesAndTheSlowerClockRules)
{
    Sketch sketch(6);
    sketch.link({0, 1, 1, 10, 10}).link({1, 2}).link({2, 3}).link({3, 4, 3}).link({4, 5}).clock(2, 100);
    EXPECT_THAT(sketch.planned(&QueueTiming::rate), ElementsAre(1000, 100, 100, 300, 300));
    sketch.clock(5, 30);
    EXPECT_THAT(sketch.planned(&QueueTiming::rate), ElementsAre(100, 10, 10, 30, 30));
    EXPECT_THAT(sketch.planned(&QueueTiming::kind), Each(QueueTiming::Kind::paced));
}

TEST(LatencyPlan, DescriptionsCarryAClocksSpeedAcrossADynamicKernel)
{
    using enum QueueTiming::Kind;
    Sketch sketch(5);
    sketch.link({0, 1}).link({1, 2}, {.described = 44'100}).link({2, 3}, {.described = 48'000}).link({3, 4});
    sketch.kernels[1].has_rates = sketch.kernels[2].has_rates = false;
    sketch.clock(4, 24'000);
    EXPECT_THAT(sketch.planned(&QueueTiming::rate), ElementsAre(0, 22'050, 24'000, 24'000));
    EXPECT_THAT(sketch.planned(&QueueTiming::kind), ElementsAre(measured, measured, paced, paced));
    sketch.clock(4, 0);
    EXPECT_THAT(sketch.planned(&QueueTiming::rate), ElementsAre(0, 44'100, 48'000, 48'000));
    sketch.kernels[4].is_started = false;
    EXPECT_THAT(sketch.planned(&QueueTiming::rate), Each(0));
}

TEST(LatencyPlan, NoPathHoldsMoreThanTheLatency)
{
    // A short branch, a long one with a cycle, a given capacity, and a part that no clock paces.
    Sketch sketch(8);
    sketch.link({0, 4}).link({0, 1}).link({1, 2}).link({2, 1}).link({2, 3}).link({3, 4}, {.is_cut = true});
    sketch.link({.writer = 4, .reader = 5, .capacity = 99}).link({6, 7}).clock(5, 1000);
    const auto part = [](double eighths) { return DoubleEq(queues_latency * eighths / 8); };
    EXPECT_THAT(sketch.planned(&QueueTiming::seconds),
                ElementsAre(part(8), part(1), part(1), part(1), part(1), part(4), 0, 0));
}

TEST(LatencyPlan, ASourceThatCannotWaitKeepsLongQueuesButOnTheWayToAnotherClock)
{
    using enum QueueTiming::Kind;
    Sketch sketch(5);
    sketch.link({0, 1}).link({1, 2}).link({1, 3}).link({3, 4}).clock(0, 1000, true).clock(2, 1000);
    EXPECT_THAT(sketch.planned(&QueueTiming::kind), ElementsAre(unlimited, paced, unlimited, unlimited));
    sketch.clock(0, 1000, false);
    EXPECT_THAT(sketch.planned(&QueueTiming::kind), Each(paced));
    sketch.clock(0, 0, true).clock(2, 0);
    EXPECT_THAT(sketch.planned(&QueueTiming::kind), Each(unlimited));
}

TEST(LatencyPlan, OnTheWayToAPaceOnlyARateThatLastsWidensAQueue)
{
    Sketch sketch(5);
    sketch.link({0, 1}).link({1, 2}).link({2, 3}).link({3, 4}).clock(2, 48'000).clock(4, 0);
    sketch.kernels[1].has_rates = sketch.kernels[3].has_rates = false;
    EXPECT_THAT(sketch.planned(&QueueTiming::pace_ahead), ElementsAre(48'000, 0, 0, 0));

    const QueueTiming timing{.kind = QueueTiming::Kind::measured, .seconds = 0.01, .pace_ahead = 48'000};
    const auto after = [&](int ticks, std::uint64_t moved) {
        double ceiling = 0;
        for (int tick = 0; tick < ticks; ++tick)
            ceiling = next_ceiling(timing, ceiling, moved, 0.01);
        return ceiling;
    };
    EXPECT_EQ(after(1000, 400), 48'000);
    EXPECT_LT(after(10, 1'000'000), 60'000);
    EXPECT_NEAR(after(1000, 1'000'000), 1e8, 2e6);
}

DANBI_TEST_EVERY_WAY(Latency);

// Adds a sink with a clock, which takes nothing until `may_go` is set.
void add_clock(TestGraph &graph, Items &items, double pace, const std::atomic<bool> &may_go)
{
    const auto fire = [&](const Dynamic *k) {
        std::size_t count = 0;
        const std::int64_t *window = may_go ? danbi_reserve_pop_available(k->in[0], 1000, &count) : nullptr;
        if (!window)
            return may_go ? DANBI_DONE : (::poll(nullptr, 0, 1), DANBI_OK);
        items.insert(items.end(), window, window + count);
        danbi_commit_pop(k->in[0]);
        return DANBI_OK;
    };
    const auto init = [pace](Dynamic *k) { return danbi_set_pace(k, pace), DANBI_OK; };
    graph.add("clock", DynamicKernel{.outputs = 0, .blocking = true, .fire = fire, .init = init});
    graph.description().kernels.back().spec.clock = true;
}

const std::atomic<bool> at_once{true};

std::vector<std::uint64_t> capacities(const runtime::Stats &stats)
{
    std::vector<std::uint64_t> all;
    all.reserve(stats.queues.size());
    for (const runtime::QueueStats &queue : stats.queues)
        all.push_back(queue.capacity);
    return all;
}

TEST_P(Latency, ASourceRunsNoFurtherAheadOfItsClockThanTheLatency)
{
    for (const auto &[pace, each] : {std::pair{48'000.0, 600U}, {100.0, 1U}}) {
        TestGraph paced;
        std::atomic<bool> may_go{false};
        items.clear();
        add_clock(paced.count("count", 5000).copy("a").copy("b"), items, pace, may_go);
        paced.chain({"count", "a", "b", "clock"});
        std::uint64_t ahead = 0;
        const Outcome outcome = paced.run(settings, [&, each = each](runtime::Engine &engine) {
            if (const runtime::Stats stats = engine.stats(false); !may_go && stats.queues[2].left == each) {
                ahead = stats.queues[0].pushed;
                may_go = true;
            }
        });
        EXPECT_LE(ahead, 3 * each);
        EXPECT_THAT(capacities(outcome.stats), Each(each));
        EXPECT_EQ(items, sequence(5000));
        EXPECT_EQ(outcome.stats.latency, 0.05);
    }
}

TEST_P(Latency, AGivenCapacityAndAWindowWinAndNoLimitDrawsAWarningOrADeadlock)
{
    settings.strict = true;
    graph.count("count", 3000).add("sum", window_sum(500, 1)).add("add", adder());
    graph.add("frames", DynamicKernel{.fire = [](const Dynamic *k) {
                  const std::int64_t *in = danbi_reserve_pop(k->in[0], 250);
                  std::int64_t *out = in ? danbi_reserve_push(k->out[0], 250) : nullptr;
                  if (!out)
                      return DANBI_DONE;
                  std::copy_n(in, 250, out);
                  danbi_commit_push(k->out[0]);
                  danbi_commit_pop(k->in[0]);
                  return DANBI_OK;
              }});
    add_clock(graph.copy("copy"), items, 100, at_once);
    graph.chain({"count", "sum", "add.in0"}).queue("count", "copy", {7}).chain({"copy", "frames", "add.in1"});
    const Outcome outcome = (graph.queue("add", "clock"), finish());
    ASSERT_EQ(items.size(), 2501U);
    EXPECT_EQ(items.back(), 2500 * 501 + 499 * 250);
    EXPECT_EQ(outcome.queue("copy.in0").capacity, 7U);
    EXPECT_EQ(outcome.queue("frames.in0").capacity, 250U);
    EXPECT_EQ(outcome.queue("clock.in0").capacity, 1U);
    EXPECT_EQ(outcome.messages(Event::Kind::grew), "");
}

TEST_P(Latency, AQueueThatMustOutgrowItsUsualCapacityIsStillReported)
{
    settings.tuning.batch_bytes = 64;
    graph.count("count", 3000).add("sum", window_sum(2000, 1)).add("add", adder());
    add_clock(graph, items, 100, at_once);
    graph.chain({"count", "sum", "add.in0"}).queue("count", "add.in1").queue("add", "clock");
    EXPECT_THAT(run().messages(Event::Kind::warning), HasSubstr("count.out0 -> add.in1 had to grow"));
    EXPECT_EQ(items.size(), 1001U);
}

TEST_P(Latency, QueuesOfAnUnknownRateWidenAsFarAsTheClockIsFast)
{
    add_clock(graph.count("count", std::nullopt), items, 0, at_once);
    graph.queue("count", "clock").run(settings, [](runtime::Engine &engine) {
        if (engine.run().queues[0].capacity.load() >= 100)
            engine.stop();
    });
    EXPECT_GE(items.size(), 100U);
    EXPECT_EQ(items, sequence(std::ssize(items)));
}

TEST(Clocks, AGraphWithoutOneKeepsItsCapacities)
{
    const auto capacity_at = [](double latency) {
        TestGraph graph;
        Items items;
        runtime::Settings settings = with_workers(2);
        settings.latency = latency;
        const Outcome outcome =
            graph.count("count", 9).collect("end", items).queue("count", "end").run(settings);
        EXPECT_FALSE(outcome.stats.latency || outcome.stats.real_time_share);
        return outcome.stats.queues[0].capacity;
    };
    EXPECT_EQ(capacity_at(1e-6), capacity_at(1));
    EXPECT_GT(capacity_at(1e-6), 1000U);
}

TEST(Clocks, ThePaceAndTheCountsReachEveryRank)
{
    TestGraph graph;
    Items items;
    std::atomic<bool> may_go{false};
    graph.count("count", 5000).copy("copy");
    graph.add("lossy", DynamicKernel{.inputs = 0, .outputs = 0, .fire = [](const Dynamic *k) {
                                         danbi_count_dropped(k, danbi_latency(k) == 0.1 ? 7 : 0);
                                         danbi_count_filled(k, 3);
                                         return DANBI_DONE;
                                     }});
    add_clock(graph, items, 10'000, may_go);
    runtime::Settings settings = with_workers(2);
    settings.latency = 0.1;
    graph.chain({"count", "copy", "clock"});
    const Outcome outcome =
        graph.run_on_ranks(settings, {{0}, {0}, {2}, {1}}, 3, [&](runtime::Engine &engine) {
            may_go = may_go || engine.run().queues[1].capacity.load() > 1;
        });
    EXPECT_EQ(items, sequence(5000));
    EXPECT_THAT(capacities(outcome.stats), ElementsAre(150, 600));
    EXPECT_EQ(outcome.kernel("lossy").dropped, 7U);
    EXPECT_EQ(outcome.kernel("lossy").filled, 3U);
    EXPECT_EQ(outcome.messages(Event::Kind::warning), "lossy: it dropped 7 items\n");
    EXPECT_GT(outcome.stats.real_time_share, 0);
}

// The peer answers only once it has all the items, whose copies wait for the answers meanwhile.
void run_loop_through_outside_world(bool on_ranks)
{
    constexpr std::int64_t count = 60;
    const runtime::Descriptor answered(eventfd(0, EFD_CLOEXEC));
    TestGraph graph;
    Items sums;
    std::int64_t sent = 0, received = 0;
    graph.count("count", count).add("add", adder()).collect("sums", sums);
    graph.add("receive", DynamicKernel{.inputs = 0, .fire = [&](const Dynamic *k) {
                                           if (received == count || !danbi_wait_fd(k, answered.get(), POLLIN))
                                               return DANBI_DONE;
                                           return push(k->out[0], received++) ? DANBI_OK : DANBI_DONE;
                                       }});
    graph.description().kernels.back().spec.clock = true;
    graph.add("send", DynamicKernel{.outputs = 0,
                                    .fire =
                                        [&](const Dynamic *k) {
                                            if (pop(k->in[0]) && ++sent < count)
                                                return DANBI_OK;
                                            return eventfd_write(answered.get(), 1), DANBI_DONE;
                                        },
                                    .init = [](Dynamic *k) { return danbi_set_pace(k, 100), DANBI_OK; }});
    graph.description().kernels.back().spec.clock = true;
    graph.queue("count", "send").chain({"count", "add", "sums"}).queue("receive", "add.in1");
    const Outcome outcome = on_ranks ? graph.run_on_ranks(with_workers(2), {{0}, {1}, {1}, {2}, {2}}, 3)
                                     : graph.run(with_workers(2));
    EXPECT_EQ(outcome.messages(Event::Kind::warning), "");
    ASSERT_EQ(std::ssize(sums), count);
    EXPECT_EQ(sums.back(), 2 * (count - 1));
}

TEST(Clocks, ALimitGivesWayToALoopThroughTheOutsideWorld)
{
    run_loop_through_outside_world(false);
}

TEST(Clocks, ALimitGivesWayToSuchALoopAcrossRanks)
{
    run_loop_through_outside_world(true);
}

} // namespace
} // namespace danbi::test
