// The sink that prints the checksum of a stream of floats.
#include "checksum.gen.h"

#include "floats.h"

#include <stdio.h>

static uint32_t sum;

danbi_status checksum_fire(const checksum_kernel *k, size_t n)
{
    sum += checksum_of(k->first, k->in, n);
    return DANBI_OK;
}

danbi_status checksum_finish(const checksum_kernel *k)
{
    return printf("%u\n", sum) > 0 ? DANBI_OK : danbi_fail(k, "cannot print the checksum");
}
