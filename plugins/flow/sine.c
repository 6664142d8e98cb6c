// flow.sine: the phase follows from a frame's number, so firings need no order and never drift.
#include "flow_sine.gen.h"

#include "../common/phase_ramp.h"
#include "generator.h"

#include <stdlib.h>

typedef flow_sine_out_item item;

static uint64_t step_of(const flow_sine_kernel *k)
{
    return (uint64_t)i64_from_real(remainder(k->params.frequency / k->params.sample_rate, 1) * 0x1p64);
}

danbi_status flow_sine_check_change(const flow_sine_kernel *k)
{
    if (k->params.unless[0] != '\0' || isfinite(k->params.frequency / k->params.sample_rate))
        return DANBI_OK;
    return danbi_fail(k, "a frequency of %g at a rate of %g is no wave", k->params.frequency,
                      k->params.sample_rate);
}

danbi_status flow_sine_init(flow_sine_kernel *k)
{
    LIMIT_GENERATOR(k);
    if (flow_sine_check_change(k) != DANBI_OK)
        return DANBI_FAILED;
    phase_ramp *turns = k->state = malloc(sizeof *turns);
    if (!turns)
        return danbi_fail(k, "out of memory");
    *turns = (phase_ramp){.step = step_of(k)};
    return DANBI_OK;
}

danbi_status flow_sine_change(const flow_sine_kernel *k, const flow_sine_kernel *old)
{
    retune(old->state, step_of(k), k->first / k->params.channels);
    return DANBI_OK;
}

danbi_status flow_sine_fire(const flow_sine_kernel *k, size_t n)
{
    const phase_ramp turns = *(const phase_ramp *)k->state;
    const uint64_t channels = k->params.channels;
    for (size_t i = 0; i < n; ++i) {
        const uint64_t frame = channels == 1 ? k->first + i : (k->first + i) / channels;
        const double angle = (double)(int64_t)turns_at(turns, frame) * (2 * M_PI / 0x1p64) + k->params.phase;
        const double sine = k->params.amplitude * sin(angle);
        k->out[i] =
            IS_COMPLEX(item) ? FROM_PARTS(item, k->params.amplitude * cos(angle), sine) : NEAREST(item, sine);
    }
    return DANBI_OK;
}

danbi_status flow_sine_finish(const flow_sine_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
