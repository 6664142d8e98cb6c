// image.test_shapes: the sequential part of a source of frames, which never touches a pixel.
#include "image_test_shapes.gen.h"

danbi_status image_test_shapes_fire(const image_test_shapes_kernel *k)
{
    uint64_t *frames = danbi_scratch(k, sizeof *frames, NULL);
    io_shape shape = {k->params.width, k->params.height};
    if (k->params.unless[0] != '\0') {
#if image_test_shapes_has_in
        const io_shape *given = danbi_reserve_pop(k->in, 1);
        if (!given)
            return DANBI_DONE;
        shape = *given;
        danbi_commit_pop(k->in);
#else
        return DANBI_DONE;
#endif
    } else if (*frames == (uint64_t)k->params.count || danbi_run_state(k) != DANBI_RUNNING) {
        return DANBI_DONE;
    } else if (k->params.count >= 0) {
        danbi_expect_items(k->shape, k->params.count);
    }

    io_shape *announced = danbi_reserve_push(k->shape, 1);
    uint64_t *number = announced ? danbi_reserve_push(k->number, 1) : NULL;
    if (!number)
        return DANBI_DONE;
    *announced = shape;
    *number = (*frames)++;
    danbi_commit_push(k->shape);
    danbi_commit_push(k->number);
    return DANBI_OK;
}
