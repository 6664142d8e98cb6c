// comms.whiten: a register's steps are linear, so a call jumps to its place in the sequence with matrices,
// and calls need no order.
#include "comms_whiten.gen.h"

#include "lfsr.h"

#include <stdlib.h>

// Column j is what bit j of the register turns into.
typedef uint64_t matrix[64];

typedef struct {
    uint64_t taps;
    uint64_t used;    // the register's bits up to the highest tap
    matrix jumps[64]; // Number i makes 2^i steps.
} sequence;

static uint64_t times(const matrix jump, uint64_t contents)
{
    uint64_t result = 0;
    for (; contents; contents &= contents - 1)
        result ^= jump[__builtin_ctzll(contents)];
    return result;
}

danbi_status comms_whiten_init(comms_whiten_kernel *k)
{
    if (CHECK_TAPS(k) != DANBI_OK)
        return DANBI_FAILED;
    const uint64_t taps = TAPS_OF(k), used = UINT64_MAX >> __builtin_clzll(taps);
    if ((k->params.seed & used) == 0)
        return danbi_fail(k, "with this seed the register holds only zeros, and would change nothing");
    sequence *self = k->state = malloc(sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    self->taps = taps;
    self->used = used;
    for (int j = 0; j < 64; ++j)
        self->jumps[0][j] = ((uint64_t)2 << j | (taps >> j & 1)) & used;
    for (int i = 1; i < 64; ++i)
        for (int j = 0; j < 64; ++j)
            self->jumps[i][j] = times(self->jumps[i - 1], self->jumps[i - 1][j]);
    return DANBI_OK;
}

danbi_status comms_whiten_fire(const comms_whiten_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in, n, 1);
    const sequence *self = k->state;
    const uint64_t period = k->params.period > 0 ? (uint64_t)k->params.period : UINT64_MAX;
    const uint64_t seed = k->params.seed & self->used, taps = self->taps;
    uint64_t place = k->first % period, contents = seed;
    for (uint64_t steps = place; steps; steps &= steps - 1)
        contents = times(self->jumps[__builtin_ctzll(steps)], contents);
    for (size_t i = 0; i < n; ++i, ++place) {
        if (place == period) {
            place = 0;
            contents = seed;
        }
        const uint8_t bit = lfsr_feedback(contents, taps);
        contents = contents << 1 | bit;
        k->out[i] = k->in[i] ^ bit;
    }
    return DANBI_OK;
}

danbi_status comms_whiten_finish(const comms_whiten_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
