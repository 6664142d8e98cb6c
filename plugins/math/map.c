// math.map: the expression is a macro of the generated header, so it is inlined and vectorised.
#include "math_map.gen.h"

#include "expression.h"

typedef math_map_out_item result;

danbi_status math_map_fire(const math_map_kernel *k, size_t n)
{
    COEFFICIENTS(k);
    for (size_t firing = 0; firing < n; ++firing) {
        VARIABLE math_map_in_item *w = k->in + firing;
        VARIABLE math_map_in_item x = *w;
        VARIABLE int64_t i = (int64_t)(k->first + firing);
        k->out[firing] = RESULT(math_map_expression);
    }
    return DANBI_OK;
}
