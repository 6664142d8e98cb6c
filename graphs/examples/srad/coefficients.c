// Says how freely each pixel may diffuse: 1 where its surroundings vary no more than the frame's speckle
// explains, and nearly 0 at an edge.
#include "coefficients.gen.h"

#include "neighbours.h"

typedef struct {
    const float *pixels;
    float speckle;
} frame;

static inline float coefficient(const void *context, places at)
{
    const frame *f = context;
    const float here = f->pixels[at.here];
    const float north = f->pixels[at.north] - here, south = f->pixels[at.south] - here;
    const float west = f->pixels[at.west] - here, east = f->pixels[at.east] - here;

    const float gradient = north * north + south * south + west * west + east * east;
    const float laplacian = north + south + west + east;
    const float mean = here + laplacian / 4;
    const float variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
    const float c = f->speckle * (1 + f->speckle) / (f->speckle * f->speckle + variation);
    return c < 1 ? c : 1; // also for the 0 / 0 of a flat frame
}

danbi_status coefficients_fire(const coefficients_kernel *k)
{
    const io_shape *next = danbi_reserve_pop(k->shape, 1);
    const float *speckle = next ? danbi_reserve_pop(k->speckle, 1) : NULL;
    if (!speckle)
        return DANBI_DONE;
    const size_t width = next->width, height = next->height;
    frame f = {.speckle = *speckle};
    danbi_commit_pop(k->shape);
    danbi_commit_pop(k->speckle);

    f.pixels = danbi_reserve_pop(k->in, width * height);
    float *out = f.pixels ? danbi_reserve_push(k->out, width * height) : NULL;
    if (!out)
        return DANBI_DONE;
    for_each_pixel(width, height, out, coefficient, &f);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
