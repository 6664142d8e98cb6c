// What the drawn graphs of floats compute, each as the one loop that a C programmer would write:
// `c_loop ITEMS multiply|one_pole` prints the checksum.
#include "tests/bench/graphs/signal/floats.h"
#include "tests/bench/peers/peer.h"

#include <bit>
#include <iostream>

namespace {

// The source and the sink are part of the loop too, so no item is ever stored.
template <typename Step>
uint32_t checksum_of_loop(const float *samples, uint64_t items, Step step)
{
    uint32_t sum = 0, place = 0;
    for (uint64_t first = 0; first < items; first += period) {
        const size_t count = std::min<uint64_t>(period, items - first);
        for (size_t i = 0; i < count; ++i)
            sum += std::bit_cast<uint32_t>(step(samples + i)) ^ place++;
    }
    return sum;
}

uint32_t multiply(const float *samples, uint64_t items)
{
    return checksum_of_loop(samples, items, [](const float *in) {
        float item = *in;
        for (int stage = 0; stage < multiplies; ++stage)
            item *= factor_of(stage);
        return item;
    });
}

uint32_t one_pole(const float *samples, uint64_t items)
{
    return checksum_of_loop(samples, items,
                            [last = 0.0F](const float *in) mutable { return last = *in + last * 0.9F; });
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const uint64_t items = std::stoull(argv[1]);
    const std::string work = argv[2];
    alignas(64) float samples[period];
    make_period(samples);
    const auto loop = work == "one_pole" ? one_pole : multiply;
    timed([&] { std::cout << loop(samples, items) << '\n'; });
}
