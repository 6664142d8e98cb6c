// One multiply.
#include "multiply.gen.h"

#include "floats.h"

danbi_status multiply_fire(const multiply_kernel *k, size_t n)
{
    multiply_by(factor_of(k->params.stage), k->in, k->out, n);
    return DANBI_OK;
}
