// _host.output: puts its items into the ring that Python reads, and tells Python of each at once.
#include "host_output.gen.h"

typedef host_output_kernel kernel;
typedef host_output_in_item item;

#include "ring.h"

danbi_status host_output_init(kernel *k)
{
    const danbi_status status = ring_open(k);
    if (status != DANBI_OK)
        return status;
    shared_ring *ring = k->state;
    ring->usable = ring->capacity;
    *(danbi_signal *)ring->memory = *danbi_signal_of(k, in);
    ring_tell(k, RING_DESCRIBED);
    return DANBI_OK;
}

danbi_status host_output_fire(const kernel *k)
{
    shared_ring *ring = k->state;
    size_t count;
    while ((count = ring_span(k)) == 0)
        if (!danbi_wait_fd_draining(k, (int)k->params.from_host, POLLIN))
            return DANBI_DONE;
    const item *window = danbi_reserve_pop_available(k->in, count, &count);
    if (!window)
        return DANBI_DONE;
    memcpy(ring->items + ring->place, window, count * sizeof(item));
    danbi_commit_pop(k->in);
    ring_advance(ring, count);
    ring_tell(k, 0);
    return DANBI_OK;
}

danbi_status host_output_finish(const kernel *k)
{
    return ring_close(k);
}
