// comms.crc_check: one firing checks one packet.
#include "comms_crc_check.gen.h"

#include "crc.h"
#include "packets.h"

typedef comms_crc_check_kernel kernel;

DEFINE_CRC_INIT(comms_crc_check)

static bool is_intact(const crc *self, const uint8_t *packet, size_t size)
{
    uint8_t check[8];
    if (size < self->size)
        return false;
    crc_compute(self, packet, size - self->size, check);
    return memcmp(check, packet + size - self->size, self->size) == 0;
}

// Gives the size at which the packet passes, or 0.
static size_t intact_size(const kernel *k, const uint8_t *packet, size_t size)
{
    if (is_intact(k->state, packet, size))
        return size;
    for (size_t i = 0; i < k->params.shorter_count; ++i)
        if ((size_t)k->params.shorter[i] < size && is_intact(k->state, packet, k->params.shorter[i]))
            return k->params.shorter[i];
    return 0;
}

static bool pass_on(const kernel *k, const uint8_t *packet, size_t size,
                    __attribute__((unused)) uint64_t sample)
{
#if comms_crc_check_has_out_sizes
    if (!push_size(k->out_sizes, size))
        return false;
#endif
#if comms_crc_check_has_out_samples
    if (!push_sample(k->out_samples, sample))
        return false;
#endif
    return push_bytes(k->out, packet, size);
}

danbi_status comms_crc_check_fire(const kernel *k)
{
    crc *self = k->state;
    size_t size = k->params.size, got;
    uint64_t sample = 0;
    if (comms_crc_check_has_out_samples && !comms_crc_check_has_in_samples)
        return danbi_fail(k, "out_samples passes on what in_samples gets, so connect that too");
#if comms_crc_check_has_in_sizes
    if (!pop_size(k->in_sizes, &size))
        return DANBI_DONE;
#endif
    const uint8_t *packet = reserve_packet(k->in, size, &got);
    if (!packet && (!comms_crc_check_has_in_sizes || danbi_run_state(k) != DANBI_RUNNING))
        return DANBI_DONE;
#if comms_crc_check_has_in_samples
    if (packet && !pop_sample(k->in_samples, &sample))
        return danbi_run_state(k) == DANBI_RUNNING
                   ? danbi_fail(k, "in_samples has fewer items than there are packets")
                   : DANBI_DONE;
#endif
    const size_t passed = packet ? intact_size(k, packet, got) : 0;
    ++self->packets;
    self->failures += passed == 0;
#if comms_crc_check_has_failed
    if (!push_bytes(k->failed, &(uint8_t){passed == 0}, 1))
        return DANBI_DONE;
#endif
    if (!packet || (passed > 0 && !pass_on(k, packet, passed - (k->params.strip ? self->size : 0), sample)))
        return DANBI_DONE;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}

danbi_status comms_crc_check_finish(const kernel *k)
{
    crc *self = k->state;
    if (self->failures > 0 && !comms_crc_check_has_failed)
        danbi_warn(k, "%llu of %llu packets failed the CRC, and were left out",
                   (unsigned long long)self->failures, (unsigned long long)self->packets);
    free(self);
    return DANBI_OK;
}
