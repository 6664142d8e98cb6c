// _host.input: pushes the items that Python has put into the ring.
#include "host_input.gen.h"

typedef host_input_kernel kernel;
typedef host_input_out_item item;

#include "ring.h"

danbi_status host_input_init(kernel *k)
{
    return ring_open(k);
}

danbi_status host_input_fire(const kernel *k)
{
    shared_ring *ring = k->state;
    size_t count;
    while ((count = ring_span(k)) == 0)
        if (ring->has_host_ended || !danbi_wait_fd(k, (int)k->params.from_host, POLLIN))
            return DANBI_DONE;
    item *window = danbi_reserve_push_available(k->out, count, &count);
    if (!window)
        return DANBI_DONE;
    memcpy(window, ring->items + ring->place, count * sizeof(item));
    danbi_commit_push(k->out);
    ring_advance(ring, count);
    // Waking Python costs more than a firing, so that waits until there is much room to fill.
    if (ring->usable == 0 || ring->untold >= ring->capacity / 4)
        ring_tell(k, 0);
    return DANBI_OK;
}

danbi_status host_input_finish(const kernel *k)
{
    return ring_close(k);
}
