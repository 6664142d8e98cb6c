// Blurs the rows of an RGBA frame with Deriche's recursive Gaussian of the fourth order.
//
// Each half of the bell is fitted by two damped waves, and a damped wave is a running sum that one complex
// factor shrinks and turns at every pixel. So the cost is the same for any sigma.
#include "blur.gen.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

// A running sum cannot be vectorised along its row, so the channels of several rows go side by side.
enum { WAVES = 2, CHANNELS = 4, ROWS = 8, LANES = ROWS * CHANNELS };

typedef struct {
    float re, im;
} parts;

typedef struct {
    parts step[WAVES];    // shrinks and turns a sum
    parts weight[WAVES];  // its share in the result
    parts settled[WAVES]; // the sum after an endless run of ones
    float peak;           // both sweeps count the pixel itself, with this weight
} filter;

typedef float column[LANES];

static parts parts_of(double complex z)
{
    return (parts){(float)creal(z), (float)cimag(z)};
}

danbi_status blur_init(blur_kernel *k)
{
    static const double complex rates[WAVES] = {-1.783 + 0.6318 * I, -1.723 + 1.997 * I};
    static const double complex weights[WAVES] = {1.680 - 3.735 * I, -0.6803 + 0.2598 * I};
    if (!(k->params.sigma >= 0.1 && k->params.sigma <= 1000))
        return danbi_fail(k, "sigma is %g, but must be from 0.1 to 1000", k->params.sigma);
    filter *f = k->state = calloc(1, sizeof *f);
    if (!f)
        return danbi_fail(k, "out of memory");

    double area = 0;
    for (int w = 0; w < WAVES; ++w) {
        const double complex step = cexp(rates[w] / k->params.sigma);
        f->step[w] = parts_of(step);
        f->settled[w] = parts_of(1 / (1 - step));
        area += creal(weights[w] * (1 + step) / (1 - step));
    }
    for (int w = 0; w < WAVES; ++w) {
        f->weight[w] = parts_of(weights[w] / area);
        f->peak += f->weight[w].re;
    }
    return DANBI_OK;
}

// Adds one half of the bell to `out`, going from column `x` by `direction`. The edge goes on for ever.
static void sweep(filter f, const column *restrict in, column *restrict out, size_t width, size_t x,
                  int direction)
{
    column re[WAVES], im[WAVES];
    for (int w = 0; w < WAVES; ++w) {
        for (int i = 0; i < LANES; ++i) {
            re[w][i] = in[x][i] * f.settled[w].re;
            im[w][i] = in[x][i] * f.settled[w].im;
        }
    }
    for (; x < width; x += direction) {
#pragma GCC unroll 1 // or GCC unrolls the lanes before it thinks of vectors
        for (int i = 0; i < LANES; ++i) {
            float sum = out[x][i];
            for (int w = 0; w < WAVES; ++w) {
                const float next_re = re[w][i] * f.step[w].re + (in[x][i] - im[w][i] * f.step[w].im);
                im[w][i] = re[w][i] * f.step[w].im + im[w][i] * f.step[w].re;
                re[w][i] = next_re;
                sum += re[w][i] * f.weight[w].re - im[w][i] * f.weight[w].im;
            }
            out[x][i] = sum;
        }
    }
}

// Values are raised by 1 meanwhile, or black would fade into denormal numbers, which are slow.
static void blur_rows(const filter *f, const uint8_t *in, uint8_t *out, size_t width, size_t rows,
                      void *scratch)
{
    float *restrict given = scratch;
    float *restrict blurred = given + width * LANES;
    uint8_t *restrict bytes = (uint8_t *)(blurred + width * LANES);

    for (size_t y = 0; y < rows; ++y)
        for (size_t x = 0; x < width; ++x)
            memcpy(bytes + x * LANES + y * CHANNELS, in + (y * width + x) * CHANNELS, CHANNELS);
    for (size_t i = 0; i < width * LANES; ++i) {
        given[i] = (float)bytes[i] + 1;
        blurred[i] = -f->peak * given[i];
    }
    sweep(*f, (const column *)given, (column *)blurred, width, 0, 1);
    sweep(*f, (const column *)given, (column *)blurred, width, width - 1, -1);
    for (size_t i = 0; i < width * LANES; ++i) {
        const int level = (int)(blurred[i] - 0.5f);
        bytes[i] = level < 0 ? 0 : level > 255 ? 255 : level;
    }
    for (size_t y = 0; y < rows; ++y)
        for (size_t x = 0; x < width; ++x)
            memcpy(out + (y * width + x) * CHANNELS, bytes + x * LANES + y * CHANNELS, CHANNELS);
}

danbi_status blur_fire(const blur_kernel *k)
{
    const io_shape *shape = danbi_reserve_pop(k->shape, 1);
    if (!shape)
        return DANBI_DONE;
    const size_t width = shape->width, height = shape->height, row = width * CHANNELS;
    danbi_commit_pop(k->shape);

    // Firings take their turns at these two reserves, and then work side by side.
    const uint8_t *in = danbi_reserve_pop(k->in, height * row);
    uint8_t *out = in ? danbi_reserve_push(k->out, height * row) : NULL;
    if (!out)
        return DANBI_DONE;
    void *scratch = danbi_scratch(k, width * (2 * sizeof(column) + LANES), NULL);
    for (size_t y = 0; y < height; y += ROWS)
        blur_rows(k->state, in + y * row, out + y * row, width, height - y < ROWS ? height - y : ROWS,
                  scratch);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status blur_finish(const blur_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
