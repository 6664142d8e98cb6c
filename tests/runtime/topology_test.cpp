// Runs follow the caches and NUMA nodes of machines that hwloc only pretends to have.
#include "base/workspace.h"
#include "execution/worker_pool.h"
#include "tests/runtime/every_way.h"

#include <linux/mempolicy.h>
#include <malloc.h>
#include <sys/syscall.h>

#include <map>
#include <set>

namespace danbi::test {
namespace {

using runtime::Neighbourhood;
using runtime::Placement;

// The DANBI paper's machine, and one whose nodes have several last-level caches and two threads to a core.
constexpr const char *four_sockets =
    "package:4 [numa] l3:1(size=25165824) l2:10(size=262144) l1d:1(size=32768) core:1 pu:1";
constexpr const char *chiplets =
    "package:2 [numa] l3:2(size=33554432) l2:4(size=1048576) l1d:1(size=49152) core:1 pu:2";

Placement placed_on(const char *machine, std::optional<std::size_t> workers = {},
                    runtime::CpuShare share = {})
{
    return runtime::place_workers(workers, share, machine);
}

runtime::Settings settings_on(const char *machine)
{
    runtime::Settings settings{placed_on(machine)};
    settings.tuning.rescues = false;
    settings.tuning.on_lost_wakeup = abort_for_lost_wakeup;
    return settings;
}

// A pool of three units with no kernels, and the neighbourhood of each of its workers.
struct BarePool {
    explicit BarePool(const char *machine)
        : run(settings_on(machine)), pool(run, run.settings.placement.workers, 0)
    {
        while (homes.size() < pool.size)
            homes.push_back(&pool.enrol());
        for (int unit = 0; unit < 3; ++unit)
            pool.add_unit();
    }

