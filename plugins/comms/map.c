// comms.map: looks each symbol's point up.
#include "comms_map.gen.h"

#include "constellation.h"

DEFINE_MAPPING_HOOKS(comms_map, comms_map_out_item)

danbi_status comms_map_fire(const comms_map_kernel *k, size_t n)
{
    REQUIRE_SYMBOLS(k, k->in, n, k->params.bits);
    const point *points = ((const mapping *)k->state)->constellation.points;
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (comms_map_out_item)points[k->in[i]];
    return DANBI_OK;
}
