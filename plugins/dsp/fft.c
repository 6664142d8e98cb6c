// dsp.fft: a power of two is transformed directly. Any other size becomes a convolution with a chirp
// (Bluestein's method), which two longer transforms compute.
#include "dsp_fft.gen.h"

typedef dsp_fft_out_item item;

#include "stockham.h"

typedef struct {
    stockham forth, back; // `back` and the rest only for the convolution
    item *chirp;
    item *response;
} plan;

static void multiply(const item *by, item *items, size_t count)
{
    for (size_t i = 0; i < count; i += VECTOR_ITEMS)
        store(items + i, times(load(items + i), as_factor(load(by + i))));
}

static bool plan_convolution(plan *self, size_t size, real direction, double scale)
{
    size_t padded = SMALLEST_STOCKHAM;
    while (padded < 2 * size - 1)
        padded *= 2;
    self->forth = stockham_new(padded, -1, 1);
    self->back = stockham_new(padded, 1, scale / (double)padded);
    self->chirp = calloc(padded, sizeof(item));
    self->response = calloc(3 * padded, sizeof(item)); // with room to transform it
    if (!self->forth.twiddles || !self->back.twiddles || !self->chirp || !self->response)
        return false;
    for (size_t i = 0; i < size; ++i) {
        self->chirp[i] = root_of_unity(direction, i * i, 2 * size);
        self->response[i] = self->response[(padded - i) % padded] = ~self->chirp[i];
    }
    stockham_run(&self->forth, self->response, self->response, self->response + padded);
    return true;
}

static void release(plan *self)
{
    free(self->forth.twiddles);
    free(self->back.twiddles);
    free(self->chirp);
    free(self->response);
    free(self);
}

danbi_status dsp_fft_init(dsp_fft_kernel *k)
{
    const size_t size = k->params.size;
    const real direction = k->params.inverse ? 1 : -1;
    const double scale = k->params.normalize ? 1 / (double)size : 1;
    plan *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    const bool is_direct = size >= SMALLEST_STOCKHAM && (size & (size - 1)) == 0;
    if (is_direct)
        self->forth = stockham_new(size, direction, scale);
    if (is_direct ? self->forth.twiddles != NULL : plan_convolution(self, size, direction, scale))
        return DANBI_OK;
    release(self);
    return danbi_fail(k, "out of memory");
}

static void transform_in_place(const plan *self, item *frame, size_t size, item *work)
{
    const size_t padded = self->forth.size;
    if (self->chirp) {
        memset(frame + size, 0, (padded - size) * sizeof *frame);
        multiply(self->chirp, frame, size);
    }
    stockham_run(&self->forth, frame, frame, work);
    if (self->chirp) {
        multiply(self->response, frame, padded);
        stockham_run(&self->back, frame, frame, work);
        multiply(self->chirp, frame, size);
    }
}

danbi_status dsp_fft_fire(const dsp_fft_kernel *k, size_t n)
{
    const plan *self = k->state;
    const size_t size = k->params.size;
    item *frame = danbi_scratch(k, 3 * self->forth.size * sizeof(item), NULL);
    item *work = frame + self->forth.size;
    const bool is_plain = !self->chirp && !k->params.shift && sizeof *k->in == sizeof(item);
    const size_t in_shift = k->params.shift && k->params.inverse ? size / 2 : 0;
    const size_t out_shift = k->params.shift && !k->params.inverse ? size / 2 : 0;

    for (size_t firing = 0; firing < n; ++firing) {
        const dsp_fft_in_item *in = k->in + firing * size;
        item *out = k->out + firing * size;
        if (is_plain) {
            stockham_run(&self->forth, (const item *)in, out, work);
            continue;
        }
        for (size_t i = in_shift; i < size; ++i)
            frame[i - in_shift] = in[i];
        for (size_t i = 0; i < in_shift; ++i)
            frame[size - in_shift + i] = in[i];
        transform_in_place(self, frame, size, work);
        memcpy(out + out_shift, frame, (size - out_shift) * sizeof *out);
        memcpy(out, frame + size - out_shift, out_shift * sizeof *out);
    }
    return DANBI_OK;
}

danbi_status dsp_fft_finish(const dsp_fft_kernel *k)
{
    release(k->state);
    return DANBI_OK;
}
