// dsp.deemphasis: the digital twin of the resistor and capacitor in an FM receiver.
#include "dsp_deemphasis.gen.h"

typedef dsp_deemphasis_in_item item;

#include "frequencies.h"
#include "recursion.h"

// The pole is the analogue one. The zero makes the gains agree at a quarter of the sample rate too, where
// the bilinear transform would lose 2 dB of treble.
static danbi_status design(const dsp_deemphasis_kernel *k, recursion **made)
{
    const size_t channels = k->params.channels;
    const double items = k->params.time_constant * RATE_OF(k);
    if (!(items > 0 && isfinite(items)))
        return danbi_fail(k, "time_constant must be above 0");
    const double pole = exp(-1 / items);
    const double sum = -expm1(-1 / items);                                   // b0 + b1
    const double squares = (1 + pole * pole) / (1 + pow(M_PI_2 * items, 2)); // b0^2 + b1^2
    const double difference = sqrt(fmax(2 * squares - sum * sum, 0));
    const double b0 = (sum + difference) / 2, b1 = (sum - difference) / 2;
    *made = k->params.inverse ? first_order(1 / b0, -pole / b0, b1 / b0, channels)
                              : first_order(b0, b1, -pole, channels);
    return DANBI_OK;
}

DEFINE_RECURSIVE_KERNEL(dsp_deemphasis)
