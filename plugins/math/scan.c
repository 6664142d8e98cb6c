// math.scan: math.map with each channel's last result at hand.
#include "math_scan.gen.h"

#include "../common/channels.h"
#include "expression.h"

typedef math_scan_out_item result;

typedef struct {
    bool has_warned;
    result last[];
} scanner;

danbi_status math_scan_init(math_scan_kernel *k)
{
    scanner *self = k->state = calloc(1, sizeof *self + k->params.channels * sizeof(result));
    for (int64_t i = 0; self && i < k->params.channels; ++i)
        self->last[i] = NEAREST(result, k->params.initial);
    return self ? DANBI_OK : danbi_fail(k, "out of memory");
}

// Makes `count` firings of one channel, from `start` on.
FOR_ANY_CHANNELS void scan_channel(const math_scan_kernel *k, size_t start, size_t count,
                                   size_t channel_count)
{
    COEFFICIENTS(k);
    scanner *self = k->state;
    result *kept = &self->last[(k->first + start) % channel_count], last = *kept;
    for (size_t made = 0, firing = start; made < count; ++made, firing += channel_count) {
        PLACE(k, k->first + firing, channel_count);
        VARIABLE math_scan_in_item x = k->in[firing];
        VARIABLE result y = last;
        const result next = k->out[firing] = RESULT(math_scan_expression);
        if (__builtin_expect(isfinite((double)__real__ next) && isfinite((double)__imag__ next), 1)) {
            last = next;
        } else if (!self->has_warned) {
            self->has_warned = true;
            danbi_warn(k, "a result was NaN or infinite, so the next item got the last finite one as y");
        }
    }
    *kept = last;
}

danbi_status math_scan_fire(const math_scan_kernel *k, size_t n)
{
    const size_t channels = k->params.channels;
    if (__builtin_expect(channels == 1, 1))
        scan_channel(k, 0, n, 1);
    else if (n == 1) // A compiled loop keeps its items in registers only if their places are constants.
        scan_channel(k, 0, 1, channels);
    else
        for (size_t start = 0; start < channels && start < n; ++start)
            scan_channel(k, start, (n - start - 1) / channels + 1, channels);
    return DANBI_OK;
}

danbi_status math_scan_finish(const math_scan_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
