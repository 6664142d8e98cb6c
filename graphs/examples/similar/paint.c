// Makes pictures for a run with no folder: a disc on two bands, in colours that come from its number.
#include "paint.gen.h"

#include "sizes.h"

danbi_status paint_init(paint_kernel *k)
{
    if (k->params.input[0] != '\0')
        danbi_set_firings(k, 0);
    return DANBI_OK;
}

static uint32_t next_random(uint64_t *state)
{
    *state = (*state ^ *state >> 29) * 6364136223846793005 + 1442695040888963407;
    return *state >> 32;
}

static void paint(uint8_t *pixel, uint64_t random)
{
    next_random(&random);
    const uint32_t sky = next_random(&random), ground = next_random(&random), disc = next_random(&random);
    const uint32_t places = next_random(&random);
    const int horizon = places % side, centre_x = places / 32 % side, centre_y = places / 1024 % side;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const bool is_in_disc = (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) < 50;
            const uint32_t colour = (is_in_disc    ? disc
                                     : y < horizon ? sky
                                                   : ground) ^
                                    (next_random(&random) & 0x0f0f0f);
            for (int channel = 0; channel < 3; ++channel)
                *pixel++ = colour >> (8 * channel);
        }
    }
}

danbi_status paint_fire(const paint_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        paint(k->out + i * 3 * pixel_count, k->first + i);
    return DANBI_OK;
}
