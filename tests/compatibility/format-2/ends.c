// The dynamic kernels: one describes its stream, and the other prints what reaches it.
#include "header.gen.h"
#include "report.gen.h"

#include <stdio.h>

danbi_status header_fire(const header_kernel *k)
{
    const danbi_signal signal = {
        .sample_rate = 8000, .channels = 2, .has_centre = true, .centre_frequency = 5e6};
    if (danbi_describe(k, out, &signal) != DANBI_OK)
        return DANBI_FAILED;
    danbi_set_pace(k, 800 / danbi_latency(k));
    danbi_can_wait(k);
    danbi_count_dropped(k, 0);
    danbi_count_filled(k, 0);
    if (danbi_change_is_due(k))
        return DANBI_OK;
    danbi_expect_items(k->out, DANBI_ENDLESS);
    float *out = danbi_reserve_push(k->out, 10);
    if (!out)
        return danbi_fail_draining(k, "its %d frames find no reader", 5);
    for (int frame = 1; frame <= 5; ++frame) {
        *out++ = (float)frame;
        *out++ = (float)(-100 * frame);
    }
    danbi_commit_push(k->out);
    return DANBI_DONE;
}

danbi_status report_init(report_kernel *k)
{
    const danbi_signal *signal = danbi_signal_of(k, right);
    printf("%g Hz, %zu channels, at %g Hz, %zu x %zu, %g s\n", signal->sample_rate, signal->channels,
           signal->centre_frequency, signal->width, signal->height, k->params.seconds);
    return DANBI_OK;
}

danbi_status report_fire(const report_kernel *k)
{
    const float *left = danbi_reserve_pop(k->left, 2), *right = danbi_reserve_pop(k->right, 2);
    if (!left || !right)
        return DANBI_DONE;
    printf("%g %g %g %g\n", left[0], left[1], right[0], right[1]);
    danbi_commit_pop(k->left);
    danbi_commit_pop(k->right);
    return DANBI_OK;
}
