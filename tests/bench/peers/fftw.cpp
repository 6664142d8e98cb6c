// fftw POINTS SIZE FRAMES WISDOM: transforms the source's points with a measured plan, FRAMES frames in a
// call.
#include "peer.h"
#include "tests/bench/graphs/signal/floats.h"

#include <fftw3.h>

#include <algorithm>

int main(int count, char **arguments)
{
    if (count != 5)
        return 2;
    const std::uint64_t points = std::stoull(arguments[1]);
    const int size = std::stoi(arguments[2]), frames = std::stoi(arguments[3]);
    const std::size_t block = static_cast<std::size_t>(size) * frames;
    fftwf_complex *in = fftwf_alloc_complex(block), *out = fftwf_alloc_complex(block);
    fftwf_import_wisdom_from_filename(arguments[4]);
    fftwf_plan plan = fftwf_plan_many_dft(1, &size, frames, in, nullptr, 1, size, out, nullptr, 1, size,
                                          FFTW_FORWARD, FFTW_MEASURE | FFTW_DESTROY_INPUT);
    fftwf_export_wisdom_to_filename(arguments[4]);

    alignas(64) static float samples[period];
    static stream_tail tail;
    make_period(samples);
    timed([&] {
        for (std::uint64_t done = 0; done < points; done += block) {
            repeat_period(samples, 2 * done, *in, 2 * block);
            fftwf_execute(plan);
            keep_tail(&tail, *out, 2 * std::min(block, points - done));
        }
    });
    return std::fwrite(&tail, sizeof tail, 1, stdout) == 1 ? 0 : 1;
}
