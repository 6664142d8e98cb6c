// comms.manchester_decode: compares the two halves of each bit, so their level does not matter.
#include "comms_manchester_decode.gen.h"

danbi_status comms_manchester_decode_fire(const comms_manchester_decode_kernel *k, size_t n)
{
    const comms_manchester_decode_in_item *in = k->in;
    uint8_t *out = k->out;
    const bool is_rising = k->params.rising;
    for (size_t i = 0; i < n; ++i)
        out[i] = is_rising ? in[2 * i] < in[2 * i + 1] : in[2 * i] > in[2 * i + 1];
    return DANBI_OK;
}
