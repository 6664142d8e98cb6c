// The source and the sink of floats, for complex items.
#include "point_tail.gen.h"
#include "points.gen.h"

#include "floats.h"

#include <stdio.h>

static _Alignas(64) float samples[period];
static stream_tail kept;

danbi_status points_init(points_kernel *k)
{
    k->state = samples;
    make_period(samples);
    return DANBI_OK;
}

danbi_status points_fire(const points_kernel *k, size_t n)
{
    repeat_period(k->state, 2 * k->first, (float *)k->out, 2 * n);
    return DANBI_OK;
}

danbi_status point_tail_fire(const point_tail_kernel *k, size_t n)
{
    keep_tail(&kept, (const float *)k->in, 2 * n);
    return DANBI_OK;
}

danbi_status point_tail_finish(const point_tail_kernel *k)
{
    return fwrite(&kept, sizeof kept, 1, stdout) == 1 ? DANBI_OK : danbi_fail(k, "cannot write the tail");
}
