// The pipeline on oneTBB, one item a token: `tbb_pipeline ITEMS THREADS TOKENS [ROUNDS SKEWED]` prints the
// digest. Without the last two, its stages are the trivial ones.
#include "tests/bench/graphs/pipeline/stages.h"
#include "tests/bench/peers/peer.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <iostream>

namespace {

template <typename Stage>
tbb::filter<uint64_t, uint64_t> parallel(Stage stage)
{
    return {tbb::filter_mode::parallel, stage};
}

tbb::filter<uint64_t, uint64_t> trivial_stages()
{
    return parallel([](uint64_t x) { return first_stage(x); }) &
           parallel([](uint64_t x) { return second_stage(x); }) &
           parallel([](uint64_t x) { return third_stage(x); });
}

tbb::filter<uint64_t, uint64_t> stages_with(workload load)
{
    const auto stage = [=](int number) {
        return parallel([=](uint64_t x) { return work_stage(load, number, x); });
    };
    return stage(0) & stage(1) & stage(2);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 6)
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
    const auto stages = argc == 4 ? trivial_stages() : stages_with(workload_from(argv + 4));
    const auto sink = tbb::make_filter<uint64_t, void>(tbb::filter_mode::serial_in_order,
                                                       [&](uint64_t x) { digest = fold(digest, x); });
    timed([&] { tbb::parallel_pipeline(std::stoul(argv[3]), source & stages & sink); });
    std::cout << digest << '\n';
}
