// Takes one step of diffusion. What flows between two pixels goes by the coefficient of the one that lies
// south or east, so that each gains exactly what the other loses.
#include "update.gen.h"

#include "neighbours.h"

typedef struct {
    const float *pixels, *c;
    float lambda;
} step;

static inline float diffused(const void *context, places at)
{
    const step *s = context;
    const float here = s->pixels[at.here];
    const float flow = s->c[at.here] * (s->pixels[at.north] - here + (s->pixels[at.west] - here)) +
                       s->c[at.south] * (s->pixels[at.south] - here) +
                       s->c[at.east] * (s->pixels[at.east] - here);
    return here + s->lambda / 4 * flow;
}

danbi_status update_fire(const update_kernel *k)
{
    const io_shape *shape = danbi_reserve_pop(k->shape, 1);
    if (!shape)
        return DANBI_DONE;
    const size_t width = shape->width, height = shape->height;
    danbi_commit_pop(k->shape);

    step s = {.lambda = (float)k->params.lambda};
    s.c = danbi_reserve_pop(k->c, width * height);
    s.pixels = s.c ? danbi_reserve_pop(k->in, width * height) : NULL;
    float *out = s.pixels ? danbi_reserve_push(k->out, width * height) : NULL;
    if (!out)
        return DANBI_DONE;
    for_each_pixel(width, height, out, diffused, &s);
    danbi_commit_pop(k->c);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
