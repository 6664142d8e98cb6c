// comms.diff_decode: gives the step from each symbol to the next.
#include "comms_diff_decode.gen.h"

#include "symbols.h"

danbi_status comms_diff_decode_fire(const comms_diff_decode_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in + 1, n, k->params.bits);
    const uint8_t *in = k->in, mask = (1 << k->params.bits) - 1;
    uint8_t *out = k->out;
    const bool is_gray = k->params.gray;
    for (size_t i = 0; i < n; ++i)
        out[i] =
            is_gray ? to_gray((from_gray(in[i + 1]) - from_gray(in[i])) & mask) : (in[i + 1] - in[i]) & mask;
    return DANBI_OK;
}
