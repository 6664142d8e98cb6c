// dsp.dc_block: a high-pass filter of the first order.
#include "dsp_dc_block.gen.h"

typedef dsp_dc_block_in_item item;

#include "recursion.h"

danbi_status dsp_dc_block_init(dsp_dc_block_kernel *k)
{
    const double cutoff = k->params.cutoff, rate = k->params.sample_rate;
    if (!(cutoff > 0 && cutoff < rate / 2))
        return danbi_fail(k, "cutoff is %g, but must lie between 0 and half of the sample_rate %g", cutoff,
                          rate);
    const double edge = tan(M_PI * cutoff / rate);
    k->state = first_order(1 / (1 + edge), -1 / (1 + edge), (edge - 1) / (1 + edge));
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

DEFINE_RECURSIVE_KERNEL(dsp_dc_block)
