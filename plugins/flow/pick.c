// flow.pick: one firing is one frame.
#include "flow_pick.gen.h"

#include "../common/channels.h"

danbi_status flow_pick_init(flow_pick_kernel *k)
{
    for (size_t i = 0; i < k->params.which_count; ++i)
        if (k->params.which[i] >= k->params.channels)
            return danbi_fail(k, "there is no channel %lld: the stream has %lld, which count from 0",
                              (long long)k->params.which[i], (long long)k->params.channels);
    return DANBI_OK;
}

FOR_ANY_CHANNELS void pick(const flow_pick_kernel *k, size_t n, size_t picked, size_t channels)
{
    for (size_t j = 0; j < picked; ++j) {
        const flow_pick_in_item *in = k->in + k->params.which[j];
        flow_pick_out_item *out = k->out + j;
        for (size_t i = 0; i < n; ++i)
            out[i * picked] = in[i * channels];
    }
}

danbi_status flow_pick_fire(const flow_pick_kernel *k, size_t n)
{
    if (k->rates.out.push == 1)
        WITH_CHANNELS(k->rates.in.pop, pick, k, n, 1);
    else
        pick(k, n, k->rates.out.push, k->rates.in.pop);
    return DANBI_OK;
}
