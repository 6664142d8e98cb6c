// How a change of live parameters takes effect. The random graphs check its positions on every path.
#include "execution/kernel.h"
#include "tests/runtime/every_way.h"

#include <poll.h>
#include <unistd.h>

#include <future>
#include <mutex>

namespace danbi::test {
namespace {

using runtime::concat;
using runtime::Engine;
using testing::EndsWith;

danbi_status add_gain(const Block *k, std::size_t n)
{
    std::transform(k->in[0], k->in[0] + n, k->out[0], [k](std::int64_t item) { return item + k->gain; });
    return DANBI_OK;
}

BlockKernel gain_adder()
{
    return {.inputs = {{1}}, .outputs = {1}, .parallel = true, .fire = add_gain};
}

// Its firings are as long as timing makes them.
danbi_status add_gain_to_available(const Dynamic *k)
{
    std::size_t got = 0;
    const std::int64_t *in = danbi_reserve_pop_available(k->in[0], 50, &got);
    std::int64_t *out = in ? danbi_reserve_push(k->out[0], got) : nullptr;
    if (!out)
        return DANBI_DONE;
    std::transform(in, in + got, out, [k](std::int64_t item) { return item + k->gain; });
    danbi_commit_push(k->out[0]);
    danbi_commit_pop(k->in[0]);
    return DANBI_OK;
}

// Gives "POSITION:GAIN" wherever a count, to which gains were added, changes its gain.
std::string gain_steps(const Items &items)
{
    std::string text;
    std::int64_t gain = 0;
    for (std::int64_t i = 0; i < std::ssize(items); ++i)
        if (const std::int64_t here = items[static_cast<std::size_t>(i)] - i;
            std::exchange(gain, here) != here)
            text += concat(text.empty() ? "" : " ", i, ":", gain);
    return text;
}

auto replaying(const std::string &text)
{
    return [text](Engine &engine) { engine.changes().replay("file", text); };
}

// Acts once, on the supervisor's thread, as soon as the condition holds.
auto once_when(const std::function<bool(Engine &)> &holds, const std::function<void(Engine &)> &act)
{
    return [=, is_done = std::make_shared<bool>()](Engine &engine) {
        if (*is_done || !holds(engine))
            return;
        *is_done = true;
        act(engine);
    };
}

bool has_started(Engine &engine)
{
    return engine.run().started();
}

std::string refusal_of(Engine &engine, const std::vector<runtime::Change> &changes)
{
    try {
        engine.changes().make(changes);
        return "";
    } catch (const runtime::Error &error) {
        return error.what();
    }
}

DANBI_TEST_EVERY_WAY(LiveChanges);

TEST_P(LiveChanges, AReplayCutsFiringsThatTakeWhateverIsThere)
{
    graph.count("count", 5000)
        .add("add", DynamicKernel{.parallel = true, .fire = add_gain_to_available})
        .live();
    graph.collect("sums", items).chain({"count", "add", "sums"});
    graph.before_start = replaying("add 0 gain=1\nadd 77 gain=2\nadd 78 gain=3\nadd 4321,out0:4321 gain=4\n");
    EXPECT_THAT(finish().changes, EndsWith("add 78,out0:78 gain=3\nadd 4321,out0:4321 gain=4\n"));
    EXPECT_EQ(gain_steps(items), "0:1 77:2 78:3 4321:4");
}

TEST_P(LiveChanges, AKernelThatLooksAheadIsShownPastTheChange)
{
    static constexpr std::size_t ahead = 20;
    const auto all_but_the_last = [](const Dynamic *k) {
        std::size_t got = 0;
        const std::int64_t *in = danbi_reserve_pop_available(k->in[0], 500, &got);
        const std::size_t used = got - std::min(got, ahead);
        const bool is_last = in[got - 1] == 999;
        for (std::size_t i = 0; i < used; ++i)
            push(k->out[0], in[i] + k->gain);
        danbi_commit_pop_some(k->in[0], used);
        return is_last ? DANBI_DONE : DANBI_OK;
    };
    graph.count("count", 1000).add("add", DynamicKernel{.fire = all_but_the_last}).live();
    graph.collect("sums", items).chain({"count", "add", "sums"}, 1000);
    graph.before_start = replaying("add 7 gain=1\nadd 600 gain=2\n");
    run();
    EXPECT_EQ(gain_steps(items), "7:1 600:2");
}

TEST_P(LiveChanges, AFloodLeavesTheKernelTimeToFire)
{
    // Each hook lasts until the next change has been staged, so the kernel always has one waiting.
    std::atomic<std::int64_t> staged{0};
    std::atomic<bool> is_flooding{true};
    BlockKernel source{.outputs = {1}, .firings = 50};
    source.change = [&](const Block *, const Block *) {
        for (const std::int64_t before = staged; is_flooding && staged < before + 2;)
            sched_yield();
        return DANBI_OK;
    };
    graph.add("source", source).live().collect("sink", items).queue("source", "sink");
    graph.before_start = [](Engine &engine) { engine.changes().make({{0, gain_of(0)}}); };
    graph.run(settings, [&](Engine &engine) {
        for (; engine.run().queues[0].ring->written.load() == engine.run().queues[0].start; ++staged)
            engine.changes().make({{0, gain_of(staged)}});
        is_flooding = false;
    });
    EXPECT_EQ(items.size(), 50U);
}

TEST_P(LiveChanges, OtherPortsPlaceAChangeWhileTheFirstStandsStill)
{
    const auto one_input_after_the_other = [](const Dynamic *k) {
        std::optional<std::int64_t> item = pop(k->in[0]);
        item = item ? item : pop(k->in[1]);
        return item && push(k->out[0], *item + k->gain) ? DANBI_OK : DANBI_DONE;
    };
    graph.count("first", 0).count("second", 900);
    graph.add("join", DynamicKernel{.inputs = 2, .fire = one_input_after_the_other})
        .live()
        .collect("sums", items);
    graph.queue("first", "join.in0").chain({"second", "join.in1"}).queue("join", "sums");
    graph.before_start = replaying("join 0,in1:700,out0:700 gain=2\njoin 0,in1:300,out0:300 gain=1\n");
    finish();
    EXPECT_EQ(gain_steps(items), "300:1 700:2");
}

TEST_P(LiveChanges, FusingResumesAfterAChange)
{
    settings.tuning.fuse_below = 1e9;
    settings.tuning.batch_bytes = 4096;
    graph.count("count", 200'000).copy("before").add("add", gain_adder()).live().collect("sums", items);
    graph.chain({"count", "before", "add", "sums"}, 1024);
    graph.before_start = replaying("add 1001 gain=1\nadd 5003 gain=2\n");
    EXPECT_GT(finish().queue("add.in0").fused_items, 100'000U);
    EXPECT_EQ(gain_steps(items), "1001:1 5003:2");
}

TEST_P(LiveChanges, OneRefusalKeepsAllKernelsAsTheyAreAndAFloodMerges)
{
    BlockKernel choosy = gain_adder();
    choosy.check_change = [](const Block *k) {
        return k->gain < 0 ? danbi_fail(k, "gain is negative") : DANBI_OK;
    };
    std::promise<void> flood_is_over;
    choosy.change = [over = flood_is_over.get_future().share()](const Block *, const Block *) {
        over.wait();
        return DANBI_OK;
    };
    graph.count("count", 100).add("any", gain_adder()).live().add("choosy", choosy).live();
    graph.collect("sums", items).chain({"count", "any", "choosy", "sums"});
    settings.paused = true;
    const Outcome outcome =
        graph.run(settings, once_when(has_started, [&](Engine &engine) {
                      EXPECT_EQ(refusal_of(engine, {{1, gain_of(1000)}, {2, gain_of(-1)}}),
                                "'choosy' refuses the change: gain is negative");
                      for (std::int64_t gain = 1; gain <= 200; ++gain)
                          engine.changes().make({{2, gain_of(gain)}});
                      flood_is_over.set_value();
                      engine.stepper().resume();
                  }));
    EXPECT_EQ(outcome.status, runtime::exit_finished);
    EXPECT_EQ(gain_steps(items), "0:200");
    EXPECT_LE(std::ranges::count(outcome.changes, '\n'), 3);
}

TEST_P(LiveChanges, AChangeFallsOnTheStartOfAFrame)
{
    graph.count("count", 100).add("add", gain_adder()).live();
    graph.settled_by([](void *, runtime::Settlement &settled) { settled.inputs[0].signal.channels = 3; });
    graph.collect("sums", items).chain({"count", "add", "sums"});
    graph.before_start = [](Engine &engine) {
        engine.stepper().set({.kind = runtime::Breakpoint::Kind::firing,
                              .kernel = engine.run().kernels[1].get(),
                              .firing = 7});
    };
    graph.run(settings, once_when([](Engine &engine) { return engine.stepper().poll().has_value(); },
                                  [](Engine &engine) {
                                      engine.changes().make({{1, gain_of(5)}});
                                      engine.stepper().let_go();
                                  }));
    EXPECT_EQ(gain_steps(items), "9:5");
}

TEST_P(LiveChanges, AKernelOnASilentDeviceTakesAChangeForItsNextFiring)
{
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    std::atomic<int> firings{0};
    const auto listen = [&](const Dynamic *k) {
        char byte = 0;
        ++firings;
        const bool has_byte = danbi_wait_fd(k, ends[0], POLLIN) && read(ends[0], &byte, 1) == 1;
        return has_byte && push(k->out[0], k->gain) ? DANBI_OK : DANBI_DONE;
    };
    const auto accept = [](const Dynamic *) { return DANBI_OK; };
    graph.add(
        "device",
        DynamicKernel{.inputs = 0, .blocking = GetParam().shared, .fire = listen, .check_change = accept});
    graph.live().collect("gains", items).queue("device", "gains");
    const Outcome outcome = graph.run(settings, once_when([&](Engine &) { return firings > 0; },
                                                          [&](Engine &engine) {
                                                              engine.changes().make({{0, gain_of(4)}});
                                                              EXPECT_EQ(write(ends[1], "abc", 3), 3);
                                                              close(ends[1]);
                                                          }));
    close(ends[0]);
    EXPECT_THAT(items, ElementsAre(0, 4, 4));
    EXPECT_THAT(outcome.changes, EndsWith("\ndevice 1 gain=4\n"));
}

TEST_P(LiveChanges, AKernelThatSettlesLateStartsWithItsOwnValuesAndThenChanges)
{
    std::atomic<bool> may_describe{false};
    const auto late = [&](const Dynamic *k) {
        if (const danbi_signal signal{.channels = 1}; may_describe)
            return danbi_describe(k, out[0], &signal), push(k->out[0], 0), DANBI_DONE;
        return DANBI_OK;
    };
    BlockKernel add = gain_adder();
    add.init = [](Block *k) { return k->gain == 0 ? DANBI_OK : danbi_fail(k, "init met a change"); };
    add.check_change = [](const Block *k) { return k->gain < 0 ? DANBI_FAILED : DANBI_OK; };
    graph.add("late", DynamicKernel{.inputs = 0, .fire = late}).describing();
    graph.add("add", add).live().add("choosy", add).live().collect("sums", items);
    graph.chain({"late", "add", "choosy", "sums"});
    const Outcome outcome = graph.run(settings, once_when(has_started, [&](Engine &engine) {
                                          engine.changes().make({{1, gain_of(6)}, {2, gain_of(-1)}});
                                          may_describe = true;
                                      }));
    EXPECT_THAT(items, ElementsAre(6));
    EXPECT_EQ(outcome.messages(Event::Kind::warning),
              "choosy: 'choosy' refuses the change; it keeps its values\n");
}

TEST_P(LiveChanges, AHookThatFailsEndsTheRunAndIsOnRecord)
{
    BlockKernel add = gain_adder();
    add.change = [](const Block *k, const Block *old) {
        return danbi_fail(k, "%ld to %ld at %lu", old->gain, k->gain, k->first);
    };
    graph.count("count", 100).add("add", add).live().collect("sums", items).chain({"count", "add", "sums"});
    graph.before_start = replaying("add 40 gain=3\n");
    const Outcome outcome = run();
    EXPECT_EQ(outcome.messages(Event::Kind::failure), "add: 0 to 3 at 40\n");
    EXPECT_THAT(outcome.changes, EndsWith("add 40 gain=3\n"));
}

TEST(LiveChange, FinishWaitsForACheckAndAKernelThatHasEndedIsNotAsked)
{
    std::atomic<bool> is_checking{false}, may_end{false};
    std::atomic<int> checks{0};
    const Engine *running = nullptr;
    DynamicKernel source{.inputs = 0,
                         .fire = [&](const Dynamic *) { return may_end ? DANBI_DONE : DANBI_OK; }};
    source.finish = [&](Dynamic *k) { return is_checking ? danbi_fail(k, "overlap") : DANBI_OK; };
    source.check_change = [&](const Dynamic *) {
        ++checks;
        may_end = is_checking = true;
        while (!running->whole_graph().all_workers_rest())
            sched_yield();
        is_checking = false;
        return DANBI_OK;
    };
    TestGraph graph;
    Items items;
    graph.add("source", source).live().collect("sink", items).queue("source", "sink");
    const Outcome outcome = graph.run(with_workers(2), [&](Engine &engine) {
        running = &engine;
        if (has_started(engine) && (checks == 0 || engine.done()))
            engine.changes().make({{0, gain_of(1)}});
    });
    EXPECT_EQ(outcome.status, runtime::exit_finished);
    EXPECT_EQ(checks, 1);
}

TEST(LiveChange, AFiringThatNeverReturnsIsNamed)
{
    TestGraph graph;
    std::atomic<bool> is_firing{false};
    const auto endless = [&](const Dynamic *k) {
        for (is_firing = true; push(k->out[0], 0);) {
        }
        return DANBI_DONE;
    };
    graph.add("endless", DynamicKernel{.inputs = 0, .fire = endless}).live();
    graph.add("sink", BlockKernel{.inputs = {{1}}}).queue("endless", "sink", {16});
    std::string warning;
    graph.run(with_workers(1), [&](Engine &engine) {
        while (is_firing && engine.run().state() == DANBI_RUNNING) {
            engine.changes().make({{0, gain_of(1)}});
            engine.detector().tick();
            for (const Event &event : engine.run().log.take()) {
                warning = event.message;
                engine.stop();
            }
        }
    });
    EXPECT_THAT(warning, HasSubstr("a change waits for its firing to return"));
}

TEST(LiveChange, AKernelOnAnotherRankIsAskedAndRecorded)
{
    BlockKernel choosy = gain_adder();
    choosy.check_change = [](const Block *k) { return k->gain < 0 ? danbi_fail(k, "no") : DANBI_OK; };
    std::atomic<bool> may_push{false};
    const auto gated = [&](const Dynamic *k) {
        return !may_push ? DANBI_OK : (push(k->out[0], 0), DANBI_DONE);
    };
    TestGraph graph;
    Items items;
    graph.add("source", DynamicKernel{.inputs = 0, .fire = gated}).add("here", gain_adder()).live();
    graph.add("there", choosy).live().collect("sums", items).chain({"source", "here", "there", "sums"});
    const Outcome outcome = graph.run_on_ranks(
        with_workers(1), {{0}, {0}, {1}, {0}}, 2, once_when(has_started, [&](Engine &engine) {
            EXPECT_EQ(refusal_of(engine, {{1, gain_of(100)}, {2, gain_of(-1)}}),
                      "'there' refuses the change: no");
            EXPECT_EQ(refusal_of(engine, {{2, gain_of(7)}}), "");
            may_push = true;
        }));
    EXPECT_THAT(items, ElementsAre(7));
    EXPECT_THAT(outcome.changes, EndsWith("there.\nthere 0 gain=7\n"));
}

// Far more changes are made than a rank that gets no batches would keep.
TEST(LiveChange, ARankThatMayHelpFollowsEveryChange)
{
    constexpr std::int64_t changes = 300;
    std::mutex mutex;
    std::deque<std::int64_t> sums;
    BlockKernel add = gain_adder();
    add.init = [&](Block *k) {
        const std::scoped_lock hold(mutex);
        k->state = &sums.emplace_back(0);
        return DANBI_OK;
    };
    add.change = [&](const Block *k, const Block *) {
        const std::scoped_lock hold(mutex);
        *static_cast<std::int64_t *>(k->state) += k->gain;
        return DANBI_OK;
    };
    const auto until_both_are_set_up = [&](const Dynamic *) {
        const std::scoped_lock hold(mutex);
        return sums.size() < 2 ? DANBI_OK : DANBI_DONE;
    };
    std::string replay;
    for (std::int64_t i = 0; i < changes; ++i)
        replay += "add 0 gain=1\n";
    TestGraph graph;
    Items items;
    graph.add("source", DynamicKernel{.inputs = 0, .fire = until_both_are_set_up}).add("add", add).live();
    graph.collect("sums", items).chain({"source", "add", "sums"}).before_start = replaying(replay);
    graph.run_on_ranks(with_workers(1), {{0}, {0, true}, {0}}, 2);
    EXPECT_THAT(sums, ElementsAre(changes, changes));
}

} // namespace
} // namespace danbi::test
