// dsp.fir: one filter, with the taps that it is given or that it designs.
#include "dsp_fir.gen.h"

typedef dsp_fir_in_item item;

#include "filter.h"
#include "fir_design.h"
#include "frequencies.h"

static fir_design design_of(const dsp_fir_kernel *k)
{
    return (fir_design){
        .kind = k->params.design,
        .length = k->params.length,
        .middle = k->params.middle < 0 ? (double)(k->params.length - 1) / 2 : k->params.middle,
        .cutoff = k->params.cutoff / RATE_OF(k),
        .upper_cutoff = k->params.upper_cutoff / RATE_OF(k),
        .window = k->params.window,
        .beta = k->params.beta,
        .symbol_rate = k->params.symbol_rate / RATE_OF(k),
        .rolloff = k->params.rolloff,
        .normalize = k->params.normalize,
    };
}

DSP_SETUP danbi_status make_taps(const dsp_fir_kernel *k, double *taps)
{
    const fir_design design = design_of(k);
    const bool is_band = design_is(&design, "bandpass") || design_is(&design, "bandstop");
    const bool is_pulse = design_is(&design, "root_raised_cosine");
    const double highest = design_is(&design, "average") ? 0
                           : is_pulse                    ? k->params.symbol_rate
                           : is_band                     ? k->params.upper_cutoff
                                                         : k->params.cutoff;
    const char *name = is_pulse ? "symbol_rate" : is_band ? "upper_cutoff" : "cutoff";

    if (design_is(&design, "none"))
        return danbi_fail(k, "there are no taps: set taps, or choose a design");
    if (highest > RATE_OF(k) / 2)
        return danbi_fail(k, "%s is %g, above half of the sample_rate %g", name, highest, RATE_OF(k));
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
    if (strcmp(k->params.design, "none") != 0)
        return danbi_fail(k, "both taps and a design are set: keep one");
    for (size_t i = 0; i < k->params.taps_count; ++i)
        taps[i] = k->params.taps[i];
    return DANBI_OK;
}

static size_t length_of(const dsp_fir_kernel *k)
{
    return k->params.taps_count > 0 ? k->params.taps_count : (size_t)k->params.length;
}

// Gives the impulse response, which the caller frees, or NULL once it has called danbi_fail.
DSP_SETUP double *new_taps(const dsp_fir_kernel *k)
{
    const size_t count = length_of(k);
    double *taps = calloc(2 * count, sizeof *taps);
    if (!taps) {
        danbi_fail(k, "out of memory");
        return NULL;
    }
    double *given = taps + count;
    if ((k->params.taps_count > 0 ? copy_taps(k, given) : make_taps(k, given)) != DANBI_OK) {
        free(taps);
        return NULL;
    }
    for (size_t i = 0; i < count; ++i)
        taps[i] = k->params.gain * given[k->params.newest_first ? i : count - 1 - i];
    return taps;
}

DSP_SETUP filter *new_filter(const dsp_fir_kernel *k)
{
    double *taps = new_taps(k);
    filter *self = taps ? filter_new(FILTER_SHAPE(k, length_of(k)), taps, NULL, length_of(k)) : NULL;
    if (taps && !self)
        danbi_fail(k, "out of memory");
    free(taps);
    return self;
}

danbi_status dsp_fir_check_change(const dsp_fir_kernel *k)
{
    double *taps = new_taps(k);
    const danbi_status status = taps ? DANBI_OK : DANBI_FAILED;
    free(taps);
    return status;
}

DEFINE_FIR_KERNEL(dsp_fir)
