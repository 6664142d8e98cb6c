// dsp.fir: one filter, with the taps that it is given or that it designs.
#include "dsp_fir.gen.h"

typedef dsp_fir_in_item item;

#include "fir_design.h"
#include "paired_fir.h"
#include "polyphase.h"

static fir_design design_of(const dsp_fir_kernel *k)
{
    return (fir_design){
        .kind = k->params.design,
        .length = k->params.length,
        .middle = k->params.middle < 0 ? (double)(k->params.length - 1) / 2 : k->params.middle,
        .cutoff = k->params.cutoff / k->params.sample_rate,
        .upper_cutoff = k->params.upper_cutoff / k->params.sample_rate,
        .window = k->params.window,
        .beta = k->params.beta,
        .symbol_rate = k->params.symbol_rate / k->params.sample_rate,
        .rolloff = k->params.rolloff,
        .normalize = k->params.normalize,
    };
}

static danbi_status make_taps(const dsp_fir_kernel *k, double *taps)
{
    const fir_design design = design_of(k);
    const bool is_band = design_is(&design, "bandpass") || design_is(&design, "bandstop");
    const bool is_pulse = design_is(&design, "root_raised_cosine");
    const double highest = is_pulse  ? k->params.symbol_rate
                           : is_band ? k->params.upper_cutoff
                                     : k->params.cutoff;

    if (design_is(&design, "none"))
        return danbi_fail(k, "there are no taps: set taps, or choose a design");
    if (!(k->params.sample_rate > 0))
        return danbi_fail(k, "sample_rate must be above 0");
    if (!design_is(&design, "average") && highest > k->params.sample_rate / 2)
        return danbi_fail(k, "%s is %g, above half of the sample_rate %g",
                          is_pulse  ? "symbol_rate"
                          : is_band ? "upper_cutoff"
                                    : "cutoff",
                          highest, k->params.sample_rate);
    if (is_band && design.upper_cutoff <= design.cutoff)
        return danbi_fail(k, "upper_cutoff must be above cutoff");
    if (design.middle > (double)design.length - 1)
        return danbi_fail(k, "middle is %g, past the last of %zu taps", design.middle, design.length);
    if ((design_is(&design, "highpass") || design_is(&design, "bandstop")) &&
        design.middle != floor(design.middle))
        return danbi_fail(k, "a %s filter needs a tap at its middle: make its length odd", design.kind);
    if (!design_taps(&design, taps))
        return danbi_fail(k, "this %s filter passes nothing, so it cannot be normalized", design.kind);
    return DANBI_OK;
}

static danbi_status copy_taps(const dsp_fir_kernel *k, double *taps)
{
    const size_t count = k->params.taps_count;
    if (strcmp(k->params.design, "none") != 0)
        return danbi_fail(k, "both taps and a design are set: keep one");
    for (size_t i = 0; i < count; ++i)
        taps[i] = k->params.taps[k->params.reversed ? count - 1 - i : i];
    return DANBI_OK;
}

static size_t count_taps(const dsp_fir_kernel *k)
{
    return k->params.taps_count > 0 ? k->params.taps_count : (size_t)k->params.length;
}

static bool is_paired(const dsp_fir_kernel *k)
{
    return k->params.decimation == 1 && count_taps(k) >= FEWEST_TAPS_TO_PAIR;
}

danbi_status dsp_fir_init(dsp_fir_kernel *k)
{
    const size_t count = count_taps(k);
    double *taps = calloc(count, sizeof *taps);
    if (!taps)
        return danbi_fail(k, "out of memory");
    const danbi_status status = k->params.taps_count > 0 ? copy_taps(k, taps) : make_taps(k, taps);
    for (size_t i = 0; i < count; ++i)
        taps[i] *= k->params.gain;
    if (status == DANBI_OK && is_paired(k))
        k->state = paired_fir_new(taps, count);
    else if (status == DANBI_OK)
        k->state = polyphase_new(k->rates.in.pop, k->rates.in.peek, &(phase_taps){taps, count, 1, 0}, 1);
    free(taps);
    return status == DANBI_OK && !k->state ? danbi_fail(k, "out of memory") : status;
}

danbi_status dsp_fir_fire(const dsp_fir_kernel *k, size_t n)
{
    if (is_paired(k))
        paired_fir_run(k->state, k->first, k->in, k->out, n,
                       danbi_scratch(k, paired_fir_workspace(k->state), NULL));
    else
        polyphase_run(k->state, k->in, k->out, n, danbi_scratch(k, polyphase_workspace(k->state), NULL));
    return DANBI_OK;
}

danbi_status dsp_fir_finish(const dsp_fir_kernel *k)
{
    if (is_paired(k))
        paired_fir_free(k->state);
    else
        polyphase_free(k->state);
    return DANBI_OK;
}
