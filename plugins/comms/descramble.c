// comms.descramble: the register holds the latest inputs, so each call fills it from its window.
#include "comms_descramble.gen.h"

#include "lfsr.h"

enum { BEFORE = 64 }; // The manifest peeks at so many bits before each one.

danbi_status comms_descramble_init(comms_descramble_kernel *k)
{
    return CHECK_TAPS(k);
}

danbi_status comms_descramble_fire(const comms_descramble_kernel *k, size_t n)
{
    const uint8_t *in = k->in + BEFORE;
    REQUIRE_SYMBOLS(k, in, n, 1);
    const uint64_t taps = TAPS_OF(k);
    uint64_t contents = 0;
    for (size_t i = 0; i < BEFORE; ++i)
        contents = contents << 1 | k->in[i];
    if (k->first < BEFORE)
        contents |= (uint64_t)k->params.seed << k->first;
    for (size_t i = 0; i < n; ++i) {
        k->out[i] = in[i] ^ lfsr_feedback(contents, taps);
        contents = contents << 1 | in[i];
    }
    return DANBI_OK;
}
