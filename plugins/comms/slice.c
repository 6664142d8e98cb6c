// comms.slice: gives the symbol of the nearest point.
#include "comms_slice.gen.h"

#include "constellation.h"

DEFINE_MAPPING_HOOKS(comms_slice, comms_slice_in_item)

danbi_status comms_slice_fire(const comms_slice_kernel *k, size_t n)
{
    mapping *self = k->state;
    const comms_slice_in_item *in = k->in;
    uint8_t *restrict out = k->out;
    size_t unusable = 0;
    for (size_t i = 0; i < n; ++i) {
        unusable += !is_usable(in[i]);
        out[i] = nearest_symbol(&self->constellation, is_usable(in[i]) ? in[i] : 0);
    }
    if (unusable > 0)
        self->unusable += unusable;
    return DANBI_OK;
}
