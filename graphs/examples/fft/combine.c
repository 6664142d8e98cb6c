// Joins transforms in pairs, into transforms of twice the size.
//
// This is Pease's form of the FFT, in which every stage reads neighbours and writes their sum and their
// difference half a frame apart. Stages differ only in their twiddle factors, so one function serves all.
#include "combine.gen.h"

#include <math.h>
#include <stdlib.h>

enum { HALF = 32 };

typedef struct {
    float re[HALF], im[HALF];
} twiddles;

// A parallel kernel may keep state, as long as only `init` writes it.
danbi_status combine_init(combine_kernel *k)
{
    twiddles *w = k->state = malloc(sizeof *w);
    if (!w)
        return danbi_fail(k, "out of memory");
    for (int64_t i = 0; i < HALF; ++i) {
        const int64_t frequency = i * k->params.size / HALF / 2;
        const double angle = -2 * M_PI * (double)frequency / (double)k->params.size;
        w->re[i] = (float)cos(angle);
        w->im[i] = (float)sin(angle);
    }
    return DANBI_OK;
}

// The parts are spelt out, since C's complex product looks for infinities and would not be vectorised.
static void combine(const twiddles *restrict w, const float *restrict in, float *restrict out)
{
    for (size_t i = 0; i < HALF; ++i) {
        const float *even = in + 4 * i, *odd = even + 2;
        const float re = odd[0] * w->re[i] - odd[1] * w->im[i];
        const float im = odd[0] * w->im[i] + odd[1] * w->re[i];
        out[2 * i] = even[0] + re;
        out[2 * i + 1] = even[1] + im;
        out[2 * (HALF + i)] = even[0] - re;
        out[2 * (HALF + i) + 1] = even[1] - im;
    }
}

danbi_status combine_fire(const combine_kernel *k, size_t n)
{
    for (size_t start = 0; start < n * 2 * HALF; start += 2 * HALF)
        combine(k->state, (const float *)(k->in + start), (float *)(k->out + start));
    return DANBI_OK;
}

danbi_status combine_finish(const combine_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
