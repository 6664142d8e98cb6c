// image.blur: filters the rows, and then the columns, with the same taps.
#include "image_blur.gen.h"

typedef image_blur_kernel kernel;
typedef image_blur_in_item item;
#define IMAGE_HAS_IN_SHAPE image_blur_has_in_shape
#define IMAGE_HAS_OUT_SHAPE image_blur_has_out_shape

#include "neighbourhood.h"
#include "picture_filter.h"

// The bell is cut off at four deviations, as in SciPy.
static size_t design_taps(const kernel *k, double taps[MOST_TAPS_A_SIDE])
{
    const bool is_box = strcmp(k->params.shape, "box") == 0;
    const size_t radius = lround(4 * k->params.sigma),
                 count = is_box ? (size_t)k->params.size : 2 * radius + 1;
    double sum = 0;
    for (size_t i = 0; i < count; ++i) {
        const double deviations = is_box || i == radius ? 0 : ((double)i - (double)radius) / k->params.sigma;
        taps[i] = exp(-deviations * deviations / 2);
        sum += taps[i];
    }
    for (size_t i = 0; i < count; ++i)
        taps[i] /= sum;
    return count;
}

static void blur(const kernel *k, const item *in, picture_size size, item *out)
{
    double taps[MOST_TAPS_A_SIDE];
    const size_t count = design_taps(k, taps);
    neighbourhood around = {.columns = count,
                            .rows = count,
                            .left = count / 2,
                            .above = count / 2,
                            .weighs_by_alpha = k->params.alpha && has_alpha(size.channels)};
    open_neighbourhood(k, &around, in, size);
    convolve_picture(&around, &(linear_filter){.across = taps, .grid = taps, .gain = 1}, out);
}

danbi_status image_blur_init(kernel *k)
{
    return check_stated_size(k);
}

danbi_status image_blur_fire(const kernel *k)
{
    return filter_picture(k, same_size, blur);
}
