// The passes of an FFT. Each takes `radix` vectors that lie far apart, and gives their DFT, lane by lane.
#pragma once

#include "complex_vector.h"

// Up to RADIX_IN_REGISTERS, a run's twiddles fit the registers beside its butterfly.
enum { LARGEST_RADIX = 31, RADIX_IN_REGISTERS = 5 };

// A root of unity, laid out so that two broadcasts make a factor of it.
typedef struct {
    point crossed;
    real same;
} twiddle;

// A pass makes `blocks` runs of butterflies, each `count` points long. Steps count points too.
typedef struct fft_pass {
    void (*run)(const struct fft_pass *pass, const point *in, point *out);
    size_t radix, blocks, count;
    size_t in_block, out_block; // from one run to the next
    size_t in_leg, out_leg;     // from one vector of a butterfly to the next
    const twiddle *twiddles;    // radix - 1 for each run, or NULL where all are 1
    const twiddle *roots;       // the powers of the radix's own root
    point turn;                 // completes a product with i or -i, after swap_parts
} fft_pass;

typedef void fft_pass_function(const fft_pass *pass, const point *in, point *out);

// Where the next run of `step` starts. The last one overlaps the one before it, and so ends at `end`.
DSP_INLINE size_t next_run(size_t at, size_t step, size_t end)
{
    return at + step == end ? end : smaller(at + step, end - step);
}

DSP_INLINE void dft_of_four(vector a, vector b, vector c, vector d, vector turn, vector *y, int step)
{
    const vector turned = swap_parts(b - d);
    y[0] = (a + c) + (b + d);
    y[step] = multiply_add(a - c, turned, turn);
    y[2 * step] = (a + c) - (b + d);
    y[3 * step] = multiply_add(a - c, turned, -turn);
}

DSP_INLINE void dft_of_eight(const point *in, size_t leg, vector turn, vector y[8])
{
    const vector root = broadcast((real)0.70710678118654752440);
    vector sums[4], differences[4];
    DSP_UNROLLED
    for (int i = 0; i < 4; ++i) {
        const vector a = load_once(in + i * leg), b = load_once(in + (i + 4) * leg);
        sums[i] = a + b;
        differences[i] = a - b;
    }
    dft_of_four(sums[0], sums[1], sums[2], sums[3], turn, y, 2);
    DSP_UNROLLED
    for (int i = 0; i < 2; ++i) {
        const vector signed_root = i == 0 ? root : -root;
        const vector straight = multiply_add(differences[0], differences[1] - differences[3], signed_root);
        const vector turned =
            swap_parts(multiply_add(differences[2], differences[1] + differences[3], signed_root));
        y[1 + 4 * i] = multiply_add(straight, turned, turn);
        y[7 - 4 * i] = multiply_add(straight, turned, -turn);
    }
}

DSP_INLINE factor factor_of(const twiddle *root)
{
    return (factor){broadcast(root->same), broadcast_point(&root->crossed)};
}

// Outputs j and radix - j of an odd radix share their products, as do inputs k and radix - k.
DSP_INLINE void dft_of_odd(const point *in, size_t leg, size_t radix, const twiddle *roots, vector *y)
{
    vector sums[LARGEST_RADIX / 2], differences[LARGEST_RADIX / 2];
    const vector first = y[0] = load(in);
    for (size_t k = 0; k < radix / 2; ++k) {
        const vector a = load_once(in + (k + 1) * leg), b = load_once(in + (radix - 1 - k) * leg);
        y[0] += sums[k] = a + b;
        differences[k] = swap_parts(a - b);
    }
    for (size_t j = 1; j <= radix / 2; ++j) {
        vector straight = first, turned = {0};
        for (size_t k = 0, power = j; k < radix / 2; ++k, power += power + j < radix ? j : j - radix) {
            const factor root = factor_of(roots + power);
            straight = multiply_add(straight, sums[k], root.same);
            turned =
                k == 0 ? differences[k] * root.crossed : multiply_add(turned, differences[k], root.crossed);
        }
        y[j] = straight + turned;
        y[radix - j] = straight - turned;
    }
}

DSP_INLINE void butterfly(const fft_pass *pass, size_t radix, vector turn, const point *in, vector *y)
{
    const size_t leg = pass->in_leg;
    if (radix % 2 == 1) {
        dft_of_odd(in, leg, radix, pass->roots, y);
    } else if (radix == 2) {
        y[0] = load(in) + load(in + leg);
        y[1] = load(in) - load(in + leg);
    } else if (radix == 4) {
        dft_of_four(load_once(in), load_once(in + leg), load_once(in + 2 * leg), load_once(in + 3 * leg),
                    turn, y, 1);
    } else {
        dft_of_eight(in, leg, turn, y);
    }
}

// The last vector of a run may overlap the one before it, so `in` and `out` must be apart.
DSP_INLINE void run_butterflies(const fft_pass *given, size_t radix, const point *in, point *out)
{
    const fft_pass pass = *given; // a copy, which no store can be suspected of changing
    const vector turn = broadcast_point(&pass.turn);
    const size_t last = pass.count - POINTS;
    const size_t plain_blocks = pass.twiddles ? 1 : pass.blocks;
    vector y[LARGEST_RADIX];
    size_t block = 0;
    for (; block < plain_blocks; ++block, in += pass.in_block, out += pass.out_block) {
        for (size_t at = 0;; at = smaller(at + POINTS, last)) {
            butterfly(&pass, radix, turn, in + at, y);
            for (size_t j = 0; j < radix; ++j)
                store(out + at + j * pass.out_leg, y[j]);
            if (at == last)
                break;
        }
    }
    for (; block < pass.blocks; ++block, in += pass.in_block, out += pass.out_block) {
        const twiddle *roots = pass.twiddles + block * (radix - 1);
        factor by[LARGEST_RADIX];
        for (size_t j = 1; j < radix && radix <= RADIX_IN_REGISTERS; ++j)
            by[j] = factor_of(roots + j - 1);
        for (size_t at = 0;; at = smaller(at + POINTS, last)) {
            butterfly(&pass, radix, turn, in + at, y);
            point *to = out + at;
            store(to, y[0]);
            for (size_t j = 1; j < radix; ++j)
                store(to += pass.out_leg,
                      times(y[j], radix <= RADIX_IN_REGISTERS ? by[j] : factor_of(roots + j - 1)));
            if (at == last)
                break;
        }
    }
}

#define DEFINE_PASS(name, radix)                                                                             \
    DSP_OUTLINED void name(const fft_pass *pass, const point *in, point *out)                                \
    {                                                                                                        \
        run_butterflies(pass, radix, in, out);                                                               \
    }

DEFINE_PASS(pass_of_2, 2)
DEFINE_PASS(pass_of_3, 3)
DEFINE_PASS(pass_of_4, 4)
DEFINE_PASS(pass_of_5, 5)
DEFINE_PASS(pass_of_8, 8)
DEFINE_PASS(pass_of_any_odd, pass->radix | 1)

// A plan takes one of these two, so that a kernel compiles only the passes that it can need.
typedef fft_pass_function *fft_pass_choice(size_t radix);

// These passes make the powers of two from 64 up.
static inline fft_pass_function *pass_of_4_or_8(size_t radix)
{
    return radix == 4 ? pass_of_4 : pass_of_8;
}

static inline fft_pass_function *pass_of_any(size_t radix)
{
    return radix == 2       ? pass_of_2
           : radix == 3     ? pass_of_3
           : radix == 5     ? pass_of_5
           : radix % 2 == 1 ? pass_of_any_odd
                            : pass_of_4_or_8(radix);
}
