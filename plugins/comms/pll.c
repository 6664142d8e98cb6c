// comms.pll: the error is the part of the input that stands at a right angle to the oscillator.
#include "comms_pll.gen.h"

#include "../dsp/frequencies.h"
#include "loop.h"
#include "point.h"

#include <stdlib.h>

typedef struct {
    loop_filter filter; // in turns
    uint32_t phase;
    double power;
    uint64_t unusable;
} oscillator;

danbi_status comms_pll_check_change(const comms_pll_kernel *k)
{
    const double rate = SAMPLE_RATE_OF(k);
    if (!(fabs(k->params.centre) <= rate / 2))
        return danbi_fail(k, "centre is %g, beyond half of the sample_rate %g", k->params.centre, rate);
    if (k->params.bandwidth > rate / 4)
        return danbi_fail(k, "bandwidth is %g, above a quarter of the sample_rate %g", k->params.bandwidth,
                          rate);
    return DANBI_OK;
}

danbi_status comms_pll_change(const comms_pll_kernel *k, const comms_pll_kernel *old)
{
    oscillator *self = old->state;
    const double rate = SAMPLE_RATE_OF(k);
    loop_tune(&self->filter, k->params.bandwidth / rate, k->params.damping,
              fmin(k->params.max_offset / rate, 0.5));
    if (k->params.centre != old->params.centre)
        self->filter.integral = 0;
    return DANBI_OK;
}

danbi_status comms_pll_init(comms_pll_kernel *k)
{
    if (comms_pll_check_change(k) != DANBI_OK)
        return DANBI_FAILED;
    k->state = calloc(1, sizeof(oscillator));
    return k->state ? comms_pll_change(k, k) : danbi_fail(k, "out of memory");
}

danbi_status comms_pll_fire(const comms_pll_kernel *k, size_t n)
{
    oscillator self = *(oscillator *)k->state;
    const double centre = k->params.centre / SAMPLE_RATE_OF(k);
    // Only half of a real tone's power turns with the oscillator.
    const double to_turns = (IS_COMPLEX(comms_pll_in_item) ? 1 : M_SQRT2) / (2 * M_PI);
    for (size_t i = 0; i < n; ++i) {
        const point sample = is_usable(k->in[i]) ? k->in[i] : 0;
        self.unusable += !is_usable(k->in[i]);
        self.power = follow_power(self.power, energy(sample));
        const point tone = phasor(self.phase), turned = turned_back(sample, tone);
        const double error = limited(__imag__ turned * sqrt(per_power(self.power)), 4) * to_turns;
        const double step = centre + loop_advance(&self.filter, error);
        self.phase += to_angle(step);
#if comms_pll_has_carrier
        k->carrier[i] = tone;
#endif
#if comms_pll_has_out
        k->out[i] = turned;
#endif
#if comms_pll_has_frequency
        k->frequency[i] = step * SAMPLE_RATE_OF(k);
#endif
    }
    *(oscillator *)k->state = self;
    return DANBI_OK;
}

danbi_status comms_pll_finish(const comms_pll_kernel *k)
{
    REPORT_UNUSABLE(k, ((oscillator *)k->state)->unusable);
    free(k->state);
    return DANBI_OK;
}
