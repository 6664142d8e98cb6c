// White-box tests of the runtime's small parts.
#include "base/components.h"
#include "base/machine.h"
#include "base/text.h"
#include "queues/ring.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

#include <thread>

namespace danbi::runtime {
namespace {

using testing::ElementsAre;

TEST(Lock, ExcludesUnderContention)
{
    Lock lock;
    long total = 0;
    {
        std::vector<std::jthread> threads(6);
        for (std::jthread &thread : threads)
            thread = std::jthread([&] {
                for (int i = 0; i < 20'000; ++i) {
                    const LockGuard hold(lock);
                    ++total;
                }
            });
    }
    EXPECT_EQ(total, 120'000);
}

void take_both(Lock::Level outer, Lock::Level inner)
{
    Lock first(outer), second(inner);
    const LockGuard hold_first(first);
    const LockGuard hold_second(second);
}

TEST(LockDeathTest, MustBeTakenInOrder)
{
    using enum Lock::Level;
    take_both(unit, gate);
    EXPECT_DEATH(take_both(gate, unit), "may_take");
    EXPECT_DEATH(take_both(unit, unit), "may_take");
    Lock detectors(detector);
    const LockGuard hold(detectors);
    take_both(unit, unit);
}

TEST(LockDeathTest, KnowsItsOwner)
{
    Lock lock;
    EXPECT_DEATH(lock.assert_held(), "is_held");
    const LockGuard hold(lock);
    EXPECT_TRUE(lock.is_held());
    std::jthread([&] { EXPECT_FALSE(lock.is_held()); });
}

TEST(Components, AreNumberedAgainstTheEdges)
{
    EXPECT_THAT(strong_components({{1}, {2}, {1, 3}, {3}, {0}}), ElementsAre(2, 1, 1, 0, 3));
}

TEST(Components, OfALongPipelineNeedNoDeepStack)
{
    Edges edges(100'000);
    for (std::size_t node = 0; node + 1 < edges.size(); ++node)
        edges[node] = {node + 1};
    EXPECT_EQ(strong_components(edges).front(), edges.size() - 1);
}

TEST(MirroredMemory, ShowsItsStartAgainAfterItsEnd)
{
    const MirroredMemory memory(1);
    ASSERT_TRUE(memory.mapped());
    static_cast<volatile char *>(memory.at(memory.size() - 1))[1] = 'x';
    EXPECT_EQ(*static_cast<volatile char *>(memory.at(0)), 'x');
}

TEST(Ring, KeepsWhatIsWrittenIntoOutgrownMemory)
{
    MemoryBudget budget(1 << 20);
    Queue queue;
    Ring ring(3, budget); // an item size that divides no page
    ring.queues = {&queue};
    ASSERT_TRUE(ring.grow(10, 0));
    std::copy_n("abc", 3, ring.writable(0));
    ring.publish(1);

    char *open_window = ring.writable(1);
    ASSERT_TRUE(ring.grow(50'000, 2));
    char *later_window = ring.writable(2);
    ASSERT_TRUE(ring.grow(100'000, 3));
    std::copy_n("ghi", 3, later_window);
    std::copy_n("def", 3, open_window);
    ring.publish(3);
    EXPECT_EQ(std::string(ring.readable(0), 9), "abcdefghi");
    EXPECT_FALSE(ring.grow(400'000, 3));
}

TEST(Ring, GrowsToItsWholeBudgetWhileFullAtAnyPlace)
{
    constexpr std::uint64_t limit = 1 << 20;
    const std::uint64_t page = MirroredMemory::rounded(1);
    const auto byte_at = [](std::uint64_t position) { return static_cast<char>(position % 251); };
    for (const std::uint64_t step : {std::uint64_t{1}, page - 1, page, page + 1, 3 * page / 2}) {
        MemoryBudget budget(limit);
        Queue queue;
        Ring ring(1, budget);
        ring.queues = {&queue};
        ASSERT_TRUE(ring.grow(2 * page, 0));
        while (ring.slots() < ring.most_slots()) {
            queue.read.store(std::min(queue.read.load() + step, ring.written.load()));
            const std::uint64_t read = queue.read.load(), written = ring.written.load();
            const std::uint64_t reserved = read + ring.slots();
            const char *const readers_window = ring.readable(read);
            char *const writers_window = ring.writable(written);
            ASSERT_TRUE(ring.grow(std::min(2 * ring.slots(), ring.most_slots()), reserved));

            const std::uint64_t full = read + ring.slots();
            for (std::uint64_t position = written; position < full; ++position)
                (position < reserved ? writers_window[position - written] : *ring.writable(position)) =
                    byte_at(position);
            ring.publish(full);
            for (std::uint64_t position = read; position < full; ++position)
                ASSERT_EQ((position < reserved ? readers_window : ring.readable(read))[position - read],
                          byte_at(position));
        }
        EXPECT_EQ(ring.slots(), limit - page);
        EXPECT_EQ(budget.left(), 0U);
    }
}

TEST(PagePool, GivesEachRingPagesOfItsOwn)
{
    PagePool pool;
    std::list<MirroredMemory> memories;
    for (std::size_t i = 0; i < 100; ++i) {
        const MirroredMemory &memory = memories.emplace_back(i * 1000, pool);
        ASSERT_TRUE(memory.mapped());
        std::fill_n(memory.at(memory.size() - 1), memory.size(), static_cast<char>(i));
    }
    for (char i = 0; const MirroredMemory &memory : memories)
        EXPECT_EQ(std::count(memory.at(0), memory.at(0) + memory.size(), i++), memory.size());
}

TEST(Cgroup, Version2TakesTheTightestOfTheParents)
{
    const test::TempFolder root;
    root.write("proc/self/cgroup", "0::/outer/inner\n");
    root.write("sys/fs/cgroup/outer/cpu.max", "150000 100000\n");
    root.write("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/outer/inner/memory.max", "1048576\n");
    root.write("sys/fs/cgroup/memory.max", "max\n");
    EXPECT_EQ(cgroup_limits(root.path()).cpus, 1.5);
    EXPECT_EQ(cgroup_limits(root.path()).memory, 1048576U);
}

TEST(Cgroup, Version1InAContainerIsAtTheMount)
{
    const test::TempFolder root;
    root.write("proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/docker/abc\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cgroup_limits(root.path()).cpus, std::nullopt);
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    EXPECT_EQ(cgroup_limits(root.path()).cpus, 0.5);
}

std::vector<unsigned> allowed_cpus()
{
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    std::vector<unsigned> cpus;
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu)
        if (CPU_ISSET(cpu, &mask))
            cpus.push_back(cpu);
    return cpus;
}

TEST(Placement, SharesOutTheMaskAndPinsNothingWhenCrowded)
{
    const std::vector<unsigned> cpus = allowed_cpus();
    EXPECT_THAT(place_workers(1).cpus, ElementsAre(cpus));

    std::vector<unsigned> pinned;
    for (const std::vector<unsigned> &share : place_workers(cpus.size()).cpus)
        pinned.insert(pinned.end(), share.begin(), share.end());
    EXPECT_THAT(pinned, testing::UnorderedElementsAreArray(cpus));

    const Placement crowded = place_workers(cpus.size() + 1);
    EXPECT_TRUE(crowded.crowded);
    EXPECT_TRUE(crowded.cpus.empty());
}

TEST(Placement, StaysInsideANarrowedMask)
{
    const std::vector<unsigned> cpus = allowed_cpus();
    confine_this_thread({cpus.back()});
    const Placement placement = place_workers(std::nullopt);
    confine_this_thread(cpus);
    EXPECT_EQ(placement.workers, 1U);
    EXPECT_THAT(placement.cpus, ElementsAre(ElementsAre(cpus.back())));
}

TEST(Text, GivesNumbersAsPeopleReadThem)
{
    EXPECT_EQ(counted(1, "item"), "1 item");
    EXPECT_EQ(counted(1'234'567, "item"), "1,234,567 items");
    EXPECT_EQ(scaled(41'230'000), "41.2 M");
    EXPECT_EQ(scaled(999'999), "1.0 M");
    EXPECT_EQ(byte_size(16 << 20), "16 MiB");
}

} // namespace
} // namespace danbi::runtime
