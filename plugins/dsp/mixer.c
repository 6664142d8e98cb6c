// dsp.mixer: the oscillator's phase follows from a frame's number, so firings need no order and never drift.
//
// The stream is cut into blocks at fixed places. An item is turned by its block's angle, and by a table's.
#include "dsp_mixer.gen.h"

typedef dsp_mixer_out_item item;

#include "../common/phase_ramp.h"
#include "complex_vector.h"
#include "frequencies.h"

#include <stdlib.h>

enum { BLOCK = 1024 }; // frames

typedef struct {
    phase_ramp turns;
    item table[]; // for each item of a block, and a vector more
} oscillator;

static item phasor(uint64_t turns, double phase)
{
    const double angle = (double)(int64_t)turns * (2 * M_PI * 0x1p-64) + phase;
    return __builtin_complex(cos(angle), sin(angle));
}

danbi_status dsp_mixer_check_change(const dsp_mixer_kernel *k)
{
    return isfinite(k->params.frequency / RATE_OF(k)) ? DANBI_OK : danbi_fail(k, "frequency must be finite");
}

static void tune(const dsp_mixer_kernel *k, uint64_t frame)
{
    oscillator *self = k->state;
    const long double turns = (long double)k->params.frequency / RATE_OF(k);
    const size_t channels = k->params.channels;
    const uint64_t step = (uint64_t)(fmodl(fabsl(turns), 1) * 0x1p64L);
    retune(&self->turns, turns < 0 ? -step : step, frame);
    for (size_t i = 0; i < BLOCK * channels; ++i)
        self->table[i] = i % channels == 0 ? phasor(i / channels * self->turns.step, 0) : self->table[i - 1];
}

danbi_status dsp_mixer_init(dsp_mixer_kernel *k)
{
    if (dsp_mixer_check_change(k) != DANBI_OK)
        return DANBI_FAILED;
    k->state = calloc(1, sizeof(oscillator) + (BLOCK * k->params.channels + VECTOR_ITEMS) * sizeof(item));
    if (!k->state)
        return danbi_fail(k, "out of memory");
    tune(k, 0);
    return DANBI_OK;
}

danbi_status dsp_mixer_change(const dsp_mixer_kernel *k, const dsp_mixer_kernel *old)
{
    if (k->params.frequency != old->params.frequency)
        tune(k, k->first);
    return DANBI_OK;
}

DSP_INLINE void mix(const dsp_mixer_in_item *in, const item *table, factor block, item *out, size_t count)
{
    item items[VECTOR_ITEMS] = {0};
    for (size_t i = 0; sizeof *in != sizeof(item) && i < count; ++i)
        items[i] = in[i];
    const vector x = sizeof *in == sizeof(item) ? load_some(in, count * sizeof *in) : load(items);
    const vector mixed = times(times(x, block), as_factor(load(table)));
    memcpy(out, &mixed, count * sizeof *out);
}

danbi_status dsp_mixer_fire(const dsp_mixer_kernel *k, size_t n)
{
    const oscillator *self = k->state;
    const size_t channels = k->params.channels;
    size_t place = k->first % BLOCK * channels;
    uint64_t frame = k->first / BLOCK * BLOCK;
    for (size_t done = 0; done < n * channels; frame += BLOCK, place = 0) {
        const item start = phasor(turns_at(self->turns, frame), k->params.phase);
        const factor block = as_factor(broadcast_parts(__real__ start, __imag__ start));
        const size_t end = smaller(n * channels, done + BLOCK * channels - place);
        for (; done + VECTOR_ITEMS <= end; done += VECTOR_ITEMS, place += VECTOR_ITEMS)
            mix(k->in + done, self->table + place, block, k->out + done, VECTOR_ITEMS);
        mix(k->in + done, self->table + place, block, k->out + done, end - done);
        done = end;
    }
    return DANBI_OK;
}

danbi_status dsp_mixer_finish(const dsp_mixer_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
