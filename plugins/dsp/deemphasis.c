// dsp.deemphasis: the digital twin of the resistor and capacitor in an FM receiver.
#include "dsp_deemphasis.gen.h"

typedef dsp_deemphasis_in_item item;

#include "frequencies.h"
#include "recursion.h"

static danbi_status design(const dsp_deemphasis_kernel *k, recursion **made)
{
    iir_section section;
    design_fault fault;
    if (!design_deemphasis(k->params.time_constant, k->params.inverse, RATE_OF(k), &section, &fault))
        return danbi_fail(k, "%s", fault.text);
    *made = recursion_of(&section, 1, k->params.channels);
    return DANBI_OK;
}

DEFINE_RECURSIVE_KERNEL(dsp_deemphasis)
