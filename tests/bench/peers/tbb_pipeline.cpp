// The trivial pipeline on oneTBB, one item a token: `tbb_pipeline ITEMS THREADS TOKENS` prints the digest.
#include "tests/bench/graphs/pipeline/stages.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <iostream>
#include <string>

namespace {

template <uint64_t stage(uint64_t)>
auto parallel_filter()
{
    return tbb::make_filter<uint64_t, uint64_t>(tbb::filter_mode::parallel,
                                                [](uint64_t x) { return stage(x); });
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const uint64_t items = std::stoull(argv[1]);
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, std::stoul(argv[2]));

    alignas(64) uint64_t counted = 0;
    alignas(64) uint64_t digest = 0;
    const auto source =
        tbb::make_filter<void, uint64_t>(tbb::filter_mode::serial_in_order, [&](tbb::flow_control &flow) {
            if (counted == items)
                flow.stop();
            return counted++;
        });
    const auto sink = tbb::make_filter<uint64_t, void>(tbb::filter_mode::serial_in_order,
                                                       [&](uint64_t x) { digest = fold(digest, x); });
    tbb::parallel_pipeline(std::stoul(argv[3]), source & parallel_filter<first_stage>() &
                                                    parallel_filter<second_stage>() &
                                                    parallel_filter<third_stage>() & sink);
    std::cout << digest << '\n';
}
