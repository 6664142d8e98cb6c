// image.convolve: taps that are the product of a row and a column are applied as those two.
#include "image_convolve.gen.h"

typedef image_convolve_kernel kernel;
typedef image_convolve_in_item item;
#define IMAGE_HAS_IN_SHAPE image_convolve_has_in_shape
#define IMAGE_HAS_OUT_SHAPE image_convolve_has_out_shape

#include "neighbourhood.h"
#include "picture_filter.h"

static size_t columns_of(const kernel *k)
{
    return k->params.columns > 0 ? (size_t)k->params.columns : (size_t)lround(sqrt(k->params.taps_count));
}

static double sum_of_taps(const kernel *k)
{
    double sum = 0;
    for (size_t i = 0; i < k->params.taps_count; ++i)
        sum += k->params.taps[i];
    return sum;
}

// Takes the row and the column through the largest tap, and tells whether their product is all the taps.
static bool separate(const double *taps, size_t rows, size_t columns, double *down, double *across)
{
    size_t peak = 0;
    for (size_t i = 0; i < rows * columns; ++i)
        peak = fabs(taps[i]) > fabs(taps[peak]) ? i : peak;
    if (rows == 1 || columns == 1 || taps[peak] == 0)
        return false;
    memcpy(across, taps + peak / columns * columns, columns * sizeof *taps);
    for (size_t y = 0; y < rows; ++y) {
        down[y] = taps[y * columns + peak % columns] / taps[peak];
        for (size_t x = 0; x < columns; ++x)
            if (fabs(down[y] * across[x] - taps[y * columns + x]) > 1e-7 * fabs(taps[y * columns + x]))
                return false;
    }
    return true;
}

static void convolve(const kernel *k, const item *in, picture_size size, item *out)
{
    const size_t columns = columns_of(k), rows = k->params.taps_count / columns;
    double down[MOST_TAPS_A_SIDE], across[MOST_TAPS_A_SIDE];
    const bool is_separable = separate(k->params.taps, rows, columns, down, across);
    const linear_filter filter = {.across = is_separable ? across : NULL,
                                  .grid = is_separable ? down : k->params.taps,
                                  .gain = k->params.gain / (k->params.normalize ? sum_of_taps(k) : 1),
                                  .offset = k->params.offset};
    neighbourhood around = {
        .columns = columns, .rows = rows, .left = (columns - 1) / 2, .above = (rows - 1) / 2};
    open_neighbourhood(k, &around, in, size);
    convolve_picture(&around, &filter, out);
    if (k->params.alpha && has_alpha(size.channels))
        copy_alpha(out, in, size);
}

danbi_status image_convolve_check_change(const kernel *k)
{
    const size_t count = k->params.taps_count, columns = columns_of(k);
    if (count == 0)
        return danbi_fail(k, "`taps` is empty");
    if (k->params.columns == 0 && columns * columns != count)
        return danbi_fail(k, "%zu taps make no square; set `columns`", count);
    if (count % columns != 0)
        return danbi_fail(k, "%zu taps make no whole rows of %zu", count, columns);
    if (columns > MOST_TAPS_A_SIDE || count / columns > MOST_TAPS_A_SIDE)
        return danbi_fail(k, "the taps may have at most %d rows and columns", MOST_TAPS_A_SIDE);
    double magnitude = 0;
    for (size_t i = 0; i < count; ++i)
        magnitude += fabs(k->params.taps[i]);
    if (!isfinite(magnitude))
        return danbi_fail(k, "a tap is not a finite number");
    if (k->params.normalize && fabs(sum_of_taps(k)) <= 1e-12 * magnitude)
        return danbi_fail(k, "the taps add up to 0, so `normalize` cannot divide by their sum");
    return DANBI_OK;
}

danbi_status image_convolve_init(kernel *k)
{
    return check_stated_size(k) == DANBI_OK ? image_convolve_check_change(k) : DANBI_FAILED;
}

danbi_status image_convolve_fire(const kernel *k)
{
    return filter_picture(k, same_size, convolve);
}
