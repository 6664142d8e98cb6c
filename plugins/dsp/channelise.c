// dsp.channelise: weights a window with the low-pass filter, folds it into one period of the lowest band's
// carrier, and transforms that. Each bin is then the filter's output for the signal mixed down from that bin.
#include "dsp_channelise.gen.h"

typedef dsp_channelise_in_item item;

#include "design/fir_design.h"
#include "dft.h"

typedef struct {
    dft *transform;
    real weights[]; // one for each real of a window, the oldest first
} channeliser;

DSP_SETUP danbi_status make_taps(const dsp_channelise_kernel *k, double *taps)
{
    const fir_design design = lowpass_design((double)k->params.bands, k->params.length, 0.5,
                                             k->params.overlap, k->params.attenuation);
    design_fault fault;
    for (size_t i = 0; i < k->params.taps_count; ++i)
        taps[i] = k->params.taps[i];
    return k->params.taps_count > 0 || design_fir(&design, taps, &fault) ? DANBI_OK
                                                                         : danbi_fail(k, "%s", fault.text);
}

danbi_status dsp_channelise_init(dsp_channelise_kernel *k)
{
    const size_t window = k->rates.in.peek;
    double *taps = calloc(window, sizeof *taps);
    channeliser *self = k->state = malloc(sizeof *self + window * sizeof(item));
    danbi_status status = taps && self ? make_taps(k, taps) : danbi_fail(k, "out of memory");
    if (taps && self && status == DANBI_OK) {
        for (size_t i = 0; i < window * PARTS; ++i)
            self->weights[i] = (real)taps[window - 1 - i / PARTS];
        self->transform = dft_new(k->params.bands, -1, 1);
        status = self->transform ? DANBI_OK : danbi_fail(k, "out of memory");
    }
    free(taps);
    if (status != DANBI_OK)
        free(self);
    return status;
}

// Adds up the products of a window's `count` reals that lie `period` apart. `sums` has room for `stretch`, a
// multiple of the period, over which the products run in whole vectors that do not wait for each other.
DSP_OUTLINED void fold(const real *restrict in, const real *restrict weights, size_t count, size_t period,
                       size_t stretch, real *restrict sums)
{
    memset(sums, 0, stretch * sizeof *sums);
    for (size_t start = 0; start < count; start += stretch)
        for (size_t i = 0, end = smaller(stretch, count - start); i < end; ++i)
            sums[i] += in[start + i] * weights[start + i];
    for (; stretch > period; stretch /= 2)
        for (size_t i = 0; i < stretch / 2; ++i)
            sums[i] += sums[stretch / 2 + i];
}

danbi_status dsp_channelise_fire(const dsp_channelise_kernel *k, size_t n)
{
    const channeliser *self = k->state;
    const size_t bands = k->params.bands, window = k->rates.in.peek, step = k->rates.in.pop;
    size_t stretch = bands;
    while (stretch * PARTS < 64)
        stretch *= 2;
    const size_t room = divide_up(stretch, 8) * 8, shift = k->params.shift ? bands / 2 : 0;
    point *frame = danbi_scratch(k, (3 * room + dft_workspace(self->transform) + 1) * sizeof(point), NULL);
    point *spectrum = frame + room, *work = spectrum + 2 * room;
    item *sums = (item *)(spectrum + room);

    // The carriers' phases count from the stream's first item, which is the newest of the first window.
    size_t oldest = (k->first % bands * (step % bands) + bands - (window - 1) % bands) % bands;
    for (size_t firing = 0; firing < n; ++firing, oldest = (oldest + step) % bands) {
        fold((const real *)(k->in + firing * step), self->weights, window * PARTS, bands * PARTS,
             stretch * PARTS, (real *)sums);
        for (size_t i = 0; i < bands; ++i)
            frame[i] = sums[i < oldest ? i + bands - oldest : i - oldest];
        point *out = k->out + firing * bands;
        dft_run(self->transform, frame, shift > 0 ? spectrum : out, 1, work);
        if (shift > 0) {
            memcpy(out + shift, spectrum, (bands - shift) * sizeof *out);
            memcpy(out, spectrum + bands - shift, shift * sizeof *out);
        }
    }
    return DANBI_OK;
}

danbi_status dsp_channelise_finish(const dsp_channelise_kernel *k)
{
    channeliser *self = k->state;
    dft_free(self->transform);
    free(self);
    return DANBI_OK;
}
