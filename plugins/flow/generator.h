// Every generator computes an item from its number alone, so that any part can be made on any worker.
#pragma once

#include "../common/number.h"
#include "../common/random.h"

// The `init` of a kernel with the parameters `count` and `unless` calls this.
#define LIMIT_GENERATOR(k)                                                                                   \
    do {                                                                                                     \
        if ((k)->params.unless[0] != '\0')                                                                   \
            danbi_set_firings(k, 0);                                                                         \
        else if ((k)->params.count >= 0)                                                                     \
            danbi_set_firings(k, (k)->params.count);                                                         \
    } while (0)

#define DEFINE_GENERATOR_INIT(function)                                                                      \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        LIMIT_GENERATOR(k);                                                                                  \
        return DANBI_OK;                                                                                     \
    }
