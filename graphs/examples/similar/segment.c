// Divides a picture into regions of like colour, by k-means from four pixels on its diagonal.
#include "segment.gen.h"

#include "sizes.h"

enum { rounds = 8 };

static uint8_t nearest_centre(const uint8_t *pixel, int centres[region_count][3])
{
    int least = INT32_MAX;
    uint8_t nearest = 0;
    for (int region = 0; region < region_count; ++region) {
        int distance = 0;
        for (int channel = 0; channel < 3; ++channel)
            distance +=
                (pixel[channel] - centres[region][channel]) * (pixel[channel] - centres[region][channel]);
        nearest = distance < least ? region : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

static void segment(uint8_t *restrict regions, const uint8_t *restrict pixels)
{
    int centres[region_count][3];
    for (int region = 0; region < region_count; ++region)
        for (int channel = 0; channel < 3; ++channel)
            centres[region][channel] = pixels[(8 * region + 4) * (side + 1) * 3 + channel];
    for (int round = 0; round < rounds; ++round) {
        for (int i = 0; i < pixel_count; ++i)
            regions[i] = nearest_centre(pixels + 3 * i, centres);
        int sums[region_count][3] = {0}, sizes[region_count] = {0};
        for (int i = 0; i < pixel_count; ++i) {
            ++sizes[regions[i]];
            for (int channel = 0; channel < 3; ++channel)
                sums[regions[i]][channel] += pixels[3 * i + channel];
        }
        for (int region = 0; region < region_count; ++region)
            for (int channel = 0; channel < 3 && sizes[region] > 0; ++channel)
                centres[region][channel] = sums[region][channel] / sizes[region];
    }
}

danbi_status segment_fire(const segment_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        segment(k->regions + i * pixel_count, k->pixels + i * 3 * pixel_count);
    return DANBI_OK;
}
