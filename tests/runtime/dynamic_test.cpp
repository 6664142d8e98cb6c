// Dynamic kernels: the reserves, tickets, and how a stream ends.
#include "tests/runtime/every_way.h"

#include <latch>
#include <numeric>

namespace danbi::test {
namespace {

DANBI_TEST_EVERY_WAY(Dynamics);

TEST_P(Dynamics, FiringsThatSkipAPortKeepTheOthersInOrder)
{
    graph.count("count", 5000).collect("sink", items);
    graph.add("sevens", DynamicKernel{.parallel = true, .fire = [](const Dynamic *k) {
                                          const auto value = pop(k->in[0]);
                                          return value && (*value % 7 != 0 || push(k->out[0], *value / 7))
                                                     ? DANBI_OK
                                                     : DANBI_DONE;
                                      }});
    graph.chain({"count", "sevens", "sink"}, 16);
    EXPECT_EQ(finish().kernel("sevens").firings, 5000U);
    EXPECT_EQ(items, sequence(715));
}

TEST_P(Dynamics, AShortTailStaysReadableAndFinishCanPush)
{
    graph.count("count", 10).collect("sink", items);
    graph.add("chunks", DynamicKernel{.fire =
                                          [](const Dynamic *k) {
                                              std::size_t got = 4;
                                              if (!danbi_reserve_pop(k->in[0], 4) &&
                                                  !danbi_reserve_pop_up_to(k->in[0], SIZE_MAX, &got))
                                                  return DANBI_DONE;
                                              danbi_commit_pop(k->in[0]);
                                              return push(k->out[0], static_cast<std::int64_t>(got))
                                                         ? DANBI_OK
                                                         : DANBI_DONE;
                                          },
                                      .finish = [](Dynamic *k) { return push(k->out[0], -1), DANBI_OK; }});
    graph.chain({"count", "chunks", "sink"});
    finish();
    EXPECT_THAT(items, ElementsAre(4, 4, 2, -1));
}

TEST_P(Dynamics, AfterOneRefusalLaterTicketsDoNotReadTheTail)
{
    // Firing 0 asks for 10 of the 3 items and goes on regardless; the later ones would be content with 1.
    graph.count("control", 50).count("data", 3).collect("sink", items);
    graph.add("take", DynamicKernel{.inputs = 2, .parallel = true, .fire = [](const Dynamic *k) {
                                        const auto control = pop(k->in[0]);
                                        if (!control)
                                            return DANBI_DONE;
                                        const bool got =
                                            danbi_reserve_pop(k->in[1], *control == 0 ? 10 : 1) != nullptr;
                                        if (got)
                                            danbi_commit_pop(k->in[1]);
                                        return push(k->out[0], got ? 1 : 0) ? DANBI_OK : DANBI_DONE;
                                    }});
    const Outcome outcome =
        graph.queue("control", "take").queue("data", "take.in1").queue("take", "sink").run(settings);
    EXPECT_EQ(items, Items(50, 0));
    EXPECT_EQ(outcome.queue("take.in1").left, 3U);
}

TEST_P(Dynamics, DoneGivesBackAnOpenPopAndDropsAnOpenPush)
{
    graph.count("count", 2000).collect("sink", items);
    graph.add("until", DynamicKernel{.parallel = true, .fire = [](const Dynamic *k) {
                                         const std::int64_t *in = danbi_reserve_pop(k->in[0], 1);
                                         std::int64_t *out = in ? danbi_reserve_push(k->out[0], 1) : nullptr;
                                         if (!out || *in == 1500)
                                             return DANBI_DONE;
                                         *out = *in;
                                         danbi_commit_push(k->out[0]);
                                         danbi_commit_pop(k->in[0]);
                                         return DANBI_OK;
                                     }});
    graph.chain({"count", "until", "sink"});
    EXPECT_EQ(finish().queue("until.in0").popped, 1500U);
    EXPECT_EQ(items, sequence(1500));
}

TEST_P(Dynamics, ALastFiringCountsIfItCommittedBeforeItsOpenReserve)
{
    for (const std::uint64_t earlier_pops : {0, 1}) {
        const auto fire = [=](const Dynamic *k) {
            if ((earlier_pops > 0 && !pop(k->in[0])) || !danbi_reserve_pop(k->in[0], 1) || !pop(k->in[1]))
                return DANBI_DONE;
            return danbi_commit_pop(k->in[0]), DANBI_OK;
        };
        TestGraph pair;
        pair.count("long", 5000)
            .count("short", 1000)
            .add("both", DynamicKernel{.inputs = 2, .outputs = 0, .fire = fire});
        pair.queue("long", "both.in0").queue("short", "both.in1");
        EXPECT_EQ(pair.run(settings).kernel("both").firings, 1000 + earlier_pops);
    }
}

TEST_P(Dynamics, AnUnorderedKernelThatReservesRoomFirstLosesNothing)
{
    graph.count("count", 3000).collect("sink", items);
    graph.add("any", DynamicKernel{.parallel = true, .unordered = true, .fire = [](const Dynamic *k) {
                                       std::int64_t *out = danbi_reserve_push(k->out[0], 1);
                                       const auto value = out ? pop(k->in[0]) : std::nullopt;
                                       if (!value)
                                           return DANBI_DONE;
                                       *out = *value;
                                       danbi_commit_push(k->out[0]);
                                       return DANBI_OK;
                                   }});
    EXPECT_EQ(graph.chain({"count", "any", "sink"}).run(settings).status, runtime::exit_finished);
    std::ranges::sort(items);
    EXPECT_EQ(items, sequence(3000));
}

TEST_P(Dynamics, AKeptTicketAllowsPartialAndRepeatedReserves)
{
    graph.count("count", 900).collect("sink", items);
    graph.add("triples", DynamicKernel{.parallel = true, .fire = [](const Dynamic *k) {
                                           danbi_keep_ticket(k->in[0]);
                                           const auto first = pop(k->in[0]);
                                           if (!first || !danbi_reserve_pop(k->in[0], 2))
                                               return DANBI_DONE;
                                           danbi_commit_pop_some(k->in[0], 2);
                                           danbi_consume_ticket(k->in[0]);
                                           danbi_keep_ticket(k->out[0]);
                                           std::int64_t *out = danbi_reserve_push(k->out[0], 5);
                                           out[0] = *first / 3;
                                           danbi_commit_push_some(k->out[0], 1);
                                           return DANBI_OK;
                                       }});
    graph.chain({"count", "triples", "sink"}, 9);
    finish();
    EXPECT_EQ(items, sequence(300));
}

TEST_P(Dynamics, WaitAnyServesWhicheverInputHasItems)
{
    graph.count("few", 3).count("many", 4000).collect("sink", items);
    graph.add("merge", DynamicKernel{.inputs = 2, .fire = [](const Dynamic *k) {
                                         const int ready = danbi_wait_any(k->in[0], k->in[1]);
                                         return ready >= 0 && push(k->out[0], pop(k->in[ready]).value() +
                                                                                  (ready == 0 ? 4000 : 0))
                                                    ? DANBI_OK
                                                    : DANBI_DONE;
                                     }});
    graph.queue("few", "merge").queue("many", "merge.in1", {8}).queue("merge", "sink");
    finish();
    std::ranges::sort(items);
    EXPECT_EQ(items, sequence(4003));
}

TEST_P(Dynamics, PushAvailableNeverMakesAQueueGrow)
{
    settings.strict = true;
    std::int64_t next = 0;
    graph.add("source", DynamicKernel{.inputs = 0, .fire = [&](const Dynamic *k) {
                                          std::size_t got = 0;
                                          std::int64_t *out = danbi_reserve_push_available(
                                              k->out[0], static_cast<std::size_t>(1000 - next), &got);
                                          std::iota(out, out + got, next);
                                          danbi_commit_push(k->out[0]);
                                          return (next += static_cast<std::int64_t>(got)) < 1000 ? DANBI_OK
                                                                                                 : DANBI_DONE;
                                      }});
    graph.collect("sink", items).queue("source", "sink", {3});
    finish();
    EXPECT_EQ(items, sequence(1000));
}

TEST_P(Dynamics, AnEndlessSourceStopsBehindAHead)
{
    graph.count("count", std::nullopt)
        .add("relay", DynamicKernel{.parallel = true, .fire = relay})
        .add("head", head(10));
    graph.collect("sink", items).chain({"count", "relay", "head", "sink"});
    finish();
    EXPECT_EQ(items, sequence(10));
}

TEST_P(Dynamics, AClosedQueueDiscardsWhileTheOtherOutputIsRead)
{
    Items few;
    graph.count("count", 5000).add("head", head(2)).collect("few", few).collect("sink", items);
    graph.add("both", DynamicKernel{.outputs = 2, .parallel = true, .fire = [](const Dynamic *k) {
                                        const auto value = pop(k->in[0]);
                                        return value && push(k->out[0], *value) && push(k->out[1], *value)
                                                   ? DANBI_OK
                                                   : DANBI_DONE;
                                    }});
    graph.chain({"count", "both", "head", "few"}, 4).queue("both.out1", "sink", {4});
    EXPECT_EQ(finish().queue("head.in0").left, 4998U);
    EXPECT_EQ(items, sequence(5000));
}

TEST_P(Dynamics, ErrnoIsRightAfterAReserve)
{
    graph.count("count", 3000).collect("sink", items);
    graph.add("careful", DynamicKernel{.parallel = true, .fire = [](const Dynamic *k) {
                                           errno = EDOM;
                                           const auto value = pop(k->in[0]);
                                           if (errno != EDOM)
                                               return danbi_fail(k, "the reserve changed errno");
                                           if (!value || !push(k->out[0], *value))
                                               return DANBI_DONE;
                                           return close(-1) == -1 && errno == EBADF
                                                      ? DANBI_OK
                                                      : danbi_fail(k, "errno is another thread's");
                                       }});
    graph.chain({"count", "careful", "sink"}, 1);
    finish();
    EXPECT_EQ(items.size(), 3000U);
}

TEST(Tickets, LetFiringsComputeSideBySideInsideTheirReservations)
{
    std::latch both_inside(2);
    Items items;
    TestGraph graph;
    graph.count("count", 2).collect("sink", items);
    graph.add("meet", DynamicKernel{.parallel = true, .fire = [&](const Dynamic *k) {
                                        const std::int64_t *in = danbi_reserve_pop(k->in[0], 1);
                                        if (!in)
                                            return DANBI_DONE;
                                        *danbi_reserve_push(k->out[0], 1) = *in;
                                        both_inside.arrive_and_wait();
                                        danbi_commit_push(k->out[0]);
                                        danbi_commit_pop(k->in[0]);
                                        return DANBI_OK;
                                    }});
    runtime::Settings settings = with_workers(2);
    settings.tuning.share_above = 0;
    settings.tuning.rescues = true; // the first firing keeps its worker
    graph.chain({"count", "meet", "sink"}).run(settings);
    EXPECT_THAT(items, ElementsAre(0, 1));
}

TEST(Spans, ItemsCommittedInlineArriveWhileTheirFiringGoesOn)
{
    std::latch all_arrived(1);
    TestGraph graph;
    graph.add("burst", DynamicKernel{.inputs = 0, .fire = [&](const Dynamic *k) {
                                         for (std::int64_t i = 0; i < 1000; ++i)
                                             push(k->out[0], i);
                                         all_arrived.wait();
                                         return DANBI_DONE;
                                     }});
    graph.add("sink", BlockKernel{.inputs = {{1}}, .fire = [&](const Block *k, std::size_t n) {
                                      if (k->first + n == 1000)
                                          all_arrived.count_down();
                                      return DANBI_OK;
                                  }});
    runtime::Settings settings = with_workers(2);
    settings.tuning.rescues = true;
    EXPECT_EQ(graph.queue("burst", "sink").run(settings).queue("sink.in0").popped, 1000U);
}

} // namespace
} // namespace danbi::test
