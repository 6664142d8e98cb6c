// The pipeline with work on threads that exchange no item, which no runtime can beat:
// `threads ITEMS THREADS BLOCK ROUNDS SKEWED` prints the digest. Each thread is pinned, takes the next of 256
// parts of the stream, and passes it through the three stages BLOCK items at a time.
#include "tests/bench/graphs/pipeline/stages.h"
#include "tests/bench/peers/peer.h"

#include <array>
#include <atomic>
#include <iostream>
#include <numeric>
#include <span>
#include <thread>
#include <vector>

#include <sched.h>

namespace {

constexpr uint64_t parts = 256;

uint64_t digest_of(uint64_t first, uint64_t end, size_t block, workload load)
{
    std::vector<uint64_t> room(block);
    uint64_t digest = 0;
    for (; first < end; first += block) {
        const std::span items(room.data(), std::min(block, end - first));
        std::iota(items.begin(), items.end(), first);
        for (int stage = 0; stage < 3; ++stage)
            for (uint64_t &item : items)
                item = work_stage(load, stage, item);
        digest = std::accumulate(items.begin(), items.end(), digest, fold);
    }
    return digest;
}

// What folding `count` further items multiplies a digest by.
uint64_t weight_of(uint64_t count)
{
    uint64_t weight = 1;
    for (uint64_t power = fold(1, 0); count > 0; count /= 2, power *= power)
        weight *= count % 2 ? power : 1;
    return weight;
}

void pin_to_allowed_cpu(int index)
{
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    for (int cpu = 0, seen = 0; cpu < CPU_SETSIZE; ++cpu)
        if (CPU_ISSET(cpu, &mask) && seen++ != index)
            CPU_CLR(cpu, &mask);
    sched_setaffinity(0, sizeof mask, &mask);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 6)
        return 2;
    const uint64_t items = std::stoull(argv[1]);
    const size_t block = std::stoul(argv[3]);
    const workload load = workload_from(argv + 4);
    const auto start_of = [&](uint64_t part) { return items * part / parts; };

    std::array<uint64_t, parts> digests{};
    std::atomic<uint64_t> next = 0;
    timed([&] {
        std::vector<std::jthread> threads(std::stoul(argv[2]));
        for (size_t i = 0; i < threads.size(); ++i)
            threads[i] = std::jthread([&, i] {
                pin_to_allowed_cpu(static_cast<int>(i));
                for (uint64_t part = next++; part < parts; part = next++)
                    digests[part] = digest_of(start_of(part), start_of(part + 1), block, load);
            });
    });
    uint64_t digest = 0;
    for (uint64_t part = 0; part < parts; ++part)
        digest = digest * weight_of(start_of(part + 1) - start_of(part)) + digests[part];
    std::cout << digest << '\n';
}