    runtime::Run run;
    runtime::WorkerPool pool;
    std::vector<Neighbourhood *> homes;
};

TEST(Topology, BatchesTilesAndQueuesFitAWorkersShareOfEachCache)
{
    const runtime::Tuning old = settings_on(four_sockets).tuning;
    EXPECT_EQ(old.batch_bytes, 128U << 10);
    EXPECT_EQ(old.queue_bytes, 2U << 20);

    const runtime::Tuning threads = settings_on(chiplets).tuning;
    const runtime::Tuning cores = runtime::Settings{placed_on(chiplets, 16)}.tuning;
    EXPECT_EQ(threads.batch_bytes, 256U << 10);
    EXPECT_EQ(threads.tile_bytes, 8U << 10);
    EXPECT_EQ(cores.batch_bytes, 512U << 10);
    EXPECT_EQ(cores.tile_bytes, 16U << 10);
    EXPECT_EQ(placed_on(chiplets, 16, {0, 2}).caches.second,
              512U << 10); // another rank has the other threads
    EXPECT_EQ(placed_on(chiplets, 100).caches.second, 512U << 10);
}

TEST(Topology, RingsAreInterleavedOverTheNodesThatTheWorkersUse)
{
    EXPECT_THAT(placed_on(four_sockets).nodes, ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(placed_on(four_sockets, {}, {1, 2}).nodes, ElementsAre(2, 3));
    EXPECT_THAT(placed_on(four_sockets, {}, {1, 4}).nodes, IsEmpty());

    const auto policy_at = [](const char *address) {
        int mode = -1;
        syscall(SYS_get_mempolicy, &mode, nullptr, 0, address, MPOL_F_ADDR);
        return mode;
    };
    runtime::MemoryBudget budget(1 << 24, {0});
    runtime::Ring ring(1, budget);
    for (const std::uint64_t slots : {10'000, 1'000'000}) {
        ASSERT_TRUE(ring.grow(slots, 0));
        if (policy_at(ring.writable(0)) < 0)
            GTEST_SKIP() << "this system has no memory policies";
        EXPECT_EQ(policy_at(ring.writable(0)), MPOL_INTERLEAVE);
        EXPECT_EQ(policy_at(ring.writable(slots - 1)), MPOL_INTERLEAVE);
    }
}

TEST(Topology, ScratchFromAnotherNodeIsNotReused)
{
    const BarePool bare(four_sockets);
    runtime::Workspace scratch;
    const auto use_on = [&](std::size_t worker, std::size_t bytes) {
        runtime::Workspace::node_of_this_thread = bare.homes[worker]->node;
        return malloc_usable_size(scratch.at_least(bytes));
    };
    const std::size_t large = use_on(30, 1 << 20);
    EXPECT_EQ(use_on(39, 1), large);
    EXPECT_LT(use_on(0, 1), large);
}

TEST(Topology, AThiefLooksInItsCoreThenItsCacheThenItsNode)
{
    struct : runtime::GraphView {
        std::uint64_t items(runtime::QueueId) const override { return 0; }
        std::uint64_t capacity(runtime::QueueId) const override { return 1; }
        bool has_ended(runtime::KernelId) const override { return false; }
        void notify(runtime::WorkerId) override {}
        std::size_t distance(runtime::WorkerId from, runtime::WorkerId to) const override
        {
            return placement.distance(from, to);
        }

        Placement placement = placed_on(chiplets);
    } graph;
    graph.workers = graph.placement.workers;
    graph.kernels.resize(graph.workers);
    const runtime::Policies policies = runtime::scheduler_named("steal-nearest").make_policies(graph);
    const std::vector<runtime::KernelId> victims{14, 8, 0, 16};
    for (const runtime::KernelId &victim : victims)
        policies[victim]->offer({&victim, 1});
    for (const runtime::KernelId victim : victims)
        EXPECT_EQ(policies[15]->next({}).kernel, victim);
}

TEST(Topology, NoNeighbourhoodCrossesACacheOrHoldsManyWorkers)
{
    const BarePool bare(four_sockets);
    std::map<const Neighbourhood *, std::set<std::size_t>> sockets, workers;
    for (std::size_t worker = 0; worker < bare.homes.size(); ++worker) {
        sockets[bare.homes[worker]].insert(worker / 10);
        workers[bare.homes[worker]].insert(worker);
    }
    for (const Neighbourhood *home : bare.homes) {
        EXPECT_EQ(sockets[home].size(), 1U);
        EXPECT_LE(workers[home].size(), Neighbourhood::most_workers);
    }
}

TEST(Topology, TheNearestSleeperIsWoken)
{
    BarePool bare(chiplets);
    Neighbourhood &own = *bare.homes[8], &same_node = *bare.homes[0], &far = *bare.homes[16];
    for (Neighbourhood *each : {&own, &same_node, &far})
        each->sleepers = 1;
    std::size_t unit = 0;
    for (Neighbourhood *nearest : {&own, &same_node, &far}) {
        bare.pool.schedule(bare.pool.units()[unit++], &own);
        EXPECT_EQ(nearest->wakings, 1U);
        EXPECT_EQ(own.wakings + same_node.wakings + far.wakings, unit);
        nearest->sleepers = 0;
    }
}

TEST(Topology, AWorkerFindsWhatWasFedUnderItsOwnCache)
{
    BarePool bare(four_sockets);
    std::deque<runtime::Unit> &units = bare.pool.units();
    bare.pool.schedule(units[0], bare.homes[0]);
    bare.pool.schedule(units[2], bare.homes[19]);
    EXPECT_EQ(bare.pool.scheduled_near(*bare.homes[10], 0), &units[2]);
    EXPECT_EQ(bare.pool.scheduled_near(*bare.homes[9], 1), &units[0]);
    EXPECT_EQ(bare.pool.scheduled_near(*bare.homes[20], 0), nullptr);
}

TEST(Topology, ARunOnManyNodesLosesNoItemAndNoWakeUp)
{
    for (const char *scheduler : {"danbi", "steal-nearest"}) {
        runtime::Settings settings = settings_on(chiplets);
        settings.scheduler = scheduler;
        settings.placement.crowded = true;
        settings.tuning.share_above = 0;
        Items items;
        TestGraph graph;
        graph.count("count", 2000).add("relay", DynamicKernel{.parallel = true, .fire = relay}).copy("copy");
        graph.collect("sink", items).chain({"count", "relay", "copy", "sink"}, 64).run(settings);
        EXPECT_EQ(items, sequence(2000));
    }
}

} // namespace
} // namespace danbi::test
