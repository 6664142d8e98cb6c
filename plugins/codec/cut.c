// codec.cut: looks at a whole piece, and takes as much of it as ends in the delimiter.
#include "codec_cut.gen.h"

#include "../common/streams.h"

danbi_status codec_cut_fire(const codec_cut_kernel *k)
{
    for (size_t wanted = k->params.size; wanted <= UINT32_MAX; wanted *= 2) {
        size_t size;
        const uint8_t *bytes = danbi_reserve_pop_up_to(k->in, wanted, &size);
        if (!bytes)
            return DANBI_DONE;
        if (size == wanted && k->params.after >= 0)
            while (size > 0 && bytes[size - 1] != k->params.after)
                --size;
        if (size > 0 && !push_piece(k->out_sizes, k->out, bytes, size))
            return DANBI_DONE;
        danbi_commit_pop_some(k->in, size);
        if (size > 0)
            return DANBI_OK;
    }
    return danbi_fail(k, "the byte %lld does not occur in 2 GiB", (long long)k->params.after);
}
