// dsp.dc_block: a high-pass filter of the first order.
#include "dsp_dc_block.gen.h"

typedef dsp_dc_block_in_item item;

#include "frequencies.h"
#include "recursion.h"

static danbi_status design(const dsp_dc_block_kernel *k, recursion **made)
{
    iir_section section;
    design_fault fault;
    if (!design_dc_block(k->params.cutoff, RATE_OF(k), &section, &fault))
        return danbi_fail(k, "%s", fault.text);
    *made = recursion_of(&section, 1, k->params.channels);
    return DANBI_OK;
}

DEFINE_RECURSIVE_KERNEL(dsp_dc_block)
