// No silent hang: queues grow, cycles run dry, and what cannot go on is reported.
#include "execution/worker_pool.h"
#include "tests/runtime/every_way.h"

#include <numeric>

namespace danbi::test {
namespace {

DANBI_TEST_EVERY_WAY(Liveness);

// Two branches from one source, of which one drops its first `lag` items.
void add_diamond(TestGraph &graph, std::optional<std::uint64_t> count, std::int64_t lag, Items &items)
{
    graph.count("count", count).add("add", adder()).collect("sink", items);
    graph.add("skip", DynamicKernel{.fire = [lag](const Dynamic *k) {
                  for (std::int64_t i = 0; i < lag; ++i)
                      if (!pop(k->in[0]))
                          return DANBI_DONE;
                  while (relay(k) == DANBI_OK) {
                  }
                  return DANBI_DONE;
              }});
    graph.chain({"count", "add", "sink"}, 4).chain({"count", "skip", "add.in1"}, 4);
}

// Never rests, until told to.
void add_busy_part(TestGraph &graph, const std::atomic<bool> &enough)
{
    graph.add("busy", DynamicKernel{.inputs = 0, .outputs = 0, .fire = [&enough](const Dynamic *) {
                                        return enough ? DANBI_DONE : DANBI_OK;
                                    }});
}

// Emits each value, and sends it round again less one until it is 0.
DynamicKernel countdown()
{
    return {.outputs = 2, .parallel = true, .fire = [](const Dynamic *k) {
                const auto value = pop(k->in[0]);
                return value && push(k->out[0], *value) && (*value == 0 || push(k->out[1], *value - 1))
                           ? DANBI_OK
                           : DANBI_DONE;
            }};
}

TEST_P(Liveness, ALaggingBranchGrowsItsQueueToASizeThatIsEnough)
{
    add_diamond(graph, 3000, 1000, items);
    const Outcome outcome = run();
    ASSERT_EQ(items.size(), 2000U);
    EXPECT_EQ(items.back(), 1999 + 2999);
    EXPECT_EQ(outcome.queue("add.in0").capacity, 1024U);
    EXPECT_EQ(outcome.queue("skip.in0").capacity, 4U);
    EXPECT_THAT(
        outcome.messages(Event::Kind::warning),
        HasSubstr(
            "count.out0 -> add.in0 had to grow from 4 items to avoid a deadlock; give it capacity = 1024"));
}

TEST_P(Liveness, GrowthHappensWhileAnotherPartIsBusy)
{
    std::atomic<bool> enough = false;
    add_diamond(graph, 300, 100, items);
    add_busy_part(graph, enough);
    graph.run(settings, [&](runtime::Engine &engine) { enough = engine.stats(false).kernels[2].ended; });
    EXPECT_EQ(items.size(), 200U);
}

TEST_P(Liveness, StrictReportsWhoWaitsAndWhatWouldHelp)
{
    settings.strict = true;
    add_diamond(graph, 3000, 1000, items);
    const Outcome outcome = run();
    EXPECT_EQ(outcome.status, runtime::exit_stuck);
    ASSERT_EQ(outcome.events.size(), 1U);
    const Event &report = outcome.events[0];
    EXPECT_THAT(report.message,
                HasSubstr("'count' waits for room for 1 item in count.out0 -> add.in0, which holds 4 of 4"));
    EXPECT_THAT(report.message, HasSubstr("'add' waits for 1 item in skip.out0 -> add.in1"));
    EXPECT_EQ(report.resize.value().to, "add.in0");
    EXPECT_EQ(report.resize.value().capacity, 8U);
}

TEST_P(Liveness, StrictNamesACapacityThatServesAWidePeek)
{
    settings.strict = true;
    const auto diamond = [](TestGraph &graph, std::uint64_t capacity) -> TestGraph & {
        graph.count("count", 9000).add("wide", BlockKernel{.inputs = {{1, 5000}}, .outputs = {1}});
        graph.add("join", BlockKernel{.inputs = {{1}, {1}}}).queue("count", "wide").queue("wide", "join.in1");
        return graph.queue("count", "join", {capacity});
    };
    const std::uint64_t advised = diamond(graph, 100).run(settings).events.at(0).resize.value().capacity;
    EXPECT_EQ(advised, 5000U);
    TestGraph mended;
    EXPECT_EQ(diamond(mended, advised).run(settings).status, runtime::exit_finished);
}

TEST(Deadlock, IsReportedWhileAnotherPartIsBusy)
{
    const std::atomic<bool> never_enough = false;
    Items items;
    TestGraph graph;
    add_diamond(graph, 300, 100, items);
    add_busy_part(graph, never_enough);
    runtime::Settings settings = with_workers(1);
    settings.strict = true;
    EXPECT_THAT(graph.run(settings).messages(Event::Kind::deadlock),
                testing::AllOf(HasSubstr("add.in0"), testing::Not(HasSubstr("busy"))));
}

TEST_P(Liveness, GrowthEndsAtTheMemoryLimit)
{
    settings.memory_limit = 64 << 10;
    add_diamond(graph, std::nullopt, INT64_MAX, items);
    const Outcome outcome = run();
    EXPECT_THAT(outcome.messages(Event::Kind::deadlock),
                HasSubstr("the memory limit of 64 KiB does not allow"));
    EXPECT_LE(outcome.queue("add.in0").capacity * sizeof(std::int64_t), settings.memory_limit);
}

TEST_P(Liveness, AQueueGrowsUnderOpenReservations)
{
    // The reader holds a window on one queue of a ring while the ring moves for the sake of the other.
    std::int64_t held = -1;
    graph.count("count", 5000)
        .add("hold", DynamicKernel{.inputs = 2, .outputs = 0, .fire = [&](const Dynamic *k) {
                                       const std::int64_t *early = danbi_reserve_pop(k->in[0], 3);
                                       const std::int64_t *all = danbi_reserve_pop(k->in[1], 5000);
                                       held = early[2];
                                       items.assign(all, all + 5000);
                                       return DANBI_DONE;
                                   }});
    EXPECT_EQ(graph.queue("count", "hold", {3}).queue("count", "hold.in1", {3}).run(settings).status,
              runtime::exit_finished);
    EXPECT_EQ(held, 2);
    EXPECT_EQ(items, sequence(5000));
}

TEST_P(Liveness, AnUnsizedQueueFitsALargeRequestWithoutAWord)
{
    settings.strict = true;
    graph.count("count", 600'000).collect("sink", items);
    graph.add("big", DynamicKernel{.fire = [](const Dynamic *k) {
                  const std::int64_t *in = danbi_reserve_pop(k->in[0], 300'000);
                  if (!in)
                      return DANBI_DONE;
                  std::copy_n(in, 300'000, danbi_reserve_push(k->out[0], 300'000));
                  danbi_commit_push(k->out[0]);
                  danbi_commit_pop(k->in[0]);
                  return DANBI_OK;
              }});
    graph.chain({"count", "big", "sink"});
    finish();
    EXPECT_EQ(items, sequence(600'000));
}

TEST_P(Liveness, HoldingBackForFusionNeverCostsAQueueItsCapacity)
{
    // The lag of 100 needs the room of both queues around `copy`.
    settings.strict = true;
    settings.tuning.fuse_below = 1e9;
    graph.count("count", 20'000).copy("first").copy("second").add("add", adder()).collect("sink", items);
    graph.add("ahead",
              BlockKernel{.inputs = {{1, 100}}, .outputs = {1}, .fire = [](const Block *k, std::size_t n) {
                              return std::copy_n(k->in[0] + 99, n, k->out[0]), DANBI_OK;
                          }});
    graph.queue("count", "first", {4})
        .chain({"first", "second", "add", "sink"}, 60)
        .chain({"count", "ahead", "add.in1"}, 100);
    EXPECT_EQ(run().status, runtime::exit_finished);
    EXPECT_EQ(items.size(), 20'000U - 99);
}

TEST_P(Liveness, AFeedbackLoopEndsWithItsInput)
{
    graph.count("count", 2000).add("add", adder()).collect("sink", items).chain({"count", "add", "sink"});
    graph.queue("add", "add.in1", {.feedback = true, .initial = {0}});
    finish();
    Items sums = sequence(2000);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    EXPECT_EQ(items, sums);
}

TEST_P(Liveness, ACycleThatNothingReadsAnyMoreEnds)
{
    graph.count("count", std::nullopt).add("add", adder()).add("head", head(4)).collect("sink", items);
    graph.chain({"count", "add", "head", "sink"}).queue("add", "add.in1", {.feedback = true, .initial = {0}});
    finish();
    EXPECT_THAT(items, ElementsAre(0, 1, 3, 6));
}

TEST_P(Liveness, ACycleRunsDryWhileAnotherPartIsBusy)
{
    std::atomic<bool> enough = false;
    graph.collect("sink", items)
        .add("down", countdown())
        .copy("back")
        .queue("down", "sink")
        .queue("down.out1", "back");
    graph.queue("back", "down", {.feedback = true, .initial = {2, 1}});
    add_busy_part(graph, enough);
    const Outcome outcome =
        graph.run(settings, [&](runtime::Engine &engine) { enough = engine.stats(false).kernels[0].ended; });
    EXPECT_EQ(outcome.status, runtime::exit_finished);
    EXPECT_THAT(items, ElementsAre(2, 1, 1, 0, 0));
}

TEST_P(Liveness, AWorkListLoopWaitsForItsEntryToClose)
{
    graph.count("count", 60).add("down", countdown()).collect("sink", items);
    graph.add("admit", DynamicKernel{.inputs = 2, .fire = [](const Dynamic *k) {
                                         const int ready = danbi_wait_any(k->in[1], k->in[0]);
                                         return ready >= 0 && push(k->out[0], pop(k->in[1 - ready]).value())
                                                    ? DANBI_OK
                                                    : DANBI_DONE;
                                     }});
    graph.chain({"count", "admit", "down", "sink"}, 2).queue("down.out1", "admit.in1", {.feedback = true});
    finish();
    EXPECT_EQ(items.size(), 60U * 61 / 2);
}

TEST_P(Liveness, ALoopWithoutInitialItemsIsADeadlock)
{
    graph.count("count", std::nullopt)
        .add("add", adder())
        .collect("sink", items)
        .chain({"count", "add", "sink"});
    const Outcome outcome = graph.queue("add", "add.in1", {.feedback = true}).run(settings);
    EXPECT_EQ(outcome.stats.status, runtime::RunStatus::deadlock);
    EXPECT_THAT(outcome.messages(Event::Kind::deadlock), HasSubstr("count.out0 -> add.in0 still has input"));
}

TEST_P(Liveness, AnOpenPopOfAllItsInputKeepsACycleFromRunningDry)
{
    const auto fire = [](const Dynamic *k) {
        const bool has_both = danbi_reserve_pop(k->in[0], 4) && danbi_reserve_pop(k->in[1], 4);
        return has_both ? danbi_fail(k, "nothing was fed back") : DANBI_DONE;
    };
    graph.count("count", 4).add("loop", DynamicKernel{.inputs = 2, .fire = fire}).queue("count", "loop");
    graph.queue("loop", "loop.in1", {.feedback = true});
    EXPECT_THAT(run().messages(Event::Kind::deadlock), HasSubstr("still has input for it"));
}

TEST_P(Liveness, ACycleThatNeverMovedIsADeadlock)
{
    graph.add("down", countdown())
        .collect("sink", items)
        .queue("down", "sink")
        .queue("down.out1", "down", {.feedback = true});
    EXPECT_THAT(run().messages(Event::Kind::deadlock), HasSubstr("never moved an item"));
}

TEST_P(Liveness, AnUncommittedPushKeepsACycleFromRunningDry)
{
    graph.add("eager", DynamicKernel{.fire = [](const Dynamic *k) {
                  pop(k->in[0]);
                  return danbi_reserve_push(k->out[0], 1) && pop(k->in[0]) ? DANBI_OK : DANBI_DONE;
              }});
    graph.queue("eager", "eager", {.feedback = true, .initial = {1}});
    EXPECT_THAT(run().messages(Event::Kind::deadlock), HasSubstr("'eager' holds an uncommitted push"));
}

TEST_P(Liveness, AKernelThatNeverWaitsDoesNotStarveTheOthers)
{
    std::atomic<bool> enough = false;
    graph.add("spin", DynamicKernel{.inputs = 1, .outputs = 1, .fire = [&](const Dynamic *k) {
                                        while (!enough && relay(k) == DANBI_OK) {
                                        }
                                        return DANBI_DONE;
                                    }});
    graph.queue("spin", "spin", {.feedback = true, .initial = {1}}).count("count", 100);
    graph
        .add("sink", BlockKernel{.inputs = {{1}}, .finish = [&](Block *) { return enough = true, DANBI_OK; }})
        .queue("count", "sink");
    EXPECT_EQ(finish().queue("sink.in0").popped, 100U);
}

// Opening the gate behind the stepper's back makes the kernels ready and wakes nobody.
void lose_a_wakeup()
{
    Items items;
    TestGraph graph;
    graph.count("source", 10).collect("sink", items).chain({"source", "sink"});
    runtime::Settings settings = with_workers(2);
    settings.paused = true;
    graph.run(settings, [](runtime::Engine &engine) {
        runtime::Run &run = engine.run();
        if (run.started() && !run.pools[0]->first_scheduled(0) && run.all_workers_rest())
            run.gate.resume(0);
    });
}

TEST(WakeupDeathTest, ALostOneFailsTheTest)
{
    EXPECT_DEATH(lose_a_wakeup(), "lost wake-up: 'source'");
}

} // namespace
} // namespace danbi::test
