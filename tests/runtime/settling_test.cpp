// Kernels that wait for the descriptions of their inputs.
#include "execution/kernel.h"
#include "tests/runtime/every_way.h"

#include <fcntl.h>
#include <unistd.h>

namespace danbi::test {
namespace {

using runtime::Engine;
using runtime::Settlement;

constexpr danbi_signal stereo{.sample_rate = 44'100, .channels = 2};

class Settling : public EveryWay {
protected:
    Settling() { EXPECT_EQ(pipe2(pipe_.data(), O_CLOEXEC), 0); }
    ~Settling() override { std::ranges::for_each(pipe_, close); }

    void send_header() { EXPECT_EQ(write(pipe_[1], "h", 1), 1); }

    // A reader of a pipe, which describes its output once the header has come and then counts.
    TestGraph &add_pipe(std::int64_t length)
    {
        const auto fire = [this, length](const Dynamic *k) {
            if (!danbi_wait_fd(k, pipe_[0], POLLIN) || danbi_describe(k, out[0], &stereo) != DANBI_OK)
                return DANBI_DONE;
            for (std::int64_t i = 0; i < length && push(k->out[0], i); ++i) {
            }
            return DANBI_DONE;
        };
        return graph.add("read", DynamicKernel{.inputs = 0, .fire = fire}).describing();
    }

    // Sums each frame, so its rate depends on the channels.
    TestGraph &add_mix()
    {
        BlockKernel mix = window_sum(1, 1);
        mix.init = [this](Block *k) {
            seen = *danbi_signal_of(k, in[0]);
            return ++inits, DANBI_OK;
        };
        return graph.add("mix", mix).settled_by([](void *fields, Settlement &settled) {
            const danbi_signal &in = settled.inputs[0].signal;
            const std::size_t channels = std::max<std::size_t>(in.channels, 1);
            static_cast<Block *>(fields)->pops[0] = {channels, channels};
            settled.outputs[0] = {.sample_rate = in.sample_rate, .channels = 1};
        });
    }

    static bool rests(Engine &engine) { return engine.run().started() && engine.run().all_workers_rest(); }

    danbi_signal seen{};
    std::atomic<int> inits{0};

private:
    std::array<int, 2> pipe_{};
};

INSTANTIATE_TEST_SUITE_P(, Settling, testing::Values(Way{1, false}, Way{3, true}),
                         testing::PrintToStringParamName());

TEST_P(Settling, AnotherBranchRunsWhileAPipeHasNoHeader)
{
    add_pipe(6);
    add_mix().collect("sink", items).chain({"read", "mix", "sink"});
    const auto end = [this](Block *) {
        EXPECT_EQ(inits, 0);
        return send_header(), DANBI_OK;
    };
    graph.count("count", 1000)
        .add("other", BlockKernel{.inputs = {{1}}, .finish = end})
        .queue("count", "other", {4});
    const Outcome outcome = finish();
    EXPECT_THAT(items, ElementsAre(1, 5, 9));
    EXPECT_EQ(seen.channels, 2U);
    EXPECT_EQ(outcome.queue("mix.in0").channels, 2U);
    EXPECT_EQ(outcome.queue("sink.in0").sample_rate, 44'100);
}

TEST_P(Settling, ADescriptionFromInitSettlesAllBeforeTheStart)
{
    settings.paused = true;
    add_mix().collect("sink", items);
    const auto fire = [](const Dynamic *k) { return push(k->out[0], 3), push(k->out[0], 4), DANBI_DONE; };
    const auto init = [](Dynamic *k) { return danbi_describe(k, out[0], &stereo); };
    graph.add("read", DynamicKernel{.inputs = 0, .fire = fire, .init = init}).describing();
    graph.chain({"read", "mix", "sink"}).run(settings, [&](Engine &engine) {
        if (!engine.stepper().poll())
            return;
        EXPECT_EQ(inits, 1);
        EXPECT_EQ(engine.stats(false).queues[0].pushed, 0U);
        engine.stepper().let_go();
    });
    EXPECT_THAT(items, ElementsAre(7));
}

TEST_P(Settling, LateKernelsFuseUnderEveryScheduler)
{
    settings.tuning.fuse_below = 1e9;
    send_header();
    for (const runtime::Scheduler &scheduler : runtime::schedulers()) {
        settings.scheduler = scheduler.name;
        graph = {};
        items.clear();
        add_pipe(40'000).copy("copy");
        add_mix().collect("sink", items).chain({"read", "copy", "mix", "sink"}, 256);
        graph.description().kernels[1].settle = [](void *, Settlement &settled) {
            settled.outputs[0] = settled.inputs[0].signal;
        };
        EXPECT_GT(finish().queue("mix.in0").fused_items, 0U) << scheduler.name;
        EXPECT_EQ(items.size(), 20'000U);
    }
}

TEST_P(Settling, AQueueIsSizedForRatesThatComeLate)
{
    settings.strict = true;
    settings.tuning.batch_bytes = 64;
    send_header();
    add_pipe(100'000).add("sum", window_sum(1, 1)).settled_by([](void *fields, Settlement &) {
        static_cast<Block *>(fields)->pops[0] = {50'000, 50'000};
    });
    graph.collect("sink", items).chain({"read", "sum", "sink"});
    finish();
    EXPECT_EQ(items.size(), 2U);
}

TEST_P(Settling, AQueueGrowsWhileADecoderLooksForItsHeader)
{
    const auto decode = [](const Dynamic *k) {
        if (!danbi_reserve_peek_pop(k->in[0], 100, 0) || danbi_describe(k, out[0], &stereo) != DANBI_OK)
            return DANBI_FAILED;
        danbi_commit_pop(k->in[0]);
        while (relay(k) == DANBI_OK) {
        }
        return DANBI_DONE;
    };
    graph.count("count", 200).add("decode", DynamicKernel{.fire = decode}).describing().add("add", adder());
    graph.collect("sink", items).chain({"count", "decode", "add", "sink"}).queue("count", "add.in1", {4});
    EXPECT_THAT(run().messages(Event::Kind::warning), HasSubstr("count.out0 -> add.in1 had to grow"));
    EXPECT_EQ(items.size(), 200U);
}

TEST_P(Settling, PushingOrEndingFirstLeavesWhatThePortStates)
{
    for (const std::uint64_t length : {0, 6}) {
        graph = {};
        graph.count("read", length).describing().settled_by([](void *, Settlement &settled) {
            settled.outputs[0].channels = 3;
        });
        add_mix().collect("sink", items).chain({"read", "mix", "sink"}, 3);
        seen = {};
        finish();
        EXPECT_EQ(seen.channels, 3U);
    }
    EXPECT_THAT(items, ElementsAre(3, 12));
}

TEST_P(Settling, StoppingOrCancellingRunsNoKernelThatStillWaits)
{
    for (const bool cancels : {false, true}) {
        graph = {};
        add_pipe(6);
        add_mix().collect("sink", items).chain({"read", "mix", "sink"});
        const Outcome outcome = graph.run(settings, [&](Engine &engine) {
            if (rests(engine))
                cancels ? engine.run().cancel() : engine.stop();
        });
        EXPECT_EQ(outcome.status, runtime::exit_stopped);
        EXPECT_THAT(outcome.events, IsEmpty());
        EXPECT_TRUE(outcome.queue("mix.in0").undescribed);
        EXPECT_EQ(inits, 0);
    }
}

TEST_P(Settling, AWaitingRunCanBePausedSteppedAndProbed)
{
    add_pipe(6);
    add_mix().collect("sink", items).chain({"read", "mix", "sink"});
    settings.paused = true;
    std::optional<runtime::Probe> probe;
    std::vector<std::string> messages;
    Items probed;
    graph.run(settings, [&](Engine &engine) {
        if (const std::optional<runtime::PauseState> halt = engine.stepper().poll()) {
            messages.push_back(halt->message);
            if (messages.size() == 1)
                probe.emplace(engine.run().queues[1], 3, 3);
            if (messages.size() == 2)
                send_header();
            if (messages.size() < 5)
                engine.stepper().step(runtime::Stride::firing,
                                      engine.run().kernels[messages.size() == 2 ? 0 : 1].get());
            else
                engine.stepper().let_go();
        }
        if (engine.done()) {
            probed = as_items(*probe->take());
            probe.reset();
        }
    });
    EXPECT_THAT(messages,
                ElementsAre("paused before the first firing", "'mix' waits for read.out0 to be described",
                            "'read' made firing 0", "'mix' made firing 0", "'mix' made firing 1"));
    EXPECT_THAT(probed, ElementsAre(1, 5, 9));
}

TEST_P(Settling, ALateFaultIsReportedOnceOnAnyNumberOfRanks)
{
    send_header();
    for (const std::size_t ranks : {1, 3}) {
        graph = {};
        add_pipe(6).copy("copy").settled_by(
            [](void *, Settlement &settled) { settled.fault = "too many channels"; });
        add_mix().collect("sink", items).chain({"read", "copy", "mix", "sink"});
        const Outcome outcome =
            ranks == 1 ? run() : graph.run_on_ranks(settings, {{1}, {2}, {1}, {0}}, ranks);
        EXPECT_EQ(outcome.status, runtime::exit_invalid);
        EXPECT_EQ(outcome.messages(Event::Kind::failure), "copy: too many channels\n");
        EXPECT_EQ(inits, 0);
    }
}

TEST_P(Settling, DescriptionsCrossRanks)
{
    send_header();
    add_pipe(6);
    add_mix().collect("sink", items).chain({"read", "mix", "sink"});
    const Outcome outcome = graph.run_on_ranks(settings, {{1}, {2}, {0}}, 3);
    EXPECT_THAT(items, ElementsAre(1, 5, 9));
    EXPECT_EQ(outcome.queue("mix.in0").channels, 2U);
}

// The source is still in its firing when its readers settle, so the delayed one cannot be widened at once.
TEST(SettlingOnRanks, AQueueGrowsThoughItsWriterWasBusy)
{
    constexpr std::int64_t dropped = 50'000, delay = 100;
    std::atomic<bool> has_settled{false};
    const auto count = [&](const Block *k, std::size_t n) {
        const danbi_signal signal{.channels = 1};
        const danbi_status status = k->first == 0 ? danbi_describe(k, out[0], &signal) : DANBI_OK;
        has_settled.wait(false);
        std::iota(k->out[0], k->out[0] + n, static_cast<std::int64_t>(k->first));
        return status;
    };
    const auto drop = [](const Dynamic *k) {
        const std::optional<std::int64_t> value = pop(k->in[0]);
        return value && (*value < dropped || push(k->out[0], *value)) ? DANBI_OK : DANBI_DONE;
    };
    const auto note_settled = [&](Dynamic *) {
        has_settled.store(true);
        has_settled.notify_all();
        return DANBI_OK;
    };
    TestGraph graph;
    Items items;
    graph.add("count", BlockKernel{.outputs = {1}, .firings = dropped + delay, .fire = count}).describing();
    graph.add("drop", DynamicKernel{.fire = drop, .init = note_settled});
    graph.add("add", adder()).padded(delay, 0).collect("sink", items);
    graph.chain({"count", "drop", "add.in1"}).chain({"count", "add", "sink"});
    runtime::Settings settings = with_workers(2);
    settings.tuning.batch_bytes = 256;
    settings.tuning.transfer_bytes = 4096;
    const Outcome outcome = graph.run_on_ranks(settings, {{0}, {0}, {1}, {1}}, 2);
    EXPECT_GT(std::ranges::count(outcome.events, Event::Kind::grew, &Event::kind), 0);
    EXPECT_EQ(items, sequence(delay, dropped));
}

TEST_P(Settling, ACycleLearnsFromWhatEntersItAndIsCheckedOnceClosed)
{
    send_header();
    add_pipe(4);
    add_mix().add("add", adder()).settled_by([](void *, Settlement &settled) {
        settled.outputs[0] = settled.inputs[0].signal;
        if (settled.inputs[1].signal.channels == 1)
            settled.warnings.emplace_back("stereo meets mono");
    });
    graph.collect("sink", items).chain({"read", "add", "sink"});
    graph.queue("add", "mix", {.feedback = true, .initial = Items(8)}).queue("mix", "add.in1");
    EXPECT_EQ(run().messages(Event::Kind::warning), "add: stereo meets mono\n");
    EXPECT_EQ(seen.channels, 2U);
}

TEST_P(Settling, AKernelInACycleMayDescribeWhatGoesRound)
{
    const auto decode = [is_first = true](const Dynamic *k) mutable {
        const std::optional<std::int64_t> item = pop(k->in[0]);
        if (std::exchange(is_first, false))
            danbi_describe(k, out[0], &stereo);
        return item && push(k->out[0], *item) ? DANBI_OK : DANBI_DONE;
    };
    graph.count("count", 1000).add("add", adder()).add("decode", DynamicKernel{.fire = decode}).describing();
    graph.copy("copy").collect("sink", items).chain({"count", "add", "decode", "copy", "sink"});
    graph.queue("copy", "add.in1", {.feedback = true, .initial = {0}});
    EXPECT_EQ(finish().queue("copy.in0").channels, 2U);
    ASSERT_EQ(items.size(), 1000U);
    EXPECT_EQ(items.back(), 999 * 1000 / 2);
}

TEST_P(Settling, MisuseOfDescribeFailsTheRun)
{
    using Fire = std::function<danbi_status(const Dynamic *)>;
    const danbi_signal negative{.sample_rate = -1};
    const auto describe = [](const Dynamic *k) { return danbi_describe(k, out[0], &stereo); };
    for (const auto &[fire, message] : std::initializer_list<std::pair<Fire, const char *>>{
             {describe, "twice"},
             {[&](const Dynamic *k) { return push(k->out[0], 1), describe(k); }, "after its first push"},
             {[&](const Dynamic *k) { return danbi_describe(k, out[0], &negative); }, "negative"},
             {[](const Dynamic *k) { return danbi_describe(k, out[1], &stereo); },
              "without described = true"}}) {
        graph = {};
        graph.add("read", DynamicKernel{.inputs = 0, .outputs = 2, .fire = fire}).describing();
        graph.add("add", adder())
            .collect("sink", items)
            .chain({"read", "add", "sink"})
            .queue("read.out1", "add.in1");
        EXPECT_THAT(run().messages(Event::Kind::failure), HasSubstr(message));
    }
}

} // namespace
} // namespace danbi::test
