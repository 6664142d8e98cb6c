// comms.scramble: the register holds the latest outputs.
#include "comms_scramble.gen.h"

#include "lfsr.h"

danbi_status comms_scramble_init(comms_scramble_kernel *k)
{
    return CHECK_TAPS(k);
}

danbi_status comms_scramble_fire(const comms_scramble_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in, n, 1);
    const uint64_t taps = TAPS_OF(k);
    uint64_t *kept = danbi_scratch(k, sizeof *kept, NULL);
    uint64_t contents = k->first == 0 ? (uint64_t)k->params.seed : *kept;
    for (size_t i = 0; i < n; ++i) {
        contents = contents << 1 | (k->in[i] ^ lfsr_feedback(contents, taps));
        k->out[i] = contents & 1;
    }
    *kept = contents;
    return DANBI_OK;
}
