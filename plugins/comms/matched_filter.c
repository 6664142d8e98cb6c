// comms.matched_filter: runs the engine of dsp.fir with the reversed pulse as its taps.
#include "comms_matched_filter.gen.h"

typedef comms_matched_filter_in_item item;

#include "../dsp/filter.h"
#include "pulse.h"

DSP_SETUP filter *new_filter(const comms_matched_filter_kernel *k)
{
    const pulse shape = PULSE_OF(k);
    double *taps = new_pulse(shape, 1, true);
    const filter_shape window = {.channels = 1, .decimation = 1, .newest = k->rates.in.peek - 1};
    filter *self = taps ? filter_new(window, taps, NULL, shape.length) : NULL;
    if (!self)
        danbi_fail(k, "out of memory");
    free(taps);
    return self;
}

DEFINE_FIR_KERNEL(comms_matched_filter)
