// flow.sine: counts the phase in 2^-64 of a turn, which wraps by itself and stays exact in an endless stream.
#include "flow_sine.gen.h"

#include "generator.h"

typedef flow_sine_out_item item;

DEFINE_GENERATOR_INIT(flow_sine)

danbi_status flow_sine_fire(const flow_sine_kernel *k, size_t n)
{
    const double turns = k->params.frequency / k->params.sample_rate;
    if (!isfinite(turns))
        return danbi_fail(k, "a frequency of %g at a rate of %g is no wave", k->params.frequency,
                          k->params.sample_rate);
    const uint64_t step = (uint64_t)i64_from_real(remainder(turns, 1) * 0x1p64);
    const uint64_t channels = k->params.channels;
    for (size_t i = 0; i < n; ++i) {
        const uint64_t frame = channels == 1 ? k->first + i : (k->first + i) / channels;
        const double angle = (double)(int64_t)(step * frame) * (2 * M_PI / 0x1p64) + k->params.phase;
        const double sine = k->params.amplitude * sin(angle);
        k->out[i] =
            IS_COMPLEX(item) ? FROM_PARTS(item, k->params.amplitude * cos(angle), sine) : NEAREST(item, sine);
    }
    return DANBI_OK;
}
