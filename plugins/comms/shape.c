// comms.shape: each sample within a symbol has a filter of its own over the symbols, so no zero is
// multiplied.
#include "comms_shape.gen.h"

typedef comms_shape_in_item item;

#include "../dsp/direct_fir.h"
#include "pulse.h"

enum { RUN = 512 }; // So many symbols are filtered at once, and their samples stay in the cache.

danbi_status comms_shape_change(const comms_shape_kernel *k, const comms_shape_kernel *old)
{
    direct_fir *phases = old->state;
    const size_t count = k->params.samples_per_symbol, span = k->params.span;
    double *taps = new_pulse(PULSE_OF(k), (double)count, false), *own = calloc(span + 1, sizeof *own);
    bool is_ready = taps && own;
    for (size_t phase = 0; is_ready && phase < count; ++phase) {
        own[0] = phase == 0 ? taps[span * count] : 0; // The first tap meets the oldest symbol.
        for (size_t i = 1; i <= span; ++i)
            own[i] = taps[(span - i) * count + phase];
        direct_fir_release(&phases[phase]);
        phases[phase] = (direct_fir){0};
        is_ready = direct_fir_init(&phases[phase], own, span + 1, 1, 1);
    }
    free(taps);
    free(own);
    return is_ready ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status comms_shape_finish(const comms_shape_kernel *k)
{
    for (int64_t phase = 0; phase < k->params.samples_per_symbol; ++phase)
        direct_fir_release((direct_fir *)k->state + phase);
    free(k->state);
    return DANBI_OK;
}

danbi_status comms_shape_init(comms_shape_kernel *k)
{
    k->state = calloc(k->params.samples_per_symbol, sizeof(direct_fir));
    if (!k->state)
        return danbi_fail(k, "out of memory");
    if (comms_shape_change(k, k) == DANBI_OK)
        return DANBI_OK;
    comms_shape_finish(k);
    return DANBI_FAILED;
}

danbi_status comms_shape_fire(const comms_shape_kernel *k, size_t n)
{
    const direct_fir *phases = k->state;
    const size_t count = k->params.samples_per_symbol;
    size_t workspace = 0;
    for (size_t phase = 0; phase < count; ++phase)
        workspace = larger(workspace, direct_fir_workspace(&phases[phase]));
    item *samples = danbi_scratch(k, RUN * sizeof(item) + workspace, NULL);
    for (size_t done = 0; done < n; done += RUN) {
        const size_t run = smaller(RUN, n - done);
        for (size_t phase = 0; phase < count; ++phase) {
            direct_fir_run(&phases[phase], k->first + done, k->in + done, samples, run, samples + RUN);
            item *out = k->out + done * count + phase;
            for (size_t i = 0; i < run; ++i)
                memcpy(out + i * count, samples + i, sizeof(item));
        }
    }
    return DANBI_OK;
}
