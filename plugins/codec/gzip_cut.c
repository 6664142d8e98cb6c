// codec.gzip_cut: says with each block how much history lies before it.
#include "codec_gzip_cut.gen.h"

#include "../common/streams.h"

enum { window = 32768 }; // how far back the deflate format can refer

danbi_status codec_gzip_cut_fire(const codec_gzip_cut_kernel *k)
{
    size_t *sent = danbi_scratch(k, sizeof *sent, NULL);
    size_t size = 0;
    const uint8_t *bytes = danbi_reserve_pop_up_to(k->in, k->params.block, &size);
    size = bytes ? size : 0;
    const codec_span cut = {.history = smaller(*sent, window),
                            .size = size,
                            .keep = size > 0 ? smaller(*sent + size, window) : 0};
    const bool is_sent = PUSH_ALL(k->cuts, &cut, 1) && bytes && PUSH_ALL(k->out, bytes, size);
    if (!is_sent)
        return DANBI_DONE;
    danbi_commit_pop(k->in);
    *sent += size;
    return DANBI_OK;
}
