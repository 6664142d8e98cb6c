// Runs a TestGraph as several ranks, each on a thread of its own.
#include "cluster/cluster.h"
#include "tests/runtime/test_graph.h"
#include "tests/runtime/thread_transport.h"

#include <future>

namespace danbi::test {

namespace {

runtime::Description copy_of(const runtime::Description &original)
{
    runtime::Description copy{.queues = original.queues, .tickets = original.tickets};
    for (const runtime::KernelDescription &kernel : original.kernels) {
        const std::size_t size = kernel.spec.function->kernel_size;
        copy.kernels.push_back(
            {.spec = kernel.spec, .settle = kernel.settle, .described_outputs = kernel.described_outputs});
        std::memcpy(copy.kernels.back().fields.at_least(size), kernel.fields.data(), size);
    }
    return copy;
}

Outcome run_rank(runtime::Description description, runtime::Settings settings, runtime::Transport &transport,
                 const std::vector<runtime::Home> &homes,
                 const std::function<void(runtime::Engine &)> &before_start,
                 const std::function<void(runtime::Engine &)> &meanwhile)
{
    const runtime::RankPart part(transport.rank(), homes);
    settings.part = &part;
    runtime::Engine engine(std::move(description), settings);
    if (before_start)
        before_start(engine);
    runtime::Cluster cluster(engine, transport);
    const auto poll_until = [&](const std::function<bool()> &is_over) {
        while (!is_over()) {
            engine.poll({}, cluster.patience());
            cluster.poll();
            if (meanwhile && part.rank == 0)
                meanwhile(engine);
        }
    };
    cluster.progress().start();
    engine.start();
    poll_until([&] { return engine.done(); });
    engine.conclude();
    cluster.finish();
    poll_until([&] { return cluster.has_finished(); });
    cluster.poll();
    transport.close();
    return {engine.run().status(), engine.stats(true), engine.run().log.take(), engine.changes().recorded()};
}

} // namespace

Outcome TestGraph::run_on_ranks(const runtime::Settings &settings, const std::vector<runtime::Home> &homes,
                                std::size_t ranks, const std::function<void(runtime::Engine &)> &meanwhile)
{
    const auto transports = connected_transports(ranks);
    std::vector<std::future<Outcome>> outcomes;
    for (const auto &transport : transports) {
        runtime::Description description = copy_of(description_);
        outcomes.push_back(std::async(std::launch::async, run_rank, std::move(description), settings,
                                      std::ref(*transport), homes, before_start, meanwhile));
    }
    return outcomes.front().get();
}

} // namespace danbi::test
