// Measures a frame's speckle: the variance of its pixels over the square of their mean.
#include "statistics.gen.h"

// One running sum would have to add in order, and could not be vectorised.
enum { SUMS = 8 };

static float speckle_of(const float *pixels, size_t count)
{
    // Distances from one pixel keep the variance from vanishing in rounding.
    const double origin = pixels[0];
    double sums[SUMS] = {0}, squares[SUMS] = {0};
    for (size_t start = 0; start < count; start += SUMS) {
        for (size_t i = 0; i < SUMS && start + i < count; ++i) {
            const double distance = pixels[start + i] - origin;
            sums[i] += distance;
            squares[i] += distance * distance;
        }
    }
    double mean = 0, mean_square = 0;
    for (size_t i = 0; i < SUMS; ++i) {
        mean += sums[i] / (double)count;
        mean_square += squares[i] / (double)count;
    }
    return (float)((mean_square - mean * mean) / ((origin + mean) * (origin + mean)));
}

danbi_status statistics_fire(const statistics_kernel *k)
{
    const io_shape *shape = danbi_reserve_pop(k->shape, 1);
    if (!shape)
        return DANBI_DONE;
    const size_t count = (size_t)shape->width * shape->height;
    danbi_commit_pop(k->shape);

    const float *pixels = danbi_reserve_pop(k->in, count);
    float *speckle = pixels ? danbi_reserve_push(k->speckle, 1) : NULL;
    if (!speckle)
        return DANBI_DONE;
    *speckle = speckle_of(pixels, count);
    danbi_commit_pop(k->in);
    danbi_commit_push(k->speckle);
    return DANBI_OK;
}
