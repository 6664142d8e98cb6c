// comms.soft_slice: a bit's log-likelihood ratio is taken from the nearest point at which it is 0, and the
// nearest at which it is 1. That is the max-log rule.
#include "comms_soft_slice.gen.h"

#include "constellation.h"

typedef comms_soft_slice_in_item item;

DEFINE_MAPPING_HOOKS(comms_soft_slice, item)

// The least squared distances for each bit and each of its values.
typedef float distances[8][2];

static inline void consider(const constellation *self, uint8_t symbol, point sample, int bits,
                            distances least)
{
    const float distance = distance_to(self, symbol, sample);
    for (int bit = 0; bit < bits; ++bit) {
        float *kept = &least[bit][symbol >> bit & 1];
        *kept = distance < *kept ? distance : *kept;
    }
}

static inline void measure(const constellation *self, point sample, int bits, bool is_separable,
                           distances least)
{
    for (int bit = 0; bit < bits; ++bit)
        least[bit][0] = least[bit][1] = INFINITY;
    if (!is_separable) {
        for (size_t symbol = 0; symbol < self->count; ++symbol)
            consider(self, symbol, sample, bits, least);
        return;
    }
    const int column = nearest_line(self, __real__ sample, self->columns);
    const int row = nearest_line(self, __imag__ sample, self->rows);
    for (int each = 0; each < self->columns; ++each)
        consider(self, self->cells[each * self->rows + row], sample, bits, least);
    for (int each = 0; each < self->rows; ++each)
        consider(self, self->cells[column * self->rows + each], sample, bits, least);
}

danbi_status comms_soft_slice_fire(const comms_soft_slice_kernel *k, size_t n)
{
    mapping *self = k->state;
    const int bits = (int)k->params.bits;
    const float scale = (IS_COMPLEX(item) ? 1 : 0.5) / k->params.noise;
    // In QAM each bit depends on one axis, so only the nearest point's row and column matter.
    const bool is_separable = self->constellation.rows > 1 && bits > 2;
    for (size_t i = 0; i < n; ++i) {
        float *out = k->out + i * bits;
        if (!is_usable(k->in[i])) {
            memset(out, 0, bits * sizeof *out);
            ++self->unusable;
            continue;
        }
        distances least;
        measure(&self->constellation, k->in[i], bits, is_separable, least);
        for (int bit = 0; bit < bits; ++bit)
            out[bits - 1 - bit] = (least[bit][0] - least[bit][1]) * scale;
    }
    return DANBI_OK;
}
