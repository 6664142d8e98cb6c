// comms.unpack: gives the bits of each item, one to a byte.
#include "comms_unpack.gen.h"

#include "symbols.h"

#include <string.h>

FOR_ANY_BITS void unpack(const uint8_t *restrict in, uint8_t *restrict out, size_t n, bool is_lsb_first,
                         size_t bits)
{
    for (size_t i = 0; i < n; ++i)
        for (size_t bit = 0; bit < bits; ++bit)
            out[i * bits + bit] = (in[i] & (uint8_t)(1 << (is_lsb_first ? bit : bits - 1 - bit))) != 0;
}

danbi_status comms_unpack_fire(const comms_unpack_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in, n, k->params.bits);
    WITH_BITS(k->params.bits, unpack, k->in, k->out, n, strcmp(k->params.order, "lsb") == 0);
    return DANBI_OK;
}
