// Takes an archive apart into the order of its chunks and the compressed new ones.
#include "parse.gen.h"

#include "archive.h"

enum { largest_chunk = 1 << 20 };

static bool read_bytes(const parse_kernel *k, void *bytes, size_t size)
{
    const uint8_t *next = danbi_reserve_pop(k->in, size);
    if (!next)
        return false;
    memcpy(bytes, next, size);
    danbi_commit_pop(k->in);
    return true;
}

static bool read_number(const parse_kernel *k, uint32_t *number)
{
    *number = 0;
    const bool is_read = read_bytes(k, number, sizeof *number);
    *number = le32toh(*number);
    return is_read;
}

static bool has_more(const parse_kernel *k)
{
    return danbi_wait_any(k->in) == 0;
}

// A run that was stopped ends its input early too.
static danbi_status end_too_soon(const parse_kernel *k)
{
    return danbi_run_state(k) == DANBI_RUNNING ? danbi_fail(k, "the archive is truncated") : DANBI_DONE;
}

danbi_status parse_fire(const parse_kernel *k)
{
    bool *has_started = danbi_scratch(k, sizeof *has_started, NULL);
    if (!*has_started) {
        char magic[sizeof archive_magic];
        if (!has_more(k))
            return DANBI_DONE;
        if (!read_bytes(k, magic, sizeof magic) || memcmp(magic, archive_magic, sizeof magic) != 0)
            return danbi_fail(k, "the input is no archive of dedup");
        *has_started = true;
    }
    uint32_t entry, size = 0;
    if (!read_number(k, &entry) || (entry == new_chunk && !read_number(k, &size)))
        return end_too_soon(k);
    if (entry == archive_end)
        return has_more(k) ? danbi_fail(k, "bytes follow the end of the archive") : DANBI_DONE;
    if (size > largest_chunk)
        return danbi_fail(k, "the archive is damaged: no chunk has %u bytes", size);
    if (entry != new_chunk)
        return push_number(k->order, entry) ? DANBI_OK : DANBI_DONE;

    const uint8_t *chunk = danbi_reserve_pop(k->in, size);
    if (!chunk)
        return end_too_soon(k);
    if (!push_number(k->order, entry) || !push_number(k->out_sizes, size) || !push_bytes(k->out, chunk, size))
        return DANBI_DONE;
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
