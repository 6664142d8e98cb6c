// Every generator computes an item from its number alone, so that any part can be made on any worker.
#pragma once

#include "../common/number.h"
#include "../common/random.h"

// The whole of `init` for a kernel with the parameters `count` and `unless`.
#define DEFINE_GENERATOR_INIT(function)                                                                      \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        if (k->params.unless[0] != '\0')                                                                     \
            danbi_set_firings(k, 0);                                                                         \
        else if (k->params.count >= 0)                                                                       \
            danbi_set_firings(k, k->params.count);                                                           \
        return DANBI_OK;                                                                                     \
    }
