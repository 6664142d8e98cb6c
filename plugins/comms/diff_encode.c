// comms.diff_encode: each symbol is a step from the one before.
#include "comms_diff_encode.gen.h"

#include "symbols.h"

danbi_status comms_diff_encode_fire(const comms_diff_encode_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in, n, k->params.bits);
    uint8_t *last = danbi_scratch(k, 1, NULL), *out = k->out, sum = *last;
    const uint8_t *in = k->in, mask = (1 << k->params.bits) - 1;
    const bool is_gray = k->params.gray;
    for (size_t i = 0; i < n; ++i) {
        sum += is_gray ? from_gray(in[i]) : in[i];
        out[i] = is_gray ? to_gray(sum & mask) : sum & mask;
    }
    *last = sum;
    return DANBI_OK;
}
