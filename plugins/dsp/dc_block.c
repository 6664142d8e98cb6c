// dsp.dc_block: a high-pass filter of the first order.
#include "dsp_dc_block.gen.h"

typedef dsp_dc_block_in_item item;

#include "frequencies.h"
#include "recursion.h"

static danbi_status design(const dsp_dc_block_kernel *k, recursion **made)
{
    if (CHECK_EDGE(k, cutoff, 0, "0") != DANBI_OK)
        return DANBI_FAILED;
    const double edge = tan(M_PI * k->params.cutoff / RATE_OF(k));
    *made = first_order(1 / (1 + edge), -1 / (1 + edge), (edge - 1) / (1 + edge), k->params.channels);
    return DANBI_OK;
}

DEFINE_RECURSIVE_KERNEL(dsp_dc_block)
