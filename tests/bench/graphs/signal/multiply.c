// One multiply, and the sink that prints the checksum.
#include "checksum.gen.h"
#include "multiply.gen.h"

#include "floats.h"

#include <stdio.h>

static uint32_t sum;

danbi_status multiply_fire(const multiply_kernel *k, size_t n)
{
    multiply_by(factor_of(k->params.stage), k->in, k->out, n);
    return DANBI_OK;
}

danbi_status checksum_fire(const checksum_kernel *k, size_t n)
{
    sum += checksum_of(k->first, k->in, n);
    return DANBI_OK;
}

danbi_status checksum_finish(const checksum_kernel *k)
{
    return printf("%u\n", sum) > 0 ? DANBI_OK : danbi_fail(k, "cannot print the checksum");
}
