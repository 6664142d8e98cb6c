// Pausing, stepping, breakpoints, and looking into queues.
#include "execution/kernel.h"
#include "tests/runtime/every_way.h"

namespace danbi::test {
namespace {

using runtime::Breakpoint;
using runtime::Engine;
using runtime::PauseState;
using runtime::Stride;
using testing::ElementsAre;

DANBI_TEST_EVERY_WAY(Stepping);

// What to do at each pause in turn. After the last, the run goes on to its end.
using Script = std::vector<std::function<void(Engine &, const PauseState &)>>;

Outcome follow(TestGraph &graph, runtime::Settings settings, const Script &script)
{
    settings.paused = true;
    std::size_t next = 0;
    const Outcome outcome = graph.run(settings, [&](Engine &engine) {
        while (const std::optional<PauseState> halt = engine.stepper().poll()) {
            script.at(next++)(engine, *halt);
            if (next == script.size())
                engine.stepper().let_go();
        }
    });
    EXPECT_EQ(next, script.size());
    return outcome;
}

auto expect_then_step(const std::string &message, Stride stride, std::optional<std::size_t> kernel = {})
{
    return [=](Engine &engine, const PauseState &halt) {
        EXPECT_EQ(halt.message, message);
        engine.stepper().step(stride, kernel ? engine.run().kernels[*kernel].get() : nullptr);
    };
}

danbi_status pass_on_while_peeking(const Dynamic *k)
{
    const std::int64_t *items = danbi_reserve_peek_pop(k->in[0], 2, 1);
    if (!items || !push(k->out[0], items[0]))
        return DANBI_DONE;
    danbi_commit_pop(k->in[0]);
    return DANBI_OK;
}

const std::string at_start = "paused before the first firing";

TEST_P(Stepping, WhicheverIsNextFollowsAnItemDownstream)
{
    Items items;
    graph.collect("sink", items).copy("copy").count("count", 1000).chain({"count", "copy", "sink"});
    follow(graph, settings,
           {expect_then_step(at_start, Stride::firing),
            expect_then_step("'count' made firing 0", Stride::firing),
            expect_then_step("'copy' made firing 0", Stride::firing),
            expect_then_step("'sink' made firing 0", Stride::operation),
            expect_then_step("'count' reserved its ports for firing 1", Stride::operation),
            [&](Engine &engine, const PauseState &halt) {
                EXPECT_EQ(halt.message, "'count' made firing 1");
                EXPECT_EQ(engine.stats(false).queues[0].pushed, 2U);
                EXPECT_THAT(items, ElementsAre(0));
            }});
    EXPECT_EQ(items, sequence(1000));
}

TEST_P(Stepping, AnOperationShowsItsWindowAndABlockedStepItsCause)
{
    Items items;
    graph.count("count", 50).add("peek", DynamicKernel{.parallel = true, .fire = pass_on_while_peeking});
    graph.collect("sink", items).queue("count", "peek", {8, false, {-1}}).queue("peek", "sink");
    follow(graph, settings,
           {expect_then_step(at_start, Stride::firing, 1),
            [](Engine &engine, const PauseState &halt) {
                EXPECT_EQ(halt.reason, "blocked");
                EXPECT_EQ(halt.message,
                          "'peek' waits for 2 items in count.out0 -> peek.in0, which holds 1 of 8");
                EXPECT_STREQ(halt.firings.at(0).wants, "items");
                engine.stepper().step(Stride::firing, engine.run().kernels[0].get());
            },
            expect_then_step("'count' made firing 0", Stride::operation, 1),
            [](Engine &engine, const PauseState &halt) {
                EXPECT_EQ(halt.message, "'peek' reserved 2 items on port 'in0'");
                const runtime::FiringState &firing = halt.firings.at(0);
                EXPECT_STREQ(firing.wants, "step");
                EXPECT_EQ(firing.ticket, engine.run().settings.tuning.first_position);
                const runtime::OpenWindow &window = firing.windows.at(0);
                EXPECT_THAT((Items{window.pops, std::int64_t(window.first), std::int64_t(window.count),
                                   std::int64_t(window.shown)}),
                            ElementsAre(true, 0, 1, 2));
                EXPECT_THAT(as_items(items_in(engine.run().queues[0], 0, 99)), ElementsAre(-1, 0));
            }});
    EXPECT_EQ(items, sequence(50, -1));
}

TEST_P(Stepping, EachKindOfBreakpointPausesWhereItSays)
{
    Items items;
    graph.count("count", 5000).copy("copy").collect("sink", items).chain({"count", "copy", "sink"}, 4);
    const auto only = [](Engine &engine, Breakpoint breakpoint) {
        engine.stepper().set(std::move(breakpoint));
        engine.stepper().resume();
    };
    follow(graph, settings,
           {[&](Engine &engine, const PauseState &) {
                only(engine, {.kernel = engine.run().kernels[2].get(), .firing = 70});
            },
            [&](Engine &engine, const PauseState &halt) {
                EXPECT_EQ(halt.message, "'sink' is about to make firing 70");
                EXPECT_EQ(items, sequence(70));
                only(engine, {.kind = Breakpoint::Kind::item,
                              .queue = &engine.run().queues[1],
                              .test = runtime::item_test(8, 0, "i64", ">", "299.5")});
            },
            [&](Engine &engine, const PauseState &halt) {
                EXPECT_EQ(halt.message, "item 300 of copy.out0 -> sink.in0 meets the condition");
                EXPECT_THAT(as_items(items_in(engine.run().queues[1], 300, 1)), ElementsAre(300));
                only(engine, {.kind = Breakpoint::Kind::empty, .queue = &engine.run().queues[1]});
            },
            [](Engine &engine, const PauseState &halt) {
                EXPECT_EQ(halt.reason, "breakpoint");
                EXPECT_EQ(engine.stats(false).queues[1].left, 0U);
            }});
    EXPECT_EQ(items, sequence(5000));
}

TEST_P(Stepping, AFullQueueEndsAStep)
{
    Items items;
    graph.count("count", 9).collect("sink", items).chain({"count", "sink"}, 2);
    follow(graph, settings,
           {[](Engine &engine, const PauseState &) {
                engine.stepper().set({.kind = Breakpoint::Kind::full, .queue = &engine.run().queues[0]});
                engine.stepper().step(Stride::firing, engine.run().kernels[0].get());
            },
            expect_then_step("'count' made firing 0", Stride::firing, 0),
            expect_then_step("count.out0 -> sink.in0 is full, with 2 items", Stride::firing, 0),
            [](Engine &, const PauseState &halt) { EXPECT_EQ(halt.reason, "blocked"); }});
    EXPECT_EQ(items, sequence(9));
}

TEST_P(Stepping, ACancelEndsAPause)
{
    Items items;
    graph.count("count", std::nullopt).collect("sink", items).chain({"count", "sink"});
    settings.paused = true;
    const Outcome outcome = graph.run(settings, [](Engine &engine) {
        if (engine.stepper().poll())
            engine.run().cancel();
    });
    EXPECT_EQ(outcome.stats.status, runtime::RunStatus::cancelled);
    EXPECT_THAT(items, testing::IsEmpty());
    EXPECT_EQ(outcome.stats.seconds, 0);
}

TEST_P(Stepping, AProbeCatchesAlignedItemsOfAFusedQueue)
{
    graph.count("count", std::nullopt).copy("copy").add("sink", BlockKernel{.inputs = {{1}}});
    graph.chain({"count", "copy", "sink"});
    std::optional<runtime::Probe> frames, latest;
    int catches = 0;
    graph.run(settings, [&](Engine &engine) {
        if (!frames && catches == 0) {
            frames.emplace(engine.run().queues[0], 3000, 7);
            latest.emplace(engine.run().queues[1], 100, 0);
        }
        if (const auto caught = latest ? latest->take() : std::nullopt) {
            const Items items = as_items(*caught);
            EXPECT_LE(items.size(), 100U);
            EXPECT_EQ(items, sequence(std::ssize(items), static_cast<std::int64_t>(caught->first)));
        }
        if (const auto caught = frames ? frames->take() : std::nullopt) {
            EXPECT_EQ(caught->first % 7, 0U);
            EXPECT_EQ(as_items(*caught), sequence(3000, static_cast<std::int64_t>(caught->first)));
            ++catches;
        }
        if (catches == 5) {
            frames.reset();
            latest.reset();
            engine.stop();
        }
    });
    EXPECT_EQ(catches, 5);
}

TEST(ItemTest, ComparesAsTheItemsTypeDoes)
{
    const auto holds = [](auto item, const char *type, const char *comparison, const char *value) {
        return runtime::item_test(sizeof(item), 0, type, comparison,
                                  value)(reinterpret_cast<const char *>(&item));
    };
    EXPECT_TRUE(holds(0.1F, "f32", "==", "0.1"));
    EXPECT_TRUE(holds(std::uint8_t{0}, "u8", ">", "-1"));
    EXPECT_FALSE(holds(UINT64_MAX, "u64", "==", "18446744073709551614"));
    EXPECT_TRUE(holds(std::numeric_limits<double>::quiet_NaN(), "f64", "!=", "0"));
    EXPECT_THROW(holds(1, "i64", "<", "1"), runtime::Error);
    EXPECT_THROW(holds(1, "i32", "<", "one"), runtime::Error);
}

} // namespace
} // namespace danbi::test
