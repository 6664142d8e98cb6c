// Memory and fibers stay flat behind a stalled sink, and at ten times the input. So do shared cache
// lines, with more workers.
#include "execution/kernel.h"
#include "tests/runtime/every_way.h"

#include <fstream>
#include <malloc.h>
#include <mutex>
#include <set>

namespace danbi::test {
namespace {

struct Footprint {
    std::size_t fibers = 0;
    std::size_t heap = 0;    // the most bytes in use
    std::uint64_t slots = 0; // of all queues
    std::uint64_t made = 0;  // by the source
};

constexpr std::size_t fiber_window = 64;

// A fused chain, then a shared dynamic kernel, then a sink that may first stall for 50 looks of the
// supervisor.
Footprint footprint(std::uint64_t count, bool stalls)
{
    std::array<int, 2> gate{};
    EXPECT_EQ(pipe(gate.data()), 0);
    std::mutex mutex;
    std::set<const Dynamic *> fibers;

    TestGraph graph;
    graph.count("count", count)
        .copy("copy")
        .add("relay", DynamicKernel{.parallel = true, .fire = [&](const Dynamic *k) {
                                        {
                                            const std::scoped_lock lock(mutex);
                                            fibers.insert(k);
                                        }
                                        return relay(k);
                                    }});
    graph.add("sink", DynamicKernel{.outputs = 0, .fire = [&](const Dynamic *k) {
                                        if (stalls)
                                            danbi_wait_fd(k, gate[0], POLLIN);
                                        while (pop(k->in[0])) {
                                        }
                                        return DANBI_DONE;
                                    }});

    Footprint footprint;
    int looks = 0;
    runtime::Settings settings = with_workers(4);
    settings.tuning.share_above = 0;
    settings.tuning.batch_bytes = 1024;
    const Outcome outcome =
        graph.chain({"count", "copy", "relay", "sink"}).run(settings, [&](runtime::Engine &engine) {
            footprint.heap = std::max(footprint.heap, mallinfo2().uordblks);
            if (++looks == 50) {
                footprint.made = engine.stats(false).kernels[0].firings;
                close(std::exchange(gate[1], -1));
            }
        });
    for (const int end : gate)
        close(end);
    EXPECT_EQ(outcome.queue("sink.in0").popped, count);
    footprint.fibers = fibers.size();
    for (const runtime::QueueStats &queue : outcome.stats.queues)
        footprint.slots += queue.capacity;
    return footprint;
}

TEST(Footprint, IsFlatBehindAStalledSink)
{
    const Footprint stalled = footprint(50'000, true);
    EXPECT_LE(stalled.fibers, fiber_window);
    EXPECT_EQ(stalled.slots, footprint(1, false).slots);
    EXPECT_LE(stalled.made, stalled.slots + fiber_window);
}

TEST(Footprint, IsFlatAtTenTimesTheInput)
{
    const Footprint small = footprint(30'000, false);
    const Footprint large = footprint(300'000, false);
    EXPECT_LE(large.fibers, fiber_window);
    EXPECT_EQ(large.slots, small.slots);
    // One byte kept for each item would be more than this allowance for the window of fibers.
    EXPECT_LE(large.heap, small.heap + (200 << 10));
}

TEST(Footprint, ACallSharesNoMoreCacheLinesAmongMoreWorkers)
{
    const auto shared_lines = [](std::size_t workers) {
        std::size_t lines = 0;
        std::atomic<bool> has_counted{false};
        TestGraph graph;
        graph.count("count", 1)
            .copy("copy")
            .add("sink", DynamicKernel{.outputs = 0, .fire = [&](const Dynamic *) {
                                           has_counted.wait(false);
                                           return DANBI_DONE;
                                       }});
        graph.chain({"count", "copy", "sink"}).run(with_workers(workers), [&](runtime::Engine &engine) {
            lines = engine.run().kernels[1]->unit->shared_lines();
            has_counted = true;
            has_counted.notify_all();
        });
        return lines;
    };
    EXPECT_THAT(shared_lines(2), testing::AllOf(testing::Gt(0), testing::Le(16)));
    EXPECT_EQ(shared_lines(40), shared_lines(2));
}

} // namespace
} // namespace danbi::test
