// Five multiplies on oneTBB, blocked by hand: `tbb_multiply ITEMS THREADS TOKENS BLOCK` prints the checksum.
// A token is a block, which each stage changes in place.
#include "tests/bench/graphs/signal/floats.h"
#include "tests/bench/peers/peer.h"

#include <oneapi/tbb/cache_aligned_allocator.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <iostream>
#include <vector>

namespace {

struct alignas(128) Block {
    uint64_t first = 0;
    size_t count = 0;
    std::vector<float, tbb::cache_aligned_allocator<float>> items;
};

} // namespace

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    const uint64_t items = std::stoull(argv[1]);
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, std::stoul(argv[2]));
    const size_t size = std::stoul(argv[4]);
    std::vector<Block> blocks(std::stoul(argv[3]));
    for (Block &block : blocks)
        block.items.resize(size);
    alignas(64) float samples[period];
    make_period(samples);

    alignas(64) uint64_t next = 0;
    alignas(64) uint32_t sum = 0;
    auto stages =
        tbb::make_filter<void, Block *>(tbb::filter_mode::serial_in_order, [&](tbb::flow_control &flow) {
            Block *block = &blocks[next / size % blocks.size()]; // the ordered sink frees them in this order
            if (next >= items) {
                flow.stop();
                return block;
            }
            block->first = next;
            block->count = std::min(size, items - next);
            repeat_period(samples, next, block->items.data(), block->count);
            next += size;
            return block;
        });
    for (int stage = 0; stage < multiplies; ++stage)
        stages =
            stages & tbb::make_filter<Block *, Block *>(tbb::filter_mode::parallel, [stage](Block *block) {
                multiply_by(factor_of(stage), block->items.data(), block->items.data(), block->count);
                return block;
            });
    const auto sink = tbb::make_filter<Block *, void>(tbb::filter_mode::serial_in_order, [&](Block *block) {
        sum += checksum_of(block->first, block->items.data(), block->count);
    });
    timed([&] { tbb::parallel_pipeline(blocks.size(), stages & sink); });
    std::cout << sum << '\n';
}
