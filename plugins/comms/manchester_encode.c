// comms.manchester_encode: each bit becomes itself and its opposite.
#include "comms_manchester_encode.gen.h"

#include "symbols.h"

danbi_status comms_manchester_encode_fire(const comms_manchester_encode_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in, n, 1);
    for (size_t i = 0; i < 2 * n; ++i)
        k->out[i] = k->in[i / 2] ^ k->params.rising ^ (i & 1);
    return DANBI_OK;
}
