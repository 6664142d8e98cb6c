// comms.costas: turns each symbol back by the carrier's phase. It decides on a copy that is scaled to the
// constellation, so the signal may have any level.
#include "comms_costas.gen.h"

#include "../dsp/frequencies.h"
#include "carrier.h"

typedef struct {
    constellation constellation;
    carrier carrier;
    double power;
    uint64_t unusable;
} costas;

danbi_status comms_costas_change(const comms_costas_kernel *k, const comms_costas_kernel *old)
{
    costas *self = old->state;
    loop_tune(&self->carrier.filter, k->params.bandwidth, k->params.damping, k->params.max_offset);
    return DANBI_OK;
}

danbi_status comms_costas_init(comms_costas_kernel *k)
{
    costas *self = START_WITH_CONSTELLATION(k, costas, point, true);
    carrier_init(&self->carrier, &self->constellation, true);
    return comms_costas_change(k, k);
}

danbi_status comms_costas_fire(const comms_costas_kernel *k, size_t n)
{
    costas *self = k->state;
    const constellation *shape = &self->constellation;
    carrier loop = self->carrier;
    double power = self->power;
    for (size_t i = 0; i < n; ++i) {
        point sample = k->in[i];
        if (!is_usable(sample)) {
            sample = 0;
            ++self->unusable;
        }
        power = follow_power(power, energy(sample));
        const point turned = turned_back(sample, phasor(loop.phase));
        const point symbol = turned * (float)sqrt(loop.power * per_power(power));
        carrier_advance(&loop, symbol, shape->points[nearest_symbol(shape, symbol)]);
        k->out[i] = turned;
#if comms_costas_has_frequency
        k->frequency[i] = loop.filter.integral * SAMPLE_RATE_OF(k);
#endif
    }
    self->carrier = loop;
    self->power = power;
    return DANBI_OK;
}

danbi_status comms_costas_finish(const comms_costas_kernel *k)
{
    REPORT_UNUSABLE(k, ((costas *)k->state)->unusable);
    free(k->state);
    return DANBI_OK;
}
