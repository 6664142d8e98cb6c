// soxr ITEMS BLOCK: resamples the tone at high quality, BLOCK samples in a call.
#include "peer.h"
#include "tests/bench/graphs/signal/tone.h"

#include <soxr.h>

#include <algorithm>
#include <vector>

int main(int count, char **arguments)
{
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
    soxr_t resampler = soxr_create(old_rate, new_rate, 1, nullptr, nullptr, &quality, nullptr);
    if (count != 3 || !resampler)
        return 2;
    const std::uint64_t items = std::stoull(arguments[1]);
    std::vector<float> in(std::stoull(arguments[2])), out(2 * in.size());
    static float samples[period];
    static stream_tail tail;
    make_tone(samples);
    timed([&] {
        std::size_t given = 0;
        for (std::uint64_t done = 0, taken = 0; taken > 0 || given > 0 || done == 0; done += taken) {
            taken = std::min<std::uint64_t>(in.size(), items - done);
            repeat_period(samples, done, in.data(), taken);
            soxr_process(resampler, taken > 0 ? in.data() : nullptr, taken, nullptr, out.data(), out.size(),
                         &given);
            keep_tail(&tail, out.data(), given);
        }
    });
    return std::fwrite(&tail, sizeof tail, 1, stdout) == 1 ? 0 : 1;
}
