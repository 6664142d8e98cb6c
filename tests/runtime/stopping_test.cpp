// Stopping and cancelling, waits for descriptors, and blocking kernels.
#include "tests/runtime/every_way.h"

#include <csignal>

namespace danbi::test {
namespace {

DANBI_TEST_EVERY_WAY(Stopping);

struct Pipe {
    Pipe() { EXPECT_EQ(pipe(ends.data()), 0); }
    ~Pipe() { close(ends[0]), close(ends[1]); }
    Pipe(const Pipe &) = delete;
    Pipe &operator=(const Pipe &) = delete;

    void send(char byte) const { EXPECT_EQ(write(ends[1], &byte, 1), 1); }

    std::array<int, 2> ends{};
};

// Pushes each byte, until the wait or the read is given up.
DynamicKernel byte_source(const Pipe &pipe, bool blocking)
{
    return {.inputs = 0, .blocking = blocking, .fire = [&pipe, blocking](const Dynamic *k) {
                char byte = 0;
                const bool got =
                    (blocking || danbi_wait_fd(k, pipe.ends[0], POLLIN)) && read(pipe.ends[0], &byte, 1) == 1;
                return got && push(k->out[0], byte) ? DANBI_OK : DANBI_DONE;
            }};
}

auto once_popped(std::size_t queue, std::uint64_t count, void (runtime::Run::*action)())
{
    return [=](runtime::Engine &engine) {
        if (engine.stats(false).queues[queue].popped >= count)
            (engine.run().*action)();
    };
}

TEST_P(Stopping, AStopEndsTheSourcesAndLosesNothing)
{
    danbi_state state = DANBI_RUNNING;
    DynamicKernel middle{.parallel = true, .fire = relay, .finish = [&](Dynamic *k) {
                             return state = danbi_run_state(k), DANBI_OK;
                         }};
    graph.count("count", std::nullopt)
        .add("relay", middle)
        .collect("sink", items)
        .chain({"count", "relay", "sink"}, 64);
    const Outcome outcome = graph.run(settings, once_popped(1, 100, &runtime::Run::stop));
    EXPECT_EQ(outcome.status, runtime::exit_stopped);
    EXPECT_EQ(outcome.stats.status, runtime::RunStatus::stopped);
    EXPECT_EQ(items, sequence(static_cast<std::int64_t>(outcome.kernel("count").firings)));
    EXPECT_EQ(state, DANBI_STOPPING);
}

TEST_P(Stopping, AStopEndsACycleWithNoSource)
{
    graph.add("spin", DynamicKernel{.fire = relay}).collect("sink", items).queue("spin", "sink");
    graph.queue("spin", "spin", {.feedback = true, .initial = {1}});
    const Outcome outcome = graph.run(settings, once_popped(0, 10, &runtime::Run::stop));
    EXPECT_EQ(outcome.stats.status, runtime::RunStatus::stopped);
    EXPECT_EQ(outcome.queue("sink.in0").left, 0U);
}

TEST_P(Stopping, ACancelEndsEveryWaitAndRunsTheFinishHooks)
{
    const Pipe silent;
    std::atomic<int> finished = 0;
    const auto finish = [&](Dynamic *k) {
        return finished += danbi_run_state(k) == DANBI_CANCELLED ? 1 : 0, DANBI_OK;
    };
    graph.count("count", std::nullopt)
        .add("relay", DynamicKernel{.parallel = true, .fire = relay, .finish = finish});
    graph.add("stalled", DynamicKernel{.outputs = 0,
                                       .fire =
                                           [&](const Dynamic *k) {
                                               return danbi_wait_fd_draining(k, silent.ends[0], POLLIN)
                                                          ? DANBI_OK
                                                          : DANBI_DONE;
                                           },
                                       .finish = finish});
    EXPECT_EQ(graph.chain({"count", "relay", "stalled"}, 8)
                  .run(settings, once_popped(0, 8, &runtime::Run::cancel))
                  .stats.status,
              runtime::RunStatus::cancelled);
    EXPECT_EQ(finished, 2);
}

TEST_P(Stopping, ASilentPipeDelaysNoItemAndIsNoDeadlock)
{
    struct sigaction interrupt{};
    interrupt.sa_handler = [](int) {};
    sigaction(runtime::Worker::interrupt_signal(), &interrupt, nullptr);

    for (const bool blocking : {false, true}) {
        const Pipe pipe;
        char sent = 0;
        items.clear();
        TestGraph piped;
        piped.add("read", byte_source(pipe, blocking))
            .copy("copy")
            .collect("sink", items)
            .chain({"read", "copy", "sink"});
        // Each byte is sent only when the one before it has reached the sink.
        const Outcome outcome = piped.run(settings, [&](runtime::Engine &engine) {
            if (engine.stats(false).queues[1].popped != static_cast<std::uint64_t>(sent))
                return;
            if (sent < 3)
                pipe.send(sent++);
            else
                engine.run().stop();
        });
        EXPECT_EQ(outcome.stats.status, runtime::RunStatus::stopped);
        EXPECT_THAT(items, ElementsAre(0, 1, 2));
    }
}

TEST_P(Stopping, ASourceOnASilentPipeEndsWithItsReaders)
{
    const Pipe pipe;
    pipe.send(7);
    graph.add("read", byte_source(pipe, false))
        .add("head", head(1))
        .collect("sink", items)
        .chain({"read", "head", "sink"});
    finish();
    EXPECT_THAT(items, ElementsAre(7));
}

} // namespace
} // namespace danbi::test
