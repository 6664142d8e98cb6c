// dsp.resample: puts zeros between the items, filters, and keeps some, without computing what is dropped
// or multiplying the zeros.
#include "dsp_resample.gen.h"

typedef dsp_resample_in_item item;

#include "fir_design.h"
#include "polyphase.h"

// It leaves what should be stopped 80 dB down.
#define KAISER_BETA 7.9

static size_t common_factor(size_t a, size_t b)
{
    return b == 0 ? a : common_factor(b, a % b);
}

static void design_lowpass(const dsp_resample_kernel *k, size_t stretch, double *taps, size_t count)
{
    const fir_design design = {.kind = "lowpass",
                               .length = count,
                               .middle = (double)(count - 1) / 2,
                               .cutoff = k->params.bandwidth / 2 / (double)stretch,
                               .window = "kaiser",
                               .beta = KAISER_BETA,
                               .normalize = true};
    design_taps(&design, taps);
    for (size_t i = 0; i < count; ++i)
        taps[i] *= (double)k->params.interpolation;
}

// Output p of a firing starts p * down places into the stuffed stream, of which every `up`th holds an item.
static void split_into_phases(const double *taps, size_t count, size_t up, size_t down, phase_taps *phases)
{
    for (size_t p = 0; p < up; ++p) {
        const size_t start = divide_up(p * down, up);
        const size_t first_tap = smaller(start * up - p * down, count);
        phases[p] = (phase_taps){taps + first_tap, divide_up(count - first_tap, up), up, start};
    }
}

danbi_status dsp_resample_init(dsp_resample_kernel *k)
{
    const size_t up = k->params.interpolation;
    const size_t down = k->params.decimation;
    const size_t stretch = up > down ? up : down;
    const size_t given = k->params.taps_count;
    const size_t common = common_factor(up, down);
    if (given == 0 && common > 100)
        danbi_warn(k, "interpolation = %zu and decimation = %zu would give the same ratio in smaller steps",
                   up / common, down / common);

    const size_t count = given > 0 ? given : 2 * k->params.lobes * stretch + 1;
    double *taps = calloc(count, sizeof *taps);
    phase_taps *phases = calloc(up, sizeof *phases);
    if (taps && phases) {
        for (size_t i = 0; i < given; ++i)
            taps[i] = k->params.taps[k->params.reversed ? given - 1 - i : i];
        if (given == 0)
            design_lowpass(k, stretch, taps, count);
        split_into_phases(taps, count, up, down, phases);
        k->state = polyphase_new(down, k->rates.in.peek, phases, up);
    }
    free(taps);
    free(phases);
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status dsp_resample_fire(const dsp_resample_kernel *k, size_t n)
{
    polyphase_run(k->state, k->in, k->out, n, danbi_scratch(k, polyphase_workspace(k->state), NULL));
    return DANBI_OK;
}

danbi_status dsp_resample_finish(const dsp_resample_kernel *k)
{
    polyphase_free(k->state);
    return DANBI_OK;
}
