// image.sobel: finds both slopes of a row in one pass over three.
#include "image_sobel.gen.h"

typedef image_sobel_kernel kernel;
typedef image_sobel_in_item item;
#define IMAGE_HAS_IN_SHAPE image_sobel_has_in_shape
#define IMAGE_HAS_OUT_SHAPE image_sobel_has_out_shape

#include "neighbourhood.h"
#include "picture_filter.h"

#ifdef __SSE__
#include <immintrin.h>
#endif

static void find_slopes(float *restrict across, float *restrict down, const float *above, const float *own,
                        const float *below, size_t length, size_t channels)
{
    for (size_t left = 0; left < length; ++left) {
        const size_t middle = left + channels, right = middle + channels;
        across[left] =
            (above[right] - above[left]) + (below[right] - below[left]) + 2 * (own[right] - own[left]);
        down[left] =
            (below[left] - above[left]) + (below[right] - above[right]) + 2 * (below[middle] - above[middle]);
    }
}

// A loop over sqrtf is not vectorised, since that function may set errno.
static lanes square_roots(lanes squares)
{
#if defined(__AVX__)
    return _mm256_sqrt_ps(squares);
#elif defined(__SSE__)
    return _mm_sqrt_ps(squares);
#else
    for (int i = 0; i < LANES; ++i)
        squares[i] = sqrtf(squares[i]);
    return squares;
#endif
}

// Gives one of the two rows, which then holds what `output` asks for.
static const float *combine_slopes(const char *output, float *across, const float *down, size_t length)
{
    if (strcmp(output, "magnitude") == 0) {
        for (size_t i = 0; i < length; i += LANES) {
            const lanes x = *(lanes *)(across + i), y = *(const lanes *)(down + i);
            *(lanes *)(across + i) = square_roots(x * x + y * y);
        }
    } else if (strcmp(output, "direction") == 0) {
        for (size_t i = 0; i < length; ++i)
            across[i] = atan2f(down[i], across[i]);
    }
    return strcmp(output, "y") == 0 ? down : across;
}

static void sobel(const kernel *k, const item *in, picture_size size, item *out)
{
    const size_t length = size.width * size.channels;
    neighbourhood around = {.columns = 3, .rows = 3, .left = 1, .above = 1};
    open_neighbourhood(k, &around, in, size);
    for (size_t number = 0; number < 2; ++number)
        load_extended_row(&around, number, held_row(&around, number));
    for (size_t y = 0; y < size.height; ++y) {
        load_extended_row(&around, y + 2, held_row(&around, y + 2));
        find_slopes(around.spare[0], around.spare[1], held_row(&around, y), held_row(&around, y + 1),
                    held_row(&around, y + 2), length, size.channels);
        store_row(out + y * length,
                  combine_slopes(k->params.output, around.spare[0], around.spare[1], length), length,
                  k->params.gain, k->params.offset);
    }
    if (k->params.alpha && has_alpha(size.channels))
        copy_alpha(out, in, size);
}

danbi_status image_sobel_init(kernel *k)
{
    return check_stated_size(k);
}

danbi_status image_sobel_fire(const kernel *k)
{
    return filter_picture(k, same_size, sobel);
}
