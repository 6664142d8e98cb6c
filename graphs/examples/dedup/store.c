// Writes the archive: `order` says when to wait for a compressed chunk, and when to name an earlier one.
#include "store.gen.h"

#include "archive.h"

static bool write_number(const store_kernel *k, uint32_t number)
{
    const uint32_t little_endian = htole32(number);
    return push_bytes(k->out, &little_endian, sizeof little_endian);
}

danbi_status store_fire(const store_kernel *k)
{
    bool *has_started = danbi_scratch(k, sizeof *has_started, NULL);
    uint32_t entry, size = 0;
    if (!pop_number(k->order, &entry) || (entry == new_chunk && !pop_number(k->in_sizes, &size))) {
        if (*has_started)
            write_number(k, archive_end);
        return DANBI_DONE;
    }
    if (!*has_started && !push_bytes(k->out, archive_magic, sizeof archive_magic))
        return DANBI_DONE;
    *has_started = true;
    const bool is_written =
        write_number(k, entry) &&
        (entry != new_chunk || (write_number(k, size) && pass_bytes(k->in, k->out, size)));
    return is_written ? DANBI_OK : DANBI_DONE;
}
