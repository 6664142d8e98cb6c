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

FOR_ANY_CHANNELS void scan_items(const math_scan_kernel *k, size_t n, size_t channel_count)
{
    COEFFICIENTS(k);
    scanner *self = k->state;
    for (size_t start = 0; start < channel_count && start < n; ++start) {
        result *kept = &self->last[(k->first + start) % channel_count], last = *kept;
        for (size_t firing = start; firing < n; firing += channel_count) {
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
}

danbi_status math_scan_fire(const math_scan_kernel *k, size_t n)
{
    if (k->params.channels == 1)
        scan_items(k, n, 1);
    else
        scan_items(k, n, k->params.channels);
    return DANBI_OK;
}

danbi_status math_scan_finish(const math_scan_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
