// dsp.compressor: works out each frame's reduction in decibels, smooths that, and applies it as a gain.
#include "dsp_compressor.gen.h"

#include "../common/channels.h"
#include "follower.h"
#include "frequencies.h"

#include <tgmath.h>

typedef dsp_compressor_in_item item;
typedef __typeof__(__real__(item) 0) real;

// The reduction of one channel, or of all if they are linked.
typedef struct {
    double held, smoothed;
} reduction;

typedef struct {
    double knee_start, knee; // decibels
    double quiet_power;      // Items of less power lie below the knee.
    double slope;            // of the reduction above the knee
    double attack, release;  // what is left after one frame
    double makeup;
    reduction reductions[];
} compressor;

danbi_status dsp_compressor_change(const dsp_compressor_kernel *k, const dsp_compressor_kernel *old)
{
    compressor *self = old->state;
    self->knee = k->params.knee;
    self->knee_start = k->params.threshold - k->params.knee / 2;
    self->quiet_power = pow(10, self->knee_start / 10);
    self->slope = 1 - 1 / k->params.ratio;
    self->attack = remaining_after_one(k->params.attack, SAMPLE_RATE_OF(k));
    self->release = remaining_after_one(k->params.release, SAMPLE_RATE_OF(k));
    self->makeup = k->params.makeup;
    return DANBI_OK;
}

danbi_status dsp_compressor_init(dsp_compressor_kernel *k)
{
    k->state = calloc(1, sizeof(compressor) + k->params.channels * sizeof(reduction));
    return k->state ? dsp_compressor_change(k, k) : danbi_fail(k, "out of memory");
}

// The reduction that a steady signal of this power gets.
static inline double wanted_reduction(const compressor *self, double power)
{
    if (power <= self->quiet_power)
        return 0;
    const double over = 10 / M_LN10 * log(power) - self->knee_start;
    return over <= 0
               ? 0
               : self->slope * (over < self->knee ? over * over / (2 * self->knee) : over - self->knee / 2);
}

// Gives `width` neighbouring channels of each frame one gain.
FOR_ANY_CHANNELS void compress(const dsp_compressor_kernel *k, size_t first_channel, size_t n, size_t width)
{
    compressor *self = k->state;
    const size_t channels = k->params.channels;
    reduction now = self->reductions[first_channel];
    for (size_t at = first_channel; at < n * channels; at += channels) {
        double loudest = 0;
        for (size_t i = at; i < at + width; ++i) {
            const double power = power_of(k->in[i]);
            loudest = isfinite(power) && power > loudest ? power : loudest;
        }
        const double wanted = wanted_reduction(self, loudest), fading = now.held * self->release;
        now.held = wanted > fading ? wanted : fading;
        now.smoothed = now.held * (1 - self->attack) + now.smoothed * self->attack;
        if (__builtin_expect(now.held + now.smoothed < 1e-30, 0)) // Denormal numbers would be slow.
            now = (reduction){0};
        const real gain = exp((real)(M_LN10 / 20 * (self->makeup - now.smoothed)));
        for (size_t i = at; i < at + width; ++i)
            k->out[i] = k->in[i] * gain;
    }
    self->reductions[first_channel] = now;
}

danbi_status dsp_compressor_fire(const dsp_compressor_kernel *k, size_t n)
{
    const size_t channels = k->params.channels, width = k->params.linked ? channels : 1;
    for (size_t first = 0; first < channels; first += width)
        WITH_CHANNELS(width, compress, k, first, n);
    return DANBI_OK;
}

danbi_status dsp_compressor_finish(const dsp_compressor_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
