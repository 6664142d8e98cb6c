// dsp.am_demodulate: an envelope detector that measures the envelope against the carrier's strength.
#include "dsp_am_demodulate.gen.h"

#include "follower.h"
#include "frequencies.h"

// Modulation at most doubles a carrier. A magnitude of more than MOST_RATIO times the mean is therefore a
// click, or else a new carrier once it has lasted for ONSET_ITEMS.
enum { MOST_RATIO = 4, ONSET_ITEMS = 16 };

typedef struct {
    double mean;
    uint64_t age;   // the items since the carrier came
    uint64_t surge; // the latest items in a row that were far above the mean
} carrier;

// At first the mean is that of all of the carrier's items, so a transmission does not start with a thump.
static inline void follow_carrier(carrier *self, double magnitude, double remaining)
{
    self->surge = magnitude > MOST_RATIO * self->mean ? self->surge + 1 : 0;
    self->age = self->surge == ONSET_ITEMS || self->mean == 0 ? 1 : self->age + 1;
    self->surge %= ONSET_ITEMS;
    const double of_all = 1 - 1 / (double)self->age;
    self->mean = follow(self->mean, magnitude, of_all < remaining ? of_all : remaining);
}

danbi_status dsp_am_demodulate_init(dsp_am_demodulate_kernel *k)
{
    k->state = calloc(k->params.channels, sizeof(carrier));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_am_demodulate_fire(const dsp_am_demodulate_kernel *k, size_t n)
{
    const double remaining = remaining_after_one(k->params.time_constant, SAMPLE_RATE_OF(k));
    const size_t channels = k->params.channels;
    carrier *carriers = k->state;
    for (size_t channel = 0; channel < channels; ++channel) {
        carrier now = carriers[channel];
        for (size_t i = channel; i < n * channels; i += channels) {
            const double magnitude = sqrt(power_of(k->in[i]));
            follow_carrier(&now, magnitude, remaining);
            const double ratio = now.mean > 0 ? magnitude / now.mean : magnitude + 1;
            k->out[i] = (dsp_am_demodulate_out_item)(k->params.gain *
                                                     ((ratio > MOST_RATIO ? MOST_RATIO : ratio) - 1));
        }
        carriers[channel] = now;
    }
    return DANBI_OK;
}

danbi_status dsp_am_demodulate_finish(const dsp_am_demodulate_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
