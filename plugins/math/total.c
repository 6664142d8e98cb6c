// math.total: adds in the order of the stream, so that the windows do not show in the rounding.
#include "math_total.gen.h"

#include "../common/number.h"
#include "../common/streams.h"

typedef WRAPPING(math_total_out_item) number;

typedef struct totals {
    size_t next_channel;
    math_total_out_item sums[];
} totals;

danbi_status math_total_fire(const math_total_kernel *k)
{
    const size_t channels = k->params.channels;
    totals *self = danbi_scratch(k, sizeof *self + channels * sizeof *self->sums, NULL);
    size_t count;
    const math_total_in_item *items =
        danbi_reserve_pop_available(k->in, items_per_call(sizeof *items), &count);
    if (!items) {
        PUSH_ALL(k->out, self->sums, channels);
        return DANBI_DONE;
    }
    for (size_t first = 0; first < smaller(channels, count); ++first) {
        math_total_out_item *total = &self->sums[(self->next_channel + first) % channels];
        number sum = (number)*total;
        for (size_t i = first; i < count; i += channels)
            sum += (number)items[i];
        *total = (math_total_out_item)sum;
    }
    self->next_channel = (self->next_channel + count) % channels;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
