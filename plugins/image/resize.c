// image.resize: sums rows into each new row, and then that row's pixels into the new ones.
#include "image_resize.gen.h"

typedef image_resize_kernel kernel;
typedef image_resize_in_item item;
#define IMAGE_HAS_IN_SHAPE image_resize_has_in_shape
#define IMAGE_HAS_OUT_SHAPE image_resize_has_out_shape

#include "picture_filter.h"
#include "rows.h"

typedef enum method { NEAREST_PIXEL, BOX, BILINEAR, BICUBIC, LANCZOS } method;

static const struct {
    const char *name;
    double reach; // The weights end at this distance, in pixels of the coarser picture.
} methods[] = {{"nearest", 0}, {"box", 0.5}, {"bilinear", 1}, {"bicubic", 2}, {"lanczos", 3}};

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static double weight_at(method chosen, double distance)
{
    const double x = fabs(distance);
    if (chosen <= BOX) // Their spans hold only pixels that count.
        return 1;
    if (x >= methods[chosen].reach)
        return 0;
    if (chosen == BICUBIC) // This is the spline of Catmull and Rom.
        return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
    return chosen == BILINEAR ? 1 - x : sinc(x) * sinc(x / 3);
}

typedef struct axis {
    method chosen;
    size_t length;  // The side has this many old pixels.
    double step;    // A new pixel is this many old ones long.
    double stretch; // Widening the weights by this much, where the side shrinks, prevents aliasing.
    size_t most;    // No span is longer.
} axis;

// The old pixels that make a new one.
typedef struct span {
    size_t first, count;
} span;

static axis axis_of(method chosen, size_t from, size_t to)
{
    const double step = (double)from / (double)to, stretch = fmax(step, 1);
    return (axis){chosen, from, step, stretch,
                  smaller((size_t)(2 * methods[chosen].reach * stretch) + 2, from)};
}

static span weigh(const axis *side, size_t place, float *weights)
{
    const double centre = ((double)place + 0.5) * side->step,
                 reach = methods[side->chosen].reach * side->stretch;
    const double start = side->chosen == NEAREST_PIXEL ? centre : fmax(centre - reach + 0.5, 0);
    const size_t first = smaller((size_t)start, side->length - 1);
    const size_t end = smaller((size_t)(centre + reach + 0.5), side->length);
    const span found = {first, end > first ? end - first : 1};
    double sum = 0;
    for (size_t i = 0; i < found.count; ++i) {
        weights[i] = (float)weight_at(side->chosen, ((double)(first + i) + 0.5 - centre) / side->stretch);
        sum += weights[i];
    }
    for (size_t i = 0; i < found.count; ++i)
        weights[i] = (float)(weights[i] / sum);
    return found;
}

// Four channels are summed at once. Those beyond a pixel's own are overwritten by the next pixel.
static void resize_row(float *restrict out, const float *restrict in, const span *spans, const float *weights,
                       size_t most, picture_size size)
{
    typedef float quad __attribute__((vector_size(16)));
    for (size_t x = 0; x < size.width; ++x, weights += most) {
        for (size_t c = 0; c < size.channels; c += 4) {
            quad sum = {0}, values;
            for (size_t i = 0; i < spans[x].count; ++i) {
                memcpy(&values, in + (spans[x].first + i) * size.channels + c, sizeof values);
                sum += values * weights[i];
            }
            memcpy(out + x * size.channels + c, &sum, sizeof sum);
        }
    }
}

// A side that follows from an unknown one is unknown too.
static size_t new_side(const kernel *k, int64_t typed, size_t side, int64_t other_typed, size_t other_side)
{
    if (typed > 0)
        return typed;
    if (side == 0 || (other_typed > 0 && other_side == 0))
        return 0;
    const double scale = other_typed > 0 ? (double)other_typed / (double)other_side : k->params.scale;
    return (size_t)fmax(round((double)side * scale), 1);
}

static picture_size resized(const kernel *k, picture_size size)
{
    return (picture_size){new_side(k, k->params.to_width, size.width, k->params.to_height, size.height),
                          new_side(k, k->params.to_height, size.height, k->params.to_width, size.width),
                          size.channels};
}

static void resize(const kernel *k, const item *in, picture_size from, item *out)
{
    method chosen = NEAREST_PIXEL;
    while (strcmp(methods[chosen].name, k->params.method) != 0)
        ++chosen;
    const picture_size to = resized(k, from);
    const axis across = axis_of(chosen, from.width, to.width), down = axis_of(chosen, from.height, to.height);
    const bool weighs_by_alpha = k->params.alpha && has_alpha(to.channels) && chosen != NEAREST_PIXEL;
    const size_t old_length = from.width * to.channels, new_length = to.width * to.channels;

    const size_t room = row_room(old_length), floats = (down.most + 1) * room + row_room(new_length);
    float *ring = danbi_scratch(k,
                                (floats + down.most + to.width * across.most) * sizeof(float) +
                                    down.most * sizeof(term) + to.width * sizeof(span),
                                NULL);
    float *old_row = ring + down.most * room, *new_row = old_row + room;
    term *terms = (term *)(ring + floats);
    span *spans = (span *)(terms + down.most);
    float *row_weights = (float *)(spans + to.width), *pixel_weights = row_weights + down.most;

    for (size_t x = 0; x < to.width; ++x)
        spans[x] = weigh(&across, x, pixel_weights + x * across.most);
    for (size_t y = 0, loaded = 0; y < to.height; ++y) {
        const span rows = weigh(&down, y, row_weights);
        for (size_t i = 0; i < rows.count; ++i) {
            const size_t number = rows.first + i;
            float *row = ring + number % down.most * room;
            if (number >= loaded) {
                load_row(row, in + number * old_length, from.width, to.channels, weighs_by_alpha);
                loaded = number + 1;
            }
            terms[i] = (term){row, row_weights[i]};
        }
        sum_terms(old_row, terms, rows.count, old_length);
        resize_row(new_row, old_row, spans, pixel_weights, across.most, to);
        if (weighs_by_alpha)
            unweigh_row(new_row, to.width, to.channels);
        store_row(out + y * new_length, new_row, new_length, 1, 0);
    }
}

// The sample rate counts pixels, so it changes with their number, and the frame rate stays.
danbi_status image_resize_init(kernel *k)
{
    if (check_stated_size(k) != DANBI_OK)
        return DANBI_FAILED;
    const picture_size from =
        IMAGE_HAS_IN_SHAPE ? (picture_size){.channels = k->params.channels} : stated_size(k);
    const picture_size to = resized(k, from);
    if ((double)to.width * (double)to.height > picture_most_pixels)
        return danbi_fail(k, "%zu by %zu is more than 268 million pixels", to.width, to.height);
    danbi_signal signal = *danbi_signal_of(k, in);
    signal.sample_rate *=
        picture_items(from) > 0 ? (double)picture_items(to) / (double)picture_items(from) : 0;
    signal.channels = to.channels;
    signal.width = to.width;
    signal.height = to.height;
    return danbi_describe(k, out, &signal);
}

danbi_status image_resize_fire(const kernel *k)
{
    return filter_picture(k, resized, resize);
}
