// house.stamp shows the value of a parameter that follows its stream.
#include "house_stamp.gen.h"

danbi_status house_stamp_fire(const house_stamp_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] + (float)k->params.width;
    return DANBI_OK;
}
