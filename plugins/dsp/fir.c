// dsp.fir: one filter, with the taps that it is given or that it designs.
#include "dsp_fir.gen.h"

typedef dsp_fir_in_item item;

#include "design/fir_design.h"
#include "filter.h"
#include "frequencies.h"

static fir_design design_of(const dsp_fir_kernel *k)
{
    return (fir_design){
        .design = k->params.design,
        .rate = RATE_OF(k),
        .length = k->params.length,
        .middle = k->params.middle,
        .cutoff = k->params.cutoff,
        .upper_cutoff = k->params.upper_cutoff,
        .transition = k->params.transition,
        .attenuation = k->params.attenuation,
        .pass_edge = k->params.pass_edge,
        .stop_edge = k->params.stop_edge,
        .upper_pass_edge = k->params.upper_pass_edge,
        .upper_stop_edge = k->params.upper_stop_edge,
        .window = k->params.window,
        .beta = k->params.beta,
        .symbol_rate = k->params.symbol_rate,
        .rolloff = k->params.rolloff,
        .normalize = k->params.normalize,
    };
}

danbi_status dsp_fir_check_change(const dsp_fir_kernel *k)
{
    const fir_design design = design_of(k);
    design_fault fault;
    if (k->params.taps_count > 0)
        return fir_is(&design, "none") ? DANBI_OK : danbi_fail(k, "both taps and a design are set: keep one");
    return check_fir_design(&design, &fault) ? DANBI_OK : danbi_fail(k, "%s", fault.text);
}

DSP_SETUP danbi_status make_taps(const dsp_fir_kernel *k, double *taps)
{
    const fir_design design = design_of(k);
    design_fault fault;
    if (k->params.taps_count == 0)
        return design_fir(&design, taps, &fault) ? DANBI_OK : danbi_fail(k, "%s", fault.text);
    for (size_t i = 0; i < k->params.taps_count; ++i)
        taps[i] = k->params.taps[i];
    return dsp_fir_check_change(k);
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
    if (make_taps(k, given) != DANBI_OK) {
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

DEFINE_FIR_KERNEL(dsp_fir)
