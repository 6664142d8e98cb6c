// The DFT of a power of two from 16 up, in Stockham's form, which needs no bit reversal.
//
// A pass splits each of `stride` interleaved transforms into four. From the second pass on, neighbouring
// transforms fill a vector; the first fills it with neighbouring items of the only one.
#pragma once

#include "complex_vector.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_STOCKHAM = 16 };

typedef struct {
    size_t size;
    real direction; // the sign of the exponent
    real scale;
    factor *twiddles; // in the order of their use
} stockham;

static inline double _Complex root_of_unity(double direction, size_t power, size_t order)
{
    const double angle = direction * 2 * M_PI * (double)(power % order) / (double)order;
    return __builtin_complex(cos(angle), sin(angle));
}

// Without the memory, `twiddles` is NULL.
static inline stockham stockham_new(size_t size, real direction, double scale)
{
    const stockham self = {size, direction, (real)scale,
                           aligned_alloc(64, (size / VECTOR_ITEMS + size / 4) * sizeof(factor))};
    factor *next = self.twiddles;
    for (size_t length = size; next && length > 4; length /= 4) {
        const size_t spread = length == size ? 1 : 0;
        for (size_t p = 0; p < length / 4; p += spread ? VECTOR_ITEMS : 1) {
            for (size_t part = 1; part < 4; ++part) {
                item roots[VECTOR_ITEMS];
                for (size_t i = 0; i < VECTOR_ITEMS; ++i)
                    roots[i] =
                        root_of_unity(direction, part * (p + i * spread), length) * (spread ? scale : 1);
                *next++ = as_factor(load(roots));
            }
        }
    }
    return self;
}

// The DFT of four vectors that lie `step` items apart. `turn` completes a product with i or -i.
DSP_INLINE void butterfly(const item *in, size_t step, vector turn, vector y[4])
{
    const vector a = load(in), b = load(in + step), c = load(in + 2 * step), d = load(in + 3 * step);
    const vector turned = swap_parts(b - d) * turn;
    y[0] = (a + c) + (b + d);
    y[1] = (a - c) + turned;
    y[2] = (a + c) - (b + d);
    y[3] = (a - c) - turned;
}

DSP_INLINE void twiddle(vector y[4], const factor *by)
{
    for (int part = 1; part < 4; ++part)
        y[part] = times(y[part], by[part - 1]);
}

// Item j of the two results together is item j / 2 of `a` or of `b`, in turns.
#define ZIP_LOW(i) ((i) / 2 % 2 * LANES + (i) / 4 * 2 + (i) % 2)
#define ZIP_HIGH(i) ZIP_LOW((i) + LANES)

DSP_INLINE void zip(vector y[4])
{
    const vector a = y[0], b = y[1], c = y[2], d = y[3];
    y[0] = SHUFFLE(a, c, ZIP_LOW);
    y[1] = SHUFFLE(a, c, ZIP_HIGH);
    y[2] = SHUFFLE(b, d, ZIP_LOW);
    y[3] = SHUFFLE(b, d, ZIP_HIGH);
}

DSP_INLINE const factor *first_pass(const stockham *self, vector turn, const item *in, item *out)
{
    const size_t quarter = self->size / 4;
    const vector scale = broadcast(self->scale);
    const factor *by = self->twiddles;
    for (size_t p = 0; p < quarter; p += VECTOR_ITEMS, by += 3) {
        vector y[4];
        butterfly(in + p, quarter, turn, y);
        y[0] *= scale;
        twiddle(y, by);
        zip(y);
        zip(y);
        for (int i = 0; i < 4; ++i)
            store(out + 4 * p + i * VECTOR_ITEMS, y[i]);
    }
    return by;
}

// `by` is NULL where all the twiddles are 1.
DSP_INLINE void split_in_four(const item *in, size_t quarter, item *out, size_t stride, vector turn,
                              const factor *by)
{
    for (size_t q = 0; q < stride; q += VECTOR_ITEMS) {
        vector y[4];
        butterfly(in + q, quarter, turn, y);
        if (by)
            twiddle(y, by);
        for (int i = 0; i < 4; ++i)
            store(out + i * stride + q, y[i]);
    }
}

// `work` has room for two transforms. `in` may be `out`.
static void stockham_run(const stockham *self, const item *in, item *out, item *work)
{
    const size_t size = self->size;
    const vector turn = broadcast_parts(-self->direction, self->direction);
    const factor *by = first_pass(self, turn, in, work);
    item *from = work;
    size_t stride = 4;
    for (; 4 * stride < size; stride *= 4) {
        item *to = from == work ? work + size : work;
        for (size_t at = 0; at < size / 4; at += stride, by += 3)
            split_in_four(from + at, size / 4, to + 4 * at, stride, turn, by);
        from = to;
    }
    if (4 * stride == size) {
        split_in_four(from, stride, out, stride, turn, NULL);
        return;
    }
    for (size_t q = 0; q < stride; q += VECTOR_ITEMS) {
        store(out + q, load(from + q) + load(from + stride + q));
        store(out + stride + q, load(from + q) - load(from + stride + q));
    }
}
