// Describes each region of a picture by its size, its mean colour and its centre.
#include "extract.gen.h"

#include "sizes.h"

static signature describe(uint64_t number, const uint8_t *pixels, const uint8_t *regions)
{
    signature found = {.picture = number};
    for (int i = 0; i < pixel_count; ++i) {
        region *own = &found.regions[regions[i]];
        ++own->size;
        for (int channel = 0; channel < 3; ++channel) {
            own->features[channel] += pixels[3 * i + channel];
            found.colour[channel] += pixels[3 * i + channel];
        }
        own->features[3] += 2 * (i % side); // a step across counts as two steps of colour
        own->features[4] += 2 * (i / side);
    }
    for (region *each = found.regions; each < found.regions + region_count; ++each)
        for (int feature = 0; feature < 5 && each->size > 0; ++feature)
            each->features[feature] /= each->size;
    return found;
}

danbi_status extract_fire(const extract_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = describe(k->first + i, k->pixels + i * 3 * pixel_count, k->regions + i * pixel_count);
    return DANBI_OK;
}
