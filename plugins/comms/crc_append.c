// comms.crc_append: one firing gives one packet its check.
#include "comms_crc_append.gen.h"

#include "crc.h"
#include "packets.h"

DEFINE_CRC_INIT(comms_crc_append)

danbi_status comms_crc_append_fire(const comms_crc_append_kernel *k)
{
    const crc *self = k->state;
    size_t size = k->params.size, got;
#if comms_crc_append_has_in_sizes
    if (!pop_size(k->in_sizes, &size))
        return DANBI_DONE;
#endif
    const uint8_t *packet = reserve_packet(k->in, size, &got);
    if (!packet && !comms_crc_append_has_in_sizes)
        return DANBI_DONE;
    if (got < size && danbi_run_state(k) == DANBI_RUNNING)
        danbi_warn(k, "the last packet has only %zu of its %zu bytes", got, size);
    if (!packet)
        return DANBI_DONE;
    uint8_t check[8];
    crc_compute(self, packet, got, check);
#if comms_crc_append_has_out_sizes
    if (!push_size(k->out_sizes, got + self->size))
        return DANBI_DONE;
#endif
    if (!push_bytes(k->out, packet, got) || !push_bytes(k->out, check, self->size))
        return DANBI_DONE;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

danbi_status comms_crc_append_finish(const comms_crc_append_kernel *k)
{
    free(k->state);
    return DANBI_OK;
}
