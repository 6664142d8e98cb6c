// The sink that writes out the end of its stream.
#include "tail.gen.h"

#include "floats.h"

#include <stdio.h>

static stream_tail kept;

danbi_status tail_fire(const tail_kernel *k, size_t n)
{
    keep_tail(&kept, k->in, n);
    return DANBI_OK;
}

danbi_status tail_finish(const tail_kernel *k)
{
    return fwrite(&kept, sizeof kept, 1, stdout) == 1 ? DANBI_OK : danbi_fail(k, "cannot write the tail");
}
