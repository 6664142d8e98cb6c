// flow.fallback: passes on the first input that has any item.
#include "flow_fallback.gen.h"

#include "../common/streams.h"

#define LISTED(port) k->port,

typedef struct choice {
    size_t input;
    bool is_made;
} choice;

danbi_status flow_fallback_fire(const flow_fallback_kernel *k)
{
    const flow_fallback_in0_port inputs[] = {flow_fallback_in_each(LISTED)};
    choice *self = danbi_scratch(k, sizeof *self, NULL);
    for (; self->input < flow_fallback_ways; ++self->input) {
        if (PASS_SOME(inputs[self->input], k->out, SIZE_MAX)) {
            self->is_made = true;
            return DANBI_OK;
        }
        // A source that was stopped before its first item has not turned out to be missing.
        if (self->is_made || danbi_run_state(k) != DANBI_RUNNING)
            break;
    }
    return DANBI_DONE;
}
