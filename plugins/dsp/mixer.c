// dsp.mixer: the oscillator's phase follows from a frame's number, so firings need no order and never drift.
//
// The stream is cut into blocks at fixed places. An item is turned by its block's angle, and by a table's.
#include "dsp_mixer.gen.h"

typedef dsp_mixer_out_item item;

#include "complex_vector.h"
#include "frequencies.h"

#include <stdlib.h>

enum { BLOCK = 1024 }; // frames

typedef struct {
    uint64_t step; // in turns / 2^64, which wrap round exactly
    item table[];  // for each item of a block, and a vector more
} oscillator;

static item phasor(uint64_t turns, double phase)
{
    const double angle = (double)(int64_t)turns * (2 * M_PI * 0x1p-64) + phase;
    return __builtin_complex(cos(angle), sin(angle));
}

danbi_status dsp_mixer_init(dsp_mixer_kernel *k)
{
    const long double turns = (long double)k->params.frequency / RATE_OF(k);
    const size_t channels = k->params.channels;
    if (!isfinite(turns))
        return danbi_fail(k, "frequency must be finite");
    oscillator *self = k->state = calloc(1, sizeof *self + (BLOCK * channels + VECTOR_ITEMS) * sizeof(item));
    if (!self)
        return danbi_fail(k, "out of memory");
    const uint64_t step = (uint64_t)(fmodl(fabsl(turns), 1) * 0x1p64L);
    self->step = turns < 0 ? -step : step;
    for (size_t i = 0; i < BLOCK * channels; ++i)
        self->table[i] = i % channels == 0 ? phasor(i / channels * self->step, 0) : self->table[i - 1];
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
        const item start = phasor(frame * self->step, k->params.phase);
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
